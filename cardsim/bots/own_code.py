"""Tells a bot's own code from the libraries that it uses, and reads the files of what it imports.

The modules that a bot imports inside its functions are served from that reading, so that an edit cannot slip in.
"""

import dis
import hashlib
import importlib.util
import os
import sys
import sysconfig
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple, Self, TypeGuard
from weakref import WeakKeyDictionary

from cardsim.compiled.cache import PACKAGE_FOLDER
from cardsim.text.wording import note

_LIBRARY_FOLDERS = (PACKAGE_FOLDER, *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))
_LIBRARY_PREFIXES = (*(f"{folder}{os.sep}" for folder in _LIBRARY_FOLDERS), "<frozen")

# These come with cardsim, and `__main__` is the running program. Their files are no part of any bot.
_STANDARD_PACKAGES = {
    *sys.stdlib_module_names,
    *("__main__", "cardsim", "cloudpickle", "llvmlite", "numba", "numpy", "pandas", "scipy"),
}
_IMPORTS_BY_TEXT = {"import_module", "__import__"}

# All threads share `sys.modules`.
_modules_lock = threading.RLock()
# For each imported package, the digest that its files had when a bot first used it.
_first_digests: WeakKeyDictionary[ModuleType, str] = WeakKeyDictionary()


@dataclass(frozen=True)
class OwnCode:
    """All code that is not installed, and the installed package that the bot itself comes from, if any."""

    more_places: tuple[Path, ...] = ()  # that package's folders, or the bot's one file

    @classmethod
    def of(cls, bot: Callable[..., object]) -> Self:
        function = unwrapped(bot)
        package = package_of(function)
        if package in _STANDARD_PACKAGES:
            return cls()
        # A bot that was loaded from its file is in no package, even if that file lies among the installed ones.
        loaded_file = getattr(function, "__globals__", {}).get("__file__")
        return cls(_places_of(package) or ((Path(loaded_file),) if loaded_file else ()))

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


def _places_of(package: str) -> tuple[Path, ...]:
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


# The files of what a bot imports


class _ModuleFile(NamedTuple):
    path: str
    source: bytes
    is_package: bool

    def compile(self) -> CodeType:
        return compile(self.source, self.path, "exec", dont_inherit=True)


def _read_files(places: Iterable[Path]) -> dict[str, _ModuleFile]:
    """Returns the files of a top-level package or module, by their modules' names."""
    files: dict[str, _ModuleFile] = {}
    for place in places:
        for path in place.rglob("*.py") if place.is_dir() else [place]:
            parts = path.relative_to(place.parent).with_suffix("").parts
            for depth in range(1, len(parts)):
                # A folder without an `__init__.py` is a package too.
                missing_file = place.parent.joinpath(*parts[:depth], "__init__.py")
                files.setdefault(".".join(parts[:depth]), _ModuleFile(str(missing_file), b"", is_package=True))
            is_package = parts[-1] == "__init__"
            with suppress(OSError):
                name = ".".join(parts[:-1] if is_package else parts)
                files[name] = _ModuleFile(str(path), path.read_bytes(), is_package)
    return files


def _digest_of(files: Mapping[str, _ModuleFile]) -> str:
    """Returns a hash that is the same wherever the files lie."""
    digest = hashlib.sha256()
    for name, file in sorted(files.items()):
        digest.update(ascii((name, len(file.source))).encode() + file.source)
    return digest.hexdigest()


# Installed packages


def installed_digest(package: str) -> str:
    """Returns a hash of a package's Python files. It is empty for one that is not installed, or is a standard one."""
    places = () if package in _STANDARD_PACKAGES else _places_of(package)
    # Of the user's files, one of machine code counts as installed.
    installed = [place for place in places if not _is_users_python(place)]
    return _digest_of(_read_files(installed)) if installed else ""


