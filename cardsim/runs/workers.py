"""Where chunks are played: by default on a pool of threads, since the kernels let go of the GIL."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Protocol

from cardsim.runs.job import Job
from cardsim.runs.tally import Tally
from cardsim.text.parsing import read_whole

MAX_THREADS = 256


class Workers(Protocol):
    chunk_seconds: float

    def room(self, job: Job) -> int:
        """How many chunks may be in flight."""

    def prepare(self, job: Job) -> None: ...

    def submit(self, job: Job, start: int, stop: int) -> Any: ...

    def collect(self, ticket: Any) -> tuple[Tally, float] | None:
        """A chunk's sums and seconds, or None if they do not come within a moment."""

    def close(self) -> None: ...


def read_threads(given: object) -> int:
    if given is not None:
        return read_whole(given, "The number of threads", 1, MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Threads:
    chunk_seconds = 0.04

    def __init__(self, count: int) -> None:
        self._count, self._pool = count, ThreadPoolExecutor(count, "cardsim")
        self._closed = threading.Event()

    def room(self, job: Job) -> int:
        # Plain Python gains nothing from threads, and its author need not have thought of them.
        return 1 if job.interpreted else 3 * self._count

    def prepare(self, job: Job) -> None:
        # Compiling off the main thread leaves that one free to hear Ctrl-C.
        compiling = self._pool.submit(job.prepare)
        while not wait([compiling], 0.1).done:
            pass
        compiling.result()

    def submit(self, job: Job, start: int, stop: int) -> Any:
        return self._pool.submit(job.tally, start, stop, self._closed.is_set)

    def collect(self, ticket: Any) -> tuple[Tally, float] | None:
        return ticket.result() if wait([ticket], 0.1).done else None

    def close(self) -> None:
        self._closed.set()
        self._pool.shutdown(wait=False, cancel_futures=True)
