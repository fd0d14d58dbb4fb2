"""Sums of a network's rows, written as LLVM vectors. Those stay in registers, where a loop would go through memory.

Rows of floats are added one by one. Rows of bytes are added four at a time as bytes, which is twice as fast as in
16 bits. The sum of those four stops at the ends of a byte's range. It is then added to a total of 16 bits.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from cardsim.compiled.jit import I8, I32, I64

BYTE_ROWS_AT_A_TIME = 4


def _row_type(context: Any, *array_types: Any) -> Any:
    """Returns the vector for a row. Its length is that of the first array that is a field of a state."""
    field = next(each for each in array_types if isinstance(each, types.NestedArray))
    return ir.VectorType(context.get_data_type(field.dtype), field.nitems)


def _row_pointer(context: Any, builder: Any, row_type: Any, array_type: Any, array: Any) -> Any:
    return builder.bitcast(context.make_array(array_type)(context, builder, array).data, row_type.as_pointer())


def _call_llvm(builder: Any, name: str, result_type: Any, *vectors: Any) -> Any:
    kind = vectors[0].type
    function_type = ir.FunctionType(result_type, [kind] * len(vectors))
    function = cgutils.get_or_insert_function(builder.module, function_type, f"llvm.{name}.v{kind.count}{kind.element}")
    return builder.call(function, vectors)


def _emit_widened(builder: Any, row: Any) -> Any:
    """Returns a row's bytes in 16 bits, with those in the even places first. Shifts are faster than any other order."""
    count = row.type.count
    pair_type = ir.VectorType(ir.IntType(16), count // 2)
    pairs = builder.bitcast(row, pair_type)
    even = builder.ashr(builder.shl(pairs, pair_type(8)), pair_type(8))
    odd = builder.ashr(pairs, pair_type(8))
    return builder.shuffle_vector(even, odd, ir.VectorType(I32, count)(list(range(count))))


def _type_add_rows(context: Any, weights: Any, features: Any, first: Any, stop: Any, start: Any, total: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        weights, features, first, stop, start, total = values
        _, features_type, _, _, start_type, total_type = signature.args
        sum_type = _row_type(context, start_type, total_type)
        are_bytes = isinstance(sum_type.element, ir.IntType)
        row_type = ir.VectorType(I8, sum_type.count) if are_bytes else sum_type
        row_bytes = I64(row_type.count * context.get_abi_sizeof(row_type.element))
        listed = context.make_array(features_type)(context, builder, features)

        def row_at(place: Any) -> Any:
            feature = builder.load(cgutils.get_item_pointer(context, builder, features_type, listed, [place]))
            address = builder.add(weights, builder.mul(builder.zext(feature, I64), row_bytes))
            return builder.load(builder.inttoptr(address, row_type.as_pointer()), align=2)

        start_row = builder.load(_row_pointer(context, builder, sum_type, start_type, start), align=2)
        running = cgutils.alloca_once_value(builder, start_row)
        step = BYTE_ROWS_AT_A_TIME if are_bytes else 1
        with cgutils.for_range_slice(builder, first, stop, I64(step)) as (place, _):
            row = row_at(place)
            if are_bytes:
                for later in range(1, step):
                    row = _call_llvm(builder, "sadd.sat", row_type, row, row_at(builder.add(place, I64(later))))
                builder.store(builder.add(builder.load(running), _emit_widened(builder, row)), running)
            else:
                builder.store(builder.fadd(builder.load(running), row), running)
        builder.store(builder.load(running), _row_pointer(context, builder, sum_type, total_type, total), align=2)

    return types.void(types.int64, features, types.int64, types.int64, start, total), emit


def _emit_elements(builder: Any, vector: Any, *span: int) -> Any:
    places = list(range(*span))
    return builder.shuffle_vector(vector, vector, ir.VectorType(I32, len(places))(places))


def _emit_float_output(builder: Any, sums: Any, weights: Any) -> Any:
    """Adds the terms by halves, so that every machine gets the same bits."""
    zeros = sums.type(None)
    rectified = builder.select(builder.fcmp_ordered(">", sums, zeros), sums, zeros)
    terms = builder.fmul(rectified, weights)
    while terms.type.count > 1:
        half = terms.type.count // 2
        terms = builder.fadd(_emit_elements(builder, terms, half), _emit_elements(builder, terms, half, 2 * half))
    return builder.fpext(builder.extract_element(terms, I32(0)), ir.DoubleType())


def _emit_whole_output(builder: Any, sums: Any, weights: Any) -> Any:
    """Adds neighbouring terms first, since processors multiply and add such pairs in one instruction."""
    count = sums.type.count
    rectified = _call_llvm(builder, "smax", sums.type, sums, sums.type(None))
    words = ir.VectorType(I32, count)
    terms = builder.mul(builder.sext(rectified, words), builder.sext(weights, words))
    pairs = builder.add(_emit_elements(builder, terms, 0, count, 2), _emit_elements(builder, terms, 1, count, 2))
    return _call_llvm(builder, "vector.reduce.add", I32, pairs)


def _type_output(context: Any, weights: Any, sums: Any) -> Any:
    is_whole = isinstance(sums.dtype, types.Integer)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        row_type = _row_type(context, signature.args[1])
        output_weights = builder.load(builder.inttoptr(values[0], row_type.as_pointer()), align=2)
        sums = builder.load(_row_pointer(context, builder, row_type, signature.args[1], values[1]), align=2)
        return (_emit_whole_output if is_whole else _emit_float_output)(builder, sums, output_weights)

    return (types.int32 if is_whole else types.float64)(types.int64, sums), emit


# add_rows(weights, features, first, stop, start, total) sets `total` to `start` plus the rows of features[first:stop].
# For a total of whole numbers the rows are bytes, and it reads on past `stop` to the end of a set of four.
# Such a total has the even units first, and then the odd ones.
add_rows = intrinsic(_type_add_rows)
# rectified_dot(weights, sums) returns the network's output for these sums of the hidden units.
rectified_dot = intrinsic(_type_output)
