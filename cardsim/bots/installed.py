"""Hashes installed packages, so that a change to one that a bot uses is noticed."""

import hashlib
import sys
from contextlib import suppress
from types import ModuleType
from weakref import WeakKeyDictionary

from cardsim.bots.own_code import installed_places, python_files
from cardsim.text.wording import note

# For each imported package, the digest that its files had when a bot first used it.
_first_digests: WeakKeyDictionary[ModuleType, str] = WeakKeyDictionary()


def files_digest(package: str) -> str:
    """Returns a hash of a package's Python files, which is the same wherever it is installed.

    It is empty for a package that is not installed, or is a standard one.
    """
    places = installed_places(package)
    digest = hashlib.sha256()
    for place in places:
        for path in python_files(place):
            with suppress(OSError):
                digest.update(path.relative_to(place).as_posix().encode(errors="replace") + b"\0" + path.read_bytes())
    return digest.hexdigest() if places else ""


def digest_as_imported(package: str) -> str:
    """Like `files_digest`. If the files have changed since their import, it matches neither the old nor the new."""
    digest = files_digest(package)
    if not digest or package not in sys.modules:
        return digest
    first_digest = _first_digests.setdefault(sys.modules[package], digest)
    if first_digest == digest:
        return digest
    note(f"Note: {package} has changed since it was imported, so its old code may be playing. Restart Python.")
    return first_digest + digest
