"""Finds what a bot is made of: the user's code and data that its function can reach.

Stored runs hold the digest that is computed here. So the order and the form of what is hashed must not change.
"""

import hashlib
import inspect
import os
import pickle
import sys
import sysconfig
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import TypeGuard

import numpy as np

from cardsim.compiled.cache import PACKAGE_FOLDER

_LIBRARY_FOLDERS = (PACKAGE_FOLDER, *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))
_LIBRARY_PREFIXES = (*(f"{folder}{os.sep}" for folder in _LIBRARY_FOLDERS), "<frozen")


def _is_users_file(file: str) -> bool:
    return bool(file) and not file.startswith(_LIBRARY_PREFIXES) and "site-packages" not in file


def is_users_module(module: object) -> TypeGuard[ModuleType]:
    file = str(getattr(module, "__file__", None) or "")
    return isinstance(module, ModuleType) and _is_users_file(file) and file.endswith(".py")


def is_users_function(value: object) -> TypeGuard[FunctionType]:
    return isinstance(value, FunctionType) and _is_users_file(value.__code__.co_filename)


def _is_users_class(kind: type) -> bool:
    return any(is_users_function(member) for base in kind.__mro__ for member in vars(base).values())


def names_in(code: CodeType) -> list[str]:
    """Returns the global names and the attributes that code mentions, in its inner functions too."""
    inner_names = [name for constant in code.co_consts if isinstance(constant, CodeType) for name in names_in(constant)]
    return [*code.co_names, *inner_names]


class Sources:
    """Walks through all that some objects reach. `digest` changes whenever any of it does."""

    def __init__(self, *roots: object) -> None:
        self.names: set[str] = set()  # that the user's code mentions
        self.module_names: set[str] = set()  # of all modules that it reaches
        self.own_modules: dict[str, ModuleType] = {}

        digest = hashlib.sha256()
        visited: dict[int, object] = {}  # keeps each object alive, so that its id is not used again
        waiting: list[object] = [roots]
        while waiting:
            value = waiting.pop()
            if value is None or isinstance(value, bool | int | float | complex | str | bytes | range | np.generic):
                digest.update(repr(value).encode() + b"\0")
            elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
                digest.update(f"{value.dtype}{value.shape}".encode() + value.tobytes())
            elif id(value) not in visited:
                visited[id(value)] = value
                waiting += [type(value).__name__, *self._parts(value)]
        self.digest = digest.hexdigest()[:16]

    def _parts(self, value: object) -> list[object]:
        """Returns what a value is made of."""
        if callable(value):
            value = getattr(value, "py_func", value)  # the source of a function that numba has compiled
        if isinstance(value, CodeType):
            self.names.update(value.co_names)
            return [value.co_code, *value.co_consts, *value.co_names]
        if is_users_function(value):
            return self._parts_of_function(value)
        if isinstance(value, ModuleType):
            return self._parts_of_module(value)
        if isinstance(value, Mapping):
            return [part for pair in value.items() for part in pair]
        if isinstance(value, set | frozenset):
            return sorted(value, key=repr)
        if isinstance(value, list | tuple | np.ndarray):
            return list(value)
        if isinstance(value, partial):
            return [value.func, value.args, value.keywords]
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, property | staticmethod | classmethod):
            return [getattr(value, "fget", None), getattr(value, "__func__", None)]
        if isinstance(value, type):
            return _parts_of_class(value)
        if inspect.isroutine(value):
            return [getattr(value, "__qualname__", ""), getattr(value, "__wrapped__", None)]
        return _parts_of_instance(value)

    def _parts_of_function(self, function: FunctionType) -> list[object]:
        self._note_module(sys.modules.get(function.__module__))
        enclosed = inspect.getclosurevars(function).nonlocals.values()
        reached = [function.__globals__.get(name) for name in names_in(function.__code__)]
        return [function.__code__, function.__defaults__, function.__kwdefaults__, *enclosed, *reached]

    def _parts_of_module(self, module: ModuleType) -> list[object]:
        name = module.__name__
        self.module_names.add(name)
        self._note_module(module)
        if is_users_module(module):
            return [member for member_name, member in vars(module).items() if not member_name.startswith("__")]
        return [name]

    def _note_module(self, module: object) -> None:
        if is_users_module(module) and module.__name__ != "__main__":
            self.own_modules[module.__name__] = module


def _parts_of_class(kind: type) -> list[object]:
    parts: list[object] = [kind.__qualname__, *kind.__bases__]
    if _is_users_class(kind):
        parts += [member for name, member in vars(kind).items() if callable(member) or not name.startswith("__")]
    return parts


def _parts_of_instance(value: object) -> list[object]:
    if not _is_users_class(type(value)):
        # A library's object, such as a trained model, knows its own state best.
        with suppress(Exception):
            return [pickle.dumps(value)]
    slots = [getattr(value, name, None) for name in getattr(type(value), "__slots__", ())]
    return [type(value), getattr(value, "__dict__", None), *slots]
