"""The card of `cardsim chart`: a grid for one way of swapping."""

from cardsim.core.builtin import mention
from cardsim.core.findings import Findings, Section
from cardsim.core.printed import card_of
from cardsim.runs.job_result import JobResult
from cardsim.runs.setup import Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import JobRunner
from cardsim.studies.chart.grid import TunedGrid, cell_ranges
from cardsim.studies.shared.caveats import with_caveats
from cardsim.studies.shared.differences import describe_gain
from cardsim.studies.shared.players import Lineups, candidates_of, describe_opponents, describe_table
from cardsim.studies.shared.search import Confirmation, confirmation_of, search
from cardsim.text.wording import join_sentences


def play(setup: Setup, runner: JobRunner) -> None:
    layout = card_of(setup.game)
    start = setup.reader.builtin(layout.POLICY)
    if setup.experiment.swaps is not None:
        start = start.with_settings({"swaps": setup.experiment.swaps})
    baseline = setup.reader.read(setup.game.usual_policy)
    search(setup, runner, start, cell_ranges(setup, layout, start), baseline)


def findings(run: StoredRun) -> Findings:
    layout = card_of(run.game)
    confirmation = confirmation_of(run)
    if confirmation is None:
        return Findings(title=layout.TITLE, headline="The search has not filled the chart in yet.")

    grid = TunedGrid(run, layout, confirmation)
    job = confirmation.job
    lineups = Lineups([(job, 0)])
    found = Findings(
        title=layout.TITLE,
        headline=_headline(confirmation),
        sections=[
            _card_section(run, job, grid),
            Section(
                name="policy",
                title="The same as a policy, for other commands",
                text=confirmation.winner,
                in_terminal=True,
            ),
            *lineups.sections("you play by the chart"),
        ],
        tables={"results": grid.tidy_rows, "fresh": confirmation.rows, **lineups.tables},
        json={**confirmation.as_json(), "cells": grid.tidy_rows, **lineups.json},
    )
    return with_caveats(found, run, candidates_of(job)[:1], is_advice=True)


def _headline(confirmation: Confirmation) -> str:
    job = confirmation.job
    _, baseline = candidates_of(job)
    return join_sentences(
        f"If you play by this chart, you win {job.win_share()} of your games.",
        describe_gain(confirmation.gain, mention(job.game, baseline)),
        "These figures come from new deals, which the search did not use.",
        describe_table(job),
    )


def _footer(run: StoredRun, job: JobResult, grid: TunedGrid) -> str:
    """Returns all that someone needs who has only the printed card."""
    rules = run.game.describe_rules(dict(run.experiment.rules))
    return join_sentences(
        card_of(run.game).how_to_read(run.experiment.swaps),
        "The small figures span the hands that could be best.",
        f"This card is for {job.players} players under {rules}, against {describe_opponents(job)}.",
        f"Playing by it won {job.win_share()} of the games.",
        "In each undecided cell, one of the hands that could be best was used." if grid.has_undecided_cells else "",
    )


def _card_section(run: StoredRun, job: JobResult, grid: TunedGrid) -> Section:
    return Section(
        name="card",
        title="A card to print",
        text=(
            "A range, such as 24 to 27, spans the values that could be best. "
            "A cell is undecided if many values could still be best, and the search's starting value is one of them. "
            "The policy below has the value that was played there. More --games decide more cells."
        ),
        chart=grid.card(_footer(run, job, grid), tells_value_played=False),
        rows=grid.text_rows(tells_value_played=False),
        in_terminal=True,
        needs_its_text=True,
        is_folded=True,
    )
