"""Lets compiled code use two kinds of Python class: a view of one lane, and an integer."""

import inspect
import sys
from collections import ChainMap
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar

import numba
from numba import types
from numba.extending import (
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload_attribute,
    overload_method,
    register_model,
    type_callable,
)

from cardsim.compiled.pipeline import InlinePipeline

ClassT = TypeVar("ClassT", bound=type)

# A bot that uses one of these members of a view cannot be compiled.
ONLY_IN_PLAIN_PYTHON = ("rules", "as_dict", "guess")
_INLINED = {"strict": False, "jit_options": {"forceinline": True, "pipeline_class": InlinePipeline}}


def compiled_view(view_class: ClassT) -> ClassT:
    """Lets compiled code make and read a view, through the same properties and methods that Python uses."""
    numba_class = _register_type(view_class)
    members = ChainMap(*(dict(vars(each)) for each in view_class.__mro__))
    for name, member in members.items():
        if name in ONLY_IN_PLAIN_PYTHON:
            continue
        if isinstance(member, property):
            overload_attribute(numba_class, name, **_INLINED)(overload_with(member.fget))
        elif isinstance(member, FunctionType) and not name.startswith("__"):
            overload_method(numba_class, name, **_INLINED)(overload_with(member))
    return view_class


def _register_type(view_class: Any) -> type:
    """Teaches numba a view as a pair of the seen state and a lane. Returns the class of its numba type."""
    numba_class = type(f"{view_class.__module__}.{view_class.__qualname__}", (types.Type,), {})
    numba_type = numba_class(name=numba_class.__name__)
    view_class._numba_type = numba_type
    members = [("seen", numba.from_dtype(view_class._layout)), ("lane", types.uint64)]
    register_model(numba_class)(lambda manager, kind: models.StructModel(manager, kind, members))
    make_attribute_wrapper(numba_class, "seen", "_seen")
    make_attribute_wrapper(numba_class, "lane", "_lane")

    def emit_view(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        view = context.make_helper(builder, numba_type)
        view.seen = values[0]
        view.lane = context.cast(builder, values[1], signature.args[1], types.uint64)
        return view._getvalue()

    type_callable(view_class)(lambda context: lambda seen, lane: numba_type)
    lower_builtin(view_class, types.Record, types.Integer)(emit_view)
    return numba_class


def overload_with(function: Any) -> Callable[..., Any]:
    """Returns a numba overload that answers every call with `function`."""

    def overload(*argument_types: Any, **named_types: Any) -> Any:
        return function

    overload.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    return overload


def compiled_as_integer(move_class: ClassT) -> ClassT:
    """Lets compiled code call the class with a number. That gives the number itself."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.cast(builder, values[0], signature.args[0], types.int64)

    type_callable(move_class)(lambda context: lambda number: types.int64)
    lower_builtin(move_class, types.Integer)(emit)
    return move_class


def is_printed_into_code() -> bool:
    """Tells the `__str__` of such an integer whether llvmlite is its caller."""
    return sys._getframe(2).f_globals.get("__name__") == "llvmlite.ir.types"
