"""A class as a bot. Each seat of each game gets an instance of its own, which is asked for that seat's moves."""

from collections.abc import Callable
from functools import partial

from cardsim.core.bot_memory import memory_at
from cardsim.core.view import BaseView

# The method that takes the view is the first of these that the class has.
_METHODS = ("decide", "__call__")


def class_of(bot: object) -> type | None:
    """Returns the class of a class bot, which may have come as a `partial` with some parameters set."""
    inner = bot.func if isinstance(bot, partial) else bot
    return inner if isinstance(inner, type) else None


def deciding_method(kind: type) -> str | None:
    """Returns the name of the method that takes the view, or None if the class has none."""
    return next((name for name in _METHODS if any(name in vars(base) for base in kind.__mro__)), None)


def ask_instance(new_instance: Callable[[], object], method: str, view: BaseView) -> object:
    instance = memory_at(view._seen.memory).object_of(view._place, new_instance)
    return getattr(instance, method)(view)
