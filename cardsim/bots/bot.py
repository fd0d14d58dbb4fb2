"""A user's function or class as a policy. It is compiled if numba can do that, and runs as plain Python if not."""

import hashlib
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from types import MethodType, ModuleType
from typing import NamedTuple

from cardsim.bots.checked_copies import CheckedCopies
from cardsim.bots.classes import ask_instance, class_of, deciding_method
from cardsim.bots.compiling import NotCompilableError, compile_function
from cardsim.bots.errors import describe_error
from cardsim.bots.installed import digest_as_imported, files_digest
from cardsim.bots.late_imports import LateImports
from cardsim.bots.own_code import USERS_CODE, OwnCode, package_of, unwrapped
from cardsim.bots.parameters import read_parameters
from cardsim.bots.plain_view import PlainView, plain_view_class, read_move, save_memory
from cardsim.bots.policy_cache import PolicyCache
from cardsim.bots.sources import Sources
from cardsim.compiled.datatypes import Address
from cardsim.compiled.fast_fields import fast_copy
from cardsim.compiled.jit import CFunction
from cardsim.core.bot_memory import BotMemory
from cardsim.core.calls import FAULT, PythonCallback, Turn
from cardsim.core.game import Game, Rules
from cardsim.core.policy import GAME_ENDED, ROUND_ENDED, Arguments, BotFamily, Ending, EndingError
from cardsim.core.view import BaseSeen, view_of
from cardsim.errors import InputError, quoted
from cardsim.text.options import Settings, Value


class Origin(NamedTuple):
    """What it takes to load a bot again."""

    working_folder: Path
    path: Path
    function_name: str


class BotFile(NamedTuple):
    """The file that a bot was loaded from."""

    label: str  # as in FILE.py:FUNCTION
    digest: str
    folder: Path | None
    helpers: Mapping[str, ModuleType]  # the user's modules that it imported
    origin: Origin | None = None


_NO_FILE = BotFile(label="", digest="", folder=None, helpers={})


