"""Cards and sets of cards, for a game's file. A card is a number, and a set has one bit for each of its cards."""

import inspect
from collections.abc import Callable, Iterator
from itertools import product, starmap
from typing import TypeVar

import numpy as np

from cardsim.compiled.game_code import checked_inline
from cardsim.compiled.jit import inline
from cardsim.compiled.words import count_bits, has_bit, index, lowest_bit, nth_bit, without_lowest_bit
from cardsim.core.cards import CARD_COUNT, NAMES, cards_in_set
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


# A function of a few cards can be worked out beforehand, so that compiled code only looks its answers up.

_MOST_CARDS = 3

_T = TypeVar("_T")


def precomputed(deck: Cards) -> Callable[[Callable[..., _T]], Callable[..., _T]]:
    """Has a function of one to three cards worked out for all of a deck's, in plain Python, and then looked up."""
    deck_size = deck.bit_count()

    @inline
    def place_of(card: Card) -> int:
        if not (0 <= card < CARD_COUNT and has_bit(deck, card)):
            raise IndexError("that is no card of the deck")
        return count_bits(deck & ((1 << card) - 1))

    def look_up(function: Callable[..., _T]) -> Callable[..., _T]:
        card_count = len(inspect.signature(function).parameters)
        if not 1 <= card_count <= _MOST_CARDS:
            raise TypeError(f"`precomputed` takes a function of 1 to {_MOST_CARDS} cards")
        all_answers = np.array(list(starmap(function, product(cards_in_set(deck), repeat=card_count))))
        if all_answers.ndim != 1 or all_answers.dtype.kind not in "bif":
            raise TypeError(f"{function.__name__} must always return a number")
        # The table has only each answer's place among the different ones. So it fits the processor's nearest cache.
        answers, numbers = np.unique(all_answers, return_inverse=True)
        table = numbers.astype(np.min_scalar_type(len(answers)))

        @inline
        def answer_for(*cards: Card) -> _T:
            if len(cards) != card_count:
                raise TypeError("that is the wrong number of cards")
            slot = 0
            for card in cards:
                slot = slot * deck_size + place_of(card)
            return answers[table[index(slot)]]

        return answer_for

    return look_up
