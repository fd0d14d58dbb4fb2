"""Gives a Python function a compiled form that is written directly in LLVM instructions.

Python calls still run the function's own body. So whatever is built on these functions also works uncompiled.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from cardsim.compiled.jit import Function

I8 = ir.IntType(8)
I32 = ir.IntType(32)
I64 = ir.IntType(64)

# numba's form for code generation: (context, builder, signature, argument values) -> the result's value.
Emitter = Callable[[Any, Any, Any, Any], Any]


def lowered(result_type: Callable[..., Any], emit: Emitter) -> Callable[[Function], Function]:
    """Compiles calls of a function with `emit`. `result_type` takes the arguments' types, and gives the result's."""

    def register(function: Function) -> Function:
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

    # numba reads the number of arguments off this function's own signature.
    with_arity: dict[int, Callable[..., Any]] = {
        1: lambda a: result_type(a),
        2: lambda a, b: result_type(a, b),
        3: lambda a, b, c: result_type(a, b, c),
    }
    return lowered(with_arity[len(takes)], emit_with_casts)
