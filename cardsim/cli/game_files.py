"""The commands that start a game of your own, and check it."""

import json
from importlib import resources
from pathlib import Path
from typing import Annotated

from cardsim.cli import flags
from cardsim.cli.flags import argument, free_file_name, option
from cardsim.cli.output import print_json, print_paragraph, print_table, showing_progress
from cardsim.core.game import Game, is_game_file, open_game
from cardsim.errors import InputError, RecordedError, quoted, unknown_name
from cardsim.runs.options import SEED, SIZES
from cardsim.text.files import check_new_file, write_atomically
from cardsim.text.parsing import DEFAULT_SEED, fold, read_count, read_range, read_seed
from cardsim.text.wording import command_line, listed

_STARTERS = ("tricks", "trettien")
_MOST_GAMES = 1_000_000
_WHO_SEES = {"open": "Everybody sees", "each seat": "Everybody sees each seat's", "own": "Each seat sees only its own"}
_WHAT_IS_CHECKED = (
    "Every game ended, had a legal move in every position, and went the same way when it was played again. The "
    "watched games were followed move by move. In those no card was lost, doubled or shown too soon, and each record "
    "replayed."
)
_LIMITS = (
    "A fault in a rare position can pass this check. It cannot tell what a number gives away, or whether these are "
    "the rules that you meant. To see those at work:"
)


def new_game(
    file: Annotated[Path, argument("FILE", "The file to write. Default: my_game.py.")] = Path("my_game.py"),
    like: Annotated[
        str, option("GAME", "The game to start from: trettien, or a small game of tricks. Default: tricks.")
    ] = _STARTERS[0],
    overwrite: Annotated[bool, flags.declared(flags.OVERWRITE_FILE)] = False,
) -> None:
    """Write a working game to change into your own.

    Every command then takes the file in place of a game's name.

    Example: cardsim new-game our_rules.py --like trettien
    """
    if fold(like) not in _STARTERS:
        raise unknown_name("game to start from:", like, _STARTERS)
    _check_name(file)
    check_new_file(file, overwrite)
    starter = resources.files("cardsim") / "game_file" / "starters" / f"{fold(like)}.py"
    write_atomically(file, starter.read_bytes(), overwrite)
    print(f"Wrote {file}. Change it as docs/your-own-game.md tells. Then check it, play it and measure it:\n")
    for command in ("check-game", "play", "sweep"):
        print(f"  {command_line(command, [file])}")


def _check_name(file: Path) -> None:
    if not is_game_file(file):
        raise InputError(f"A game's file has a name that ends in .py, such as my_game.py, not {quoted(str(file))}.")


def check_game(
    file: Annotated[Path, argument("FILE", "Your game.")],
    players: Annotated[str | None, option("RANGE", f"{SIZES} Default: the fewest, 4 and the most.")] = None,
    games: Annotated[str, option("COUNT", "How many games to play at each table. Default: 10k.")] = "10k",
    rules: flags.Rule = None,
    seed: Annotated[str, flags.declared(SEED)] = str(DEFAULT_SEED),
    as_json: flags.Json = False,
) -> None:
    """Look for faults in a game of your own.

    It plays at several table sizes, and with each house rule changed. It stops at the first fault, and saves the
    record of that game in this folder.

    Example: cardsim check-game my_game.py
    """
    from cardsim.game_file import check

    _check_name(file)
    game = open_game(file)
    sizes = None if players is None else sorted(set(map(game.read_players, read_range(players, "--players"))))
    count = read_count(games, "The number of games", _MOST_GAMES)
    try:
        with showing_progress():
            tables = check.check_game(game, sizes, game.read_rules(rules) if rules else None, count, read_seed(seed))
    except RecordedError as error:
        raise _with_saved_record(error, game) from None
    rows = [table._asdict() for table in tables]
    if as_json:
        print_json({"game": game.name, "tables": rows})
        return
    print_paragraph(f"No fault was found in {game.title}. {_WHAT_IS_CHECKED}")
    print()
    print_table(rows)
    print()
    for sight, names in check.fields_by_sight(game).items():
        print_paragraph(f"{_WHO_SEES.get(sight, 'Nobody sees')} {listed(names)}.")
    print()
    print_paragraph(_LIMITS)
    print(f"\n  {command_line('trace', [game.name])}")


def _with_saved_record(error: RecordedError, game: Game) -> InputError:
    if not error.record:
        return error
    path = free_file_name(f"{Path(game.name).stem}-fault", Path())
    try:
        write_atomically(path, json.dumps(error.record) + "\n", overwrite=False)
    except InputError:
        return error
    table = f"{error.record['players']} players and {game.describe_rules(game.read_rules(error.record['rules']))}"
    command = command_line("replay", [path], ["--game", game.name])
    return InputError(f"{error.message}\nThat game had {table}. To see it up to there: {command}")
