"""How many ranks a dealt hand has, before any book is laid down: by counting, and as the engine deals."""

from math import comb

import numpy as np

from cardsim.compiled.bits import count_bits
from cardsim.compiled.datatypes import Longs
from cardsim.compiled.jit import kernel
from cardsim.compiled.state import new_state
from cardsim.compiled.words import index, wide
from cardsim.core.game import Rules
from cardsim.games.hopp_i_havet.engine.dealing import rank_in_deck, shuffle
from cardsim.games.hopp_i_havet.engine.house_rules import hand_size
from cardsim.games.hopp_i_havet.engine.state import Hidden
from cardsim.text.cards import RANK_COUNT

MEASURE = "number of ranks in a hand"


def measure_of(kind: int) -> int:
    """A hand's kind is its number of ranks."""
    return kind


def count_hands(rules: Rules, players: int) -> dict[int, int]:
    """Returns how many hands have each number of ranks."""
    size = hand_size(rules, players)
    counts = {ranks: comb(RANK_COUNT, ranks) * _hands_with_all(ranks, size) for ranks in range(1, RANK_COUNT + 1)}
    return {ranks: hands for ranks, hands in counts.items() if hands > 0}


def _hands_with_all(ranks: int, size: int) -> int:
    """Returns how many hands hold each of so many given ranks, and no other. It counts by inclusion and exclusion."""
    return sum(
        (-1) ** missing * comb(ranks, missing) * comb(4 * (ranks - missing), size) for missing in range(ranks + 1)
    )


def dealt_kinds(rules: Rules, players: int, deal_keys: Longs) -> Longs:
    """Returns the number of ranks in the last player's hand, in each game."""
    size = hand_size(rules, players)
    kinds = np.zeros(len(deal_keys), np.int64)
    _count_ranks(new_state(Hidden), deal_keys, size * (players - 1), size * players, kinds)
    return kinds


@kernel
def _count_ranks(hidden: Hidden, deal_keys: Longs, start: int, stop: int, kinds: Longs) -> None:
    """Counts the ranks among the places from `start` up to `stop` of each game's deck."""
    for game in range(len(deal_keys)):
        shuffle(hidden, index(0), deal_keys[game])
        ranks = 0
        for place in range(start, stop):
            ranks |= 1 << wide(rank_in_deck(hidden, 0, place))
        kinds[game] = count_bits(ranks)
