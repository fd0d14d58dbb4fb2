"""A loky pool of fresh Pythons, which cannot outlive ours and leave our standard output alone.

loky never runs the user's script in them. So that script needs no `if __name__ == "__main__"`.
"""

import gc
import logging
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, wait
from importlib import import_module
from typing import Any, TypeVar

from loky import BrokenProcessPool, ProcessPoolExecutor

from cardsim.bots.child_process import ProcessGroup, describe_exit

T = TypeVar("T")

_SECONDS_TO_EXIT = 3
_POLL_SECONDS = 0.5
_KILLED = -9
# For the Pythons that loky starts, which include two that clear up after it.
_VARIABLES_AT_START = {
    "PYTHONSAFEPATH": "1",  # or a random.py in the working folder would be run
    "PYTHONWARNINGS": "ignore:resource_tracker",  # which tells of the locks that a stopped run leaves to it
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # or a worker that loads a large bot would be replaced, with a warning
}


class ProcessPool:
    def __init__(self, count: int, module: str) -> None:
        """Starts the workers, which import `module`. Raises OSError if they cannot be started."""
        if multiprocessing.current_process().daemon:
            raise ChildProcessError("A worker of a multiprocessing pool may start no process.")
        self._group = ProcessGroup()
        self._unread: set[Future[Any]] = set()
        other_children = multiprocessing.active_children()
        own_variables = dict(os.environ)
        os.environ.update(_VARIABLES_AT_START)
        try:
            arguments = (self._group.id, own_variables, module)
            self._executor = ProcessPoolExecutor(count, initializer=_start_worker, initargs=arguments)
            self.started = self._submit(os.getpid)  # done once a worker is ready
        except BaseException:
            self._group.kill()
            raise
        finally:
            _restore_variables(own_variables)
        self._workers = [child for child in multiprocessing.active_children() if child not in other_children]

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        return self.call_with_each(function, [arguments])[0]

    def call_with_each(self, function: Callable[..., T], calls: Iterable[Sequence[object]]) -> list[T]:
        """Returns the result of each call. If a worker dies, it raises a ChildProcessError that says how."""
        try:
            futures = [self._submit(function, *arguments) for arguments in calls]
            return [self._wait_for(future) for future in futures]
        except BrokenProcessPool:
            # The other workers are killed then, so any other ending is the cause.
            endings = {worker.exitcode for worker in self._workers if worker.exitcode is not None} - {_KILLED}
            raise ChildProcessError(describe_exit(endings.pop() if endings else _KILLED)) from None

    def _submit(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        future = self._executor.submit(function, *arguments)
        self._unread.add(future)
        return future

    def _wait_for(self, future: Future[T]) -> T:
        while not wait([future], _POLL_SECONDS).done:
            if not all(worker.is_alive() for worker in self._workers):
                self._group.kill()  # loky cannot see a death while a fork of that worker lives
        self._unread.discard(future)
        return future.result()

    def close(self) -> None:
        """Gives an idle pool some time to end by itself, so that bots can close their files. A busy one is killed."""
        is_busy = not all(future.done() for future in self._unread.copy())
        deadline = threading.Timer(_SECONDS_TO_EXIT, self._group.kill)
        deadline.start()
        self._executor.shutdown(kill_workers=is_busy)
        deadline.cancel()
        self._group.kill()


def _restore_variables(variables: dict[str, str]) -> None:
    for name in _VARIABLES_AT_START:
        if name in variables:
            os.environ[name] = variables[name]
        else:
            del os.environ[name]


def _start_worker(group: int | None, variables: dict[str, str], module: str) -> None:
    if group is not None:
        os.setpgid(0, group)  # which also keeps the terminal's Ctrl-C away
    _restore_variables(variables)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    logging.getLogger("cardsim").disabled = True  # the run's own process gives the notes
    # Searching the many objects of numba or matplotlib for garbage would slow both the start and the exit.
    gc.disable()
    import_module(module)
    gc.freeze()
    gc.enable()
