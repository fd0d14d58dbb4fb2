"""The usual job: every cell plays single games, and all figures are summed."""

from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Ints, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.words import index, wide
from cardsim.core.batch import Batch
from cardsim.runs.jobs.base import IsCancelled, Job
from cardsim.runs.jobs.sums import (
    count_winners,
    count_wins_after,
    length_bin,
    share_among,
    sum_neighbours,
    sum_times,
    sum_wins,
)
from cardsim.runs.tally import LENGTH_BINS, Columns, Tally, WinSums, columns_for, exact

# The history is kept after this many blocks, and after every doubling of it.
_FIRST_MARK = 8


class _Counting(NamedTuple):
    """What to count, for compiled code."""

    games_per_block: int
    columns: Columns
    length_counter: int
    ratios: Longs  # a row per ratio, with its two counters


class _CellSums(NamedTuple):
    """One cell's sums over a batch. See `Tally`."""

    totals: Longs
    squares: Longs
    products: Longs
    lengths: Longs
    block_wins: Ints  # a row per block, and a column per entrant


class GamesJob(Job):
    kind = "games"

    def compile(self) -> None:
        self._tally_batch(0, self.empty_batch(), lambda: False)

    def _tally(self, start: int, stop: int, is_cancelled: IsCancelled) -> Tally:
        tally = Tally()
        for first_block, batch in self.batches(start, stop):
            tally = tally.followed_by(self._tally_batch(first_block, batch, is_cancelled))
        return tally

    def _tally_batch(self, first_block: int, batch: Batch, is_cancelled: IsCancelled) -> Tally:
        counting = self._counting()
        blocks = len(batch.deal_keys) // counting.games_per_block
        cells = []
        wins_after = []
        times = []
        for cell in range(len(self.plan.cells)):
            if is_cancelled():
                raise InterruptedError
            self.play_batch(cell, batch)
            cells.append(self._add_up(batch, blocks, counting))
            if self.plan.neighbours:
                wins_after.append(count_wins_after(batch, counting.games_per_block, self.plan.seating.entrants))
            if self.plan.pace:
                times.append(sum_times(self.game, batch, self.plan.pace, counting.games_per_block))

        wins = np.concatenate([each.block_wins.T for each in cells])
        sums = {
            **sum_wins(wins)._asdict(),
            "totals": exact([each.totals.tolist() for each in cells]),
            "squares": exact([each.squares.tolist() for each in cells]),
            "products": exact([each.products.tolist() for each in cells]),
            "lengths": np.array([each.lengths for each in cells]),
        }
        if self.plan.neighbours:
            sums |= sum_neighbours(self.plan.players, [each.block_wins for each in cells], wins_after)
        if times:
            sums |= {name: np.array([cell[name] for cell in times]) for name in times[0]}
        return Tally(blocks, sums, _history(wins, first_block) if self.plan.history else {})

    def _counting(self) -> _Counting:
        counters = self.game.counters
        seating = self.plan.seating
        ratios = [[counters.index(rate.counter), counters.index(rate.per)] for rate in self.game.ratios]
        return _Counting(
            games_per_block=seating.games,
            columns=columns_for(seating.entrants, seating.players, len(counters)),
            length_counter=counters.index(self.game.length_counter),
            ratios=np.array(ratios, np.int64).reshape(-1, 2),
        )

    def _add_up(self, batch: Batch, blocks: int, counting: _Counting) -> _CellSums:
        width = counting.columns.end
        sums = _CellSums(
            totals=np.zeros(width, np.int64),
            squares=np.zeros(width, np.int64),
            products=np.zeros(len(counting.ratios), np.int64),
            lengths=np.zeros(LENGTH_BINS, np.int64),
            block_wins=np.empty((blocks, self.plan.seating.entrants), np.int32),
        )
        _add_blocks(batch, counting, sums, np.zeros(width, np.int64))
        return sums


def _history(wins: Ints, first_block: int) -> dict[int, WinSums]:
    """Returns the batch's sums up to each mark that falls within it."""
    history = {}
    mark = _FIRST_MARK
    while mark <= first_block + wins.shape[1]:
        if mark > first_block:
            history[mark] = sum_wins(wins[:, : mark - first_block])
        mark *= 2
    return history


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
        for column in range(len(figures)):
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
