"""What a hand is worth. Values are in half points."""

from cardsim.compiled.datatypes import Byte
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, pick_byte
from cardsim.games.thirty_one.engine.house_rules import SharedRules
from cardsim.games.thirty_one.engine.three_cards import Cards, holds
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
def is_triple(a: Byte, b: Byte, c: Byte) -> bool:
    return (rank_of(a) == rank_of(b)) & (rank_of(b) == rank_of(c))


@inline
def card_value(card: Byte) -> Byte:
    """An ace counts 11, a court card counts 10, and any other card counts its number."""
    rank = rank_of(card)
    up_to_ten = byte(min(rank, byte(TEN)) + 2)
    return byte(2 * byte(up_to_ten + (rank == ACE)))


@inline
def best_suit(cards: Cards, values: tuple[Byte, Byte, Byte]) -> Byte:
    """Returns the highest sum in one suit, of cards with these values."""
    a, b, c = cards
    a_value, b_value, c_value = values
    suit_of_a = byte(a_value + pick_byte(same_suit(a, b), b_value, 0) + pick_byte(same_suit(a, c), c_value, 0))
    suit_of_b = byte(b_value + pick_byte(same_suit(b, c), c_value, 0))
    return max(suit_of_a, max(suit_of_b, c_value))


@inline
def hand_value(a: Byte, b: Byte, c: Byte, rules: SharedRules) -> Byte:
    """A hand counts its best suit, unless it is worth more as three of a kind."""
    as_suit = best_suit((a, b, c), (card_value(a), card_value(b), card_value(c)))
    return max(as_suit, _value_as_triple(a, b, c, rules))


@inline
def _value_as_triple(a: Byte, b: Byte, c: Byte, rules: SharedRules) -> Byte:
    triple_value = pick_byte(rank_of(b) == ACE, rules.three_aces_value, rules.triple_value)
    return pick_byte(is_triple(a, b, c), triple_value, 0)


@inline
def value_of_known(cards: Cards, unknown: int, rules: SharedRules) -> Byte:
    """Like `hand_value`, where some cards are face down. Those have the number `unknown`, and count nothing."""
    a, b, c = cards
    values = (_value_if_known(a, unknown), _value_if_known(b, unknown), _value_if_known(c, unknown))
    return max(best_suit(cards, values), pick_byte(holds(cards, byte(unknown)), 0, _value_as_triple(a, b, c, rules)))


@inline
def _value_if_known(card: Byte, unknown: int) -> Byte:
    return pick_byte(card == byte(unknown), 0, card_value(card))
