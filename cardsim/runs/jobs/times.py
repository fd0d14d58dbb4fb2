"""Sums how long the games would take at a real table, and how long the first player out would watch."""

import numpy as np

from cardsim.compiled.datatypes import Ints, Longs
from cardsim.compiled.jit import kernel
from cardsim.compiled.words import index
from cardsim.core.batch import Batch
from cardsim.core.game import Game
from cardsim.runs.jobs.length_bins import length_bin
from cardsim.runs.plan import Pace
from cardsim.runs.tally import AFTER_FIRST_OUT, LENGTH_BINS, MILLISECONDS, WHOLE_GAMES, ExactInts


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
