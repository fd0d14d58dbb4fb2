"""Runs slow tasks one at a time, so that no request has to wait for them."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

from cardsim.compiled.threads import Progress

T = TypeVar("T")

_RESULTS_KEPT = 12
_SECONDS_TO_WAIT = 0.25


class NotReadyError(Exception):
    """The answer is being worked out. The browser shows how far that has come, and asks again."""

    def __init__(self, activity: str, part_done: float | None) -> None:
        self.activity = activity
        self.part_done = part_done


class Job(Future[T]):
    def __init__(self, task: Callable[[Progress], T]) -> None:
        super().__init__()
        self._task = task
        self.part_done: float | None = None

    @property
    def has_failed(self) -> bool:
        return self.done() and self.exception() is not None

    def run(self) -> None:
        try:
            self.set_result(self._task(self._note_progress))
        except Exception as error:
            self.set_exception(error)

    def _note_progress(self, done: int, total: int) -> None:
        self.part_done = done / max(total, 1)


class Background(Generic[T]):
    """A job is known by its key, so to start it again does nothing."""

    def __init__(self, activity: str) -> None:
        self._activity = activity
        self._jobs: dict[Hashable, Job[T]] = {}
        self._waiting: list[Job[T]] = []
        self._change = threading.Condition()
        threading.Thread(target=self._work, daemon=True).start()

    def start(self, key: Hashable, task: Callable[[Progress], T], again: bool = False) -> Job[T]:
        """With `again`, a job that has succeeded is run anew."""
        with self._change:
            job = self._jobs.get(key)
            if job is None or (again and job.done() and not job.has_failed):
                self._forget_old_results()
                self._jobs[key] = Job(task)
                self._waiting.append(self._jobs[key])
                self._change.notify()
            return self._jobs[key]

    def result(self, job: Job[T]) -> T:
        """Moves a job to the front of the queue, and waits a moment for it. After that it raises NotReadyError."""
        with self._change:
            self._waiting.sort(key=lambda each: each is not job)
        if not wait([job], _SECONDS_TO_WAIT).done:
            raise NotReadyError(self._activity, job.part_done)
        if job.has_failed:
            with self._change:  # so that it can be tried again, as after a full disk
                self._jobs = {key: each for key, each in self._jobs.items() if each is not job}
        return job.result()

    def _forget_old_results(self) -> None:
        finished = [key for key, job in self._jobs.items() if job.done()]
        for key in finished[:-_RESULTS_KEPT]:
            del self._jobs[key]

    def _work(self) -> None:
        while True:
            with self._change:
                self._change.wait_for(lambda: self._waiting)
                job = self._waiting.pop(0)
            job.run()
