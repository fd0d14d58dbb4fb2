"""Tells a bot's own code from the libraries that it uses, and finds the names and the lines in that code."""

import dis
import importlib.util
import os
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Self, TypeGuard

from cardsim.compiled.cache import PACKAGE_FOLDER

_LIBRARY_FOLDERS = (PACKAGE_FOLDER, *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))
_LIBRARY_PREFIXES = (*(f"{folder}{os.sep}" for folder in _LIBRARY_FOLDERS), "<frozen")

# These come with cardsim, and `__main__` is the running program. Their files are no part of any bot.
STANDARD_PACKAGES = {
    *sys.stdlib_module_names,
    *("__main__", "cardsim", "cloudpickle", "llvmlite", "numba", "numpy", "pandas", "scipy"),
}
_IMPORTS_BY_TEXT = {"import_module", "__import__"}


@dataclass(frozen=True)
class OwnCode:
    """All code that is not installed, and the installed package that the bot itself comes from, if any."""

    more_places: tuple[Path, ...] = ()  # that package's folders, or the bot's one file

    @classmethod
    def of(cls, bot: Callable[..., object]) -> Self:
        function = unwrapped(bot)
        package = package_of(function)
        if package in STANDARD_PACKAGES:
            return cls()
        # A bot that was loaded from its file is in no package, even if that file lies among the installed ones.
        loaded_file = getattr(function, "__globals__", {}).get("__file__")
        return cls(places_of(package) or ((Path(loaded_file),) if loaded_file else ()))

    def has_file(self, file: str) -> bool:
        return is_users_file(file) or any(Path(file).is_relative_to(place) for place in self.more_places)

    def has_module(self, value: object) -> TypeGuard[ModuleType]:
        if not isinstance(value, ModuleType):
            return False
        if file := vars(value).get("__file__"):
            return file.endswith(".py") and self.has_file(file)
        # A package without an `__init__.py` has only folders.
        return any(map(self.has_file, vars(value).get("__path__", ())))

    def has_function(self, value: object) -> TypeGuard[FunctionType]:
        return isinstance(value, FunctionType) and self.has_file(value.__code__.co_filename)

    def describe_error(self, error: BaseException) -> str:
        """Returns a phrase such as "KeyError on line 4 of bot.py: 'knock'"."""
        frames = traceback.extract_tb(error.__traceback__)
        own_frames = [frame for frame in frames if self.has_file(frame.filename) and not _is_made_up(frame.filename)]
        place = f" on line {own_frames[-1].lineno} of {own_frames[-1].filename}" if own_frames else ""
        message = f": {error}" if str(error) else ""
        return f"{type(error).__name__}{place}{message}"


USERS_CODE = OwnCode()  # all that is not installed


def is_users_file(file: str) -> bool:
    """Tells whether a file is no part of Python, of cardsim or of an installed package."""
    return bool(file) and not file.startswith(_LIBRARY_PREFIXES) and "site-packages" not in file


def _is_made_up(file: str) -> bool:
    """Libraries make up code as they run, and their extension modules give the names of files that are not there."""
    return file == "<string>" or file.endswith((".pyx", ".pxi", ".pxd"))


def unwrapped(bot: Callable[..., object]) -> Callable[..., object]:
    """Returns the function inside a `partial`, or else the bot itself."""
    return unwrapped(bot.func) if isinstance(bot, partial) else bot


def package_of(value: object) -> str:
    """Returns the top-level package that a value comes from."""
    module = getattr(value, "__module__", None)
    return module.partition(".")[0] if isinstance(module, str) else ""


def places_of(package: str) -> tuple[Path, ...]:
    """Returns a top-level package's folders, or its one file. It imports nothing."""
    with suppress(ImportError, ValueError):
        if spec := importlib.util.find_spec(package):
            own_file = [spec.origin] if spec.origin and spec.has_location else []
            return tuple(map(Path, spec.submodule_search_locations or own_file))
    return ()


# The names in a function's code. Those in its inner functions count too.


def names_in(code: CodeType) -> list[str]:
    """Returns the global names and the attributes."""
    return [name for each in _with_inner_code(code) for name in each.co_names]


def global_names_in(code: CodeType) -> list[str]:
    return [step.argval for step in _steps_in(code) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]


def imports_in(code: CodeType) -> list[str]:
    """Returns the modules that it imports. The name of a relative one starts with a dot."""
    steps = _steps_in(code)
    # Two steps before an import, Python loads the number of its dots.
    pairs = zip(steps, steps[2:], strict=False)
    return ["." * dots.argval + step.argval for dots, step in pairs if step.opname == "IMPORT_NAME"]


def packages_imported_by(code: CodeType, own_package: str = "") -> set[str]:
    """Returns the top-level names that it imports. Beside `import_module`, any text may be such a name."""
    modules = imports_in(code)
    if _IMPORTS_BY_TEXT.intersection(names_in(code)):
        modules += [text for each in _with_inner_code(code) for text in each.co_consts if isinstance(text, str)]
    absolute = [own_package if module.startswith(".") else module for module in modules]
    packages = {module.partition(".")[0] for module in absolute}
    return {package for package in packages if package.isidentifier()}


def _steps_in(code: CodeType) -> list[dis.Instruction]:
    steps = (step for each in _with_inner_code(code) for step in dis.get_instructions(each))
    return [step for step in steps if step.opname != "EXTENDED_ARG"]


def _with_inner_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner_code(constant)
