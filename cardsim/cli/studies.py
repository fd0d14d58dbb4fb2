"""The commands that play many games. Their parameters are named as the keys of an experiment."""

import inspect
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardsim.cli import flags
from cardsim.cli.output import print_findings, print_json, working

if TYPE_CHECKING:
    from cardsim.api.result import Result

Command = Callable[..., None]
_RUNNING = ("out", "threads", "scheduler", "overwrite", "allow_large", "export")


def _setting_flags(*, rules: flags.Rule = None, preset: flags.Preset = None, seed: flags.Seed = "1") -> None:
    """What every study on the command line takes."""


def _running_flags(
    *,
    threads: flags.Threads = None,
    out: flags.Out = None,
    overwrite: flags.Overwrite = False,
    allow_large: flags.AllowLarge = False,
    scheduler: flags.Scheduler = None,
    as_json: flags.Json = False,
) -> None:
    """What every study takes, one from a file too."""


def _show(result: "Result", out: Path | None, as_json: bool) -> None:
    if as_json:
        print_json(result.as_json())
    else:
        summary = result.as_json()
        print_findings(result._findings)
        speed = f" at {summary['games_per_second']:,} a second" if summary["games_per_second"] else ""
        print(f"\n{summary['total_games']:,} games{speed}, seed {summary['seed']}. Each ± is a 95% interval.")
    if out:
        print(f"The report is {out / 'index.html'}", file=sys.stderr if as_json else sys.stdout)


def _command(declared: Command, start: Callable[..., "Result"], *shared: Command) -> Command:
    """A command with the name, help and flags of `declared`, and the shared flags after them."""

    @wraps(declared)
    def command(as_json: bool, **given: Any) -> None:
        running = {key: given.pop(key) for key in _RUNNING if key in given}
        with working() as progress:
            result = start(running | {"progress": progress}, **given)
        _show(result, running["out"], as_json)

    parameters = [each for source in (declared, *shared) for each in inspect.signature(source).parameters.values()]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command


def _study(declared: Command) -> Command:
    def start(running: dict[str, Any], game: str, **keys: Any) -> "Result":
        from cardsim.api.studies import run_study

        return run_study(declared.__name__, game, running, **keys)

    return _command(declared, start, _setting_flags, _running_flags)


def _study_from_file(declared: Command) -> Command:
    def start(running: dict[str, Any], file: Path) -> "Result":
        from cardsim.api import studies as api

        return api.run(file, **running)

    return _command(declared, start, _running_flags)


@_study
def simulate(
    game: flags.Game,
    policies: flags.Table = None,
    field: flags.OtherSeats = None,
    players: flags.Players = None,
    keep_order: flags.KeepOrder = False,
    export: flags.Export = None,
    games: Annotated[str | None, flags.games("simulate")] = None,
) -> None:
    """Play one table: who wins, and how the games go.

    Example: cardsim simulate trettien --policy threshold:knock=28 --field threshold:knock=25
    """


@_study
def sweep(
    game: flags.Game,
    policies: flags.Policy = None,
    vary: flags.Vary = None,
    field: flags.Field = None,
    players: flags.Sizes = None,
    games: Annotated[str | None, flags.games("sweep", " per row")] = None,
) -> None:
    """Try a parameter's values at each table size.

    It names the values that could be best, and confirms its pick on fresh deals. If --vary names a house rule,
    it runs as `variants`.

    Example: cardsim sweep trettien --vary knock=20..30 --players 2..9 --out out/knock
    """


@_study
def compare(
    game: flags.Game,
    policies: flags.Policies,
    field: flags.Field = None,
    players: flags.Players = None,
    precision: Annotated[str | None, flags.text("Play until each difference is known to within this.", "SHARE")] = None,
    max_games: Annotated[
        str | None, flags.text("The cap on games per policy under --precision. Default: 100M.", "COUNT")
    ] = None,
    games: Annotated[str | None, flags.games("compare", " per policy")] = None,
) -> None:
    """Tell whether one policy is better than another.

    Each meets the field on the same deals.

    Example: cardsim compare trettien threshold:knock=25 threshold:knock=28 --precision 0.002
    """


