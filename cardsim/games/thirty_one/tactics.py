"""What the policies and the networks of Trettien and Scat count alike. Values are in half points."""

from cardsim.compiled.datatypes import Byte
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, pick_byte
from cardsim.core.cards import ACE, CARD_COUNT, TEN
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE, card_value, rank_of, same_suit
from cardsim.games.thirty_one.engine.three_cards import Cards

TEN_POINTS = 2 * 10
ACE_POINTS = 2 * 11

# Sets of cards. A set has one bit for each card of the deck.

_CLUBS = sum(1 << card for card in range(0, CARD_COUNT, 4))
ACES = sum(1 << card for card in range(4 * ACE, CARD_COUNT))
TEN_POINTERS = sum(1 << card for card in range(4 * TEN, 4 * ACE))


@inline
def cards_of_suit(wanted_suit: int) -> int:
    return _CLUBS << wanted_suit


# Facts about a hand that tell how it could improve. None of these functions branches.


@inline
def count_aces(hand: Cards) -> Byte:
    a, b, c = hand
    return byte(byte(rank_of(a) == ACE) + byte(rank_of(b) == ACE) + byte(rank_of(c) == ACE))


@inline
def has_twins(hand: Cards) -> bool:
    """Tells whether two of the cards have one rank."""
    a, b, c = hand
    return (rank_of(a) == rank_of(b)) | (rank_of(a) == rank_of(c)) | (rank_of(b) == rank_of(c))


@inline
def lacks_for_31(hand: Cards, missing: int) -> bool:
    """Tells whether two of the cards share a suit, and are worth `missing` less than 31."""
    a, b, c = hand
    wanted = byte(THIRTY_ONE - missing)
    return (_suited_value(a, b) == wanted) | (_suited_value(a, c) == wanted) | (_suited_value(b, c) == wanted)


@inline
def best_pair_value(hand: Cards) -> Byte:
    """Returns the most that two cards of one suit are worth together, or 0 if no two share a suit."""
    a, b, c = hand
    return max(max(_suited_value(a, b), _suited_value(a, c)), _suited_value(b, c))


@inline
def count_tens(hand: Cards) -> Byte:
    """Counts the cards that are worth ten."""
    a, b, c = hand
    return byte(byte(_is_worth_ten(a)) + byte(_is_worth_ten(b)) + byte(_is_worth_ten(c)))


@inline
def _is_worth_ten(card: Byte) -> bool:
    return card_value(card) == TEN_POINTS


@inline
def is_one_card_from_31(hand: Cards) -> bool:
    """Tells whether two of the cards share a suit, and are worth ten or more each."""
    a, b, c = hand
    return are_high_and_suited(a, b) | are_high_and_suited(a, c) | are_high_and_suited(b, c)


@inline
def are_high_and_suited(a: Byte, b: Byte) -> bool:
    return same_suit(a, b) & are_both_high(a, b)


@inline
def are_both_high(a: Byte, b: Byte) -> bool:
    """Tells whether two cards are worth ten or more each."""
    return min(card_value(a), card_value(b)) >= TEN_POINTS


@inline
def shows_suit(known: Cards, unknown: int, card: Byte) -> bool:
    """Tells whether any of a player's known cards has the suit of this card. The rest have the number `unknown`."""
    a, b, c = known
    is_suit_of_a = (a != unknown) & same_suit(a, card)
    is_suit_of_b = (b != unknown) & same_suit(b, card)
    is_suit_of_c = (c != unknown) & same_suit(c, card)
    return is_suit_of_a | is_suit_of_b | is_suit_of_c


@inline
def _suited_value(a: Byte, b: Byte) -> Byte:
    return pick_byte(same_suit(a, b), card_value(a) + card_value(b), 0)
