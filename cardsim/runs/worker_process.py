"""A process that plays chunks for an interpreted bot, and its handle in the run's own process.

It is a fresh Python, and never runs the user's script. So that script needs no `if __name__ == "__main__"`.
The two talk in pickles, over the worker's standard input and output.
"""

import gc
import logging
import os
import pickle
import sys
from contextlib import suppress
from io import BufferedReader
from typing import IO

from numba.core.registry import cpu_target

from cardsim.bots.child_process import ChildProcess
from cardsim.errors import InputError
from cardsim.runs import remote
from cardsim.runs.remote import Answer

# The worker looks for modules where the run's own process does, and so finds the same cardsim.
_PROGRAM = """
import gc, sys
gc.disable()
sys.path[:] = sys.argv[1:]
from cardsim.runs.worker_process import serve
serve()
"""
_SECONDS_TO_EXIT = 3


class WorkerProcess:
    def __init__(self) -> None:
        self._child = ChildProcess([sys.executable, "-c", _PROGRAM, *map(str, sys.path)])
        self._sent_job = b""
        self._is_idle = False

    def wait_until_ready(self) -> bool:
        """Tells whether the process got ready, or ended first."""
        try:
            self._receive()
        except InputError:
            return False
        return True

    def play_chunk(self, pickled_job: bytes, start: int, stop: int) -> Answer:
        """Returns the worker's answer, or raises what the chunk raised there."""
        self._is_idle = False
        new_job = b"" if pickled_job is self._sent_job else pickled_job
        self._sent_job = pickled_job
        with suppress(OSError, ValueError):  # a worker that has gone is noticed by the end of its output
            _send((new_job, start, stop), self._child.input)
        answer = self._receive()
        if isinstance(answer, BaseException):
            raise answer
        return answer

    def _receive(self) -> Answer | BaseException:
        try:
            answer: Answer | BaseException = pickle.load(self._child.output)
        except (EOFError, OSError, pickle.UnpicklingError):
            ending = self._child.stop(_SECONDS_TO_EXIT) or "its output closed"
            raise InputError(
                f"A worker process ended, with {ending}. A bot may have ended it, or memory may have run out. "
                "--threads 1 keeps the bots in this process."
            ) from None
        self._is_idle = True
        return answer

    def end_input(self) -> None:
        """Has the worker exit, if it waits for a chunk."""
        if self._is_idle:
            with suppress(OSError):
                self._child.input.close()

    def stop(self) -> None:
        """Lets an idle worker end by itself, so that its bots can close their files. Any other is killed."""
        self._child.stop(_SECONDS_TO_EXIT if self._is_idle else 0)

    def close_streams(self) -> None:
        """Call it on the thread that has used the worker, once that is done with it."""
        for stream in (self._child.input, self._child.output):
            with suppress(OSError):
                stream.close()


def _send(message: object, stream: IO[bytes]) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


# In the worker


def serve() -> None:
    requests, answers = _take_standard_streams()
    logging.getLogger("cardsim").disabled = True  # the run's own process gives the notes
    _finish_starting()
    pickled_job = b""
    has_loaded_job = False
    _send(None, answers)
    while requests.peek(1):
        new_job, start, stop = pickle.load(requests)
        if new_job and has_loaded_job:
            remote.close_bots(pickled_job)
        pickled_job = new_job or pickled_job
        answer = _play_chunk(pickled_job, start, stop)
        has_loaded_job = isinstance(answer, remote.RemoteResult)
        _send(answer, answers)
    if has_loaded_job:
        remote.close_bots(pickled_job)


def _finish_starting() -> None:
    """Readies numba, and has the garbage collector pass over all that is loaded by then.

    The collector is off until then. Searching numba's many objects would slow both the start and the exit.
    """
    cpu_target.target_context.refresh()
    gc.freeze()
    gc.enable()


def _play_chunk(pickled_job: bytes, start: int, stop: int) -> Answer | BaseException:
    try:
        remote.unpickle_job(pickled_job)
    except Exception as error:  # a bot's own objects may raise anything
        return f"A worker process cannot load them: {error}"
    try:
        return remote.play_chunk(pickled_job, start, stop)
    except (InputError, KeyboardInterrupt) as error:
        return error


def _take_standard_streams() -> tuple[BufferedReader, IO[bytes]]:
    """Returns the input and the output. From now on a bot reads nothing, and prints to the error output."""
    requests = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, answers
