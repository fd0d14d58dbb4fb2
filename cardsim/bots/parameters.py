"""Reads a bot's parameters off its signature."""

import inspect
from collections.abc import Callable
from inspect import Parameter

from cardsim.bots.classes import class_of, deciding_method
from cardsim.core.view import BaseMove
from cardsim.errors import InputError
from cardsim.text.options import Option

_ANY_NUMBER = (-1e15, 1e15)


def read_parameters(function: Callable[..., object], bot_name: str) -> tuple[Option, ...]:
    """Returns an option for each parameter whose default is a number, a truth value or text."""
    parameters = _of_class(function, bot_name) if class_of(function) else _after_view(function, bot_name)
    options = []
    for parameter in parameters:
        name = parameter.name
        default = parameter.default
        if isinstance(default, BaseMove):
            default = int(default)  # a stored run knows the parameter by its number
        is_variadic = parameter.kind in (Parameter.VAR_KEYWORD, Parameter.VAR_POSITIONAL)
        if default is Parameter.empty and not is_variadic:
            raise InputError(f"The parameter {name} of the bot {bot_name} needs a default, as in {name}=25.")
        if isinstance(default, bool | str):
            options.append(Option(name, default, meaning=""))
        elif isinstance(default, int | float):
            is_whole = parameter.annotation in (int, "int")
            options.append(Option(name, default, meaning="", span=_ANY_NUMBER, whole=is_whole))
    return tuple(options)


def _after_view(function: Callable[..., object], bot_name: str) -> list[Parameter]:
    try:
        _view, *parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        raise InputError(f"The bot {bot_name} must take the view as its first argument, as in decide(view).") from None
    return parameters


def _of_class(new_instance: Callable[..., object], bot_name: str) -> list[Parameter]:
    """A class has the parameters of its `__init__`."""
    if deciding_method(class_of(new_instance) or object) is None:
        raise InputError(f"The class {bot_name} needs a method decide(self, view) that returns a move.")
    try:
        return list(inspect.signature(new_instance).parameters.values())
    except ValueError:
        return []  # it has the `__init__` of one of Python's own types
