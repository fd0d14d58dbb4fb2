"""What every game's view has, and how one class serves compiled code and plain Python alike."""

import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import (
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload_attribute,
    overload_method,
    register_model,
    type_callable,
)

from cardsim.compiled.memory import array_at
from cardsim.compiled.rng import child, uniform
from cardsim.compiled.words import Array, Record, wide

NOBODY = 255
MEMORY_SLOTS = 64

ViewClass = TypeVar("ViewClass", bound=type["BaseView"])


def shared_fields(lanes: int) -> list[tuple[Any, ...]]:
    """What every game's record of the seen holds."""
    return [
        ("luck", "i8", lanes),  # the key of the policies' random stream, which is not the dealer's
        ("game", "i4", lanes),
        ("rolls", "u4", lanes),  # random numbers drawn for the move in hand
        ("move", "u2", lanes),
        ("entrant", "u1", lanes),  # whose policy is to move, or NOBODY
    ]


class BaseView:
    """What a seat sees as it is about to move. A view is good for that one move."""

    __slots__ = ("_lane", "_seen")
    _layout: np.dtype[Any]

    def __init__(self, seen: Record, lane: int) -> None:
        self._seen, self._lane = seen, lane

    @property
    def seat(self) -> int:
        raise NotImplementedError

    @property
    def _moment(self) -> int:
        """A number that no other decision of this game has."""
        raise NotImplementedError

    def _roll(self) -> int:
        """The next word of this decision's random stream."""
        rolls = self._seen.rolls[self._lane]
        self._seen.rolls[self._lane] = rolls + 1
        return child(self._seen.luck[self._lane], (self._moment << 24) + wide(rolls))

    def random(self) -> float:
        """A random number from 0 up to 1, from a stream that the seed fixes and the deals never touch."""
        return uniform(self._roll())

    @property
    def memory(self) -> Array:
        """64 numbers that are this seat's to keep notes in. Each game starts them at zero."""
        place = wide(self._seen.game[self._lane]) * wide(self._seen.seats) + self.seat - 1
        return array_at(wide(self._seen.memory) + 8 * MEMORY_SLOTS * place, MEMORY_SLOTS, np.float64)


def compiled_view(view_class: ViewClass) -> ViewClass:
    """Lets compiled code make and read a view, through the very properties and methods that Python uses."""
    kind_class = type(f"{view_class.__module__}.View", (types.Type,), {})
    kind = kind_class(name=kind_class.__name__)
    members = [("seen", numba.from_dtype(view_class._layout)), ("lane", types.uint64)]
    register_model(kind_class)(lambda manager, kind: models.StructModel(manager, kind, members))
    make_attribute_wrapper(kind_class, "seen", "_seen")
    make_attribute_wrapper(kind_class, "lane", "_lane")
    type_callable(view_class)(lambda context: lambda seen, lane: kind)

    def construct(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        view = cgutils.create_struct_proxy(kind)(context, builder)
        view.seen, view.lane = values[0], context.cast(builder, values[1], signature.args[1], types.uint64)
        return view._getvalue()

    lower_builtin(view_class, types.Record, types.Integer)(construct)
    for name, member in (vars(BaseView) | vars(view_class)).items():
        if isinstance(member, property):
            overload_attribute(kind_class, name, **_INLINED)(_offering(member.fget))
        elif isinstance(member, FunctionType) and not name.startswith("__"):
            overload_method(kind_class, name, **_INLINED)(_offering(member))
    return view_class


_INLINED = {"strict": False, "jit_options": {"forceinline": True}}


def _offering(function: Any) -> Callable[..., Any]:
    def offer(*kinds: Any, **named: Any) -> Any:
        return function

    offer.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    return offer


class LiveFields:
    """A record's fields as attributes for a plain Python view. numpy's own would take `round` for a method."""

    def __init__(self, record: Record) -> None:
        self._record = record

    def __getattr__(self, name: str) -> Any:
        field = self._record[name]
        if isinstance(field, np.ndarray):
            setattr(self, name, field)  # a window on the record, so it stays true
            return field
        return field if isinstance(field, np.bool_) else field.item()  # `~` negates only numpy's truths
