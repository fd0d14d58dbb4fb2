"""Reads the games of a two-way sweep at one table size."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cardsim.runs.job_result import JobResult
from cardsim.stats import two_way
from cardsim.stats.estimate import Estimate
from cardsim.studies.shared.candidates import StoredCandidate, label_values
from cardsim.studies.sweep.two_way import GridLabels, PickLabels, pick_in_row
from cardsim.text.options import Value


class Best(NamedTuple):
    """The best value of the first parameter, given one value of the second."""

    given: Value
    contenders: list[StoredCandidate]
    pick: StoredCandidate
    fresh_share: Estimate | None  # None until the pick has been played again


class Effect(NamedTuple):
    """How much one of the two matters."""

    parameter: str
    spread: Estimate  # between its best and its worst value
    # The rest is None for a house rule, which a player does not choose.
    best_depends_on_other: bool | None = None
    all_round_value: str | None = None
    costs_at_most: float | None = None


@dataclass
class SweptGrid:
    job: JobResult
    fresh_job: JobResult | None

    @property
    def players(self) -> int:
        return self.job.players

    @property
    def labels(self) -> GridLabels:
        return self.job.labels(GridLabels)

    @cached_property
    def best(self) -> list[Best]:
        """There is one for each value of the second."""
        return [self._best_in_row(row) for row in range(len(self.labels["second_values"]))]

    @cached_property
    def effects(self) -> tuple[Effect, Effect]:
        labels = self.labels
        first = self._effect(labels["first"], labels["first_values"], labels["cells"])
        columns = two_way.transposed(labels["cells"])
        if labels["second_is_rule"]:
            return first, Effect(labels["second"], two_way.spread_of_columns(self.job.candidates, columns))
        return first, self._effect(labels["second"], labels["second_values"], columns)

    @property
    def matters_more(self) -> str | None:
        """The one with the clearly larger spread, if either has."""
        smaller, larger = sorted(self.effects, key=lambda effect: effect.spread.value)
        return larger.parameter if larger.spread.low > smaller.spread.high else None

    def fresh_cell(self, row: int) -> int | None:
        """Returns the cell of the fresh job that plays a row's pick."""
        if self.fresh_job is None:
            return None
        return self.fresh_job.labels(PickLabels)["swept_cells"].index(pick_in_row(self.job, self.labels["cells"][row]))

    def _best_in_row(self, row: int) -> Best:
        candidates = self._candidates_in_row(row)
        cells = list(candidates)
        contenders = [candidates[cells[place]] for place in self.job.candidates.among(cells).could_be_best()]
        fresh_cell = self.fresh_cell(row)
        fresh_share = self.fresh_job.win_share(fresh_cell) if self.fresh_job and fresh_cell is not None else None
        return Best(
            self.labels["second_values"][row], contenders, candidates[pick_in_row(self.job, cells)], fresh_share
        )

    def _candidates_in_row(self, row: int) -> dict[int, StoredCandidate]:
        """Returns the values that play alike, by their cell."""
        labels = self.labels
        candidates = {}
        for cell in dict.fromkeys(labels["cells"][row]):
            columns = [column for column, each in enumerate(labels["cells"][row]) if each == cell]
            values = [labels["first_values"][column] for column in columns]
            policies = [labels["policies"][row][column] for column in columns]
            candidates[cell] = StoredCandidate(label=label_values(values), values=values, policies=policies)
        return candidates

    def _effect(self, parameter: str, values: list[Value], grid: two_way.Grid) -> Effect:
        """The grid has a column for each of the parameter's values."""
        shares = self.job.candidates
        compromise = two_way.best_compromise(shares, grid)
        columns = two_way.transposed(grid)
        alike = [value for value, column in zip(values, columns, strict=True) if column == columns[compromise.column]]
        spread = two_way.spread_of_columns(shares, grid)
        return Effect(parameter, spread, compromise.is_clearly_beaten, label_values(alike), compromise.costs_at_most)