def digest_as_imported(package: str) -> str:
    """Like `installed_digest`. If the files have changed since their import, it matches neither the old nor the new."""
    digest = installed_digest(package)
    if not digest or package not in sys.modules:
        return digest
    first_digest = _first_digests.setdefault(sys.modules[package], digest)
    if first_digest == digest:
        return digest
    note(f"Note: {package} has changed since it was imported, so its old code may be playing. Restart Python.")
    return first_digest + digest


# The user's modules that a bot imports inside its functions


class LateImports(MetaPathFinder, Loader):
    """Lets a bot import the user's modules inside its functions.

    Their files are read when the bot is loaded, and run when it first imports them. So `digest` covers what is run,
    a cluster's workers get it too, and no other bot sees these modules.
    """

    def __init__(self, packages: Iterable[str], folder: Path | None, loaded: Mapping[str, ModuleType]) -> None:
        """Reads the packages that are the user's, and all that those import.

        `folder` is that of a bot's file, and `loaded` are the modules which that file has imported already.
        """
        self.other_packages: set[str] = set()  # which are imported too, but are not the user's
        self._files: dict[str, _ModuleFile] = {}
        self._modules = dict(loaded)
        # A bot that came as a Python object imports as the rest of its program does.
        self._is_needed = folder is not None

        waiting = set(packages)
        while waiting:
            package = waiting.pop()
            files = _read_files(_users_places(package, folder))
            if not files:
                self.other_packages.add(package)
            self._files |= files
            waiting |= _imported_by(files.values()) - self._files.keys() - self.other_packages
        self.digest = _digest_of(self._files)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_modules": {}, "_is_needed": True}

    @property
    def shared_modules(self) -> list[ModuleType]:
        """Those that the user's program has imported itself. They may no longer hold what their files say."""
        return [sys.modules[name] for name in sorted(self._files) if self._is_shared(name)]

    def importable(self) -> AbstractContextManager[None]:
        """Lets the modules be imported for a while."""
        return self._in_sys_modules() if self._files and self._is_needed else nullcontext()

    @contextmanager
    def _in_sys_modules(self) -> Iterator[None]:
        with _modules_lock:
            names = [name for name in self._files if not self._is_shared(name)]
            displaced = {name: sys.modules.pop(name) for name in names if name in sys.modules}
            sys.modules.update({name: self._modules[name] for name in names if name in self._modules})
            # The list is replaced and not changed, since another thread may be going through it.
            sys.meta_path = [self, *sys.meta_path]
            try:
                yield
            finally:
                sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
                self._modules |= {name: sys.modules.pop(name) for name in names if name in sys.modules}
                sys.modules.update(displaced)

    def _is_shared(self, name: str) -> bool:
        """Tells whether the user's program has imported this very file itself."""
        return getattr(sys.modules.get(name), "__file__", None) == self._files[name].path

    # Python's import system calls these two.

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        file = self._files.get(name)
        if file is None:
            return None
        folders = [str(Path(file.path).parent)] if file.is_package else None
        return importlib.util.spec_from_file_location(name, file.path, loader=self, submodule_search_locations=folders)

    def exec_module(self, module: ModuleType) -> None:
        exec(self._files[module.__name__].compile(), vars(module))


def _users_places(package: str, folder: Path | None) -> list[Path]:
    """Returns the folders or the file that an import finds, if they are the user's. It looks in `folder` first."""
    if package in _STANDARD_PACKAGES:
        return []
    places = _places_of(package)
    if folder and (folder / package / "__init__.py").is_file():
        places = (folder / package,)
    elif folder and (folder / f"{package}.py").is_file():
        places = (folder / f"{package}.py",)
    elif folder and not places:
        places = (folder / package,)
    return list(filter(_is_users_python, places))


def _is_users_python(place: Path) -> bool:
    return is_users_file(str(place)) and (place.is_dir() or place.suffix == ".py")


def _imported_by(files: Iterable[_ModuleFile]) -> set[str]:
    packages: set[str] = set()
    for file in files:
        # A file that does not compile fails when the bot imports it.
        with suppress(SyntaxError, ValueError):
            packages |= packages_imported_by(file.compile())
    return packages
