"""A user's function as a policy: compiled if numba can, and plain Python if not."""

import ctypes
import inspect
import re
import traceback
import warnings
from collections.abc import Sequence
from functools import partial
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba

from cardsim.bots.sources import Sources, is_users_function, names_in
from cardsim.compiled.calls import FAULT, as_move, compile_bot, interpret_bot
from cardsim.compiled.jit import unannounced
from cardsim.compiled.views import BaseView
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Arguments, compile_lock
from cardsim.errors import InputError, quoted
from cardsim.text.log import note
from cardsim.text.options import Option

_PYTHON_COST = 2000


class Bot:
    telling = True

    def __init__(self, function: Any, source_digest: str = "", helpers: Sequence[ModuleType] = ()) -> None:
        self.function = getattr(function, "py_func", function)
        inner = self.function.func if isinstance(self.function, partial) else self.function
        self.name = re.sub(r"\W", "", getattr(inner, "__name__", type(inner).__name__))
        self.options = _parameters(self.function, self.name)
        sources = Sources(source_digest, self.function, *helpers)
        self.fingerprint = f"bot@{sources.digest}"
        self.modules = list(sources.own_modules.values())  # to send along to a cluster's workers
        self.uses_memory = bool({"memory", "getattr"} & sources.names)
        if "random" in sources.modules or (
            {"random"} <= sources.names and {"rand", "randint", "default_rng"} & sources.names
        ):
            note(f"The bot {self.name} seems to draw random numbers of its own. Only view.random() follows the seed.")
        self.why_slow: str | None = None
        self.last_error: BaseException | None = None
        self._code: dict[object, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_code": {}, "last_error": None, "modules": []}

    @property
    def cost(self) -> int:
        return _PYTHON_COST if self.why_slow else 4

    def source_digest(self, arguments: Arguments) -> str:
        return self.fingerprint

    def is_plain(self, arguments: Arguments) -> bool:
        return False

    def arguments(self, settings: dict[str, Any], rules: Rules) -> Arguments:
        return tuple(
            float(settings[each.name]) if isinstance(each.default, float) else settings[each.name]
            for each in self.options
        )

    def address(self, game: Game, arguments: Arguments) -> int:
        view, kinds = game.part("view").View, (game.name, *map(type, arguments))
        with compile_lock:
            if kinds not in self._code and not self.why_slow:
                self._compile(kinds, view, arguments)
            if not self.why_slow:
                return int(self._code[kinds].address)
            key = (game.name, repr(arguments))
            if key not in self._code:
                self._code[key] = interpret_bot(partial(self._call, self._named(arguments)), view)
            return ctypes.cast(self._code[key], ctypes.c_void_p).value or 0

    def _named(self, arguments: Arguments) -> dict[str, Any]:
        return {option.name: value for option, value in zip(self.options, arguments, strict=True)}

    def _call(self, settings: dict[str, Any], view: BaseView) -> object:
        try:
            return self.function(view, **settings)
        except BaseException as error:
            self.last_error = error
            raise

    def _compile(self, kinds: object, view: type[BaseView], arguments: Arguments) -> None:
        if not isinstance(self.function, FunctionType):
            self.why_slow = "it is an object, not a plain function"
        elif self.function.__code__.co_argcount != 1 + len(arguments) or any(
            isinstance(each, str) for each in arguments
        ):
            self.why_slow = "not all of its parameters are positional, and numbers or true/false"
        else:
            try:
                with warnings.catch_warnings(action="ignore"), unannounced():
                    self._code[kinds] = compile_bot(_jitted(self.function, {}), view, arguments)
            except Exception as error:
                self.why_slow = _reason(error)
        if self.why_slow:
            note(
                f"The bot {self.name} cannot be compiled, and runs as plain "
                f"Python with the same results: {self.why_slow}."
            )

    def explain(self, view: BaseView, settings: dict[str, Any]) -> str | None:
        """What goes wrong as Python asks the bot for this move, or None if it does return a move."""
        if isinstance(self.last_error, KeyboardInterrupt):
            self.last_error = None
            raise KeyboardInterrupt
        try:
            returned = self.function(view, **self._named(self.arguments(settings, {})))
        except (Exception, SystemExit) as error:
            frames = [
                frame
                for frame in traceback.extract_tb(error.__traceback__)[1:]
                if "/cardsim/games/" not in frame.filename
            ]
            where = f" on line {frames[-1].lineno} of {frames[-1].filename}" if frames else ""
            return f"raised {type(error).__name__}{where}: {error}"
        if as_move(returned) == FAULT:
            return f"returned {quoted(returned)}, which is no move. Return one of the moves in its game's view module."
        return None


def _parameters(function: Any, name: str) -> tuple[Option, ...]:
    try:
        _view, *rest = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        raise InputError(f"The bot {name} must take the view as its first argument, as in decide(view).") from None
    if inspect.isclass(function):
        raise InputError(f"{name} is a class. Give a function of the view, or an instance that can be called with it.")
    options = []
    for parameter in rest:
        if parameter.default is parameter.empty and parameter.kind not in (
            parameter.VAR_KEYWORD,
            parameter.VAR_POSITIONAL,
        ):
            raise InputError(
                f"The parameter {parameter.name} of the bot {name} needs a default, as in {parameter.name}=25."
            )
        if isinstance(parameter.default, bool | str):
            options.append(Option(parameter.name, parameter.default, ""))
        elif isinstance(parameter.default, int | float):
            options.append(
                Option(
                    parameter.name,
                    parameter.default,
                    "",
                    span=(-1e15, 1e15),
                    whole=parameter.annotation in (int, "int"),
                )
            )
    return tuple(options)


def _jitted(function: FunctionType, done: dict[FunctionType, Any]) -> Any:
    """A compiled copy of a function, which calls compiled copies of the user's other functions."""

    def twin(value: Any) -> Any:
        return _jitted(value, done) if is_users_function(value) else value

    if function not in done:
        scope, cells = dict(function.__globals__), tuple(CellType() for _ in function.__closure__ or ())
        copy = FunctionType(function.__code__, scope, function.__name__, function.__defaults__, cells)
        copy.__module__ = "cardsim_bot"
        # Checked indices make it fail where Python would.
        done[function] = numba.njit(boundscheck=True, forceinline=not done)(copy)
        scope.update({name: twin(scope[name]) for name in names_in(function.__code__) if name in scope})
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = twin(original.cell_contents)
    return done[function]


def _reason(error: Exception) -> str:
    """The line of numba's long message that names the cause, with the place in the user's file."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("Failed in")]
    place = re.search(r'File "((?!.*cardsim/compiled)[^"]+)", line (\d+)', text)
    cause = (lines[0] if lines else type(error).__name__)[:160].rstrip(".:")
    return f"numba says “{cause}”" + (f" at line {place[2]} of {place[1]}" if place else "")
