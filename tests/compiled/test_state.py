"""A class of annotations becomes a record that compiled code can use."""

from typing import Annotated

import numpy as np
import pytest

from cardsim.compiled.datatypes import Bool, Byte, Bytes, Long, Shorts
from cardsim.compiled.memory import CACHE_LINE
from cardsim.compiled.state import LANE, State, filled_state, first_lane_in_all, layout_of, new_state


class Limits(State):
    is_strict: Bool
    most_turns: Long


class Example(State):
    """Its fields are declared in an order that would misalign them."""

    lanes = 64
    players: Byte
    hand: Annotated[Bytes, 3, LANE]
    limits: Limits
    history: Annotated[Shorts, LANE, 5]
    turn: Long
    seat_order: Annotated[Bytes, 64]  # as long as a row of lanes, but shared by all


def test_fields_have_their_declared_types_and_shapes():
    state = new_state(Example)
    assert state.hand.shape == (3, 64)
    assert state.hand.dtype == np.uint8
    assert state.history.shape == (64, 5)
    assert state.history.dtype == np.uint16
    assert state.limits.most_turns == 0


def test_rows_of_lanes_start_on_cache_lines():
    state = new_state(Example)
    assert state.hand.ctypes.data % CACHE_LINE == 0
    assert state.history.ctypes.data % CACHE_LINE == 0


def test_numbers_and_inner_records_are_aligned():
    offsets = {name: offset for name, (_, offset) in layout_of(Example).fields.items()}
    assert offsets["turn"] % 8 == 0
    assert offsets["limits"] % 8 == 0


def test_a_field_named_like_an_attribute_of_numpys_records_is_refused():
    class Clashing(State):
        size: Long

    with pytest.raises(TypeError, match=r"Clashing\.size needs another name"):
        layout_of(Clashing)


def test_a_field_of_a_plain_python_type_is_refused():
    class Untyped(State):
        turn: int

    with pytest.raises(TypeError, match=r"Untyped\.turn needs a type"):
        layout_of(Untyped)


def test_filled_state_sets_every_field():
    limits = filled_state(Limits, is_strict=True, most_turns=300)
    assert limits.is_strict
    assert limits.most_turns == 300


def test_filled_state_refuses_a_missing_field():
    with pytest.raises(TypeError, match="most_turns"):
        filled_state(Limits, is_strict=True)


def test_filled_state_refuses_an_unknown_field():
    with pytest.raises(TypeError, match="fewest_turns"):
        filled_state(Limits, is_strict=True, most_turns=300, fewest_turns=1)


def test_first_lane_in_all_spreads_lane_0_over_a_copy():
    state = new_state(Example)
    state.hand[:, 0] = [7, 8, 9]
    state.history[0] = [1, 2, 3, 4, 5]
    state.seat_order[:] = range(64)
    state.turn = 12

    copy = first_lane_in_all(state, layout_of(Example))

    for lane in range(Example.lanes):
        assert copy.hand[:, lane].tolist() == [7, 8, 9]
        assert copy.history[lane].tolist() == [1, 2, 3, 4, 5]
    assert copy.seat_order.tolist() == list(range(64))
    assert copy.turn == 12
    assert not state.hand[:, 1:].any(), "the original must stay as it was"
