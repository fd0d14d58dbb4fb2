"""What a hand is worth, and the best that one exchange can make of it. Values are in half points."""

from typing import NamedTuple

from cardsim.compiled.datatypes import Byte
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, pick_byte
from cardsim.games.trettien.engine.house_rules import HouseRules
from cardsim.games.trettien.engine.three_cards import UNKNOWN, Cards, in_order
from cardsim.text.cards import ACE, TEN


def in_points(half_points: int) -> int | float:
    """Returns a value as users know it. It is an integer unless it has a half."""
    return int(half_points) / 2 if half_points % 2 else int(half_points) // 2


@inline
def rank_of(card: Byte) -> Byte:
    """Returns 0 for a two, and so on up to 12 for an ace."""
    return byte(card >> 2)


@inline
def same_suit(a: Byte, b: Byte) -> bool:
    return byte(a & 3) == byte(b & 3)


@inline
def card_value(card: Byte) -> Byte:
    """An ace counts 11, a court card counts 10, and any other card counts its number."""
    rank = rank_of(card)
    number = byte(min(rank, byte(TEN)) + 2)
    return byte(2 * pick_byte(rank == ACE, 11, number))


@inline
def hand_value(a: Byte, b: Byte, c: Byte, rules: HouseRules) -> Byte:
    """A hand counts its best suit, unless it is worth more as three of a kind."""
    a_value = card_value(a)
    b_value = card_value(b)
    c_value = card_value(c)
    suit_of_a = byte(a_value + pick_byte(same_suit(a, b), b_value, 0) + pick_byte(same_suit(a, c), c_value, 0))
    suit_of_b = byte(b_value + pick_byte(same_suit(b, c), c_value, 0))
    best_suit = max(max(suit_of_a, suit_of_b), c_value)

    is_triple = (rank_of(a) == rank_of(b)) & (rank_of(a) == rank_of(c))
    triple_value = pick_byte(rank_of(a) == ACE, rules.three_aces_value, rules.triple_value)
    return max(best_suit, pick_byte(is_triple, triple_value, 0))


@inline
def value_of_known(a: Byte, b: Byte, c: Byte, rules: HouseRules) -> Byte:
    """Like `hand_value`, for a hand of which only some cards are known. Those that are UNKNOWN count nothing."""
    low, mid, high = in_order((a, b, c))  # UNKNOWN sorts first
    if low != UNKNOWN:
        return hand_value(low, mid, high, rules)
    if high == UNKNOWN:
        return byte(0)
    if mid != UNKNOWN and same_suit(mid, high):
        return byte(card_value(mid) + card_value(high))
    return card_value(high)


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
