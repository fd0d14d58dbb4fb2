"""Compiles a user's function with numba, or says why that cannot be done."""

import sys
import warnings
from collections.abc import Callable, Sequence
from types import CellType, FunctionType, ModuleType

import numba

from cardsim.bots.own_code import OwnCode, global_names_in, imports_in, names_in, unwrapped
from cardsim.bots.sources import Sources
from cardsim.compiled.bot_code import MoveAsTextError, cause_of, jit_for_bot
from cardsim.compiled.classes import ONLY_IN_PLAIN_PYTHON
from cardsim.compiled.jit import CFunction, Function, without_compile_notice
from cardsim.core.calls import compile_bot
from cardsim.core.policy import Decide
from cardsim.core.view import BaseView
from cardsim.text.options import Value

_REASON_NOT_TO_COMPILE = "_cardsim_reason_not_to_compile"
# A bot's code is kept only if it uses no other library. The cache is named after the versions of those that compile.
_CACHED_LIBRARIES = {*sys.stdlib_module_names, "cardsim", "cloudpickle", "numpy"}


class NotCompilableError(Exception):
    """A bot cannot be compiled. The message says why."""


def only_in_python(function: Function, reason: str) -> Function:
    """Marks a bot of our own making, so that no time goes into trying to compile it."""
    setattr(function, _REASON_NOT_TO_COMPILE, reason)
    return function


def compile_function(
    function: Callable[..., object], own_code: OwnCode, view: type[BaseView], arguments: Sequence[Value]
) -> CFunction:
    """Compiles a bot for arguments of these types, or raises NotCompilableError."""
    if reason := getattr(function, "__dict__", {}).get(_REASON_NOT_TO_COMPILE):
        raise NotCompilableError(reason)
    if isinstance(unwrapped(function), type):
        raise NotCompilableError("it is a class")
    if not isinstance(function, FunctionType):
        raise NotCompilableError("it is an object, not a plain function")
    if function.__code__.co_argcount != 1 + len(arguments):
        raise NotCompilableError(
            "it has a parameter that is keyword-only, or whose default is no number or truth value"
        )
    for name, argument in zip(function.__code__.co_varnames[1:], arguments, strict=False):
        if isinstance(argument, str):
            raise NotCompilableError(f"its parameter {name} is text")
        if isinstance(argument, int) and not -(2**63) <= argument < 2**63:
            raise NotCompilableError(f"its parameter {name} is an integer past 64 bits")
    if numba.config.BOUNDSCHECK == 0:
        raise NotCompilableError("NUMBA_BOUNDSCHECK=0 would leave its indices unchecked")
    try:
        with warnings.catch_warnings(action="ignore"), without_compile_notice():
            decide = _Copier(own_code).jitted_copy(function)
            return compile_bot(decide, view, arguments, _cache_key(function, own_code, view, arguments))
    except (NotCompilableError, MoveAsTextError) as error:
        raise NotCompilableError(str(error)) from None
    except Exception as error:
        raise NotCompilableError(_use_of_python_view(function) or cause_of(error)) from None


def _cache_key(function: FunctionType, own_code: OwnCode, view: type, arguments: Sequence[Value]) -> str | None:
    """Returns a hash of the bot as it is now, or None if its code must not be kept for later runs."""
    sources = Sources(own_code, function, view, *map(type, arguments))
    # The code for `print` needs objects of the process that compiled it.
    can_be_kept = sources.libraries <= _CACHED_LIBRARIES and not (sources.unreadable or sources.prints)
    return sources.digest[:32] if can_be_kept else None


def _use_of_python_view(function: FunctionType) -> str:
    """Returns a plainer cause than numba's, if a function seems to use what a compiled view lacks."""
    attributes = set(names_in(function.__code__)) - set(global_names_in(function.__code__))
    used = [name for name in ONLY_IN_PLAIN_PYTHON if name in attributes]
    return f"it uses view.{used[0]}, which only plain Python has" if used else ""


class _Copier:
    """Makes compiled copies of a bot's functions, which call one another as the originals do."""

    def __init__(self, own_code: OwnCode) -> None:
        self._own_code = own_code
        self._copies: dict[FunctionType, Decide] = {}
        self._callers: list[FunctionType] = []  # of the function that is being copied

    def jitted_copy(self, function: FunctionType) -> Decide:
        if function not in self._copies:
            if imports_in(function.__code__):
                raise NotCompilableError(f"{function.__name__} has an import inside it, and not at the top of its file")
            self._refuse_unsafe(function)
            self._callers.append(function)
            copy = self._plain_copy(function)
            self._callers.pop()
            self._copies[function] = jit_for_bot(copy, is_the_bot_itself=not self._callers)
        return self._copies[function]

    def _refuse_unsafe(self, function: FunctionType) -> None:
        """Refuses what raises an exception in Python, but could end the whole process once it is compiled."""
        if function in self._callers:
            raise NotCompilableError(f"{function.__name__} is recursive, and compiled code has no limit on the depth")
        if "flat" in names_in(function.__code__) and "flat" not in global_names_in(function.__code__):
            raise NotCompilableError(f"{function.__name__} uses .flat, whose indices compiled code does not check")

    def _plain_copy(self, function: FunctionType) -> FunctionType:
        attributes = names_in(function.__code__)
        scope = dict(function.__globals__)
        for name in global_names_in(function.__code__):
            if name in scope:
                scope[name] = self._stand_in(function.__globals__[name], attributes)
        cells = tuple(CellType(self._stand_in(cell.cell_contents, attributes)) for cell in function.__closure__ or ())
        copy = FunctionType(function.__code__, scope, function.__name__, function.__defaults__, cells)
        copy.__module__ = "cardsim_bot"
        return copy

    def _stand_in(self, value: object, attributes: Sequence[str], outer: Sequence[ModuleType] = ()) -> object:
        """Returns what compiled code uses in place of a value, which it reaches through the `outer` modules.

        Of a module, it reads at most these attributes.
        """
        if self._own_code.has_function(value):
            return self.jitted_copy(value)
        if not self._own_code.has_module(value) or value in outer:
            return value
        module = ModuleType(value.__name__)
        for name in vars(value).keys() & attributes:
            setattr(module, name, self._stand_in(vars(value)[name], attributes, [*outer, value]))
        return module
