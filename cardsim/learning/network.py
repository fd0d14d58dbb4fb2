"""The network: one-hot features, one hidden layer of rectified units, and one output.

The weights are rows with a number for each hidden unit. Row 0 leads from the hidden units to the output, and each
feature has a row that leads to the hidden units. Sums are taken in a fixed order, so that every machine gets the
same bits.

A master's network is twice as wide as an expert's. It learns in floats, and plays with a copy in 16-bit whole numbers.
So its rows take no longer to add. The functions that score take the width, and the kind of number, from the `sums`
that they are handed.
"""

from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from cardsim.compiled.datatypes import Address, Doubles, Floats, Long, Longs, Shorts, SignedShorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lane_loops import each_wide_lane
from cardsim.compiled.lowering import I32, I64
from cardsim.compiled.memory import aligned_zeros, array_at
from cardsim.compiled.state import State, layout_of
from cardsim.compiled.views import MOST_LEGAL_MOVES
from cardsim.compiled.words import index, wide
from cardsim.learning.features import MAX_LISTED, MAX_OF_A_MOVE, add_features

Sums = Floats | SignedShorts  # a field of a state, with a number for each hidden unit

EXPERT_WIDTH = 64
MASTER_WIDTH = 128

_ONE = 2048  # what a weight of 1 is in a playing copy. A sum then has room up to 16.
_LARGEST_WHOLE = np.iinfo(np.int16).max


class Workspace(State):
    """Room to score the moves of one position. The features that they all share are summed only once."""

    shared_features: Annotated[Shorts, MAX_LISTED]
    shared_count: Long
    shared_sums: Annotated[Floats, EXPERT_WIDTH]
    sums: Annotated[Floats, EXPERT_WIDTH]

    # Each move that has been scored has a place in these.
    moves: Annotated[Longs, MOST_LEGAL_MOVES]  # in any numbering that the network likes
    scores: Annotated[Doubles, MOST_LEGAL_MOVES]  # or odds, after `turn_scores_into_odds`
    features: Annotated[Shorts, MOST_LEGAL_MOVES, MAX_OF_A_MOVE]
    feature_counts: Annotated[Longs, MOST_LEGAL_MOVES]
    count: Long


class WideWorkspace(Workspace):
    """The same, for a master's playing copy."""

    shared_sums: Annotated[SignedShorts, MASTER_WIDTH]  # type: ignore[assignment]
    sums: Annotated[SignedShorts, MASTER_WIDTH]  # type: ignore[assignment]


WORKSPACE = layout_of(Workspace)
WIDE_WORKSPACE = layout_of(WideWorkspace)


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


def playing_copy(weights: Floats) -> SignedShorts:
    """Returns the weights as whole numbers."""
    copy = aligned_zeros(weights.shape, np.int16)
    _round_weights(weights.reshape(-1), copy.reshape(-1))
    return copy


@kernel
def _round_weights(weights: Floats, copy: SignedShorts) -> None:
    largest = np.float32(_LARGEST_WHOLE)
    for place in each_wide_lane(len(weights)):
        copy[place] = np.int32(min(max(np.rint(weights[place] * np.float32(_ONE)), -largest), largest))


# Scoring the moves of a position


@inline
def start_scoring(weights: Address, workspace: Workspace, shared_count: int) -> None:
    """The workspace must list so many `shared_features`."""
    evaluate(weights, workspace.shared_features, shared_count, workspace.shared_sums)
    workspace.shared_count = shared_count
    workspace.count = 0


@inline
def score_with(weights: Address, workspace: Workspace, features: Shorts, count: int) -> float:
    """Returns the output for the shared features together with the first `count` of these."""
    _add_rows(weights, features, 0, count, workspace.shared_sums, workspace.sums)
    is_playing_copy = workspace.sums.itemsize == 2
    return _output(weights, workspace.sums) * (1 / _ONE**2 if is_playing_copy else 1.0)


@inline
def add_move(weights: Address, workspace: Workspace, move: int, feature_count: int, bonus: float = 0.0) -> None:
    """Scores the move whose own features are listed in the next free place. `bonus` is added to the output."""
    place = index(workspace.count)
    workspace.scores[place] = bonus + score_with(weights, workspace, workspace.features[place], feature_count)
    workspace.moves[place] = move
    workspace.feature_counts[place] = feature_count
    workspace.count += 1


@inline
def copy_features(workspace: Workspace, place: int, target: Shorts) -> int:
    """Lists all features of a scored move, with the shared ones first. Returns their number."""
    count = add_features(target, 0, workspace.shared_features[: workspace.shared_count])
    return add_features(target, count, workspace.features[place, : workspace.feature_counts[place]])


# Picking one of them. These functions return its place.


@inline
def best_of(workspace: Workspace) -> int:
    """Picks the first move with the highest score."""
    best = 0
    for place in range(workspace.count):
        best = place if workspace.scores[place] > workspace.scores[best] else best
    return best


@inline
def draw_by_scores(workspace: Workspace, temperature: float, lot: float) -> int:
    """Picks a move by the softmax of the scores, which it overwrites. At a temperature of 0 that is the best."""
    if temperature == 0:
        return best_of(workspace)
    return draw_by_odds(workspace, turn_scores_into_odds(workspace, temperature), lot)


@inline
def draw_by_odds(workspace: Workspace, total: float, lot: float) -> int:
    """Picks a move by the odds, which add up to `total`. `lot` is a random number from 0 up to 1."""
    place = 0
    remainder = lot * total - workspace.scores[0]
    while remainder >= 0 and place < workspace.count - 1:
        place += 1
        remainder -= workspace.scores[place]
    return place


@inline
def turn_scores_into_odds(workspace: Workspace, temperature: float) -> float:
    """Replaces each score by its weight under the softmax, and returns the sum of the weights.

    A move that scores one `temperature` less than another is drawn about a third as often.
    """
    best_score = workspace.scores[best_of(workspace)]
    total = 0.0
    for place in range(workspace.count):
        workspace.scores[place] = _rough_exp((workspace.scores[place] - best_score) / temperature)
        total += workspace.scores[place]
    return total


@inline
def _rough_exp(x: float) -> float:
    """Returns (1 + x/32)^32, which is near e^x for x below 0. Unlike `exp`, it is the same on every machine."""
    power = max(1 + x / 32, 0.0)
    for _ in range(5):
        power *= power
    return power
