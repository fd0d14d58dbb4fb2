"""The commands that look at single games."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cardsim.cli import flags
from cardsim.cli.flags import argument, option, switch
from cardsim.cli.output import print_assumptions, print_json, print_paragraph, print_table, showing_progress
from cardsim.core.fields import several_fields_as_json
from cardsim.core.game import PositionFlag, all_games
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
    from cardsim.core.match import BaseMatch

ASSUMED_FIELD = Flag(
    "field",
    "POLICY",
    "How the opponents play. Repeat it to seat different opponents. For one by name, write Anna=POLICY. "
    "Default: the built-in policies that a saved game names, or else the coach works it out.",
    is_repeated=True,
)
KNOWN_PEOPLE = Flag("people", "FILE", "A file from `cardsim learn`. The coach starts out knowing the people in it.")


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
    game: Annotated[str | None, option("FILE", "The file of your own game, if the record is of one.")] = None,
    as_json: Annotated[bool, switch("--json", "Print each game's result as one line of JSON.")] = False,
) -> None:
    """Show a saved game move by move, and refuse any illegal move."""
    from cardsim.core.records import optional_game, replay_file

    for match in replay_file(file, optional_game(game)):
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
    ASSUMED_FIELD,
    KNOWN_PEOPLE,
    Flag(
        "policy",
        "POLICY",
        "How you play the rest of the game. Default: the rest of the round as the game's strongest network.",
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
            " ": "could be best" if move.could_be_best else "",
        }
        for move in advice.moves[:most_moves]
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
    if advice.choice is not advice.moves[0]:
        return f"Play {best}, as the network would. The coach cannot make sense of an opponent's moves."
    rivals = sum(move.could_be_best for move in advice.moves[1:])
    if rivals == 0:
        return f"The best move is {best}."
    return f"The best move may be {best}. The games cannot tell it from {counted(rivals, 'other move')}."
