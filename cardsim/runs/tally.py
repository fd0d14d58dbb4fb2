"""Integer sums over blocks. They take the same room for any number of games, and they merge exactly."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

# An array of Python's own integers, which cannot overflow.
ExactInts = NDArray[np.object_]
# By the names that `Tally` lists.
Sums = dict[str, NDArray[Any]]

# A win, in units that so many winners can share evenly. No game may have more players.
WIN = 2520
MOST_WINNERS = 10

# Game lengths are counted exactly below this, and beyond it in so many steps per doubling.
EXACT_LENGTHS = 512
STEPS_PER_DOUBLING = 32
LENGTH_BINS = 1280
HISTOGRAMS = ("lengths", "seconds")

MILLISECONDS = 1000  # in a second


def shortest_length_in(bin_number: int) -> int:
    """Returns the shortest game that a bin of the histogram counts. `games_job.length_bin` picks the bin."""
    if bin_number < EXACT_LENGTHS:
        return bin_number
    doublings, step = divmod(bin_number - EXACT_LENGTHS, STEPS_PER_DOUBLING)
    return (EXACT_LENGTHS + step * EXACT_LENGTHS // STEPS_PER_DOUBLING) << doublings


def longest_length_beside(length: int) -> int:
    """Returns the longest game that the histogram counts in the same bin as one of this length."""
    next_bin = bisect_right(range(LENGTH_BINS), length, key=shortest_length_in)
    return shortest_length_in(next_bin) - 1


def exact(numbers: ArrayLike) -> ExactInts:
    return np.array(numbers, dtype=object)


class Columns(NamedTuple):
    """Where each kind of figure starts among a cell's `totals` and `squares`."""

    wins: int  # per entrant
    place_sums: int  # per entrant
    place_counts: int  # per entrant and place
    seat_wins: int  # per seat
    shared_wins: int  # the games that had several winners
    counts: int  # per counter of the game
    end: int


def columns_for(entrants: int, players: int, counters: int) -> Columns:
    widths = (entrants, entrants, entrants * players, players, 1, counters)
    return Columns(*accumulate(widths, initial=0))


@dataclass(frozen=True)
class Tally:
    """`sums` holds these arrays, or those of them that a kind of job has:

    wins               per entrant of each cell. In a series a length stands in for a cell.
    cross              the products of every two of those wins in a block
    totals, squares    per cell: the sum of each of `Columns`, and of its square
    products           per cell: for each of the game's ratios, the sum of its two counters' product
    lengths            per cell: the histogram of game lengths, or of the kinds of hand
    times, time_squares    per cell: the sum of a block's milliseconds, and of its square. The first column is for
                       whole games, and the second for the time after the first player is out.
    seconds            per cell: the histogram of the games' whole seconds
    after, after_squares   per cell and entrant: the sum of a block's figure for sitting after them, and of its square.
                       That figure is their own wins, plus players − 1 times the wins of the seats right after theirs.

    All are `ExactInts` but for the histograms. Those are long, and machine integers add faster.
    """

    blocks: int = 0
    sums: Sums = field(default_factory=dict)
    # `wins` and `cross`, as they stood after so many blocks of the stream.
    history: dict[int, Sums] = field(default_factory=dict)

    def followed_by(self, later: "Tally") -> "Tally":
        """Returns the tally of these blocks and the next ones together."""
        if self.blocks == 0:
            return later
        if later.blocks == 0:
            return self
        later_history = {mark: self._added_to(sums) for mark, sums in later.history.items()}
        return Tally(self.blocks + later.blocks, self._added_to(later.sums), self.history | later_history)

    def _added_to(self, later: Sums) -> Sums:
        return {name: self.sums[name] + later[name] for name in later}
