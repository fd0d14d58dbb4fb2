"""Calls code by its address, and hands it arguments by theirs."""

from collections.abc import Sequence
from ctypes import c_int64
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from cardsim.compiled.datatypes import Longs
from cardsim.compiled.jit import I64

POLICY_SIGNATURE = types.void(types.int64, types.int64, types.int64)
_ARGUMENT_BYTES = 8

# What compiled code can be handed. An array goes by its address, and text goes only to plain Python.
PlainArguments = Sequence[bool | int | float | str]


def _type_call(context: Any, code: Any, seen: Any, entrant: Any, arguments: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        code, seen, entrant, arguments = values
        function = builder.inttoptr(code, ir.FunctionType(ir.VoidType(), [I64, I64, I64]).as_pointer())
        builder.call(function, [builder.ptrtoint(seen, I64), entrant, arguments])

    return types.void(types.int64, seen, types.int64, types.int64), emit


call_policy = intrinsic(_type_call)


def pack_arguments(arguments: PlainArguments) -> Longs:
    """Returns a policy's arguments as eight bytes each. A larger integer wraps, and only plain Python gets it whole."""
    numbers = [value for value in arguments if not isinstance(value, str)]
    packed = [np.float64(each).view(np.int64) if isinstance(each, float) else c_int64(each).value for each in numbers]
    # One more, so that a policy without arguments has an address too.
    return np.array([*packed, 0], np.int64)


def argument_reader(arguments: PlainArguments) -> Any:
    """Returns a compiled function that unpacks arguments of these types from an address."""
    tuple_type = types.Tuple([numba.typeof(argument) for argument in arguments])

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        unpacked = []
        for place, argument_type in enumerate(tuple_type):
            packed_type = types.float64 if argument_type == types.float64 else types.int64
            address = builder.add(values[0], I64(_ARGUMENT_BYTES * place))
            packed = builder.load(builder.inttoptr(address, context.get_value_type(packed_type).as_pointer()))
            unpacked.append(context.cast(builder, packed, packed_type, argument_type))
        return context.make_tuple(builder, tuple_type, unpacked)

    return intrinsic(lambda context, address: (tuple_type(types.int64), emit))
