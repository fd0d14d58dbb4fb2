"""The commands that look at single games."""

import inspect
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cardsim.cli import flags
from cardsim.cli.flags import Command, argument, option, switch
from cardsim.cli.output import (
    print_advice,
    print_assumptions,
    print_json,
    print_paragraph,
    print_table,
    showing_progress,
)
from cardsim.core.fields import several_fields_as_json
from cardsim.core.game import PositionFlag, all_games
from cardsim.runs.options import ONE_SEAT_EACH
from cardsim.text.wording import listed

if TYPE_CHECKING:
    from cardsim.core.match import BaseMatch
if TYPE_CHECKING:
    from cardsim.coaching.review import Review


def trace(
    game: flags.Game,
    policies: flags.PolicyPerSeat = None,
    field: flags.OtherSeats = None,
    players: flags.Players = None,
    games: Annotated[
        str | None,
        option("COUNT", "How many games to show. It is rounded up, so that everyone gets every seat. Default: 1."),
    ] = None,
    number: Annotated[str | None, option("N", "Show only the game with this number. The first is 1.")] = None,
    keep_order: flags.KeepOrder = False,
    rules: flags.Rule = None,
    preset: flags.Preset = None,
    seed: flags.Seed = flags.SEED,
    threads: flags.OneThread = None,
    as_json: Annotated[
        bool, switch("--json", "Print each game as one line of JSON, to save for replay or review.")
    ] = False,
) -> None:
    """Show simulated games move by move.

    They are the very games that `cardsim simulate` plays with the same flags.

    Example: cardsim trace trettien --players 3 --number 123456
    """
    from cardsim.api.single_games import traced_matches
    from cardsim.runs.workers import read_threads

    read_threads(threads)
    stdout = sys.stdout
    # Whatever a bot prints goes to stderr, and only the games go to stdout.
    with redirect_stdout(sys.stderr):
        matches = traced_matches(
            game,
            games,
            number,
            policies=policies,
            field=field,
            players=players,
            keep_order=keep_order,
            rules=rules,
            preset=preset,
            seed=seed,
        )
        for game_number, match in matches:
            with redirect_stdout(stdout):
                if as_json:
                    print_json(match.record())
                else:
                    print(f"Game {game_number:,} of seed {seed}: {match.game.title}, {_describe_rules(match)}.")
                    _print_narration(match)
                    print()


def replay(
    file: Annotated[Path, argument("FILE", "A saved game, or a file with one on each line.")],
    as_json: Annotated[bool, switch("--json", "Print each game's result as one line of JSON.")] = False,
) -> None:
    """Show a saved game move by move, and refuse any illegal move."""
    from cardsim.core.record_files import replay_file

    for match in replay_file(file):
        if as_json:
            print_json(match.result())
            continue
        print(f"{match.game.title}, {match.players} players, {_describe_rules(match)}.")
        _print_narration(match)
        if missing := match.missing_for_result():
            print(missing)
        elif match.to_move is not None:
            print(f"The record ends here, with {match.mention(match.to_move)} to move.")
        print()


def _describe_rules(match: "BaseMatch") -> str:
    return match.game.describe_rules(match.rules)


def _print_narration(match: "BaseMatch") -> None:
    for seat, player in enumerate(match.seated_players):
        clause = player.describe_in_seat(seat)
        print(f"{clause[0].upper()}{clause[1:]}.")
    print("\n".join(line.text for line in match.narrate()))


def _with_position_flags(command: Command) -> Command:
    """Adds every game's own position flags after --players. The command takes them as `**keywords`."""
    titles_by_flag: dict[PositionFlag, list[str]] = {}
    for game in all_games():
        for flag in game.position_flags:
            titles_by_flag.setdefault(flag, []).append(game.title)
    added = [
        inspect.Parameter(
            flag.name,
            inspect.Parameter.POSITIONAL_OR_KEYWORD,
            default=None,
            annotation=Annotated[
                list[str] | None if flag.is_repeated else str | None,
                option(flag.metavar, f"{listed(titles)}: {flag.help}"),
            ],
        )
        for flag, titles in titles_by_flag.items()
    ]
    *declared, _keywords = flags.parameters_of(command)
    place = [parameter.name for parameter in declared].index("players") + 1
    return flags.set_parameters(command, [*declared[:place], *added, *declared[place:]])


@_with_position_flags
def advise(
    game: Annotated[str | None, flags.game_argument("The game. Not needed with --record.")] = None,
    record: Annotated[Path | None, option("FILE", "Advise the player who is to move in this saved game.")] = None,
    hand: Annotated[str | None, option("CARDS", 'Your cards, as in "AH KH 7C".')] = None,
    players: Annotated[
        str | None, option("N", f"The number of players who are still in. Default: 4. {ONE_SEAT_EACH}")
    ] = None,
    field: flags.AssumedField = None,
    policy: Annotated[
        str | None,
        flags.policy_option(
            "How you play the rest of the game. Default: the rest of the round as the game's strongest policy.",
        ),
    ] = None,
    keep_order: flags.OrderIsKept = False,
    samples: Annotated[
        str | None, option("COUNT", "How often to play each move out. Default: about a second's worth.")
    ] = None,
    rules: flags.Rule = None,
    preset: flags.Preset = None,
    seed: flags.Seed = flags.SEED,
    threads: flags.Threads = None,
    as_json: flags.Json = False,
    **own_flags: list[str] | str | None,
) -> None:
    """Find the best move in a position.

    It plays every legal move out many times, and gives each one's chance to win.

    Example: cardsim advise trettien --hand "AH KH 7C" --middle "8H 9S QD" --players 4
    """
    from cardsim.api.single_games import advise_on
    from cardsim.core.record_files import read_only_record

    recorded = read_only_record(record, "advise on") if record else None
    position = {"hand": hand, "players": players, "rules": rules, "preset": preset, **own_flags}
    with showing_progress():
        advice, fields = advise_on(
            game, recorded, position, field=field, policy=policy, samples=samples, seed=seed, threads=threads
        )
    if as_json:
        print_json(advice.as_json() | several_fields_as_json(fields))
        return
    print(advice.match.describe_position(), end="\n\n")
    print_advice(advice)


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
