"""Counts wins, for every kind of job."""

import numpy as np

from cardsim.compiled.datatypes import Bytes, Ints, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_wide_lane
from cardsim.compiled.words import index, wide
from cardsim.runs.tally import MOST_WINNERS, WIN, WinSums, exact

# A lookup is quicker than a division.
_SHARE_BY_WINNERS = (0, *(WIN // winners for winners in range(1, MOST_WINNERS + 1)))


@inline
def share_among(winners: int) -> int:
    """Returns what each of so many winners gets of a win."""
    return WIN if winners == 1 else _SHARE_BY_WINNERS[winners]


@inline
def count_winners(places: Bytes, game: int) -> int:
    winners = 0
    for seat in range(places.shape[1]):
        winners += places[game, index(seat)] == 1
    return winners


def sum_wins(wins: Ints) -> WinSums:
    """Sums wins over the blocks. `wins` has a row for each entrant of each cell, and a column for each block."""
    totals = np.zeros(len(wins), np.int64)
    cross = np.zeros((len(wins), len(wins)), np.int64)
    _sum_rows_and_products(np.ascontiguousarray(wins), totals, cross)
    return WinSums(exact(totals), exact(cross))


@kernel
def _sum_rows_and_products(wins: Ints, totals: Longs, cross: Longs) -> None:
    rows, blocks = wins.shape
    for a in range(rows):
        total = 0
        for block in each_wide_lane(blocks):
            total += wins[a, block]
        totals[a] = total
        for b in range(a + 1):
            product = 0
            for block in each_wide_lane(blocks):
                product += wide(wins[a, block]) * wide(wins[b, block])
            cross[a, b] = product
            cross[b, a] = product
