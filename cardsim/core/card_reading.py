"""Reads cards as people and card libraries write them. A spelling is read only if it has one sensible reading."""

import re
import unicodedata
from collections import deque
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import groupby, islice, takewhile
from typing import Literal, NamedTuple

from cardsim.core.cards import NAMES, RANK_ALONE, RANKS, SUITS, SYMBOLS, TEN, UNSEEN, spell
from cardsim.errors import InputError, quoted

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


# The ways to write a rank or a suit, in upper case. The languages are English, Norwegian, Swedish and German.

_ENGLISH_RANK_NAMES = "TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING ACE"
# Each with the rank that it stands for. Libraries that give a rank one character write the ten as 0.
_OTHER_RANK_SIGNS = {"0": "10", "B": "J", "KN": "J", "12": "Q", "13": "K", "E": "A", "14": "A"}
# A row for each rank, from the two up.
_OTHER_RANK_NAMES = (
    "DEUCE TO TOER TOERE TVÅ TVÅA TVÅOR ZWEI ZWEIEN",
    "TRE TREER TREERE TREA TREOR DREI DREIEN",
    "FIRE FIRER FIRERE FYRA FYROR VIER VIEREN",
    "FEM FEMMER FEMMERE FEMMA FEMMOR FÜNF FÜNFEN",
    "SIXES SEKS SEKSER SEKSERE SEX SEXA SEXOR SECHS SECHSEN",
    "SJU SYV SJUER SYVER SJUERE SYVERE SJUA SJUOR SIEBEN",
    "ÅTTE OTTE ÅTTER ÅTTERE ÅTTA ÅTTOR ACHT ACHTEN",
    "NI NIER NIERE NIO NIA NIOR NEUN NEUNEN",
    "TI TIER TIERE TIO TIA TIOR ZEHN ZEHNEN",
    "KNAVE KNEKT KNEKTER KNEKTAR BUBE BUBEN BAUER UNTER",
    "D DAME DAMER DRONNING DAM DROTTNING DAMEN OBER",
    "KONGE KONGER KUNG KUNGAR KÖNIG KÖNIGE",
    "ESS ÄSS AS ASS ASSE DAUS SAU",
)
_OTHER_SUIT_LETTERS = {"R": "D", "P": "S"}  # ruter and Pik
# A row for each suit. Eichel, Schellen, Rot and Laub or Grün are the suits of the German deck.
_SUIT_NAMES = (
    "CLUB CLUBS KLØVER KLÖVER KREUZ TREFF EICHEL",
    "DIAMOND DIAMONDS RUTER KARO SCHELLEN",
    "HEART HEARTS HJERTER HJÄRTER HERZ ROT",
    "SPADE SPADES SPAR SPADER PIK SCHIPPE LAUB GRÜN",
)
_OTHER_SYMBOLS = ("♧", "♢◆◇", "♡❤", "♤")
# How people write these letters on a keyboard that lacks them.
_WITHOUT_ACCENTS = (
    str.maketrans("ÅÄÖØÜ", "AAOOU"),
    str.maketrans({"Å": "AA", "Ä": "AE", "Ö": "OE", "Ø": "OE", "Ü": "UE"}),
)

# As in "ace of hearts" and "ess i spar".
_RANK_TO_SUIT_WORDS = ("OF", "I")
_BETWEEN_CARDS_WORDS = ("AND", "OG", "OCH", "UND", "THE", "FOR")

_AMBIGUOUS_RANKS = {
    "1": "1 could be an ace or a 10 that lost its zero. Write A or 10",
    "11": "11 could be a jack by its place or an ace by its points. Write J or A",
}
_WHY_D_IS_AMBIGUOUS = "D is diamonds in English, but a queen on Nordic and German cards. Write Q for a queen"
_WHY_K_IS_AMBIGUOUS = "K is clubs in Norwegian and Swedish, but may be diamonds (Karo) in German. Write C or D"


def _numbered(rows: Iterable[str]) -> dict[str, int]:
    """Returns the number of the row that each name is in. A name with accents is also given without them."""
    names = {name: number for number, row in enumerate(rows) for name in row.split()}
    return names | {name.translate(table): number for name, number in names.items() for table in _WITHOUT_ACCENTS}


