"""The best that one swap can make of a hand. Values are in half points."""

from typing import NamedTuple

from cardsim.compiled.datatypes import Byte
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, pick_byte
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
    best = Swap(byte(0), byte(0), byte(0))
    best = _best_giving(best, low, mid, high, middle, rules)
    best = _best_giving(best, mid, low, high, middle, rules)
    return _best_giving(best, high, low, mid, middle, rules)


@inline
def _best_giving(best: Swap, give: Byte, kept: Byte, also_kept: Byte, middle: Cards, rules: HouseRules) -> Swap:
    """Returns the best of `best` and the three swaps that give one card."""
    low, mid, high = middle
    best = _better(best, hand_value(kept, also_kept, high, rules), give, high)
    best = _better(best, hand_value(kept, also_kept, mid, rules), give, mid)
    return _better(best, hand_value(kept, also_kept, low, rules), give, low)


@inline
def _better(best: Swap, value: Byte, give: Byte, take: Byte) -> Swap:
    is_better = value > best.value
    return Swap(max(value, best.value), pick_byte(is_better, give, best.give), pick_byte(is_better, take, best.take))
