"""Sums how long the games would take at a real table, and how long the first player out would watch."""

import numpy as np

from cardsim.compiled.datatypes import Ints, Longs
from cardsim.compiled.jit import kernel
from cardsim.compiled.words import index
from cardsim.core.batch import Batch
from cardsim.core.game import Game
from cardsim.runs.jobs.length_bins import length_bin
from cardsim.runs.plan import Pace
from cardsim.runs.tally import LENGTH_BINS, MILLISECONDS, ExactInts, exact


def sum_times(game: Game, batch: Batch, pace: Pace, games_per_block: int) -> dict[str, ExactInts | Longs]:
    """Returns one cell's row of a tally's `times`, `time_squares` and `seconds`."""
    lengths = _milliseconds(game, batch.counts, pace)
    until_first_out = _milliseconds(game, batch.counts_at_first_out, pace) if game.players_go_out else lengths
    # Python's own integers, since the squares of long games would overflow.
    by_block = [
        exact(each.reshape(-1, games_per_block).sum(axis=1).tolist()) for each in (lengths, lengths - until_first_out)
    ]
    histogram = np.zeros(LENGTH_BINS, np.int64)
    _count_lengths(lengths // MILLISECONDS, histogram)
    return {
        "times": exact([each.sum() for each in by_block]),
        "time_squares": exact([(each * each).sum() for each in by_block]),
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
