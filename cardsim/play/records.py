"""Reading the records of single games."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cardsim.core.game import find_game
from cardsim.core.match import FORMAT, MAX_MOVES, Match
from cardsim.errors import InputError, quoted
from cardsim.text.files import read_text_file
from cardsim.text.parsing import fold, read_keys, read_settings

MAX_RECORD_BYTES = 2_000_000
MAX_FILE_BYTES = 100_000_000
_COMMON_KEYS = ("format", "game", "players", "rules", "preset", "seats", "name", "note")
_SPACE = re.compile(r"\s*")


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(parts := dict(pairs)) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(
            f"the key {quoted(max(parts, key=keys.count) if len(keys) < 100 else 'of an entry')} is there twice"
        )
    return parts


def read_records(path: Path) -> Iterator[tuple[int, Any]]:
    """Each record in a file, with the line that it starts on. A record may run over several lines."""
    text = read_text_file(path, MAX_FILE_BYTES).replace("\n\ufeff", "\n")
    decoder, start, line, counted = json.JSONDecoder(object_pairs_hook=_no_repeats), 0, 1, 0
    if not text.strip():
        raise InputError(f"{path} is empty. `cardsim trace GAME --json` shows what a record looks like.")
    while (start := _SPACE.match(text, start).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, start), start
        try:
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not JSON from line {line} on: {error}. Mend that place.") from None
        if end - start > MAX_RECORD_BYTES and not isinstance(record, list):
            raise InputError(f"{path}, line {line}: the record is past the limit of {MAX_RECORD_BYTES:,} characters.")
        yield from ((line, each) for each in (record if isinstance(record, list) and record else [record]))
        start = end


def _count_moves(parts: dict[str, Any]) -> int:
    rounds = parts["rounds"] if isinstance(parts.get("rounds"), list) else [parts]
    lists = [value for each in rounds if isinstance(each, dict) for key, value in each.items() if fold(key) == "moves"]
    return len(rounds) + sum(len(moves) for moves in lists if isinstance(moves, list))


def open_record(record: object) -> tuple[Match, dict[str, Any]]:
    """A match at its start, and the record's parts for it to follow."""
    if not isinstance(record, dict):
        raise InputError(f"A record is a JSON object, not {quoted(record)}. `cardsim trace GAME --json` shows one.")
    head = read_settings(record, "key")
    if str(head.get("format")).strip().lower() != FORMAT:
        raise InputError(
            f'A record needs "format": "{FORMAT}", not {quoted(head.get("format"))}. A later one needs a newer cardsim.'
        )
    game = find_game(head.get("game"))
    kind = game.part("match").Match
    parts = read_keys(record, (*_COMMON_KEYS, *kind.deal_keys), "record")
    players, rules = (
        game.read_players(parts.get("players")),
        game.read_rules(parts.get("rules"), parts.get("preset")),
    )
    game.check(rules, players)
    if parts.get("seats") and not (isinstance(parts["seats"], list) and len(parts["seats"]) == players):
        raise InputError(f'"seats" must list {players} names, one per player, or be left out.')
    if _count_moves(parts) > MAX_MOVES:
        raise InputError(f"The record is past the limit of {MAX_MOVES:,} moves.")
    return kind(rules, players), parts


def replayed(record: object) -> Match:
    match, parts = open_record(record)
    match.follow(parts)
    return match


def replay_file(path: Path) -> Iterator[Match]:
    for line, record in read_records(path):
        try:
            match = replayed(record)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        yield match
