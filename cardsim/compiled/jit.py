"""The decorators that compile our code, with their numba settings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Protocol, TypeVar, cast

import numba
from llvmlite import binding, ir
from numba import types
from numba.core import ccallback, event
from numba.extending import lower_builtin, register_jitable, type_callable

from cardsim.compiled.cache import CachedCode, is_cache_writable
from cardsim.compiled.pipeline import InlinePipeline, KernelPipeline
from cardsim.errors import InputError
from cardsim.text.parsing import fold
from cardsim.text.wording import note

Function = TypeVar("Function", bound=Callable[..., Any])

# Reference counting would cost a third of the speed, so it is off. Without it nothing can allocate,
# and kernels are handed their arrays.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}

if numba.config.DISABLE_JIT:
    raise InputError(
        "NUMBA_DISABLE_JIT is set, and the engines run only as compiled code. Unset it. "
        'To run a bot as plain Python, give it a text parameter, as in decide(view, mode="python").'
    )


class CFunction(Protocol):
    """Code that a kernel can call by its address, for as long as this object lives."""

    @property
    def address(self) -> int: ...


def kernel(function: Function) -> Function:
    """Compiles a function on its first call, and caches it. It runs without the GIL."""
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, pipeline_class=KernelPipeline, **_OPTIONS)(function)
    dispatcher._cache = _cache_for(function)
    return cast(Function, dispatcher)


def kernel_for(variant: str) -> Callable[[Function], Function]:
    """Like `kernel`, for an inner function that is compiled once for each game. It may enclose only code."""

    def compile_variant(function: Function) -> Function:
        # Cached code and its symbols are named after this name, so each variant needs its own.
        function.__qualname__ = f"{function.__name__}_{fold(variant)}"
        return kernel(function)

    return compile_variant


def inline(function: Function) -> Function:
    """Pastes a function into any kernel that calls it. Called from Python, it stays plain Python."""
    return cast(Function, register_jitable(forceinline=True, pipeline_class=InlinePipeline, **_OPTIONS)(function))


def c_function(signature: Any, function: Callable[..., None]) -> CFunction:
    """Compiles a function at once as a C function, and caches it."""
    compiled: Any = ccallback.CFunc(function, (signature.args, signature.return_type), {}, _OPTIONS, KernelPipeline)
    compiled._cache = _cache_for(function)
    compiled.compile()
    return compiled


def _cache_for(function: Callable[..., object]) -> CachedCode:
    return CachedCode(f"{function.__module__}.{function.__qualname__}")


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Tells the user once that our code is being compiled."""

    is_silent = False

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if self.is_silent or not module.startswith("cardsim."):
            return
        self.is_silent = True
        keeping = "later runs reuse it" if is_cache_writable() else "set CARDSIM_CACHE to a writable folder to keep it"
        note(f"Compiling for this machine. That takes some seconds; {keeping}.")

    def on_end(self, ended: Any) -> None:
        """numba requires this method. The notice is given at the start."""


_NOTICE = _CompileNotice()
event.register("numba:compile", _NOTICE)


@contextmanager
def without_compile_notice() -> Iterator[None]:
    """Holds the notice back for a user's bot, which is compiled again after each edit."""
    was_silent = _NOTICE.is_silent
    _NOTICE.is_silent = True
    try:
        yield
    finally:
        _NOTICE.is_silent = was_silent


# Code that is written in LLVM instructions. Python calls still run the function's own body.


I8 = ir.IntType(8)
I32 = ir.IntType(32)
I64 = ir.IntType(64)

# numba's form for code generation: (context, builder, signature, argument values) -> the result's value.
Emitter = Callable[[Any, Any, Any, Any], Any]


def lowered(result_type: Callable[..., Any], emit: Emitter) -> Callable[[Function], Function]:
    """Compiles calls of a function with `emit`. `result_type` takes the arguments' types, and gives the result's."""

    def register(function: Function) -> Function:
        # numba reads the parameters off `result_type`, so that gets the function's own.
        wraps(function)(result_type)
        type_callable(function)(lambda context: result_type)
        lower_builtin(function, types.VarArg(types.Any))(emit)
        return function

    return register


def lowered_on_integers(result: Any, takes: list[Any], emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """Compiles calls of a function to `emit(builder, *arguments)`. Its integer arguments are first cast to `takes`."""

    def result_type(*given: Any) -> Any:
        are_integers = all(isinstance(kind, types.Integer | types.Boolean) for kind in given)
        return result if are_integers else None

    def emit_with_casts(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        casts = zip(values, signature.args, takes, strict=True)
        return emit(builder, *(context.cast(builder, value, given, wanted) for value, given, wanted in casts))

    return lowered(result_type, emit_with_casts)


# What the processor that numba compiles for can do.


def _features() -> list[str]:
    features = numba.config.CPU_FEATURES
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    return features.split(",")


def _vector_bytes() -> int:
    if "+avx512bw" in FEATURES:
        return 64
    return 32 if "+avx2" in FEATURES else 16


# As LLVM spells them: "+avx2" for one that the processor has, and "-avx2" for one that it lacks.
FEATURES = _features()
HAS_BMI2 = "+bmi2" in FEATURES
VECTOR_BYTES = _vector_bytes()
