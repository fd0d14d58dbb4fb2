"""Keeps compiled code on disk.

numba notices an edit only in a kernel's own file, and not in the functions and constants that the kernel imports.
So the folder is named after every source file in the package, and any edit starts a new cache.
"""

import copy
import glob
import hashlib
import os
import pickle
import sys
import time
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import serialize
from numba.core.compiler import compile_result
from platformdirs import user_cache_path

from cardsim.compiled.libraries import KernelLibrary, MachineCode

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


# A file that is damaged or cannot be written costs a compile, and nothing more.
# numba's own cache stops at a damaged file, and may run damaged machine code. It also numbers its files through an
# index, which two machines that share a home folder can mix up. Here each file has a checksum, and is named after all
# that its code depends on, the processor too.
# A file's time of change says when it was last used. Saving new code removes the files that have long been unused.

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_UNUSED_SECONDS = 30 * 24 * 60 * 60  # after which a file is removed
# It matches the digest that names a version's folder, and the key that ends a file's name.
_HASH_PATTERN = "[0-9a-f]" * 16


class CachedCode:
    """One function's cache. numba calls the two public methods, and their arguments are numba's own objects."""

    def __init__(self, name: str) -> None:
        self._name = name

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Returns the code for these argument types, or None if it has to be compiled."""
        path = self._path(signature, context.codegen())
        if path is None:
            return None
        content = _read_if_whole(path)
        if content is None:
            return None
        with suppress(OSError):
            os.utime(path)  # marks it as used
        return _load(context, *pickle.loads(content))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.holds_addresses:
            return
        if path := self._path(signature, compiled.codegen):
            _write_if_possible(path, serialize.dumps(_parts_to_keep(compiled)))
            _remove_unused_files(path.parent.parent)

    def _path(self, signature: Any, codegen: Any) -> Path | None:
        folder = cache_folder()
        processor = codegen.magic_tuple()
        versions = (sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__)
        settings = (numba.config.OPT, numba.config.BOUNDSCHECK, numba.config.LOOP_VECTORIZE)
        key = hashlib.sha256(repr((signature, processor, versions, settings)).encode()).hexdigest()[:16]
        return folder / f"{self._name}-{key}" if folder else None


def _parts_to_keep(compiled: Any) -> tuple[MachineCode, Any, Any, Any]:
    """All but the code are numba's own objects."""
    description = copy.copy(compiled.fndesc)
    # These two served only to compile it, and cannot be pickled.
    description.typemap = None
    description.calltypes = None
    return compiled.library.machine_code, description, compiled.signature, compiled.environment


def _load(context: Any, code: MachineCode, description: Any, signature: Any, environment: Any) -> Any:
    library = KernelLibrary.load(context.codegen(), code)
    return compile_result(
        typing_context=context.typing_context,
        target_context=context,
        entry_point=context.get_executable(library, description, environment),
        library=library,
        fndesc=description,
        signature=signature,
        environment=environment,
        referenced_envs=(),
        objectmode=False,
        lifted=(),
    )


def _checksum(path: Path, content: bytes) -> bytes:
    """It covers the name too, so that a file under another's name counts as damaged."""
    return hashlib.sha256(path.name.encode() + content).digest()


def _read_if_whole(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    content = stored[_CHECKSUM_BYTES:]
    return content if stored[:_CHECKSUM_BYTES] == _checksum(path, content) else None


def _write_if_possible(path: Path, content: bytes) -> None:
    # Two machines can have the same process number, so the name is a random one.
    partial = path.with_name(uuid.uuid4().hex)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)  # another process may have removed it as unused
        try:
            partial.write_bytes(_checksum(path, content) + content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


@cache  # once is enough for a process
def _remove_unused_files(root: Path) -> None:
    """Looks through the folders of all versions. A process that still wants a removed file compiles it again."""
    oldest_kept = time.time() - _UNUSED_SECONDS
    for name in glob.glob(f"{_HASH_PATTERN}/*-{_HASH_PATTERN}", root_dir=root):  # noqa: PTH207 (Path.glob can raise)
        path = root / name
        with suppress(OSError):
            # The user may keep other files among ours. Only one that we wrote has the right checksum.
            if path.stat().st_mtime < oldest_kept and path.is_file() and _read_if_whole(path):
                path.unlink()
                path.parent.rmdir()  # it fails until the folder is empty
