"""Checks the records of single games, and replays them."""

from collections.abc import Mapping
from os import PathLike

from cardsim.core.game import Game
from cardsim.core.match import HUMAN_NAME, RECORD_FORMAT, EngineMatch
from cardsim.core.registry import find_game
from cardsim.errors import InputError, quoted
from cardsim.text.limits import check_limits
from cardsim.text.parsing import fold, is_command, read_keys, read_settings

MAX_MOVES = 100_000

REMARK_KEYS = ("name", "note")
LABEL_KEYS = ("seats", *REMARK_KEYS)  # these change nothing in the game
_COMMON_KEYS = ("format", "game", "players", "rules", "preset", *LABEL_KEYS)
_LONGEST_NAME = 40


def open_record(record: object) -> tuple[EngineMatch, dict[str, object]]:
    """Checks a record's common keys. Returns a match at its start, and the record with its keys folded."""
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
