"""The public functions that run a study, or load one."""

from collections.abc import Sequence
from typing import Unpack

from cardsim.api.arguments import Count, File, Limits, Options, Policies, Policy, Rules, RunOptions, Sizes, Vary
from cardsim.api.result import Result
from cardsim.api.running import redraw, run_file, run_study
from cardsim.errors import InputError
from cardsim.runs.store import load_run
from cardsim.text.files import read_path


def simulate(
    game: str,
    policy: Policy | Policies | None = None,
    *,
    field: Policy | Policies | None = None,
    players: int | None = None,
    keep_order: bool = False,
    export: File | None = None,
    export_decisions: File | None = None,
    **options: Unpack[Options],
) -> Result:
    """Plays one table: a policy in every seat, a policy against a field, or one policy per seat."""
    all_options = {**options, "export": export, "export_decisions": export_decisions}
    return run_study(
        "simulate", game, all_options, policies=policy, field=field, players=players, keep_order=keep_order
    )


def sweep(
    game: str,
    policy: Policy | None = None,
    *,
    vary: Vary | None = None,
    field: Policy | Policies | None = None,
    players: Sizes | None = None,
    keep_order: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Tries the values of one or two parameters against a field, at each table size."""
    return run_study(
        "sweep", game, options, policies=policy, vary=vary, field=field, players=players, keep_order=keep_order
    )


def compare(
    game: str,
    policies: Policies,
    *,
    field: Policy | Policies | None = None,
    players: int | None = None,
    precision: float | None = None,
    max_games: Count | None = None,
    keep_order: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Plays two or more policies against a field on the same deals, and gives a verdict on each pair."""
    return run_study(
        "compare",
        game,
        options,
        policies=policies,
        field=field,
        players=players,
        precision=precision,
        max_games=max_games,
        keep_order=keep_order,
    )


def matrix(
    game: str,
    policy: Policy | Policies | None = None,
    *,
    vary: Vary | None = None,
    players: Sizes | None = None,
    **options: Unpack[Options],
) -> Result:
    """Plays every candidate against every field, and finds the best replies, the regrets and what is stable."""
    return run_study("matrix", game, options, policies=policy, vary=vary, players=players)


def league(game: str, policies: Policies, *, players: int | None = None, **options: Unpack[Options]) -> Result:
    """Ranks any number of policies at mixed tables."""
    return run_study("league", game, options, policies=policies, players=players)


def series(
    game: str,
    policy: Policy | Policies | None = None,
    *,
    field: Policy | Policies | None = None,
    players: int | None = None,
    length: Count | None = None,
    keep_order: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Finds each policy's chance to take a points series of up to `length` games."""
    return run_study(
        "series", game, options, policies=policy, field=field, players=players, length=length, keep_order=keep_order
    )


def variants(
    game: str,
    policy: Policy | None = None,
    *,
    vary: Vary | None = None,
    against: str | Sequence[str] | Rules | None = None,
    field: Policy | Policies | None = None,
    players: Sizes | None = None,
    keep_order: bool = False,
    rank_by: str | None = None,
    limits: Limits | None = None,
    seconds_per_turn: float | None = None,
    seconds_per_deal: float | None = None,
    **options: Unpack[Options],
) -> Result:
    """Sets house rules side by side and ranks them: every combination in `vary`, or `rules` and `against`."""
    return run_study(
        "variants",
        game,
        options,
        policies=policy,
        vary=vary,
        against=against,
        field=field,
        players=players,
        keep_order=keep_order,
        rank_by=rank_by,
        limits=limits,
        seconds_per_turn=seconds_per_turn,
        seconds_per_deal=seconds_per_deal,
    )


def tune(
    game: str,
    policy: Policy | None = None,
    *,
    vary: Vary | None = None,
    field: Policy | Policies | None = None,
    players: int | None = None,
    keep_order: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Searches for a policy's best parameters against a field, and confirms the winner on fresh deals."""
    return run_study(
        "tune", game, options, policies=policy, vary=vary, field=field, players=players, keep_order=keep_order
    )


def chart(
    game: str,
    *,
    field: Policy | Policies | None = None,
    players: int | None = None,
    keep_order: bool = False,
    swaps: str | None = None,
    page: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Computes a strategy card to print, or with `page` a whole page, for a game that has one."""
    return run_study(
        "chart", game, options, field=field, players=players, keep_order=keep_order, swaps=swaps, page=page
    )


def odds(game: str, *, players: int | None = None, **options: Unpack[Options]) -> Result:
    """Sets the exact odds of a dealt hand beside the simulated ones."""
    return run_study("odds", game, options, players=players)


def run(file: File, **options: Unpack[RunOptions]) -> Result:
    """Runs the study that an experiment file describes."""
    return run_file(read_path(file, "file"), options)


def load(folder: File, *, redraw_report: bool = False, overwrite: bool = False, decimal_comma: bool = False) -> Result:
    """Returns the stored results in a folder, finished or not. It plays no games and runs no bots."""
    path = read_path(folder, "folder")
    if redraw_report:
        return redraw(path, overwrite, decimal_comma)
    if overwrite or decimal_comma:
        raise InputError("overwrite and decimal_comma are for the report's files. Add redraw_report=True.")
    return Result(load_run(path))
