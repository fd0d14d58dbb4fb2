"""Loads a bot from a file. A bot that the user names as a policy is the one thing that we execute."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType

from cardsim.bots.bot import Bot, BotFile, Origin
from cardsim.bots.checking import muted_stdout
from cardsim.bots.own_code import USERS_CODE, OwnCode
from cardsim.errors import InputError, unknown_name
from cardsim.text.files import working_folder


def load_bot(path: Path, function_name: str) -> Bot:
    """Runs a file afresh, and returns one of its functions or classes as a bot."""
    try:
        source = path.read_bytes()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"Cannot read the bot {path}: {cause}. `cardsim new-policy GAME` writes one.") from None

    origin = Origin(working_folder(), path, function_name.strip())  # before the bot can change that folder
    module = ModuleType(f"_cardsim_bot_{path.stem}")
    module.__file__ = str(path)
    folder = path.resolve().parent
    with _isolated_imports(module, folder) as helpers:
        _execute(source, path, module)

    function = getattr(module, origin.function_name, None)
    if not callable(function) and hasattr(function, "decide"):
        raise InputError(f"{function_name} is an instance. Name its class, as in {path}:{type(function).__name__}.")
    if not callable(function):
        raise unknown_name(f"function in {path}:", function_name, _own_callables(module))
    return Bot(function, BotFile(origin, source, folder, helpers))


@cache
def load_again(origin: Origin, fingerprint: str) -> Bot | None:
    """Loads a bot in a worker process, once. Returns None if it differs from the run's own in what can be read."""
    try:
        with chdir(origin.working_folder), muted_stdout():
            bot = load_bot(origin.path, origin.function_name)
    except InputError:
        return None
    return bot if bot.digest in fingerprint else None


def _execute(source: bytes, path: Path, module: ModuleType) -> None:
    try:
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        cause = OwnCode(more_places=(path,)).describe_error(error)
        raise InputError(f"The bot {path} cannot be loaded: {cause}. Mend the file.") from None


@contextmanager
def _isolated_imports(module: ModuleType, folder: Path) -> Iterator[dict[str, ModuleType]]:
    """Lets a module import from its folder. No bytecode and none of the user's modules stay behind to go stale.

    The dictionary that it yields is filled at the end, with the user's modules that were imported.
    """
    loaded_before = set(sys.modules)
    search_path = list(sys.path)
    dont_write_bytecode = sys.dont_write_bytecode
    helpers: dict[str, ModuleType] = {}

    sys.modules[module.__name__] = module
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()  # Python may have listed the folder before a file was added
    try:
        yield helpers
    finally:
        del sys.modules[module.__name__]
        for name in sorted(set(sys.modules) - loaded_before):
            if USERS_CODE.has_module(sys.modules[name]):
                helpers[name] = sys.modules[name]
        for name in helpers:
            del sys.modules[name]
        sys.dont_write_bytecode = dont_write_bytecode
        sys.path[:] = search_path


def _own_callables(module: ModuleType) -> list[str]:
    """Returns the names of what a module defines, and does not just import."""
    return [
        name
        for name, value in vars(module).items()
        if callable(value) and getattr(value, "__module__", "") == module.__name__
    ]
