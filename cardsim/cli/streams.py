"""Readies the standard streams, so that text can be printed whatever their encoding."""

import codecs
import io
import os
import sys
import unicodedata

from cardsim.text.cards import SUITS, SYMBOLS

_ERROR_HANDLER = "cardsim-plain"
# For each sign that we print, what stands in for it.
_PLAIN_SIGNS = {
    **dict(zip(SYMBOLS, SUITS, strict=True)),
    **dict.fromkeys("–−", "-"),
    **dict.fromkeys("“”", '"'),
    "±": "+/-",
    "→": "->",
    "½": ".5",
    "×": "x",
    "÷": "/",
    "≥": ">=",
    "≤": "<=",
    "…": "...",
}
# Python keeps the bytes of a file name that is not UTF-8 as these characters.
_UNDECODED_BYTES = range(0xDC80, 0xDD00)


def ready_streams() -> None:
    codecs.register_error(_ERROR_HANDLER, _in_plain_characters)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed when the program started
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
        stream = getattr(sys, name)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_ERROR_HANDLER if mode == "w" else "replace")


def _in_plain_characters(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_plain_character, error.object[error.start : error.end])), error.end


def _plain_character(character: str) -> str:
    if ord(character) in _UNDECODED_BYTES:
        return f"\\x{ord(character) & 0xFF:x}"
    without_accents = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _PLAIN_SIGNS.get(character) or without_accents or "?"
