"""A user's function as a policy. It is compiled if numba can do that, and runs as plain Python if not."""

import re
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from types import ModuleType

from cardsim.bots.compiling import NotCompilableError, compile_function
from cardsim.bots.parameters import read_parameters
from cardsim.bots.sources import Sources
from cardsim.compiled.calls import FAULT, PythonCallback, as_move
from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import CFunction
from cardsim.compiled.views import BaseView
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Arguments, BotFamily
from cardsim.errors import quoted
from cardsim.text.log import note
from cardsim.text.options import Settings, Value

_COMPILED_COST = 4
_INTERPRETED_COST = 2000


class Bot(BotFamily):
    """A function, or a callable object, that takes a view and returns a move."""

    def __init__(
        self, function: Callable[..., object], file_digest: str = "", helpers: Sequence[ModuleType] = ()
    ) -> None:
        """For a bot from a file, `file_digest` is the hash of that file, and `helpers` are the modules it imported."""
        # A function that the user has compiled with numba is compiled again, from its Python source.
        self._function: Callable[..., object] = getattr(function, "py_func", function)
        self.name = _name_of(self._function)
        self.options = read_parameters(self._function, self.name)
        self.reveals_hand = True
        self.is_interpreted = False
        self.last_error = None
        self._code: dict[object, CFunction] = {}

        sources = Sources(file_digest, self._function, *helpers)
        self.fingerprint = f"bot@{sources.digest}"
        self.own_modules = list(sources.own_modules.values())
        self.uses_memory = bool({"memory", "getattr"} & sources.names)
        if _draws_own_random_numbers(sources):
            note(f"The bot {self.name} seems to draw random numbers of its own. Only view.random() follows the seed.")

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_code": {}, "last_error": None, "own_modules": []}

    def arguments(self, settings: Settings, rules: Rules) -> Arguments:
        return self._values(settings)

    def source_digest(self, arguments: Arguments) -> str:
        return self.fingerprint

    def is_vectorised(self, arguments: Arguments) -> bool:
        return False

    def cost(self, arguments: Arguments) -> int:
        return _INTERPRETED_COST if self.is_interpreted else _COMPILED_COST

    def code_address(self, game: Game, arguments: Sequence[Value]) -> Address:
        if not self.is_interpreted:
            try:
                return self._compiled(game, arguments).address
            except NotCompilableError as cause:
                self.is_interpreted = True
                note(
                    f"The bot {self.name} cannot be compiled, and runs as plain Python with the same results: {cause}."
                )
        return self._interpreted(game, arguments).address

    def explain_fault(self, view: BaseView, settings: Settings) -> str | None:
        if isinstance(self.last_error, KeyboardInterrupt):
            self.last_error = None
            raise KeyboardInterrupt
        try:
            returned = self._function(view, **self._by_name(self._values(settings)))
        except (Exception, SystemExit) as error:
            return f"raised {type(error).__name__}{_place_in_bot(error)}: {error}"
        if as_move(returned) == FAULT:
            return f"returned {quoted(returned)}, which is no move. Return one of the moves in its game's view module."
        return None

    def _values(self, settings: Settings) -> tuple[Value, ...]:
        """Returns the settings in the function's order. One whose default is a float is always a float."""
        return tuple(
            float(settings[option.name]) if isinstance(option.default, float) else settings[option.name]
            for option in self.options
        )

    def _by_name(self, arguments: Sequence[Value]) -> dict[str, Value]:
        return {option.name: value for option, value in zip(self.options, arguments, strict=True)}

    def _compiled(self, game: Game, arguments: Sequence[Value]) -> CFunction:
        """Compiled code serves all arguments of the same types."""
        key = (game.name, *map(type, arguments))
        if key not in self._code:
            self._code[key] = compile_function(self._function, game.load_view(), arguments)
        return self._code[key]

    def _interpreted(self, game: Game, arguments: Sequence[Value]) -> CFunction:
        """A callback holds its arguments itself."""
        key = (game.name, repr(arguments))
        if key not in self._code:
            self._code[key] = PythonCallback(partial(self._call, self._by_name(arguments)), game.load_view())
        return self._code[key]

    def _call(self, settings: Settings, view: BaseView) -> object:
        try:
            return self._function(view, **settings)
        except BaseException as error:
            self.last_error = error
            raise


def _name_of(function: Callable[..., object]) -> str:
    inner = function.func if isinstance(function, partial) else function
    return re.sub(r"\W", "", getattr(inner, "__name__", type(inner).__name__))


def _draws_own_random_numbers(sources: Sources) -> bool:
    uses_numpy_random = "random" in sources.names and bool({"rand", "randint", "default_rng"} & sources.names)
    return "random" in sources.module_names or uses_numpy_random


def _place_in_bot(error: BaseException) -> str:
    """Returns the innermost line of a traceback that lies outside the games' own code, in words."""
    _our_call, *frames = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in frames if "/cardsim/games/" not in frame.filename]
    return f" on line {frames[-1].lineno} of {frames[-1].filename}" if frames else ""
