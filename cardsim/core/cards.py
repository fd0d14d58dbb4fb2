"""Cards as numbers, and how we write them. `card_reading` reads them.

A card is the number `4 * rank + suit`, with ranks from 0 for a two up to 12 for an ace. So cards sort by rank.
Two kinds of number stand for what is only partly known: `RANK_ALONE + rank`, and `UNSEEN`. No engine ever holds those.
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

RANK_ALONE = 64
UNSEEN = RANK_ALONE + RANK_COUNT
_PARTLY_KNOWN = dict(enumerate([*RANKS, "?"], RANK_ALONE))
_SPELLED = dict(enumerate(NAMES)) | _PARTLY_KNOWN
_SHOWN = dict(enumerate(rank + symbol for rank in RANKS for symbol in SYMBOLS)) | _PARTLY_KNOWN

PLURALS = (
    "twos",
    "threes",
    "fours",
    "fives",
    "sixes",
    "sevens",
    "eights",
    "nines",
    "tens",
    "jacks",
    "queens",
    "kings",
    "aces",
)

SIX = RANKS.index("6")
SEVEN = RANKS.index("7")
TEN = RANKS.index("10")
ACE = RANKS.index("A")


def rank_of(card: int) -> int:
    return card // 4 if card < RANK_ALONE else card - RANK_ALONE


def suit_of(card: int) -> int:
    return card % 4


def set_of_cards(cards: Iterable[int]) -> int:
    """Returns a set that has one bit for each card."""
    return sum(1 << card for card in set(cards))


def cards_in_set(card_set: int) -> list[int]:
    """Returns the cards of a set that has one bit for each card, lowest first."""
    return [card for card in range(CARD_COUNT) if card_set >> card & 1]


def spell(cards: Iterable[int]) -> str:
    """Returns cards as records hold them: `7C 10H`."""
    return " ".join([_SPELLED[card] for card in cards])


def show(cards: Iterable[int]) -> str:
    """Returns cards as people read them: `7♣ 10♥`."""
    return " ".join(_SHOWN[card] for card in cards)


def refuse_repeats(cards: list[int]) -> None:
    """Raises InputError if a card is there twice."""
    whole = [card for card in cards if card < CARD_COUNT]
    if len(set(whole)) < len(whole):
        repeat = next(card for place, card in enumerate(whole) if card in whole[:place])
        raise InputError(f"{spell([repeat])} is dealt twice, and the deck has one of each card.")
