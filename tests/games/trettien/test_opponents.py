"""The recognisable opponents, `habits` and the policy behind the printed page play as their words say."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_trettien import Collector, Habits, Holdout, PageReader
from referee import referee_before
from strategies import finished_games, game_arguments
from support import assert_same_games

import cardsim


@pytest.mark.parametrize(("policy", "plain_bot"), [("holdout", Holdout), ("collector", Collector)])
@given(arguments=game_arguments("trettien", lives=1))
@settings(max_examples=15)
def test_an_opponent_plays_as_described(policy, plain_bot, arguments):
    assert_same_games(policy, plain_bot(arguments["rules"]), **arguments)


HABITS = st.fixed_dictionaries(
    {
        **{habit: st.integers(0, 12) for habit in ("feed", "reserve", "hope", "ace", "twins")},
        "polish": st.booleans(),
        **{f"p{players}c{turn}": st.sampled_from([20, 24, 28, 31]) for players in range(2, 10) for turn in (1, 2, 3)},
    }
)


PAGES = st.fixed_dictionaries(
    {
        **{habit: st.sampled_from([True, False]) for habit in ("polish", "reserve", "feed")},
        "big": st.integers(24, 30),
        **{name: st.sampled_from([29, 20, 24, 31]) for name in ("knock_two", "knock_many")},
    }
)


@pytest.mark.parametrize(
    ("family", "all_settings", "plain_bot"), [("habits", HABITS, Habits), ("page", PAGES, PageReader)]
)
@given(arguments=game_arguments("trettien"), data=st.data())
@settings(max_examples=40)
def test_a_policy_for_people_plays_as_its_words_say(family, all_settings, plain_bot, arguments, data):
    chosen = data.draw(all_settings)
    policy = f"{family}:" + ",".join(f"{name}={value}" for name, value in chosen.items())
    assert_same_games(policy, plain_bot(arguments["rules"], chosen), **arguments)


@pytest.mark.parametrize(
    ("policy", "model"),
    [
        ("habits", "threshold"),
        ("child:overlook=0", "threshold:knock=24"),
        ("page:polish=false,reserve=false,feed=false,knock_many=24", "threshold:knock=24"),
    ],
)
@given(arguments=game_arguments("trettien"))
@settings(max_examples=15)
def test_a_policy_without_its_quirks_is_a_threshold(policy, model, arguments):
    assert_same_games(policy, model, **arguments)


@given(data=st.data(), overlook=st.sampled_from([0.3, 1]))
@settings(max_examples=20)
def test_the_child_never_knocks_on_rubbish(data, overlook):
    referee = referee_before(
        data.draw(finished_games("trettien", f"child:overlook={overlook}", knock_after_swap=False))
    )
    for move in referee.follow_record():
        if move == "knock":
            assert referee.value(referee.hands[referee.mover]) >= 24


def test_the_more_the_child_overlooks_the_less_it_wins():
    table = cardsim.sweep("trettien", "child", vary="overlook=0,0.3,0.6", players=3, games=6000).table
    assert table.low[0] > table.high[1]
    assert table.low[1] > table.high[2]


def test_the_early_knocker_is_a_chart_that_falls_from_20_to_18():
    # With two players, turn 5 starts the third circuit.
    chart = "chart:p2t1=20,p2t3=20,p2t5=18,p2t7=18,p2t10=18,p2t15=18"
    assert_same_games("early", chart, players=2, games=40)


@pytest.mark.parametrize("policy", ["thumb", "threshold:swaps=careful", "holdout", "collector", "habits:feed=4,hope=4"])
def test_a_policy_that_gathers_its_lanes_plays_each_game_as_it_does_alone(policy):
    # So many games fill several groups, and the last of them only in part.
    arguments = {"field": "threshold", "players": 2, "games": 150}
    cardsim.simulate("trettien", policy, export="games.csv", **arguments)
    turns = [
        sum(len(each["moves"]) for each in record["rounds"])
        for record in cardsim.trace("trettien", policy, **arguments)
    ]
    assert list(pd.read_csv("games.csv").turns) == turns
