"""A user's function or class as a policy. It is compiled if numba can do that, and runs as plain Python if not."""

import hashlib
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, partial
from inspect import Parameter, signature
from pathlib import Path
from pkgutil import resolve_name
from types import MethodType, ModuleType
from typing import NamedTuple

from cardsim.bots.compiling import NotCompilableError, compile_function
from cardsim.bots.own_code import LateImports, OwnCode, digest_as_imported, installed_digest, package_of, unwrapped
from cardsim.bots.sources import Sources
from cardsim.compiled.checked_copies import CheckedCopies, checked_copies_of
from cardsim.compiled.datatypes import Address
from cardsim.compiled.fast_fields import fast_copy
from cardsim.compiled.jit import CFunction
from cardsim.core.bot_memory import BotMemory, memory_at
from cardsim.core.calls import FAULT, PythonCallback, Turn
from cardsim.core.game import Game, Rules
from cardsim.core.policy import GAME_ENDED, ROUND_ENDED, Arguments, BotFamily, Ending, EndingError
from cardsim.core.python_view import Guesser, PythonView, python_view_class, read_move, save_memory
from cardsim.core.view import BaseMove, BaseSeen, BaseView, view_of
from cardsim.errors import InputError, quoted
from cardsim.text.options import Option, Settings, Value

# A bot may call `view.guess`, which leads back to the public API, as any user's code may.
_GUESSER = "cardsim.api.match:PolicyCache"
_ANY_NUMBER = (-1e15, 1e15)


class Origin(NamedTuple):
    """What it takes to load a bot again."""

    working_folder: Path
    path: Path
    function_name: str


class BotFile(NamedTuple):
    """The file that a bot was loaded from."""

    origin: Origin | None
    source: bytes
    folder: Path | None
    helpers: Mapping[str, ModuleType]  # the user's modules that it imported


_NO_FILE = BotFile(origin=None, source=b"", folder=None, helpers={})


class Bot(BotFamily):
    """A function, or a callable object, that takes a view and returns a move. Or a class of such objects."""

    def __init__(self, function: Callable[..., object], file: BotFile = _NO_FILE) -> None:
        # A function that the user has compiled with numba is compiled again, from its Python source.
        self._function: Callable[..., object] = getattr(function, "py_func", function)
        inner = unwrapped(self._function)
        name = re.sub(r"\W", "", getattr(inner, "__name__", type(inner).__name__))
        # Its caller may want to see what an object has gathered, so that stays in the caller's process.
        super().__init__(name, can_leave_process=file is not _NO_FILE)
        self.origin = file.origin
        if file.origin:
            self.label = f"{file.origin.path}:{file.origin.function_name}"
        self._method = _deciding_method(inner) if isinstance(inner, type) else None  # only a class bot has one
        self.options = _read_options(self._function, self.name)
        # The class, the object or the function that may have the methods for endings.
        self._listener = inner.__self__ if isinstance(inner, MethodType) else inner
        self._hears_endings = any(callable(getattr(self._listener, name, None)) for name in (ROUND_ENDED, GAME_ENDED))
        self._code: dict[Hashable, CFunction] = {}
        self._guessers: list[Guesser] = []  # of the matches that it guesses
        self._read_sources(file)

    def _read_sources(self, file: BotFile) -> None:
        sources = Sources(self._own_code, file.source, self._function, file.helpers)
        self.users_modules = list(sources.users_modules.values())
        self.has_file_open_for_writing = sources.has_file_open_for_writing
        self._checked_copies = self._check_numba_functions(sources)
        self._late_imports = LateImports(sources.late_imports, file.folder, file.helpers)
        self._package = package_of(unwrapped(self._function))
        self._package_digest = installed_digest(self._package)
        self._value_digests = self._digests_of_library_values(sources)

        packages = sorted({self._package, *sources.libraries, *self._late_imports.other_packages})
        digests = [sources.digest, self._late_imports.digest, *map(digest_as_imported, packages)]
        # It covers all of the bot that can be read: its file, its code and data, and the files of what it imports.
        self.digest = hashlib.sha256("".join(digests).encode()).hexdigest()[:16]
        # A worker that loads the same bot has imported none of these, so they stay out of the digest.
        shared = Sources(self._own_code, *self._late_imports.shared_modules)
        self.unreadable = sources.unreadable or shared.unreadable
        self.fingerprint = f"bot@{self.digest}{shared.digest[:16]}{sources.salt or shared.salt}"

    def _check_numba_functions(self, sources: Sources) -> CheckedCopies:
        reached = Sources(self._own_code, *sources.numba_functions)
        return checked_copies_of(tuple(sources.numba_functions), reached.digest + reached.salt)

    def _digests_of_library_values(self, sources: Sources) -> dict[str, str]:
        return {name: Sources(self._own_code, value).digest for name, value in sources.library_values.items()}

    @cached_property
    def _own_code(self) -> OwnCode:
        return OwnCode.of(self._function)

    # In another process

    def __getstate__(self) -> dict[str, object]:
        state: dict[str, object] = vars(self) | {
            "_code": {},
            "_checked_copies": None,
            "_guessers": [],
            "last_fault": None,
            "users_modules": [],
        }
        state.pop("_own_code", None)  # a worker has its packages in other places
        return state

    def ready_on_worker(self) -> None:
        """A worker imports the libraries itself. Raises InputError if the bot would find them different here."""
        if installed_digest(self._package) != self._package_digest:
            raise InputError(f"A worker has another version of {self._package}. Install the same one on all machines.")
        sources = Sources(self._own_code, self._function)
        for name, digest in self._digests_of_library_values(sources).items():
            if digest != self._value_digests.get(name, digest):
                raise InputError(f"A worker has another value of {name}. Keep such a value in the bot's own code.")
        self._checked_copies = self._check_numba_functions(sources)

    # As a policy

    def arguments(self, settings: Settings, rules: Rules) -> Arguments:
        """Returns the settings in the function's order. One whose default is a float is always a float."""
        return tuple(
            float(settings[option.name]) if isinstance(option.default, float) else settings[option.name]
            for option in self.options
        )

    def compiles(self, game: Game, arguments: Sequence[Value]) -> bool:
        key = _compiled_key(game, arguments)
        if self._hears_endings:
            self.use_python("it is told how rounds and games end")
        if not self.is_interpreted and key not in self._code:
            try:
                with self._checked_copies:
                    self._code[key] = compile_function(self._function, self._own_code, view_of(game), arguments)
            except NotCompilableError as cause:
                self.use_python(f"it cannot be compiled: {cause}")
        return not self.is_interpreted

    def code_address(self, game: Game, arguments: Sequence[Value]) -> Address:
        return self._code[_compiled_key(game, arguments)].address

    # In plain Python

    def python_address(self, game: Game, rules: Rules, arguments: Sequence[Value]) -> Address:
        # A callback holds its rules and arguments itself.
        key = (game, tuple(rules.items()), repr(list(arguments)))
        if key not in self._code:
            decide = self._with_arguments(arguments)
            if self._method:
                decide = partial(_ask_instance, decide, self._method)
                self.has_used_memory = True  # for its instances
            self._guessers.append(resolve_name(_GUESSER)(game, rules))
            new_view = partial(python_view_class(game), guesser=self._guessers[-1])
            self._code[key] = PythonCallback(partial(self._fill_in_moves, decide, new_view), view_of(game))
        return self._code[key].address

    def _with_arguments(self, arguments: Sequence[Value]) -> Callable[..., object]:
        by_name = {option.name: value for option, value in zip(self.options, arguments, strict=True)}
        return partial(self._function, **by_name)

    def close(self) -> None:
        for guesser in self._guessers:
            guesser.close()

    def _fill_in_moves(
        self, decide: Callable[[PythonView], object], new_view: Callable[[BaseSeen, int], PythonView], turn: Turn
    ) -> None:
        """Asks for each lane's move, and stops at the first fault."""
        seen = fast_copy(turn.seen)
        try:
            with self._late_imports.importable(), self._checked_copies:
                for lane in turn.lanes:
                    move = self._ask(decide, new_view(seen, lane))
                    if move == FAULT:
                        return
                    turn.seen.move[lane] = move
        finally:
            seen.memory = 0  # a bot may have kept a view, and the memory is soon another game's

    def _ask(self, decide: Callable[[PythonView], object], view: PythonView) -> int:
        """Returns a move, or else notes what went wrong and returns FAULT."""
        try:
            returned = decide(view)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.last_fault = f"raised {self._own_code.describe_error(error)}"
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

    def tell(self, game: Game, rules: Rules, arguments: Sequence[Value], ending: Ending, memory: BotMemory) -> None:
        listener = self._listener
        if not callable(getattr(listener, ending.name, None)):
            return
        try:
            with self._late_imports.importable(), self._checked_copies:
                if self._method:
                    listener = memory.object_of(ending.place, self._with_arguments(arguments))
                getattr(listener, ending.name)(ending.facts)
        except (Exception, SystemExit) as error:
            raise EndingError(f"raised {self._own_code.describe_error(error)}") from None


