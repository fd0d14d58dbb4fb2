"""Cards as numbers, and how we write them. `card_reading` reads them.

A card is the number `4 * rank + suit`, with ranks from 0 for a two up to 12 for an ace. So cards sort by rank.
"""

from collections.abc import Iterable

from cardsim.errors import InputError

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = "CDHS"
SYMBOLS = "♣♦♥♠"
RANK_COUNT = len(RANKS)
CARD_COUNT = len(RANKS) * len(SUITS)
# Each card as records hold it.
NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)

SIX = RANKS.index("6")
SEVEN = RANKS.index("7")
TEN = RANKS.index("10")
ACE = RANKS.index("A")


def rank_of(card: int) -> int:
    return card // 4


def suit_of(card: int) -> int:
    return card % 4


def cards_in_set(card_set: int) -> list[int]:
    """Returns the cards of a set that has one bit for each card, lowest first."""
    return [card for card in range(CARD_COUNT) if card_set >> card & 1]


def spell(cards: Iterable[int]) -> str:
    """Returns cards as records hold them: `7C 10H`."""
    return " ".join([NAMES[card] for card in cards])


def show(cards: Iterable[int]) -> str:
    """Returns cards as people read them: `7♣ 10♥`."""
    return " ".join(RANKS[rank_of(card)] + SYMBOLS[suit_of(card)] for card in cards)


def refuse_repeats(cards: list[int]) -> None:
    """Raises InputError if a card is there twice."""
    if len(set(cards)) < len(cards):
        repeat = next(card for place, card in enumerate(cards) if card in cards[:place])
        raise InputError(f"{spell([repeat])} is dealt twice, and the deck has one of each card.")
