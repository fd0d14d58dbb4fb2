"""A bot from a file or from an object. A file that the user names as a policy is the one thing we execute."""

import hashlib
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from cardsim.bots.bot import Bot
from cardsim.bots.sources import is_users_module
from cardsim.errors import InputError, unknown_name


def from_object(function: Any) -> Bot:
    return Bot(function)


def from_file(path: Path, name: str) -> Bot:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"Cannot read the bot {path}: {error.strerror}. `cardsim new-policy GAME` writes one."
        ) from None
    module, helpers = _execute(source, path)
    function = getattr(module, name.strip(), None)
    if not callable(function):
        own = [
            key
            for key, value in vars(module).items()
            if callable(value) and getattr(value, "__module__", "") == module.__name__
        ]
        raise unknown_name(f"function in {path}:", name, own)
    return Bot(function, hashlib.sha256(source).hexdigest(), helpers)


def _execute(source: bytes, path: Path) -> tuple[ModuleType, list[ModuleType]]:
    """Runs a file afresh. It leaves no bytecode and none of its own imports behind, to be found stale later."""
    module = ModuleType(f"_cardsim_bot_{path.stem}")
    module.__file__ = str(path)
    loaded, search, writes = set(sys.modules), list(sys.path), sys.dont_write_bytecode
    sys.modules[module.__name__], sys.dont_write_bytecode = module, True
    sys.path.insert(0, str(path.resolve().parent))
    try:
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f" on line {lines[-1]}" if lines else ""
        raise InputError(
            f"The bot {path} cannot be loaded{where}: {type(error).__name__}: {error}. Mend the file."
        ) from None
    finally:
        sys.path[:], sys.dont_write_bytecode = search, writes
        del sys.modules[module.__name__]
        own = [name for name in sorted(set(sys.modules) - loaded) if is_users_module(sys.modules[name])]
        helpers = [sys.modules.pop(name) for name in own]
    return module, helpers
