"""The histogram of game lengths is read by the same bins as it is filled."""

from hypothesis import example, given
from hypothesis import strategies as st

from cardsim.runs.games_job import length_bin
from cardsim.runs.tally import EXACT_LENGTHS, LENGTH_BINS, longest_length_beside, shortest_length_in

LAST_BIN = LENGTH_BINS - 1


@given(st.integers(0, 4 * EXACT_LENGTHS) | st.integers(0, shortest_length_in(LAST_BIN)))
@example(EXACT_LENGTHS - 1)
@example(EXACT_LENGTHS)
def test_a_length_lies_between_the_start_of_its_bin_and_that_of_the_next(length):
    found = length_bin(length)
    assert shortest_length_in(found) <= length < shortest_length_in(found + 1)


def test_every_bin_starts_exactly_at_its_shortest_length():
    for each_bin in range(1, LENGTH_BINS):
        shortest = shortest_length_in(each_bin)
        assert length_bin(shortest) == each_bin
        assert length_bin(shortest - 1) == each_bin - 1


@given(st.integers(shortest_length_in(LAST_BIN), 2**62))
def test_the_last_bin_counts_all_longer_games(length):
    assert length_bin(length) == LAST_BIN


def test_a_percentiles_interval_can_end_with_the_longest_game_of_its_bin():
    for length in (0, 511, 512, 527, 1023, 1024, 99_999):
        longest = longest_length_beside(length)
        assert length_bin(length) == length_bin(longest) == length_bin(longest + 1) - 1
