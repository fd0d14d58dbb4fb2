"""Finds what a bot is made of: the user's code and data that its function can reach.

Stored runs hold the digest that is computed here. So the order and the form of what is hashed must not change.
"""

import hashlib
import inspect
import io
import pickle
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType

import numpy as np
from numba.core.dispatcher import Dispatcher
from numba.experimental.jitclass._box import Box
from numba.experimental.jitclass.base import JitClassType
from numba.np.ufunc.dufunc import DUFunc
from numba.np.ufunc.gufunc import GUFunc

from cardsim.bots.bytecode import has_imports, imported_packages_in, names_in
from cardsim.bots.own_code import USERS_CODE, OwnCode, package_of
from cardsim.core.view import BaseMove


class Sources:
    """Walks through all of a bot's own code and data that some objects reach. `digest` changes when any of it does."""

    def __init__(self, own_code: OwnCode, *roots: object) -> None:
        self._own_code = own_code
        self.users_modules: dict[str, ModuleType] = {}  # those that are not installed
        self.packages: set[str] = set()  # of all that it reaches
        self.late_imports: set[str] = set()  # the packages that its functions import
        self.repeats: list[int] = []  # the number of each object that it reaches again. `digest` leaves those out.
        self.has_file_open_for_writing = False
        self.numba_objects: list[object] = []  # compiled functions, jitclasses and their instances

        digest = hashlib.sha256()
        visited: dict[int, tuple[int, object]] = {}  # keeps each object alive, so that its id is not used again
        waiting: list[object] = [roots]
        while waiting:
            value = waiting.pop()
            if isinstance(value, BaseMove):
                value = int(value)
            if value is None or isinstance(value, bool | int | float | complex | str | bytes | range | np.generic):
                digest.update(repr(value).encode() + b"\0")
            elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
                digest.update(f"{value.dtype}{value.shape}".encode() + value.tobytes())
            elif id(value) in visited:
                self.repeats.append(visited[id(value)][0])
            else:
                visited[id(value)] = (len(visited), value)
                self._take_note_of(value)
                waiting += [type(value).__name__, *self._parts(value)]
        self.digest = digest.hexdigest()[:16]

    def _take_note_of(self, value: object) -> None:
        self.packages.add(package_of(value if isinstance(value, ModuleType | FunctionType | type) else type(value)))
        self.has_file_open_for_writing |= _is_file_open_for_writing(value)
        if isinstance(value, Dispatcher | DUFunc | GUFunc | JitClassType | Box):
            self.numba_objects.append(value)

    def _parts(self, value: object) -> list[object]:
        """Returns what a value is made of."""
        if callable(value):
            value = getattr(value, "py_func", value)  # the source of a function that numba has compiled
        if isinstance(value, CodeType):
            return [value.co_code, *value.co_consts, *value.co_names]
        if self._own_code.has_function(value):
            return self._parts_of_function(value)
        if isinstance(value, ModuleType):
            return self._parts_of_module(value)
        if isinstance(value, Mapping):
            return [part for pair in value.items() for part in pair]
        if isinstance(value, set | frozenset):
            return sorted(value, key=lambda member: repr(_with_moves_as_numbers(member)))
        if isinstance(value, list | tuple | np.ndarray):
            return list(value)
        if isinstance(value, partial):
            return [value.func, value.args, value.keywords]
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, property | staticmethod | classmethod):
            return [getattr(value, "fget", None), getattr(value, "__func__", None)]
        if isinstance(value, type):
            return self._parts_of_class(value)
        if inspect.isroutine(value):
            return [getattr(value, "__qualname__", ""), getattr(value, "__wrapped__", None)]
        return self._parts_of_instance(value)

    def _parts_of_function(self, function: FunctionType) -> list[object]:
        self._note_module(sys.modules.get(function.__module__))
        self.late_imports |= imported_packages_in(function.__code__)
        if has_imports(function.__code__) and function.__globals__.get("__package__"):
            self.late_imports.add(package_of(function))  # which a relative import does not name
        enclosed = inspect.getclosurevars(function).nonlocals.values()
        reached = [function.__globals__.get(name) for name in names_in(function.__code__)]
        return [function.__code__, function.__defaults__, function.__kwdefaults__, *enclosed, *reached]

    def _parts_of_module(self, module: ModuleType) -> list[object]:
        self._note_module(module)
        if self._own_code.has_module(module):
            members = [member for name, member in vars(module).items() if not name.startswith("__")]
            # `import *` from a view module brings its Move along. It did not when older runs were stored.
            return [member for member in members if not (isinstance(member, type) and issubclass(member, BaseMove))]
        if self._own_code.has_namespace_package(module):
            self.late_imports.add(package_of(module))  # so that its files count, though it is not walked
        return [module.__name__]

    def _note_module(self, module: object) -> None:
        is_users = USERS_CODE.has_module(module) or USERS_CODE.has_namespace_package(module)
        if isinstance(module, ModuleType) and is_users and module.__name__ != "__main__":
            self.users_modules[module.__name__] = module

    def _parts_of_class(self, kind: type) -> list[object]:
        parts: list[object] = [kind.__qualname__, *kind.__bases__]
        if self._own_code.has_class(kind):
            parts += [member for name, member in vars(kind).items() if callable(member) or not name.startswith("__")]
        return parts

    def _parts_of_instance(self, value: object) -> list[object]:
        if not self._own_code.has_class(type(value)):
            # A library's object, such as a trained model, knows its own state best.
            with suppress(Exception):
                return [_pickled_with_moves_as_numbers(value)]
        slots = [getattr(value, name, None) for name in getattr(type(value), "__slots__", ())]
        return [type(value), getattr(value, "__dict__", None), *slots]


def _is_file_open_for_writing(value: object) -> bool:
    if not isinstance(value, io.IOBase) or isinstance(value, io.StringIO | io.BytesIO) or value.closed:
        return False
    is_standard_stream = any(value is stream for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__))
    return value.writable() and not is_standard_stream


# Moves were plain integers when older runs were stored, and so they are hashed as those.


def _with_moves_as_numbers(value: object) -> object:
    if isinstance(value, tuple | frozenset) and type(value) in (tuple, frozenset):
        return type(value)(map(_with_moves_as_numbers, value))
    return int(value) if isinstance(value, BaseMove) else value


class _NumberPickler(pickle._Pickler):
    """Only the slow pickler, which is written in Python, lets one value stand in for another."""

    def save(self, value: object, save_persistent_id: bool = True) -> None:
        super().save(int(value) if isinstance(value, BaseMove) else value, save_persistent_id)  # type: ignore[misc]


def _pickled_with_moves_as_numbers(value: object) -> bytes:
    pickled = pickle.dumps(value)
    if b"cardsim.games." not in pickled:
        return pickled
    file = io.BytesIO()
    _NumberPickler(file).dump(value)
    return file.getvalue()