def _compiled_key(game: Game, arguments: Sequence[Value]) -> Hashable:
    """Compiled code serves all arguments of the same types."""
    return (game, *map(type, arguments))


# Classes and parameters


def _deciding_method(kind: type) -> str:
    """Returns the name of the method that takes the view."""
    for name in ("decide", "__call__"):
        if any(name in vars(base) for base in kind.__mro__):
            return name
    raise InputError(f"The class {kind.__name__} needs a method decide(self, view) that returns a move.")


def _ask_instance(new_instance: Callable[[], object], method: str, view: BaseView) -> object:
    """Each seat of each game has an instance of its own."""
    instance = memory_at(view._seen.memory).object_of(view._place, new_instance)
    return getattr(instance, method)(view)


def _read_options(bot: Callable[..., object], bot_name: str) -> tuple[Option, ...]:
    """Returns an option for each parameter whose default is a number, a truth value or text."""
    options = []
    for parameter in _parameters_of(bot, bot_name):
        name = parameter.name
        default = parameter.default
        if isinstance(default, BaseMove):
            default = int(default)  # a stored run knows the parameter by its number
        is_variadic = parameter.kind in (Parameter.VAR_KEYWORD, Parameter.VAR_POSITIONAL)
        if default is Parameter.empty and not is_variadic:
            raise InputError(f"The parameter {name} of the bot {bot_name} needs a default, as in {name}=25.")
        if isinstance(default, bool | str):
            options.append(Option(name, default, meaning=""))
        elif isinstance(default, int | float):
            is_whole = parameter.annotation in (int, "int")
            options.append(Option(name, default, meaning="", span=_ANY_NUMBER, whole=is_whole))
    return tuple(options)


def _parameters_of(bot: Callable[..., object], bot_name: str) -> list[Parameter]:
    """A function has those after the view, and a class has those of its `__init__`."""
    try:
        parameters = list(signature(bot).parameters.values())
    except (TypeError, ValueError):
        parameters = []  # as for a class with the `__init__` of one of Python's own types
    if isinstance(unwrapped(bot), type):
        return parameters
    if not parameters:
        raise InputError(f"The bot {bot_name} must take the view as its first argument, as in decide(view).")
    return parameters[1:]
