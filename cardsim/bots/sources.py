"""Tells whether a bot has changed.

A bot is its own code and every value that this code can reach, as pickle sees them. A library's code counts only by
its name. A bot that holds something which pickle cannot read is taken to have changed.
"""

import builtins
import hashlib
import io
import pickle
import re
import sys
import threading
import uuid
from collections.abc import Callable
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, TypeVar

import cloudpickle

from cardsim.bots.imports import packages_imported_by
from cardsim.bots.own_code import USERS_CODE, OwnCode, global_names_in, imports_in, package_of
from cardsim.compiled.checked_copies import is_numba_function, is_numba_object, parts_of_numba_object

_PROTOCOL = 5
_LOCKS = (type(threading.Lock()), type(threading.RLock()))
_PICKLING_METHODS = ("__getstate__", "__reduce__", "__reduce_ex__")
_FRESH_COPIES: dict[type, Callable[[Any], object]] = {
    str: lambda text: text.encode(errors="surrogatepass"),
    bytes: bytearray,
    tuple: list,
    set: lambda members: tuple(sorted(members, key=repr)),
    frozenset: lambda members: tuple(sorted(members, key=repr)),
}
# What Python keeps in a module or a class for itself, such as the name of its file.
_PYTHONS_OWN_NOTE = re.compile(r"__\w+__|_abc_impl")


