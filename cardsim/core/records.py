"""Reads the records of single games, and replays them."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from cardsim.core.game import Game
from cardsim.core.match import HUMAN_NAME, RECORD_FORMAT, EngineMatch
from cardsim.core.registry import find_game
from cardsim.errors import InputError, quoted
from cardsim.text.files import read_text_file
from cardsim.text.parsing import fold, is_command, read_keys, read_settings

MAX_MOVES = 100_000
MAX_RECORD_CHARACTERS = 2_000_000
MAX_FILE_BYTES = 100_000_000

REMARK_KEYS = ("name", "note")
LABEL_KEYS = ("seats", *REMARK_KEYS)  # these change nothing in the game
_COMMON_KEYS = ("format", "game", "players", "rules", "preset", *LABEL_KEYS)
_LONGEST_NAME = 40
_NOT_SPACE = re.compile(r"\S")


def read_records(path: Path) -> Iterator[tuple[int, object]]:
    """Yields each record in a file, with the line that it starts on.

    The file holds JSON values one after another. Each is a record or a list of them, and may run over several lines.
    """
    # Files that were joined end to end can have a byte-order mark in the middle.
    text = read_text_file(path, MAX_FILE_BYTES).replace("\n\ufeff", "\n")
    if not text.strip():
        raise InputError(f"{path} is empty. `cardsim trace GAME --json` shows what a record looks like.")

    decoder = json.JSONDecoder(object_pairs_hook=_refuse_repeated_keys)
    line = 1
    start = 0
    end = 0
    while next_value := _NOT_SPACE.search(text, end):
        line += text.count("\n", start, next_value.start())
        start = next_value.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not JSON from line {line} on: {error}. Mend that place.") from None

        if isinstance(value, list) and value:
            yield from ((line, record) for record in value)
        elif end - start > MAX_RECORD_CHARACTERS:
            limit = f"{MAX_RECORD_CHARACTERS:,} characters"
            raise InputError(f"{path}, line {line}: the record is past the limit of {limit}.")
        else:
            yield line, value


def _refuse_repeated_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {quoted(key)} is there twice")
    return entries


def open_record(record: object) -> tuple[EngineMatch, dict[str, object]]:
    """Checks a record's common keys. Returns a match at its start, and the record with its keys folded."""
    if not isinstance(record, dict):
        raise InputError(f"A record is a JSON object, not {quoted(record)}. `cardsim trace GAME --json` shows one.")
    unchecked = read_settings(record, "key")
    given_format = unchecked.get("format")
    if str(given_format).strip().lower() != RECORD_FORMAT:
        raise InputError(
            f'A record needs "format": "{RECORD_FORMAT}", not {quoted(given_format)}. '
            "A later one needs a newer cardsim."
        )

    game = find_game(unchecked.get("game"))
    match_class = game.load_match()
    parts = read_keys(record, (*_COMMON_KEYS, *match_class.record_keys), "record")
    players = game.read_players(parts.get("players"))
    rules = game.read_rules(parts.get("rules"), parts.get("preset"))
    game.check_playable(rules, players)

    seats = parts.get("seats")
    if seats and not (isinstance(seats, list) and len(seats) == players):
        raise InputError(f'"seats" must list {players} names, one per player, or be left out.')
    if match_class.count_record_moves(parts) > MAX_MOVES:
        raise InputError(f"The record is past the limit of {MAX_MOVES:,} moves.")
    match = match_class(rules, players)
    match.name_players([_name_in(entry, game) for entry in seat_entries(parts, players)])
    return match, parts


def seat_entries(parts: Mapping[str, object], players: int) -> list[object]:
    """Returns what an opened record calls each seat, or None for each if it does not say."""
    entries = parts.get("seats")
    return entries if entries and isinstance(entries, list) else [None] * players


def names_a_bot(entry: object) -> bool:
    policy = str(entry).lower()
    return ".py:" in policy or is_command(policy) or is_command(policy.partition("=")[2])


def _name_in(entry: object, game: Game) -> str:
    """Returns the player's name in `NAME`, `NAME=POLICY` or `POLICY`. The last has none."""
    name = entry.partition("=")[0].strip() if isinstance(entry, str) else ""
    is_policy = fold(name.partition(":")[0]) in (*game.policy_names, HUMAN_NAME) or names_a_bot(name)
    # A number would pass for a seat.
    if is_policy or name.isdigit():
        return ""
    return "".join(filter(str.isprintable, name))[:_LONGEST_NAME]


def replay_record(record: object) -> EngineMatch:
    """Returns the match after a record's last move."""
    match, parts = open_record(record)
    match.follow(parts)
    return match


def read_only_record(path: Path, purpose: str) -> object:
    """Returns the record in a file that must hold just one. `purpose` completes "the one to …" in the error."""
    first, *others = [record for _, record in islice(read_records(path), 2)]
    if others:
        raise InputError(f"{path} holds several records. Put the one to {purpose} in a file of its own.")
    return first


def replay_file(path: Path) -> Iterator[EngineMatch]:
    """Yields the match after each record in a file."""
    for line, record in read_records(path):
        try:
            match = replay_record(record)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        yield match
