"""The ways to write a rank or a suit, in upper case. The languages are English, Norwegian, Swedish and German."""

from collections.abc import Iterable
from functools import cache

from cardsim.text.cards import RANKS, SUITS, SYMBOLS, TEN

_ENGLISH_RANKS = (
    "TWO",
    "THREE",
    "FOUR",
    "FIVE",
    "SIX",
    "SEVEN",
    "EIGHT",
    "NINE",
    "TEN",
    "JACK",
    "QUEEN",
    "KING",
    "ACE",
)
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
RANK_TO_SUIT_WORDS = ("OF", "I")
BETWEEN_CARDS_WORDS = ("AND", "OG", "OCH", "UND", "THE", "FOR")

AMBIGUOUS_RANKS = {
    "1": "1 could be an ace or a 10 that lost its zero. Write A or 10",
    "11": "11 could be a jack by its place or an ace by its points. Write J or A",
}
_WHY_D_IS_AMBIGUOUS = "D is diamonds in English, but a queen on Nordic and German cards. Write Q for a queen"
_WHY_K_IS_AMBIGUOUS = "K is clubs in Norwegian and Swedish, but may be diamonds (Karo) in German. Write C or D"


def _numbered(rows: Iterable[str]) -> dict[str, int]:
    """Returns the number of the row that each name is in. A name with accents is also given without them."""
    names = {name: number for number, row in enumerate(rows) for name in row.split()}
    return names | {name.translate(table): number for name, number in names.items() for table in _WITHOUT_ACCENTS}


# What release 1.0.0 read, with the rank first. Those spellings keep their meaning, whatever else they could be.
_RELEASED_RANKS = _numbered(RANKS) | _numbered(f"{name} {name}S" for name in _ENGLISH_RANKS) | {"T": TEN}
_RELEASED_SUITS = _numbered(SUITS)

_RANK_SIGNS = _RELEASED_RANKS | {sign: RANKS.index(rank) for sign, rank in _OTHER_RANK_SIGNS.items()}
_SUIT_LETTERS = _RELEASED_SUITS | {letter: SUITS.index(suit) for letter, suit in _OTHER_SUIT_LETTERS.items()}
_SUIT_WORDS = _numbered(SYMBOLS) | _numbered(_SUIT_NAMES)

RANK_SPELLINGS = _RANK_SIGNS | _numbered(_OTHER_RANK_NAMES)
SUIT_SPELLINGS = _SUIT_LETTERS | _SUIT_WORDS
TO_USUAL_SYMBOLS = str.maketrans({each: SYMBOLS[suit] for suit, row in enumerate(_OTHER_SYMBOLS) for each in row})


@cache
def card_spellings() -> dict[str, int]:
    """Returns the card that each unspaced spelling means."""
    # A letter could be part of a name, so it is a suit only beside a rank that is a sign or in English.
    pairings = ((RANK_SPELLINGS, _SUIT_WORDS), (_RANK_SIGNS, _SUIT_LETTERS))
    spellings = {
        spelling: 4 * ranks[rank] + suits[suit]
        for ranks, suits in pairings
        for rank in ranks
        for suit in suits
        for spelling in (suit + rank, rank + suit, f"{rank}OF{suit}")
    }
    released = {
        rank + suit: 4 * _RELEASED_RANKS[rank] + _RELEASED_SUITS[suit]
        for rank in _RELEASED_RANKS
        for suit in _RELEASED_SUITS
    }
    return spellings | released


@cache
def ambiguous_spellings() -> dict[str, str]:
    """Returns why each of the spellings that could be two cards is not read."""
    pairs = [
        *((rank, "K", _WHY_K_IS_AMBIGUOUS) for rank in _RANK_SIGNS),
        *(("D", suit, _WHY_D_IS_AMBIGUOUS) for suit in _SUIT_LETTERS),
        *((rank, suit, why) for rank, why in AMBIGUOUS_RANKS.items() for suit in (*SUIT_SPELLINGS, "K")),
    ]
    reasons = {spelling: why for rank, suit, why in pairs for spelling in (rank + suit, suit + rank)}
    return {spelling: why for spelling, why in reasons.items() if spelling not in card_spellings()}
