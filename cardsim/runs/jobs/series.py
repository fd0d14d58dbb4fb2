"""The job that plays points series. It has one cell, and its block is a whole series.

Each deal is played in every rotation. The opening seat moves on after each game, so the same games serve as one
series for each player who could open it.
"""

import numpy as np

from cardsim.compiled.datatypes import Bytes, Ints, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.words import index
from cardsim.core.batch import Batch
from cardsim.runs.jobs.base import IsCancelled, Job, seat_of
from cardsim.runs.jobs.sums import count_winners, share_among, sum_neighbours, sum_wins
from cardsim.runs.tally import Tally


class SeriesJob(Job):
    kind = "series"

    def compile(self) -> None:
        self.play_batch(0, self.empty_batch())

    def _tally(self, start: int, stop: int, is_cancelled: IsCancelled) -> Tally:
        plan = self.plan
        blocks = stop - start
        first_deal = start * plan.series_length
        points = np.zeros((plan.players, plan.players), np.int64)
        series_won = np.zeros((blocks, len(plan.lengths), plan.seating.entrants), np.int32)
        won_after = np.zeros_like(series_won)
        for batch_start, batch in self.batches(first_deal, stop * plan.series_length):
            if is_cancelled():
                raise InterruptedError
            self.play_batch(0, batch)
            _score(batch, batch_start - first_deal, np.array(plan.lengths), points, series_won, won_after)

        sums = sum_wins(series_won.reshape(blocks, -1).T)._asdict()
        if plan.neighbours:
            sums |= sum_neighbours(plan.players, list(series_won.swapaxes(0, 1)), list(won_after.swapaxes(0, 1)))
        return Tally(blocks, sums)


@kernel
def _score(batch: Batch, deals_before: int, lengths: Longs, points: Longs, series_won: Ints, won_after: Ints) -> None:
    """Scores a batch, which follows so many deals of the chunk.

    `points[opener, player]` carries an unfinished series from batch to batch.
    `series_won[block, length, entrant]` gets the wins, and `won_after` those of whoever sits after the entrant.
    """
    games, players = batch.places.shape
    for deal in range(games // players):
        block, games_before = divmod(deals_before + deal, lengths[-1])
        first_game = deal * players
        for opener in range(players):
            rotation = (opener + games_before) % players
            game = index(first_game + rotation)
            share = share_among(count_winners(batch.places, game))
            for player in range(players):
                carried = points[opener, player] if games_before > 0 else 0
                has_won = batch.places[game, seat_of(player, rotation, players)] == 1
                points[opener, player] = carried + share * has_won

        for number in range(len(lengths)):
            if lengths[number] == games_before + 1:
                for opener in range(players):
                    _award_series(
                        points[opener], batch.seating[first_game], series_won[block, number], won_after[block, number]
                    )


@inline
def _award_series(points: Longs, entrants: Bytes, series_won: Ints, won_after: Ints) -> None:
    """The players with most points share the series."""
    most = 0
    for player in range(len(points)):
        most = max(most, points[player])
    leaders = 0
    for player in range(len(points)):
        leaders += points[player] == most
    for player in range(len(points)):
        if points[player] == most:
            series_won[entrants[player]] += share_among(leaders)
            won_after[entrants[player - 1]] += share_among(leaders)
