"""Works on rows of lanes. A row has one element for each game, and its length is a multiple of 64."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from cardsim.compiled.datatypes import Bytes, Flags, Words
from cardsim.compiled.hints import LANE_COUNTER
from cardsim.compiled.jit import I8, I32, I64, VECTOR_BYTES, inline, lowered
from cardsim.compiled.words import pick_word

# The loops that LLVM vectorises. Each counts as `range` does, and marks its loop for `hints`.


_WORD_BYTES = 4


class _LaneCount(types.SimpleIteratorType):  # type: ignore[misc]
    """numba's type for the iterator of `each_lane`."""

    def __init__(self, lanes_a_step: int) -> None:
        super().__init__(f"each_lane, {lanes_a_step} a step", yield_type=types.uint64)
        self.lanes_a_step = lanes_a_step


_COUNT_MEMBERS = [("length", types.int64), ("next_lane", types.EphemeralPointer(types.int64))]
register_model(_LaneCount)(lambda manager, kind: models.StructModel(manager, kind, _COUNT_MEMBERS))


def _emit_count_up_to(context: Any, builder: Any, kind: _LaneCount, length: Any) -> Any:
    count = context.make_helper(builder, kind)
    count.length = length
    count.next_lane = cgutils.alloca_once_value(builder, I64(0))
    return count._getvalue()


