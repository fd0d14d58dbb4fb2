"""Reads a job's sums as figures with intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from cardsim.core.game import PER_GAME, Game, Rate
from cardsim.core.policy import Player
from cardsim.runs.plan import Cell, Plan
from cardsim.runs.tally import MILLISECONDS, WIN, Columns, Tally, columns_for, exact, shortest_length_in
from cardsim.stats.estimate import Estimate, exactly
from cardsim.stats.intervals import Z_95, bounded_mean, ratio_share, unbounded_mean
from cardsim.stats.selection import PairedShares

_SQUARES_OF = {"totals": "squares", "after": "after_squares", "times": "time_squares"}


@dataclass
class JobResult:
    """A job's plan, and the tally of its blocks so far."""

    game: Game
    plan: Plan
    tally: Tally

    @property
    def players(self) -> int:
        return self.plan.players

    @property
    def par(self) -> float:
        """An equal share of the wins."""
        return 1 / self.plan.players

    @property
    def games(self) -> int:
        """Played so far, in each cell."""
        return self.tally.blocks * self.plan.games_per_block

    @property
    def is_finished(self) -> bool:
        return self.tally.blocks == self.plan.blocks

    @property
    def entrants(self) -> list[Player]:
        """Those of the first cell."""
        return self.plan.cells[0].entrants

    @property
    def candidate_players(self) -> list[Player]:
        """The player whom each cell sets against the field."""
        return [cell.entrants[0] for cell in self.plan.cells]

    # Wins

    def paired_shares(self, wanted: Sequence[tuple[int, int]], after_blocks: int | None = None) -> PairedShares:
        """Returns the win shares per seat held, for pairs of a cell and an entrant.

        In a series, the number of a length stands in for the cell. `after_blocks` picks a mark of the history.
        """
        seating = self.plan.seating
        blocks = after_blocks or self.tally.blocks
        sums = self.tally.history[after_blocks] if after_blocks else self.tally.sums
        columns = [cell * seating.entrants + entrant for cell, entrant in wanted]
        wins = sums["wins"][columns]
        cross = sums["cross"][np.ix_(columns, columns)]
        most_wins = exact([WIN * seating.seats_held(entrant) for _, entrant in wanted])  # in one block
        means = wins / (most_wins * blocks)
        covariance = (blocks * cross - np.outer(wins, wins)) / (np.outer(most_wins, most_wins) * blocks**2)
        return PairedShares(blocks, means.astype(float), covariance.astype(float), step=WIN / min(most_wins))

    @cached_property
    def candidates(self) -> PairedShares:
        """The win shares of every cell's first entrant."""
        return self.paired_shares([(cell, 0) for cell in range(len(self.plan.cells))])

    def win_share(self, cell: int = 0, entrant: int = 0, after_blocks: int | None = None) -> Estimate:
        if self.played_cell(cell).all_play_alike:
            return exactly(self.par)
        return self.paired_shares([(cell, entrant)], after_blocks).interval(0)

    def differences(self) -> dict[tuple[int, int], Estimate]:
        """Returns each pair of candidates' difference in win share. It is exactly 0 where the two play alike."""
        identities = [cell.identities[0] for cell in self.plan.cells]
        return {
            (a, b): exactly(0.0, "points") if identities[a] == identities[b] else difference
            for (a, b), difference in self.candidates.all_differences().items()
        }

    def worth_of_sitting_after(self, cell: int, entrant: int) -> Estimate | None:
        """Returns what the player right after an entrant wins, beyond their own average. None if it was not summed."""
        if not self.plan.neighbours:
            return None
        if self.played_cell(cell).all_play_alike:
            return exactly(0.0, "points")
        seats_held = self.plan.seating.seats_held(entrant)
        others = self.players - 1
        blocks, mean, variance = self._moments(cell, entrant, WIN * seats_held * others, of="after")
        return bounded_mean(blocks, mean - 1 / others, variance, step=1 / seats_held, span=(-1, 1))

    def played_cell(self, cell: int) -> Cell:
        """Returns the policies and rules behind a cell's figures. All lengths of a series have the same."""
        return self.plan.cells[0 if self.plan.lengths else cell]

    def seat_shares(self, z: float = Z_95) -> list[Estimate]:
        """Returns each seat's share of the wins."""
        games = self.plan.seating.games
        return [self._share(0, self._columns.seat_wins + seat, games, WIN, z) for seat in range(self.players)]

    # Places

    def mean_place(self, cell: int, entrant: int) -> Estimate:
        seats_held = self.plan.seating.seats_held(entrant)
        return unbounded_mean(*self._moments(cell, self._columns.place_sums + entrant, seats_held))

    def place_shares(self, cell: int, entrant: int) -> list[Estimate]:
        """Returns how often an entrant finishes in each place."""
        first_column = self._columns.place_counts + entrant * self.players
        seats_held = self.plan.seating.seats_held(entrant)
        return [self._share(cell, first_column + place, seats_held) for place in range(self.players)]

    # The game's counters

    def total(self, counter: str) -> int:
        return self.tally.sums["totals"][0, self._column_of(counter)]

    def mean_length(self, cell: int = 0) -> Estimate:
        """Returns the decisions per game."""
        return self._mean_per_game(cell, self.game.length_counter)

    def histogram(self, of: Literal["lengths", "seconds"] = "lengths") -> dict[int, int]:
        """Returns the number of games of each length, or of dealt hands of each kind."""
        counts = self.tally.sums[of][0].tolist()
        return {shortest_length_in(number): count for number, count in enumerate(counts) if count > 0}

    def rates(self, cell: int = 0) -> dict[str, Estimate]:
        """Returns the figures that explain the wins, by name."""
        return {
            f"{self.game.length_counter}_per_game": self.mean_length(cell),
            **{rate.name: self._rate(cell, rate) for rate in self.game.rates},
            "win_is_shared": self._share(cell, self._columns.shared_wins, self.plan.seating.games),
        }

    def _rate(self, cell: int, rate: Rate) -> Estimate:
        if rate.per != PER_GAME:
            return self._ratio(cell, rate)
        if rate.is_share:
            return self._share(cell, self._column_of(rate.counter), self.plan.seating.games)
        return self._mean_per_game(cell, rate.counter)

    def _mean_per_game(self, cell: int, counter: str) -> Estimate:
        return unbounded_mean(*self._moments(cell, self._column_of(counter), self.plan.seating.games))

    def _ratio(self, cell: int, rate: Rate) -> Estimate:
        totals = self.tally.sums["totals"][cell]
        squares = self.tally.sums["squares"][cell]
        products = self.tally.sums["products"][cell, self.game.ratios.index(rate)]
        top = self._column_of(rate.counter)
        bottom = self._column_of(rate.per)
        return ratio_share(self.tally.blocks, totals[top], totals[bottom], squares[top], squares[bottom], products)

    # Times, where the plan has a pace

    def mean_seconds(self, after_first_out: bool = False) -> Estimate:
        """Returns how long a game takes, or else how long the first player out waits for its end."""
        if after_first_out and self.players == 2:
            return exactly(0.0, "number")
        column = 1 if after_first_out else 0
        return unbounded_mean(*self._moments(0, column, MILLISECONDS * self.plan.seating.games, of="times"))

    # The sums behind them

    @property
    def _columns(self) -> Columns:
        return columns_for(self.plan.seating.entrants, self.players, len(self.game.counters))

    def _column_of(self, counter: str) -> int:
        return self._columns.counts + self.game.counters.index(counter)

    def _moments(self, cell: int, column: int, divisor: int, of: str = "totals") -> tuple[int, float, float]:
        """Returns the number of blocks, and the mean and variance of a block's figure divided by `divisor`."""
        blocks = self.tally.blocks
        total = self.tally.sums[of][cell, column]
        squares = self.tally.sums[_SQUARES_OF[of]][cell, column]
        return blocks, total / (blocks * divisor), (blocks * squares - total**2) / (blocks * divisor) ** 2

    def _share(self, cell: int, column: int, occasions: int, unit: int = 1, z: float = Z_95) -> Estimate:
        """Returns how often something happens that has so many occasions in a block, and counts `unit` each time."""
        return bounded_mean(*self._moments(cell, column, occasions * unit), step=1 / occasions, z=z)


def joined(parts: Sequence[JobResult]) -> JobResult:
    """Returns jobs that go on from one another as one."""
    tally = Tally()
    for part in parts:
        tally = tally.followed_by(part.tally)
    return JobResult(parts[0].game, parts[0].plan, tally)
