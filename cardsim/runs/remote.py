"""What workers in other processes run, and how a job travels to them. It is a pickle, so a cluster must be trusted."""

import atexit
import io
import marshal
import pickle
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, ModuleType
from typing import NamedTuple

import cloudpickle

from cardsim.bots.bot import Bot, Origin
from cardsim.bots.loading import load_again
from cardsim.errors import InputError
from cardsim.runs.job import ChunkResult, Job

# A worker may have many threads, and plain Python bots are promised one.
_python_thread = ThreadPoolExecutor(1, thread_name_prefix="cardsim-python")


class RemoteResult(NamedTuple):
    chunk: ChunkResult
    python_reasons: list[str]  # for each of the job's bots: why it plays as plain Python on the worker, or ""

    def chunk_for(self, job: Job) -> ChunkResult:
        """Returns the chunk, and has the job's own bots go over to plain Python where the worker's have."""
        for bot, reason in zip(job.bots, self.python_reasons, strict=True):
            if reason:
                bot.use_python(reason)
        return self.chunk


# A worker answers with a result, or says why it cannot play the job.
Answer = RemoteResult | str


# On a cluster's workers


def play_on_cluster(pickled_job: bytes, start: int, stop: int) -> Answer:
    try:
        job = _unpickle_once(pickled_job)
    except InputError:
        raise
    except Exception as error:  # a bot's own objects may raise anything
        return f"A worker cannot load a bot: {error}. Install what the bot imports on every worker, in one version."
    if job.has_interpreted_bot:
        return _python_thread.submit(_play, job, start, stop).result()
    return _play(job, start, stop)


def _unpickle(pickled_job: bytes) -> Job:
    job: Job = pickle.loads(pickled_job)
    for bot in job.bots:
        bot.ready_on_worker()
    job.compile()
    return job


_unpickle_once = lru_cache(maxsize=4)(_unpickle)


def _play(job: Job, start: int, stop: int) -> RemoteResult:
    chunk = job.play_chunk(start, stop)
    return RemoteResult(chunk, [bot.python_reason for bot in job.bots])


# In a worker process on this machine

_held_job: dict[int, Job] = {}  # the latest one, by its key


def play_in_process(job_key: int, start: int, stop: int, pickled_job: bytes | None = None) -> Answer | None:
    """A job may be large, so it is sent only to a worker that lacks it. Such a worker returns None."""
    if job_key not in _held_job:
        if pickled_job is None:
            return None
        _close_held_job()
        try:
            _held_job[job_key] = _unpickle(pickled_job)
        except Exception as error:  # a bot's own objects may raise anything
            return f"A worker process cannot load them: {error}"
    return _play(_held_job[job_key], start, stop)


@atexit.register
def _close_held_job() -> None:
    for job in _held_job.values():
        for bot in job.bots:
            bot.close()
    _held_job.clear()


# In the run's own process


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    @classmethod
    def dumps(cls, value: object) -> bytes:
        file = io.BytesIO()
        cls(file).dump(value)
        return file.getvalue()

    def reducer_override(self, value: object) -> object:
        # cloudpickle drops the name of a function's file, and an error must be able to give it.
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


class _LocalPickler(_Pickler):
    """A worker on this machine loads a bot's file itself, since a copy lacks the globals that no function names."""

    def reducer_override(self, value: object) -> object:
        if isinstance(value, Bot) and value.origin:
            findings = (value.python_reason, value.has_used_memory)
            return _loaded_bot, (value.origin, value.fingerprint, _spare_copy(value), *findings)
        return super().reducer_override(value)


def _spare_copy(bot: Bot) -> bytes | None:
    """It serves where a file gives other data at each load, as with a random generator that has no seed."""
    try:
        return _Pickler.dumps(bot)
    except Exception:  # a bot's own objects may raise anything
        return None


def _loaded_bot(
    origin: Origin, fingerprint: str, spare_copy: bytes | None, python_reason: str, has_used_memory: bool
) -> Bot:
    """Returns a bot from its file, with what its checks have found."""
    bot = load_again(origin, fingerprint)
    if bot is None:
        if spare_copy is None:
            raise InputError(f"{origin.path} gives other code or data at each load, and its bot cannot be copied.")
        return pickle.loads(spare_copy)
    bot.has_used_memory = has_used_memory
    if python_reason:
        bot.use_python(python_reason)
    return bot


def pickle_job(job: Job, is_for_this_machine: bool = False) -> bytes:
    for bot in job.bots:
        if is_for_this_machine and bot.has_file_open_for_writing:
            raise InputError(f"{bot.label} keeps a file open, and several processes would garble that.")
    pickler = _LocalPickler if is_for_this_machine else _Pickler
    modules = [module for bot in job.bots for module in bot.users_modules]
    try:
        with _pickled_by_value(modules):
            return pickler.dumps(job)
    except Exception as error:  # a bot's own objects may raise anything
        raise InputError(
            f"A bot cannot be sent to a worker: {error}. Keep open files and the like out of it."
        ) from None


@contextmanager
def _pickled_by_value(modules: Sequence[ModuleType]) -> Iterator[None]:
    """Has cloudpickle send the code of these modules along, since the workers do not have the user's files."""
    by_name = {module.__name__: module for module in modules}
    displaced = {name: sys.modules[name] for name in by_name if name in sys.modules}
    sys.modules.update(by_name)
    for module in by_name.values():
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for name, module in by_name.items():
            cloudpickle.unregister_pickle_by_value(module)
            del sys.modules[name]
        sys.modules.update(displaced)
