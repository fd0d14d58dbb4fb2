"""Reads the records of single games, checks and replays them, and reads a position."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from cardsim.core.belief import belief_of
from cardsim.core.game import Game, all_games, find_game, open_game
from cardsim.core.match import HUMAN_NAME, RECORD_FORMAT, BaseMatch, count_record_moves, match_class
from cardsim.errors import InputError, quoted, unknown_name
from cardsim.text.files import read_text_file
from cardsim.text.parsing import MAX_DEPTH, MAX_DIGITS, check_limits, fold, is_command, read_keys, read_settings
from cardsim.text.wording import note

MAX_MOVES = 100_000

REMARK_KEYS = ("name", "note")
LABEL_KEYS = ("seats", *REMARK_KEYS)  # these change nothing in the game
FOLLOWED_KEY = "followed"  # what was tapped in the app, to follow a real game. Only the app reads it.
_COMMON_KEYS = ("format", "game", "players", "rules", "preset", *LABEL_KEYS, FOLLOWED_KEY)
_LONGEST_NAME = 40


def game_of(record: object, named: Game | None = None) -> Game:
    """Checks that something is a record, and returns its game. A game from a file must be `named` by the user."""
    check_limits(record, "The record")
    if isinstance(record, str | PathLike):
        raise InputError(
            f"A record is a JSON object, not the text {quoted(record)}. "
            "In Python it is a dictionary, so read its file with json.load, or its text with json.loads."
        )
    if not isinstance(record, Mapping):
        raise InputError(f"A record is a JSON object, not {quoted(record)}. `cardsim trace GAME --json` shows one.")
    unchecked = read_settings(record, "key")
    given_format = unchecked.get("format")
    if str(given_format).strip().lower() != RECORD_FORMAT:
        raise InputError(
            f'A record needs "format": "{RECORD_FORMAT}", not {quoted(given_format)}. '
            "A later one needs a newer cardsim."
        )
    recorded = unchecked.get("game")
    game = find_game(recorded, named)
    if named and game != named:
        raise InputError(f"The record is of {game.name}, not of {named.name}. Leave the game's name off.")
    if game.file and recorded != game.title:
        note(f"Note: the record is of {quoted(recorded)}, and is played by the rules in {game.title}.")
    return game


def open_record(record: object, named: Game | None = None) -> tuple[BaseMatch, dict[str, object]]:
    """Checks a record's common keys. Returns a match at its start, and the record with its keys folded."""
    game = game_of(record, named)
    parts = read_keys(record, (*_COMMON_KEYS, *match_class(game).record_keys), "record")
    rules, players = game.read_table(game.read_players(parts.get("players")), parts.get("rules"), parts.get("preset"))

    seats = parts.get("seats")
    if seats and not (isinstance(seats, list) and len(seats) == players):
        raise InputError(f'"seats" must list {players} names, one per player, or be left out.')
    if count_record_moves(parts) > MAX_MOVES:
        raise InputError(f"The record is past the limit of {MAX_MOVES:,} moves.")
    match = match_class(game)(rules, players)
    match.name_players([name_in(entry, game) for entry in seat_entries(parts, players)])
    return match, parts


def seat_entries(parts: Mapping[str, object], players: int) -> list[object]:
    """Returns what an opened record calls each seat, or None for each if it does not say."""
    entries = parts.get("seats")
    return entries if entries and isinstance(entries, list) else [None] * players


def human_seat(entries: Sequence[object]) -> int | None:
    """Returns the seat of the person, in a game from `play`."""
    policies = [str(entry).rpartition("=")[2] for entry in entries]
    return policies.index(HUMAN_NAME) if HUMAN_NAME in policies else None


def names_a_bot(entry: object) -> bool:
    policy = str(entry).lower()
    return ".py:" in policy or is_command(policy) or is_command(policy.partition("=")[2])


def name_in(entry: object, game: Game) -> str:
    """Returns the player's name in `NAME`, `NAME=POLICY` or `POLICY`. The last has none."""
    name = entry.partition("=")[0].strip() if isinstance(entry, str) else ""
    is_policy = fold(name.partition(":")[0]) in (*game.policy_names, HUMAN_NAME) or names_a_bot(name)
    # A number would pass for a seat.
    if is_policy or name.isdigit():
        return ""
    return "".join(filter(str.isprintable, name))[:_LONGEST_NAME]


def replay_record(record: object, named: Game | None = None) -> BaseMatch:
    """Returns the match after a record's last move."""
    match, parts = open_record(record, named)
    match.follow(parts)
    return match


# The position to advise on, from a record or from flags

_COMMON_POSITION_FLAGS = ("hand", "players", "rules", "preset")


def read_position(game_name: str | None, record: object, /, **flags: object) -> BaseMatch:
    """Returns the match that a record describes, or else the flags. A flag that is None counts as not given."""
    check_limits(flags, "The position")
    known_flags = [*_COMMON_POSITION_FLAGS, *(flag.name for game in all_games() for flag in game.position_flags)]
    for name in flags:
        if name not in known_flags:
            raise unknown_name("part of a position:", name, dict.fromkeys(known_flags))
    given = {name: value for name, value in flags.items() if value is not None}

    game = optional_game(game_name)
    if game and not game.has_module("advice"):
        raise game.lacks("advice")
    if record is not None:
        match, parts = open_position(game_name, record, given)
        match.follow(parts)
        return match
    if game is None or "hand" not in given:
        example = game or all_games()[0]
        raise InputError(
            f"Give a game and a position, as in: advise {example.name} {example.example_position}. "
            "Or give --record FILE."
        )
    return _position_from_flags(game, given)


def open_position(
    game_name: str | None, record: object, flags: Mapping[str, object]
) -> tuple[BaseMatch, dict[str, object]]:
    """Like `open_record`. It also refuses another game's name, and any flag that is not None."""
    if given := [name for name, value in flags.items() if value is not None]:
        raise InputError(f"A record tells the whole position, so leave off: {', '.join(given)}.")
    return open_record(record, optional_game(game_name))


def optional_game(name: object) -> Game | None:
    """Returns the game that a user names beside a record, if they name one."""
    return None if name is None else open_game(name)


def _position_from_flags(game: Game, flags: Mapping[str, object]) -> BaseMatch:
    own_flags = {name: value for name, value in flags.items() if name not in _COMMON_POSITION_FLAGS}
    for name in own_flags:
        if name not in [flag.name for flag in game.position_flags]:
            raise InputError(
                f"A position in {game.title} has no --{name.replace('_', '-')}. "
                f"Describe one as in {game.example_position}, or give --record FILE."
            )
    rules, players = game.read_table(flags.get("players"), flags.get("rules"), flags.get("preset"))
    return belief_of(game).position_from_flags(rules, players, {"hand": flags["hand"], **own_flags})


# The records in a file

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


def replay_file(path: Path, named: Game | None = None) -> Iterator[BaseMatch]:
    """Yields the match after each record in a file."""
    for line, record in read_records(path):
        try:
            match = replay_record(record, named)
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
