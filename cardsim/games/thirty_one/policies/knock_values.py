"""The hands to knock at, as parameters and in their form for compiled code."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple, cast

import numpy as np

from cardsim.core.cards import ACE
from cardsim.core.game import Rules
from cardsim.core.policy import ArrayArgument
from cardsim.games.thirty_one.engine.rules import ABOVE_ANY_VALUE, SharedRules, hand_value, rank_of
from cardsim.text.options import Option, Value

USUAL_KNOCK = 25

_RulePairs = tuple[tuple[str, Value], ...]
_EncodeHouseRules = Callable[[Rules], SharedRules]


def knock_option(name: str, meaning: str, tries: tuple[float, ...]) -> Option:
    return Option(name, USUAL_KNOCK, meaning, span=(0, 32), whole=False, tries=tries)


class KnockEncoder:
    """Turns thresholds into half points, under one game's rules."""

    def __init__(self, encode_house_rules: _EncodeHouseRules) -> None:
        self._encode_house_rules = encode_house_rules

    def one(self, knock: Value, rules: Rules) -> int:
        """Returns the lowest value that reaches a threshold and that some hand has.

        So thresholds that play alike, such as 22 and 24 in Trettien, get equal arguments.
        """
        thresholds = _distinct_thresholds(self._encode_house_rules, tuple(rules.items()))
        return thresholds[bisect_left(thresholds, min(2 * float(knock), thresholds[-1]))]

    def cells(self, knocks: Iterable[Value], rules: Rules) -> ArrayArgument:
        """Returns a grid's thresholds as an array of bytes."""
        return ArrayArgument(np.array([self.one(knock, rules) for knock in knocks], np.uint8))


@cache
def _distinct_thresholds(encode_house_rules: _EncodeHouseRules, rules: _RulePairs) -> list[int]:
    """Returns the values with which a player can be to move, and then one that never knocks."""
    house_rules = encode_house_rules(dict(rules))
    never = min(int(house_rules.instant_value), ABOVE_ANY_VALUE)
    return [*(value for value in attainable_values(house_rules) if value < never), never]


class _ScoringRules(NamedTuple):
    """The only house rules that decide which values a hand can have. Most rule sets agree on them."""

    lowest_card: int
    triple_value: int
    three_aces_value: int


def attainable_values(house_rules: SharedRules) -> list[int]:
    """Returns every value that some hand has, in order."""
    scoring_rules = _ScoringRules(
        lowest_card=int(house_rules.lowest_card),
        triple_value=int(house_rules.triple_value),
        three_aces_value=int(house_rules.three_aces_value),
    )
    return sorted(_values_of_all_hands(scoring_rules))


@cache
def _values_of_all_hands(scoring_rules: _ScoringRules) -> frozenset[int]:
    # `hand_value` asks for all the house rules, but reads only those that score a hand.
    house_rules = cast(SharedRules, scoring_rules)
    ranks = range(rank_of(house_rules.lowest_card), ACE + 1)
    values = set()
    for first_rank, second_rank, third_rank in combinations_with_replacement(ranks, 3):
        # Only which cards share a suit matters, so each card needs just one suit more than those before it.
        for second_suit, third_suit in product(range(2), range(3)):
            hand = {4 * first_rank, 4 * second_rank + second_suit, 4 * third_rank + third_suit}
            if len(hand) == 3:
                a, b, c = hand
                values.add(hand_value(a, b, c, house_rules))
    return frozenset(values)
