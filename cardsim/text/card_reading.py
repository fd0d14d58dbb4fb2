"""Reads cards as people and card libraries write them. A spelling is read only if it has one sensible reading."""

import re
import unicodedata
from collections import deque
from collections.abc import Container, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import groupby, islice, takewhile
from typing import Literal, NamedTuple

from cardsim.errors import InputError, quoted
from cardsim.text.card_names import (
    AMBIGUOUS_RANKS,
    BETWEEN_CARDS_WORDS,
    RANK_SPELLINGS,
    RANK_TO_SUIT_WORDS,
    SUIT_SPELLINGS,
    TO_USUAL_SYMBOLS,
    ambiguous_spellings,
    card_spellings,
)
from cardsim.text.cards import NAMES, RANK_ALONE, RANKS, SUITS, SYMBOLS, UNSEEN, spell

_LONGEST_WORD = 1000  # characters. A whole deck, run together, has about a tenth of that.
_LONGEST_SPELLING = 20

_CARDS_BY_NAME = {name: card for card, name in enumerate(NAMES)}

_HOW_TO_WRITE = "Write a rank and a suit, as in 7C, 10H, A♠ or ace of hearts."

_SPACES = "-_–"
_PUNCTUATION = ",;.:/|+&\"'“”„‘’«»()[]{}<>"
# Variation selectors pick between a symbol and an emoji, and a keycap frames a digit.
_DECORATIONS = "\ufe0e\ufe0f\u20e3"
_NEGATIVE_NUMBER = re.compile(r"(?<!\S)-\d+(?!\S)")

# Unicode has a character for each card. A suit takes 16 places. The ace has place 1, and place 12 is a knight.
_FIRST_PICTURE = 0x1F0A0
_PICTURE_SUITS = "♠♥♦♣"
_PICTURE_RANKS = {1: "A", **{pips: str(pips) for pips in range(2, 11)}, 11: "J", 13: "Q", 14: "K"}
_PICTURES = {
    _FIRST_PICTURE + 16 * row + place: rank + suit
    for row, suit in enumerate(_PICTURE_SUITS)
    for place, rank in _PICTURE_RANKS.items()
} | {ord("\N{KEYCAP TEN}"): "10"}


class Word(NamedTuple):
    typed: str
    plain: str  # as `card_names` has it
    follows_punctuation: bool  # and so cannot go on with the card before it


def read_cards(text: object, *, allows_unseen: bool = False, allows_rank_alone: bool = False) -> list[int]:
    """Reads cards from a text, or from a list of texts. An unseen card is written as a question mark."""
    if isinstance(text, list | tuple) and all(isinstance(item, str) for item in text):
        text = ", ".join(text)
    if not isinstance(text, str):
        raise InputError(f'Cards are written as text, such as "7C 10H AS", not as {quoted(text)}.')
    with suppress(KeyError):
        # Most records spell the cards as we do, and those need no more than this.
        return [_CARDS_BY_NAME[name] for name in text.split()]
    cards = read_card_words(split_words(text.replace("?", " ? ")), allows_rank_alone)
    if UNSEEN in cards and not allows_unseen:
        raise InputError(f"{quoted(text)} must name every card, so it cannot have a question mark.")
    return cards


def read_rank(word: Word) -> int:
    if word.plain in AMBIGUOUS_RANKS:
        raise InputError(f"The rank {quoted(word.typed)} is ambiguous: {AMBIGUOUS_RANKS[word.plain]}.")
    if word.plain not in RANK_SPELLINGS:
        raise InputError(f"{quoted(word.typed)} is not a rank. The ranks are {' '.join(RANKS)}.")
    return RANK_SPELLINGS[word.plain]


# Text into words


def split_words(text: str) -> list[Word]:
    if negative := _NEGATIVE_NUMBER.search(text):
        raise InputError(f"{quoted(negative[0])} is no seat and no rank. Leave the minus sign off.")
    words = []
    follows_punctuation = False
    for kind, characters in groupby(text, _kind_of):
        if kind == "punctuation":
            follows_punctuation = True
        typed = "".join(characters)
        plain = _plain(typed) if kind == "word" else ""
        if plain:  # a word may hold nothing but invisible characters
            words.append(Word(typed, plain, follows_punctuation))
            follows_punctuation = False
    return words


@cache
def _kind_of(character: str) -> Literal["space", "punctuation", "word"]:
    plain = unicodedata.normalize("NFKC", character)
    if plain.isspace() or plain in _SPACES:
        return "space"
    return "punctuation" if plain in _PUNCTUATION else "word"


@lru_cache(maxsize=1024)
def _plain(word: str) -> str:
    visible = [each for each in word if each not in _DECORATIONS and unicodedata.category(each) != "Cf"]
    normal = unicodedata.normalize("NFKC", "".join(visible))
    return normal.translate(_PICTURES).translate(TO_USUAL_SYMBOLS).upper()


# Words into cards


