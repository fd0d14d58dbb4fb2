"""The flags that commands share. Nearly all are taken as text, which the library reads as it does from files."""

import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from cardsim.text.parsing import DEFAULT_SEED

Command = Callable[..., None]

SEED = str(DEFAULT_SEED)
# Stands for a study's default number of games, until its help is shown.
DEFAULT_GAMES = "{default games}"


def option(metavar: str, help: str, *names: str) -> object:
    """Declares a flag that takes a value. Its help says what the default is."""
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


def argument(metavar: str, help: str) -> object:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


def switch(name: str, help: str) -> object:
    return typer.Option(name, help=help)


def games(counted: str = "") -> object:
    """Declares a study's --games. `counted` says what they are counted over, such as "per row"."""
    what = f"Games {counted}" if counted else "Games"
    return option("COUNT", f"{what}, as in 500k or 1e6. Default: {DEFAULT_GAMES}.")


def parameters_of(function: Command) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())


def set_parameters(command: Command, parameters: Iterable[inspect.Parameter]) -> Command:
    """Gives a command that takes `**keywords` the parameters that typer is to make flags of."""
    signature = inspect.Signature(list(parameters))
    command.__signature__ = signature  # type: ignore[attr-defined]
    command.__annotations__ = {name: parameter.annotation for name, parameter in signature.parameters.items()}
    return command


_POLICY_SYNTAX = "NAME, NAME:key=value, FILE.py:FUNCTION or exec:COMMAND."
SEVERAL_FIELDS = "Repeat it for a mixed table, and name a player as in Anna=POLICY."

# What to play.
Game = Annotated[str, argument("GAME", "The game: see `cardsim games`.")]
Policies = Annotated[list[str], argument("POLICY...", "Two or more policies.")]
Policy = Annotated[list[str] | None, option("POLICY", f"{_POLICY_SYNTAX} Default: the game's usual one.", "--policy")]
PolicyPerSeat = Annotated[
    list[str] | None, option("POLICY", f"{_POLICY_SYNTAX} Once for all seats, or once per seat.", "--policy")
]
Field = Annotated[
    list[str] | None,
    option("POLICY", f"What the other seats play. {SEVERAL_FIELDS} Default: the game's usual policy."),
]
OtherSeats = Annotated[
    list[str] | None, option("POLICY", f"What the seats play that --policy does not name. {SEVERAL_FIELDS}", "--field")
]
Players = Annotated[str | None, option("N", "The number of players. Default: 4, or a seat each with several fields.")]
Sizes = Annotated[
    str | None,
    option(
        "RANGE", "Table sizes, as in 4, 2..9 or 2,4. Default: all, or a seat each with several fields.", "--players"
    ),
]
Vary = Annotated[
    list[str] | None, option("NAME=RANGE", "A parameter and its values, as in knock=20..30 or recall=0..1:0.25.")
]
KeepOrder = Annotated[bool, switch("--keep-order", "Keep the order round the table as given. The seats still rotate.")]
OrderIsKept = Annotated[bool, switch("--keep-order", "Accepted as elsewhere; here the order is always as given.")]
Rule = Annotated[list[str] | None, option("KEY=VALUE", "A house rule; repeatable. See `cardsim rules GAME`.", "--rule")]
Preset = Annotated[str | None, option("NAME", "A named set of house rules, under any --rule.")]
Seed = Annotated[str, typer.Option(metavar="N", help="The same seed gives the same result.")]

# How to run it.
Threads = Annotated[
    str | None,
    option(
        "N", "Threads, or processes for a bot that is not compiled. Default: one per core. It never changes the result."
    ),
]
Scheduler = Annotated[str | None, option("ADDRESS", "Play on this Dask cluster, which you must trust.")]
AllowLarge = Annotated[bool, switch("--allow-large", "Allow more than 20 billion games.")]

# Where the results go.
Out = Annotated[Path | None, option("DIR", "Save the statistics and a report here. The same command resumes.")]
Overwrite = Annotated[
    bool, switch("--overwrite", "Replace results that this run cannot go on from, and any file in its way.")
]
OverwriteReport = Annotated[bool, switch("--overwrite", "Also replace files that cardsim did not write.")]
DecimalComma = Annotated[
    bool, switch("--decimal-comma", "Write CSV with semicolons and decimal commas, for a Nordic or German Excel.")
]
OverwriteFile = Annotated[bool, switch("--overwrite", "Replace the file if it exists.")]
Export = Annotated[Path | None, option("FILE", "Also write a CSV file with a row per game.")]
ExportDecisions = Annotated[Path | None, option("FILE", "Also write a CSV file with a row per decision.")]
Json = Annotated[bool, switch("--json", "Print only JSON.")]