class Sources(pickle.Pickler):
    """Pickles some objects into a hash, and notes what it meets on the way. Nothing is ever unpickled.

    cloudpickle's own bytes will not do. They differ from process to process, and only name a module's functions.
    """

    def __init__(self, own_code: OwnCode, *roots: object) -> None:
        self._own_code = own_code
        self.unreadable = ""  # such as "a generator", if it holds something that pickle cannot read
        self.libraries: set[str] = set()  # the top-level packages that it uses, and that are not its own
        self.late_imports: set[str] = set()  # the top-level packages that its functions import
        self.users_modules: dict[str, ModuleType] = {}  # those that are not installed
        self.numba_functions: list[object] = []  # that the user has compiled. Each comes after one that calls it.
        self.has_file_open_for_writing = False
        self.prints = False

        digest = hashlib.sha256()
        super().__init__(SimpleNamespace(write=digest.update), _PROTOCOL)
        try:
            self.dump(roots)
        except Exception as error:  # a bot's own objects may raise anything, or be nested too deep
            self.unreadable = f"data that gives a {type(error).__name__}"
        self.digest = digest.hexdigest()  # of all that could be read

    @property
    def salt(self) -> str:
        """A text to add to the digest. If some of the bot could not be read, it is never the same twice."""
        return uuid.uuid4().hex if self.unreadable else ""

    # pickle calls these two.

    def persistent_id(self, value: object) -> object:
        """Evens out what differs from process to process: a set's order, and whether equal constants are one object."""
        copy = _FRESH_COPIES.get(type(value))
        return copy(value) if copy else None

    def reducer_override(self, value: object) -> Any:
        if value is str:
            return NotImplemented
        parts = self._parts_of(value)
        if parts is None:
            return self._reduced(value)
        # They go as the state of a stand-in. There they may lead back to the value.
        return str, (type(value).__name__,), parts

    # What a value is made of

    def _parts_of(self, value: object) -> list[object] | None:
        """Returns None for ordinary data."""
        if isinstance(value, FunctionType):
            return self._parts_of_function(value)
        if isinstance(value, CodeType):
            # Without its line numbers, a comment changes nothing.
            _, parts = self._reduced(value.replace(co_firstlineno=1, co_linetable=b""))
            return list(parts)
        if isinstance(value, ModuleType):
            return self._parts_of_module(value)
        if is_numba_object(value):
            return self._parts_of_numba_object(value)
        if isinstance(value, type):
            return self._parts_of_class(value)
        if isinstance(value, io.IOBase) and not isinstance(value, io.StringIO | io.BytesIO):
            self.has_file_open_for_writing |= _is_open_for_writing(value)
            return []
        if isinstance(value, (*_LOCKS, TypeVar)):
            return []  # they hold nothing that decides a move
        return None

    def _parts_of_function(self, function: FunctionType) -> list[object]:
        self._note_module(function.__globals__.get("__name__"))
        if not self._own_code.has_function(function):
            # What a library makes as the program runs, such as a decorator's wrapper, is more than its name.
            is_known_by_name = self._is_library(function.__module__) and "<locals>" not in function.__qualname__
            return [function.__module__, function.__qualname__, None if is_known_by_name else function.__closure__]

        code = function.__code__
        self.late_imports |= packages_imported_by(code)
        if imports_in(code) and function.__globals__.get("__package__"):
            self.late_imports.add(package_of(function))  # which a relative import does not name
        reached = [function.__globals__.get(name, getattr(builtins, name, None)) for name in global_names_in(code)]
        return [code, function.__defaults__, function.__kwdefaults__, function.__closure__, vars(function), reached]

    def _parts_of_module(self, module: ModuleType) -> list[object]:
        if USERS_CODE.has_module(module):
            self.users_modules[module.__name__] = module
        elif self._is_library(module.__name__):
            self._note_module(module.__name__)
            return [module.__name__]
        return [_members_of(module)]

    def _parts_of_class(self, kind: type) -> list[object]:
        self._note_module(kind.__module__)
        has_own_code = any(map(self._own_code.has_function, vars(kind).values()))
        if self._is_library(kind.__module__) and not has_own_code:
            return [kind.__module__, kind.__qualname__]
        return [kind.__qualname__, type(kind), kind.__bases__, _members_of(kind)]

    def _parts_of_numba_object(self, value: object) -> list[object]:
        self.libraries.add("numba")
        parts = parts_of_numba_object(value)
        if is_numba_function(value):
            if self._own_code.has_function(parts[0]):
                self.numba_functions.append(value)
        elif not isinstance(value, type):
            self.unreadable = "an instance of a jitclass"
        return parts

    def _reduced(self, value: Any) -> Any:
        """Returns what pickle makes of ordinary data, with cloudpickle's help for the likes of a `property`."""
        try:
            reduce = cloudpickle.Pickler.dispatch_table.get(type(value))
            reduced = reduce(value) if reduce else value.__reduce_ex__(_PROTOCOL)
        except Exception:  # a bot's own objects may raise anything
            self.unreadable = f"an object of the class {type(value).__name__}"
            return str, ()
        if isinstance(reduced, str):
            if reduced.endswith("(vectorized)"):
                self.unreadable = "a function inside np.frompyfunc"
            # This is a name to import it by, as for a function that is written in C or has `functools.cache` round it.
            module = getattr(value, "__module__", None)
            self._note_module(module)
            self.prints |= value is print
            return str, (reduced,), [module, getattr(value, "__wrapped__", None)]
        if any(self._own_code.has_function(getattr(type(value), name)) for name in _PICKLING_METHODS):
            # The user's own way of pickling may leave attributes out, so they are added to the state.
            return *reduced[:2], [reduced[2:3], object.__getstate__(value)], *reduced[3:]
        return reduced

    # Whose a module is

    def _is_library(self, name: str) -> bool:
        return name != "__main__" and name in sys.modules and not self._own_code.has_module(sys.modules[name])

    def _note_module(self, name: Any) -> None:
        if self._is_library(name):
            self.libraries.add(name.partition(".")[0])
        elif name != "__main__" and USERS_CODE.has_module(sys.modules.get(name)):
            self.users_modules[name] = sys.modules[name]


def _members_of(holder: ModuleType | type) -> dict[str, object]:
    members = vars(holder).items()
    return {name: member for name, member in members if callable(member) or not _PYTHONS_OWN_NOTE.fullmatch(name)}


def _is_open_for_writing(file: io.IOBase) -> bool:
    is_standard = any(file is stream for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__))
    return not (is_standard or file.closed) and file.writable()
