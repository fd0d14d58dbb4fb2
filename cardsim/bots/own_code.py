"""Tells a bot's own code from the libraries that it uses, and finds a package's files."""

import importlib.util
import os
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Self, TypeGuard

from cardsim.compiled.cache import PACKAGE_FOLDER

_LIBRARY_FOLDERS = (PACKAGE_FOLDER, *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))
_LIBRARY_PREFIXES = (*(f"{folder}{os.sep}" for folder in _LIBRARY_FOLDERS), "<frozen")
# These come with cardsim. An upgrade may change them, and a stopped run must still resume.
_STANDARD_PACKAGES = sys.stdlib_module_names | {"cardsim", "llvmlite", "numba", "numpy", "pandas", "scipy"}


@dataclass(frozen=True)
class OwnCode:
    """All code that is not installed, and the installed package that the bot itself comes from, if any."""

    more_places: tuple[Path, ...] = ()  # that package's folders, or the bot's one file

    @classmethod
    def of(cls, bot: Callable[..., object]) -> Self:
        function = unwrapped(bot)
        package = package_of(function)
        if is_standard(package):
            return cls()
        if places := installed_places(package):
            return cls(places)
        # A bot that was loaded from its file is in no package, even if that file lies among the installed ones.
        loaded_file = getattr(function, "__globals__", {}).get("__file__", "")
        if loaded_file and not is_users_file(loaded_file):
            return cls((Path(loaded_file),))
        return cls()

    def has_file(self, file: str) -> bool:
        return is_users_file(file) or any(Path(file).is_relative_to(place) for place in self.more_places)

    def has_module(self, value: object) -> TypeGuard[ModuleType]:
        file = str(getattr(value, "__file__", None) or "") if isinstance(value, ModuleType) else ""
        return file.endswith(".py") and self.has_file(file)

    def has_namespace_package(self, value: object) -> TypeGuard[ModuleType]:
        """Tells whether a value is a package of the bot's that has no `__init__.py`."""
        if not isinstance(value, ModuleType) or vars(value).get("__file__"):
            return False
        return any(self.has_file(folder) for folder in vars(value).get("__path__", ()))

    def has_function(self, value: object) -> TypeGuard[FunctionType]:
        return isinstance(value, FunctionType) and self.has_file(value.__code__.co_filename)

    def has_class(self, kind: type) -> bool:
        return any(self.has_function(member) for base in kind.__mro__ for member in vars(base).values())


USERS_CODE = OwnCode()  # all that is not installed


def is_users_file(file: str) -> bool:
    """Tells whether a file is no part of Python, of cardsim or of an installed package."""
    return bool(file) and not file.startswith(_LIBRARY_PREFIXES) and "site-packages" not in file


def is_standard(package: str) -> bool:
    """Tells whether a package comes with Python or cardsim. `__main__`, the running program, counts as one."""
    return package in _STANDARD_PACKAGES or package == "__main__"


def unwrapped(bot: Callable[..., object]) -> Callable[..., object]:
    """Returns the function inside a `partial`, or else the bot itself."""
    return unwrapped(bot.func) if isinstance(bot, partial) else bot


def package_of(value: object) -> str:
    """Returns the top-level package that a module is, or that any other value comes from."""
    module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return module.partition(".")[0] if isinstance(module, str) else ""


def places_of(package: str) -> tuple[Path, ...]:
    """Returns a top-level package's folders, or its one file. It imports nothing."""
    with suppress(ImportError, ValueError):
        if spec := importlib.util.find_spec(package):
            own_file = [spec.origin] if spec.origin and spec.has_location else []
            return tuple(map(Path, spec.submodule_search_locations or own_file))
    return ()


def installed_places(package: str) -> tuple[Path, ...]:
    """Like `places_of`, but it returns nothing for a package that is the user's own or a standard one."""
    places = () if is_standard(package) else places_of(package)
    return tuple(place for place in places if not is_users_file(str(place)))


def python_files(place: Path) -> list[Path]:
    """Returns the Python files in a package's folder, or else its one file."""
    return sorted(path for path in (place.rglob("*.py") if place.is_dir() else [place]) if path.is_file())
