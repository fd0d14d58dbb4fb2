"""Cards and sets of cards, for a game's file. A card is a number, and a set has one bit for each of its cards."""

from collections.abc import Iterator

from cardsim.compiled.game_code import checked_inline
from cardsim.compiled.words import count_bits, lowest_bit, nth_bit, without_lowest_bit
from cardsim.core.cards import CARD_COUNT, NAMES
from cardsim.game_file.state import Card, Cards, Suit

NO_CARD = -1
JACK, QUEEN, KING, ACE = 11, 12, 13, 14
SUITS = ("clubs", "diamonds", "hearts", "spades")
ALL_CARDS = (1 << CARD_COUNT) - 1

_TWOS = 0b1111
_CLUBS = ALL_CARDS // _TWOS

# One card


@checked_inline
def _checked(card: Card) -> Card:
    if not 0 <= card < CARD_COUNT:
        raise IndexError("that is no card, but perhaps NO_CARD")
    return card


@checked_inline
def rank(card: Card) -> int:
    """Returns 2 to 10, JACK, QUEEN, KING or ACE."""
    return _checked(card) // 4 + 2


@checked_inline
def suit(card: Card) -> Suit:
    """Returns the suit's place in SUITS."""
    return _checked(card) % 4


def name(card: Card) -> str:
    """Returns a text such as "10H", for spelling a move."""
    return NAMES[_checked(card)]


# Sets of cards


@checked_inline
def just(card: Card) -> Cards:
    return 1 << _checked(card)


@checked_inline
def of_rank(wanted: int) -> Cards:
    return _TWOS << _checked(4 * (wanted - 2))


@checked_inline
def of_suit(wanted: Suit) -> Cards:
    if not 0 <= wanted < len(SUITS):
        raise IndexError("that is no suit")
    return _CLUBS << wanted


@checked_inline
def ranks_from(lowest: int) -> Cards:
    """Returns the cards from one rank up to the aces."""
    return ALL_CARDS - (just(4 * (lowest - 2)) - 1)


@checked_inline
def holds(cards: Cards, card: Card) -> bool:
    return 0 <= card < CARD_COUNT and cards & just(card) != 0


@checked_inline
def count(cards: Cards) -> int:
    return count_bits(cards)


@checked_inline
def card_at(cards: Cards, place: int) -> Card:
    """Returns a set's lowest card for the place 0, its next lowest for 1, and so on."""
    if not 0 <= place < count(cards):
        raise IndexError("the set has no card at that place")
    return nth_bit(cards, place)


@checked_inline
def each_card(cards: Cards) -> Iterator[Card]:
    """Yields a set's cards, lowest first."""
    while cards:
        yield lowest_bit(cards)
        cards = without_lowest_bit(cards)


def names(cards: Cards) -> str:
    """Returns a text such as "7C 10H", for spelling a move."""
    return " ".join([name(card) for card in each_card(cards)])
