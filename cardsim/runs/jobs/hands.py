"""The job that only deals, and counts the kinds of hand. It has one cell, and its block is one deal."""

import numpy as np

from cardsim.core.data import odds_of
from cardsim.runs.jobs.base import IsCancelled, Job
from cardsim.runs.jobs.wins import sum_wins
from cardsim.runs.tally import LENGTH_BINS, Tally


class HandsJob(Job):
    kind = "hands"

    def compile(self) -> None:
        self._tally(0, 1, lambda: False)

    def _tally(self, start: int, stop: int, is_cancelled: IsCancelled) -> Tally:
        odds = odds_of(self.game)
        histogram = np.zeros((1, LENGTH_BINS), np.int64)
        for _, batch in self.batches(start, stop):
            kinds = odds.dealt_kinds(self.plan.cells[0].rules, self.plan.players, batch.deal_keys)
            histogram[0] += np.bincount(kinds, minlength=LENGTH_BINS)
        no_wins = sum_wins(np.zeros((0, 0), np.int32))
        return Tally(stop - start, {**no_wins._asdict(), "lengths": histogram})
