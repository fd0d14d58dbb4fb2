"""Plays chunks on a Dask cluster."""

from __future__ import annotations

import logging
import platform
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count

from distributed import Client, Future, KilledWorker
from distributed.versions import VersionMismatchWarning

from cardsim.compiled.cache import sources_digest
from cardsim.errors import InputError
from cardsim.runs.job import ChunkResult, Job
from cardsim.runs.remote import Answer, pickle_job
from cardsim.runs.workers import Poll
from cardsim.text.wording import note
from cardsim.version import __version__

_DASK_LOGGERS = ("distributed", "distributed.client", "tornado.application")
_CONNECT_SECONDS = 10
_SILENT_SECONDS = 30  # after which a scheduler counts as lost
_SECONDS_BETWEEN_COUNTS = 2
_POLL_SECONDS = 0.05
# Dask gives a chunk up when a few workers have died with it. That can be bad luck, so it gets more tries.
_EXTRA_TRIES = 3
_HOW_TO_GO_ON = "With --out, the same command goes on from here."

# A chunk's task is sent as text, so that any worker can check itself. One without cardsim could not look a function
# of ours up, and one with another Python can crash on a function's bytecode.
_TASK_SOURCE = """
def check_and_play(wanted_build, pickled_job, start, stop):
    try:
        from cardsim.runs import cluster

        found = cluster.build()
    except (ImportError, AttributeError):
        found = "no usable cardsim"
    if found != wanted_build:
        return f"A worker has {found}, and this machine has {wanted_build}. Install the same on all of them."
    from cardsim.runs import remote

    return remote.play_on_cluster(pickled_job, start, stop)
"""
# `exec` defines the function, and returns None.
_TASK_EXPRESSION = f"exec({_TASK_SOURCE!r}) or check_and_play(*arguments)"


def build() -> str:
    """Returns the versions that a worker must match. Other releases call this by its name, so that must stay."""
    major, minor, _ = platform.python_version_tuple()
    return f"cardsim {__version__} (sources {sources_digest()[:8]}) on Python {major}.{minor}"


class Cluster:
    def __init__(self, address: str) -> None:
        with ExitStack() as cleanup:
            self._client = _connect(address, cleanup)
            self._cleanup = cleanup.pop_all()
        self._address = address
        self._sent_job: Job | None = None
        self._sent_pickle: Future[bytes] | None = None
        self._threads = 0
        self._last_counted = 0.0
        self._is_waiting_for_workers = False

    def chunk_seconds(self, job: Job) -> float:
        return 0.5

    def cores_for(self, job: Job) -> int:
        self._count_threads()
        return max(self._threads, 1)

    def prepare(self, job: Job) -> None:
        for bot in job.bots:
            if bot.is_program:
                raise InputError(
                    f"The program of {bot.name} cannot be sent to a cluster. Leave --scheduler off to play it here."
                )
        job.check_bots()

    def submit(self, job: Job, start: int, stop: int) -> Poll:
        with self._reporting_failures():
            if job is not self._sent_job:
                # As a task and not as scattered data, so that the cluster can make it again when a worker dies.
                self._sent_pickle = self._client.submit(bytes, pickle_job(job), pure=False)
                self._sent_job = job
            arguments = [build(), self._sent_pickle, start, stop]
            future = self._client.submit(eval, _TASK_EXPRESSION, {"arguments": arguments}, pure=False)
        return partial(self._poll, job, future, extra_tries=count(1))

    def _poll(self, job: Job, future: Future[Answer], extra_tries: Iterator[int]) -> ChunkResult | None:
        # Not `result(timeout=...)`: a timeout that strikes while Dask fetches the result breaks the fetch.
        if not future.done():
            time.sleep(_POLL_SECONDS)
            self._count_threads()
            return None
        with self._reporting_failures():
            try:
                answer = future.result()
            except KilledWorker:
                if next(extra_tries) > _EXTRA_TRIES:
                    raise
                future.retry()
                return None
        if isinstance(answer, str):
            raise InputError(answer)
        return answer.chunk_for(job)

    def close(self) -> None:
        self._cleanup.close()

    def _count_threads(self) -> None:
        """Counts the workers' threads now and then, and tells the user when there are none."""
        now = time.monotonic()
        if now - self._last_counted <= _SECONDS_BETWEEN_COUNTS:
            return
        with self._reporting_failures():
            threads_by_worker = self._client.nthreads(callback_timeout=_SILENT_SECONDS)
        self._threads = sum(threads_by_worker.values())
        self._last_counted = now

        # The wait has no limit, since a cluster that starts workers on demand may queue them for hours.
        if self._threads == 0 and not self._is_waiting_for_workers:
            note(
                "The scheduler has no workers. Waiting until one joins; Ctrl-C stops. "
                f"If none is on its way, start one with `dask worker {self._address}`."
            )
        self._is_waiting_for_workers = self._threads == 0

    @contextmanager
    def _reporting_failures(self) -> Iterator[None]:
        """Turns whatever Dask raises into an error for the user."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            self._raise_if_scheduler_is_lost()
            if isinstance(error, KilledWorker):
                raise InputError(
                    "Worker after worker has died while playing the same games. A bot may be ending its process, "
                    f"or the workers may be short of memory: see their logs. {_HOW_TO_GO_ON}"
                ) from None
            raise InputError(f"The cluster at {self._address} failed: {error!r}. {_HOW_TO_GO_ON}") from None

    def _raise_if_scheduler_is_lost(self) -> None:
        try:
            self._client.nthreads(callback_timeout=_SECONDS_BETWEEN_COUNTS)
        except Exception:
            raise InputError(
                f"The connection to the scheduler at {self._address} is lost. "
                f"Check that it runs and can be reached. {_HOW_TO_GO_ON}"
            ) from None


def _connect(address: str, cleanup: ExitStack) -> Client:
    """Connects to a scheduler. Closing `cleanup` disconnects."""
    # Dask logs a traceback for each failure that we report in words. The user's program may want its log afterwards.
    for name in _DASK_LOGGERS:
        logger = logging.getLogger(name)
        cleanup.callback(logger.setLevel, logger.level)
        logger.setLevel(logging.CRITICAL)
    try:
        # We check the versions that matter ourselves.
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        cause = str(error).partition("\n")[0] or "no answer"
        raise InputError(
            f"Cannot reach a Dask scheduler at {address}: {cause}. "
            "Check the address (tcp://HOST:PORT), or leave --scheduler off to play on this machine."
        ) from None
    cleanup.callback(_disconnect, client)
    return client


def _disconnect(client: Client) -> None:
    # A scheduler that is lost does not answer, and there is nothing more to say to it.
    with suppress(Exception):
        client.close(timeout=1)
