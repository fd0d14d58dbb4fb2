"""The contract of the workers that play chunks, and the usual ones: a pool of threads."""

import os
import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Protocol

from cardsim.runs.jobs.base import ChunkResult, Job
from cardsim.runs.python_workers import PythonWorkers
from cardsim.text.parsing import read_whole

MAX_THREADS = 256
# The runner never waits for longer than this, so that it can show progress and hear Ctrl-C.
_POLL_SECONDS = 0.1

_COMPILED_CHUNK_SECONDS = 0.04
# Plain Python needs longer to keep the lanes full, and to make up for a chunk's way to a process.
_PYTHON_CHUNK_SECONDS = 0.4
# A program's turn is costly however few lanes it has, and a chunk's last games leave most lanes empty.
_PROGRAM_CHUNK_SECONDS = 3


class PendingChunk(Protocol):
    def poll(self) -> ChunkResult | None:
        """Returns the chunk's result, or None if that does not come within a moment."""


class Workers(Protocol):
    def chunk_seconds(self, job: Job) -> float:
        """Returns how long a chunk should take."""

    def cores_for(self, job: Job) -> int:
        """Returns how many of a prepared job's chunks can be played at once."""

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
    """Threads are enough for compiled code, since the kernels let go of the GIL."""

    def __init__(self, count: int, sends_objects: bool = False) -> None:
        self._count = count
        self._pool = ThreadPoolExecutor(count, thread_name_prefix="cardsim")
        self._python = PythonWorkers(count, sends_objects)
        self._closed = threading.Event()

    def chunk_seconds(self, job: Job) -> float:
        if any(bot.is_program for bot in job.bots):
            return _PROGRAM_CHUNK_SECONDS
        return _PYTHON_CHUNK_SECONDS if job.has_interpreted_bot else _COMPILED_CHUNK_SECONDS

    def cores_for(self, job: Job) -> int:
        return self._python.cores_for(job) if job.has_interpreted_bot else self._count

    def prepare(self, job: Job) -> None:
        # Working off the main thread leaves that one free to hear Ctrl-C.
        for step in (job.check_bots, job.compile):
            working = self._python.own_thread.submit(step)
            while not working.done():
                wait([working], _POLL_SECONDS)
            working.result()
        if job.has_interpreted_bot:
            self._python.prepare(job)

    def submit(self, job: Job, start: int, stop: int) -> PendingChunk:
        if job.has_interpreted_bot:
            return _ThreadChunk(self._python.submit(job, start, stop))
        return _ThreadChunk(self._pool.submit(job.play_chunk, start, stop, self._closed.is_set))

    def close(self) -> None:
        self._closed.set()
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._python.close()
