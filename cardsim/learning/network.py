"""The network: one-hot features, one hidden layer of rectified units, and one output.

The weights are rows with a number for each hidden unit. Row 0 leads from the hidden units to the output, and each
feature has a row that leads to the hidden units. Sums are taken in a fixed order, so that every machine gets the
same bits.

An expert has WIDTH units. The functions that score take the width, and the kind of number, from the `sums` that they
are handed. So they also serve `wide_network`.
"""

from typing import Annotated, Any, Protocol

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from cardsim.compiled.datatypes import Address, Floats, Shorts, SignedShorts
from cardsim.compiled.jit import I32, I64, inline
from cardsim.compiled.lanes import each_wide_lane
from cardsim.compiled.memory import array_at
from cardsim.compiled.state import State, layout_of, scratch_state
from cardsim.compiled.words import index, wide
from cardsim.learning.features import MAX_LISTED

Sums = Floats | SignedShorts  # a field of a state, with a number for each hidden unit

WIDTH = 64
# The output's weights take part in every step, so they learn more slowly than a feature's.
_OUTPUT_LEARNING_RATE_SCALE = np.float32(0.1)


class Workspace(State):
    """Room to score the moves of one position. They share their first features, which are summed only once."""

    shared_sums: Annotated[Floats, WIDTH]
    sums: Annotated[Floats, WIDTH]
    features: Annotated[Shorts, MAX_LISTED]


WORKSPACE = layout_of(Workspace)


class AnyWorkspace(Protocol):
    """A `Workspace` of any width and any kind of number."""

    @property
    def shared_sums(self) -> Sums: ...

    @property
    def sums(self) -> Sums: ...

    @property
    def features(self) -> Shorts: ...


# The next two functions are written as LLVM vectors. Those stay in registers, where a loop would go through memory.


def _row_type(context: Any, *array_types: Any) -> Any:
    """Returns the vector for a row. Its length is that of the first array that is a field of a state."""
    field = next(each for each in array_types if isinstance(each, types.NestedArray))
    return ir.VectorType(context.get_data_type(field.dtype), field.nitems)


def _row_pointer(context: Any, builder: Any, row_type: Any, array_type: Any, array: Any) -> Any:
    return builder.bitcast(context.make_array(array_type)(context, builder, array).data, row_type.as_pointer())


def _emit_sum(builder: Any, a: Any, b: Any) -> Any:
    """A sum of whole numbers stops at the ends of their range, and does not wrap round."""
    row_type = a.type
    if not isinstance(row_type.element, ir.IntType):
        return builder.fadd(a, b)
    name = f"llvm.sadd.sat.v{row_type.count}i{row_type.element.width}"
    add = cgutils.get_or_insert_function(builder.module, ir.FunctionType(row_type, [row_type, row_type]), name)
    return builder.call(add, [a, b])


def _emit_as_floats(builder: Any, row: Any) -> Any:
    if not isinstance(row.type.element, ir.IntType):
        return row
    return builder.sitofp(row, ir.VectorType(ir.FloatType(), row.type.count))


def _type_add_rows(context: Any, weights: Any, features: Any, first: Any, stop: Any, start: Any, total: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        weights, features, first, stop, start, total = values
        *_, start_type, total_type = signature.args
        row_type = _row_type(context, start_type, total_type)
        row_bytes = I64(row_type.count * context.get_abi_sizeof(row_type.element))
        listed = context.make_array(signature.args[1])(context, builder, features)
        start_row = builder.load(_row_pointer(context, builder, row_type, start_type, start), align=2)
        running = cgutils.alloca_once_value(builder, start_row)
        with cgutils.for_range(builder, stop, start=first) as loop:
            place = cgutils.get_item_pointer(context, builder, signature.args[1], listed, [loop.index])
            feature = builder.zext(builder.load(place), I64)
            address = builder.add(weights, builder.mul(feature, row_bytes))
            row = builder.load(builder.inttoptr(address, row_type.as_pointer()), align=2)
            builder.store(_emit_sum(builder, builder.load(running), row), running)
        builder.store(builder.load(running), _row_pointer(context, builder, row_type, total_type, total), align=2)

    return types.void(types.int64, features, types.int64, types.int64, start, total), emit


def _type_output(context: Any, weights: Any, sums: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        row_type = _row_type(context, signature.args[1])
        output_weights = builder.load(builder.inttoptr(values[0], row_type.as_pointer()), align=2)
        sums = builder.load(_row_pointer(context, builder, row_type, signature.args[1], values[1]), align=2)
        sums = _emit_as_floats(builder, sums)
        zeros = sums.type(None)
        rectified = builder.select(builder.fcmp_ordered(">", sums, zeros), sums, zeros)
        terms = builder.fmul(rectified, _emit_as_floats(builder, output_weights))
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
def _row_address(weights: Address, row: int, sums: Sums) -> Address:
    return weights + len(sums) * sums.itemsize * wide(row)


@inline
def add_to_row(weights: Address, features: Shorts, place: int, change: Floats) -> None:
    """Adds to the row of one of the listed features. `change` must be a field of a state."""
    row = array_at(_row_address(weights, features[index(place)], change), len(change), np.float32)
    _add_rows(weights, features, place, place + 1, change, row)


@inline
def evaluate(weights: Address, features: Shorts, count: int, sums: Sums) -> float:
    """Returns the output for the first `count` features. The hidden units' sums are left in `sums`."""
    first_row = array_at(_row_address(weights, features[0], sums), len(sums), sums.dtype)
    _add_rows(weights, features, 1, count, first_row, sums)
    return _output(weights, sums)


@inline
def sum_shared_features(weights: Address, workspace: AnyWorkspace, shared: int) -> None:
    """Sums the workspace's first `shared` features, for `evaluate_move`."""
    evaluate(weights, workspace.features, shared, workspace.shared_sums)


@inline
def evaluate_move(weights: Address, workspace: AnyWorkspace, shared: int, count: int) -> float:
    """Returns the output for the workspace's first `count` features, of which the first `shared` are summed already."""
    _add_rows(weights, workspace.features, shared, count, workspace.shared_sums, workspace.sums)
    return _output(weights, workspace.sums)


@inline
def evaluate_column(weights: Address, workspace: AnyWorkspace, columns: Shorts, column: int, count: int) -> float:
    """Like `evaluate_move`, for a move whose own `count` features are in a column of a table."""
    _add_rows(weights, columns[:, column], 0, count, workspace.shared_sums, workspace.sums)
    return _output(weights, workspace.sums)


class _Gradient(State):
    change: Annotated[Floats, WIDTH]


_GRADIENT = layout_of(_Gradient)


@inline
def gradient_step(weights: Address, features: Shorts, count: int, sums: Floats, step: float) -> None:
    """Moves the weights by `step` times the gradient of the output. `sums` are those that `evaluate` left."""
    gradient: _Gradient = scratch_state(_GRADIENT)
    output_weights = array_at(weights, WIDTH, np.float32)
    rate = np.float32(step)
    zero = np.float32(0)
    for unit in each_wide_lane(WIDTH):
        gradient.change[unit] = rate * output_weights[unit] if sums[unit] > 0 else zero
    for unit in each_wide_lane(WIDTH):
        output_weights[unit] += _OUTPUT_LEARNING_RATE_SCALE * rate * (sums[unit] if sums[unit] > 0 else zero)
    for place in range(count):
        add_to_row(weights, features, place, gradient.change)
