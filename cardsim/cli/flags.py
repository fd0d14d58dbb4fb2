"""The flags that commands share. Nearly all are taken as text, which the library reads as it does from files."""

import inspect
from collections.abc import Callable, Iterable
from typing import Annotated

import typer

from cardsim.cli import completion
from cardsim.cli.completion import Completer
from cardsim.runs import options
from cardsim.text.parsing import DEFAULT_SEED

Command = Callable[..., None]

SEED = str(DEFAULT_SEED)

# What a shell offers for a study's flag, by the flag's metavar.
_OFFERS: dict[str, Completer] = {
    "POLICY": completion.policies,
    "KEY=VALUE": completion.house_rules,
    "RULE=RANGE": completion.house_rules,
    "RULES": completion.presets_and_house_rules,
    "NAME": completion.presets,
}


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


def declared(flag: options.Flag) -> object:
    """Declares a flag as the studies have it."""
    if not flag.metavar:
        return switch(flag.name, flag.help)
    return option(flag.metavar, flag.help, flag.name, offers=_OFFERS.get(flag.metavar))


def parameters_of(function: Command) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())


def set_parameters(command: Command, parameters: Iterable[inspect.Parameter]) -> Command:
    """Gives a command that takes `**keywords` the parameters that typer is to make flags of."""
    signature = inspect.Signature(list(parameters))
    command.__signature__ = signature  # type: ignore[attr-defined]
    command.__annotations__ = {name: parameter.annotation for name, parameter in signature.parameters.items()}
    return command


Game = Annotated[str, game_argument("The game. `cardsim games` lists them.")]
PolicyPerSeat = Annotated[list[str] | None, declared(options.POLICY_PER_SEAT)]
AssumedField = Annotated[
    list[str] | None,
    policy_option(
        "How the opponents play. Repeat it to seat different opponents. For one by name, write Anna=POLICY. "
        "Default: the built-in policies that a saved game names, or else casual players."
    ),
]
OtherSeats = Annotated[list[str] | None, declared(options.OTHER_SEATS)]
Players = Annotated[str | None, declared(options.PLAYERS)]
KeepOrder = Annotated[bool, declared(options.KEEP_ORDER)]
Rule = Annotated[list[str] | None, declared(options.RULES)]
Preset = Annotated[str | None, declared(options.PRESET)]
Seed = Annotated[str, declared(options.SEED)]
Threads = Annotated[str | None, declared(options.THREADS)]
OverwriteFile = Annotated[bool, switch("--overwrite", "Replace the file if it exists.")]
Json = Annotated[bool, switch("--json", "Print only JSON.")]


# A script may give a study's flags to a command that always keeps the order, or that needs only one core.
OrderIsKept = Annotated[bool, typer.Option("--keep-order", hidden=True)]
OneThread = Annotated[str | None, typer.Option("--threads", hidden=True)]
