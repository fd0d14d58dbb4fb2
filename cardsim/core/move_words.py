"""Splits a move into words, as people say it in English or in Norwegian."""

import re
from collections.abc import Sequence

from cardsim.core.card_reading import Word, split_words

# For each word that the games read, the Norwegian ones.
_NORWEGIAN = {
    "SWAP": "BYTT BYTTE BYTTER",
    "ALL": "ALLE ALT",
    "GIVE": "GI GIR",
    "TAKE": "TA TAR",
    "PASS": "PASSE PASSER STÅ STÅR STA STAA",
    "KNOCK": "BANK BANKE BANKER",
    "KEEP": "BEHOLD BEHOLDE BEHOLDER",
    "BLIND": "BLINDT",
    "DRAW": "TREKK TREKKE TREKKER",
    "DISCARD": "KAST KASTE KASTER",
    "ASK": "SPØR SPØRRE SPOR SPOER",
    "GOT": "FIKK",
    "FISH": "FISK",
    "LUCKY": "FLAKS",
    "BOOK": "STIKK",
}
_IN_ENGLISH = {word: english for english, words in _NORWEGIAN.items() for word in words.split()}
_FILLERS = ("AND", "CARDS", "FOR", "SEAT", "THE", "WITH", "OG", "KORT", "KORTENE", "MOT", "MED", "OM", "ETTER", "ERE")
# Each with the words that stand for it.
_PHRASES = {"hopp i havet|go fish": "fish", "take all|ta alle": "swap all", "a card|et kort": ""}


def move_words(text: str) -> list[Word]:
    """Returns the words that matter, each with its plain form in English."""
    for phrase, meaning in _PHRASES.items():
        text = re.sub(rf"\b({phrase})\b", meaning, text, flags=re.IGNORECASE)
    words = [word for word in split_words(text.replace("!", " ")) if word.plain not in _FILLERS]
    return [word._replace(plain=_IN_ENGLISH.get(word.plain, word.plain)) for word in words]


def words_after(words: Sequence[Word], verbs: tuple[str, ...]) -> dict[str, list[Word]]:
    """Returns the words that follow each of these verbs, in the order said.

    It returns nothing if the words do not start with a verb, or if they have one twice.
    """
    parts: dict[str, list[Word]] = {}
    for word in words:
        if word.plain in parts or not (parts or word.plain in verbs):
            return {}
        if word.plain in verbs:
            parts[word.plain] = []
        else:
            parts[next(reversed(parts))].append(word)
    return parts
