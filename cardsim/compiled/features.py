"""Turns numbers into the rows of a network's features, in 16 bits.

LLVM does not narrow such arithmetic by itself. It would fit 4 moves in a vector, and not 16.
"""

from typing import Any, NamedTuple

from llvmlite import ir
from numba.types import int16, uint16

from cardsim.compiled.jit import lowered, lowered_on_integers

_I16 = ir.IntType(16)


class Group(NamedTuple):
    """Features for up to three numbers, each from 0 up to its own size."""

    first_row: int
    sizes: tuple[int, int, int]


def _emit_feature(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    group, *numbers = values
    row = _I16(0)
    for place in range(3):
        row = builder.mul(row, builder.trunc(builder.extract_value(group, [1, place]), _I16))
        if place < len(numbers):
            row = builder.add(row, context.cast(builder, numbers[place], signature.args[1 + place], uint16))
    return builder.add(row, builder.trunc(builder.extract_value(group, 0), _I16))


@lowered(lambda group, first, second=None, third=None: uint16, _emit_feature)
def feature(group: Group, first: int, second: int = 0, third: int = 0) -> int:
    """Returns the row of the feature that stands for these numbers."""
    _, second_size, third_size = group.sizes
    return group.first_row + (int(first) * second_size + int(second)) * third_size + int(third)


def _emit_bucket(builder: Any, value: Any, low: Any, high: Any) -> Any:
    value = builder.select(builder.icmp_signed(">", value, low), value, low)
    value = builder.select(builder.icmp_signed("<", value, high), value, high)
    return builder.sub(value, low)


@lowered_on_integers(int16, [int16, int16, int16], _emit_bucket)
def bucket(value: int, low: int, high: int) -> int:
    """Returns a number cut to a range, and counted from the range's start. The number must fit 16 bits."""
    return min(max(int(value), low), high) - low


def _emit_quotient(builder: Any, number: Any, divisor: Any) -> Any:
    """Vectors can divide only floats. Those are exact enough for numbers of 16 bits."""
    divisor = builder.select(builder.icmp_signed(">", divisor, _I16(0)), divisor, _I16(1))
    as_floats = (builder.sitofp(each, ir.FloatType()) for each in (number, divisor))
    return builder.fptosi(builder.fdiv(*as_floats), _I16)


@lowered_on_integers(int16, [int16, int16], _emit_quotient)
def quotient(number: int, divisor: int) -> int:
    """Divides a number that is not negative, and rounds down. A divisor of 0 counts as 1."""
    return int(number) // max(int(divisor), 1)
