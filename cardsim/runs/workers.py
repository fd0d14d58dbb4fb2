"""The contract of the workers that play chunks, and the usual ones: a pool of threads."""

import os
import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Protocol

from cardsim.runs.jobs.base import ChunkResult, Job
from cardsim.text.parsing import read_whole

MAX_THREADS = 256
# So that no worker waits for the runner to hand it the next chunk.
CHUNKS_PER_WORKER = 3
# The runner never waits for longer than this, so that it can show progress and hear Ctrl-C.
_POLL_SECONDS = 0.1


class PendingChunk(Protocol):
    def poll(self) -> ChunkResult | None:
        """Returns the chunk's result, or None if that does not come within a moment."""


class Workers(Protocol):
    chunk_seconds: float  # how long a chunk should take

    def capacity(self, job: Job) -> int:
        """Returns how many chunks may be pending at once."""

    def prepare(self, job: Job) -> None:
        """Checks a job's bots and gets ready for it, before any of its chunks is submitted."""

    def submit(self, job: Job, start: int, stop: int) -> PendingChunk:
        """Has the blocks from `start` up to `stop` played."""

    def close(self) -> None:
        """Gives up the chunks that are pending."""


def read_threads(given: object) -> int:
    """Returns the given number of threads, or else one per core."""
    if given is not None:
        return read_whole(given, "The number of threads", 1, MAX_THREADS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class _ThreadChunk:
    future: Future[ChunkResult]

    def poll(self) -> ChunkResult | None:
        return self.future.result() if wait([self.future], _POLL_SECONDS).done else None


class Threads:
    """Threads are enough, since the kernels let go of the GIL."""

    chunk_seconds = 0.04

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool = ThreadPoolExecutor(count, thread_name_prefix="cardsim")
        # Plain Python gains nothing from threads, and its author need not have thought of them.
        self._python_thread = ThreadPoolExecutor(1, thread_name_prefix="cardsim-python")
        self._closed = threading.Event()

    def capacity(self, job: Job) -> int:
        return 1 if job.has_interpreted_bot else CHUNKS_PER_WORKER * self._count

    def prepare(self, job: Job) -> None:
        # Working off the main thread leaves that one free to hear Ctrl-C.
        for step in (job.check_bots, job.compile):
            working = self._python_thread.submit(step)
            while not working.done():
                wait([working], _POLL_SECONDS)
            working.result()

    def submit(self, job: Job, start: int, stop: int) -> PendingChunk:
        pool = self._python_thread if job.has_interpreted_bot else self._pool
        return _ThreadChunk(pool.submit(job.play_chunk, start, stop, self._closed.is_set))

    def close(self) -> None:
        self._closed.set()
        for pool in (self._pool, self._python_thread):
            pool.shutdown(wait=False, cancel_futures=True)
