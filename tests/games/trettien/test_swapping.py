"""The ways of swapping of `threshold` and `chart`."""

from functools import cache

import pytest
from hidden_cards import count_moves, cut_before_move
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_trettien import Careful
from referee import referee_before
from strategies import finished_games, game_arguments
from support import assert_same_games, next_move

import cardsim

WAYS = ["hasty", "patient", "careful", "expert"]
# From a separate bot that was written to the rule, against threshold:knock=25. Each is good to ±0.0006.
PATIENT_WINS = {2: (0.5407, 0.5341, 0.4746), 4: (0.2587, 0.2689, 0.2577), 9: (0.1117, 0.1168, 0.1123)}


@pytest.mark.parametrize("players", PATIENT_WINS)
def test_patient_wins_what_a_separate_bot_does(players):
    sweep = cardsim.sweep("trettien", "threshold:swaps=patient", vary="knock=21,24,28", players=players, games="200k")
    assert list(sweep.table.win_share) == pytest.approx(PATIENT_WINS[players], abs=0.003)


def hand_after(referee, move):
    """Returns the hand that a move would leave the mover with."""
    hand = referee.hands[referee.mover]
    match move.removesuffix(" knock").split():
        case ["swap", give, take]:
            return frozenset(take if card == give else card for card in hand)
        case ["swap-all"]:
            return frozenset(referee.middle)
    return frozenset(hand)


@pytest.mark.parametrize("way", WAYS)
@given(data=st.data(), knock_at=st.sampled_from([19, 21, 25, 29, 30.5]))
@settings(max_examples=25)
def test_the_threshold_governs_every_knock_under_any_rules(way, data, knock_at):
    record = data.draw(finished_games("trettien", f"threshold:knock={knock_at},swaps={way}", lives=1))
    referee = referee_before(record)
    value_of = cache(lambda hand: referee.value(list(hand)))
    for move in referee.follow_record():
        value = value_of(hand_after(referee, "pass"))
        after = value_of(hand_after(referee, move))
        if move in ("keep", "blind"):
            assert (move == "keep") == (value >= 16)
        elif max(value_of(hand_after(referee, each)) for each in referee.legal_moves()) >= 31:
            assert after >= 31
        elif move == "knock":
            assert value >= knock_at
        elif move.endswith("knock"):
            assert after > value
            assert after >= knock_at
        elif "swap-all knock" in referee.legal_moves():
            assert value < knock_at
            assert after <= value or after < knock_at
        elif referee.may_knock() and value >= knock_at:
            assert way != "hasty"
            assert after > value + 1


@given(arguments=game_arguments("trettien"), knock_at=st.sampled_from([21, 25, 29, 31]))
@settings(max_examples=20)
def test_careful_plays_as_described(arguments, knock_at):
    assert_same_games(f"threshold:knock={knock_at},swaps=careful", Careful(arguments["rules"], knock_at), **arguments)


@pytest.mark.parametrize(("way", "model"), [("careful", "thumb"), ("expert", "expert")])
def test_a_way_swaps_as_its_model_does_wherever_that_does_not_knock(way, model):
    [record] = cardsim.trace("trettien", model, players=4)
    compared = 0
    for number in range(count_moves(record)):
        position = cut_before_move(record, number)
        models_move = next_move(position, model)
        if models_move != "knock":
            assert next_move(position, f"threshold:knock=31,swaps={way}") == models_move
            compared += 1
    assert compared > 30


@pytest.mark.parametrize("way", WAYS)
def test_an_even_chart_plays_as_threshold(way):
    assert_same_games(f"chart:swaps={way}", f"threshold:swaps={way}", players=3, games=3)


def test_tune_leaves_the_way_of_swapping_alone_unless_asked():
    unasked = cardsim.tune("trettien", "threshold", players=2, games=2000).as_json()
    assert [row["parameter"] for row in unasked["parameters"]] == ["knock"]
    asked = cardsim.tune("trettien", "threshold", vary="swaps=hasty,patient", players=2, games=10_000).as_json()
    assert asked["policy"] == "threshold:swaps=patient"
