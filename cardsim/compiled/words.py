"""Narrow arithmetic, and choices without a branch.

numba widens all arithmetic to 64 bits. Narrowing each result again lets LLVM fit 64 lanes in a vector, not 8.
`pick_byte(condition, a, b)` is `a if condition else b`, narrowed to a byte. Both `a` and `b` are always computed.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.types import boolean, int16, int64, uint8, uint16, uint32, uint64

from cardsim.compiled.datatypes import Byte, Long, Short, Word
from cardsim.compiled.jit import HAS_BMI2, I32, I64, inline, lowered_on_integers


def _unchanged(builder: Any, value: Any) -> Any:
    return value


def _select(builder: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    return builder.select(condition, if_true, if_false)


@lowered_on_integers(uint8, [uint8], _unchanged)
def byte(value: int) -> Byte:
    return int(value) & 0xFF


@lowered_on_integers(uint16, [uint16], _unchanged)
def short(value: int) -> Short:
    return int(value) & 0xFFFF


@lowered_on_integers(int16, [int16], _unchanged)
def signed_short(value: int) -> int:
    """The value must fit 16 bits."""
    return int(value)


@lowered_on_integers(uint32, [uint32], _unchanged)
def word(value: int) -> Word:
    return int(value) & 0xFFFFFFFF


@lowered_on_integers(int64, [int64], _unchanged)
def wide(value: int) -> Long:
    """Returns a signed 64-bit integer. In compiled code, `int()` would leave a byte a byte."""
    return int(value)


@lowered_on_integers(uint64, [uint64], _unchanged)
def index(value: int) -> int:
    """Marks an index as not negative, which spares numba its check for counting from the end."""
    return value


def _hidden_from_optimiser(builder: Any, value: Any) -> Any:
    return builder.asm(ir.FunctionType(I64, [I64]), "", "=r,0", [value], side_effect=False)


@lowered_on_integers(int64, [int64], _hidden_from_optimiser)
def not_unrolled(count: int) -> int:
    """Hides a loop's length from LLVM, which would copy its body so many times, and take seconds longer to compile."""
    return count


@lowered_on_integers(uint8, [boolean, uint8, uint8], _select)
def pick_byte(condition: int, if_true: int, if_false: int) -> Byte:
    return int(if_true if condition else if_false) & 0xFF


@lowered_on_integers(uint16, [boolean, uint16, uint16], _select)
def pick_short(condition: int, if_true: int, if_false: int) -> Short:
    return int(if_true if condition else if_false) & 0xFFFF


@lowered_on_integers(uint32, [boolean, uint32, uint32], _select)
def pick_word(condition: int, if_true: int, if_false: int) -> Word:
    return int(if_true if condition else if_false) & 0xFFFFFFFF


@lowered_on_integers(int64, [boolean, int64, int64], _select)
def pick(condition: int, if_true: int, if_false: int) -> Long:
    return int(if_true if condition else if_false)


# Shifts, and sets that are held as the bits of an integer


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


@lowered_on_integers(int64, [int64, int64], lambda builder, a, b: builder.add(a, b))
def wrapping_sum(a: int, b: int) -> Long:
    """Keeps the low 64 bits. A plain `+` or `*` must never overflow, since LLVM may then give it any value."""
    return (int(a) + int(b)) & _ALL_64_BITS


@lowered_on_integers(int64, [int64, int64], lambda builder, a, b: builder.mul(a, b))
def wrapping_product(a: int, b: int) -> Long:
    """Keeps the low 64 bits."""
    return (int(a) * int(b)) & _ALL_64_BITS


@lowered_on_integers(uint32, [uint32], lambda builder, bits: builder.ctpop(bits))
def count_word_bits(bits: int) -> Word:
    return word(bits).bit_count()


@lowered_on_integers(uint8, [uint8], lambda builder, bits: builder.ctpop(bits))
def count_byte_bits(bits: int) -> Byte:
    return byte(bits).bit_count()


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


def _emit_high_product(builder: Any, a: Any, b: Any) -> Any:
    kind = ir.FunctionType(a.type, [a.type, a.type, I32])
    multiply = cgutils.get_or_insert_function(builder.module, kind, "llvm.umul.fix.i16")
    return builder.call(multiply, [a, b, I32(16)])


@lowered_on_integers(uint16, [uint16, uint16], _emit_high_product)
def high_product(a: int, b: int) -> Short:
    """Returns the high half of the product of two shorts. Vectors have one instruction for that."""
    return short(a) * short(b) >> 16
