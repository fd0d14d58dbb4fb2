"""The loops over lanes that LLVM vectorises. docs/compiled-code.md tells how to write them.

Each is an iterator that counts as `range` does, and that marks its loop for `loop_hints`.
"""

from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from cardsim.compiled.datatypes import Bytes
from cardsim.compiled.llvm.loop_hints import LANE_COUNTER
from cardsim.compiled.lowering import I32, I64, lowered
from cardsim.compiled.processor import VECTOR_BYTES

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
