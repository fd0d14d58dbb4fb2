"""The flags that commands share. Nearly all are taken as text, which the library reads as it does from files."""

import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from cardsim.cli import completion
from cardsim.cli.completion import Completer
from cardsim.text.parsing import DEFAULT_SEED

Command = Callable[..., None]

SEED = str(DEFAULT_SEED)
# Stands for a study's default number of games, until its help is shown.
DEFAULT_GAMES = "{default games}"


def option(metavar: str, help: str, *names: str, offers: Completer | None = None) -> object:
    """Declares a flag that takes a value. Its help says what the default is. `offers` is for a shell's completion."""
    return typer.Option(*names, metavar=metavar, help=help, show_default=False, autocompletion=offers)


def argument(metavar: str, help: str, offers: Completer | None = None) -> object:
    return typer.Argument(metavar=metavar, help=help, show_default=False, autocompletion=offers)


def policy_option(help: str, *names: str) -> object:
    """Declares a flag that takes a policy."""
    return option("POLICY", help, *names, offers=completion.policies)


def game_argument(help: str) -> object:
    return argument("GAME", help, offers=completion.games)


def switch(name: str, help: str) -> object:
    return typer.Option(name, help=help)


def games(counted: str = "in all") -> object:
    """Declares a study's --games. `counted` says what they are counted over, such as "for each policy"."""
    return option("COUNT", f"How many games to play {counted}, as in 500k or 1e6. Default: {DEFAULT_GAMES}.")


def parameters_of(function: Command) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())


def set_parameters(command: Command, parameters: Iterable[inspect.Parameter]) -> Command:
    """Gives a command that takes `**keywords` the parameters that typer is to make flags of."""
    signature = inspect.Signature(list(parameters))
    command.__signature__ = signature  # type: ignore[attr-defined]
    command.__annotations__ = {name: parameter.annotation for name, parameter in signature.parameters.items()}
    return command


POLICY_SYNTAX = "Write NAME or NAME:key=value for a built-in one, and FILE.py:FUNCTION or exec:COMMAND for a bot."
SEVERAL_FIELDS = "Repeat it to seat different opponents. To name one, write Anna=POLICY."
ONE_SEAT_EACH = "With several --field, the default is one seat for each player."
USUAL_POLICY = "the game's usual policy (see `cardsim games`)"

# What to play.
Game = Annotated[str, game_argument("The game. `cardsim games` lists them.")]
Policies = Annotated[
    list[str], argument("POLICY...", f"Two or more policies. {POLICY_SYNTAX}", offers=completion.policies)
]
Policy = Annotated[
    list[str] | None, policy_option(f"The policy to study. {POLICY_SYNTAX} Default: {USUAL_POLICY}.", "--policy")
]
PolicyPerSeat = Annotated[
    list[str] | None,
    policy_option(
        "The policy for the first seat. Repeat it for the next seats. Given once and without --field, it fills every "
        f"seat. {POLICY_SYNTAX}",
        "--policy",
    ),
]
Field = Annotated[
    list[str] | None,
    policy_option(f"How the opponents play. {SEVERAL_FIELDS} Default: {USUAL_POLICY}."),
]
AssumedField = Annotated[
    list[str] | None,
    policy_option(
        "How the opponents play. Repeat it to seat different opponents. For one by name, write Anna=POLICY. "
        "Default: the built-in policies that a saved game names, or else casual players."
    ),
]
OtherSeats = Annotated[
    list[str] | None,
    policy_option(f"How the opponents play. They get the seats that --policy leaves. {SEVERAL_FIELDS}", "--field"),
]
Players = Annotated[str | None, option("N", f"The number of players. Default: 4. {ONE_SEAT_EACH}")]
PlayersWithoutField = Annotated[str | None, option("N", "The number of players. Default: 4.")]
SIZES = "The numbers of players to try, as in 4, 2..9 or 2,4."
Sizes = Annotated[
    str | None, option("RANGE", f"{SIZES} Default: all that the game allows. {ONE_SEAT_EACH}", "--players")
]
Vary = Annotated[
    list[str] | None,
    option(
        "NAME=RANGE",
        "A parameter of the policy and the values to try, as in knock=20..30. "
        "A step comes after a colon, as in recall=0..1:0.25.",
    ),
]
KeepOrder = Annotated[
    bool, switch("--keep-order", "Keep the same neighbours, in the order given. Who starts still rotates.")
]
OrderIsKept = Annotated[bool, switch("--keep-order", "Has no effect here, since the order is always as given.")]
Rule = Annotated[
    list[str] | None,
    option(
        "KEY=VALUE",
        "Change a house rule. Repeat it for more. `cardsim rules GAME` lists them.",
        "--rule",
        offers=completion.house_rules,
    ),
]
Preset = Annotated[
    str | None,
    option("NAME", "Start from a named set of house rules. Any --rule overrides it.", offers=completion.presets),
]
Seed = Annotated[str, typer.Option(metavar="N", help="Decides the shuffles. The same seed gives the same result.")]

# How to run it.
THREADS = "How many cores to use. It never changes the result. Default: all."
Threads = Annotated[
    str | None, option("N", f"{THREADS} A bot that is not compiled gets processes in place of threads.")
]
Scheduler = Annotated[str | None, option("ADDRESS", "Play on this Dask cluster. Use only one that you trust.")]
AllowLarge = Annotated[bool, switch("--allow-large", "Allow more than 20 billion games.")]

# Where the results go.
Out = Annotated[
    Path | None,
    option("DIR", "Save the results and a report with charts here. If the run stops, the same command resumes it."),
]
Overwrite = Annotated[
    bool, switch("--overwrite", "Replace saved results that this run cannot resume, and any other file in its way.")
]
OverwriteReport = Annotated[bool, switch("--overwrite", "Also replace files that cardsim did not write.")]
DecimalComma = Annotated[
    bool, switch("--decimal-comma", "Write CSV with semicolons and decimal commas, for a Nordic or German Excel.")
]
OverwriteFile = Annotated[bool, switch("--overwrite", "Replace the file if it exists.")]
Export = Annotated[Path | None, option("FILE", "Also write a CSV file with a row for each game.")]
ExportDecisions = Annotated[Path | None, option("FILE", "Also write a CSV file with a row for each decision.")]
Json = Annotated[bool, switch("--json", "Print only JSON.")]
