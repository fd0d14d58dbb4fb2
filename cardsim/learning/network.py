"""The experts' network: one-hot features, one hidden layer, one output.

Weights are rows of WIDTH numbers: row 0 leads to the output, and each feature has a row. Sums are taken in a
fixed order, so that every machine gets the same bits.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from cardsim.compiled.jit import inline
from cardsim.compiled.memory import array_at
from cardsim.compiled.words import Array, index, wide

WIDTH = 64
ROW_BYTES = 4 * WIDTH
MAX_ACTIVE = 128
_ROW = ir.VectorType(ir.FloatType(), WIDTH)

# Where the next feature goes: how many are listed, and the first row of its group.
Cursor = tuple[int, int]
START = (0, 1)


@inline
def mark(features: Array, at: Cursor, value: int, size: int) -> Cursor:
    """Lists the active one of a group of `size` features."""
    features[index(at[0])] = at[1] + value
    return at[0] + 1, at[1] + size


@inline
def within(value: int, low: int, high: int) -> int:
    """A number cut to a range, counted from the range's start."""
    return min(max(wide(value), low), high) - low


def _row(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, _ROW.as_pointer())


def _add_rows(context: Any, weights: Any, features: Any, first: Any, last: Any, start: Any, into: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        listed = context.make_array(features)(context, builder, values[1]).data
        total = cgutils.alloca_once_value(builder, builder.load(_row(builder, values[4]), align=4))
        with cgutils.for_range(builder, values[3], start=values[2]) as loop:
            feature = builder.zext(builder.load(builder.gep(listed, [loop.index])), values[0].type)
            address = builder.add(values[0], builder.mul(feature, feature.type(ROW_BYTES)))
            builder.store(builder.fadd(builder.load(total), builder.load(_row(builder, address), align=4)), total)
        builder.store(builder.load(total), _row(builder, values[5]), align=4)

    return types.void(types.int64, features, *[types.int64] * 4), emit


def _output(context: Any, weights: Any, hidden: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        out, sums = (builder.load(_row(builder, address), align=4) for address in values)
        terms = builder.fmul(builder.select(builder.fcmp_ordered(">", sums, _ROW(None)), sums, _ROW(None)), out)
        while (half := terms.type.count // 2) > 0:
            places = ir.VectorType(ir.IntType(32), half)
            low, high = (places(list(range(first, first + half))) for first in (0, half))
            terms = builder.fadd(builder.shuffle_vector(terms, terms, low), builder.shuffle_vector(terms, terms, high))
        return builder.fpext(builder.extract_element(terms, ir.IntType(32)(0)), ir.DoubleType())

    return types.float64(types.int64, types.int64), emit


# These two are written as LLVM vectors, which stay in registers where a loop over units would go through memory.
# Writes the row at address `start`, plus the rows of `features[first:last]`, to address `into`.
add_rows = intrinsic(_add_rows)
# The output for the hidden sums at an address.
output = intrinsic(_output)


@inline
def activate(weights: int, features: Array, count: int, into: int) -> None:
    add_rows(weights, features, 1, count, weights + ROW_BYTES * wide(features[0]), into)


@inline
def nudge(weights: int, features: Array, count: int, hidden: int, room: int, step: float) -> None:
    """One step of gradient ascent on the output, whose hidden sums are at `hidden`."""
    sums, out = array_at(hidden, WIDTH, np.float32), array_at(weights, WIDTH, np.float32)
    change, pace = array_at(room, WIDTH, np.float32), np.float32(step)
    for unit in range(WIDTH):
        change[unit] = pace * out[unit] if sums[unit] > 0 else np.float32(0)
    for unit in range(WIDTH):
        out[unit] += np.float32(0.1) * pace * (sums[unit] if sums[unit] > 0 else np.float32(0))
    for listed in range(count):
        add_rows(weights, features, listed, listed + 1, room, weights + ROW_BYTES * wide(features[index(listed)]))
