"""The best that one more card can make of a hand. Values are in half points."""

from typing import NamedTuple

from cardsim.compiled.datatypes import Byte
from cardsim.compiled.jit import inline
from cardsim.compiled.words import pick_byte
from cardsim.games.thirty_one.engine.house_rules import SharedRules
from cardsim.games.thirty_one.engine.scoring import hand_value
from cardsim.games.thirty_one.engine.three_cards import Cards


class Swap(NamedTuple):
    value: Byte  # of the hand after it
    give: Byte


@inline
def best_keeping(card: Byte, hand: Cards, rules: SharedRules) -> Swap:
    """Returns the best way to put a card into a hand."""
    a, b, c = hand
    best = Swap(hand_value(card, b, c, rules), a)
    best = better_of(best, Swap(hand_value(a, card, c, rules), b))
    return better_of(best, Swap(hand_value(a, b, card, rules), c))


@inline
def better_of(first: Swap, second: Swap) -> Swap:
    """Returns the swap that leaves the higher value. Of two equal ones it returns that which gives the lower card."""
    is_second = (second.value > first.value) | ((second.value == first.value) & (second.give < first.give))
    return Swap(max(first.value, second.value), pick_byte(is_second, second.give, first.give))
