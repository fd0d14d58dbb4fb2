"""Shorter ways through the two longest of numba's steps: finding the types, and writing LLVM code.

numba takes some 30 instructions to reach an array in a record, and as many to index it. LLVM removes nearly all of them
again, but only after they have been written and parsed.
"""

import operator
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.ir import Arg, Assign
from numba.core.lowering import Lower
from numba.core.registry import cpu_target

from cardsim.compiled.libraries import InlineLibrary

_I64 = ir.IntType(64)
# The places of the members in numba's structure for an array. The first two serve to count references.
_SIZE, _ELEMENT_BYTES, _DATA, _SHAPE, _STRIDES = range(2, 7)
_EXTREMES = {min: "<", max: ">"}


def _is_extreme_of_integers(function: Any, arguments: Any) -> bool:
    """Tells whether a call is `min` or `max` of two integers. numba would compile that as a function of its own."""
    is_extreme = isinstance(function, types.Function) and function.typing_key in _EXTREMES
    return is_extreme and len(arguments) == 2 and all(isinstance(kind, types.Integer) for kind in arguments)


class _ShortTyping:
    """Stands in for numba's typing context, which searches all its rules again each time that it is asked."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._signature_of = cache(self._find_signature)
        self.resolve_getattr = cache(context.resolve_getattr)
        self.resolve_setitem = cache(context.resolve_setitem)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, arguments: Any, named_arguments: Any) -> Any:
        if named_arguments:
            return self._context.resolve_function_type(function, arguments, named_arguments)
        return self._signature_of(function, tuple(arguments))

    def _find_signature(self, function: Any, arguments: Any) -> Any:
        if _is_extreme_of_integers(function, arguments):
            common = self._context.unify_types(*map(types.unliteral, arguments))
            if isinstance(common, types.Integer):
                return common(common, common)
        return self._context.resolve_function_type(function, arguments, {})


SHORT_TYPING = _ShortTyping(cpu_target.typing_context)


class ShortLower(Lower):  # type: ignore[misc]
    """numba calls these methods. They are for code that allocates nothing, checks no index, and has no `try`."""

    def lower_inst(self, step: Any) -> None:
        """numba's own method first writes each step out as text, for a debugger."""
        if isinstance(step, Assign) and not isinstance(step.value, Arg):
            self.storevar(self.lower_assign(self.typeof(step.target.name), step), step.target.name)
        else:
            super().lower_inst(step)

    def _lower_call_normal(self, function: Any, call: Any, signature: Any) -> Any:
        arguments = self.fold_call_args(function, signature, call.args, call.vararg, call.kws)
        if _is_extreme_of_integers(function, signature.args):
            compare = self.builder.icmp_signed if signature.return_type.signed else self.builder.icmp_unsigned
            return self.builder.select(compare(_EXTREMES[function.typing_key], *arguments), *arguments)
        if signature.recvr:
            arguments = [self.loadvar(call.func.name), *arguments]
        emit_call = self.context.get_function(function, signature)
        match getattr(emit_call, "libs", ()):
            case [InlineLibrary() as callee] if not isinstance(signature.return_type, types.Optional):
                return self._call_inline(callee, arguments)
        return emit_call(self.builder, arguments)

    def _call_inline(self, callee: InlineLibrary, arguments: Any) -> Any:
        """Our code catches no exception. So the callee leaves any straight where this function's caller looks."""
        builder = self.builder
        description = callee.description
        self.library.add_linking_library(callee)
        function = self.context.declare_function(self.module, description)
        with builder.goto_entry_block():
            result = builder.alloca(function.args[0].type.pointee)
        exception = self.call_conv._get_excinfo_argument(self.function)
        members = self.call_conv._get_arg_packer(description.argtypes).as_arguments(builder, arguments)
        status = builder.call(function, [result, exception, *members])
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
            builder.ret(status)
        return self.context.get_returned_value(builder, description.restype, builder.load(result))

    def lower_expr(self, result_type: Any, expression: Any) -> Any:
        if expression.op == "getattr" and self._is_array_in_record(expression):
            return self._array_in_record(expression.value, expression.attr)
        if expression.op in ("getitem", "static_getitem"):
            array = expression.value
            index = expression.index if expression.op == "getitem" else expression.index_var
            axes_left = self._axes_left(array, index)
            if axes_left == 0:
                element = self.builder.load(self._address_of(array, index))
                return self.context.cast(self.builder, element, self.typeof(array.name).dtype, result_type)
            if axes_left:
                return self._part_of(array, index, result_type)
        return super().lower_expr(result_type, expression)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> None:
        if self._axes_left(array, index) == 0:
            element = self._cast_var(value, self.typeof(array.name).dtype)
            self.builder.store(element, self._address_of(array, index))
        else:
            super().lower_setitem(array, index, value, signature)

    def lower_binop(self, result_type: Any, expression: Any, operation: Any) -> Any:
        """numba's own method types the operation anew. It also knows that a power may have a constant exponent."""
        if operation is operator.pow:
            return super().lower_binop(result_type, expression, operation)
        function = SHORT_TYPING.resolve_value_type(operation)
        signature = SHORT_TYPING.resolve_function_type(function, self.fndesc.calltypes[expression].args, {})
        left = self._cast_var(expression.lhs, signature.args[0])
        right = self._cast_var(expression.rhs, signature.args[1])
        result = self.context.get_function(function, signature)(self.builder, (left, right))
        return self.context.cast(self.builder, result, signature.return_type, result_type)

    def _is_array_in_record(self, expression: Any) -> bool:
        owner = self.typeof(expression.value.name)
        return isinstance(owner, types.Record) and isinstance(owner.typeof(expression.attr), types.NestedArray)

    def _array_in_record(self, record: Any, field: str) -> Any:
        """All but the array's address is a constant."""
        record_type = self.typeof(record.name)
        array = record_type.typeof(field)
        element = self.context.get_data_type(array.dtype)
        members = [None, None, array.nitems, array.size, None, array.shape, array.strides]
        without_address = ir.Constant(self.context.get_value_type(array), members)
        address = cgutils.get_record_member(self.builder, self.loadvar(record.name), record_type.offset(field), element)
        return self.builder.insert_value(without_address, address, _DATA)

    def _axes_left(self, array: Any, index: Any) -> int | None:
        """Returns None unless integers index an array of numbers that has no gaps."""
        kind = self.typeof(array.name)
        if not (isinstance(kind, types.Array) and isinstance(kind.dtype, types.Number)):
            return None
        index_type = self.typeof(index.name)
        parts = index_type if isinstance(index_type, types.BaseTuple) else [index_type]
        are_integers = all(isinstance(part, types.Integer) for part in parts)
        return kind.ndim - len(parts) if are_integers and kind.layout == "C" and kind.aligned else None

    def _address_of(self, array: Any, index: Any, size: Any = None) -> Any:
        """`size` is the number of elements in each of the parts that the index picks from, if it is more than one."""
        builder = self.builder
        structure = self.loadvar(array.name)
        place = None
        for axis, (value, kind) in enumerate(self._indices_in(index)):
            length = builder.extract_value(structure, [_SHAPE, axis])
            along_axis = self._counted_from_start(value, kind, length)
            place = along_axis if place is None else builder.add(builder.mul(place, length), along_axis)
        return builder.gep(builder.extract_value(structure, _DATA), [builder.mul(place, size) if size else place])

    def _part_of(self, array: Any, index: Any, part_type: Any) -> Any:
        """Returns the array of the axes that an index leaves."""
        builder = self.builder
        whole = self.loadvar(array.name)
        part = self.context.get_constant_null(part_type)
        size = _I64(1)
        first_axis = self.typeof(array.name).ndim - part_type.ndim
        for axis in range(part_type.ndim):
            length = builder.extract_value(whole, [_SHAPE, first_axis + axis])
            stride = builder.extract_value(whole, [_STRIDES, first_axis + axis])
            part = builder.insert_value(part, length, [_SHAPE, axis])
            part = builder.insert_value(part, stride, [_STRIDES, axis])
            size = builder.mul(size, length)
        part = builder.insert_value(part, size, _SIZE)
        part = builder.insert_value(part, builder.extract_value(whole, _ELEMENT_BYTES), _ELEMENT_BYTES)
        return builder.insert_value(part, self._address_of(array, index, size), _DATA)

    def _indices_in(self, index: Any) -> list[tuple[Any, Any]]:
        """Returns the value and the type for each axis."""
        value = self.loadvar(index.name)
        kind = self.typeof(index.name)
        if isinstance(kind, types.BaseTuple):
            return list(zip(cgutils.unpack_tuple(self.builder, value), kind, strict=True))
        return [(value, kind)]

    def _counted_from_start(self, value: Any, kind: Any, length: Any) -> Any:
        """A negative index counts from the end."""
        builder = self.builder
        if isinstance(kind, types.IntegerLiteral) and kind.literal_value >= 0:
            return _I64(kind.literal_value)
        if not kind.signed:
            return builder.zext(value, _I64)
        value = builder.sext(value, _I64)
        return builder.select(builder.icmp_signed("<", value, _I64(0)), builder.add(value, length), value)
