"""The experts' network: one-hot features, one hidden layer of rectified units, and one output.

The weights are rows of WIDTH numbers. Row 0 leads from the hidden units to the output, and each feature has a row
that leads to the hidden units. Sums are taken in a fixed order, so that every machine gets the same bits.
"""

from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from cardsim.compiled.datatypes import Address, Floats, Shorts
from cardsim.compiled.jit import inline
from cardsim.compiled.lowering import I32, I64
from cardsim.compiled.memory import array_at
from cardsim.compiled.state import State, layout_of, scratch_state
from cardsim.compiled.words import index, wide
from cardsim.learning.features import MAX_LISTED

WIDTH = 64
_ROW_BYTES = WIDTH * np.dtype(np.float32).itemsize
_ROW = ir.VectorType(ir.FloatType(), WIDTH)
# The output's weights take part in every step, so they learn more slowly than a feature's.
_OUTPUT_LEARNING_RATE_SCALE = np.float32(0.1)


class Workspace(State):
    """Room to score the moves of one position. They share their first features, which are summed only once."""

    shared_sums: Annotated[Floats, WIDTH]
    sums: Annotated[Floats, WIDTH]
    features: Annotated[Shorts, MAX_LISTED]


WORKSPACE = layout_of(Workspace)


# The next two functions are written as LLVM vectors. Those stay in registers, where a loop would go through memory.


def _row_pointer(context: Any, builder: Any, array_type: Any, array: Any) -> Any:
    return builder.bitcast(context.make_array(array_type)(context, builder, array).data, _ROW.as_pointer())


def _type_add_rows(context: Any, weights: Any, features: Any, first: Any, stop: Any, start: Any, total: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        weights, features, first, stop, start, total = values
        *_, start_type, total_type = signature.args
        listed = context.make_array(signature.args[1])(context, builder, features).data
        start_row = builder.load(_row_pointer(context, builder, start_type, start), align=4)
        running = cgutils.alloca_once_value(builder, start_row)
        with cgutils.for_range(builder, stop, start=first) as loop:
            feature = builder.zext(builder.load(builder.gep(listed, [loop.index])), I64)
            address = builder.add(weights, builder.mul(feature, I64(_ROW_BYTES)))
            row = builder.load(builder.inttoptr(address, _ROW.as_pointer()), align=4)
            builder.store(builder.fadd(builder.load(running), row), running)
        builder.store(builder.load(running), _row_pointer(context, builder, total_type, total), align=4)

    return types.void(types.int64, features, types.int64, types.int64, start, total), emit


def _type_output(context: Any, weights: Any, sums: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        output_weights = builder.load(builder.inttoptr(values[0], _ROW.as_pointer()), align=4)
        sums = builder.load(_row_pointer(context, builder, signature.args[1], values[1]), align=4)
        zeros = _ROW(None)
        rectified = builder.select(builder.fcmp_ordered(">", sums, zeros), sums, zeros)
        terms = builder.fmul(rectified, output_weights)
        while terms.type.count > 1:
            half = terms.type.count // 2
            places = ir.VectorType(I32, half)
            lower_half = builder.shuffle_vector(terms, terms, places(list(range(half))))
            upper_half = builder.shuffle_vector(terms, terms, places(list(range(half, 2 * half))))
            terms = builder.fadd(lower_half, upper_half)
        return builder.fpext(builder.extract_element(terms, I32(0)), ir.DoubleType())

    return types.float64(types.int64, sums), emit


# _add_rows(weights, features, first, stop, start, total) sets `total` to `start` plus the rows of features[first:stop].
_add_rows = intrinsic(_type_add_rows)
# _output(weights, sums) returns the network's output for these sums of the hidden units.
_output = intrinsic(_type_output)


@inline
def _row_address(weights: Address, row: int) -> Address:
    return weights + _ROW_BYTES * wide(row)


@inline
def evaluate(weights: Address, features: Shorts, count: int, sums: Floats) -> float:
    """Returns the output for the first `count` features. The hidden units' sums are left in `sums`."""
    first_row = array_at(_row_address(weights, features[0]), WIDTH, np.float32)
    _add_rows(weights, features, 1, count, first_row, sums)
    return _output(weights, sums)


@inline
def sum_shared_features(weights: Address, workspace: Workspace, shared: int) -> None:
    """Sums the workspace's first `shared` features, for `evaluate_move`."""
    evaluate(weights, workspace.features, shared, workspace.shared_sums)


@inline
def evaluate_move(weights: Address, workspace: Workspace, shared: int, count: int) -> float:
    """Returns the output for the workspace's first `count` features, of which the first `shared` are summed already."""
    _add_rows(weights, workspace.features, shared, count, workspace.shared_sums, workspace.sums)
    return _output(weights, workspace.sums)


class _Gradient(State):
    change: Annotated[Floats, WIDTH]


_GRADIENT = layout_of(_Gradient)


@inline
def gradient_step(weights: Address, features: Shorts, count: int, sums: Floats, step: float) -> None:
    """Moves the weights by `step` times the gradient of the output. `sums` are those that `evaluate` left."""
    gradient: _Gradient = scratch_state(_GRADIENT)
    output_weights = array_at(_row_address(weights, 0), WIDTH, np.float32)
    rate = np.float32(step)
    zero = np.float32(0)
    for unit in range(WIDTH):
        gradient.change[unit] = rate * output_weights[unit] if sums[unit] > 0 else zero
    for unit in range(WIDTH):
        output_weights[unit] += _OUTPUT_LEARNING_RATE_SCALE * rate * (sums[unit] if sums[unit] > 0 else zero)
    for place in range(count):
        row = array_at(_row_address(weights, features[index(place)]), WIDTH, np.float32)
        _add_rows(weights, features, place, place + 1, gradient.change, row)
