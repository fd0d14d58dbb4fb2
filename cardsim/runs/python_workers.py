"""Plays the chunks of interpreted bots: on one thread of this process, and in a process for each other core.

Python runs one thread at a time, so more threads would gain nothing. Nor need a bot be safe to call from several.
"""

import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from cardsim.errors import InputError
from cardsim.runs.jobs.base import ChunkResult, Job
from cardsim.text.log import note

if TYPE_CHECKING:
    from cardsim.runs.worker_process import WorkerProcess

# A process takes about a second to start, so one is started per this many seconds of expected play.
_SECONDS_PER_PROCESS = 1.5
# A thread claims the GIL only after another has held it for this long. A bot lets go for an instant at every turn,
# so under Python's usual 5 ms the threads that feed the processes would seldom get it.
_SWITCH_SECONDS = 0.0001


class _Chunk(NamedTuple):
    job: Job
    pickled_job: bytes
    start: int
    stop: int
    future: Future[ChunkResult]


class PythonWorkers:
    """The processes take chunks as soon as they have started. Until then this process plays them all."""

    def __init__(self, cores: int, sends_objects: bool) -> None:
        """`sends_objects` lets bots that came as Python objects go to the processes too."""
        self.own_thread = ThreadPoolExecutor(1, thread_name_prefix="cardsim-python")
        self._cores = cores
        self._sends_objects = sends_objects
        self._is_closed = threading.Event()
        self._processes: list[WorkerProcess] = []
        self._waiting: SimpleQueue[_Chunk | None] = SimpleQueue()  # for whoever is free first. None ends a worker.
        self._expected_seconds = 0.0
        # By the job's id. The job is kept too, so that its id is not used again.
        self._pickled_jobs: dict[int, tuple[Job, bytes]] = {}
        self._has_stage_begun = False  # a study prepares all of a stage's jobs, and then plays them
        self._has_given_up = False
        self._switch_seconds_before: float | None = None

    def cores_for(self, job: Job) -> int:
        is_shared = id(job) in self._pickled_jobs and not self._has_given_up
        return 1 + len(self._processes) if is_shared else 1

    def prepare(self, job: Job) -> None:
        """Starts as many processes as the run is worth so far. Call it when no chunk is being played."""
        if self._has_stage_begun:
            self._has_stage_begun = False
            self._pickled_jobs.clear()  # this job starts the next stage
        if self._has_given_up or not (self._sends_objects or all(bot.can_leave_process for bot in job.bots)):
            return
        self._expected_seconds += job.expected_seconds(job.plan.blocks)
        wanted = min(int(self._expected_seconds / _SECONDS_PER_PROCESS), self._cores - 1)
        if wanted > 0:
            try:
                self._share(job, wanted)
            except (InputError, OSError) as error:
                self._give_up(str(error))

    def _share(self, job: Job, processes: int) -> None:
        from cardsim.runs.remote import pickle_job
        from cardsim.runs.worker_process import WorkerProcess

        for bot in job.bots:
            if bot.has_file_open_for_writing:
                raise InputError(f"{bot.label} keeps a file open, and several processes would garble that.")
        self._pickled_jobs[id(job)] = (job, pickle_job(job, is_for_this_machine=True))
        if self._switch_seconds_before is None:
            self._switch_seconds_before = sys.getswitchinterval()
            sys.setswitchinterval(_SWITCH_SECONDS)
        while len(self._processes) < processes:
            self._processes.append(WorkerProcess())
            threading.Thread(target=self._feed, args=(self._processes[-1],), daemon=True).start()

    def _give_up(self, reason: str) -> None:
        if not (self._has_given_up or self._is_closed.is_set()):
            self._has_given_up = True
            note(f"Note: the bots stay on one core. {reason}")

    def submit(self, job: Job, start: int, stop: int) -> Future[ChunkResult]:
        self._has_stage_begun = True
        if self.cores_for(job) == 1:
            return self.own_thread.submit(job.play_chunk, start, stop, self._is_closed.is_set)
        _, pickled_job = self._pickled_jobs[id(job)]
        chunk = _Chunk(job, pickled_job, start, stop, Future())
        self._offer(chunk)
        return chunk.future

    def _offer(self, chunk: _Chunk) -> None:
        self._waiting.put(chunk)
        with suppress(RuntimeError):  # it has been shut down
            self.own_thread.submit(self._play_one_here)

    def _play_one_here(self) -> None:
        try:
            chunk = self._waiting.get_nowait()
        except Empty:
            return  # a process has taken it
        if chunk is None:
            self._waiting.put(None)
            return
        try:
            chunk.future.set_result(chunk.job.play_chunk(chunk.start, chunk.stop, self._is_closed.is_set))
        except BaseException as error:
            chunk.future.set_exception(error)

    def _feed(self, process: "WorkerProcess") -> None:
        """Hands one process chunk after chunk."""
        try:
            if not process.wait_until_ready():
                self._give_up("A worker process did not start.")
                return
            while (chunk := self._waiting.get()) and self._play_in(process, chunk):
                pass
        finally:
            process.close_streams()

    def _play_in(self, process: "WorkerProcess", chunk: _Chunk) -> bool:
        """Tells whether the process can take more chunks."""
        from cardsim.runs.remote import RemoteResult

        if self._is_closed.is_set():
            return False
        try:
            answer = process.play_chunk(chunk.pickled_job, chunk.start, chunk.stop)
        except BaseException as error:
            chunk.future.set_exception(error)
            return False
        if not isinstance(answer, RemoteResult):
            self._give_up(str(answer))
            self._offer(chunk)
            return False
        answer.apply_python_fallbacks(chunk.job)
        chunk.future.set_result(answer.chunk)
        return True

    def close(self) -> None:
        self._is_closed.set()
        if self._switch_seconds_before is not None:
            sys.setswitchinterval(self._switch_seconds_before)
        self.own_thread.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            self._waiting.put(None)
            process.end_input()
        for process in self._processes:
            process.stop()
