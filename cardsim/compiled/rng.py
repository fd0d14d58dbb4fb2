"""Counter-keyed random numbers: any one of them can be had without drawing those before it.

A key names a stream. `child` gives the key of a numbered sub-stream, which also serves as 64 random bits.
So seed → block → round → three cards is a chain of `child` calls. The mixer is that of SplitMix64.
"""

import hashlib

import numpy as np

from cardsim.compiled.datatypes import Byte, Key, Short, Word
from cardsim.compiled.jit import inline
from cardsim.compiled.words import (
    byte,
    high_product,
    short,
    unsigned_shift_right,
    wide,
    word,
    word_product,
    word_shift_right,
    wrapping_product,
    wrapping_sum,
)

# SplitMix64's constants, as signed numbers.
_GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)
_FIRST_MIXER = 0xBF58476D1CE4E5B9 - (1 << 64)
_SECOND_MIXER = 0x94D049BB133111EB - (1 << 64)

_FRACTION_BITS = 57  # few enough that a fraction times 64 fits a signed integer
_FRACTION_MASK = (1 << _FRACTION_BITS) - 1


def root_key(seed: int, purpose: str) -> Key:
    """Returns the key of one of a seed's streams. Hashing makes neighbouring seeds and purposes unrelated."""
    digest = hashlib.sha256(f"{seed}/{purpose}".encode()).digest()
    return int.from_bytes(digest[:8], "little", signed=True)


@inline
def child(key: Key, number: int) -> Key:
    """Returns the key of a stream's numbered sub-stream."""
    bits = wrapping_sum(key, wrapping_product(wide(number) + 1, _GOLDEN))
    bits = wrapping_product(bits ^ unsigned_shift_right(bits, 30), _FIRST_MIXER)
    bits = wrapping_product(bits ^ unsigned_shift_right(bits, 27), _SECOND_MIXER)
    return bits ^ unsigned_shift_right(bits, 31)


def child_key(key: Key, number: int) -> Key:
    """Like `child`, for Python to hand to a kernel. Plain Python's `child` has the same bits, but no sign."""
    return int.from_bytes(child(key, number).to_bytes(8, "little"), "little", signed=True)


def numpy_stream(key: Key) -> np.random.RandomState:
    """Returns random numbers for plain Python. RandomState, unlike Generator, is the same in every numpy release."""
    return np.random.RandomState(key % 2**32)


@inline
def draw_below(bits: int, bound: int) -> tuple[int, int]:
    """Returns a uniform number below `bound`, which is at most 64, and the bits that are left for the next draw.

    Take at most four draws from one key. That keeps the bias under one part in 10^10.
    """
    scaled = (bits & _FRACTION_MASK) * wide(bound)
    return scaled >> _FRACTION_BITS, scaled


@inline
def below(bits: int, bound: int) -> int:
    """Returns a uniform number below `bound`, which is at most 64."""
    return draw_below(bits, bound)[0]


@inline
def uniform(bits: int) -> float:
    """Returns a number from 0 up to, but not including, 1."""
    return unsigned_shift_right(bits, 11) * 2.0**-53


# The rest draws cards in all lanes at once. 64 bits are slow there, so it works on words and their halves.
# A key gives a start and an odd step. The word with a number lies so many steps from the start, and is then mixed. The
# key must be random in all its bits, as each `child` is.

# The multipliers of Chris Wellons's hash lowbias32.
_FIRST_WORD_MIXER = 0x7FEB352D
_SECOND_WORD_MIXER = 0x846CA68B

Fraction = tuple[Short, Short]  # 32 random bits, with the high half first


@inline
def start_and_step(key: Key, skipped: int) -> tuple[Word, Word]:
    """Returns a key's stream, less its first words."""
    step = word(word(key >> 32) | 1)
    return word(word(key) + word_product(step, skipped)), step


@inline
def random_fraction(start: Word, step: Word, number: int) -> Fraction:
    bits = word(start + word_product(step, number))
    bits = word_product(bits ^ word_shift_right(bits, 16), _FIRST_WORD_MIXER)
    bits = word_product(bits ^ word_shift_right(bits, 15), _SECOND_WORD_MIXER)
    return short(bits >> 16), short(bits)


@inline
def draw_from_fraction(fraction: Fraction, bound: Byte) -> tuple[Byte, Fraction]:
    """Returns a uniform number below `bound`, and what is left for the next draw. They are the parts of the product.

    Take at most three cards from one fraction. No three are then a hundred-thousandth likelier than any others.
    """
    high, low = fraction
    carry = high_product(low, bound)
    next_high = short(short(high * bound) + carry)
    has_wrapped = next_high < carry
    return byte(high_product(high, bound) + has_wrapped), (next_high, short(low * bound))
