"""Machine words: narrow arithmetic, branch-free choices and bit sets.

numba widens all arithmetic to 64 bits. Narrowing each result again lets LLVM fit 64 lanes in a vector, not 8.
Each helper is plain Python too, so that an uncompiled bot can use whatever is built on them.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from cardsim.compiled.jit import Function, inline

Array = np.ndarray[Any, Any]
# One element of a numpy structured array: compiled code reads its fields as attributes.
Record = Any

_I64 = ir.IntType(64)
_FEATURES = numba.config.CPU_FEATURES
if _FEATURES is None:
    _FEATURES = binding.get_host_cpu_features().flatten()


def _lowered(result: Any, takes: tuple[Any, ...], emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """Compiles calls of a Python function to `emit(builder, *arguments)`, the arguments cast as `takes`."""

    def register(function: Function) -> Function:
        def typer(*given: Any) -> Any:
            whole = all(isinstance(kind, types.Integer | types.Boolean) for kind in given)
            return result if whole else None

        by_arity = {1: lambda a: typer(a), 2: lambda a, b: typer(a, b), 3: lambda a, b, c: typer(a, b, c)}
        type_callable(function)(lambda context: by_arity[len(takes)])

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            casts = zip(values, signature.args, takes, strict=True)
            return emit(builder, *(context.cast(builder, *cast) for cast in casts))

        lower_builtin(function, types.VarArg(types.Any))(lower)
        return function

    return register


def _select(builder: Any, *values: Any) -> Any:
    return builder.select(*values)


def _under_32(builder: Any, shift: Any) -> Any:
    return builder.and_(shift, shift.type(31))


def _deposit(builder: Any, bits: Any, mask: Any) -> Any:
    kind = ir.FunctionType(_I64, [_I64, _I64])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64"), [bits, mask])


@_lowered(types.uint8, (types.uint8,), lambda builder, value: value)
def byte(value: int) -> int:
    return int(value) & 0xFF


@_lowered(types.uint16, (types.uint16,), lambda builder, value: value)
def short(value: int) -> int:
    return int(value) & 0xFFFF


@_lowered(types.uint32, (types.uint32,), lambda builder, value: value)
def word(value: int) -> int:
    return int(value) & 0xFFFFFFFF


@_lowered(types.int64, (types.int64,), lambda builder, value: value)
def wide(value: int) -> int:
    """A signed 64-bit integer. In compiled code `int()` leaves a byte a byte."""
    return int(value)


@_lowered(types.uint8, (types.boolean, types.uint8, types.uint8), _select)
def pick_byte(condition: int, yes: int, no: int) -> int:
    return byte(yes if condition else no)


@_lowered(types.uint16, (types.boolean, types.uint16, types.uint16), _select)
def pick_short(condition: int, yes: int, no: int) -> int:
    return short(yes if condition else no)


@_lowered(types.uint32, (types.boolean, types.uint32, types.uint32), _select)
def pick_word(condition: int, yes: int, no: int) -> int:
    return word(yes if condition else no)


@_lowered(
    types.uint32,
    (types.uint32, types.uint32),
    lambda builder, bits, by: builder.shl(bits, _under_32(builder, by)),
)
def word_up(bits: int, by: int) -> int:
    return word(word(bits) << (int(by) & 31))


@_lowered(
    types.uint32,
    (types.uint32, types.uint32),
    lambda builder, bits, by: builder.lshr(bits, _under_32(builder, by)),
)
def word_down(bits: int, by: int) -> int:
    return word(bits) >> (int(by) & 31)


@_lowered(types.uint32, (types.uint32,), lambda builder, bits: builder.ctpop(bits))
def word_bits(bits: int) -> int:
    return word(bits).bit_count()


@_lowered(types.int64, (types.boolean, types.int64, types.int64), _select)
def pick(condition: int, yes: int, no: int) -> int:
    return int(yes if condition else no)


@_lowered(types.uint64, (types.uint64,), lambda builder, value: value)
def index(value: int) -> int:
    """An index known not to be negative, which spares numba's check for counting from the end."""
    return value


@_lowered(types.int64, (types.int64, types.int64), lambda builder, bits, by: builder.lshr(bits, by))
def shift_down(bits: int, by: int) -> int:
    """A right shift that fills with zeros."""
    return (int(bits) & (1 << 64) - 1) >> by


@_lowered(types.int64, (types.int64,), lambda builder, bits: builder.ctpop(bits))
def count_bits(bits: int) -> int:
    return int(bits).bit_count()


@_lowered(types.int64, (types.int64,), lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
def lowest_bit(bits: int) -> int:
    """The place of the lowest set bit, or 64 if there is none."""
    return (int(bits) & -int(bits)).bit_length() - 1 if bits else 64


def nth_bit(bits: int, skip: int) -> int:
    """The place of the set bit that has `skip` set bits below it."""
    for _ in range(skip):
        bits &= bits - 1
    return lowest_bit(bits)


if "+bmi2" in _FEATURES:
    _lowered(
        types.int64,
        (types.int64, types.int64),
        lambda builder, bits, skip: builder.cttz(
            _deposit(builder, builder.shl(_I64(1), skip), bits), cgutils.false_bit
        ),
    )(nth_bit)
else:
    inline(nth_bit)
