"""The tricks on sets of ranks give what plain counting gives."""

from hypothesis import given
from hypothesis import strategies as st

from cardsim.core.cards import RANK_COUNT
from cardsim.games.hopp_i_havet.engine.hands import only_lowest, random_member, set_of

ranks = st.sets(st.integers(0, RANK_COUNT - 1), min_size=1)


@given(ranks, st.integers(0, 2**32 - 1))
def test_a_die_picks_each_member_for_an_equal_part_of_its_range(members, die):
    fraction = die >> 4
    expected = sorted(members)[fraction * len(members) >> 28]
    assert random_member(sum(map(set_of, members)), die) == expected


@given(ranks)
def test_only_the_lowest_member_is_kept(members):
    assert only_lowest(sum(map(set_of, members))) == set_of(min(members))
