"""Tells whether a bot has changed.

A bot is its own code and every value that this code can reach, as pickle sees them. A library's code counts only by
its name, but its values count if the bot names them. A bot that holds something which pickle cannot read is taken to
have changed.
"""

import builtins
import hashlib
import io
import pickle
import random
import re
import sys
import threading
import uuid
from collections.abc import Callable, Mapping
from functools import cached_property, partialmethod
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, TypeVar

import cloudpickle
import numpy as np

from cardsim.bots.own_code import USERS_CODE, OwnCode, global_names_in, is_users_file, names_in, packages_imported_by
from cardsim.compiled.checked_copies import is_numba_function, is_numba_object, parts_of_numba_object

_PROTOCOL = 5
_LOCKS = (type(threading.Lock()), type(threading.RLock()))
# Every process seeds these anew, and the likes of `scipy.stats.norm` hold them.
_SHARED_GENERATORS = [getattr(draw, "__self__", None) for draw in (random.random, np.random.random)]
_WAYS_TO_ANY_GLOBAL = {"globals", "eval", "exec"}
# Their values, such as the environment and the command line, differ from run to run.
_STATE_OF_THE_PROCESS = ("os", "sys")
# pickle writes a repeat of an object as a reference to the first. A copy of another type is never a repeat.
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
        self.library_values: dict[str, object] = {}  # those that it names, such as "numpy.pi"
        self.has_file_open_for_writing = False
        self.prints = False
        self._names: set[str] = set()  # the globals and the attributes in its own code
        self._library_modules: list[ModuleType] = []
        self._machine_code: set[str] = set()  # the files of the extension modules that the user has built

        digest = hashlib.sha256()
        super().__init__(SimpleNamespace(write=digest.update), _PROTOCOL)
        try:
            self.dump(roots)
            self.library_values = self._named_values_of_libraries()
            self.dump(self.library_values)
            self.dump([Path(file).read_bytes() for file in sorted(self._machine_code)])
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
        if any(value is generator for generator in _SHARED_GENERATORS):
            return []  # a bot that draws from one is not repeatable anyway
        return None

    def _parts_of_function(self, function: FunctionType) -> list[object]:
        self._note_module(function.__globals__.get("__name__"))
        if not self._own_code.has_function(function):
            # What a library makes as the program runs, such as a decorator's wrapper, is more than its name.
            is_known_by_name = self._is_library(function.__module__) and "<locals>" not in function.__qualname__
            return [function.__module__, function.__qualname__, None if is_known_by_name else function.__closure__]

        code = function.__code__
        scope = function.__globals__
        self._names.update(names_in(code))
        self.late_imports |= packages_imported_by(code, scope.get("__package__") or "")
        names = global_names_in(code)
        if _WAYS_TO_ANY_GLOBAL.intersection(names):
            names += _members_of(scope)
        reached = [(name, scope.get(name, getattr(builtins, name, None))) for name in names]
        return [code, function.__defaults__, function.__kwdefaults__, function.__closure__, vars(function), reached]

    def _parts_of_module(self, module: ModuleType) -> list[object]:
        if USERS_CODE.has_module(module):
            self.users_modules[module.__name__] = module
        elif self._is_library(module.__name__):
            self._note_module(module.__name__)
            self._library_modules.append(module)
            return [module.__name__]
        return [_members_of(vars(module))]

    def _parts_of_class(self, kind: type) -> list[object]:
        self._note_module(kind.__module__)
        has_own_code = any(map(self._own_code.has_function, vars(kind).values()))
        if self._is_library(kind.__module__) and not has_own_code:
            return [kind.__module__, kind.__qualname__]
        return [kind.__qualname__, type(kind), kind.__bases__, _members_of(vars(kind))]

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
        if not self._is_library(type(value).__module__):
            # The way that a user's class is pickled may leave attributes out, so they are added to the state.
            return *reduced[:2], [reduced[2:3], object.__getstate__(value)], *reduced[3:]
        return reduced

    # Libraries

    def _named_values_of_libraries(self) -> dict[str, object]:
        """Returns the likes of `np.pi`, since a script can overwrite those. Any name in the bot's code may be one."""
        values = {}
        modules = list(self._library_modules)
        for module in modules:  # it grows by the modules that these hold
            if module.__name__ in _STATE_OF_THE_PROCESS:
                continue
            named = {name: vars(module)[name] for name in sorted(self._names & vars(module).keys())}
            for name, member in _members_of(named).items():
                if isinstance(member, ModuleType):
                    if member not in modules:
                        modules.append(member)
                elif not self._is_library_code(name, member):
                    values[f"{module.__name__}.{name}"] = member
        return values

    def _is_library_code(self, name: str, member: object) -> bool:
        """Tells whether a module's member is a library's function or class, under its own name."""
        has_own_name = getattr(member, "__name__", None) == name
        return has_own_name and self._is_library(getattr(member, "__module__", None) or "builtins")

    def _is_library(self, name: str) -> bool:
        return name != "__main__" and name in sys.modules and not self._own_code.has_module(sys.modules[name])

    def _note_module(self, name: Any) -> None:
        if self._is_library(name):
            self.libraries.add(name.partition(".")[0])
            file = vars(sys.modules[name]).get("__file__") or ""
            if is_users_file(file) and file.endswith(tuple(EXTENSION_SUFFIXES)):
                self._machine_code.add(file)
        elif name != "__main__" and USERS_CODE.has_module(sys.modules.get(name)):
            self.users_modules[name] = sys.modules[name]


def _members_of(scope: Mapping[str, object]) -> dict[str, object]:
    return {name: each for name, each in scope.items() if _is_code(each) or not _PYTHONS_OWN_NOTE.fullmatch(name)}


def _is_code(member: object) -> bool:
    return callable(member) or isinstance(member, property | classmethod | partialmethod | cached_property)


def _is_open_for_writing(file: io.IOBase) -> bool:
    is_standard = any(file is stream for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__))
    return not (is_standard or file.closed) and file.writable()
