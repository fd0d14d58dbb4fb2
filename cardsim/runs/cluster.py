"""The same chunks on a Dask cluster. Jobs travel as pickles, so the cluster must be one that the user trusts."""

import logging
import pickle
import sys
import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from cardsim.compiled.cache import sources_digest
from cardsim.errors import InputError
from cardsim.runs.job import Job
from cardsim.runs.tally import Tally
from cardsim.text.log import note
from cardsim.version import __version__

_CONNECT_SECONDS = 10
_WORKERLESS_SECONDS = 30
_CENSUS_SECONDS = 2


def build() -> str:
    return f"cardsim {__version__} (engines {sources_digest()[:8]})"


@lru_cache(maxsize=4)
def unpack(parcel: bytes) -> Job:
    job: Job = pickle.loads(parcel)
    job.prepare()
    return job


def _remote_task() -> Callable[..., Any]:
    """A local function travels whole, so it can speak up on a worker whose cardsim is another, or missing."""

    def play(wanted: str, parcel: bytes, start: int, stop: int) -> Any:
        try:
            from cardsim.runs import cluster

            found = cluster.build()
        except (ImportError, AttributeError):
            found = "no usable cardsim"
        if found != wanted:
            return f"A worker has {found}, and this machine has {wanted}. Install the same version on all of them."
        try:
            return cluster.unpack(parcel).tally(start, stop) if stop else None
        except ImportError as error:
            return f"A worker cannot load a bot: {error}. Install what the bot imports on every worker."

    return play


def _pack(job: Job) -> bytes:
    import cloudpickle

    own = {
        module.__name__: module
        for crew in job.crews
        for each in crew.policies
        for module in getattr(each.family, "own_modules", ())
    }
    before = {name: sys.modules.get(name) for name in own}
    sys.modules.update(own)
    try:
        for module in own.values():
            cloudpickle.register_pickle_by_value(module)
        return cloudpickle.dumps(job)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"A bot cannot be sent to the cluster: {error}. Keep open files and the like out of it."
        ) from None
    finally:
        for name, module in own.items():
            cloudpickle.unregister_pickle_by_value(module)
            if (earlier := before[name]) is None:
                del sys.modules[name]
            else:
                sys.modules[name] = earlier


class Cluster:
    chunk_seconds = 0.5

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                '--scheduler needs Dask. Install it with `pip install ".[cluster]"` in the cardsim checkout.'
            ) from None
        self._dask, self._address, self._task = distributed, address, _remote_task()
        self._parcels: dict[int, Any] = {}
        self._threads, self._counted, self._last_seen = 0, 0.0, time.monotonic()
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            raise InputError(
                f"Cannot reach a Dask scheduler at {address}: "
                f"{str(error).splitlines()[0] if str(error) else 'no answer'}. "
                "Check the address (tcp://HOST:PORT), or leave --scheduler off to play on this machine."
            ) from None

    def _call(self, function: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        try:
            answer = function(*arguments, **named)
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"The cluster at {self._address} failed: {error!r}. With --out, the same command goes on from here."
            ) from None
        for each in answer.values() if isinstance(answer, dict) else [answer]:
            if isinstance(each, str):
                raise InputError(each)
        return answer

    def _count_threads(self) -> None:
        now = time.monotonic()
        if now - self._counted > _CENSUS_SECONDS:
            had, self._threads, self._counted = (
                self._threads,
                sum(self._call(self._client.nthreads).values()),
                now,
            )
            if self._threads:
                self._last_seen = now
            elif now - self._last_seen > _WORKERLESS_SECONDS:
                raise InputError(f"The scheduler has no workers. Start some with `dask worker {self._address}`.")
            elif had or now - self._last_seen < _CENSUS_SECONDS:
                note(f"The scheduler has no workers. Waiting {_WORKERLESS_SECONDS} seconds for one.")

    def room(self, job: Job) -> int:
        self._count_threads()
        return 3 * max(self._threads, 1)

    def prepare(self, job: Job) -> None:
        if not self._parcels:
            self._call(self._client.run, self._task, build(), b"", 0, 0)
            self._parcels[0] = None
        for crew in job.crews:
            if crew.bots:
                _ = crew.calls  # here too, for the note on a bot that cannot be compiled

    def submit(self, job: Job, start: int, stop: int) -> Any:
        if id(job) not in self._parcels:
            # A task, not scattered data, so that the cluster can make it again when a worker dies.
            self._parcels = {
                0: None,
                id(job): (job, self._call(self._client.submit, bytes, _pack(job), pure=False)),
            }
        parcel = self._parcels[id(job)][1]
        return self._call(self._client.submit, self._task, build(), parcel, start, stop, pure=False)

    def collect(self, ticket: Any) -> tuple[Tally, float] | None:
        # Not `result(timeout=...)`: a timeout that strikes while Dask fetches the result breaks the fetch.
        if ticket.done():
            return self._call(ticket.result)
        time.sleep(0.05)
        self._count_threads()
        return None

    def close(self) -> None:
        self._client.close(timeout=1)
