"""Scat's policies play as their plain descriptions here do."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_scat import Habits, ScatPageReader, threshold_move
from referee import referee_before
from scipy import stats
from strategies import finished_games
from support import assert_same_games

import cardsim
from cardsim.bots.reader import PolicyReader
from cardsim.games.scat import GAME, starter


@given(data=st.data(), knock=st.sampled_from([12, 25, 30.5, 31, 32]), gain=st.sampled_from([0.5, 1, 4, 32]))
@settings(max_examples=40)
def test_threshold_plays_as_described(data, knock, gain):
    record = data.draw(finished_games("scat", f"threshold:knock={knock},gain={gain}", lives=1))
    referee = referee_before(record)
    for move in referee.follow_record():
        assert move == threshold_move(referee, knock, gain)


@pytest.mark.parametrize("policy", ["chart", "habits", starter.decide])
@pytest.mark.parametrize("rules", [{}, {"instant_31": False, "three_aces": "fire", "three_of_a_kind": 30.5}])
def test_by_default_these_play_as_threshold(policy, rules):
    assert_same_games(policy, "threshold", "scat", games=12, players=3, rules=rules)


@pytest.mark.parametrize(("instant_31", "different"), [(True, 1), (False, 2)])
def test_knocking_at_31_is_a_policy_only_where_a_round_goes_on_after_one(instant_31, different):
    rules = GAME.read_rules({"instant_31": instant_31})
    policies = [PolicyReader(GAME).read(f"threshold:knock={value}") for value in (31, 32)]
    assert len({policy.identity(rules) for policy in policies}) == different


def test_random_makes_each_legal_move_as_often_as_the_next():
    counts = {4: Counter(), 5: Counter()}  # by the number of legal moves
    for record in cardsim.trace("scat", "random", games=60):
        referee = referee_before(record)
        for move in referee.follow_record():
            legal = sorted(referee.legal_moves())
            counts[len(legal)][legal.index(move)] += 1
    for moves, count in counts.items():
        assert stats.chisquare([count[place] for place in range(moves)]).pvalue > 0.001


@given(data=st.data())
@settings(max_examples=30)
def test_habits_plays_as_described(data):
    habits = {"gain": 5, "wait": 28, "hope": 3, "feed": 2, "wary": 3, "polish": 1, "p2c1": 17, "p2c4": 20, "p3c6": 22}
    policy = "habits:" + ",".join(f"{name}={value}" for name, value in habits.items())
    referee = referee_before(data.draw(finished_games("scat", policy, lives=1)))
    for move in referee.follow_record():
        assert move == Habits(referee, habits).move()


PAGES = st.fixed_dictionaries(
    {
        **{habit: st.sampled_from([True, False]) for habit in ("polish", "hope", "wait", "feed")},
        "gain": st.integers(2, 8),
        **{name: st.sampled_from([22, 17, 28, 31]) for name in ("knock_first", "knock")},
    }
)


@given(data=st.data(), page=PAGES)
@settings(max_examples=60)
def test_page_plays_by_the_words_of_the_page(data, page):
    policy = "page:" + ",".join(f"{name}={value}" for name, value in page.items())
    referee = referee_before(data.draw(finished_games("scat", policy)))
    for move in referee.follow_record():
        assert move == ScatPageReader(referee, page).move()


@pytest.mark.parametrize("page", [False, True])
def test_scat_has_no_ways_of_swapping(page):
    with pytest.raises(cardsim.InputError, match="Leave --swaps off"):
        cardsim.chart("scat", swaps="patient", page=page)
