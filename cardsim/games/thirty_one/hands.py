"""Many hands at once. Each is a set, with one bit for each of its three cards."""

from functools import cache
from itertools import combinations
from math import comb

import numpy as np

from cardsim.compiled.datatypes import Bools, Bytes, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.words import byte, index, lowest_bit, wide, without_lowest_bit
from cardsim.core.cards import CARD_COUNT
from cardsim.games.thirty_one.engine.rules import SharedRules, hand_value
from cardsim.games.thirty_one.engine.three_cards import Cards

HAND_COUNT = comb(CARD_COUNT, 3)
# For each card, how many there are among the lower cards.
_PAIRS_BELOW = np.array([comb(card, 2) for card in range(CARD_COUNT)])
_HANDS_BELOW = np.array([comb(card, 3) for card in range(CARD_COUNT)])


@cache
def all_hands() -> Longs:
    """Returns every hand of a full deck, each at its number."""
    single_cards = [1 << card for card in range(CARD_COUNT)]
    return np.sort(np.fromiter(map(sum, combinations(single_cards, 3)), np.int64))


def are_among(cards: int, holding: int = 0) -> Bools:
    """Tells which of `all_hands` have all the cards of the set `holding`, and the rest from the set `cards`."""
    hands = all_hands()
    return (hands & ~(cards | holding) == 0) & (hands & holding == holding)


def hands_among(cards: int, holding: int = 0) -> Longs:
    return all_hands()[are_among(cards, holding)]


def pairs_in(hands: Longs) -> tuple[Longs, Longs, Longs]:
    """Returns the hands without their lowest card, without their middle one, and without their highest."""
    upper_two = hands & (hands - 1)
    highest = upper_two & (upper_two - 1)
    lowest = hands ^ upper_two
    return upper_two, lowest | highest, hands ^ highest


@inline
def cards_of(hand: int) -> Cards:
    """Returns a hand's cards, lowest first."""
    upper_two = without_lowest_bit(hand)
    return byte(lowest_bit(hand)), byte(lowest_bit(upper_two)), byte(lowest_bit(without_lowest_bit(upper_two)))


@inline
def number_of(hand: int) -> int:
    """Returns a hand's place among `all_hands`, by the combinatorial number system."""
    low, mid, high = cards_of(hand)
    return index(wide(low) + _PAIRS_BELOW[index(mid)] + _HANDS_BELOW[index(high)])


def values_of(hands: Longs, rules: SharedRules) -> Bytes:
    """Returns what each hand is worth, in half points."""
    values = np.zeros(len(hands), np.uint8)
    _value_each(np.ascontiguousarray(hands), rules, values)
    return values


def would_end_round(hands: Longs, rules: SharedRules) -> Bools:
    return values_of(hands, rules) >= rules.instant_value


@kernel
def _value_each(hands: Longs, rules: SharedRules, values: Bytes) -> None:
    for row in range(len(hands)):
        low, mid, high = cards_of(hands[row])
        values[row] = hand_value(low, mid, high, rules)
