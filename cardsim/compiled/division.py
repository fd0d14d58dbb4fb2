"""Divides by multiplying, since vectors cannot divide whole numbers."""

from typing import NamedTuple

from cardsim.compiled.bits import word_shift_right
from cardsim.compiled.datatypes import Short, Word
from cardsim.compiled.jit import inline
from cardsim.compiled.words import short, word

_FRACTION_BITS = 21


class Divisor(NamedTuple):
    value: Short
    reciprocal: Word  # as a fraction, rounded up


@inline
def divisor(value: int) -> Divisor:
    """Readies a number to divide by. Call it before the loop."""
    return Divisor(short(value), word(((1 << _FRACTION_BITS) - 1) // value + 1))


@inline
def divide(number: Word, by: Divisor) -> tuple[Word, Short]:
    """Returns the quotient and the remainder.

    The number times the divisor must be below 2²¹. The quotient must be below 2¹¹.
    """
    quotient = word_shift_right(number * by.reciprocal, _FRACTION_BITS)
    return quotient, short(number - quotient * by.value)
