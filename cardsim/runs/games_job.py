"""The usual job: every cell plays single games, and all figures are summed. `Tally` lists the sums.

The job of a series uses the sums of wins too.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bytes, Ints, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane, each_wide_lane
from cardsim.compiled.words import index, wide
from cardsim.core.batch import Batch
from cardsim.core.game import Game
from cardsim.runs.job import IsCancelled, Job
from cardsim.runs.plan import Pace
from cardsim.runs.tally import (
    EXACT_LENGTHS,
    LENGTH_BINS,
    MILLISECONDS,
    MOST_WINNERS,
    STEPS_PER_DOUBLING,
    WIN,
    Columns,
    Sums,
    Tally,
    columns_for,
    exact,
)
from cardsim.stats.estimate import divide_rounding_up

# The history is kept after this many blocks, and after every doubling of it.
_FIRST_MARK = 8
_COLUMNS_AT_A_TIME = 8
# A lookup is quicker than a division.
_SHARE_BY_WINNERS = (0, *(WIN // winners for winners in range(1, MOST_WINNERS + 1)))


class _Counting(NamedTuple):
    """What to count, for compiled code."""

    games_per_block: int
    columns: Columns
    length_counter: int
    ratios: Longs  # a row per ratio, with its two counters


class _CellSums(NamedTuple):
    """What compiled code sums of one cell's batch."""

    totals: Longs
    squares: Longs
    products: Longs
    lengths: Longs
    block_wins: Ints  # a row per block, and a column per entrant


