"""The functions in `engine/rules.py`, called as plain Python. To test a new house rule, add rows or copy a test."""

import pytest

from cardsim.compiled.views import NOBODY
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine import rules
from cardsim.games.trettien.engine.house_rules import encode_house_rules
from cardsim.games.trettien.engine.moves import decode, read_move
from cardsim.text.card_reading import read_cards

HAND = tuple(read_cards("7C 8C 9C"))
MIDDLE = tuple(read_cards("JH QH KH"))


def house_rules(changes):
    """Returns the default rules with these changes, in the form that the engine reads."""
    return encode_house_rules(GAME.read_rules(changes))


def half_points(points):
    return int(2 * points)


@pytest.mark.parametrize(
    ("changes", "position", "circuit", "knocker", "verdict"),
    [
        ({}, 0, 0, NOBODY, rules.TOO_EARLY),
        ({}, 1, 0, NOBODY, rules.LEGAL),
        ({}, 0, 1, NOBODY, rules.LEGAL),
        ({}, 2, 0, 1, rules.SECOND_KNOCK),
        ({"knock_from": "first_turn"}, 0, 0, NOBODY, rules.LEGAL),
        ({"knock_from": "second_circuit"}, 8, 0, NOBODY, rules.TOO_EARLY),
        ({"knock_from": "second_circuit"}, 0, 1, NOBODY, rules.LEGAL),
    ],
)
def test_who_may_knock(changes, position, circuit, knocker, verdict):
    assert rules.judge_knock(position, circuit, knocker, house_rules(changes)) == verdict


@pytest.mark.parametrize(
    ("changes", "move", "knocker", "verdict"),
    [
        ({}, "swap 7C JH", NOBODY, rules.LEGAL),
        ({}, "swap AS JH", NOBODY, rules.NOT_HELD),
        ({}, "swap 7C AS", NOBODY, rules.NOT_IN_MIDDLE),
        ({}, "keep", NOBODY, rules.NOT_A_TURN),
        ({}, "swap-all knock", NOBODY, rules.SWAP_AND_KNOCK),
        ({"knock_after_swap": True}, "swap-all knock", NOBODY, rules.LEGAL),
        ({}, "pass", NOBODY, rules.LEGAL),
        ({"passing": False}, "pass", NOBODY, rules.NO_PASSING),
        ({"passing": False}, "knock", NOBODY, rules.LEGAL),
        ({"passing": False}, "pass", 1, rules.LEGAL),
    ],
)
def test_which_turns_are_legal(changes, move, knocker, verdict):
    action = decode(read_move(move))
    knock_verdict = rules.LEGAL if knocker == NOBODY else rules.SECOND_KNOCK
    assert rules.judge_turn(action, HAND, MIDDLE, knocker, knock_verdict, house_rules(changes)) == verdict


@pytest.mark.parametrize(
    ("changes", "circuits_played", "knocker", "has_stalled"),
    [
        ({}, 49, NOBODY, False),
        ({}, 50, NOBODY, True),
        ({}, 50, 1, False),
        ({"max_circuits": 1}, 1, NOBODY, True),
        ({"max_circuits": 1000}, 999, NOBODY, False),
    ],
)
def test_when_a_round_stalls(changes, circuits_played, knocker, has_stalled):
    assert rules.has_stalled(circuits_played, knocker, house_rules(changes)) == has_stalled


@pytest.mark.parametrize(
    ("changes", "points", "knocker", "losses"),
    [
        ({}, [20, 25, 30.5], NOBODY, [1, 0, 0]),
        ({}, [20, 20, 30], NOBODY, [1, 1, 0]),
        ({}, [20, 25, 31], NOBODY, [1, 1, 0]),
        ({"thirty_one_costs": "lowest"}, [20, 25, 31], NOBODY, [1, 0, 0]),
        ({"thirty_one_costs": "lowest"}, [31, 31], NOBODY, [0, 0]),
        ({"thirty_one_costs": "lowest", "three_aces": "fire"}, [20, 31, 32], NOBODY, [1, 1, 0]),
        ({"knocker_penalty": 2}, [20, 20, 30], 0, [2, 1, 0]),
        ({"knocker_penalty": 2}, [20, 25, 30], 1, [1, 0, 0]),
        ({"knocker_penalty": 2}, [20, 25, 31], 0, [1, 1, 0]),
    ],
)
def test_who_loses_lives(changes, points, knocker, losses):
    values = [half_points(each) for each in points]
    showdown = rules.Showdown(lowest=min(values), highest=max(values))
    for position, value in enumerate(values):
        is_knocker = position == knocker
        assert rules.lives_lost(value, is_knocker, showdown, house_rules(changes)) == losses[position]
