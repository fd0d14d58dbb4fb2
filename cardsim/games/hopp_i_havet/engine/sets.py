"""Sets as the bits of 16-bit numbers, and a player's cards as two such sets. None of these functions branches.

The engine and the simple policies work on these, since a vector holds twice as many of them as of the words in `hands`.
"""

from cardsim.compiled.datatypes import Byte, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, pick_byte, short, word_shift_left

Set = Short  # of ranks
SmallSet = Byte  # of members below 8, such as opponents


@inline
def set_of(member: int) -> Set:
    """Returns the set of one member, which is below 16."""
    return short(word_shift_left(1, member & 15))


@inline
def only_lowest(members: Set) -> Set:
    """Returns the set of just the lowest member, or the empty set."""
    return short(members & short(~members + 1))


# A player's cards. Suits never matter, and nobody holds four of a rank. So two sets of ranks tell all: those that
# have a single card, and those that have a pair. Three cards are both.

Cards = tuple[Set, Set]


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
