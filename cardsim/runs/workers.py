"""The contract of the workers that play chunks, and those of this machine."""

import os
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from queue import SimpleQueue
from typing import TYPE_CHECKING, Protocol

from cardsim.errors import InputError
from cardsim.runs.job import ChunkResult, Job
from cardsim.text.parsing import read_whole
from cardsim.text.wording import note

if TYPE_CHECKING:
    from cardsim.runs.process_pool import ProcessPool

MAX_THREADS = 256
# The runner never waits for longer than this, so that it can show progress and hear Ctrl-C.
_POLL_SECONDS = 0.1

_COMPILED_CHUNK_SECONDS = 0.04
# Plain Python needs longer to keep the lanes full, and to make up for a chunk's way to a process.
_PYTHON_CHUNK_SECONDS = 0.4
# A program's turn is costly however few lanes it has, and a chunk's last games leave most lanes empty.
_PROGRAM_CHUNK_SECONDS = 3

# A process takes about a second to start, so one is started per this many seconds of expected play.
_SECONDS_PER_PROCESS = 1.5
# A thread claims the GIL only after another has held it for this long. A bot lets go for an instant at every turn,
# so under Python's usual 5 ms the threads that feed the processes would seldom get it.
_SWITCH_SECONDS = 0.0001


# Returns a submitted chunk's result, or None if that does not come within a moment.
Poll = Callable[[], ChunkResult | None]


class Workers(Protocol):
    def chunk_seconds(self, job: Job) -> float:
        """Returns how long a chunk should take."""

    def cores_for(self, job: Job) -> int:
        """Returns how many of a prepared job's chunks can be played at once."""

    def prepare(self, job: Job) -> None:
        """Checks a job's bots and gets ready for it, before any of its chunks is submitted."""

    def submit(self, job: Job, start: int, stop: int) -> Poll:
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


class Threads:
    """Threads are enough for compiled code, since the kernels let go of the GIL. Interpreted bots get processes."""

    def __init__(self, count: int, sends_objects: bool = False) -> None:
        """`sends_objects` lets bots that came as Python objects go to the processes too."""
        self._count = count
        self._sends_objects = sends_objects
        self._threads = ThreadPoolExecutor(count, thread_name_prefix="cardsim")
        # More would gain nothing, and a bot need not be safe to call from several.
        self._python_thread = ThreadPoolExecutor(1, thread_name_prefix="cardsim-python")
        self._processes = _Processes(most=count - 1)
        self._closed = threading.Event()

    def chunk_seconds(self, job: Job) -> float:
        if any(bot.is_program for bot in job.bots):
            return _PROGRAM_CHUNK_SECONDS
        return _PYTHON_CHUNK_SECONDS if job.plays_in_python else _COMPILED_CHUNK_SECONDS

    def cores_for(self, job: Job) -> int:
        if not job.plays_in_python:
            return self._count
        return 1 + self._processes.count if self._processes.can_play(job) else 1

    def prepare(self, job: Job) -> None:
        # Working off the main thread leaves that one free to hear Ctrl-C.
        for step in (job.check_bots, job.compile):
            working = self._python_thread.submit(step)
            while not working.done():
                wait([working], _POLL_SECONDS)
            working.result()
        if job.plays_in_python and (self._sends_objects or all(bot.can_leave_process for bot in job.bots)):
            self._processes.prepare(job)

    def submit(self, job: Job, start: int, stop: int) -> Poll:
        if self._processes.can_play(job):
            future = self._threads.submit(self._play_on_a_free_core, job, start, stop)
        else:
            threads = self._python_thread if job.plays_in_python else self._threads
            future = threads.submit(job.play_chunk, start, stop, self._closed.is_set)
        return lambda: future.result() if wait([future], _POLL_SECONDS).done else None

    def _play_on_a_free_core(self, job: Job, start: int, stop: int) -> ChunkResult:
        with self._processes.free_core() as pool:
            chunk = self._processes.play(pool, job, start, stop) if pool else None
            return chunk or self._python_thread.submit(job.play_chunk, start, stop, self._closed.is_set).result()

    def close(self) -> None:
        self._closed.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._python_thread.shutdown(wait=False, cancel_futures=True)
        self._processes.close()


class _Processes:
    """The worker processes of a run. Until they have started, the run's own process plays every chunk."""

    def __init__(self, most: int) -> None:
        self.count = 0
        self._most = most
        self._pools: list[ProcessPool] = []
        # It has a pool once for each of its idle workers. None stands for the run's own process.
        self._free_cores: SimpleQueue[ProcessPool | None] = SimpleQueue()
        self._free_cores.put(None)
        self._first_in_line = threading.Lock()
        self._pickles: dict[int, bytes] = {}  # by the id of the job, for as long as that lives
        self._expected_seconds = 0.0
        self._has_given_up = False
        self._switch_seconds_before = sys.getswitchinterval()

    def can_play(self, job: Job) -> bool:
        return id(job) in self._pickles and not self._has_given_up

    def prepare(self, job: Job) -> None:
        """Starts as many processes as the run is worth so far. Call it when no chunk is being played."""
        self._expected_seconds += job.expected_seconds(job.plan.blocks)
        wanted = min(int(self._expected_seconds / _SECONDS_PER_PROCESS), self._most)
        if wanted == 0 or self._has_given_up:
            return
        # Imported here, since most runs start no process.
        from cardsim.runs.remote import pickle_job

        try:
            self._pickles[id(job)] = pickle_job(job, is_for_this_machine=True)
            weakref.finalize(job, self._pickles.pop, id(job), None)
            if wanted > self.count:
                self._start(wanted - self.count)
        except (InputError, OSError) as error:
            self._give_up(str(error))

    def _start(self, workers: int) -> None:
        from cardsim.runs import remote
        from cardsim.runs.process_pool import ProcessPool

        def offer_workers(started: Future[int]) -> None:
            if started.exception():
                self._give_up("A worker process did not start.")
                return
            for _ in range(workers):
                self._free_cores.put(pool)

        pool = ProcessPool(workers, remote.__name__)
        self._pools.append(pool)
        self.count += workers
        pool.started.add_done_callback(offer_workers)
        sys.setswitchinterval(_SWITCH_SECONDS)

    def _give_up(self, reason: str) -> None:
        if not self._has_given_up:
            self._has_given_up = True
            note(f"Note: the bots stay on one core. {reason}")

    @contextmanager
    def free_core(self) -> Iterator["ProcessPool | None"]:
        """Waits for a core, and yields its pool. That is None for the run's own process."""
        with self._first_in_line:  # or a later chunk could take each core as it comes free
            pool = self._free_cores.get()
        try:
            yield pool
        finally:
            self._free_cores.put(pool)

    def play(self, pool: "ProcessPool", job: Job, start: int, stop: int) -> ChunkResult | None:
        """Returns None if the worker cannot load the job."""
        from cardsim.runs.remote import RemoteResult, play_in_process

        pickled_job = self._pickles[id(job)]
        request = (hash(pickled_job), start, stop)
        try:
            answer = pool.call(play_in_process, *request) or pool.call(play_in_process, *request, pickled_job)
        except ChildProcessError as ending:
            raise InputError(
                f"A worker process ended, with {ending}. A bot may have ended it, or memory may have run out. "
                "--threads 1 keeps the bots in this process."
            ) from None
        if isinstance(answer, RemoteResult):
            return answer.chunk_for(job)
        self._give_up(str(answer))
        return None

    def close(self) -> None:
        self._has_given_up = True
        if self._pools:
            sys.setswitchinterval(self._switch_seconds_before)
        for pool in self._pools:
            pool.close()