_ENGLISH_RANKS = _numbered(RANKS) | _numbered(f"{name} {name}S" for name in _ENGLISH_RANK_NAMES.split()) | {"T": TEN}
_ENGLISH_SUITS = _numbered(SUITS)

_RANK_SIGNS = _ENGLISH_RANKS | {sign: RANKS.index(rank) for sign, rank in _OTHER_RANK_SIGNS.items()}
_SUIT_LETTERS = _ENGLISH_SUITS | {letter: SUITS.index(suit) for letter, suit in _OTHER_SUIT_LETTERS.items()}
_SUIT_WORDS = _numbered(SYMBOLS) | _numbered(_SUIT_NAMES)

_RANK_SPELLINGS = _RANK_SIGNS | _numbered(_OTHER_RANK_NAMES)
_SUIT_SPELLINGS = _SUIT_LETTERS | _SUIT_WORDS
_TO_USUAL_SYMBOLS = str.maketrans({each: SYMBOLS[suit] for suit, row in enumerate(_OTHER_SYMBOLS) for each in row})


@cache
def _card_spellings() -> dict[str, int]:
    """Returns the card that each unspaced spelling means."""
    # A letter could be part of a name, so it is a suit only beside a rank that is a sign or in English.
    pairings = ((_RANK_SPELLINGS, _SUIT_WORDS), (_RANK_SIGNS, _SUIT_LETTERS))
    spellings = {
        spelling: 4 * ranks[rank] + suits[suit]
        for ranks, suits in pairings
        for rank in ranks
        for suit in suits
        for spelling in (suit + rank, rank + suit, f"{rank}OF{suit}")
    }
    # An English card with its rank first is never read in another way.
    english = {
        rank + suit: 4 * _ENGLISH_RANKS[rank] + _ENGLISH_SUITS[suit]
        for rank in _ENGLISH_RANKS
        for suit in _ENGLISH_SUITS
    }
    return spellings | english


@cache
def _ambiguous_spellings() -> dict[str, str]:
    """Returns why each of the spellings that could be two cards is not read."""
    pairs = [
        *((rank, "K", _WHY_K_IS_AMBIGUOUS) for rank in _RANK_SIGNS),
        *(("D", suit, _WHY_D_IS_AMBIGUOUS) for suit in _SUIT_LETTERS),
        *((rank, suit, why) for rank, why in _AMBIGUOUS_RANKS.items() for suit in (*_SUIT_SPELLINGS, "K")),
    ]
    reasons = {spelling: why for rank, suit, why in pairs for spelling in (rank + suit, suit + rank)}
    return {spelling: why for spelling, why in reasons.items() if spelling not in _card_spellings()}


# Reading


class Word(NamedTuple):
    typed: str
    plain: str  # in upper case, and with the usual symbols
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
    if word.plain in _AMBIGUOUS_RANKS:
        raise InputError(f"The rank {quoted(word.typed)} is ambiguous: {_AMBIGUOUS_RANKS[word.plain]}.")
    if word.plain not in _RANK_SPELLINGS:
        raise InputError(f"{quoted(word.typed)} is not a rank. The ranks are {' '.join(RANKS)}.")
    return _RANK_SPELLINGS[word.plain]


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
    return normal.translate(_PICTURES).translate(_TO_USUAL_SYMBOLS).upper()


# Words into cards


def read_card_words(words: Sequence[Word], allows_rank_alone: bool = False) -> list[int]:
    """Returns the cards in some words. A word holds whole cards, or else half a card that the next word completes."""
    _refuse_lone_dk(words)
    cards = []
    waiting = deque(words)
    while waiting:
        word = waiting.popleft()
        if word.plain in _BETWEEN_CARDS_WORDS:
            continue
        if word.plain == "?":
            cards.append(UNSEEN)
        elif allows_rank_alone and _is_rank_alone(word, waiting):
            cards.append(RANK_ALONE + read_rank(word))
        elif _starts_a_card_of_two_words(word, waiting):
            if waiting and waiting[0].plain in _RANK_TO_SUIT_WORDS:
                waiting.popleft()
            second = waiting.popleft() if waiting and not waiting[0].follows_punctuation else None
            cards.append(_card_of_two_words(word, second))
        else:
            cards += _cards_in_one_word(word)
    if any(RANK_ALONE <= card < UNSEEN for card in cards) and any(word.plain == "D" for word in words):
        raise _ambiguous("D", "among ranks without suits, it could be a queen or diamonds. Write Q for a queen")
    return cards


