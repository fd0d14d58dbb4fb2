"""Makes a command of a study's declaration, which is a function with the study's flags and help and no body."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.cli import flags
from cardsim.cli.flags import Command
from cardsim.cli.output import print_findings, print_json, showing_progress
from cardsim.core.findings import PRINTED_PAGE
from cardsim.text.wording import ABOUT_INTERVALS

if TYPE_CHECKING:
    from cardsim.api.result import Result

_Keywords = dict[str, Any]


def _experiment_flags(*, rules: flags.Rule = None, preset: flags.Preset = None, seed: flags.Seed = flags.SEED) -> None:
    """Declares what every study takes on the command line, and an experiment file holds itself."""


def _running_flags(
    *,
    threads: flags.Threads = None,
    out: flags.Out = None,
    overwrite: flags.Overwrite = False,
    decimal_comma: flags.DecimalComma = False,
    allow_large: flags.AllowLarge = False,
    scheduler: flags.Scheduler = None,
    as_json: flags.Json = False,
) -> None:
    """Declares how any study is run, one from a file too."""


def study_command(declaration: Command) -> Command:
    """Makes the command for the study of the same name. The declared parameters are named as an experiment's keys."""

    def start(options: _Keywords, keys: _Keywords) -> "Result":
        from cardsim.api.running import run_study

        return run_study(declaration.__name__, keys.pop("game"), options, **keys)

    return _command(declaration, start, _experiment_flags, _running_flags)


def file_command(declaration: Command) -> Command:
    """Makes the command that runs the experiment in its parameter `file`."""

    def start(options: _Keywords, keys: _Keywords) -> "Result":
        from cardsim.api.running import run_file

        return run_file(keys["file"], options)

    return _command(declaration, start, _running_flags)


def _command(
    declaration: Command, start: Callable[[_Keywords, _Keywords], "Result"], *shared_flags: Command
) -> Command:
    option_names = {
        "export",
        "export_decisions",
        *(parameter.name for parameter in flags.parameters_of(_running_flags)),
    }

    @wraps(declaration)
    def command(as_json: bool, **given: object) -> None:
        options: _Keywords = {name: value for name, value in given.items() if name in option_names}
        keys = {name: value for name, value in given.items() if name not in option_names}
        with showing_progress() as progress:
            result = start({**options, "progress": progress}, keys)
        show_result(result, options["out"], as_json)

    parameters = [parameter for each in (declaration, *shared_flags) for parameter in flags.parameters_of(each)]
    return flags.set_parameters(command, parameters)


def show_result(result: "Result", out: Path | None, as_json: bool) -> None:
    from cardsim.api.result import findings_of

    summary = result.as_json()
    if as_json:
        print_json(summary)
    else:
        print_findings(findings_of(result))
        speed = f" at {summary['games_per_second']:,} a second" if summary["games_per_second"] else ""
        print(f"\n{summary['total_games']:,} games{speed}, seed {summary['seed']}. {ABOUT_INTERVALS}")
    notes = sys.stderr if as_json else sys.stdout
    if out:
        print(f"The report is {out / 'index.html'}", file=notes)
    if findings_of(result).page:
        where = f"The page to print is {out / PRINTED_PAGE}" if out else "Add --out DIR to get this as a page to print."
        print(where, file=notes)
