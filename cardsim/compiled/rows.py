"""Sums of a network's rows, written as LLVM vectors. Those stay in registers, where a loop would go through memory."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from cardsim.compiled.jit import I32, I64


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


# add_rows(weights, features, first, stop, start, total) sets `total` to `start` plus the rows of features[first:stop].
add_rows = intrinsic(_type_add_rows)
# rectified_dot(weights, sums) returns the network's output for these sums of the hidden units.
rectified_dot = intrinsic(_type_output)
