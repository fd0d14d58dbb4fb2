"""The public functions on single games, and what the commands of the same names share with them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from cardsim.api.arguments import Count, Policy, Rules
from cardsim.api.running import new_setup
from cardsim.bots.reader import PolicyReader
from cardsim.core.game import Game
from cardsim.core.match import Match
from cardsim.core.registry import all_games, find_game
from cardsim.errors import InputError, unknown_name
from cardsim.play import advice
from cardsim.play.records import replay_record
from cardsim.runs.experiment_reader import USUAL_PLAYERS
from cardsim.runs.export import played_matches
from cardsim.runs.workers import read_threads
from cardsim.studies.simulate import table_job
from cardsim.text.cards import read_cards
from cardsim.text.parsing import DEFAULT_SEED, MAX_COUNT, read_count, read_seed

if TYPE_CHECKING:
    import pandas as pd

_COMMON_POSITION_FLAGS = ("hand", "players", "rules", "preset")


def trace(
    game: str,
    policy: Policy | Sequence[Policy] | None = None,
    *,
    field: Policy | None = None,
    players: int | None = None,
    games: Count | None = None,
    number: Count | None = None,
    seed: int = DEFAULT_SEED,
    rules: Rules | None = None,
    preset: str | None = None,
    keep_order: bool = False,
) -> Iterator[dict[str, Any]]:
    """Returns the records of the games that `simulate` plays with the same arguments, or of game `number` alone."""
    matches = traced_matches(
        game,
        games,
        number,
        policies=policy,
        field=field,
        players=players,
        seed=seed,
        rules=rules,
        preset=preset,
        keep_order=keep_order,
    )
    return (match.record() for _, match in matches)


def traced_matches(game: str, games: object, number: object, **keys: object) -> Iterator[tuple[int, Match]]:
    """Returns the games of a trace with their numbers. One game is played without those before it."""
    job = table_job(new_setup("simulate", game, {**keys, "games": 1 if games is None else games}))
    if number is None:
        return enumerate(played_matches(job, 1, job.plan.total_games), 1)
    highest = MAX_COUNT if games is None else job.plan.total_games
    wanted = read_count(number, "The game's number", highest)
    return enumerate(played_matches(job, wanted, wanted), wanted)


def replay(record: Mapping[str, Any]) -> dict[str, Any]:
    """Returns how a record's game stands after its last move. An illegal move raises InputError."""
    return replay_record(dict(record)).result()


def advise(
    game: str | None = None,
    *,
    record: Mapping[str, Any] | None = None,
    hand: str | None = None,
    players: int | None = None,
    rules: Rules | None = None,
    preset: str | None = None,
    field: Policy | None = None,
    policy: Policy | None = None,
    samples: Count | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    **own_flags: object,
) -> "pd.DataFrame":
    """Returns every legal move with its chance to win, best first. `attrs["assumptions"]` says what it assumed.

    The position is a record, or else a hand with the game's own flags, as `cardsim advise --help` lists them.
    """
    from cardsim.report.tables import as_frame

    recorded = None if record is None else dict(record)
    match = read_position(game, recorded, hand=hand, players=players, rules=rules, preset=preset, **own_flags)
    found = advise_on(match, field=field, policy=policy, samples=samples, seed=seed, threads=threads)
    table = as_frame([move._asdict() for move in found.moves])
    table.attrs["assumptions"] = found.assumptions
    return table


def advise_on(
    match: Match, *, field: object, policy: object, samples: object, seed: object, threads: object
) -> advice.Advice:
    """Reads a user's arguments, and advises the player to move."""
    reader = PolicyReader(match.game)
    others = reader.read(str(reader.name_objects(field or match.game.usual_policy)))
    own = reader.read(str(reader.name_objects(policy))) if policy else others
    count = None if samples is None else read_count(samples, "The number of samples", advice.MAX_SAMPLES)
    return advice.advise(match, others, own, seed=read_seed(seed), threads=read_threads(threads), samples=count)


def read_position(game_name: str | None, record: object, /, **flags: object) -> Match:
    """Returns the match that a record describes, or else the flags. A flag that is None counts as not given."""
    known_flags = [*_COMMON_POSITION_FLAGS, *(flag.name for game in all_games() for flag in game.position_flags)]
    for name in flags:
        if name not in known_flags:
            raise unknown_name("part of a position:", name, dict.fromkeys(known_flags))
    given = {name: value for name, value in flags.items() if value is not None}

    if record is not None:
        return _position_from_record(game_name, record, given)
    if game_name is None or "hand" not in given:
        example = all_games()[0] if game_name is None else find_game(game_name)
        raise InputError(
            f"Give a game and a position, as in: advise {example.name} {example.example_position}. "
            "Or give --record FILE."
        )
    return _position_from_flags(find_game(game_name), given)


def _position_from_record(game_name: str | None, record: object, flags: Mapping[str, object]) -> Match:
    if flags:
        raise InputError(f"A record tells the whole position, so leave off: {', '.join(flags)}.")
    match = replay_record(record)
    if game_name is not None and find_game(game_name) is not match.game:
        raise InputError(f"The record is of {match.game.name}, not of {game_name}. Leave the game's name off.")
    return match


def _position_from_flags(game: Game, flags: Mapping[str, object]) -> Match:
    own_flags = {name: value for name, value in flags.items() if name not in _COMMON_POSITION_FLAGS}
    for name in own_flags:
        if name not in [flag.name for flag in game.position_flags]:
            raise InputError(
                f"A position in {game.title} has no --{name.replace('_', '-')}. Leave it off, or give --record FILE."
            )
    rules = game.read_rules(flags.get("rules"), flags.get("preset"))
    players = game.read_players(flags.get("players", USUAL_PLAYERS))
    game.check_playable(rules, players)
    return game.load_guessing().position_from_flags(rules, players, read_cards(flags["hand"]), own_flags)
