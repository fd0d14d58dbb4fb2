"""The random choices of the simple policies, in narrow numbers that vectors are quick on. Nothing here branches.

A die is 32 random bits. One serves a whole ask. It favours no ask by as much as one part in a million.
"""

from cardsim.compiled.datatypes import Byte, Key, Word
from cardsim.compiled.jit import inline
from cardsim.compiled.words import (
    byte,
    count_byte_bits,
    pick_byte,
    word,
    word_product,
    word_shift_left,
    word_shift_right,
)
from cardsim.games.hopp_i_havet.engine.hands import Set, SmallSet

# The golden ratio in 32 bits, and MurmurHash3's constants.
_GOLDEN = 0x9E3779B9
_FIRST_MIXER = 0x85EBCA6B
_SECOND_MIXER = 0xC2B2AE35

# So many of a die's bits are dropped, so that the rest times a count of members fits a word.
_COUNT_BITS = 4


@inline
def numbered_die(key: Key, number: Word) -> Word:
    """Mixes as MurmurHash3 does, and takes in half of the key before each product. The top bits are mixed best."""
    bits = word(word(key) + word_product(number, _GOLDEN))
    bits = word_product(bits ^ word_shift_right(bits, 16), _FIRST_MIXER)
    bits = word(bits ^ word(key >> 32))
    return word_product(bits ^ word_shift_right(bits, 13), _SECOND_MIXER)


@inline
def random_pair(ranks: Set, opponents: SmallSet, die: Word) -> tuple[Byte, Byte]:
    """Returns any of these ranks and any of these opponents, with an equal chance."""
    lower = byte(ranks)
    upper = byte(ranks >> 8)
    in_lower = count_byte_bits(lower)
    skip, die = _roll_below(die, byte(in_lower + count_byte_bits(upper)))
    is_upper = skip >= in_lower
    in_half = _nth_member(pick_byte(is_upper, upper, lower), pick_byte(is_upper, skip - in_lower, skip))
    rank = byte(in_half + pick_byte(is_upper, 8, 0))

    skip, _ = _roll_below(die, count_byte_bits(opponents))
    return rank, _nth_member(opponents, skip)


@inline
def _roll_below(die: Word, bound: Byte) -> tuple[Byte, Word]:
    """Returns a number below `bound`, and what is left of the die for another roll."""
    scaled = word_product(word_shift_right(die, _COUNT_BITS), bound)
    return byte(word_shift_right(scaled, 32 - _COUNT_BITS)), word_shift_left(scaled, _COUNT_BITS)


@inline
def _nth_member(members: SmallSet, skip: Byte) -> Byte:
    """Returns the member that has `skip` members below it. It finds that by halving the set."""
    member = byte(0)
    for half in (4, 2):
        in_lower = count_byte_bits(members & ((1 << half) - 1))
        is_upper = skip >= in_lower
        skip = byte(skip - pick_byte(is_upper, in_lower, 0))
        members = pick_byte(is_upper, members >> half, members)
        member = byte(member + pick_byte(is_upper, half, 0))
    is_second_of_two = (skip | ~members) & 1
    return byte(member + is_second_of_two)