def read_card_words(words: Sequence[Word], allows_rank_alone: bool = False) -> list[int]:
    """Returns the cards in some words. A word holds whole cards, or else half a card that the next word completes."""
    _refuse_lone_dk(words)
    cards = []
    waiting = deque(words)
    while waiting:
        word = waiting.popleft()
        if word.plain in BETWEEN_CARDS_WORDS:
            continue
        if word.plain == "?":
            cards.append(UNSEEN)
        elif allows_rank_alone and _is_rank_alone(word, waiting):
            cards.append(RANK_ALONE + read_rank(word))
        elif _starts_a_card_of_two_words(word, waiting):
            if waiting and waiting[0].plain in RANK_TO_SUIT_WORDS:
                waiting.popleft()
            second = waiting.popleft() if waiting and not waiting[0].follows_punctuation else None
            cards.append(_card_of_two_words(word, second))
        else:
            cards += _cards_in_one_word(word)
    if any(RANK_ALONE <= card < UNSEEN for card in cards) and any(word.plain == "D" for word in words):
        raise _ambiguous("D", "among ranks without suits, it could be a queen or diamonds. Write Q for a queen")
    return cards


def _is_rank_alone(word: Word, following: deque[Word]) -> bool:
    if not _is_rank(word) or word.plain in card_spellings():
        return False
    if not following or following[0].follows_punctuation:
        return True
    starts_with_suit = _is_suit(word) and _is_rank(following[0])
    return not (starts_with_suit or _is_suit(following[0]) or following[0].plain in RANK_TO_SUIT_WORDS)


def _refuse_lone_dk(words: Sequence[Word]) -> None:
    """DK is the king of diamonds only among cards that have their suit first too."""
    dk = next((word for word in words if word.plain == "DK"), None)
    if dk and not any(_has_suit_letter_first(word) for word in words if word.plain != "DK"):
        raise _ambiguous(dk.typed, "it could be the king of diamonds, or dame kløver. Write KD or QC")


def _has_suit_letter_first(word: Word) -> bool:
    return word.plain[0] in SUITS and word.plain[1:] in RANK_SPELLINGS


def _starts_a_card_of_two_words(word: Word, following: deque[Word]) -> bool:
    if word.plain not in card_spellings():
        return _is_rank(word) or _is_suit(word)
    # AS is the ace of spades, but it is a German ace in front of a suit that has no other rank.
    next_words = list(takewhile(lambda each: not each.follows_punctuation, islice(following, 2)))
    if not _is_rank(word) or not next_words:
        return False
    has_suit_to_itself = _is_suit(next_words[0]) and not any(map(_is_rank, next_words[1:]))
    return has_suit_to_itself or next_words[0].plain in RANK_TO_SUIT_WORDS


def _is_rank(word: Word) -> bool:
    return word.plain in RANK_SPELLINGS or word.plain in AMBIGUOUS_RANKS


def _is_suit(word: Word) -> bool:
    return word.plain in SUIT_SPELLINGS


def _card_of_two_words(first: Word, second: Word | None) -> int:
    if second is None:
        raise _half_a_card(first)
    if not (_is_rank(second) or _is_suit(second)):
        if second.plain in card_spellings():
            raise _half_a_card(first)
        wanted = "suit" if _is_rank(first) else "rank"
        raise InputError(f"{quoted(second.typed)} is no {wanted}, so {quoted(first.typed)} has none. {_HOW_TO_WRITE}")

    rank, suit = (first, second) if _is_rank(first) and _is_suit(second) else (second, first)
    if not (_is_rank(rank) and _is_suit(suit)):
        raise _half_a_card(first)
    if why := ambiguous_spellings().get(rank.plain + suit.plain):
        raise _ambiguous(f"{first.typed} {second.typed}", why)
    return 4 * RANK_SPELLINGS[rank.plain] + SUIT_SPELLINGS[suit.plain]


def _half_a_card(word: Word) -> InputError:
    if _is_rank(word):
        return _ambiguous(word.typed, f"it has no suit. Add C, D, H or S, or one of {' '.join(SYMBOLS)}")
    return _ambiguous(word.typed, "it has no rank. Give each card both, as in 7C, 10H or A♠")


def _cards_in_one_word(word: Word) -> list[int]:
    spellings = card_spellings()
    if word.plain in spellings:
        return [spellings[word.plain]]
    if len(word.plain) > _LONGEST_WORD:
        raise InputError(f"{quoted(word.typed)} is longer than {_LONGEST_WORD:,} characters. Put spaces between cards.")

    readings = [[spellings[part] for part in parts] for parts in _ways_to_split(word.plain, spellings)]
    if len(readings) == 1:
        return readings[0]
    if readings:
        raise _ambiguous(word.typed, f"it could be {' or '.join(map(spell, readings))}. Put spaces between the cards")
    reasons = ambiguous_spellings()
    if doubtful_ways := _ways_to_split(word.plain, spellings.keys() | reasons.keys()):
        raise _ambiguous(word.typed, next(reasons[part] for part in doubtful_ways[0] if part in reasons))
    raise InputError(f"{quoted(word.typed)} is not a card. {_HOW_TO_WRITE}")


def _ways_to_split(text: str, spellings: Container[str]) -> list[tuple[str, ...]]:
    """Returns up to two ways to split a text into spellings. A number is never split."""
    ways_up_to: list[list[tuple[str, ...]]] = [[()]]
    for end in range(1, len(text) + 1):
        is_within_number = text[end - 1].isdigit() and text[end : end + 1].isdigit()
        starts = () if is_within_number else range(max(end - _LONGEST_SPELLING, 0), end)
        ways = [
            (*way, text[start:end]) for start in starts if text[start:end] in spellings for way in ways_up_to[start]
        ]
        ways_up_to.append(ways[:2])
    return ways_up_to[-1]


def _ambiguous(typed: str, why: str) -> InputError:
    return InputError(f"The card {quoted(typed)} is ambiguous: {why}.")
