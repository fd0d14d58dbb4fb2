"""The tricks on sets of ranks give what plain counting gives, and the policies' dice are fair."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cardsim.compiled.rng import child
from cardsim.core.cards import RANK_COUNT
from cardsim.games.hopp_i_havet.engine.dice import numbered_die, random_pair
from cardsim.games.hopp_i_havet.engine.hands import as_cards, as_hand, cards_of, only_lowest, set_of

ranks = st.sets(st.integers(0, RANK_COUNT - 1), min_size=1)
opponents = st.sets(st.integers(1, 5), min_size=1)


def as_set(members):
    return sum(map(set_of, members))


@given(ranks, opponents, st.integers(0, 2**32 - 1))
def test_a_die_picks_each_rank_and_opponent_for_an_equal_part_of_its_range(ranks, opponents, die):
    pairs = [(rank, opponent) for rank in sorted(ranks) for opponent in sorted(opponents)]
    fraction = die >> 4
    assert random_pair(as_set(ranks), as_set(opponents), die) == pairs[fraction * len(pairs) >> 28]


@given(ranks)
def test_only_the_lowest_member_is_kept(members):
    assert only_lowest(as_set(members)) == set_of(min(members))


@given(st.lists(st.integers(0, 3), min_size=RANK_COUNT, max_size=RANK_COUNT))
def test_a_hand_as_a_word_and_as_two_sets_has_the_same_cards(counts):
    hand = sum(cards_of(rank, count) for rank, count in enumerate(counts))
    singles = as_set(rank for rank, count in enumerate(counts) if count in (1, 3))
    pairs = as_set(rank for rank, count in enumerate(counts) if count >= 2)
    assert as_cards(hand) == (singles, pairs)
    assert as_hand((singles, pairs)) == hand


@numba.njit
def count_pairs_of_dice(games, asks_apart, counts):
    """Counts by the top six bits of two dice in each game."""
    for game in range(games):
        key = child(1, game)
        counts[numbered_die(key, 0) >> 26, numbered_die(key, asks_apart) >> 26] += 1


@pytest.mark.parametrize("asks_apart", [1, 2, 3, 8, 21])
def test_a_die_tells_nothing_of_a_later_one(asks_apart):
    counts = np.zeros((64, 64), np.int64)
    count_pairs_of_dice(1_000_000, asks_apart, counts)
    assert stats.chisquare(counts.ravel()).pvalue > 0.001
