"""Records and arrays by address, for code that cannot allocate."""

import ctypes
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, type_callable

from cardsim.compiled.words import Array, Record

_I64 = ir.IntType(64)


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
