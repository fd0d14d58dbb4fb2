"""What a bot is made of: the user's code and data that its function can reach."""

import hashlib
import inspect
import os
import pickle
import sys
import sysconfig
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

_HOMES = (Path(__file__).parent.parent, *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))
_LIBRARIES = tuple(f"{home}{os.sep}" for home in _HOMES)


def _is_users_file(file: str | None) -> bool:
    return bool(file) and not str(file).startswith((*_LIBRARIES, "<frozen")) and "site-packages" not in str(file)


def is_users_module(module: object) -> bool:
    file = getattr(module, "__file__", None)
    return isinstance(module, ModuleType) and _is_users_file(file) and str(file).endswith(".py")


def is_users_function(value: object) -> bool:
    return isinstance(value, FunctionType) and _is_users_file(value.__code__.co_filename)


def _is_users_class(kind: type) -> bool:
    return any(is_users_function(member) for base in kind.__mro__ for member in vars(base).values())


def names_in(code: CodeType) -> list[str]:
    inner = [name for constant in code.co_consts if isinstance(constant, CodeType) for name in names_in(constant)]
    return [*code.co_names, *inner]


class Sources:
    """Walks a bot. `digest` changes when anything that it reaches does; `names` are those its code mentions."""

    def __init__(self, *roots: object) -> None:
        self.names: set[str] = set()
        self.modules: set[str] = set()
        self.own_modules: dict[str, ModuleType] = {}
        self._visited: dict[int, object] = {}
        digest = hashlib.sha256()
        waiting: list[Any] = [roots]
        while waiting:
            value = waiting.pop()
            if value is None or isinstance(value, bool | int | float | complex | str | bytes | range | np.generic):
                digest.update(repr(value).encode() + b"\0")
            elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
                digest.update(f"{value.dtype}{value.shape}".encode() + value.tobytes())
            elif id(value) not in self._visited:
                self._visited[id(value)] = value
                waiting += [type(value).__name__, *self._parts(value)]
        self.digest = digest.hexdigest()[:16]

    def _note_module(self, module: Any) -> None:
        if is_users_module(module) and module.__name__ != "__main__":
            self.own_modules[module.__name__] = module

    def _parts(self, value: Any) -> list[Any]:
        value = getattr(value, "py_func", value) if callable(value) else value
        if isinstance(value, CodeType):
            self.names.update(value.co_names)
            return [value.co_code, *value.co_consts, *value.co_names]
        if is_users_function(value):
            self._note_module(sys.modules.get(value.__module__))
            reached = [value.__globals__.get(name) for name in names_in(value.__code__)]
            cells = inspect.getclosurevars(value).nonlocals
            return [value.__code__, value.__defaults__, value.__kwdefaults__, *cells.values(), *reached]
        if isinstance(value, ModuleType):
            self.modules.add(value.__name__)
            self._note_module(value)
            own = [item for name, item in vars(value).items() if not name.startswith("__")]
            return own if is_users_module(value) else [value.__name__]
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
            is_own = _is_users_class(value)
            members = [member for name, member in vars(value).items() if callable(member) or not name.startswith("__")]
            return [value.__qualname__, *value.__bases__, *(members if is_own else [])]
        if inspect.isroutine(value):
            return [getattr(value, "__qualname__", ""), getattr(value, "__wrapped__", None)]
        if not _is_users_class(type(value)):
            with suppress(Exception):  # a library's object, such as a trained model, knows its own state best
                return [pickle.dumps(value)]
        slots = [getattr(value, name, None) for name in getattr(type(value), "__slots__", ())]
        return [type(value), getattr(value, "__dict__", None), *slots]
