"""The decorators that compile our code. Every numba setting is here."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from cardsim.compiled.cache import cache_folder
from cardsim.text.log import note
from cardsim.text.parsing import fold

Function = TypeVar("Function", bound=Callable[..., Any])

# Reference counting would cost a third of the speed, so it is off. Without it nothing can allocate,
# and kernels are handed their arrays.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_config_lock = threading.RLock()


class CFunction(Protocol):
    """Code that a kernel can call by its address, for as long as this object lives."""

    @property
    def address(self) -> int: ...


def kernel(function: Function) -> Function:
    """Compiles a function on its first call, and caches it. It runs without the GIL."""
    with _our_cache_folder() as can_cache:
        return cast(Function, numba.njit(nogil=True, cache=can_cache, **_OPTIONS)(function))


def kernel_for(variant: str) -> Callable[[Function], Function]:
    """Like `kernel`, for an inner function that is compiled once for each game. It may enclose only modules."""

    def compile_variant(function: Function) -> Function:
        # numba names cached code and its symbols after this name, so each variant needs its own.
        function.__qualname__ = f"{function.__name__}_{fold(variant)}"
        return kernel(function)

    return compile_variant


def inline(function: Function) -> Function:
    """Pastes a function into any kernel that calls it. Called from Python, it stays plain Python."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def c_function(signature: Any, function: Callable[..., None]) -> CFunction:
    """Compiles a function at once as a C function, and caches it."""
    with _our_cache_folder() as can_cache:
        return numba.cfunc(signature, cache=can_cache, **_OPTIONS)(function)


@contextmanager
def _our_cache_folder() -> Iterator[bool]:
    """Points numba at our folder while a function is declared. Yields whether there is one."""
    with _config_lock:
        users_folder = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(cache_folder() or users_folder)
        try:
            yield cache_folder() is not None
        finally:
            numba.config.CACHE_DIR = users_folder


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Tells the user once that our code is being compiled."""

    is_silent = False

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if self.is_silent or not module.startswith("cardsim."):
            return
        self.is_silent = True
        keeping = "later runs reuse it" if cache_folder() else "set CARDSIM_CACHE to a writable folder to keep it"
        note(f"Compiling for this machine. That takes some seconds; {keeping}.")

    def on_end(self, ended: Any) -> None:
        """numba requires this method. The notice is given at the start."""


_NOTICE = _CompileNotice()
event.register("numba:compile", _NOTICE)


@contextmanager
def without_compile_notice() -> Iterator[None]:
    """Holds the notice back for code that is not cached, of which it would be untrue."""
    was_silent = _NOTICE.is_silent
    _NOTICE.is_silent = True
    try:
        yield
    finally:
        _NOTICE.is_silent = was_silent
