"""The Python API. Arguments read as the command line's do, so `games="1M"` and `players="2..9"` work."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from cardsim.api import single_games
from cardsim.api.result import Result, Running, perform, redraw
from cardsim.api.training import train as train
from cardsim.bots.reader import PolicyReader
from cardsim.core.registry import find_game
from cardsim.play.records import replay_record
from cardsim.runs.experiment import read_experiment, read_experiment_file
from cardsim.runs.store import load_statistics
from cardsim.text.parsing import DEFAULT_SEED, read_keys

if TYPE_CHECKING:
    import pandas as pd

Policy = str | Callable[..., int]
Count = int | float | str
Sizes = int | str | Iterable[int]
Rules = Mapping[str, Any]
Vary = str | Sequence[str] | Mapping[str, Any]
File = str | PathLike[str]


class RunOptions(TypedDict, total=False):
    out: File | None
    threads: int | None
    scheduler: str | None
    overwrite: bool
    allow_large: bool
    progress: Callable[[int, int], None] | None


class Options(RunOptions, total=False):
    games: Count | None
    seed: int
    rules: Rules | None
    preset: str | None


def _running(options: Mapping[str, Any]) -> Running:
    paths: dict[str, Any] = {key: Path(options[key]) for key in ("out", "export") if options.get(key) is not None}
    return Running(**{key: options[key] for key in RunOptions.__annotations__ if key in options} | paths)


def run_study(study: str, game: str, options: Mapping[str, Any], **keys: Any) -> Result:
    read_keys(options, [*Options.__annotations__, "export"], f"call of {study}")
    reader = PolicyReader(find_game(game))
    named = {key: reader.name_objects(keys[key]) for key in ("policies", "field") if key in keys}
    shared = {key: value for key, value in options.items() if key in ("games", "seed", "rules", "preset")}
    return perform(read_experiment({"study": study, "game": game} | shared | keys | named), reader, _running(options))


def simulate(
    game: str,
    policy: Policy | Sequence[Policy] | None = None,
    *,
    field: Policy | None = None,
    players: int | None = None,
    keep_order: bool = False,
    export: File | None = None,
    **options: Unpack[Options],
) -> Result:
    """One table: a policy in every seat, a policy against a field, or one policy per seat."""
    return run_study(
        "simulate",
        game,
        {**options, "export": export},
        policies=policy,
        field=field,
        players=players,
        keep_order=keep_order,
    )


def sweep(
    game: str,
    policy: Policy | None = None,
    *,
    vary: Vary | None = None,
    field: Policy | None = None,
    players: Sizes | None = None,
    **options: Unpack[Options],
) -> Result:
    """A parameter's values against a field, at each table size."""
    return run_study("sweep", game, options, policies=policy, vary=vary, field=field, players=players)


def compare(
    game: str,
    policies: Sequence[Policy],
    *,
    field: Policy | None = None,
    players: int | None = None,
    precision: float | None = None,
    max_games: Count | None = None,
    **options: Unpack[Options],
) -> Result:
    """Two or more policies against a field on the same deals, with a verdict on each pair."""
    return run_study(
        "compare",
        game,
        options,
        policies=policies,
        field=field,
        players=players,
        precision=precision,
        max_games=max_games,
    )


def matrix(
    game: str,
    policy: Policy | Sequence[Policy] | None = None,
    *,
    vary: Vary | None = None,
    players: Sizes | None = None,
    **options: Unpack[Options],
) -> Result:
    """Every candidate against every field: best replies, regret, and what is stable."""
    return run_study("matrix", game, options, policies=policy, vary=vary, players=players)


def league(game: str, policies: Sequence[Policy], *, players: int | None = None, **options: Unpack[Options]) -> Result:
    """Any number of policies at mixed tables, ranked."""
    return run_study("league", game, options, policies=policies, players=players)


def series(
    game: str,
    policy: Policy | Sequence[Policy] | None = None,
    *,
    field: Policy | None = None,
    players: int | None = None,
    length: Count | None = None,
    **options: Unpack[Options],
) -> Result:
    """Each policy's chance to take a points series of up to `length` games."""
    return run_study("series", game, options, policies=policy, field=field, players=players, length=length)


def variants(
    game: str,
    policy: Policy | None = None,
    *,
    vary: Vary | None = None,
    against: str | Sequence[str] | Rules | None = None,
    field: Policy | None = None,
    players: Sizes | None = None,
    **options: Unpack[Options],
) -> Result:
    """House rules side by side: one rule's values, or `rules` against other rules or a preset."""
    return run_study(
        "variants", game, options, policies=policy, vary=vary, against=against, field=field, players=players
    )


def tune(
    game: str,
    policy: Policy | None = None,
    *,
    vary: Vary | None = None,
    field: Policy | None = None,
    players: int | None = None,
    **options: Unpack[Options],
) -> Result:
    """A search for a policy's best parameters against a field, confirmed on fresh deals."""
    return run_study("tune", game, options, policies=policy, vary=vary, field=field, players=players)


def chart(game: str, *, field: Policy | None = None, players: int | None = None, **options: Unpack[Options]) -> Result:
    """A printable card of the hand to knock at, by turn and players left."""
    return run_study("chart", game, options, field=field, players=players)


def odds(game: str, *, players: int | None = None, **options: Unpack[Options]) -> Result:
    """The exact distribution of dealt hands, beside the simulated one."""
    return run_study("odds", game, options, players=players)


def run(file: File, **options: Unpack[RunOptions]) -> Result:
    """The study that an experiment file describes."""
    read_keys(options, [*RunOptions.__annotations__, "export"], "call of run")
    experiment = read_experiment_file(Path(file))
    return perform(experiment, PolicyReader(find_game(experiment.game), Path(file).parent), _running(options))


def load(folder: File, *, redraw_report: bool = False) -> Result:
    """The stored results in a folder, finished or not. It plays no games and runs no bots."""
    return redraw(Path(folder)) if redraw_report else Result(load_statistics(Path(folder)))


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
    """The records of the games that `simulate` plays with the same arguments, or of game `number` alone."""
    keys = {
        "policies": policy,
        "field": field,
        "players": players,
        "seed": seed,
        "rules": rules,
        "preset": preset,
    }
    return (match.record() for _, match in single_games.traced(game, games, number, keys | {"keep_order": keep_order}))


def replay(record: Mapping[str, Any]) -> dict[str, Any]:
    """How a record's game stands after its last move. An illegal move raises InputError."""
    return replay_record(dict(record)).result()


def advise(
    game: str | None = None,
    *,
    record: Mapping[str, Any] | None = None,
    hand: str | None = None,
    middle: str | None = None,
    players: int | None = None,
    lives: int | str | Sequence[int] | None = None,
    turn: int | None = None,
    knocked_by: int | None = None,
    rules: Rules | None = None,
    preset: str | None = None,
    field: Policy | None = None,
    policy: Policy | None = None,
    samples: Count | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
) -> "pd.DataFrame":
    """Every legal move with its chance to win the game, best first. `attrs["assumptions"]` says what it assumed."""
    from cardsim.report.tables import frame

    flags = {
        "hand": hand,
        "middle": middle,
        "players": players,
        "lives": lives,
        "turn": turn,
        "knocked_by": knocked_by,
    }
    match = single_games.position(
        game, None if record is None else dict(record), flags | {"rules": rules, "preset": preset}
    )
    advice = single_games.advice_for(match, field, policy, samples, seed, threads)
    table = frame([move._asdict() for move in advice.moves])
    table.attrs["assumptions"] = advice.assumptions
    return table
