"""The hands to knock at: those worth trying, and their form for compiled code."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np

from cardsim.core.game import Rules
from cardsim.core.policy import ArrayArgument
from cardsim.games.trettien.engine.house_rules import THIRTY_ONE, encode_house_rules
from cardsim.games.trettien.engine.scoring import hand_value, rank_of
from cardsim.text.cards import ACE
from cardsim.text.options import Option, Value

USUAL_KNOCK = 25
# No hand is worth 22 or 23.
KNOCK_VALUES = (17, 18, 19, 20, 21, 24, 25, 26, 27, 28, 29, 30, 30.5, 31)
ANY_HAND = 8  # in effect, since hardly any hand is worth less


def knock_option(name: str, meaning: str, tries: tuple[float, ...] = KNOCK_VALUES) -> Option:
    return Option(name, USUAL_KNOCK, meaning, span=(0, 32), whole=False, tries=tries)


def encode_knock(knock: Value, rules: Rules) -> int:
    """Returns the lowest value that reaches a threshold and that some hand has, in half points.

    So thresholds that play alike, such as 22 and 24, get equal arguments.
    """
    values = attainable_values(tuple(rules.items()))
    return values[bisect_left(values, min(2 * float(knock), THIRTY_ONE))]


def encode_cells(knocks: Iterable[Value], rules: Rules) -> ArrayArgument:
    """Returns a chart's thresholds as an array of bytes."""
    return ArrayArgument(np.array([encode_knock(knock, rules) for knock in knocks], np.uint8))


@cache
def attainable_values(rules: tuple[tuple[str, Value], ...]) -> list[int]:
    """Returns every value that some hand has, in order."""
    house_rules = encode_house_rules(dict(rules))
    ranks = range(rank_of(house_rules.lowest_card), ACE + 1)
    values = set()
    for first_rank, second_rank, third_rank in combinations_with_replacement(ranks, 3):
        # Only which cards share a suit matters, so each card needs just one suit more than those before it.
        for second_suit, third_suit in product(range(2), range(3)):
            hand = {4 * first_rank, 4 * second_rank + second_suit, 4 * third_rank + third_suit}
            if len(hand) == 3:
                a, b, c = hand
                values.add(hand_value(a, b, c, house_rules))
    return sorted(values)
