"""The card of `cardsim chart`: a grid for one way of swapping."""

from cardsim.core.findings import Findings, Section
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import JobRunner
from cardsim.studies.chart.grid import TunedGrid, cell_ranges
from cardsim.studies.shared.caveats import with_caveats
from cardsim.studies.shared.players import Lineups, candidates_of
from cardsim.studies.shared.search import Confirmation, confirmation_of, search


def play(setup: Setup, runner: JobRunner) -> None:
    layout = setup.game.load_chart()
    start = setup.reader.builtin(layout.POLICY)
    if setup.experiment.swaps is not None:
        start = start.with_settings({"swaps": setup.experiment.swaps})
    baseline = setup.reader.read(setup.game.usual_policy)
    search(setup, runner, start, cell_ranges(setup, layout, start), baseline)


def findings(run: StoredRun) -> Findings:
    layout = run.game.load_chart()
    confirmation = confirmation_of(run)
    if confirmation is None:
        return Findings(title=layout.TITLE, headline="The search has not filled the chart in yet.")

    grid = TunedGrid(run, layout, confirmation)
    job = confirmation.job
    lineups = Lineups([(job, 0)])
    found = Findings(
        title=layout.TITLE,
        headline=(
            f"Played by this chart against {confirmation.opponents} with {job.players} players, "
            f"one seat wins {job.win_share()} on fresh deals: "
            f"{confirmation.gain} points against {confirmation.baseline}."
        ),
        sections=[
            _card_section(run, confirmation, grid),
            Section(name="policy", title="As a policy", text=confirmation.winner, in_terminal=True),
            *lineups.sections("you play by the chart"),
        ],
        tables={"results": grid.tidy_rows, "fresh": confirmation.rows, **lineups.tables},
        json={**confirmation.as_json(), "cells": grid.tidy_rows, **lineups.json},
    )
    return with_caveats(found, run, candidates_of(job)[:1], is_advice=True)


def _card_section(run: StoredRun, confirmation: Confirmation, grid: TunedGrid) -> Section:
    how_to_read = run.game.load_chart().how_to_read(run.experiment.swaps)
    rules = run.game.describe_rules(dict(run.experiment.rules))
    in_undecided_cells = (
        ", with one of the hands that could be best in each undecided cell" if grid.has_undecided_cells else ""
    )
    footer = (
        f"{how_to_read} The small figures span what could be best. "
        f"For {confirmation.job.players} players, against {confirmation.opponents}, under {rules}. "
        f"Played by this card, one seat won {confirmation.job.win_share()}{in_undecided_cells}."
    )
    return Section(
        name="card",
        title="A card to print",
        text=(
            "The small figures span the values that could be best. "
            "A cell is undecided where the games could neither narrow those down, nor rule out the value that the "
            "search started from. The policy below has what was played there. More --games decide more cells."
        ),
        chart=grid.card(footer, tells_value_played=False),
        rows=grid.text_rows(tells_value_played=False),
        in_terminal=True,
        needs_its_text=True,
        is_folded=True,
    )
