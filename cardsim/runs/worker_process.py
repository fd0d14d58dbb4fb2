"""A process that plays chunks for an interpreted bot, and its handle in the run's own process."""

import logging
import pickle
from contextlib import suppress

from numba.core.registry import cpu_target

from cardsim.errors import InputError
from cardsim.processes.python import PythonProcess, finish_starting, send, take_standard_streams
from cardsim.runs import remote
from cardsim.runs.remote import Answer

_SECONDS_TO_EXIT = 3


class WorkerProcess:
    def __init__(self) -> None:
        self._child = PythonProcess(__name__)
        self._sent_job = b""
        self._is_idle = False

    def wait_until_ready(self) -> bool:
        """Tells whether the process got ready, or ended first."""
        self._child.skip_to_greeting()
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
            send((new_job, start, stop), self._child.input)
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


# In the worker


def serve() -> None:
    requests, answers = take_standard_streams()
    logging.getLogger("cardsim").disabled = True  # the run's own process gives the notes
    cpu_target.target_context.refresh()  # so that numba is ready
    finish_starting()
    pickled_job = b""
    has_loaded_job = False
    send(None, answers)
    while requests.peek(1):
        new_job, start, stop = pickle.load(requests)
        if new_job and has_loaded_job:
            remote.close_bots(pickled_job)
        pickled_job = new_job or pickled_job
        answer = _play_chunk(pickled_job, start, stop)
        has_loaded_job = isinstance(answer, remote.RemoteResult)
        send(answer, answers)
    if has_loaded_job:
        remote.close_bots(pickled_job)


def _play_chunk(pickled_job: bytes, start: int, stop: int) -> Answer | BaseException:
    try:
        remote.unpickle_job(pickled_job)
    except Exception as error:  # a bot's own objects may raise anything
        return f"A worker process cannot load them: {error}"
    try:
        return remote.play_chunk(pickled_job, start, stop)
    except (InputError, KeyboardInterrupt) as error:
        return error
