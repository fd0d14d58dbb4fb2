"""Cards as text and as numbers. A card is `4 * rank + suit`, so numbers sort as the rules sort cards."""

import re
import unicodedata
from collections.abc import Iterable

from cardsim.errors import InputError, quoted

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = "CDHS"
SYMBOLS = "♣♦♥♠"
SIX, SEVEN, TEN, ACE = 4, 5, 8, 12

_RANK_WORDS = ("TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN")
_RANK_SPELLINGS = {"T": TEN} | {
    spelling: rank
    for rank, word in enumerate((*_RANK_WORDS, "JACK", "QUEEN", "KING", "ACE"))
    for spelling in (RANKS[rank], word, word + "S")
}
_SUIT_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f\u200b\ufeff")
_AMBIGUOUS_RANKS = {
    "1": "1 could be an ace or a 10 that lost its zero. Write A or 10",
    "11": "11 could be a jack by its place or an ace by its points. Write J or A",
    "D": "D is a suit here (diamonds), but a queen on Swedish and German cards. Write Q for a queen",
    "KN": "Kn is a jack on Swedish cards, but could be a mistyped king. Write J or K",
}


def words(text: str) -> list[str]:
    """Typed text as upper-case words, with suit symbols turned into letters."""
    plain = unicodedata.normalize("NFKC", text).translate(_SUIT_LETTERS).upper()
    return re.findall(r"[^\s,;]+", plain)


def read_rank(word: str) -> int:
    if word in _AMBIGUOUS_RANKS:
        raise InputError(f"The rank {quoted(word)} is ambiguous: {_AMBIGUOUS_RANKS[word]}.")
    if word not in _RANK_SPELLINGS:
        raise InputError(f"{quoted(word)} is not a rank. The ranks are {' '.join(RANKS)}.")
    return _RANK_SPELLINGS[word]


def read_card(word: str) -> int:
    rank, suit = word[:-1], word[-1]
    if suit in SUITS and rank in _RANK_SPELLINGS:
        return 4 * _RANK_SPELLINGS[rank] + SUITS.index(suit)
    if suit in SUITS and rank in _AMBIGUOUS_RANKS:
        raise InputError(f"The card {quoted(word)} is ambiguous: {_AMBIGUOUS_RANKS[rank]}.")
    if word in _RANK_SPELLINGS:
        raise InputError(f"The card {quoted(word)} is ambiguous: it has no suit. Add C, D, H or S, unspaced.")
    raise InputError(f"{quoted(word)} is not a card. Write the rank and then the suit, as in 7C, 10H or A♠.")


def read_cards(text: object) -> list[int]:
    if isinstance(text, list | tuple) and all(isinstance(item, str) for item in text):
        text = " ".join(text)
    if not isinstance(text, str):
        raise InputError(f'Cards are written as text, such as "7C 10H AS", not as {quoted(text)}.')
    return [read_card(word) for word in words(text)]


def spell(cards: Iterable[int]) -> str:
    """Cards as records hold them: `7C 10H`."""
    return " ".join(RANKS[card >> 2] + SUITS[card & 3] for card in cards)


def show(cards: Iterable[int]) -> str:
    """Cards as people read them: `7♣ 10♥`."""
    return " ".join(RANKS[card >> 2] + SYMBOLS[card & 3] for card in cards)


def refuse_repeats(cards: list[int]) -> None:
    for index, card in enumerate(cards):
        if card in cards[:index]:
            raise InputError(f"{spell([card])} is dealt twice, and the deck has one of each card.")