class GamesJob(Job):
    kind = "games"

    def compile(self) -> None:
        self._tally_batch(0, self.lay_out(first_deal=0, deals=0), lambda: False)

    def _tally(self, start: int, stop: int, is_cancelled: IsCancelled) -> Tally:
        tally = Tally()
        for first_block, batch in self.batches(start, stop):
            tally = tally.followed_by(self._tally_batch(first_block, batch, is_cancelled))
        return tally

    def _tally_batch(self, first_block: int, batch: Batch, is_cancelled: IsCancelled) -> Tally:
        wins_by_cell = []
        sums_by_cell = []
        for cell in range(len(self.plan.cells)):
            if is_cancelled():
                raise InterruptedError
            self.play_batch(cell, batch)
            block_wins, sums = self._add_up(batch)
            wins_by_cell.append(block_wins.T)
            sums_by_cell.append(sums)

        wins = np.concatenate(wins_by_cell)
        history = _history(wins, first_block) if self.plan.history else {}
        return Tally(wins.shape[1], sum_wins(wins) | stacked(sums_by_cell), history)

    def _add_up(self, batch: Batch) -> tuple[Ints, Sums]:
        """Returns a played batch's wins in each block, and its cell's row of the other sums."""
        seating = self.plan.seating
        counters = self.game.counters
        ratios = [[counters.index(rate.counter), counters.index(rate.per)] for rate in self.game.ratios]
        counting = _Counting(
            games_per_block=seating.games,
            columns=columns_for(seating.entrants, seating.players, len(counters)),
            length_counter=counters.index(self.game.length_counter),
            ratios=np.array(ratios, np.int64).reshape(-1, 2),
        )
        used = counting.columns.end
        width = divide_rounding_up(used, _COLUMNS_AT_A_TIME) * _COLUMNS_AT_A_TIME
        cell = _CellSums(
            totals=np.zeros(width, np.int64),
            squares=np.zeros(width, np.int64),
            products=np.zeros(len(ratios), np.int64),
            lengths=np.zeros(LENGTH_BINS, np.int64),
            block_wins=np.empty((len(batch.places) // seating.games, seating.entrants), np.int32),
        )
        _add_blocks(batch, counting, cell, np.zeros(width, np.int64))

        sums: Sums = {
            "totals": exact(cell.totals[:used]),
            "squares": exact(cell.squares[:used]),
            "products": exact(cell.products),
            "lengths": cell.lengths,
        }
        if self.plan.neighbours:
            wins_after = np.zeros_like(cell.block_wins)
            _add_wins_after(batch, seating.games, wins_after)
            sums |= sum_neighbours(seating.players, cell.block_wins, wins_after)
        if self.plan.pace:
            sums |= _sum_times(self.game, batch, self.plan.pace, seating.games)
        return cell.block_wins, sums


def stacked(sums_by_cell: Sequence[Sums]) -> Sums:
    """Returns each kind of sum as one array, with a row for each cell."""
    return {name: np.array([sums[name] for sums in sums_by_cell]) for name in sums_by_cell[0]}


@kernel
def _add_blocks(batch: Batch, counting: _Counting, sums: _CellSums, figures: Longs) -> None:
    """Adds a played batch to a cell's sums. `figures` is zeroed room for one block's."""
    columns = counting.columns
    blocks, entrants = sums.block_wins.shape
    for block in range(blocks):
        for game in range(block * counting.games_per_block, (block + 1) * counting.games_per_block):
            _add_game(batch, index(game), columns, figures)
            sums.lengths[index(length_bin(batch.counts[index(game), index(counting.length_counter)]))] += 1

        for entrant in range(entrants):
            sums.block_wins[block, index(entrant)] = figures[index(columns.wins + entrant)]
        for ratio in range(len(counting.ratios)):
            top = figures[index(columns.counts + counting.ratios[ratio, 0])]
            bottom = figures[index(columns.counts + counting.ratios[ratio, 1])]
            sums.products[ratio] += top * bottom
        for first in range(0, len(figures), _COLUMNS_AT_A_TIME):
            for lane in each_lane(_COLUMNS_AT_A_TIME):
                column = index(first + wide(lane))
                figure = figures[column]
                sums.totals[column] += figure
                sums.squares[column] += figure * figure
                figures[column] = 0


@inline
def _add_game(batch: Batch, game: int, columns: Columns, figures: Longs) -> None:
    players = batch.places.shape[1]
    winners = count_winners(batch.places, game)
    share = share_among(winners)
    for seat in range(players):
        entrant = wide(batch.seating[game, index(seat)])
        place = wide(batch.places[game, index(seat)])
        won = share * (place == 1)
        figures[index(columns.wins + entrant)] += won
        figures[index(columns.place_sums + entrant)] += place
        figures[index(columns.place_counts + entrant * players + place - 1)] += 1
        figures[index(columns.seat_wins + seat)] += won
    figures[index(columns.shared_wins)] += winners > 1
    for counter in range(batch.counts.shape[1]):
        figures[index(columns.counts + counter)] += batch.counts[game, index(counter)]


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


def sum_wins(wins: Ints) -> Sums:
    """Sums wins over the blocks. `wins` has a row for each entrant of each cell, and a column for each block."""
    totals = np.zeros(len(wins), np.int64)
    cross = np.zeros((len(wins), len(wins)), np.int64)
    _sum_rows_and_products(np.ascontiguousarray(wins), totals, cross)
    return {"wins": exact(totals), "cross": exact(cross)}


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


def _history(wins: Ints, first_block: int) -> dict[int, Sums]:
    """Returns the batch's sums up to each mark that falls within it."""
    history = {}
    mark = _FIRST_MARK
    while mark <= first_block + wins.shape[1]:
        if mark > first_block:
            history[mark] = sum_wins(wins[:, : mark - first_block])
        mark *= 2
    return history


# What it is worth to sit right after each entrant. docs/methods.md explains the figure.


@kernel
def _add_wins_after(batch: Batch, games_per_block: int, wins_after: Ints) -> None:
    """Adds the wins of the seats that come right after each entrant, with a row for each block."""
    games, players = batch.places.shape
    for game in range(games):
        share = share_among(count_winners(batch.places, game))
        entrant_before = batch.seating[game, players - 1]
        for seat in range(players):
            wins_after[index(game // games_per_block), entrant_before] += share * (batch.places[game, seat] == 1)
            entrant_before = batch.seating[game, seat]


def sum_neighbours(players: int, wins: Ints, wins_after: Ints) -> Sums:
    """Returns one cell's `after` and `after_squares`. Each array has a row per block, and a column per entrant."""
    sums = sum_wins(((players - 1) * wins_after + wins).T)
    return {"after": sums["wins"], "after_squares": sums["cross"].diagonal()}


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


def _sum_times(game: Game, batch: Batch, pace: Pace, games_per_block: int) -> Sums:
    """Returns one cell's `times`, `time_squares` and `seconds`."""
    lengths = _milliseconds(game, batch.counts, pace)
    until_first_out = _milliseconds(game, batch.counts_at_first_out, pace) if game.players_go_out else lengths
    times = np.array([lengths, lengths - until_first_out])
    # Python's own integers, since the squares of long games would overflow.
    by_block = times.reshape(2, len(lengths) // games_per_block, games_per_block).sum(axis=2).astype(object)
    histogram = np.zeros(LENGTH_BINS, np.int64)
    _count_lengths(lengths // MILLISECONDS, histogram)
    return {"times": by_block.sum(axis=1), "time_squares": (by_block * by_block).sum(axis=1), "seconds": histogram}


def _milliseconds(game: Game, counts: Ints, pace: Pace) -> Longs:
    """Returns the time that each game's turns and deals take."""
    turns = counts[:, game.counters.index(game.length_counter)].astype(np.int64)
    deals = counts[:, game.counters.index(game.deal_counter)].astype(np.int64) if game.deal_counter else 1
    return turns * round(pace.turn * MILLISECONDS) + deals * round(pace.deal * MILLISECONDS)


@kernel
def _count_lengths(lengths: Longs, histogram: Longs) -> None:
    for game in range(len(lengths)):
        histogram[index(length_bin(lengths[game]))] += 1
