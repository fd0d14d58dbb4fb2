"""Integer sums over blocks. They take the same room for any number of games, and merge exactly."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]

# A win in units that up to nine winners can share evenly.
WIN = 2520
# Game lengths are counted exactly below this, and beyond it in 32 steps per doubling.
EXACT_LENGTHS = 512
LENGTH_BINS = 1280


def length_of(place: int) -> int:
    """The shortest game that a place in the histogram counts."""
    doublings, step = divmod(place - EXACT_LENGTHS, 32)
    return place if place < EXACT_LENGTHS else (32 + step) << doublings + 4


@dataclass(frozen=True)
class Columns:
    """Where a block's figures lie among a cell's sums. Each entrant's wins come first."""

    entrants: int
    players: int
    counters: int

    @property
    def place_sums(self) -> int:
        return self.entrants

    @property
    def place_counts(self) -> int:
        return 2 * self.entrants

    @property
    def seat_wins(self) -> int:
        return self.place_counts + self.entrants * self.players

    @property
    def shared_wins(self) -> int:
        return self.seat_wins + self.players

    @property
    def counts(self) -> int:
        return self.shared_wins + 1

    @property
    def width(self) -> int:
        return self.counts + self.counters


@dataclass(frozen=True)
class Tally:
    """`sums` holds arrays of Python integers, which cannot overflow:

    wins, cross        per cell and entrant: the wins, and their products with each other's
    totals, squares    per cell: each of `Columns`, and its square
    products           per cell: the products of the counters that make up a rate
    lengths            per cell: the histogram of game lengths
    """

    blocks: int = 0
    sums: dict[str, Array] = field(default_factory=dict)
    # `wins` and `cross` as they stood after so many blocks of the stream.
    history: dict[int, tuple[Array, Array]] = field(default_factory=dict)

    def then(self, later: "Tally") -> "Tally":
        """This tally, followed by that of the next blocks."""
        if not self.blocks or not later.blocks:
            return self if self.blocks else later
        wins, cross = self.sums["wins"], self.sums["cross"]
        history = {mark: (wins + sums[0], cross + sums[1]) for mark, sums in later.history.items()}
        sums = {name: self.sums[name] + later.sums[name] for name in self.sums}
        return Tally(self.blocks + later.blocks, sums, self.history | history)

    def to_stored(self) -> dict[str, Any]:
        sums = {name: array.tolist() for name, array in self.sums.items()}
        if "lengths" in sums:
            sums["lengths"] = [np.trim_zeros(row, "b").tolist() for row in self.sums["lengths"]]
        history = [[mark, wins.tolist(), cross.tolist()] for mark, (wins, cross) in self.history.items()]
        return {"blocks": self.blocks, "sums": sums, "history": history}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Tally":
        sums = {name: exact(rows) for name, rows in stored["sums"].items() if name != "lengths"}
        if "lengths" in stored["sums"]:
            sums["lengths"] = np.array(
                [row + [0] * (LENGTH_BINS - len(row)) for row in stored["sums"]["lengths"]], np.int64
            )
        history = {mark: (exact(wins), exact(cross)) for mark, wins, cross in stored["history"]}
        return cls(stored["blocks"], sums, history)


def exact(numbers: Any) -> Array:
    return np.array(numbers, dtype=object)
