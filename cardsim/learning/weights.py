"""An expert's weights: fresh, in a file, and as the parameters of the policy `expert`."""

import io
import zipfile
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from cardsim.compiled.words import Array
from cardsim.core.policy import Builtin, array_digest
from cardsim.errors import InputError
from cardsim.learning.network import WIDTH
from cardsim.text.files import write_atomically
from cardsim.text.options import Option

FORMAT = "cardsim-weights/1"
SHIPPED = "shipped"
_MAX_BYTES = 8_000_000


def aligned(weights: Array) -> Array:
    """A copy whose rows start on cache lines."""
    raw = np.zeros(weights.size + 16, np.float32)
    start = -raw.ctypes.data % 64 // 4
    copy = raw[start : start + weights.size].reshape(weights.shape)
    copy[:] = weights
    return copy


def fresh_weights(rows: int, seed: int) -> Array:
    # RandomState, unlike Generator, promises the same numbers in every numpy release.
    random = np.random.RandomState(seed % 2**32)
    weights = random.uniform(-0.02, 0.02, (rows, WIDTH))
    weights[0] = np.resize([0.15, -0.15], WIDTH)
    return aligned(weights)


def save_weights(path: Path, weights: Array, made_by: str) -> None:
    """One byte a weight, and a scale a row."""
    scale = np.maximum(np.abs(weights).max(axis=1), 1e-9).astype(np.float32) / np.float32(127)
    steps = np.rint(weights / scale[:, None]).astype(np.int8)
    file = io.BytesIO()
    np.savez_compressed(file, format=FORMAT, made_by=made_by, steps=steps, scale=scale)
    write_atomically(path, file.getvalue())


def load_weights(path: Path, rows: int) -> Array:
    try:
        status = path.stat()
        return _load(path, rows, status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise InputError(f"Cannot read the weights {path}: {error.strerror}. `cardsim train` makes them.") from None
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path} holds no {FORMAT} weights for this game. `cardsim train` makes them.") from None


@lru_cache(maxsize=8)
def _load(path: Path, rows: int, *version: int) -> Array:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
            raise ValueError("too large")
    with np.load(path, allow_pickle=False) as stored:
        weights = stored["steps"].astype(np.float32) * stored["scale"][:, None]
        if str(stored["format"]) != FORMAT or weights.shape != (rows, WIDTH) or not np.isfinite(weights).all():
            raise ValueError("other weights")
    return aligned(weights)


def expert_policy(decide: Callable[..., int], shipped: Path, rows: int, cost: int) -> Builtin:
    """The built-in for `decide(view, mistakes, weights)`."""

    def weights(settings: dict[str, Any]) -> Array:
        return load_weights(shipped if settings["weights"] == SHIPPED else Path(settings["weights"]), rows)

    options = (
        Option(
            "mistakes",
            0,
            "The chance that a move is made at random.",
            span=(0, 1),
            whole=False,
            tries=(0, 0.1, 0.2, 0.5),
        ),
        Option("weights", SHIPPED, "A file from `cardsim train`."),
    )
    return Builtin(
        decide,
        options,
        lambda settings, _: (float(settings["mistakes"]), weights(settings)),
        source_digest=lambda arguments: array_digest(arguments[-1]),
        cost=cost,
    )
