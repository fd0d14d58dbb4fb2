"""Checks the records of single games and replays them, and reads a position."""

from collections.abc import Mapping
from os import PathLike

from cardsim.core.belief import belief_of
from cardsim.core.game import Game, all_games, find_game
from cardsim.core.match import HUMAN_NAME, RECORD_FORMAT, BaseMatch, count_record_moves, match_class
from cardsim.errors import InputError, quoted, unknown_name
from cardsim.text.parsing import check_limits, fold, is_command, read_keys, read_settings

MAX_MOVES = 100_000

REMARK_KEYS = ("name", "note")
LABEL_KEYS = ("seats", *REMARK_KEYS)  # these change nothing in the game
_COMMON_KEYS = ("format", "game", "players", "rules", "preset", *LABEL_KEYS)
_LONGEST_NAME = 40


def open_record(record: object) -> tuple[BaseMatch, dict[str, object]]:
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
    parts = read_keys(record, (*_COMMON_KEYS, *match_class(game).record_keys), "record")
    rules, players = game.read_table(game.read_players(parts.get("players")), parts.get("rules"), parts.get("preset"))

    seats = parts.get("seats")
    if seats and not (isinstance(seats, list) and len(seats) == players):
        raise InputError(f'"seats" must list {players} names, one per player, or be left out.')
    if count_record_moves(parts) > MAX_MOVES:
        raise InputError(f"The record is past the limit of {MAX_MOVES:,} moves.")
    match = match_class(game)(rules, players)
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


def replay_record(record: object) -> BaseMatch:
    """Returns the match after a record's last move."""
    match, parts = open_record(record)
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

    if record is not None:
        match, parts = open_position(game_name, record, given)
        match.follow(parts)
        return match
    if game_name is None or "hand" not in given:
        example = all_games()[0] if game_name is None else find_game(game_name)
        raise InputError(
            f"Give a game and a position, as in: advise {example.name} {example.example_position}. "
            "Or give --record FILE."
        )
    return _position_from_flags(find_game(game_name), given)


def open_position(
    game_name: str | None, record: object, flags: Mapping[str, object]
) -> tuple[BaseMatch, dict[str, object]]:
    """Like `open_record`. It also refuses another game's name, and any flag that is not None."""
    if given := [name for name, value in flags.items() if value is not None]:
        raise InputError(f"A record tells the whole position, so leave off: {', '.join(given)}.")
    match, parts = open_record(record)
    if game_name is not None and find_game(game_name) is not match.game:
        raise InputError(f"The record is of {match.game.name}, not of {game_name}. Leave the game's name off.")
    return match, parts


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
