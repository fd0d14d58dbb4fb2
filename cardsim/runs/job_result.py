"""A job's sums, read as figures with intervals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cardsim.core.game import Game, Rate
from cardsim.runs.plan import Plan
from cardsim.runs.tally import WIN, Columns, Tally, length_of
from cardsim.stats.estimate import Estimate, exactly
from cardsim.stats.intervals import Z_95, bounded_mean, ratio_share, unbounded_mean
from cardsim.stats.selection import PairedShares


@dataclass
class Played:
    game: Game
    plan: Plan
    tally: Tally

    @property
    def players(self) -> int:
        return self.plan.players

    @property
    def par(self) -> float:
        return 1 / self.plan.players

    @property
    def games(self) -> int:
        """Played so far, in each cell."""
        return self.tally.blocks * self.plan.games_per_block

    @property
    def is_finished(self) -> bool:
        return self.plan.start + self.tally.blocks == self.plan.stop

    def shares(self, columns: list[int], after: int | None = None) -> PairedShares:
        """Win shares per seat held. A column is an entrant of a cell, or of a series length, in that order."""
        seating, blocks = self.plan.seating, after or self.tally.blocks
        wins, cross = self.tally.history[after] if after else (self.tally.sums["wins"], self.tally.sums["cross"])
        held = np.array([WIN * seating.held(column % seating.entrants) for column in columns], dtype=object)
        wins, cross = wins[columns], cross[np.ix_(columns, columns)]
        covariance = (blocks * cross - np.outer(wins, wins)) / (np.outer(held, held) * blocks**2)
        return PairedShares(blocks, (wins / (held * blocks)).astype(float), covariance.astype(float), WIN / min(held))

    @cached_property
    def candidates(self) -> PairedShares:
        """The first entrant of every cell."""
        return self.shares([cell * self.plan.seating.entrants for cell in range(len(self.plan.cells))])

    def share(self, cell: int = 0, entrant: int = 0, after: int | None = None) -> Estimate:
        if self.plan.cells[cell].is_level:
            return exactly(self.par)
        return self.shares([cell * self.plan.seating.entrants + entrant], after).interval(0)

    @property
    def _at(self) -> Columns:
        return Columns(self.plan.seating.entrants, self.players, len(self.game.counters))

    def _moments(self, cell: int, column: int, scale: int) -> tuple[int, float, float]:
        blocks, total, squares = (
            self.tally.blocks,
            self.tally.sums["totals"][cell, column],
            self.tally.sums["squares"][cell, column],
        )
        return blocks, total / (blocks * scale), (blocks * squares - total**2) / (blocks * scale) ** 2

    def _share_of(self, cell: int, column: int, chances: int, unit: int = 1, z: float = Z_95) -> Estimate:
        return bounded_mean(*self._moments(cell, column, chances * unit), step=1 / chances, z=z)

    def seat_shares(self, cell: int = 0, z: float = Z_95) -> list[Estimate]:
        games = self.plan.seating.games
        return [self._share_of(cell, self._at.seat_wins + seat, games, WIN, z) for seat in range(self.players)]

    def mean_place(self, cell: int, entrant: int) -> Estimate:
        return unbounded_mean(*self._moments(cell, self._at.place_sums + entrant, self.plan.seating.held(entrant)))

    def place_shares(self, cell: int, entrant: int) -> list[Estimate]:
        first, held = self._at.place_counts + entrant * self.players, self.plan.seating.held(entrant)
        return [self._share_of(cell, first + place, held) for place in range(self.players)]

    def total(self, cell: int, counter: str) -> int:
        return self.tally.sums["totals"][cell, self._column(counter)]

    def _column(self, counter: str) -> int:
        return self._at.counts + self.game.counters.index(counter)

    def length(self, cell: int = 0) -> Estimate:
        """Decisions per game."""
        return unbounded_mean(*self._moments(cell, self._at.counts, self.plan.seating.games))

    def lengths(self, cell: int = 0) -> dict[int, int]:
        return {
            length_of(place): count for place, count in enumerate(self.tally.sums["lengths"][cell].tolist()) if count
        }

    def rates(self, cell: int = 0) -> dict[str, Estimate]:
        """The figures that explain the wins."""
        rates = {f"{self.game.counters[0]}_per_game": self.length(cell)}
        rates |= {rate.name: self._rate(cell, rate) for rate in self.game.rates}
        return rates | {"win_is_shared": self._share_of(cell, self._at.shared_wins, self.plan.seating.games)}

    def _rate(self, cell: int, rate: Rate) -> Estimate:
        top, games, sums = self._column(rate.counter), self.plan.seating.games, self.tally.sums
        if rate.per == "games":
            return (
                self._share_of(cell, top, games) if rate.is_share else unbounded_mean(*self._moments(cell, top, games))
            )
        both, product = [top, self._column(rate.per)], sums["products"][cell, self.game.ratios.index(rate)]
        top_total, bottom_total = sums["totals"][cell, both]
        top_squares, bottom_squares = sums["squares"][cell, both]
        return ratio_share(self.tally.blocks, top_total, bottom_total, top_squares, bottom_squares, product)


def joined(parts: list[Played]) -> Played:
    """Jobs that go on from one another, as one."""
    tally = Tally()
    for part in parts:
        tally = tally.then(part.tally)
    return Played(parts[0].game, parts[0].plan, tally)
