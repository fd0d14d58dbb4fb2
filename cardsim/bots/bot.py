"""A user's function as a policy. It is compiled if numba can do that, and runs as plain Python if not."""

import hashlib
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, cast

from cardsim.bots.compiling import NotCompilableError, check_indices_in, compile_function
from cardsim.bots.errors import describe_error
from cardsim.bots.installed import digest_as_imported, files_digest
from cardsim.bots.late_imports import LateImports
from cardsim.bots.own_code import USERS_CODE, OwnCode, package_of, unwrapped
from cardsim.bots.parameters import read_parameters
from cardsim.bots.sources import Sources
from cardsim.compiled.calls import FAULT
from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import CFunction
from cardsim.compiled.python_calls import PlainView, PythonCallback, Turn, as_move, plain_view_class, save_memory
from cardsim.compiled.views import BaseView
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Arguments, BotFamily
from cardsim.errors import InputError, quoted
from cardsim.text.log import note
from cardsim.text.options import Settings, Value

_COMPILED_COST = 4
_INTERPRETED_COST = 2000


class BotFile(NamedTuple):
    """The file that a bot was loaded from."""

    label: str  # as in FILE.py:FUNCTION
    digest: str
    folder: Path | None
    helpers: Mapping[str, ModuleType]  # the user's modules that it imported


_NO_FILE = BotFile(label="", digest="", folder=None, helpers={})


class Bot(BotFamily):
    """A function, or a callable object, that takes a view and returns a move."""

    def __init__(self, function: Callable[..., object], file: BotFile = _NO_FILE) -> None:
        # A function that the user has compiled with numba is compiled again, from its Python source.
        self._function: Callable[..., object] = getattr(function, "py_func", function)
        self.name = _name_of(self._function)
        self._label = file.label or self.name
        self.options = read_parameters(self._function, self.name)
        self.reveals_hand = True
        self.is_interpreted = False
        self.python_reason = ""  # why it is interpreted
        self.last_fault = None
        self.has_used_memory = False
        # `cardsim.bots.checking` sets these three.
        self.is_miscompiled = False
        self.is_repeatable = True
        self.checked_tables: set[Hashable] = set()
        self._code: dict[Hashable, CFunction] = {}

        roots = (file.digest, self._function, *filter(USERS_CODE.has_module, file.helpers.values()))
        sources = Sources(self._own_code, *roots)
        check_indices_in(sources.jitted_functions)
        self.users_modules = list(sources.users_modules.values())  # which a cluster's workers need too
        self._late_imports = LateImports(sources.late_imports, file.folder, file.helpers)
        self._own_package_digest = self._digest_of_own_package()
        self.fingerprint = f"bot@{_whole_digest(sources, self._late_imports)}"
        # Release 1.0.0 looked into nothing that is installed.
        sources_in_1_0 = sources if self._own_code == USERS_CODE else Sources(USERS_CODE, *roots)
        self._fingerprint_in_1_0 = f"bot@{sources_in_1_0.digest}"

    @cached_property
    def _own_code(self) -> OwnCode:
        return OwnCode.of(self._function)

    # On a cluster

    def __getstate__(self) -> dict[str, object]:
        state: dict[str, object] = vars(self) | {"_code": {}, "last_fault": None, "users_modules": []}
        state.pop("_own_code", None)  # a worker has its packages in other places
        return state

    def ready_on_worker(self) -> None:
        """Raises InputError if the bot is installed, and this machine has another version of it."""
        if self._digest_of_own_package() != self._own_package_digest:
            package = package_of(unwrapped(self._function))
            raise InputError(f"A worker has another version of {package}. Install the same one on all machines.")
        check_indices_in(Sources(self._own_code, self._function).jitted_functions)

    def _digest_of_own_package(self) -> str:
        return files_digest(package_of(unwrapped(self._function)))

    # As a policy

    def arguments(self, settings: Settings, rules: Rules) -> Arguments:
        """Returns the settings in the function's order. One whose default is a float is always a float."""
        return tuple(
            float(settings[option.name]) if isinstance(option.default, float) else settings[option.name]
            for option in self.options
        )

    def source_digests(self, arguments: Arguments) -> list[str]:
        return [self.fingerprint, self._fingerprint_in_1_0]

    def is_vectorised(self, arguments: Arguments) -> bool:
        return False

    def cost(self, arguments: Arguments) -> int:
        return _INTERPRETED_COST if self.is_interpreted else _COMPILED_COST

    def code_address(self, game: Game, arguments: Sequence[Value]) -> Address:
        # Compiled code serves all arguments of the same types.
        key = (game.name, *map(type, arguments))
        if not self.is_interpreted and key not in self._code:
            try:
                self._code[key] = compile_function(self._function, self._own_code, game.load_view(), arguments)
            except NotCompilableError as cause:
                self.use_python(f"it cannot be compiled: {cause}")
        return self.python_address(game, arguments) if self.is_interpreted else self._code[key].address

    # In plain Python

    def use_python(self, reason: str) -> None:
        if not self.is_interpreted:
            self.is_interpreted = True
            self.python_reason = reason
            note(f"The bot {self._label} runs as plain Python, since {reason}.")

    def python_address(self, game: Game, arguments: Sequence[Value]) -> Address:
        # A callback holds its arguments itself.
        key = (game.name, repr(list(arguments)))
        if key not in self._code:
            by_name = {option.name: value for option, value in zip(self.options, arguments, strict=True)}
            decide = partial(self._function, **by_name)
            view = plain_view_class(cast(type, game.load_view()))
            self._code[key] = PythonCallback(partial(self._fill_in_moves, decide, view), view)
        return self._code[key].address

    def _fill_in_moves(self, decide: Callable[[BaseView], object], view: type[PlainView], turn: Turn) -> None:
        """Asks for each lane's move, and stops at the first fault."""
        with self._late_imports.importable():
            for lane in turn.lanes:
                move = self._ask(decide, view(turn.seen, lane))
                if move == FAULT:
                    return
                turn.seen.move[lane] = move

    def _ask(self, decide: Callable[[BaseView], object], view: PlainView) -> int:
        """Returns a move, or else notes what went wrong and returns FAULT."""
        try:
            returned = decide(view)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.last_fault = f"raised {describe_error(error, self._own_code)}"
            return FAULT
        if save_memory(view):
            self.has_used_memory = True
        move = as_move(returned)
        if move == FAULT:
            self.last_fault = f"returned {quoted(returned)}, which is no move of its game's view module"
        return move


def _name_of(function: Callable[..., object]) -> str:
    inner = function.func if isinstance(function, partial) else function
    return re.sub(r"\W", "", getattr(inner, "__name__", type(inner).__name__))


def _whole_digest(sources: Sources, late_imports: LateImports) -> str:
    """Returns a hash of a bot's own code and data, of what it imports later, and of the installed packages it uses."""
    packages = sorted(sources.packages | late_imports.other_packages)
    others = late_imports.digest + "".join(map(digest_as_imported, packages))
    return hashlib.sha256((sources.digest + others).encode()).hexdigest()[:16] if others else sources.digest
