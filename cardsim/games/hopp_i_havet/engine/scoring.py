"""A hand as one word: thirteen 2-bit counts, one per rank. Suits never matter, and nobody holds four.

A set of ranks is a hand with one card of each.
"""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, pick_word, word, word_bits, word_down, word_up

EVERY_RANK = 0x1555555


@inline
def cards_of(rank: int, count: int) -> int:
    return word_up(count, 2 * rank)


@inline
def count_of(hand: int, rank: int) -> int:
    return word(word_down(hand, 2 * rank) & 3)


@inline
def with_count(hand: int, rank: int, count: int) -> int:
    return word(hand & ~cards_of(rank, 3) | cards_of(rank, count))


@inline
def ranks_in(hand: int) -> int:
    return word((hand | hand >> 1) & EVERY_RANK)


@inline
def lowest_rank(ranks: int) -> int:
    """16 for the empty set."""
    return word(word_bits(~ranks & ranks - 1) >> 1)


@inline
def nth_rank(ranks: int, skip: int) -> int:
    """The rank with `skip` of the set below it, found by halving."""
    rank = word(0)
    for step in (8, 4, 2, 1):
        below = word_bits(ranks & cards_of(rank + step, 1) - 1)
        rank = pick_word(below <= skip, rank + step, rank)
    return rank


@inline
def receive(hand: int, rank: int, count: int, book_size: int) -> tuple[int, bool]:
    """A hand with cards added and a completed book laid down, and whether there was one."""
    held = word(count_of(hand, rank) + count)
    is_book = held == byte(book_size)
    return with_count(hand, rank, pick_word(is_book, 0, held)), is_book
