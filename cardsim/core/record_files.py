"""Reads the records in a file, one at a time."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from cardsim.core.match import BaseMatch
from cardsim.core.records import replay_record
from cardsim.errors import InputError, quoted
from cardsim.text.files import read_text_file
from cardsim.text.parsing import MAX_DEPTH, MAX_DIGITS

MAX_RECORD_CHARACTERS = 2_000_000
MAX_FILE_BYTES = 100_000_000

_NOT_SPACE = re.compile(r"\S")


def read_records(path: Path) -> Iterator[tuple[int, object]]:
    """Yields each record in a file, with the line that it starts on.

    The file holds JSON values one after another. Each is a record or a list of them, and may run over several lines.
    """
    reader = _Reader(path)
    if not reader.next_character():
        raise InputError(f"{path} is empty. `cardsim trace GAME --json` shows what a record looks like.")
    while reader.next_character():
        is_list = reader.take("[")
        if is_list and reader.take("]"):
            raise InputError(f"{path} holds an empty list. `cardsim trace GAME --json` shows what a record looks like.")
        yield reader.record()
        while is_list and not reader.take("]"):
            if not reader.take(","):
                raise reader.not_json("the list needs a comma or a closing bracket")
            yield reader.record()


def read_only_record(path: Path, purpose: str) -> Any:
    """Returns the record in a file that must hold just one. `purpose` completes "the one to …" in the error."""
    first, *others = [record for _, record in islice(read_records(path), 2)]
    if others:
        raise InputError(f"{path} holds several records. Put the one to {purpose} in a file of its own.")
    return first


def replay_file(path: Path) -> Iterator[BaseMatch]:
    """Yields the match after each record in a file."""
    for line, record in read_records(path):
        try:
            match = replay_record(record)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        yield match


class _Reader:
    """Moves through a file's text. The JSON decoder sees only a window of it, which bounds the memory that it takes."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # Files that were joined end to end can have a byte-order mark in the middle.
        self._text = read_text_file(path, MAX_FILE_BYTES).replace("\n\ufeff", "\n")
        self._decoder = json.JSONDecoder(object_pairs_hook=_refuse_repeated_keys, parse_int=_read_integer)
        self._place = 0
        self._line = 1
        self._move_window()

    def next_character(self) -> str:
        """Moves past any white space, and returns the character that follows. At the end it returns none."""
        found = _NOT_SPACE.search(self._text, self._place)
        self._move_to(found.start() if found else len(self._text))
        return found[0] if found else ""

    def take(self, character: str) -> bool:
        """Moves past a character if it comes next, and tells whether it did."""
        comes_next = self.next_character() == character
        if comes_next:
            self._move_to(self._place + 1)
        return comes_next

    def record(self) -> tuple[int, object]:
        """Moves past the next value, and returns it with its line."""
        self.next_character()
        if self._place - self._window_start > MAX_RECORD_CHARACTERS:
            self._move_window()
        start = self._place - self._window_start
        try:
            value, end = self._decoder.raw_decode(self._window, start)
        except json.JSONDecodeError as error:
            # A text that the window has cut short is reported at its start.
            is_cut_short = error.msg.startswith("Unterminated") and len(self._window) == 2 * MAX_RECORD_CHARACTERS
            if is_cut_short or error.pos - start > MAX_RECORD_CHARACTERS:
                raise self._past_limit(f"{MAX_RECORD_CHARACTERS:,} characters") from None
            raise self.not_json(json.JSONDecodeError(error.msg, self._text, self._window_start + error.pos)) from None
        except RecursionError:
            raise self._past_limit(f"{MAX_DEPTH} levels") from None
        except ValueError as error:
            raise self.not_json(error) from None
        if end - start > MAX_RECORD_CHARACTERS:
            raise self._past_limit(f"{MAX_RECORD_CHARACTERS:,} characters")
        line = self._line
        self._move_to(self._window_start + end)
        return line, value

    def not_json(self, cause: object) -> InputError:
        return InputError(f"{self._path} is not JSON from line {self._line} on: {cause}. Mend that place.")

    def _past_limit(self, limit: str) -> InputError:
        return InputError(f"{self._path}, line {self._line}: the record is past the limit of {limit}.")

    def _move_to(self, place: int) -> None:
        self._line += self._text.count("\n", self._place, place)
        self._place = place

    def _move_window(self) -> None:
        """It is twice as long as a record may be, so that it seldom has to move."""
        self._window_start = self._place
        self._window = self._text[self._place : self._place + 2 * MAX_RECORD_CHARACTERS]


def _refuse_repeated_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {quoted(key)} is there twice")
    return entries


def _read_integer(text: str) -> int:
    if len(text.removeprefix("-")) > MAX_DIGITS:
        raise ValueError(f"a number is past the limit of {MAX_DIGITS} digits")
    return int(text)
