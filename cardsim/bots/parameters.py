"""Reads a bot's parameters off its signature."""

import inspect
from collections.abc import Callable
from inspect import Parameter

from cardsim.errors import InputError
from cardsim.text.options import Option

_ANY_NUMBER = (-1e15, 1e15)


def read_parameters(function: Callable[..., object], bot_name: str) -> tuple[Option, ...]:
    """Returns an option for each argument after the view whose default is a number, a truth value or text."""
    try:
        _view, *parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        raise InputError(f"The bot {bot_name} must take the view as its first argument, as in decide(view).") from None
    if inspect.isclass(function):
        raise InputError(
            f"{bot_name} is a class. Give a function of the view, or an instance that can be called with it."
        )

    options = []
    for parameter in parameters:
        name = parameter.name
        default = parameter.default
        is_variadic = parameter.kind in (Parameter.VAR_KEYWORD, Parameter.VAR_POSITIONAL)
        if default is Parameter.empty and not is_variadic:
            raise InputError(f"The parameter {name} of the bot {bot_name} needs a default, as in {name}=25.")
        if isinstance(default, bool | str):
            options.append(Option(name, default, meaning=""))
        elif isinstance(default, int | float):
            is_whole = parameter.annotation in (int, "int")
            options.append(Option(name, default, meaning="", span=_ANY_NUMBER, whole=is_whole))
    return tuple(options)
