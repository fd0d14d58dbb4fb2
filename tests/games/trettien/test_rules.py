"""The functions in `engine/rules.py`, called as plain Python. To test a new house rule, add rows or copy a test."""

import pytest

from cardsim.core.card_reading import read_cards
from cardsim.core.view import NOBODY
from cardsim.games.thirty_one.engine.rules import LEGAL, SECOND_KNOCK
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine import rules
from cardsim.games.trettien.engine.moves import decode, read_move
from cardsim.games.trettien.engine.rules import encode_house_rules

HAND = tuple(read_cards("7C 8C 9C"))
MIDDLE = tuple(read_cards("JH QH KH"))


def house_rules(changes):
    """Returns the default rules with these changes, in the form that the engine reads."""
    return encode_house_rules(GAME.read_rules(changes))


@pytest.mark.parametrize(
    ("changes", "move", "knocker", "verdict"),
    [
        ({}, "swap 7C JH", NOBODY, LEGAL),
        ({}, "swap AS JH", NOBODY, rules.NOT_HELD),
        ({}, "swap 7C AS", NOBODY, rules.NOT_IN_MIDDLE),
        ({}, "keep", NOBODY, rules.NOT_A_TURN),
        ({}, "swap-all knock", NOBODY, rules.SWAP_AND_KNOCK),
        ({"knock_after_swap": True}, "swap-all knock", NOBODY, LEGAL),
        ({}, "pass", NOBODY, LEGAL),
        ({"passing": False}, "pass", NOBODY, rules.NO_PASSING),
        ({"passing": False}, "knock", NOBODY, LEGAL),
        ({"passing": False}, "pass", 1, LEGAL),
    ],
)
def test_which_turns_are_legal(changes, move, knocker, verdict):
    action = decode(read_move(move)[0])
    knock_verdict = LEGAL if knocker == NOBODY else SECOND_KNOCK
    assert rules.judge_turn(action, HAND, MIDDLE, knocker, knock_verdict, house_rules(changes)) == verdict
