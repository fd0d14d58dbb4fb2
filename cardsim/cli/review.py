"""The command that reviews a game."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cardsim.cli import flags
from cardsim.cli.flags import argument, option
from cardsim.cli.output import print_assumptions, print_json, print_paragraph, print_table, showing_progress

if TYPE_CHECKING:
    from cardsim.coaching.review import Review


def review(
    file: Annotated[Path, argument("FILE", "A saved game, finished or not.")],
    seat: Annotated[
        str | None,
        option("N", "Review only this seat, by its number or its player's name. Default: all whose cards are known."),
    ] = None,
    field: flags.AssumedField = None,
    seed: flags.Seed = flags.SEED,
    threads: flags.Threads = None,
    out: Annotated[Path | None, option("DIR", "Also write a page here that steps through the game.")] = None,
    overwrite: flags.OverwriteFile = False,
    as_json: flags.Json = False,
) -> None:
    """Find the errors in a saved game, and what each one cost.

    Example: cardsim review trettien-1.json --seat 1 --out review
    """
    from cardsim.api.reviewing import PAGE, review_record
    from cardsim.core.record_files import read_only_record

    record = read_only_record(file, "review")
    with showing_progress("moves") as progress:
        outcome = review_record(
            record, seat=seat, field=field, seed=seed, out=out, overwrite=overwrite, threads=threads, progress=progress
        )
    if as_json:
        print_json(outcome.as_json())
        return
    print_review(outcome)
    if out:
        print(f"\nTo step through the game, open {out / PAGE}")


def print_review(outcome: "Review") -> None:
    from cardsim.coaching import wording

    print_paragraph(wording.headline(outcome))
    if outcome.seats:
        for table in (wording.error_table(outcome), wording.account_table(outcome)):
            print()
            print_table(table)
        print()
        print_paragraph(wording.KEY)
    for step in wording.errors_of(outcome):
        print(f"\n{wording.describe_place(step)}")
        for line in step.before.describe_position().splitlines():
            print_paragraph(line, indent="  ")
        print_paragraph(wording.describe_verdict(step), indent="  → ")
    print_assumptions(outcome.assumptions)
