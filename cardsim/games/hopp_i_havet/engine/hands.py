"""A player's cards as bits, in two forms. Ranks run from 0 for a two up to 12 for an ace. Nothing here branches.

`Cards` are two 16-bit sets of ranks. The engine and the simple policies work on those, since a vector holds twice as
many of them as of words. A `Hand` is one 32-bit word, as the log and the networks have it.
"""

from cardsim.compiled.datatypes import Byte, Short, Word
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, count_word_bits, pick_byte, short, word, word_shift_left, word_shift_right
from cardsim.core.cards import RANK_COUNT

Set = Short  # of ranks
SmallSet = Byte  # of members below 8, such as opponents
# Suits never matter, and nobody holds four of a rank. So two sets of ranks tell all: those that have a single card,
# and those that have a pair. Three cards are both.
Cards = tuple[Set, Set]
Hand = Word

NO_RANK = 15  # no hand holds it, so it can stand wherever a rank is optional
_FULL_COUNT = 0b11
_EVERY_RANK = sum(1 << (2 * rank) for rank in range(RANK_COUNT))


@inline
def rank_of_card(card: Byte) -> Byte:
    return byte(card >> 2)


@inline
def set_of(member: int) -> Set:
    """Returns the set of one member, which is below 16."""
    return short(word_shift_left(1, member & 15))


@inline
def only_lowest(members: Set) -> Set:
    """Returns the set of just the lowest member, or the empty set."""
    return short(members & short(~members + 1))


@inline
def ranks_among(cards: Cards) -> Set:
    singles, pairs = cards
    return short(singles | pairs)


@inline
def count_of_one_rank(cards: Cards) -> Byte:
    """Counts cards that are all of one rank."""
    singles, pairs = cards
    return byte(pick_byte(singles == 0, 0, 1) + pick_byte(pairs == 0, 0, 2))


@inline
def together(cards: Cards, more_cards: Cards) -> tuple[Cards, Set]:
    """Adds in binary, in all ranks at once. Returns the sum less any four of a rank, and the ranks of those."""
    singles, pairs = cards
    more_singles, more_pairs = more_cards
    new_pairs = short(singles & more_singles)
    fours = short((pairs & more_pairs) | (new_pairs & (pairs | more_pairs)))
    return (short(singles ^ more_singles), short(pairs ^ more_pairs ^ new_pairs)), fours


# A hand has two bits for each rank, which count its cards. A set of ranks is here a hand with one card of each.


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
def size_of(hand: Hand) -> Word:
    return word(count_word_bits(hand & _EVERY_RANK) + 2 * count_word_bits(ranks_held_twice(hand)))


@inline
def ranks_in(hand: Hand) -> Hand:
    return word((hand | (hand >> 1)) & _EVERY_RANK)


@inline
def ranks_held_twice(hand: Hand) -> Hand:
    """Returns the ranks with two or three cards."""
    return word((hand >> 1) & _EVERY_RANK)


@inline
def ranks_held_thrice(hand: Hand) -> Hand:
    return word(hand & ranks_held_twice(hand))


# A hand has the bits of the two sets in turn. Four swaps riffle them together, or apart again.


@inline
def as_hand(cards: Cards) -> Hand:
    singles, pairs = cards
    bits = word(singles | word_shift_left(pairs, 16))
    bits = _swap_bits(bits, 0x0000FF00, 8)
    bits = _swap_bits(bits, 0x00F000F0, 4)
    bits = _swap_bits(bits, 0x0C0C0C0C, 2)
    return _swap_bits(bits, 0x22222222, 1)


@inline
def as_cards(hand: Hand) -> Cards:
    bits = _swap_bits(hand, 0x22222222, 1)
    bits = _swap_bits(bits, 0x0C0C0C0C, 2)
    bits = _swap_bits(bits, 0x00F000F0, 4)
    bits = _swap_bits(bits, 0x0000FF00, 8)
    return short(bits), short(bits >> 16)


@inline
def _swap_bits(bits: Word, which: Word, distance: int) -> Word:
    """Swaps some bits with those that lie so far above them."""
    differences = word((bits ^ word_shift_right(bits, distance)) & which)
    return word(bits ^ differences ^ word_shift_left(differences, distance))
