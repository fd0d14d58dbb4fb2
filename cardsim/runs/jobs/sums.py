"""Sums what several kinds of job count: wins, neighbours' wins, lengths and times."""

import numpy as np

from cardsim.compiled.datatypes import Bytes, Ints, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_wide_lane
from cardsim.compiled.words import index, wide
from cardsim.core.batch import Batch
from cardsim.core.game import Game
from cardsim.runs.plan import Pace
from cardsim.runs.tally import (
    AFTER_FIRST_OUT,
    EXACT_LENGTHS,
    LENGTH_BINS,
    MILLISECONDS,
    MOST_WINNERS,
    STEPS_PER_DOUBLING,
    WHOLE_GAMES,
    WIN,
    ExactInts,
    WinSums,
    exact,
)

# A lookup is quicker than a division.
_SHARE_BY_WINNERS = (0, *(WIN // winners for winners in range(1, MOST_WINNERS + 1)))


# Wins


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


# What it is worth to sit right after each entrant. docs/methods.md explains the figure.


def count_wins_after(batch: Batch, games_per_block: int, entrants: int) -> Ints:
    """Returns the wins of the seats that come right after each entrant, with a row for each block."""
    wins_after = np.zeros((len(batch.places) // games_per_block, entrants), np.int32)
    _add_wins_after(batch, games_per_block, wins_after)
    return wins_after


@kernel
def _add_wins_after(batch: Batch, games_per_block: int, wins_after: Ints) -> None:
    games, players = batch.places.shape
    for game in range(games):
        share = share_among(count_winners(batch.places, game))
        entrant_before = batch.seating[game, players - 1]
        for seat in range(players):
            wins_after[index(game // games_per_block), entrant_before] += share * (batch.places[game, seat] == 1)
            entrant_before = batch.seating[game, seat]


def sum_neighbours(players: int, wins_by_cell: list[Ints], wins_after_by_cell: list[Ints]) -> dict[str, ExactInts]:
    """Returns a tally's `after` and `after_squares`. Each array has a row per block, and a column per entrant."""
    totals = []
    squares = []
    for wins, wins_after in zip(wins_by_cell, wins_after_by_cell, strict=True):
        sums = sum_wins(((players - 1) * wins_after + wins).T)
        totals.append(sums.wins.tolist())
        squares.append(sums.cross.diagonal().tolist())
    return {"after": exact(totals), "after_squares": exact(squares)}


# Lengths, and how long the games would take at a real table


@inline
def length_bin(length: int) -> int:
    """Returns the bin of the histogram that counts a game of this length. `tally` has the way back."""
    if length < EXACT_LENGTHS:
        return wide(length)
    doublings = 0
    while length >> doublings >= 2 * EXACT_LENGTHS:
        doublings += 1
    step = ((length >> doublings) - EXACT_LENGTHS) * STEPS_PER_DOUBLING // EXACT_LENGTHS
    return min(EXACT_LENGTHS + STEPS_PER_DOUBLING * doublings + step, LENGTH_BINS - 1)


def sum_times(game: Game, batch: Batch, pace: Pace, games_per_block: int) -> dict[str, ExactInts | Longs]:
    """Returns one cell's row of a tally's `times`, `time_squares` and `seconds`."""
    lengths = _milliseconds(game, batch.counts, pace)
    until_first_out = _milliseconds(game, batch.counts_at_first_out, pace) if game.players_go_out else lengths
    times = np.zeros((2, len(lengths)), np.int64)
    times[WHOLE_GAMES] = lengths
    times[AFTER_FIRST_OUT] = lengths - until_first_out
    # Python's own integers, since the squares of long games would overflow.
    by_block = times.reshape(2, len(lengths) // games_per_block, games_per_block).sum(axis=2).astype(object)
    histogram = np.zeros(LENGTH_BINS, np.int64)
    _count_lengths(lengths // MILLISECONDS, histogram)
    return {
        "times": by_block.sum(axis=1),
        "time_squares": (by_block * by_block).sum(axis=1),
        "seconds": histogram,
    }


def _milliseconds(game: Game, counts: Ints, pace: Pace) -> Longs:
    """Returns the time that each game's turns and deals take."""
    turns = counts[:, game.counters.index(game.length_counter)].astype(np.int64)
    deals = counts[:, game.counters.index(game.deal_counter)].astype(np.int64) if game.deal_counter else 1
    return turns * round(pace.turn * MILLISECONDS) + deals * round(pace.deal * MILLISECONDS)


@kernel
def _count_lengths(lengths: Longs, histogram: Longs) -> None:
    for game in range(len(lengths)):
        histogram[index(length_bin(lengths[game]))] += 1
