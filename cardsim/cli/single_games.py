"""The commands that look at single games."""

import sys
from contextlib import redirect_stdout
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cardsim.cli import flags
from cardsim.cli.flags import argument, option, switch
from cardsim.cli.output import print_assumptions, print_json, print_paragraph, print_table, showing_progress
from cardsim.core.fields import several_fields_as_json
from cardsim.core.game import PositionFlag, all_games
from cardsim.errors import InputError
from cardsim.runs.options import (
    KEEP_ORDER,
    ONE_SEAT_EACH,
    OTHER_SEATS,
    PEOPLE,
    PLAYERS,
    POLICY_PER_SEAT,
    PRESET,
    RULES,
    SEED,
    THREADS,
    Flag,
)
from cardsim.text.parsing import DEFAULT_SEED
from cardsim.text.wording import ABOUT_INTERVALS, PERCENTAGE_POINTS, counted, join_sentences, listed

if TYPE_CHECKING:
    from cardsim.coaching.advice import Advice
    from cardsim.coaching.review import Review
    from cardsim.core.match import BaseMatch

_ASSUMED_FIELD = Flag(
    "field",
    "POLICY",
    "How the opponents play. Repeat it to seat different opponents. For one by name, write Anna=POLICY. "
    "Default: the built-in policies that a saved game names, or else the coach works it out.",
    is_repeated=True,
)
_KNOWN_PEOPLE = Flag("people", "FILE", "A file from `cardsim learn`. The coach starts out knowing the people in it.")


@flags.with_flags(
    POLICY_PER_SEAT,
    OTHER_SEATS,
    PEOPLE,
    PLAYERS,
    Flag("games", "COUNT", "How many games to show. It is rounded up, so that everyone gets every seat. Default: 1."),
    Flag("number", "N", "Show only the game with this number. The first is 1."),
    KEEP_ORDER,
    RULES,
    PRESET,
    SEED,
)
def trace(
    game: flags.Game,
    threads: flags.OneThread = None,
    as_json: Annotated[
        bool, switch("--json", "Print each game as one line of JSON, to save for replay or review.")
    ] = False,
    **options: Any,
) -> None:
    """Show simulated games move by move.

    They are the very games that `cardsim simulate` plays with the same flags.

    Example: cardsim trace trettien --players 3 --number 123456
    """
    from cardsim.api.single_games import traced_matches
    from cardsim.runs.workers import read_threads

    read_threads(threads)
    seed = options["seed"] or DEFAULT_SEED
    stdout = sys.stdout
    # Whatever a bot prints goes to stderr, and only the games go to stdout.
    with redirect_stdout(sys.stderr):
        for number, match in traced_matches(game, **options):
            with redirect_stdout(stdout):
                if as_json:
                    print_json(match.record())
                else:
                    rules = match.game.describe_rules(match.rules)
                    print(f"Game {number:,} of seed {seed}: {match.game.title}, {rules}.")
                    _print_narration(match)
                    print()


def replay(
    file: Annotated[Path, argument("FILE", "A saved game, or a file with one on each line.")],
    as_json: Annotated[bool, switch("--json", "Print each game's result as one line of JSON.")] = False,
) -> None:
    """Show a saved game move by move, and refuse any illegal move."""
    from cardsim.core.records import replay_file

    for match in replay_file(file):
        if as_json:
            print_json(match.result())
            continue
        print(f"{match.game.title}, {match.players} players, {match.game.describe_rules(match.rules)}.")
        _print_narration(match)
        if missing := match.missing_for_result():
            print(missing)
        elif match.to_move is not None:
            print(f"The record ends here, with {match.mention(match.to_move)} to move.")
        print()


def _print_narration(match: "BaseMatch") -> None:
    for seat, player in enumerate(match.seated_players):
        clause = player.describe_in_seat(seat)
        print(f"{clause[0].upper()}{clause[1:]}.")
    print("\n".join(line.text for line in match.narrate()))


def _position_flags() -> list[Flag]:
    """Returns every game's own flags for a position."""
    titles_by_flag: dict[PositionFlag, list[str]] = {}
    for game in all_games():
        for flag in game.position_flags:
            titles_by_flag.setdefault(flag, []).append(game.title)
    return [
        Flag(flag.name, flag.metavar, f"{listed(titles)}: {flag.help}", is_repeated=flag.is_repeated)
        for flag, titles in titles_by_flag.items()
    ]


