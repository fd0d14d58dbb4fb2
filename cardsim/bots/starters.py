"""The bots that users start from, in each language."""

import shlex
from importlib import resources
from pathlib import Path

from cardsim.core.game import Game
from cardsim.errors import InputError

_JAVASCRIPT_SUFFIXES = (".js", ".mjs", ".cjs")
_PLACE_FOR_POLICY = "POLICY"


def policy_for(file: Path) -> str:
    """Returns how a starter's file is named as a policy."""
    name = f"./{file}" if str(file).startswith("-") else str(file)  # or else it would be taken for a flag
    if file.suffix == ".py":
        return f"{name}:decide"
    if file.suffix in _JAVASCRIPT_SUFFIXES:
        return f"exec:node {shlex.quote(name)}"
    raise InputError(
        f"A starter's file name ends in .py for Python or in .js for JavaScript, as in {file.stem}.py. "
        "For any other language, see docs/bots.md."
    )


def starter_for(game: Game, file: Path) -> str:
    """Returns a working bot in the language that a file's name tells."""
    policy = shlex.quote(policy_for(Path(_safe_in_comment(file.name))))
    if file.suffix == ".py":
        code = _read(game.package, "starter.py")
    else:
        code = _read(game.package, "starter.js") + "\n" + _read("cardsim.bots", "starter_protocol.js")
    return code.replace(_PLACE_FOR_POLICY, policy)


def _safe_in_comment(name: str) -> str:
    """Leaves out the characters that could end a comment or a docstring."""
    return "".join(each for each in name if each.isprintable() and each not in "\\\"'")


def _read(package: str, name: str) -> str:
    return resources.files(package).joinpath(name).read_text("utf-8")
