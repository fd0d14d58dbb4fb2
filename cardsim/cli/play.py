"""The commands that play a game: at the terminal, where `terminal` talks to the person, and in the browser."""

import sys
from contextlib import closing
from pathlib import Path
from random import SystemRandom
from typing import TYPE_CHECKING, Annotated

from platformdirs import user_data_path

from cardsim.cli import flags
from cardsim.cli.flags import free_file_name, option, switch
from cardsim.errors import InputError
from cardsim.runs.options import ONE_SEAT_EACH, PEOPLE, SEVERAL_FIELDS
from cardsim.text.files import OwnFile, check_new_file, is_file
from cardsim.text.parsing import DEFAULT_SEED, read_seed, read_whole
from cardsim.text.wording import command_line

if TYPE_CHECKING:
    from cardsim.api.playing import Sitting

_FRESH_SEEDS = range(2, 1_000_000)  # short enough to type again


def play(
    game: Annotated[
        str | None, flags.game_argument("The game. `cardsim games` lists them. Not needed with --record.")
    ] = None,
    field: Annotated[
        list[str] | None,
        flags.policy_option(f"How the opponents play. {SEVERAL_FIELDS} Default: expert.", "--field", "--policy"),
    ] = None,
    people: Annotated[Path | None, flags.declared(PEOPLE)] = None,
    players: Annotated[
        str | None,
        option("N", f"The number of players, you among them. Default: 3. {ONE_SEAT_EACH}"),
    ] = None,
    keep_order: flags.OrderIsKept = False,
    seat: Annotated[
        str | None, option("N", "Your seat. Default: 1, or the one that you had in the saved game.")
    ] = None,
    record: Annotated[
        Path | None, option("FILE", "Go on from this saved game, with its rules and opponents.", "--record", "--resume")
    ] = None,
    save: Annotated[
        Path | None, option("FILE", "The file to save the game in. Default: a new one in this folder.")
    ] = None,
    overwrite: Annotated[bool, switch("--overwrite", "Let --save replace a file.")] = False,
    rules: flags.Rule = None,
    preset: flags.Preset = None,
    seed: Annotated[
        str | None,
        option("N", "The same seed gives the same cards. Default: a new one each time, or 1 if input is piped."),
    ] = None,
    threads: Annotated[str | None, option("N", "How many cores to use for hints and the review. Default: all.")] = None,
) -> None:
    """Play against the computer, with hints and a review.

    Example: cardsim play trettien --field expert:level=3
    """
    from cardsim.api.playing import new_sitting, resumed_sitting
    from cardsim.cli.terminal import Terminal
    from cardsim.core.records import read_only_record
    from cardsim.runs.workers import read_threads

    thread_count = read_threads(threads)
    chosen_seed = _usual_seed() if seed is None else read_seed(seed)
    # A bot may change the working folder as it is loaded.
    folder = Path().absolute()
    table = {"players": players, "rules": rules, "preset": preset}
    if record:
        saved = read_only_record(record, "go on from")
        sitting = resumed_sitting(game, saved, field, people, seat, chosen_seed, **table)
    elif game and game.lower().endswith(".json"):
        command = command_line("play", [], ["--record", game])
        raise InputError(f"To go on from a saved game, give it with --record: {command}")
    elif game:
        sitting = new_sitting(game, field, people, seat, chosen_seed, **table)
    else:
        raise InputError("Name a game, as in: cardsim play trettien. Or give --record FILE to go on from a saved one.")

    path = save or free_file_name(Path(sitting.match.game.name).stem, folder)
    terminal = Terminal(sitting, chosen_seed, thread_count)
    with closing(sitting.reader):
        check_new_file(folder / path, overwrite)
        file = OwnFile(folder / path, overwrite)
        try:
            terminal.play(file, is_resumed=record is not None)
        finally:
            file.keep_saved()
            if is_file(file.path):
                fields_to_repeat = field if sitting.has_bots else None
                _tell_of_record(path.with_name(file.path.name), sitting, terminal.is_over, fields_to_repeat)


def _usual_seed() -> int:
    """A person wants new cards every time, and a script wants the same ones."""
    return SystemRandom().choice(_FRESH_SEEDS) if sys.stdin.isatty() else DEFAULT_SEED


def _tell_of_record(path: Path, sitting: "Sitting", is_over: bool, fields_to_repeat: list[str] | None) -> None:
    """Prints the commands that take the record. That starts no bot, so a table with one needs its fields again."""
    fields = [word for field in fields_to_repeat or [] for word in ("--field", field)]
    game = sitting.match.game
    game_file = [game.name] if game.file else []
    replay = command_line("replay", [path], ["--game", *game_file] if game_file else [])
    print(f"The game is saved. To see all its cards: {replay}")
    if game.has_module("advice"):
        print(f"To review your moves: {command_line('review', [path], ['--seat', sitting.seat + 1, *fields])}")
    if not is_over:
        print(f"To go on with it: {command_line('play', game_file, ['--record', path, *fields])}")


_USUAL_PORT = 3131


def serve(
    port: Annotated[
        str | None, option("N", f"The port to listen on. 0 picks a free one. Default: {_USUAL_PORT}.")
    ] = None,
    no_browser: Annotated[bool, switch("--no-browser", "Only print the address, and do not open it.")] = False,
    lan: Annotated[bool, switch("--lan", "Also let in a phone on your network. It prints a QR code.")] = False,
    data: Annotated[
        Path | None, option("DIR", "The folder for your games. Default: cardsim in your system's data folder.")
    ] = None,
) -> None:
    """Play in the browser, see your mistakes, and practise them.

    Example: cardsim serve --lan
    """
    from cardsim.app.server import run_app

    number = read_whole(_USUAL_PORT if port is None else port, "The port", 0, 65535)
    run_app(number, data or user_data_path("cardsim", appauthor=False), lan=lan, opens_browser=not no_browser)
