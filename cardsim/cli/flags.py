"""The flags that commands share. Nearly all are taken as text, which the library reads as it does from files."""

import os
from collections.abc import Callable, Mapping
from inspect import Parameter, Signature, signature
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

from cardsim.cli import completion
from cardsim.cli.completion import Completer
from cardsim.runs import options

Command = Callable[..., None]

OVERWRITE_FILE = options.Flag("overwrite", "", "Replace the file if it exists.")

# What a shell offers for a `Flag`, by its metavar.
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
    """Declares a `Flag` to typer."""
    if not flag.metavar:
        return switch(flag.name, flag.help)
    return option(flag.metavar, flag.help, flag.name, offers=_OFFERS.get(flag.metavar))


def with_flags(*added: options.Flag) -> Callable[[Command], Command]:
    """Has a command take these flags as `**options`, to pass on. They come before its last parameter, `as_json`."""

    def decorate(command: Command) -> Command:
        *first, as_json, _options = signature(command).parameters.values()
        parameters = [*first, *map(_parameter_of, added), as_json]
        command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return command

    return decorate


def _parameter_of(flag: options.Flag) -> Parameter:
    kind = Parameter.POSITIONAL_OR_KEYWORD
    if flag is options.POLICIES:
        policies = argument(flag.metavar, flag.help, completion.policies)
        return Parameter(flag.key, kind, annotation=Annotated[list[str], policies])
    if not flag.metavar:
        return Parameter(flag.key, kind, annotation=Annotated[bool, declared(flag)], default=False)
    value = Path if flag.metavar in ("FILE", "DIR") else str
    values = list[str] if flag.is_repeated else value
    return Parameter(flag.key, kind, annotation=Annotated[values, declared(flag)], default=None)


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    """Leaves out the flags that were not typed, so that a function's own defaults apply."""
    return {key: value for key, value in values.items() if value is not None}


def free_file_name(stem: str, folder: Path) -> Path:
    """Returns a name for a record where the user gives none."""
    paths = (Path(f"{stem}-{number}.json") for number in count(1))
    return next(path for path in paths if not os.path.lexists(folder / path))


Game = Annotated[str, game_argument("The game. `cardsim games` lists them. For your own, give its file.")]
Rule = Annotated[list[str] | None, declared(options.RULES)]
Preset = Annotated[str | None, declared(options.PRESET)]
Json = Annotated[bool, switch("--json", "Print only JSON.")]

# A script may give a study's flags to a command that always keeps the order, or that needs only one core.
OrderIsKept = Annotated[bool, typer.Option("--keep-order", hidden=True)]
OneThread = Annotated[str | None, typer.Option("--threads", hidden=True)]
