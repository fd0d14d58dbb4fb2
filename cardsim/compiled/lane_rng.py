"""Draws cards in all lanes at once. The 64 bits of `rng` are slow there, so this works on words and their halves.

A key gives a start and an odd step. The word with a number lies so many steps from the start, and is then mixed.
The key must be random in all its bits, as each `child` is.
"""

from cardsim.compiled.datatypes import Byte, Key, Short, Word
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, high_product, short, word, word_product, word_shift_right

# The multipliers of Chris Wellons's hash lowbias32.
_FIRST_MIXER = 0x7FEB352D
_SECOND_MIXER = 0x846CA68B

Fraction = tuple[Short, Short]  # 32 random bits, with the high half first


@inline
def start_and_step(key: Key, skipped: int) -> tuple[Word, Word]:
    """Returns a key's stream, less its first words."""
    step = word(word(key >> 32) | 1)
    return word(word(key) + word_product(step, skipped)), step


@inline
def random_fraction(start: Word, step: Word, number: int) -> Fraction:
    bits = word(start + word_product(step, number))
    bits = word_product(bits ^ word_shift_right(bits, 16), _FIRST_MIXER)
    bits = word_product(bits ^ word_shift_right(bits, 15), _SECOND_MIXER)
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
