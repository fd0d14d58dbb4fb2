"""Arrays on cache lines, and arrays by address."""

import ctypes
import math
import mmap
from typing import Any

import numpy as np
from numba import types
from numpy.typing import DTypeLike, NDArray

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import I64, lowered

CACHE_LINE = 64  # bytes
_KEPT_BYTES = 8 << 20


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Returns zeros that start on a cache line, so that no vector of them straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)


def keep_freed_memory() -> None:
    """Has the C library keep the memory of one batch for the next, in place of asking the system for it anew.

    glibc keeps freed blocks up to the size of the largest that it has freed. So this allocates one large block,
    and frees it at once. With another C library that does no harm.
    """
    np.empty(_KEPT_BYTES, np.uint8)


def reserved_zeros(count: int) -> NDArray[np.float64]:
    """Returns zeros that take neither time nor memory until they are used. Using them is slower than usual."""
    return np.frombuffer(mmap.mmap(-1, count * np.dtype(np.float64).itemsize))


def emit_array(context: Any, builder: Any, kind: Any, data: Any, length: Any, stride: int = 0) -> Any:
    """Emits an array of one axis, which someone else keeps alive. Without a stride it has no gaps."""
    element_size = I64(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    array = context.make_array(kind)(context, builder)
    strides = [I64(stride) if stride else element_size]
    context.populate_array(array, data=data, shape=[length], strides=strides, itemsize=element_size, meminfo=None)
    return array._getvalue()


def _emit_array_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = builder.inttoptr(values[0], context.get_data_type(signature.return_type.dtype).as_pointer())
    length = context.cast(builder, values[1], signature.args[1], types.int64)
    return emit_array(context, builder, signature.return_type, data, length)


@lowered(lambda address, length, dtype: types.Array(dtype.dtype, 1, "C"), _emit_array_at)
def array_at(address: Address, length: int, dtype: DTypeLike) -> NDArray[Any]:
    """Returns the array that lies at an address. Whoever gave the address keeps it alive."""
    raw = (ctypes.c_char * (length * np.dtype(dtype).itemsize)).from_address(int(address))
    return np.frombuffer(memoryview(raw), dtype)
