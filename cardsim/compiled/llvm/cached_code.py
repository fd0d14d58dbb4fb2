"""Keeps compiled code on disk. A file that is damaged or cannot be written costs a compile, and nothing more.

numba's own cache stops at a damaged file, and may run damaged machine code. It also numbers its files through an
index, which two machines that share a home folder can mix up. Here each file has a checksum, and is named after
all that its code depends on, the processor too.
"""

import copy
import hashlib
import pickle
import sys
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite
import numba
import numpy as np
from numba.core import serialize
from numba.core.compiler import compile_result

from cardsim.compiled.cache import cache_folder
from cardsim.compiled.llvm.libraries import KernelLibrary, MachineCode

_CHECKSUM_BYTES = hashlib.sha256().digest_size


class _Entry(NamedTuple):
    """What a file holds. All but the code are numba's own objects."""

    code: MachineCode
    description: Any
    signature: Any
    environment: Any


class CachedCode:
    """One function's cache. numba calls the two public methods, and their arguments are numba's own objects."""

    def __init__(self, name: str) -> None:
        self._name = name

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Returns the code for these argument types, or None if it has to be compiled."""
        path = self._path(signature, context.codegen())
        content = _read_if_whole(path) if path else None
        return _load(pickle.loads(content), context) if content else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.holds_addresses:
            return
        if path := self._path(signature, compiled.codegen):
            _write_if_possible(path, serialize.dumps(_entry_for(compiled)))

    def _path(self, signature: Any, codegen: Any) -> Path | None:
        folder = cache_folder()
        processor = codegen.magic_tuple()
        versions = (sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__)
        settings = (numba.config.OPT, numba.config.BOUNDSCHECK, numba.config.LOOP_VECTORIZE)
        key = hashlib.sha256(repr((signature, processor, versions, settings)).encode()).hexdigest()[:16]
        return folder / f"{self._name}-{key}" if folder else None


def _entry_for(compiled: Any) -> _Entry:
    description = copy.copy(compiled.fndesc)
    # These two served only to compile it, and cannot be pickled.
    description.typemap = None
    description.calltypes = None
    code = compiled.library.machine_code
    return _Entry(code, description, compiled.signature, compiled.environment)


def _load(entry: _Entry, context: Any) -> Any:
    library = KernelLibrary.load(context.codegen(), entry.code)
    return compile_result(
        typing_context=context.typing_context,
        target_context=context,
        entry_point=context.get_executable(library, entry.description, entry.environment),
        library=library,
        fndesc=entry.description,
        signature=entry.signature,
        environment=entry.environment,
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
        try:
            partial.write_bytes(_checksum(path, content) + content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
