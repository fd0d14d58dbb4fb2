"""The public functions on single games, and what the commands of the same names share with them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

from cardsim.api.running import new_setup
from cardsim.api.seating import named_policies
from cardsim.bots.checking import check_bots
from cardsim.bots.reader import PolicyReader, members_of, read_policy_list
from cardsim.coaching import advice
from cardsim.core.fields import check_room, usual_players
from cardsim.core.game import USUAL_PLAYERS, find_game
from cardsim.core.match import BaseMatch
from cardsim.core.records import open_record, read_position, replay_record, seat_entries
from cardsim.errors import InputError
from cardsim.runs.export import decisions_by_batch, played_matches
from cardsim.runs.jobs.games import GamesJob
from cardsim.runs.options import Count, Policies, Policy, Rules
from cardsim.runs.workers import read_threads
from cardsim.search.table import Table
from cardsim.studies.simulate import table_job
from cardsim.text.parsing import DEFAULT_SEED, MAX_COUNT, read_count, read_seed

if TYPE_CHECKING:
    import pandas as pd

USUAL_DECISION_GAMES = 1000
# A DataFrame holds all decisions in memory. A game has about a hundred, and at a large table up to a thousand.
MAX_DECISION_GAMES = 10_000
MAX_DECISION_GAMES_AT_LARGE_TABLES = 2000


def trace(
    game: str,
    policy: Policy | Policies | None = None,
    *,
    field: Policy | Policies | None = None,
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


def traced_matches(game: str, games: object, number: object, **keys: object) -> Iterator[tuple[int, BaseMatch]]:
    """Returns the games of a trace with their numbers. One game is played without those before it."""
    setup = new_setup("simulate", game, {**keys, "games": 1 if games is None else games})
    job = table_job(setup)
    check_bots(job.cell_policies[0], job.plan.players, only_compiled=True)
    if number is None:
        return _numbered_matches(job, 1, job.plan.total_games, setup.reader)
    highest = MAX_COUNT if games is None else job.plan.total_games
    wanted = read_count(number, "The game's number", highest)
    return _numbered_matches(job, wanted, wanted, setup.reader)


def _numbered_matches(job: GamesJob, first: int, last: int, reader: PolicyReader) -> Iterator[tuple[int, BaseMatch]]:
    with closing(reader):
        yield from enumerate(played_matches(job, first, last), first)


def decisions(
    game: str,
    policy: Policy | Policies | None = None,
    *,
    field: Policy | Policies | None = None,
    players: int | None = None,
    games: Count | None = None,
    seed: int = DEFAULT_SEED,
    rules: Rules | None = None,
    preset: str | None = None,
    keep_order: bool = False,
) -> "pd.DataFrame":
    """Returns a row for each decision in the games that `simulate` plays with the same arguments."""
    import pandas as pd

    count = read_count(USUAL_DECISION_GAMES if games is None else games, "The number of games")
    table = {"policies": policy, "field": field, "players": players, "keep_order": keep_order}
    setup = new_setup("simulate", game, {**table, "games": count, "seed": seed, "rules": rules, "preset": preset})
    _check_decisions_fit(count, *setup.experiment.players)
    with closing(setup.reader):
        frames = [pd.DataFrame(rows) for rows in decisions_by_batch(table_job(setup)) if rows]
    # A column may be empty throughout one batch, and so have no type there.
    return pd.concat(frames, ignore_index=True).infer_objects() if frames else pd.DataFrame()


def _check_decisions_fit(games: int, players: int) -> None:
    most_games = MAX_DECISION_GAMES if players <= USUAL_PLAYERS else MAX_DECISION_GAMES_AT_LARGE_TABLES
    if games > most_games:
        raise InputError(
            f"With {players} players, a DataFrame takes the decisions of at most {most_games:,} games, not {games:,}. "
            'For more, stream them to a file with cardsim.simulate(..., export_decisions="decisions.csv").'
        )


def replay(record: Mapping[str, Any]) -> dict[str, Any]:
    """Returns how a record's game stands after its last move. An illegal move raises InputError."""
    return replay_record(record).result()


def advise(
    game: str | None = None,
    *,
    record: Mapping[str, Any] | None = None,
    hand: str | None = None,
    players: int | None = None,
    rules: Rules | None = None,
    preset: str | None = None,
    field: Policy | Policies | None = None,
    policy: Policy | None = None,
    keep_order: bool = False,
    samples: Count | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    **own_flags: object,
) -> "pd.DataFrame":
    """Returns every legal move with its chance to win, best first. `attrs["assumptions"]` says what it assumed.

    The position is a record, or else a hand with the game's own flags, which `cardsim advise --help` lists.
    A flag such as `--knocked-by` is the keyword `knocked_by`. Several fields always sit in the order given,
    so `keep_order` changes nothing.
    """
    from cardsim.report.tables import as_frame

    position = {"hand": hand, "players": players, "rules": rules, "preset": preset, **own_flags}
    found, _ = advise_on(
        game, record, position, field=field, policy=policy, samples=samples, seed=seed, threads=threads
    )
    table = as_frame([move._asdict() for move in found.moves])
    table.attrs["assumptions"] = found.assumptions
    return table


def advise_on(
    game: str | None,
    record: object,
    flags: Mapping[str, object],
    *,
    field: object,
    policy: object,
    samples: object,
    seed: object,
    threads: object,
) -> tuple[advice.Advice, Sequence[str]]:
    """Reads a user's arguments, and advises the player to move. It also returns the fields, as text."""
    match = _position_to_advise_on(game, record, len(members_of(field)), dict(flags))
    entries = seat_entries({} if record is None else open_record(record)[1], match.players)
    count = None if samples is None else read_count(samples, "The number of samples", advice.MAX_SAMPLES)
    with closing(PolicyReader(match.game)) as reader:
        fields, own_policies = map(read_policy_list, reader.name_objects(field or (), policy or ()))
        if len(own_policies) > 1:
            raise InputError(f"Advice takes one policy for you, not {len(own_policies)}. The others' go in field.")
        if record is None:
            check_room(match.game, match.players, len(fields), other_seats=1)
        reader.refuse_repeated_names([*fields, *own_policies])
        named = named_policies(match, entries, reader, fields, own_seat=match.to_move)
        own = reader.read(own_policies[0]) if own_policies else None
        table = Table(match.game, match.rules, named, own, to_the_end=own is not None)
        return advice.advise(match, table, seed=read_seed(seed), threads=read_threads(threads), samples=count), fields


def _position_to_advise_on(game: str | None, record: object, fields: int, flags: dict[str, object]) -> BaseMatch:
    """Where the flags give no number of players, several fields get a seat each."""
    if game is not None and record is None and flags.get("players") is None and fields > 1:
        [flags["players"]] = usual_players(find_game(game), fields, other_seats=1, otherwise=())
    return read_position(game, record, **flags)
