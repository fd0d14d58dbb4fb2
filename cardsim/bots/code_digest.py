"""Hashes all that numba builds into a bot's compiled code, so that the code can be kept for later runs.

Stale code must never run. So this module lists the kinds of value that it can describe in full, and a bot that reaches
any other kind gets no digest. `sources` has the opposite task: it must give some digest for every bot.
"""

import builtins
import hashlib
import sys
from types import CodeType, EllipsisType, FunctionType, ModuleType

import numpy as np

from cardsim.bots.bytecode import dotted_globals_in
from cardsim.bots.own_code import OwnCode, package_of
from cardsim.compiled.overloads import has_foreign_overloads
from cardsim.core.view import BaseMove

# The cache is named after the versions of these, so their functions are known by name.
_KNOWN_PACKAGES = {"builtins", "math", "numpy", "cardsim"}
_PLAIN_TYPES = (type(None), EllipsisType, bool, int, float, complex, str, bytes)
_NUMBER_KINDS = "biufc"  # as numpy names them


class _UnknownValueError(Exception):
    """A bot reaches a value that cannot be described in full."""


def code_digest(function: FunctionType, own_code: OwnCode, *context: str) -> str | None:
    """Returns the hash of a bot and its context, or None if that could miss a change. The bot must not be recursive."""
    if has_foreign_overloads():
        return None
    try:
        description = _describe(function, own_code)
    except _UnknownValueError:
        return None
    return hashlib.sha256(repr((description, context)).encode()).hexdigest()[:32]


def _describe(value: object, own_code: OwnCode) -> object:
    """Returns plain data that differs for any two values that would give different code."""
    if type(value) in _PLAIN_TYPES:
        return value
    if isinstance(value, BaseMove):
        return int(value)
    if isinstance(value, np.generic | np.ndarray):
        return _describe_numbers(value)
    if isinstance(value, tuple):
        return "tuple", getattr(value, "_fields", None), [_describe(member, own_code) for member in value]
    if isinstance(value, frozenset):
        return "set", sorted(repr(_describe(member, own_code)) for member in value)
    if isinstance(value, slice):
        return "slice", _describe((value.start, value.stop, value.step), own_code)
    if isinstance(value, CodeType):
        return _describe_code(value, own_code)
    if own_code.has_function(value):
        return _describe_function(value, own_code)
    return _describe_by_name(value)


def _describe_numbers(numbers: np.generic | np.ndarray) -> object:
    if numbers.dtype.kind not in _NUMBER_KINDS or package_of(type(numbers)) != "numpy":
        raise _UnknownValueError
    content = hashlib.sha256(np.asarray(numbers).tobytes()).hexdigest()
    return type(numbers).__name__, numbers.dtype.str, numbers.shape, numbers.strides, content


def _describe_code(code: CodeType, own_code: OwnCode) -> object:
    arguments = (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags)
    names = (code.co_names, code.co_varnames, code.co_cellvars, code.co_freevars)
    return "code", code.co_code, code.co_exceptiontable, arguments, names, _describe(code.co_consts, own_code)


def _describe_function(function: FunctionType, own_code: OwnCode) -> object:
    reached = tuple(_look_up(names, function) for names in dotted_globals_in(function.__code__))
    enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
    keyword_defaults = tuple((function.__kwdefaults__ or {}).items())
    parts = (function.__code__, function.__defaults__, keyword_defaults, reached, enclosed)
    return "function", _describe(parts, own_code)


def _look_up(names: list[str], function: FunctionType) -> object:
    """Returns what a dotted name stands for, as far as it leads through modules."""
    first, *attributes = names
    scope = function.__globals__ if first in function.__globals__ else vars(builtins)
    try:
        value = scope[first]
        for attribute in attributes:
            if isinstance(value, ModuleType):
                value = getattr(value, attribute)
    except (KeyError, AttributeError):
        raise _UnknownValueError from None
    return value


def _describe_by_name(value: object) -> object:
    """Describes a function or a class of a known package. A module is refused, since any of it could be read."""
    module = getattr(value, "__module__", None) or ""
    name = getattr(value, "__name__", "")
    is_known = package_of(value) in _KNOWN_PACKAGES and getattr(sys.modules.get(module), name, None) is value
    if not is_known or not callable(value):
        raise _UnknownValueError
    if value is print:
        raise _UnknownValueError  # its code needs objects of the process that compiled it
    return "named", module, name
