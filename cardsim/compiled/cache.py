"""Names the folder that keeps compiled code.

numba notices an edit only in a kernel's own file, and not in the functions and constants that the kernel imports.
So the folder is named after every source file in the package, and any edit starts a new cache.
"""

import glob
import hashlib
import os
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

PACKAGE_FOLDER = Path(__file__).parent.parent


@cache
def sources_digest(package: Path = PACKAGE_FOLDER) -> str:
    """Returns a hash of the name and text of every Python file in the package."""
    digest = hashlib.sha256()
    paths = glob.glob("**/*.py", root_dir=package, recursive=True)  # noqa: PTH207 (pathlib is slower)
    for name in sorted(path.replace(os.sep, "/") for path in paths):
        with open(f"{package}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 (pathlib takes three times as long)
            source = file.read().replace(b"\r\n", b"\n")
        digest.update(f"{name}\0{len(source)}\0".encode())
        digest.update(source)
    return digest.hexdigest()[:16]


@cache
def cache_folder() -> Path | None:
    """Returns the folder for this version of the sources, or None if there is none and it cannot be made."""
    try:
        root = os.environ.get("CARDSIM_CACHE") or user_cache_path("cardsim", appauthor=False)
        folder = Path(root).absolute() / sources_digest()
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return folder


def is_cache_writable() -> bool:
    folder = cache_folder()
    return folder is not None and os.access(folder, os.W_OK)
