"""Makes, saves and loads a network's weights."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import ArrayLike

from cardsim.compiled.datatypes import Floats
from cardsim.compiled.memory import aligned_zeros
from cardsim.core.policy import ArrayArgument
from cardsim.core.training import Shape
from cardsim.errors import InputError
from cardsim.text.files import read_path, write_atomically

FORMAT = "cardsim-weights/1"
SHIPPED = "shipped"

_MAX_UNPACKED_BYTES = 8_000_000
_LARGEST_STEP = np.float32(127)  # of a signed byte


def aligned_copy(weights: ArrayLike) -> Floats:
    """Returns a copy whose rows start on cache lines."""
    copy = aligned_zeros(np.shape(weights), np.float32)
    copy[:] = weights
    return copy


def fresh_weights(shape: Shape, seed: int) -> Floats:
    """Returns small random weights to start training from."""
    # RandomState, unlike Generator, promises the same numbers in every numpy release.
    random = np.random.RandomState(seed % 2**32)
    weights = random.uniform(-0.02, 0.02, shape)
    # Half of the hidden units speak for a move, and half against it.
    weights[0] = np.resize([0.15, -0.15], shape.width)
    return aligned_copy(weights)


def save_weights(path: Path, weights: Floats, made_by: str, overwrite: bool) -> None:
    """Writes the weights as one byte each, with a scale for each row."""
    largest = np.maximum(np.abs(weights).max(axis=1), 1e-9)
    scale = largest.astype(np.float32) / _LARGEST_STEP
    steps = np.rint(weights / scale[:, None]).astype(np.int8)
    file = io.BytesIO()
    np.savez_compressed(file, format=FORMAT, made_by=made_by, steps=steps, scale=scale)
    write_atomically(path, file.getvalue(), overwrite)


def weights_file(given: object, shipped: Path) -> Path:
    """Returns the file that a value of the parameter `weights` names."""
    return shipped if given == SHIPPED else read_path(given, "weights")


def load_weights(path: Path, shape: Shape) -> ArrayArgument:
    """Returns the weights in a file. They are shared between callers, so nobody may change them."""
    try:
        status = path.stat()
        path.open("rb").close()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"Cannot read the weights {path}: {cause}. `cardsim train` makes them.") from None
    try:
        weights = _load_once(path, file_version=(status.st_mtime_ns, status.st_size))
    except Exception:
        # zipfile, zlib and numpy raise a dozen kinds of error for a damaged file.
        raise InputError(
            f"{path} is damaged, or holds no {FORMAT} weights. "
            "Restore it from a copy, or make it again with `cardsim train`."
        ) from None
    if weights.array.shape != shape:
        raise InputError(
            f"{path} holds the weights of another game or policy. An expert's do not fit a master, nor the other way "
            "round. To train a master, give --policy master."
        )
    return weights


@lru_cache(maxsize=8)
def _load_once(path: Path, file_version: tuple[int, int]) -> ArrayArgument:
    """`file_version` is part of the cache's key, so that a changed file is read again."""
    with open_arrays(path, FORMAT, _MAX_UNPACKED_BYTES) as stored, np.errstate(all="ignore"):
        weights = stored["steps"].astype(np.float32) * stored["scale"][:, None]
        if stored["scale"].shape != stored["steps"].shape[:1] or not np.isfinite(weights).all():
            raise ValueError("damaged weights")
    return ArrayArgument(aligned_copy(weights))


@contextmanager
def open_arrays(path: Path, expected_format: str, max_unpacked_bytes: int) -> Iterator[NpzFile]:
    """Opens a file of numpy arrays, and never unpickles. Raises if it is damaged, too large or of another format."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > max_unpacked_bytes:
            raise ValueError("too large")
        # numpy reads only as much as a header asks for, and so may never reach a member's checksum.
        if archive.testzip():
            raise ValueError("wrong checksum")
    with np.load(path, allow_pickle=False) as stored:
        if str(stored["format"]) != expected_format:
            raise ValueError("another format")
        yield stored
