"""The public functions that give the games of `simulate` one by one, or replay a record."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any

from cardsim.api.running import new_setup
from cardsim.bots.checking import check_bots
from cardsim.bots.reader import PolicyReader
from cardsim.core.game import USUAL_PLAYERS
from cardsim.core.match import BaseMatch
from cardsim.core.records import optional_game, replay_record
from cardsim.errors import InputError
from cardsim.runs.export import decisions_by_batch, played_matches
from cardsim.runs.games_job import GamesJob
from cardsim.runs.options import Count, File, Policies, Policy, Rules
from cardsim.studies.simulate import table_job
from cardsim.text.parsing import DEFAULT_SEED, MAX_COUNT, read_count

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
    people: File | None = None,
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
        people=people,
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
    people: File | None = None,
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
    table = {"policies": policy, "field": field, "people": people, "players": players, "keep_order": keep_order}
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


def replay(record: Mapping[str, Any], *, game: File | None = None) -> dict[str, Any]:
    """Returns how a record's game stands after its last move. An illegal move raises InputError.

    A record of your own game needs its file as `game`.
    """
    return replay_record(record, optional_game(game)).result()