def _is_rank_alone(word: Word, following: deque[Word]) -> bool:
    if not _is_rank(word) or word.plain in _card_spellings():
        return False
    if not following or following[0].follows_punctuation:
        return True
    starts_with_suit = _is_suit(word) and _is_rank(following[0])
    return not (starts_with_suit or _is_suit(following[0]) or following[0].plain in _RANK_TO_SUIT_WORDS)


def _refuse_lone_dk(words: Sequence[Word]) -> None:
    """DK is the king of diamonds only among cards that have their suit first too."""
    dk = next((word for word in words if word.plain == "DK"), None)
    if dk and not any(_has_suit_letter_first(word) for word in words if word.plain != "DK"):
        raise _ambiguous(dk.typed, "it could be the king of diamonds, or dame kløver. Write KD or QC")


def _has_suit_letter_first(word: Word) -> bool:
    return word.plain[0] in SUITS and word.plain[1:] in _RANK_SPELLINGS


def _starts_a_card_of_two_words(word: Word, following: deque[Word]) -> bool:
    if word.plain not in _card_spellings():
        return _is_rank(word) or _is_suit(word)
    # AS is the ace of spades, but it is a German ace in front of a suit that has no other rank.
    next_words = list(takewhile(lambda each: not each.follows_punctuation, islice(following, 2)))
    if not _is_rank(word) or not next_words:
        return False
    has_suit_to_itself = _is_suit(next_words[0]) and not any(map(_is_rank, next_words[1:]))
    return has_suit_to_itself or next_words[0].plain in _RANK_TO_SUIT_WORDS


def _is_rank(word: Word) -> bool:
    return word.plain in _RANK_SPELLINGS or word.plain in _AMBIGUOUS_RANKS


def _is_suit(word: Word) -> bool:
    return word.plain in _SUIT_SPELLINGS


def _card_of_two_words(first: Word, second: Word | None) -> int:
    if second is None:
        raise _half_a_card(first)
    if not (_is_rank(second) or _is_suit(second)):
        if second.plain in _card_spellings():
            raise _half_a_card(first)
        wanted = "suit" if _is_rank(first) else "rank"
        raise InputError(f"{quoted(second.typed)} is no {wanted}, so {quoted(first.typed)} has none. {_HOW_TO_WRITE}")

    rank, suit = (first, second) if _is_rank(first) and _is_suit(second) else (second, first)
    if not (_is_rank(rank) and _is_suit(suit)):
        raise _half_a_card(first)
    if why := _ambiguous_spellings().get(rank.plain + suit.plain):
        raise _ambiguous(f"{first.typed} {second.typed}", why)
    return 4 * _RANK_SPELLINGS[rank.plain] + _SUIT_SPELLINGS[suit.plain]


def _half_a_card(word: Word) -> InputError:
    if _is_rank(word):
        return _ambiguous(word.typed, f"it has no suit. Add C, D, H or S, or one of {' '.join(SYMBOLS)}")
    return _ambiguous(word.typed, "it has no rank. Give each card both, as in 7C, 10H or A♠")


def _cards_in_one_word(word: Word) -> list[int]:
    spellings = _card_spellings()
    if word.plain in spellings:
        return [spellings[word.plain]]
    if len(word.plain) > _LONGEST_WORD:
        raise InputError(f"{quoted(word.typed)} is longer than {_LONGEST_WORD:,} characters. Put spaces between cards.")

    readings = [[spellings[part] for part in parts] for parts in _ways_to_split(word.plain, spellings)]
    if len(readings) == 1:
        return readings[0]
    if readings:
        raise _ambiguous(word.typed, f"it could be {' or '.join(map(spell, readings))}. Put spaces between the cards")
    reasons = _ambiguous_spellings()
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