@flags.with_flags(
    Flag("hand", "CARDS", 'Your cards, as in "AH KH 7C".'),
    Flag("players", "N", f"The number of players who are still in. Default: 4. {ONE_SEAT_EACH}"),
    *_position_flags(),
    _ASSUMED_FIELD,
    _KNOWN_PEOPLE,
    Flag(
        "policy",
        "POLICY",
        "How you play the rest of the game. Default: the rest of the round as the game's strongest policy.",
    ),
    Flag("samples", "COUNT", "How often to play each move out. Default: about a second's worth."),
    RULES,
    PRESET,
    SEED,
    THREADS,
)
def advise(
    game: Annotated[str | None, flags.game_argument("The game. Not needed with --record.")] = None,
    record: Annotated[Path | None, option("FILE", "Advise the player who is to move in this saved game.")] = None,
    keep_order: flags.OrderIsKept = False,
    as_json: flags.Json = False,
    **options: Any,
) -> None:
    """Find the best move in a position.

    It plays every legal move out many times, and gives each one's chance to win.

    Example: cardsim advise trettien --hand "AH KH 7C" --middle "8H 9S QD" --players 4
    """
    from cardsim.api.coaching import advise_on
    from cardsim.core.records import read_only_record

    recorded = read_only_record(record, "advise on") if record else None
    with showing_progress():
        advice, fields = advise_on(game, record=recorded, **flags.given(options))
    if as_json:
        print_json(advice.as_json() | several_fields_as_json(fields))
        return
    print(advice.match.describe_position(), end="\n\n")
    print_advice(advice)


def print_advice(advice: "Advice", most_moves: int | None = None) -> None:
    rows = [
        {
            "move": advice.say(move),
            "chance to win": move.value,
            f"against the best ({PERCENTAGE_POINTS})": move.against_best,
            " ": "the coach's move" if move is advice.choice else "could be best" if move.could_be_best else "",
        }
        for place, move in enumerate(advice.moves)
        if place < (most_moves or len(advice.moves)) or move is advice.choice
    ]
    if advice.doubt:
        print_paragraph(advice.doubt)
        print()
    print_paragraph(join_sentences(_name_best_move(advice), advice.reason or ""))
    print()
    print_table(rows)
    print(f"\nEach move was played out {advice.samples:,} times. {ABOUT_INTERVALS}")
    print_assumptions([each for each in advice.assumptions if each != advice.doubt])


def _name_best_move(advice: "Advice") -> str:
    best = f'"{advice.say(advice.choice)}"'
    if not advice.choice.could_be_best:
        return f"The coach plays {best}, as its network does. It has too little ground for any other move."
    rivals = sum(move.could_be_best for move in advice.moves) - 1
    if rivals == 0:
        return f"The best move is {best}."
    return f"The best move may be {best}. The games cannot tell it from {counted(rivals, 'other move')}."


@flags.with_flags(
    Flag(
        "seat",
        "PLAYER",
        "Review only this player, by their name or their seat's number. "
        "Default: in one game all whose cards are known, and in many the seat that `play` gave you.",
    ),
    _ASSUMED_FIELD,
    _KNOWN_PEOPLE,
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
    from cardsim.api.people import records_in_files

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
    from cardsim.api.people import habits_in, records_in_files

    if options.pop("out"):
        raise InputError("--out writes a page for one game. Give that game alone, or leave --out off.")
    with showing_progress() as progress:
        habits = habits_in(records_in_files(files), progress=progress, **flags.given(options))
    if as_json:
        print_json(habits.as_json())
        return
    print_paragraph(join_sentences(habits.headline, habits.describe_trend()))
    if habits.kinds:
        print()
        cost = f"cost in a game ({PERCENTAGE_POINTS})"
        print_table(
            [{"habit": name, "times": times, "in games": games, cost: of} for name, times, games, of, _ in habits.kinds]
        )
        print(f"\n{ABOUT_INTERVALS}")
    for kind in habits.kinds:
        print(f"\nAn example of “{kind.name}”: {kind.example.source}, move {kind.example.number}")
        _print_error(kind.example.position, kind.example.verdict)
    print_assumptions(habits.assumptions)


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
