"""A hand as one 32-bit word. None of these functions branches.

A hand has two bits for each rank, which count its cards. Suits never matter, and nobody holds four of a rank.
Ranks run from 0 for a two up to 12 for an ace. A *set* of ranks is a hand with one card of each. Policies hold
sets of opponents in the same way.
"""

from cardsim.compiled.datatypes import Word
from cardsim.compiled.jit import inline
from cardsim.compiled.words import (
    count_word_bits,
    pick_word,
    wide,
    word,
    word_product,
    word_shift_left,
    word_shift_right,
)
from cardsim.core.cards import RANK_COUNT

Hand = Word
Set = Word

NO_RANK = 15  # no hand holds it, so it can stand wherever a rank is optional
_FULL_COUNT = 0b11
_EVERY_RANK = sum(1 << (2 * rank) for rank in range(RANK_COUNT))

# Two neighbouring members of a set are a pair.
_PAIR_BITS = 4
_FIRST_OF_EVERY_PAIR = 0x11111111
# Only this many bits of a die are used, so that the die times a count of members fits a word.
_DIE_BITS = 32 - _PAIR_BITS


@inline
def cards_of(rank: int, count: int) -> Hand:
    """Returns the hand with so many cards of one rank. Adding two hands puts their cards together."""
    return word_shift_left(count, 2 * rank)


@inline
def all_of_rank(rank: int) -> Hand:
    """Returns the hand with as many cards of a rank as anyone can hold."""
    return cards_of(rank, _FULL_COUNT)


@inline
def count_of(hand: Hand, rank: int) -> Word:
    return word(word_shift_right(hand, 2 * rank) & _FULL_COUNT)


@inline
def without_rank(hand: Hand, rank: int) -> Hand:
    return word(hand & ~all_of_rank(rank))


@inline
def with_count(hand: Hand, rank: int, count: int) -> Hand:
    """Returns the hand with exactly so many cards of a rank, from 0 to 3."""
    return word(without_rank(hand, rank) | cards_of(rank, count))


@inline
def only_ranks(hand: Hand, ranks: Set) -> Hand:
    return word(hand & (ranks * _FULL_COUNT))


@inline
def size_of(hand: Hand) -> Word:
    return word(count_word_bits(hand & _EVERY_RANK) + 2 * count_word_bits(ranks_held_twice(hand)))


@inline
def ranks_in(hand: Hand) -> Set:
    return word((hand | (hand >> 1)) & _EVERY_RANK)


@inline
def ranks_held_twice(hand: Hand) -> Set:
    """Returns the ranks with two or three cards."""
    return word((hand >> 1) & _EVERY_RANK)


@inline
def ranks_held_thrice(hand: Hand) -> Set:
    return word(hand & ranks_held_twice(hand))


# Sets.


@inline
def set_of(member: int, is_in: int = True) -> Set:
    """Returns the set of one member, or the empty set if `is_in` is false."""
    return cards_of(member, is_in)


@inline
def count_members(members: Set) -> Word:
    return count_word_bits(members)


@inline
def lowest_member(members: Set) -> Word:
    """Returns 16 for the empty set."""
    bits_below_lowest = ~members & (members - 1)
    return word(count_word_bits(bits_below_lowest) >> 1)


@inline
def only_lowest(members: Set) -> Set:
    """Returns the set of just the lowest member, or the empty set."""
    return word(members & -wide(members))


@inline
def random_member(members: Set, die: Word) -> Word:
    """Returns any member with an equal chance, by a die of 32 random bits.

    Counting bits is slow in vectors. So it takes the possible members in pairs, and finds the right pair by halving.
    """
    up_to_pair = _running_counts(members)
    below_pair = word_shift_left(up_to_pair, _PAIR_BITS)
    count = _count_at(up_to_pair, 32 - _PAIR_BITS)
    fraction = word_shift_right(die, _PAIR_BITS)
    skip = word_shift_right(word_product(fraction, count), _DIE_BITS)

    pair_start = word(0)  # the pair's first bit
    for step in (16, 8, 4):
        is_passed = _count_at(below_pair, pair_start + step) <= skip
        pair_start = word(pair_start + pick_word(is_passed, step, 0))
    has_first = word(word_shift_right(members, pair_start) & 1)
    is_second = word(_count_at(below_pair, pair_start) + has_first) <= skip
    return word(word_shift_right(pair_start, 1) + is_second)


@inline
def _running_counts(members: Set) -> Word:
    """Returns, in the four bits of each pair, how many members there are up to and with that pair."""
    in_each_pair = word((members & _FIRST_OF_EVERY_PAIR) + (word_shift_right(members, 2) & _FIRST_OF_EVERY_PAIR))
    # This product adds each pair's count to all those above it.
    return word_product(in_each_pair, _FIRST_OF_EVERY_PAIR)


@inline
def _count_at(counts: Word, pair_start: int) -> Word:
    return word(word_shift_right(counts, pair_start) & 0b1111)
