"""Reads a tuned grid out of a search, and spells its cells."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from cardsim.core.findings import UNDECIDED, PrintedCard, Row
from cardsim.core.policy import Policy
from cardsim.runs.job_result import JobResult
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.studies.shared.candidates import contenders
from cardsim.studies.shared.search import Confirmation, last_trials
from cardsim.text.options import Value

if TYPE_CHECKING:
    from cardsim.core.printed import GridLayout


def cell_ranges(setup: Setup, layout: GridLayout, policy: Policy) -> dict[str, Sequence[Value]]:
    """Returns the values to try in each cell that can come up."""
    rows = layout.cell_parameters(setup.rules, setup.players).values()
    return {name: policy.option(name).tries for row in rows for name in row if name}


class _Cell(NamedTuple):
    value: float  # that the policy plays
    # The span of the values that could be best.
    low: float
    high: float
    # A cell is decided if the games rule its starting value out, or rule out all values but one or two.
    is_decided: bool


class TunedGrid:
    def __init__(self, run: StoredRun, layout: GridLayout, confirmation: Confirmation) -> None:
        self._layout = layout
        trials = last_trials(run)
        [family] = [each for each in run.game.load_policies() if each.name == layout.POLICY]
        starts = {option.name: option.default for option in family.options}
        parameters = layout.cell_parameters(dict(run.experiment.rules), confirmation.job.players)
        # By the number of players. A cell that cannot come up is None.
        self._cells = {
            players: [
                _read_cell(trials[name], starts[name], confirmation.settings[name]) if name else None for name in row
            ]
            for players, row in parameters.items()
        }

    @property
    def has_undecided_cells(self) -> bool:
        return any(cell and not cell.is_decided for row in self._cells.values() for cell in row)

    @property
    def has_empty_cells(self) -> bool:
        return any(cell is None for row in self._cells.values() for cell in row)

    @property
    def tidy_rows(self) -> list[Row]:
        layout = self._layout
        return [
            {
                "players": players,
                layout.COLUMN_NAME: column,
                layout.VALUE_NAME: cell.value,
                "low": cell.low,
                "high": cell.high,
                "decided": cell.is_decided,
            }
            for players, row in self._cells.items()
            for column, cell in zip(layout.COLUMNS, row, strict=True)
            if cell
        ]

    @property
    def headings(self) -> list[str]:
        return [f"{self._layout.COLUMN_NAME.replace('_', ' ')} {column}" for column in self._layout.COLUMNS]

    def text_rows(self, tells_value_played: bool) -> list[Row]:
        """Returns the grid as a table for people."""
        rows: list[Row] = []
        for players, row in self._cells.items():
            texts = [self._in_one_line(cell, tells_value_played) for cell in row]
            rows.append({self._layout.ROW_NAME: str(players), **dict(zip(self.headings, texts, strict=True))})
        return rows

    def card(self, footer: str, tells_value_played: bool) -> PrintedCard:
        """Returns the grid to print. `tells_value_played` adds what the policy plays in an undecided cell."""
        return PrintedCard(
            heading=self._layout.HEADING,
            corner=self._layout.ROW_NAME.replace(" ", "\n"),
            columns=["\n".join(heading.rsplit(" ", 1)) for heading in self.headings],
            rows={
                str(players): [self._large_and_small(cell, tells_value_played) for cell in row]
                for players, row in self._cells.items()
            },
            footer=footer,
        )

    def _large_and_small(self, cell: _Cell | None, tells_value_played: bool) -> tuple[str, str]:
        if cell is None:
            return "–", ""
        spell = self._layout.spell_cell
        span = f"{spell(cell.low)} to {spell(cell.high)}" if cell.low < cell.high else ""
        if cell.is_decided:
            return spell(cell.value), span
        if tells_value_played:
            return f"{UNDECIDED}, use {spell(cell.value)}", span
        return UNDECIDED, span

    def _in_one_line(self, cell: _Cell | None, tells_value_played: bool) -> str:
        large, small = self._large_and_small(cell, tells_value_played)
        return f"{large} ({small})" if small else large


def _read_cell(trial: JobResult, start: Value, chosen: Value) -> _Cell:
    assert not isinstance(chosen, str)
    candidates = contenders(trial)
    close_calls = [value for candidate in candidates for value in candidate["values"] if not isinstance(value, str)]
    is_decided = len(candidates) <= 2 or start not in close_calls
    return _Cell(chosen, min(close_calls), max(close_calls), is_decided)
