"""The public functions that run a study, or load one. `cardsim.runs.study` declares their keywords."""

import inspect
from collections.abc import Callable
from typing import TypeVar, Unpack, get_args, get_type_hints

from cardsim.api.result import Result
from cardsim.api.running import redraw, run_file, run_study
from cardsim.errors import InputError
from cardsim.runs import study
from cardsim.runs.options import ExportingOptions, File, Policies, Policy, flags_of, keywords_of
from cardsim.runs.store import load_run
from cardsim.text.files import read_path

FunctionT = TypeVar("FunctionT", bound=Callable[..., Result])


def _listing_options(function: FunctionT) -> FunctionT:
    """Has `help()` and notebooks show each keyword in `**options`, as editors do."""
    signature = inspect.signature(function)
    *parameters, options = signature.parameters.values()
    [record] = get_args(options.annotation)
    defaults = {key: flag.default for key, flag in flags_of(record).items()}
    annotations = get_type_hints(record)
    for key in keywords_of(record):
        default = False if annotations[key] is bool else defaults.get(key)
        parameters.append(inspect.Parameter(key, options.KEYWORD_ONLY, default=default, annotation=annotations[key]))
    function.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return function


@_listing_options
def simulate(game: str, policy: Policy | Policies | None = None, **options: Unpack[study.SimulateOptions]) -> Result:
    """Plays one table: a policy in every seat, a policy against a field, or one policy per seat."""
    return run_study("simulate", game, options, policy)


@_listing_options
def sweep(game: str, policy: Policy | None = None, **options: Unpack[study.SweepOptions]) -> Result:
    """Tries the values of one or two parameters against a field, at each table size."""
    return run_study("sweep", game, options, policy)


@_listing_options
def compare(game: str, policies: Policies, **options: Unpack[study.CompareOptions]) -> Result:
    """Plays two or more policies against a field on the same deals, and gives a verdict on each pair."""
    return run_study("compare", game, options, policies)


@_listing_options
def matrix(game: str, policy: Policy | Policies | None = None, **options: Unpack[study.MatrixOptions]) -> Result:
    """Plays every candidate against every field, and finds the best replies, the regrets and what is stable."""
    return run_study("matrix", game, options, policy)


@_listing_options
def league(game: str, policies: Policies, **options: Unpack[study.LeagueOptions]) -> Result:
    """Ranks any number of policies at mixed tables."""
    return run_study("league", game, options, policies)


@_listing_options
def series(game: str, policy: Policy | Policies | None = None, **options: Unpack[study.SeriesOptions]) -> Result:
    """Finds each policy's chance to take a points series of up to `length` games."""
    return run_study("series", game, options, policy)


@_listing_options
def variants(game: str, policy: Policy | None = None, **options: Unpack[study.VariantsOptions]) -> Result:
    """Sets house rules side by side and ranks them: every combination in `vary`, or `rules` and `against`."""
    return run_study("variants", game, options, policy)


@_listing_options
def tune(game: str, policy: Policy | None = None, **options: Unpack[study.TuneOptions]) -> Result:
    """Searches for a policy's best parameters against a field, and confirms the winner on fresh deals."""
    return run_study("tune", game, options, policy)


@_listing_options
def chart(game: str, **options: Unpack[study.ChartOptions]) -> Result:
    """Computes a strategy card to print, or with `page` a whole page, for a game that has one."""
    return run_study("chart", game, options)


@_listing_options
def odds(game: str, **options: Unpack[study.OddsOptions]) -> Result:
    """Sets the exact odds of a dealt hand beside the simulated ones."""
    return run_study("odds", game, options)


@_listing_options
def run(file: File, **options: Unpack[ExportingOptions]) -> Result:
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
