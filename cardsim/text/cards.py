"""Reads and writes cards.

A card is the number `4 * rank + suit`, with ranks from 0 for a two up to 12 for an ace. So cards sort by rank.
"""

import re
import unicodedata
from collections.abc import Iterable

from cardsim.errors import InputError, quoted

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = "CDHS"
SYMBOLS = "♣♦♥♠"
RANK_COUNT = len(RANKS)
CARD_COUNT = len(RANKS) * len(SUITS)

SIX = RANKS.index("6")
SEVEN = RANKS.index("7")
TEN = RANKS.index("10")
ACE = RANKS.index("A")

_RANK_WORDS = ("TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN", "JACK", "QUEEN", "KING", "ACE")
_RANK_SPELLINGS = {"T": TEN} | {
    spelling: rank for rank, word in enumerate(_RANK_WORDS) for spelling in (RANKS[rank], word, word + "S")
}
_AMBIGUOUS_RANKS = {
    "1": "1 could be an ace or a 10 that lost its zero. Write A or 10",
    "11": "11 could be a jack by its place or an ace by its points. Write J or A",
    "D": "D is a suit here (diamonds), but a queen on Swedish and German cards. Write Q for a queen",
    "KN": "Kn is a jack on Swedish cards, but could be a mistyped king. Write J or K",
}
_HOLLOW_SYMBOLS = "♧♢♡♤"
_INVISIBLE_CHARACTERS = "\ufe0e\ufe0f\u200b\ufeff"
_SYMBOLS_TO_LETTERS = str.maketrans(SYMBOLS + _HOLLOW_SYMBOLS, SUITS + SUITS, _INVISIBLE_CHARACTERS)


def rank_of(card: int) -> int:
    return card // 4


def suit_of(card: int) -> int:
    return card % 4


def split_words(text: str) -> list[str]:
    """Returns typed text as upper-case words, with suit symbols turned into letters."""
    plain = unicodedata.normalize("NFKC", text).translate(_SYMBOLS_TO_LETTERS).upper()
    return re.findall(r"[^\s,;]+", plain)


def read_rank(word: str) -> int:
    if word in _AMBIGUOUS_RANKS:
        raise InputError(f"The rank {quoted(word)} is ambiguous: {_AMBIGUOUS_RANKS[word]}.")
    if word not in _RANK_SPELLINGS:
        raise InputError(f"{quoted(word)} is not a rank. The ranks are {' '.join(RANKS)}.")
    return _RANK_SPELLINGS[word]


def read_card(word: str) -> int:
    """Reads one of the words that `split_words` gives."""
    rank = word[:-1]
    suit = word[-1]
    if suit in SUITS and rank in _RANK_SPELLINGS:
        return 4 * _RANK_SPELLINGS[rank] + SUITS.index(suit)
    if suit in SUITS and rank in _AMBIGUOUS_RANKS:
        raise InputError(f"The card {quoted(word)} is ambiguous: {_AMBIGUOUS_RANKS[rank]}.")
    if word in _RANK_SPELLINGS:
        raise InputError(f"The card {quoted(word)} is ambiguous: it has no suit. Add C, D, H or S, unspaced.")
    raise InputError(f"{quoted(word)} is not a card. Write the rank and then the suit, as in 7C, 10H or A♠.")


def read_cards(text: object) -> list[int]:
    """Reads cards from a text, or from a list of texts."""
    if isinstance(text, list | tuple) and all(isinstance(item, str) for item in text):
        text = " ".join(text)
    if not isinstance(text, str):
        raise InputError(f'Cards are written as text, such as "7C 10H AS", not as {quoted(text)}.')
    return [read_card(word) for word in split_words(text)]


def spell(cards: Iterable[int]) -> str:
    """Returns cards as records hold them: `7C 10H`."""
    return " ".join(RANKS[rank_of(card)] + SUITS[suit_of(card)] for card in cards)


def show(cards: Iterable[int]) -> str:
    """Returns cards as people read them: `7♣ 10♥`."""
    return " ".join(RANKS[rank_of(card)] + SYMBOLS[suit_of(card)] for card in cards)


def refuse_repeats(cards: list[int]) -> None:
    """Raises InputError if a card is there twice."""
    for place, card in enumerate(cards):
        if card in cards[:place]:
            raise InputError(f"{spell([card])} is dealt twice, and the deck has one of each card.")
