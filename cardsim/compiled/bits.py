"""Shifts, and sets that are held as the bits of an integer."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.types import int64, uint32

from cardsim.compiled.datatypes import Long, Word
from cardsim.compiled.jit import inline
from cardsim.compiled.lowering import I32, I64, lowered_on_integers
from cardsim.compiled.processor import HAS_BMI2
from cardsim.compiled.words import word

_ALL_64_BITS = (1 << 64) - 1


@lowered_on_integers(uint32, [uint32, uint32], lambda builder, bits, by: builder.shl(bits, builder.and_(by, I32(31))))
def word_shift_left(bits: int, by: int) -> Word:
    return word(word(bits) << (int(by) % 32))


@lowered_on_integers(uint32, [uint32, uint32], lambda builder, bits, by: builder.lshr(bits, builder.and_(by, I32(31))))
def word_shift_right(bits: int, by: int) -> Word:
    return word(bits) >> (int(by) % 32)


@lowered_on_integers(uint32, [uint32, uint32], lambda builder, a, b: builder.mul(a, b))
def word_product(a: int, b: int) -> Word:
    """Multiplies in 32 bits. LLVM may do `word(a * b)` in 64, which is several times slower in vectors."""
    return word(int(a) * int(b))


@lowered_on_integers(int64, [int64, int64], lambda builder, bits, by: builder.lshr(bits, by))
def unsigned_shift_right(bits: int, by: int) -> Long:
    """Shifts 64 bits to the right, and fills with zeros. Plain Python gives the same bits, but never with a sign."""
    return (int(bits) & _ALL_64_BITS) >> by


@lowered_on_integers(uint32, [uint32], lambda builder, bits: builder.ctpop(bits))
def count_word_bits(bits: int) -> Word:
    return word(bits).bit_count()


@lowered_on_integers(int64, [int64], lambda builder, bits: builder.ctpop(bits))
def count_bits(bits: int) -> Long:
    return (int(bits) & _ALL_64_BITS).bit_count()


@lowered_on_integers(int64, [int64], lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
def lowest_bit(bits: int) -> Long:
    """Returns the place of the lowest set bit, or 64 if there is none."""
    if bits == 0:
        return 64
    return (int(bits) & -int(bits)).bit_length() - 1


@inline
def without_lowest_bit(bits: int) -> int:
    return bits & (bits - 1)


@inline
def has_bit(bits: int, place: int) -> bool:
    return (bits >> place) & 1 == 1


def nth_bit(bits: int, skip: int) -> Long:
    """Returns the place of the set bit that has `skip` set bits below it."""
    for _ in range(skip):
        bits = without_lowest_bit(bits)
    return lowest_bit(bits)


def _emit_nth_bit(builder: Any, bits: Any, skip: Any) -> Any:
    """Does the same in two instructions: deposits one bit among the set ones, and finds its place."""
    deposit = cgutils.get_or_insert_function(builder.module, ir.FunctionType(I64, [I64, I64]), "llvm.x86.bmi.pdep.64")
    return builder.cttz(builder.call(deposit, [builder.shl(I64(1), skip), bits]), cgutils.false_bit)


if HAS_BMI2:
    lowered_on_integers(int64, [int64, int64], _emit_nth_bit)(nth_bit)
else:
    inline(nth_bit)
