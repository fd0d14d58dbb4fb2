"""Sets of cards that policies count. A set has one bit for each card of the deck."""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import pick
from cardsim.core.cards import ACE, CARD_COUNT, TEN
from cardsim.games.thirty_one.view import suit

_CLUBS = sum(1 << card for card in range(0, CARD_COUNT, 4))
ACES = sum(1 << card for card in range(4 * ACE, CARD_COUNT))
TEN_POINTERS = sum(1 << card for card in range(4 * TEN, 4 * ACE))


@inline
def cards_of_suit(wanted_suit: int) -> int:
    return _CLUBS << wanted_suit


@inline
def cards_of_same_rank(card: int) -> int:
    return 0b1111 << (card - suit(card))


@inline
def cards_worth_at_least(points: int) -> int:
    """`points` must be 2 or more."""
    lowest_card = 4 * (min(points, 10) - 2)
    return pick(points <= 10, -1 << lowest_card, pick(points == 11, ACES, 0))