@_study
def matrix(
    game: flags.Game,
    policies: flags.Policy = None,
    vary: flags.Vary = None,
    players: flags.Sizes = None,
    games: Annotated[str | None, flags.games("matrix", " per cell")] = None,
) -> None:
    """Set every candidate against every field.

    It finds the best replies, the regret of each field, and what is stable. The candidates are one policy's
    values, or several policies.

    Example: cardsim matrix trettien --vary knock=20..30 --players 2,4 --out out/matrix
    """


@_study
def league(
    game: flags.Game,
    policies: flags.Policies,
    players: flags.Players = None,
    games: Annotated[str | None, flags.games("league")] = None,
) -> None:
    """Rank any number of policies at mixed tables.

    Example: cardsim league hopp-i-havet random greedy memory expert --players 3
    """


@_study
def series(
    game: flags.Game,
    policies: flags.Table = None,
    field: flags.OtherSeats = None,
    players: flags.Players = None,
    length: Annotated[
        str | None, flags.text("Games in a series. Shorter ones are shown too. Default: 20.", "N")
    ] = None,
    games: Annotated[str | None, flags.games("series", " in all")] = None,
) -> None:
    """Find each policy's chance to take a points series.

    Example: cardsim series trettien --policy threshold:knock=28 --field threshold:knock=20 --length 50
    """


@_study
def variants(
    game: flags.Game,
    vary: Annotated[
        list[str] | None, flags.text("A house rule and its values, as in lives=1..5.", "RULE=RANGE")
    ] = None,
    against: Annotated[
        list[str] | None, flags.text("Or the other rule set: a preset or KEY=VALUE; repeatable.", "RULES")
    ] = None,
    policies: Annotated[
        list[str] | None,
        flags.text("The better policy, whose edge measures skill. Default: expert.", "POLICY", "--policy"),
    ] = None,
    field: flags.Field = None,
    players: Annotated[str | None, flags.text("Table sizes, as in 4 or 2..9. Default: 4.", "RANGE")] = None,
    games: Annotated[str | None, flags.games("variants", " per table")] = None,
) -> None:
    """Show what a house rule does to the game.

    It compares length, seat fairness, the worth of skill, ties, stalls and the best simple play.

    Example: cardsim variants trettien --vary lives=1..3
    """


@_study
def tune(
    game: flags.Game,
    policies: flags.Policy = None,
    vary: flags.Vary = None,
    field: flags.Field = None,
    players: flags.Players = None,
    games: Annotated[str | None, flags.games("tune", " per value tried")] = None,
) -> None:
    """Search for a policy's best parameters.

    It tries one parameter at a time, all of them unless --vary names some, and confirms the winner on fresh deals.

    Example: cardsim tune trettien --policy my_bot.py:decide --vary knock=17..30
    """


@_study
def chart(
    game: flags.Game,
    field: flags.Field = None,
    players: flags.Players = None,
    games: Annotated[str | None, flags.games("chart", " per value tried")] = None,
) -> None:
    """Compute a printable knock chart.

    It gives the hand to knock at by turn and players left, for your rules and field.

    Example: cardsim chart trettien --players 4 --out out/chart
    """


@_study
def odds(
    game: flags.Game,
    players: flags.Players = None,
    games: Annotated[str | None, flags.games("odds")] = None,
) -> None:
    """Show the exact odds of a dealt hand beside the simulated ones."""


@_study_from_file
def run(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="An experiment file, such as a report's experiment.toml.")
    ],
    export: flags.Export = None,
) -> None:
    """Run the study that a TOML file describes."""


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that a study wrote with --out.")],
    as_json: flags.Json = False,
) -> None:
    """Draw a stored study's report again, without playing."""
    from cardsim.api.result import redraw

    _show(redraw(folder), folder.parent if folder.is_file() else folder, as_json)


COMMANDS = (simulate, sweep, compare, matrix, league, series, variants, tune, chart, odds, run, report)
