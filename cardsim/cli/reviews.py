"""The command that reviews one game, or one player's many."""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cardsim.cli import flags
from cardsim.cli.flags import argument
from cardsim.cli.output import print_assumptions, print_json, print_paragraph, print_table, showing_progress
from cardsim.cli.single_games import ASSUMED_FIELD, KNOWN_PEOPLE
from cardsim.errors import InputError
from cardsim.runs.options import SEED, THREADS, Flag
from cardsim.text.wording import ABOUT_INTERVALS, PERCENTAGE_POINTS, join_sentences

if TYPE_CHECKING:
    from cardsim.coaching.review import Review


@flags.with_flags(
    Flag(
        "seat",
        "PLAYER",
        "Review only this player, by their name or their seat's number. "
        "Default: in one game all whose cards are known, and in many the seat that `play` gave you.",
    ),
    ASSUMED_FIELD,
    KNOWN_PEOPLE,
    SEED,
    THREADS,
    Flag("out", "DIR", "Also write a page here that steps through the game. It takes one game."),
    flags.OVERWRITE_FILE,
)
def review(
    files: Annotated[list[Path], argument("FILE...", "A saved game, finished or not. Or many, with the oldest first.")],
    as_json: flags.Json = False,
    **options: Any,
) -> None:
    """Find the errors in a saved game, or one player's habits in many.

    For one game it tells what each error cost. For many it lists the kinds of error that recur, and tells whether
    the player is getting better.

    Example: cardsim review trettien-1.json --seat 1 --out review
    """
    from cardsim.api.coaching import REVIEW_PAGE, review_record
    from cardsim.api.many_records import records_in_files

    (_, record), *others = islice(records_in_files(files), 2)
    if others:
        _review_many(files, as_json, options)
        return
    with showing_progress("moves") as progress:
        outcome = review_record(record, progress=progress, **flags.given(options))
    if as_json:
        print_json(outcome.as_json())
        return
    print_review(outcome)
    if out := options["out"]:
        print(f"\nTo step through the game, open {out / REVIEW_PAGE}")


def _review_many(files: list[Path], as_json: bool, options: dict[str, Any]) -> None:
    from cardsim.api.many_records import records_in_files
    from cardsim.api.people import habits_in
    from cardsim.coaching.habits import ASSUMPTIONS

    if options.pop("out"):
        raise InputError("--out writes a page for one game. Give that game alone, or leave --out off.")
    del options["overwrite"]
    with showing_progress() as progress:
        habits = habits_in(records_in_files(files), progress=progress, **flags.given(options))
    if as_json:
        print_json(habits.as_json())
        return
    print_paragraph(join_sentences(habits.headline, habits.describe_trend()))
    if habits.kinds:
        print()
        cost = f"cost in a game ({PERCENTAGE_POINTS})"
        rows = [
            {"habit": kind.name, "times": kind.times, "in games": kind.games, cost: kind.cost.unsigned()}
            for kind in habits.kinds
        ]
        print_table(rows)
        print(f"\n{ABOUT_INTERVALS}")
    for kind in habits.kinds:
        print(f"\nAn example of “{kind.name}”: {kind.example.source}, move {kind.example.number}")
        _print_error(kind.example.position, kind.example.verdict)
    if habits.errors and not habits.kinds:
        worst = max(habits.errors, key=lambda error: error.cost)
        print(f"\nThe costliest error: {worst.source}, move {worst.number}")
        _print_error(worst.position, worst.verdict)
    print_assumptions(ASSUMPTIONS)


def _print_error(position: str, verdict: str) -> None:
    for line in position.splitlines():
        print_paragraph(line, indent="  ")
    print_paragraph(verdict, indent="  → ")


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
        _print_error(step.before.describe_position(), wording.describe_verdict(step))
    print_assumptions(outcome.assumptions)
