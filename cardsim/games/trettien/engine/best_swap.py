"""The best that one swap can make of a hand. Values are in half points."""

from typing import NamedTuple

from cardsim.compiled.datatypes import Byte
from cardsim.compiled.jit import inline
from cardsim.compiled.words import pick_byte
from cardsim.games.thirty_one.engine.scoring import hand_value
from cardsim.games.thirty_one.engine.three_cards import Cards
from cardsim.games.trettien.engine.house_rules import HouseRules


class Swap(NamedTuple):
    """One card of the hand for one of the middle."""

    value: Byte  # of the hand after it
    give: Byte
    take: Byte


@inline
def best_single_swap(hand: Cards, middle: Cards, rules: HouseRules) -> Swap:
    """Returns the swap that leaves the highest value. Both sets of cards must be in order.

    Among equal swaps it gives the lowest card, and then takes the highest.
    """
    low, mid, high = hand
    best = _best_giving(low, mid, high, middle, rules)
    best = _better_of(best, _best_giving(mid, high, low, middle, rules))
    return _better_of(best, _best_giving(high, low, mid, middle, rules))


@inline
def _best_giving(give: Byte, kept: Byte, also_kept: Byte, middle: Cards, rules: HouseRules) -> Swap:
    """Returns the best of the three swaps that give one card."""
    low, mid, high = middle
    best = Swap(hand_value(high, kept, also_kept, rules), give, high)
    best = _better_of(best, Swap(hand_value(mid, kept, also_kept, rules), give, mid))
    return _better_of(best, Swap(hand_value(low, kept, also_kept, rules), give, low))


@inline
def _better_of(first: Swap, second: Swap) -> Swap:
    """Of two equal swaps it returns the first."""
    value = max(first.value, second.value)
    is_first = first.value == value
    return Swap(value, pick_byte(is_first, first.give, second.give), pick_byte(is_first, first.take, second.take))
