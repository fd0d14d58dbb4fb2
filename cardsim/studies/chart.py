"""Computes a strategy card to print, by tuning the game's chart policy one square at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from cardsim.core.findings import Findings, PrintedCard, Row, Section
from cardsim.runs.job_result import JobResult
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import JobRunner, Study
from cardsim.studies.shared.candidates import contenders
from cardsim.studies.shared.search import Confirmation, confirmation_of, last_trials, search


class _Square(NamedTuple):
    """The value that the search chose, and the span of those that could be best."""

    value: float
    low: float
    high: float


# By the number of players. A square that cannot come up is None.
_Grid = dict[int, list[_Square | None]]


def play(setup: Setup, runner: JobRunner) -> None:
    layout = setup.game.load_chart()
    start = setup.reader.read(layout.POLICY)
    rows = layout.cell_parameters(setup.rules, setup.players).values()
    ranges = {name: start.option(name).tries for row in rows for name in row if name}
    search(setup, runner, start, ranges, baseline=setup.reader.read(setup.game.usual_policy))


def findings(run: StoredRun) -> Findings:
    layout = run.game.load_chart()
    confirmation = confirmation_of(run)
    if confirmation is None:
        return Findings(title=layout.TITLE, headline="The search has not filled the chart in yet.")

    grid = _grid(run, confirmation)
    rows = [
        {
            "players": players,
            layout.COLUMN_NAME: column,
            layout.VALUE_NAME: square.value,
            "low": square.low,
            "high": square.high,
        }
        for players, squares in grid.items()
        for column, square in zip(layout.COLUMNS, squares, strict=True)
        if square
    ]
    job = confirmation.job
    return Findings(
        title=layout.TITLE,
        headline=(
            f"Played by this chart against {confirmation.field} with {job.players} players, "
            f"one seat wins {job.win_share()} on fresh deals: "
            f"{confirmation.gain} points against {confirmation.baseline}."
        ),
        sections=[
            _card_section(run, confirmation, grid),
            Section(name="policy", title="As a policy", text=confirmation.winner, in_terminal=True),
        ],
        tables={"results": rows, "fresh": confirmation.rows},
        json={**confirmation.as_json(), "cells": rows},
    )


def _grid(run: StoredRun, confirmation: Confirmation) -> _Grid:
    trials = last_trials(run)

    def square(parameter: str) -> _Square:
        value = confirmation.settings[parameter]
        assert not isinstance(value, str)
        close_calls = _close_calls(trials[parameter])
        return _Square(value, min(close_calls), max(close_calls))

    parameters = run.game.load_chart().cell_parameters(dict(run.experiment.rules), confirmation.job.players)
    return {players: [square(name) if name else None for name in row] for players, row in parameters.items()}


def _close_calls(job: JobResult) -> Sequence[float]:
    return [value for candidate in contenders(job) for value in candidate["values"] if not isinstance(value, str)]


def _card_section(run: StoredRun, confirmation: Confirmation, grid: _Grid) -> Section:
    layout = run.game.load_chart()

    def large_and_small(square: _Square | None) -> tuple[str, str]:
        if square is None:
            return "–", ""
        span = (
            f"{layout.spell_cell(square.low)} to {layout.spell_cell(square.high)}" if square.low < square.high else ""
        )
        return layout.spell_cell(square.value), span

    texts = {str(players): [large_and_small(square) for square in squares] for players, squares in grid.items()}
    rows: list[Row] = []
    for players, squares in texts.items():
        row = {layout.ROW_NAME: players}
        for column, (large, small) in zip(layout.COLUMNS, squares, strict=True):
            row[f"{layout.COLUMN_NAME} {column}"] = f"{large} ({small})" if small else large
        rows.append(row)

    rules = run.game.describe_rules(dict(run.experiment.rules))
    card = PrintedCard(
        heading=layout.HEADING,
        corner=layout.ROW_NAME.replace(" ", "\n"),
        columns=[f"{layout.COLUMN_NAME}\n{column}" for column in layout.COLUMNS],
        rows=texts,
        footer=(
            f"For {confirmation.job.players} players, against {confirmation.field}, under {rules}. "
            f"Played by this card, one seat wins {confirmation.job.win_share()}. "
            "The small figures span what could be best."
        ),
    )
    return Section(
        name="card",
        title="A card to print",
        text=(
            f"{layout.HOW_TO_READ} "
            "The small figures span the values that could be best: a wide span means that the cell seldom matters."
        ),
        chart=card,
        rows=rows,
        in_terminal=True,
        is_folded=True,
    )


STUDY = Study(
    play=play,
    findings=findings,
    keys=("field",),
    default_games=50_000,
    always_has_field=True,
)
