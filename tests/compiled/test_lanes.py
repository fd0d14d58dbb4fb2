"""Searching a row of lanes gives the same answer compiled as in plain Python."""

import numba
import numpy as np
import pytest

from cardsim.compiled.lanes import count_lanes, lanes_where

WANTED = 200  # it has the top bit of a byte set


@numba.njit
def compiled_count_lanes(row, value):
    return count_lanes(row, value)


@numba.njit
def compiled_lanes_where(row, value, found):
    """Writes the lanes into `found`, and returns their number."""
    count = 0
    for lane in lanes_where(row, value):
        found[count] = lane
        count += 1
    return count


def sets_of_lanes(length):
    """Yields no lanes, all lanes, each lane alone, and some random sets."""
    yield []
    yield list(range(length))
    for lane in range(length):
        yield [lane]
    random = np.random.default_rng(1)
    for size in range(2, length, 5):
        yield sorted(random.choice(length, size, replace=False).tolist())


def row_with_wanted_in(lanes, length):
    """Returns a row that holds WANTED in these lanes, and other numbers in the rest."""
    row = np.arange(length, dtype=np.uint8)
    row[lanes] = WANTED
    return row


@pytest.mark.parametrize("length", [64, 128])
def test_count_lanes_counts_those_that_hold_a_value(length):
    for lanes in sets_of_lanes(length):
        row = row_with_wanted_in(lanes, length)
        assert count_lanes(row, WANTED) == len(lanes)
        assert compiled_count_lanes(row, WANTED) == len(lanes)


@pytest.mark.parametrize("length", [64, 128])
def test_lanes_where_visits_them_in_order(length):
    found = np.zeros(length, np.int64)
    for lanes in sets_of_lanes(length):
        row = row_with_wanted_in(lanes, length)
        assert list(lanes_where(row, WANTED)) == lanes
        count = compiled_lanes_where(row, WANTED, found)
        assert found[:count].tolist() == lanes
