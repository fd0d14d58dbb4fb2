"""Rows of lanes: finding the few that need a visit, turning a table round, and filling all from one."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from cardsim.compiled.jit import inline
from cardsim.compiled.memory import new_record
from cardsim.compiled.words import Array, Record, index


def _lanes_holding(context: Any, row: Any, start: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), 64)
        first = builder.gep(context.make_array(row)(context, builder, values[0]).data, [values[1]])
        lanes = builder.load(builder.bitcast(first, vector.as_pointer()), align=1)
        single = builder.insert_element(vector(None), values[2], ir.IntType(32)(0))
        wanted = builder.shuffle_vector(single, single, ir.VectorType(ir.IntType(32), 64)(None))
        return builder.bitcast(builder.icmp_unsigned("==", lanes, wanted), ir.IntType(64))

    return types.int64(row, types.int64, types.uint8), emit


# Which of 64 bytes, from `start` on, equal `value`, as bits: the way to visit a few lanes without testing each.
lanes_holding = intrinsic(_lanes_holding)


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