def _emit_new_count(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    length = context.cast(builder, values[0], signature.args[0], types.int64)
    return _emit_count_up_to(context, builder, signature.return_type, length)


def _emit_next_in_count(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    [kind] = signature.args
    count = context.make_helper(builder, kind, values[0])
    lane = builder.load(count.next_lane)
    counting = builder.store(builder.add(lane, I64(1)), count.next_lane)
    counting.set_metadata(LANE_COUNTER, builder.module.add_metadata([I32(kind.lanes_a_step)]))
    result.set_valid(builder.icmp_signed("<", lane, count.length))
    result.yield_(lane)


lower_builtin("iternext", _LaneCount)(iternext_impl(RefType.UNTRACKED)(_emit_next_in_count))


def _type_count(lanes: Any) -> Any:
    """The number of lanes must be known as the loop is compiled."""
    if not isinstance(lanes, types.IntegerLiteral):
        return None
    return _LaneCount(min(lanes.literal_value, VECTOR_BYTES))


@lowered(_type_count, _emit_new_count)
def each_lane(lanes: int) -> Iterator[int]:
    """Yields a constant number of lanes, for a loop that is to be vectorised. A step takes one vector of bytes.

    The loop must not branch or `break`, and no lane may read or write what another lane writes.
    """
    return iter(range(lanes))


@lowered(lambda lanes: _LaneCount(VECTOR_BYTES // _WORD_BYTES), _emit_new_count)
def each_wide_lane(lanes: int) -> Iterator[int]:
    """Like `each_lane`, for a loop on wide numbers. A step takes one vector of words, and the number may vary."""
    return iter(range(lanes))


def _emit_new_count_of_row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _emit_count_up_to(context, builder, signature.return_type, I64(signature.args[0].nitems))


@lowered(lambda row: _LaneCount(min(row.nitems, VECTOR_BYTES)), _emit_new_count_of_row)
def each_lane_of(row: Bytes) -> Iterator[int]:
    """Like `each_lane`, for the lanes of a row. The row must be a field of a state."""
    return iter(range(len(row)))


# Whole rows


# So many lanes are compared at once, and their answers fit the bits of one integer.
_GROUP = 64


def _emit_matches(builder: Any, row: Any, start: Any, value: Any) -> Any:
    """Emits the set of the 64 lanes from `start` on that hold `value`, as bits."""
    vector = ir.VectorType(I8, _GROUP)
    lanes = builder.load(builder.bitcast(builder.gep(row, [start]), vector.as_pointer()), align=1)
    once = builder.insert_element(vector(None), value, I32(0))
    in_every_lane = builder.shuffle_vector(once, once, ir.VectorType(I32, _GROUP)(None))
    return builder.bitcast(builder.icmp_unsigned("==", lanes, in_every_lane), I64)


def _emit_count_lanes(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row = context.make_array(signature.args[0])(context, builder, values[0])
    value = context.cast(builder, values[1], signature.args[1], types.uint8)
    count = cgutils.alloca_once_value(builder, I64(0))
    with cgutils.for_range_slice(builder, I64(0), row.nitems, I64(_GROUP)) as (start, _):
        matches = _emit_matches(builder, row.data, start, value)
        builder.store(builder.add(builder.load(count), builder.ctpop(matches)), count)
    return builder.load(count)


@lowered(lambda row, value: types.int64, _emit_count_lanes)
def count_lanes(row: Bytes, value: int) -> int:
    """Returns how many lanes of a row hold `value`."""
    return int(np.count_nonzero(row == value))


class _LaneSearch(types.SimpleIteratorType):  # type: ignore[misc]
    """numba's type for the iterator of `lanes_where`."""


_LANE_SEARCH = _LaneSearch("lanes_where", yield_type=types.uint64)
_SEARCH_MEMBERS = [
    ("row", types.CPointer(types.uint8)),
    ("length", types.int64),
    ("value", types.uint8),
    ("start", types.EphemeralPointer(types.int64)),  # the first lane of the group in hand
    ("matches", types.EphemeralPointer(types.int64)),  # the lanes of that group that are still to visit
]
register_model(_LaneSearch)(lambda manager, kind: models.StructModel(manager, kind, _SEARCH_MEMBERS))


def _emit_new_search(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row = context.make_array(signature.args[0])(context, builder, values[0])
    search = context.make_helper(builder, _LANE_SEARCH)
    search.row = row.data
    search.length = row.nitems
    search.value = context.cast(builder, values[1], signature.args[1], types.uint8)
    search.start = cgutils.alloca_once_value(builder, I64(-_GROUP))
    search.matches = cgutils.alloca_once_value(builder, I64(0))
    return search._getvalue()


def _emit_next_lane(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    search = context.make_helper(builder, _LANE_SEARCH, values[0])
    look, next_group, answer = (builder.append_basic_block(name) for name in ("look", "next_group", "answer"))
    builder.branch(look)

    builder.position_at_end(look)
    start = builder.load(search.start)
    matches = builder.load(search.matches)
    has_match = builder.icmp_unsigned("!=", matches, I64(0))
    next_start = builder.add(start, I64(_GROUP))
    is_last_group = builder.icmp_signed(">=", next_start, search.length)
    builder.cbranch(builder.or_(has_match, is_last_group), answer, next_group)

    builder.position_at_end(next_group)
    builder.store(next_start, search.start)
    builder.store(_emit_matches(builder, search.row, next_start, search.value), search.matches)
    builder.branch(look)

    builder.position_at_end(answer)
    result.set_valid(has_match)
    result.yield_(builder.add(start, builder.cttz(matches, cgutils.false_bit)))
    builder.store(builder.and_(matches, builder.sub(matches, I64(1))), search.matches)


lower_builtin("iternext", _LaneSearch)(iternext_impl(RefType.UNTRACKED)(_emit_next_lane))


@lowered(lambda row, value: _LANE_SEARCH, _emit_new_search)
def lanes_where(row: Bytes, value: int) -> Iterator[int]:
    """Yields the lanes of a row that hold `value`, in order. This visits a few lanes without testing each."""
    return iter(np.flatnonzero(row == value).tolist())


@inline
def first_lane_without(row: Bytes, value: int) -> int:
    """Returns the first lane of a row that does not hold `value`. There must be one."""
    lane = 0
    while row[lane] == value:
        lane += 1
    return lane


@inline
def swap_rows(first: Bytes | Words, second: Bytes | Words, where: Flags) -> None:
    """Swaps two rows, in the lanes where `where` is not 0."""
    for lane in each_lane_of(where):
        from_first = first[lane]
        from_second = second[lane]
        # LLVM would turn a choice between the two into a masked store, which is slow on some processors.
        difference = pick_word(where[lane], from_first ^ from_second, 0)
        first[lane] = from_first ^ difference
        second[lane] = from_second ^ difference
