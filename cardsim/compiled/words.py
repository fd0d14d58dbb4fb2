"""Machine words: narrow arithmetic, branch-free choices, bit sets and raw memory.

numba widens all arithmetic to 64 bits. Narrowing each result again lets LLVM fit 64 lanes in a vector, not 8.
Each helper is plain Python too, so that an uncompiled bot can use whatever is built on them.
"""

import ctypes
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, type_callable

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


def _record_at(context: Any, address: Any, layout: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(signature.return_type))

    return layout.dtype(types.int64, layout), emit


def _stack_bytes(context: Any, size: Any) -> Any:
    def emit(_: Any, builder: Any, *__: Any) -> Any:
        with builder.goto_entry_block():
            room = builder.alloca(ir.ArrayType(ir.IntType(8), size.literal_value))
        room.align = 64
        return builder.ptrtoint(room, _I64)

    return (types.int64(size), emit) if isinstance(size, types.IntegerLiteral) else None


def _lanes_holding(context: Any, row: Any, start: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), 64)
        first = builder.gep(context.make_array(row)(context, builder, values[0]).data, [values[1]])
        lanes = builder.load(builder.bitcast(first, vector.as_pointer()), align=1)
        single = builder.insert_element(vector(None), values[2], ir.IntType(32)(0))
        wanted = builder.shuffle_vector(single, single, ir.VectorType(ir.IntType(32), 64)(None))
        return builder.bitcast(builder.icmp_unsigned("==", lanes, wanted), _I64)

    return types.int64(row, types.int64, types.uint8), emit


# Which of 64 bytes, from `start` on, equal `value`, as bits: the way to visit a few lanes without testing each.
lanes_holding = intrinsic(_lanes_holding)
record_at = intrinsic(_record_at)
# The address of so many bytes on the calling function's stack: scratch room where nothing can allocate.
stack_bytes = intrinsic(prefer_literal=True)(_stack_bytes)


def array_at(address: int, length: int, dtype: Any) -> Array:
    """The array that lies at an address. Whoever gave the address keeps it alive."""
    raw = (ctypes.c_char * (length * np.dtype(dtype).itemsize)).from_address(int(address))
    return np.frombuffer(raw, dtype)


def _lower_array_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.return_type)(context, builder)
    item = context.get_data_type(signature.return_type.dtype)
    size, length = (
        _I64(context.get_abi_sizeof(item)),
        context.cast(builder, values[1], signature.args[1], types.int64),
    )
    data = builder.inttoptr(values[0], item.as_pointer())
    context.populate_array(array, data=data, shape=[length], strides=[size], itemsize=size, meminfo=None)
    return array._getvalue()


type_callable(array_at)(lambda context: lambda address, length, dtype: types.Array(dtype.dtype, 1, "C"))
lower_builtin(array_at, types.int64, types.Integer, types.Any)(_lower_array_at)


class _Fields(np.void):  # type: ignore[misc]
    """Fields as attributes, as compiled code has them. numpy's own `record` does that ten times slower."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def new_record(dtype: np.dtype[Any]) -> Record:
    """A zeroed record that starts on a cache line, so that no vector of lanes straddles two."""
    raw = np.zeros(dtype.itemsize + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + dtype.itemsize].view(np.dtype((_Fields, dtype)))[0]


def copy_lane(record: Record, lanes: int) -> Record:
    """A new record with lane 0's game in every lane. Lanes run along a field's first axis, or else its last."""
    twin = new_record(record.dtype)
    for name in record.dtype.names:
        field = record[name]
        twin[name] = field if not field.shape else field[:1] if len(field) == lanes else field[..., :1]
    return twin


@inline
def trade_rows(first: Array, second: Array, where: Array) -> None:
    """Swaps two rows in the lanes that `where` marks. Done down a column of rows, it turns them by one."""
    for start in range(0, len(where), 64):
        _trade_64(first, second, where, index(start))


@inline
def _trade_64(first: Array, second: Array, where: Array, start: int) -> None:
    # A loop of unknown length would be vectorised for hundreds of lanes, and run its slow tail for ours.
    for each in range(64):
        lane = start + index(each)
        a, b = first[lane], second[lane]
        first[lane], second[lane] = b if where[lane] else a, a if where[lane] else b
