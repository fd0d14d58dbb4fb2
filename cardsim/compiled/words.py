"""Narrow arithmetic, and choices without a branch.

numba widens all arithmetic to 64 bits. Narrowing each result again lets LLVM fit 64 lanes in a vector, not 8.
`pick_byte(condition, a, b)` is `a if condition else b`, narrowed to a byte. Both `a` and `b` are always computed.
"""

from typing import Any

from llvmlite import ir
from numba.types import boolean, int16, int64, uint8, uint16, uint32, uint64

from cardsim.compiled.datatypes import Byte, Long, Short, Word
from cardsim.compiled.lowering import I64, lowered_on_integers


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