class Bot(BotFamily):
    """A function, or a callable object, that takes a view and returns a move. Or a class of such objects."""

    def __init__(self, function: Callable[..., object], file: BotFile = _NO_FILE) -> None:
        # A function that the user has compiled with numba is compiled again, from its Python source.
        self._function: Callable[..., object] = getattr(function, "py_func", function)
        # Its caller may want to see what an object has gathered, so that stays in the caller's process.
        super().__init__(_name_of(self._function), can_leave_process=file is not _NO_FILE)
        self._label = file.label or self.name
        self.options = read_parameters(self._function, self.name)
        self.origin = file.origin
        self._code: dict[Hashable, CFunction] = {}
        self._policy_caches: list[PolicyCache] = []  # of the matches that it guesses

        roots = (file.digest, self._function, *filter(USERS_CODE.has_module, file.helpers.values()))
        sources = Sources(self._own_code, *roots)
        self._checked_copies = CheckedCopies(self._own_code, sources)
        self.users_modules = list(sources.users_modules.values())
        self.has_file_open_for_writing = sources.has_file_open_for_writing
        self._late_imports = LateImports(sources.late_imports, file.folder, file.helpers)
        self._own_package_digest = self._digest_of_own_package()
        whole_digest = _whole_digest(sources, self._late_imports)
        self.fingerprint = "bot@" + _short_hash(whole_digest + str(sources.repeats))
        # Release 1.0.0 looked into nothing that is installed.
        sources_in_1_0 = sources if self._own_code == USERS_CODE else Sources(USERS_CODE, *roots)
        self._fingerprints_in_older_runs = [f"bot@{whole_digest}", f"bot@{sources_in_1_0.digest}"]

    @property
    def label(self) -> str:
        return self._label

    @cached_property
    def _own_code(self) -> OwnCode:
        return OwnCode.of(self._function)

    # In another process

    def __getstate__(self) -> dict[str, object]:
        state: dict[str, object] = vars(self) | {
            "_code": {},
            "_checked_copies": None,
            "_policy_caches": [],
            "last_fault": None,
            "users_modules": [],
        }
        state.pop("_own_code", None)  # a worker has its packages in other places
        return state

    def ready_on_worker(self) -> None:
        """Raises InputError if the bot is installed, and this machine has another version of it."""
        if self._digest_of_own_package() != self._own_package_digest:
            package = package_of(unwrapped(self._function))
            raise InputError(f"A worker has another version of {package}. Install the same one on all machines.")
        self._checked_copies = CheckedCopies(self._own_code, Sources(self._own_code, self._function))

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
        return [self.fingerprint, *self._fingerprints_in_older_runs]

    def compiles(self, game: Game, arguments: Sequence[Value]) -> bool:
        key = _compiled_key(game, arguments)
        if self._hears_endings:
            self.use_python("it is told how rounds and games end")
        if not self.is_interpreted and key not in self._code:
            try:
                with self._checked_copies.in_use():
                    self._code[key] = compile_function(self._function, self._own_code, view_of(game), arguments)
            except NotCompilableError as cause:
                self.use_python(f"it cannot be compiled: {cause}")
        return not self.is_interpreted

    def code_address(self, game: Game, arguments: Sequence[Value]) -> Address:
        return self._code[_compiled_key(game, arguments)].address

    # In plain Python

    def python_address(self, game: Game, rules: Rules, arguments: Sequence[Value]) -> Address:
        # A callback holds its rules and arguments itself.
        key = (game.name, tuple(rules.items()), repr(list(arguments)))
        if key not in self._code:
            decide = self._with_arguments(arguments)
            if kind := class_of(self._function):
                decide = partial(ask_instance, decide, deciding_method(kind) or "")
                self.has_used_memory = True  # for its instances
            self._policy_caches.append(PolicyCache(game, rules))
            new_view = partial(plain_view_class(game), policies=self._policy_caches[-1])
            self._code[key] = PythonCallback(partial(self._fill_in_moves, decide, new_view), view_of(game))
        return self._code[key].address

    def _with_arguments(self, arguments: Sequence[Value]) -> Callable[..., object]:
        by_name = {option.name: value for option, value in zip(self.options, arguments, strict=True)}
        return partial(self._function, **by_name)

    def close(self) -> None:
        for policies in self._policy_caches:
            policies.close()

    def _fill_in_moves(
        self, decide: Callable[[PlainView], object], new_view: Callable[[BaseSeen, int], PlainView], turn: Turn
    ) -> None:
        """Asks for each lane's move, and stops at the first fault."""
        seen = fast_copy(turn.seen)
        try:
            with self._late_imports.importable(), self._checked_copies.in_use():
                for lane in turn.lanes:
                    move = self._ask(decide, new_view(seen, lane))
                    if move == FAULT:
                        return
                    turn.seen.move[lane] = move
        finally:
            seen.memory = 0  # a bot may have kept a view, and the memory is soon another game's

    def _ask(self, decide: Callable[[PlainView], object], view: PlainView) -> int:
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
        try:
            return read_move(returned, view)
        except InputError as error:
            why = f". {error}" if isinstance(returned, str) else ", which is no move of its game's view module"
            self.last_fault = f"returned {quoted(returned)}{why}"
            return FAULT

    # Endings

    def wants_endings(self, game: Game, rules: Rules) -> bool:
        return self._hears_endings

    @property
    def _hears_endings(self) -> bool:
        return any(callable(getattr(self._listener, name, None)) for name in (ROUND_ENDED, GAME_ENDED))

    @property
    def _listener(self) -> object:
        """The class, the object or the function that may have the methods for endings."""
        bot = unwrapped(self._function)
        return bot.__self__ if isinstance(bot, MethodType) else bot

    def tell(self, game: Game, rules: Rules, arguments: Sequence[Value], ending: Ending, memory: BotMemory) -> None:
        listener = self._listener
        if not callable(getattr(listener, ending.name, None)):
            return
        try:
            with self._late_imports.importable(), self._checked_copies.in_use():
                if class_of(self._function):
                    listener = memory.object_of(ending.place, self._with_arguments(arguments))
                getattr(listener, ending.name)(ending.facts)
        except (Exception, SystemExit) as error:
            raise EndingError(f"raised {describe_error(error, self._own_code)}") from None


def _compiled_key(game: Game, arguments: Sequence[Value]) -> Hashable:
    """Compiled code serves all arguments of the same types."""
    return (game.name, *map(type, arguments))


def _name_of(function: Callable[..., object]) -> str:
    inner = function.func if isinstance(function, partial) else function
    return re.sub(r"\W", "", getattr(inner, "__name__", type(inner).__name__))


def _whole_digest(sources: Sources, late_imports: LateImports) -> str:
    """Returns a hash of a bot's own code and data, of what it imports later, and of the installed packages it uses."""
    packages = sorted(sources.packages | late_imports.other_packages)
    others = late_imports.digest + "".join(map(digest_as_imported, packages))
    return _short_hash(sources.digest + others) if others else sources.digest


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
