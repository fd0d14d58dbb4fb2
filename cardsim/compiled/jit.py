"""The decorators that compile our code, with every numba setting."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from cardsim.compiled.cache import cache_folder
from cardsim.text.log import note

Function = TypeVar("Function", bound=Callable[..., Any])

# Reference counting costs a third of the speed, and nothing can allocate without it:
# kernels are handed their arrays.
_FAST = {"_nrt": False, "error_model": "numpy"}
_config_lock = threading.RLock()


@contextmanager
def _own_cache() -> Iterator[bool]:
    """Points numba at our folder while a function is declared, and leaves the user's own setting alone."""
    with _config_lock:
        theirs = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(cache_folder() or theirs)
        try:
            yield cache_folder() is not None
        finally:
            numba.config.CACHE_DIR = theirs


def kernel(function: Function) -> Function:
    """Compiled, cached, and run without the GIL."""
    with _own_cache() as cached:
        return cast(Function, numba.njit(nogil=True, cache=cached, **_FAST)(function))


def inline(function: Function) -> Function:
    """Plain Python when Python calls it, and pasted into any kernel that does."""
    return cast(Function, register_jitable(forceinline=True, **_FAST)(function))


def callback(signature: Any, function: Callable[..., None]) -> Any:
    """Compiled and cached as a C function, which kernels call by its address."""
    with _own_cache() as cached:
        return numba.cfunc(signature, cache=cached, **_FAST)(function)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    given = False

    def on_start(self, started: Any) -> None:
        if not self.given and (started.data["dispatcher"].py_func.__module__ or "").startswith("cardsim."):
            self.given = True
            kept = "later runs reuse it" if cache_folder() else "set CARDSIM_CACHE to a writable folder to keep it"
            note(f"Compiling for this machine. That takes some seconds; {kept}.")

    def on_end(self, ended: Any) -> None:
        """Nothing to add."""


_NOTICE = _CompileNotice()
event.register("numba:compile", _NOTICE)


@contextmanager
def unannounced() -> Iterator[None]:
    """For code that is not cached, of which the notice would be untrue."""
    given, _NOTICE.given = _NOTICE.given, True
    try:
        yield
    finally:
        _NOTICE.given = given
