"""Plays chunks on a Dask cluster. Jobs travel as pickles, so the cluster must be one that the user trusts."""

from __future__ import annotations

import logging
import pickle
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from types import ModuleType
from typing import TYPE_CHECKING

from cardsim.compiled.cache import sources_digest
from cardsim.errors import InputError
from cardsim.runs.jobs.base import ChunkResult, Job
from cardsim.runs.workers import CHUNKS_PER_WORKER, PendingChunk
from cardsim.text.log import note
from cardsim.version import __version__

if TYPE_CHECKING:
    from distributed import Future

_CONNECT_SECONDS = 10
_WORKERLESS_SECONDS = 30
_SECONDS_BETWEEN_COUNTS = 2
_POLL_SECONDS = 0.05

# A worker answers with a result, or with the text of an error for the user.
_Answer = ChunkResult | str | None


# On the workers


def build() -> str:
    """Returns the version that a worker must match. Other releases call this by its name, so that must stay."""
    return f"cardsim {__version__} (sources {sources_digest()[:8]})"


@lru_cache(maxsize=4)
def unpickle_job(pickled_job: bytes) -> Job:
    job: Job = pickle.loads(pickled_job)
    job.compile()
    return job


def _remote_task() -> Callable[[str, bytes, int, int], _Answer]:
    """An inner function is sent whole. So it can answer on a worker whose cardsim is another, or is missing."""

    def play_chunk(wanted_build: str, pickled_job: bytes, start: int, stop: int) -> _Answer:
        """With no job, it only checks the build."""
        try:
            from cardsim.runs import cluster

            found = cluster.build()
        except (ImportError, AttributeError):
            found = "no usable cardsim"
        if found != wanted_build:
            return (
                f"A worker has {found}, and this machine has {wanted_build}. Install the same version on all of them."
            )
        if not pickled_job:
            return None
        try:
            return cluster.unpickle_job(pickled_job).play_chunk(start, stop)
        except ImportError as error:
            return f"A worker cannot load a bot: {error}. Install what the bot imports on every worker."

    return play_chunk


# On this machine


class Cluster:
    chunk_seconds = 0.5

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                '--scheduler needs Dask. Install it with `pip install ".[cluster]"` in the cardsim checkout.'
            ) from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            cause = str(error).partition("\n")[0] or "no answer"
            raise InputError(
                f"Cannot reach a Dask scheduler at {address}: {cause}. "
                "Check the address (tcp://HOST:PORT), or leave --scheduler off to play on this machine."
            ) from None

        self._address = address
        self._task = _remote_task()
        self._has_checked_builds = False
        self._sent_job: Job | None = None
        self._sent_pickle: Future[bytes] | None = None
        self._threads = 0
        self._last_counted = 0.0
        self._last_saw_workers = time.monotonic()

    def capacity(self, job: Job) -> int:
        self.count_threads()
        return CHUNKS_PER_WORKER * max(self._threads, 1)

    def prepare(self, job: Job) -> None:
        if not self._has_checked_builds:
            with self.reporting_failures():
                answers = self._client.run(self._task, build(), b"", 0, 0)
            for answer in answers.values():
                _unless_error(answer)
            self._has_checked_builds = True
        # Bots are compiled here too, for the note on one that cannot be.
        for policies in job.cell_policies:
            if policies.bots:
                policies.compile()

    def submit(self, job: Job, start: int, stop: int) -> PendingChunk:
        with self.reporting_failures():
            if job is not self._sent_job:
                # As a task and not as scattered data, so that the cluster can make it again when a worker dies.
                self._sent_pickle = self._client.submit(bytes, _pickle_job(job), pure=False)
                self._sent_job = job
            future = self._client.submit(self._task, build(), self._sent_pickle, start, stop, pure=False)
        return _ClusterChunk(self, future)

    def close(self) -> None:
        self._client.close(timeout=1)

    def count_threads(self) -> None:
        """Counts the workers' threads now and then. A cluster that has had none for long raises InputError."""
        now = time.monotonic()
        if now - self._last_counted <= _SECONDS_BETWEEN_COUNTS:
            return
        had_workers = self._threads > 0
        with self.reporting_failures():
            self._threads = sum(self._client.nthreads().values())
        self._last_counted = now

        seconds_without = now - self._last_saw_workers
        if self._threads > 0:
            self._last_saw_workers = now
        elif seconds_without > _WORKERLESS_SECONDS:
            raise InputError(f"The scheduler has no workers. Start some with `dask worker {self._address}`.")
        elif had_workers or seconds_without < _SECONDS_BETWEEN_COUNTS:
            note(f"The scheduler has no workers. Waiting {_WORKERLESS_SECONDS} seconds for one.")

    @contextmanager
    def reporting_failures(self) -> Iterator[None]:
        """Turns whatever Dask raises into an error for the user."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"The cluster at {self._address} failed: {error!r}. With --out, the same command goes on from here."
            ) from None


@dataclass(frozen=True)
class _ClusterChunk:
    cluster: Cluster
    future: Future[_Answer]

    def poll(self) -> ChunkResult | None:
        # Not `result(timeout=...)`: a timeout that strikes while Dask fetches the result breaks the fetch.
        if not self.future.done():
            time.sleep(_POLL_SECONDS)
            self.cluster.count_threads()
            return None
        with self.cluster.reporting_failures():
            return _unless_error(self.future.result())


def _unless_error(answer: _Answer) -> ChunkResult | None:
    if isinstance(answer, str):
        raise InputError(answer)
    return answer


def _pickle_job(job: Job) -> bytes:
    import cloudpickle

    modules = [module for policies in job.cell_policies for bot in policies.bots for module in bot.own_modules]
    try:
        with _pickled_by_value(modules):
            return cloudpickle.dumps(job)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"A bot cannot be sent to the cluster: {error}. Keep open files and the like out of it."
        ) from None


@contextmanager
def _pickled_by_value(modules: Sequence[ModuleType]) -> Iterator[None]:
    """Has cloudpickle send the code of these modules along, since the workers do not have the user's files."""
    import cloudpickle

    by_name = {module.__name__: module for module in modules}
    displaced = {name: sys.modules[name] for name in by_name if name in sys.modules}
    sys.modules.update(by_name)
    for module in by_name.values():
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for name, module in by_name.items():
            cloudpickle.unregister_pickle_by_value(module)
            del sys.modules[name]
        sys.modules.update(displaced)
