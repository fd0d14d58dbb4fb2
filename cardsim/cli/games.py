"""The commands about single games."""

import sys
from contextlib import redirect_stdout
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardsim.cli import flags
from cardsim.cli.output import paragraph, print_advice, print_json, working
from cardsim.errors import InputError

if TYPE_CHECKING:
    from cardsim.core.match import Match


def _narrate(match: "Match") -> None:
    for seat, policy in enumerate(match.seat_names, 1):
        print(f"Seat {seat} plays {policy}.")
    print("\n".join(line.text for line in match.lines))


def trace(
    game: flags.Game,
    policies: flags.Table = None,
    field: flags.OtherSeats = None,
    players: flags.Players = None,
    games: Annotated[str | None, flags.text("Games, rounded up to whole rotations. Default: 1.", "COUNT")] = None,
    number: Annotated[str | None, flags.text("Only this game of the run, counted from 1.", "N")] = None,
    keep_order: flags.KeepOrder = False,
    rules: flags.Rule = None,
    preset: flags.Preset = None,
    seed: flags.Seed = "1",
    threads: Annotated[str | None, flags.text("Accepted as in simulate; a trace needs one.", "N")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one record per line.")] = False,
) -> None:
    """Narrate the games that simulate plays with the same flags.

    Example: cardsim trace trettien --players 3 --number 123456
    """
    from cardsim.api.single_games import traced
    from cardsim.runs.workers import read_threads

    read_threads(threads)
    keys = {"policies": policies, "field": field, "players": players, "keep_order": keep_order}
    stdout = sys.stdout
    with redirect_stdout(sys.stderr):  # whatever bots print
        for place, match in traced(game, games, number, keys | {"rules": rules, "preset": preset, "seed": seed}):
            with redirect_stdout(stdout):
                if as_json:
                    print_json(match.record())
                else:
                    print(
                        f"Game {place:,} of seed {seed}: {match.game.title}, {match.game.describe_rules(match.rules)}."
                    )
                    _narrate(match)
                    print()


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A record, or many with one to a line.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one result per line.")] = False,
) -> None:
    """Play a record through the engine, refusing any illegal move."""
    from cardsim.play.records import replay_file

    for match in replay_file(file):
        if as_json:
            print_json(match.result())
        else:
            print(f"{match.game.title}, {match.players} players, {match.game.describe_rules(match.rules)}.")
            _narrate(match)
            print("" if match.to_move is None else f"The record ends here, with seat {match.to_move + 1} to move.\n")


def advise(
    game: Annotated[
        str | None, typer.Argument(metavar="GAME", help="Not needed with --record.", show_default=False)
    ] = None,
    record: Annotated[Path | None, flags.text("Advise the player to move in this record.", "FILE")] = None,
    hand: Annotated[str | None, flags.text('Your cards, as in "AH KH 7C".', "CARDS")] = None,
    middle: Annotated[str | None, flags.text("The open cards.", "CARDS")] = None,
    players: Annotated[str | None, flags.text("The players still in. Default: 4.", "N")] = None,
    lives: Annotated[
        str | None,
        flags.text("Everyone's lives, yours first and then clockwise, as in 3,1,0. Default: as at the start.", "LIST"),
    ] = None,
    turn: Annotated[
        str | None,
        flags.text("The round's turn, counting everyone's. Default: the first that allows a knock.", "N"),
    ] = None,
    knocked_by: Annotated[
        str | None, flags.text("The seat that has knocked. You are 1, and 2 moves next.", "SEAT")
    ] = None,
    field: flags.Field = None,
    policy: Annotated[
        str | None, flags.text("How you play on after this move. Default: as the field.", "POLICY")
    ] = None,
    samples: Annotated[str | None, flags.text("Games per move. Default: about two seconds' worth.", "COUNT")] = None,
    rules: flags.Rule = None,
    preset: flags.Preset = None,
    seed: flags.Seed = "1",
    threads: flags.Threads = None,
    as_json: flags.Json = False,
) -> None:
    """Rate every legal move in a position.

    Example: cardsim advise trettien --hand "AH KH 7C" --middle "8H 9S QD" --players 4
    """
    from cardsim.api.single_games import advice_for, position
    from cardsim.play.records import read_records

    records = [each for _, each in islice(read_records(record), 2)] if record else [None]
    if len(records) > 1:
        raise InputError(f"{record} holds several records. Put the one to advise on in a file of its own.")
    given = {
        "hand": hand,
        "middle": middle,
        "players": players,
        "lives": lives,
        "turn": turn,
        "knocked_by": knocked_by,
    }
    with working():
        match = position(game, records[0], given | {"rules": rules, "preset": preset})
        advice = advice_for(match, field, policy, samples, seed, threads)
    if as_json:
        print_json(advice.as_json())
    else:
        print(advice.position, end="\n\n")
        print_advice(advice)
        print("\nThis assumes:")
        for assumption in advice.assumptions:
            paragraph(assumption, "  - ")


def play(
    game: flags.Game,
    field: Annotated[
        list[str] | None,
        flags.text(
            "What the opponents play: once for all, or once each. Default: expert.",
            "POLICY",
            "--field",
            "--policy",
        ),
    ] = None,
    players: Annotated[str | None, flags.text("The number of players, you among them. Default: 3.", "N")] = None,
    seat: Annotated[str, typer.Option(help="Your seat.", metavar="N")] = "1",
    save: Annotated[
        Path | None, flags.text("The file for the record. Default: a new one in this folder.", "FILE")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Let --save replace a file.")] = False,
    rules: flags.Rule = None,
    preset: flags.Preset = None,
    seed: Annotated[str, typer.Option(help="The same seed gives the same cards.", metavar="N")] = "1",
    threads: Annotated[str | None, flags.text("For hints. Default: one per core.", "N")] = None,
) -> None:
    """Play a game against the computer, with hints on request.

    Example: cardsim play trettien --field expert:mistakes=0.2 --seed 7
    """
    from cardsim.cli.play import play_at_table, set_table

    match = set_table(game, field or ["expert"], players, seat, rules, preset, seed)
    play_at_table(match, save, overwrite, seed, threads)


COMMANDS = (trace, replay, advise, play)
