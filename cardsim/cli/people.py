"""The command that learns how people play."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cardsim.cli import flags
from cardsim.cli.flags import argument
from cardsim.cli.output import print_assumptions, print_json, print_paragraph, showing_progress
from cardsim.errors import InputError
from cardsim.runs.options import SEED, THREADS, Flag
from cardsim.text.files import is_file
from cardsim.text.wording import ABOUT_INTERVALS, command_line

if TYPE_CHECKING:
    from cardsim.coaching.portraits import Portrait


@flags.with_flags(
    Flag("out", "FILE", "Also write the people to this file, which --people takes. You can edit it."),
    flags.OVERWRITE_FILE,
    SEED,
    THREADS,
)
def learn(
    files: Annotated[list[Path], argument("FILE...", 'Saved or typed games, with the players\' names in "seats".')],
    as_json: flags.Json = False,
    **options: Any,
) -> None:
    """Learn how each of your opponents plays, from saved games.

    It says what their habits are, how sure that is, and what to do against them.

    Example: cardsim learn evening-1.json evening-2.json --out family.toml
    """
    from cardsim.api.many_records import records_in_files
    from cardsim.api.people import learn_from, learned_as_json
    from cardsim.coaching.portraits import ASSUMPTIONS

    if (out := options["out"]) and is_file(out) and any(is_file(file) and out.samefile(file) for file in files):
        raise InputError(f"{out} holds games to learn from. Give --out another name, such as family.toml.")
    with showing_progress(None) as progress:
        found = learn_from(records_in_files(files), progress=progress, **flags.given(options))
    if as_json:
        print_json(learned_as_json(found))
        return
    for portrait in found:
        _print_portrait(portrait)
    print(ABOUT_INTERVALS)
    print_assumptions(ASSUMPTIONS)
    if out:
        command = command_line("play", [found[0].game.name], ["--people", out])
        print()
        print_paragraph(f"{out} has every trait. Studies, advice and reviews take it with --people.")
        print_paragraph("A study or a new game seats everybody in it, so first take yourself out if you are there.")
        print(f"To play against them: {command}")
    else:
        print("\nAdd --out family.toml to keep these people for studies, advice and play.")


def _print_portrait(portrait: "Portrait") -> None:
    print_paragraph(f"{portrait.name}, from {portrait.basis}")
    for sentence in portrait.description:
        print_paragraph(sentence, indent="  - ")
    print_paragraph(" ".join(each.in_english() for each in portrait.advice), indent="  → ")
    print_paragraph(f"As a policy: {portrait.policy.spelling}", indent="  ")
    print()
