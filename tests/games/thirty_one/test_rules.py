"""The rules that Trettien and Scat share, called as plain Python. Trettien's defaults stand for both."""

import pytest

from cardsim.core.view import NOBODY
from cardsim.games.thirty_one.engine import rules
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine.rules import encode_house_rules


def house_rules(changes):
    """Returns the default rules with these changes, in the form that the engine reads."""
    return encode_house_rules(GAME.read_rules(changes))


@pytest.mark.parametrize(
    ("changes", "offset", "circuit", "knocker", "verdict"),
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
def test_who_may_knock(changes, offset, circuit, knocker, verdict):
    assert rules.judge_knock(offset, circuit, knocker, house_rules(changes)) == verdict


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
        ({"knocker_tie": "safe"}, [20, 20, 30], 0, [0, 1, 0]),
        ({"knocker_tie": "safe"}, [20, 21, 30], 0, [1, 0, 0]),
        ({"knocker_tie": "safe"}, [20, 20, 31], 0, [1, 1, 0]),
        ({"knocker_tie": "safe", "thirty_one_costs": "lowest"}, [20, 20, 31], 0, [0, 1, 0]),
    ],
)
def test_who_loses_lives(changes, points, knocker, losses):
    encoded = house_rules(changes)
    values = [int(2 * each) for each in points]
    extremes = rules.Extremes(lowest=min(values), highest=max(values), lowest_triple_rank=rules.UNRANKED)
    for offset, value in enumerate(values):
        stake = rules.stake_of(offset == knocker, values.count(min(values)), encoded)
        assert rules.lives_lost(rules.ShownHand(value, rules.UNRANKED), stake, extremes, encoded) == losses[offset]
