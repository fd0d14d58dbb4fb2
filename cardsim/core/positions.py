"""Reads the position to advise on, from a record or from flags."""

from collections.abc import Mapping

from cardsim.core.game import USUAL_PLAYERS, Game
from cardsim.core.match import EngineMatch
from cardsim.core.records import open_record
from cardsim.core.registry import all_games, find_game
from cardsim.errors import InputError, unknown_name
from cardsim.text.limits import check_limits

_COMMON_POSITION_FLAGS = ("hand", "players", "rules", "preset")


def read_position(game_name: str | None, record: object, /, **flags: object) -> EngineMatch:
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
) -> tuple[EngineMatch, dict[str, object]]:
    """Like `open_record`. It also refuses another game's name, and any flag that is not None."""
    if given := [name for name, value in flags.items() if value is not None]:
        raise InputError(f"A record tells the whole position, so leave off: {', '.join(given)}.")
    match, parts = open_record(record)
    if game_name is not None and find_game(game_name) is not match.game:
        raise InputError(f"The record is of {match.game.name}, not of {game_name}. Leave the game's name off.")
    return match, parts


def _position_from_flags(game: Game, flags: Mapping[str, object]) -> EngineMatch:
    own_flags = {name: value for name, value in flags.items() if name not in _COMMON_POSITION_FLAGS}
    for name in own_flags:
        if name not in [flag.name for flag in game.position_flags]:
            raise InputError(
                f"A position in {game.title} has no --{name.replace('_', '-')}. "
                f"Describe one as in {game.example_position}, or give --record FILE."
            )
    rules = game.read_rules(flags.get("rules"), flags.get("preset"))
    players = game.read_players(flags.get("players", USUAL_PLAYERS))
    game.check_playable(rules, players)
    return game.load_belief().position_from_flags(rules, players, {"hand": flags["hand"], **own_flags})
