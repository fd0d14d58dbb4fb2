"""The commands that run a study or come back to one. Each study's flags and help come from its record."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cardsim.cli import flags
from cardsim.cli.flags import Command, argument, switch
from cardsim.cli.output import print_findings, print_json, showing_progress
from cardsim.core.findings import PRINTED_PAGE
from cardsim.runs.options import DECIMAL_COMMA, ExportingOptions, flags_of
from cardsim.runs.study import find_study
from cardsim.text.wording import ABOUT_INTERVALS

if TYPE_CHECKING:
    from cardsim.api.result import Result


def study_command(name: str) -> Command:
    """Makes the command of a study."""
    study = find_study(name)

    def command(game: flags.Game, as_json: flags.Json = False, **options: Any) -> None:
        from cardsim.api.running import run_study

        policies = options.pop("policies", None)
        with showing_progress() as progress:
            result = run_study(name, game, {**options, "progress": progress}, policies)
        show_result(result, options["out"], as_json)

    command.__name__ = name
    command.__doc__ = study.options.__doc__
    return flags.with_flags(*study.flags.values())(command)


@flags.with_flags(*flags_of(ExportingOptions).values())
def run(
    file: Annotated[Path, argument("FILE", "An experiment file, such as a report's experiment.toml.")],
    as_json: flags.Json = False,
    **options: Any,
) -> None:
    """Run the study that a TOML file describes."""
    from cardsim.api.running import run_file

    with showing_progress() as progress:
        result = run_file(file, {**options, "progress": progress})
    show_result(result, options["out"], as_json)


def report(
    folder: Annotated[Path, argument("DIR", "A folder that a study wrote with --out.")],
    overwrite: Annotated[bool, switch("--overwrite", "Also replace files that cardsim did not write.")] = False,
    decimal_comma: Annotated[bool, flags.declared(DECIMAL_COMMA)] = False,
    as_json: flags.Json = False,
) -> None:
    """Show a saved study and write its report again, without playing."""
    from cardsim.api.running import redraw

    result = redraw(folder, overwrite, decimal_comma)
    show_result(result, folder.parent if folder.is_file() else folder, as_json)


def show_result(result: "Result", out: Path | None, as_json: bool) -> None:
    from cardsim.api.result import findings_of

    summary = result.as_json()
    findings = findings_of(result)
    if as_json:
        print_json(summary)
    else:
        print_findings(findings)
        speed = f" at {summary['games_per_second']:,} a second" if summary["games_per_second"] else ""
        print(f"\n{summary['total_games']:,} games{speed}, seed {summary['seed']}. {ABOUT_INTERVALS}")
    stream = sys.stderr if as_json else sys.stdout
    if out:
        print(f"The report is {out / 'index.html'}", file=stream)
    if findings.page:
        where = f"The page to print is {out / PRINTED_PAGE}" if out else "Add --out DIR to get this as a page to print."
        print(where, file=stream)
