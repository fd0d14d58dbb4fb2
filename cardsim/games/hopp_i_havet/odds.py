"""How many ranks a dealt hand has, before any book is laid down: by counting, and as the engine deals."""

from math import comb

import numpy as np

from cardsim.compiled.jit import kernel
from cardsim.compiled.words import Array, Record, count_bits, index, wide
from cardsim.core.game import Rules
from cardsim.games.hopp_i_havet import hand_size
from cardsim.games.hopp_i_havet.engine.rules import shuffle
from cardsim.games.hopp_i_havet.engine.state import new_table

MEASURE = "number of ranks in a hand"
value_of = int


def exact(rules: Rules, players: int) -> dict[int, int]:
    """How many hands have each number of ranks, by inclusion and exclusion."""
    size = hand_size(rules, players)
    ways = {
        ranks: comb(13, ranks)
        * sum((-1) ** gone * comb(ranks, gone) * comb(4 * (ranks - gone), size) for gone in range(ranks + 1))
        for ranks in range(1, 14)
    }
    return {ranks: hands for ranks, hands in ways.items() if hands}


def dealt(rules: Rules, players: int, keys: Array) -> Array:
    """The last player's hand in each game."""
    size, ranks = hand_size(rules, players), np.zeros(len(keys), np.int64)
    _count_ranks(new_table(rules, players)[0], keys, size * (players - 1), size * players, ranks)
    return ranks


@kernel
def _count_ranks(hidden: Record, keys: Array, first: int, last: int, ranks: Array) -> None:
    for game in range(len(keys)):
        shuffle(hidden, index(0), keys[game])
        held = 0
        for place in range(first, last):
            held |= 1 << wide(hidden.deck[0, place] >> 2)
        ranks[game] = count_bits(held)
