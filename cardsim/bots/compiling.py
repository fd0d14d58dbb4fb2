"""Compiles a user's function with numba, or says why that cannot be done."""

import re
import warnings
from collections.abc import Callable, Sequence
from types import CellType, FunctionType

import numba

from cardsim.bots.sources import is_users_function, names_in
from cardsim.compiled.calls import Decide, compile_bot
from cardsim.compiled.jit import CFunction, without_compile_notice
from cardsim.compiled.views import BaseView
from cardsim.text.options import Value

_LONGEST_CAUSE = 160
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_PLACE_IN_USERS_FILE = re.compile(r'File "(?P<file>(?!.*cardsim/compiled)[^"]+)", line (?P<line>\d+)')


class NotCompilableError(Exception):
    """A bot cannot be compiled. The message says why."""


def compile_function(function: Callable[..., object], view: type[BaseView], arguments: Sequence[Value]) -> CFunction:
    """Compiles a bot for arguments of these types, or raises NotCompilableError."""
    if not isinstance(function, FunctionType):
        raise NotCompilableError("it is an object, not a plain function")
    are_positional = function.__code__.co_argcount == 1 + len(arguments)
    if not are_positional or any(isinstance(argument, str) for argument in arguments):
        raise NotCompilableError("not all of its parameters are positional, and numbers or true/false")
    try:
        with warnings.catch_warnings(action="ignore"), without_compile_notice():
            return compile_bot(_jitted_copy(function, {}), view, arguments)
    except Exception as error:
        raise NotCompilableError(_cause(error)) from None


def _jitted_copy(function: FunctionType, copies: dict[FunctionType, Decide]) -> Decide:
    """Returns a compiled copy of a function, which calls compiled copies of the user's other functions."""
    if function in copies:
        return copies[function]

    def compiled_if_users(value: object) -> object:
        return _jitted_copy(value, copies) if is_users_function(value) else value

    original_cells = function.__closure__ or ()
    cells = tuple(CellType() for _ in original_cells)
    scope = dict(function.__globals__)
    copy = FunctionType(function.__code__, scope, function.__name__, function.__defaults__, cells)
    copy.__module__ = "cardsim_bot"
    is_the_bot_itself = not copies
    # Checked indices make it fail where Python would.
    copies[function] = numba.njit(boundscheck=True, forceinline=is_the_bot_itself)(copy)

    # The scope is filled last, so that functions that call each other find their copies.
    for name in names_in(function.__code__):
        if name in function.__globals__:
            scope[name] = compiled_if_users(function.__globals__[name])
    for cell, original in zip(cells, original_cells, strict=True):
        cell.cell_contents = compiled_if_users(original.cell_contents)
    return copies[function]


def _cause(error: Exception) -> str:
    """Returns the line of numba's long message that names the cause, with the place in the user's file."""
    text = _COLOUR_CODE.sub("", str(error))
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("Failed in")]
    cause = lines[0] if lines else type(error).__name__
    place = _PLACE_IN_USERS_FILE.search(text)
    where = f" at line {place['line']} of {place['file']}" if place else ""
    return f"numba says “{cause[:_LONGEST_CAUSE].rstrip('.:')}”{where}"
