"""Runs the slow tasks of this question on all cores, and keeps their results so that a stopped run goes on."""

import logging
import pickle
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from hashlib import sha256
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from analysis.shared.figures import Figure
from analysis.shared.page import RAW_RESULTS
from cardsim.stats.intervals import mean_points
from cardsim.text.files import write_atomically
from cardsim.version import ENGINE_VERSION

T = TypeVar("T")

# The coach was tuned with seed 7.
SEED = 11
FOLDER = RAW_RESULTS / "coach"


def run_all(task: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> list[T]:
    """Calls the task with each tuple of arguments. After a change to the coach, remove FOLDER."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    path = FOLDER / f"{task.__name__}_{sha256(repr((ENGINE_VERSION, SEED, calls)).encode()).hexdigest()[:12]}.pickle"
    if not path.exists():
        # The workers would repeat the same notes hundreds of times.
        with ProcessPoolExecutor(initializer=logging.disable) as pool:
            write_atomically(path, pickle.dumps(list(pool.map(task, *zip(*calls, strict=True)))), overwrite=True)
    return list(pickle.loads(path.read_bytes()))


def mean_of(values: ArrayLike, unit: str = "points") -> Figure:
    """Returns the mean of independent shares, or of differences between shares."""
    array = np.asarray(values, float)
    mean = mean_points(len(array), float(array.mean()), float(array.var()))
    return Figure(100 * mean.value, 100 * mean.low, 100 * mean.high, unit, is_difference=unit == "points")
