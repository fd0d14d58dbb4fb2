"""Our short way through numba gives what plain Python gives."""

import gc
from typing import Annotated

import numpy as np
import pytest
from numba.core.errors import TypingError

from cardsim.compiled.datatypes import Byte, Shorts
from cardsim.compiled.jit import kernel
from cardsim.compiled.state import State, new_state

NUMBERS = np.arange(24, dtype=np.int16).reshape(2, 3, 4)


def pick_in_every_way(numbers, first, second):
    rows = numbers[first]
    row = numbers[first, second]
    return numbers[first, second, -1], rows[second, 1], row[2], len(rows), rows.size, row[1:][1], rows.T[3, second]


@pytest.mark.parametrize("numbers", [NUMBERS, NUMBERS.T.copy().T], ids=["row by row", "column by column"])
@pytest.mark.parametrize("indices", [(1, 2), (-2, -1), (np.uint8(1), np.int8(-3))], ids=str)
def test_indices_pick_what_numpy_picks(numbers, indices):
    assert kernel(pick_in_every_way)(numbers, *indices) == pick_in_every_way(numbers, *indices)


class Table(State):
    count: Byte
    before: Annotated[Shorts, 5]
    rows: Annotated[Shorts, 3, 4]


def test_a_store_reaches_one_element_of_a_record_and_is_narrowed():
    @kernel
    def store(table, row, value):
        table.rows[row][-1] = value

    table = new_state(Table)
    store(table, -2, 2**16 + 7)
    assert table.rows.tolist() == [[0, 0, 0, 0], [0, 0, 0, 7], [0, 0, 0, 0]]
    assert not table.before.any()


def extremes(a, b):
    return min(a, b), max(a, b), max(a, 3)


@pytest.mark.parametrize("pair", [(np.uint8(200), np.uint8(5)), (np.uint8(200), np.int8(-5)), (-2, -9), (0.5, 2)])
def test_min_and_max_mind_the_signs(pair):
    assert kernel(extremes)(*pair) == extremes(*pair)


def test_the_collector_runs_again_after_code_that_does_not_compile():
    with pytest.raises(TypingError):
        kernel(lambda number: number.no_such_field)(1)
    assert gc.isenabled()
