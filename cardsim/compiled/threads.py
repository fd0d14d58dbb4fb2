"""Runs kernels side by side. They hold no GIL, so threads are enough. No result depends on their number."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from types import TracebackType
from typing import ParamSpec, Self, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
ItemT = TypeVar("ItemT")

# The main thread never waits for longer than this, so that it can show progress and hear Ctrl-C.
_POLL_SECONDS = 0.1

# Takes the steps done and the steps planned.
Progress = Callable[[int, int], None]


def map_on_threads(task: Callable[[ItemT], T], items: Iterable[ItemT], threads: int) -> list[T]:
    """With one thread it starts none, since a bot in plain Python may need to stay on the caller's."""
    if threads == 1:
        return list(map(task, items))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(task, items))


class Tasks:
    """Tasks with one progress count. When its `with` block is left, any that still runs stops at its next `advance`."""

    def __init__(self, threads: int, total_steps: int, progress: Progress | None) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="cardsim")
        self._total_steps = total_steps
        self._progress = progress
        self._steps_done = 0.0
        self._lock = threading.Lock()
        self._is_closed = False
        self._error: BaseException | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._is_closed = True
        # A task may still be using a bot or a file. Only Ctrl-C is too urgent to wait for it.
        self._pool.shutdown(wait=not isinstance(error, KeyboardInterrupt), cancel_futures=True)

    def start(self, task: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future = self._pool.submit(task, *args, **kwargs)
        future.add_done_callback(self._note_error)
        return future

    def map(self, task: Callable[[ItemT], T], items: Sequence[ItemT], steps: float = 0) -> list[T]:
        """Runs a task on each item, and waits for the results. Together they count as so many steps."""

        def run(item: ItemT) -> T:
            result = task(item)
            self.advance(steps / len(items))
            return result

        return self.results([self.start(run, item) for item in items])

    def advance(self, steps: float) -> None:
        """A task calls it when it has done some steps."""
        if self._is_closed:
            raise CancelledError
        with self._lock:
            self._steps_done += steps

    def results(self, futures: Iterable[Future[T]]) -> list[T]:
        """Waits for these tasks. An error in any task at all is raised at once."""
        futures = list(futures)
        while True:
            is_done = not wait(futures, _POLL_SECONDS).not_done
            if self._error:
                raise self._error
            if self._progress:
                self._progress(min(round(self._steps_done), self._total_steps), self._total_steps)
            if is_done:
                return [future.result() for future in futures]

    def _note_error(self, future: Future[T]) -> None:
        if not future.cancelled():
            self._error = self._error or future.exception()
