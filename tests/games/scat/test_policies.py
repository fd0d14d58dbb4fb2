"""Scat's policies play as their plain descriptions here do."""

from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_scat import ScatPageReader, threshold_move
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
def test_habits_plays_by_the_words_of_the_page(data):
    habits = {"gain": 5, "wait": 28, "hope": 3, "feed": 2, "wary": 3, "polish": 1, "p2c1": 17, "p2c4": 20, "p3c6": 22}
    policy = "habits:" + ",".join(f"{name}={value}" for name, value in habits.items())
    referee = referee_before(data.draw(finished_games("scat", policy, lives=1)))
    for move in referee.follow_record():
        assert move == ScatPageReader(referee, habits).move()


def test_the_page_says_when_to_take_the_discard_and_wins_what_it_says(without_charts):
    result = cardsim.chart("scat", players=2, page=True, games=600, out="out")
    summary = result.as_json()
    on_other_deals = cardsim.simulate("scat", summary["policy"], field="threshold", players=2, games=20_000, seed=9)
    assert summary["low"] - 0.005 < on_other_deals.table.win_share[0] < summary["high"] + 0.005
    assert summary["gain_low"] > 0.03

    assert f"raises your hand by {summary['settings']['gain']} points or more" in Path("out/page.html").read_text(
        "utf-8"
    )


@pytest.mark.parametrize("page", [False, True])
def test_scat_has_no_ways_of_swapping(page):
    with pytest.raises(cardsim.InputError, match="Leave --swaps off"):
        cardsim.chart("scat", swaps="patient", page=page)
