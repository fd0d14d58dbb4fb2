"""The page of `cardsim chart --page`: a grid, and the few habits that earn most at the user's table.

The stage "pick" adds habits one at a time, "search" tunes the page, and "check" drops the habits that earn nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict, Unpack

from cardsim.core.findings import Findings, Habit, PrintedPage, Row, Section, tidy_all
from cardsim.core.policy import Policy
from cardsim.runs.job_result import JobResult
from cardsim.runs.setup import JobOptions, Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import JobRunner
from cardsim.stats.estimate import Estimate
from cardsim.stats.rounding import divide_rounding_up
from cardsim.studies.chart.grid import TunedGrid, cell_ranges
from cardsim.studies.shared.players import Lineups
from cardsim.studies.shared.search import Confirmation, climb, confirm, confirmation_of, games_to_search, is_clear_lead
from cardsim.text.options import Value

if TYPE_CHECKING:
    from cardsim.runs.jobs.games import GamesJob

MOST_HABITS = 4
# A habit may be worth only half a point, so these stages play several times the games of a cell's trial.
_PICKING_FACTOR = 2
_CHECKING_FACTOR = 12
_CHECKING_STREAM = "habits"


class _CheckLabels(TypedDict):
    habits: list[str]  # cell 0 plays the page, and each later cell plays it without one of these


# Playing


def play(setup: Setup, runner: JobRunner) -> None:
    layout = setup.game.load_page()
    start = setup.reader.builtin(layout.POLICY)
    ranges = {name: _values_when_on(start, name) for name in layout.habits_to_try(setup.experiment.swaps)}
    cells = cell_ranges(setup, layout, start)
    picking_cells = MOST_HABITS * _PICKING_FACTOR * (1 + sum(map(len, ranges.values())))
    checking_cells = MOST_HABITS * _CHECKING_FACTOR * (1 + MOST_HABITS)
    runner.check_size(games_to_search(setup, ranges | cells) + setup.games * (picking_cells + checking_cells))

    page = _pick_habits(setup, runner, start, ranges)
    habits = list(page.given)
    page = climb(setup, runner, page, {name: ranges[name] for name in habits if len(ranges[name]) > 1} | cells)
    page = _drop_idle_habits(setup, runner, page, habits)
    confirm(setup, runner, page, baseline=setup.reader.read(setup.game.usual_policy))


def _values_when_on(policy: Policy, habit: str) -> Sequence[Value]:
    option = policy.option(habit)
    return [value for value in option.tries if value != option.default]


def _pick_habits(setup: Setup, runner: JobRunner, page: Policy, ranges: dict[str, Sequence[Value]]) -> Policy:
    """Adds the habit that earns most, again and again, until the page is full or none earns anything."""
    while len(page.given) < min(MOST_HABITS, len(ranges)):
        unused = [name for name in ranges if name not in page.given]
        policies = [page, *(page.with_settings({name: value}) for name in unused for value in ranges[name])]
        [job] = runner.run([_job(setup, "pick", policies, _PICKING_FACTOR)])
        if not is_clear_lead(job, job.candidates.leader, 0):
            break
        page = policies[job.candidates.leader]
    return page


def _drop_idle_habits(setup: Setup, runner: JobRunner, page: Policy, habits: list[str]) -> Policy:
    """Measures each habit on other deals, and drops the weakest until each that is left clearly earns something."""
    while habits:
        policies = [page, *(page.without(habit) for habit in habits)]
        labels = _CheckLabels(habits=habits)
        [job] = runner.run([_job(setup, "check", policies, _CHECKING_FACTOR, stream=_CHECKING_STREAM, labels=labels)])
        worths = _worths(job)
        weakest = min(habits, key=lambda habit: worths[habit].low)
        if worths[weakest].low > 0:
            break
        page = page.without(weakest)
        habits = [habit for habit in habits if habit != weakest]
    return page


def _job(setup: Setup, stage: str, policies: list[Policy], factor: int, **options: Unpack[JobOptions]) -> GamesJob:
    """Returns a job of so many times the experiment's games."""
    options["blocks"] = divide_rounding_up(factor * setup.games, setup.players)
    return setup.against_field(stage, policies, setup.players, **options)


def _worths(job: JobResult) -> dict[str, Estimate]:
    """Returns the points that the page loses without each habit."""
    habits = job.labels(_CheckLabels)["habits"]
    return {habit: job.candidates.difference(0, cell) for cell, habit in enumerate(habits, 1)}


# Reading


def findings(run: StoredRun) -> Findings:
    layout = run.game.load_page()
    confirmation = confirmation_of(run)
    if confirmation is None:
        return Findings(title=layout.TITLE, headline="The search has not filled the page in yet.")

    grid = TunedGrid(run, layout, confirmation)
    worths = _worths_of_kept_habits(run, confirmation)
    page = _printed_page(run, confirmation, grid, worths)
    habit_rows: list[Row] = [
        {
            "habit": name,
            "value": confirmation.settings[name],
            "worth": habit.worth,
            "title": habit.title,
            "words": habit.words,
        }
        for name, habit in zip(worths, page.habits, strict=True)
    ]
    lineups = Lineups([(confirmation.job, 0)])
    return Findings(
        title=layout.TITLE,
        headline=f"{page.setting} {page.result}",
        sections=[
            *_page_sections(page, grid),
            Section(name="policy", title="As a policy", text=confirmation.winner, in_terminal=True),
            *lineups.sections("you play by the page"),
        ],
        page=page,
        tables={"results": grid.tidy_rows, "habits": habit_rows, "fresh": confirmation.rows, **lineups.tables},
        json={**confirmation.as_json(), "cells": grid.tidy_rows, "habits": tidy_all(habit_rows), **lineups.json},
    )


def _worths_of_kept_habits(run: StoredRun, confirmation: Confirmation) -> dict[str, Estimate]:
    """Returns the page's habits, with the one that earns most first."""
    checks = run.stage("check")
    worths = _worths(checks[-1]) if checks else {}
    kept = [habit for habit in worths if confirmation.settings[habit]]
    return {habit: worths[habit] for habit in sorted(kept, key=lambda habit: -worths[habit].value)}


def _printed_page(
    run: StoredRun, confirmation: Confirmation, grid: TunedGrid, worths: dict[str, Estimate]
) -> PrintedPage:
    layout = run.game.load_page()
    rules = dict(run.experiment.rules)
    rules_in_words = run.game.describe_rules(rules)
    job = confirmation.job
    habits = {name: confirmation.settings[name] for name in worths}
    order = ", sitting in that order after you" if run.experiment.keep_order and len(run.fields) > 1 else ""
    about_grid = "The small figures span the hands that could be best."
    if grid.has_undecided_cells:
        about_grid += (
            " Where a square is undecided, the games could not single one out. "
            "The number to use there is only the one that this page was measured with."
        )
    return PrintedPage(
        heading=f"{run.game.title} at your table",
        setting=f"For {job.players} players, against {confirmation.opponents}{order}, under {rules_in_words}.",
        result=(
            f"Played by exactly this page, you win {job.win_share()} of games, where an equal share is {job.par:.1%}. "
            f"That is {confirmation.gain} points against {layout.USUAL_PLAY}."
        ),
        steps=layout.steps(habits, rules),
        card=grid.card(about_grid, tells_value_played=True),
        habits=[Habit(*layout.describe_habit(name, value), worths[name]) for name, value in habits.items()],
        about_habits=_about_habits(len(habits), len(layout.habits_to_try(run.experiment.swaps))),
        small_print=layout.small_print(habits, rules),
    )


def _about_habits(kept: int, tried: int) -> str:
    if tried == 0:
        return "None was tried, because of --swaps."
    if kept == 0:
        return "None clearly earned anything at this table. More --games may find one."
    about_worth = "A habit's worth is the games in a hundred that you lose by dropping it."
    if kept < min(MOST_HABITS, tried):
        return f"No other habit clearly earned anything at this table. {about_worth}"
    return about_worth


def _page_sections(page: PrintedPage, grid: TunedGrid) -> list[Section]:
    """Returns the page as sections, for the terminal and the report."""
    steps: list[Row] = [{"step": number, "what to do": step} for number, step in enumerate(page.steps, 1)]
    habits: list[Row] = [{"worth (points)": each.worth, "habit": f"{each.title}. {each.words}"} for each in page.habits]
    return [
        Section(name="steps", title="On your turn", rows=steps, in_terminal=True),
        Section(
            name="card",
            title=page.card.heading,
            text=page.card.footer,
            rows=grid.text_rows(tells_value_played=True),
            in_terminal=True,
        ),
        Section(name="habits", title="Habits", text=page.about_habits, rows=habits, in_terminal=True),
        Section(name="small_print", title="The rare cases", text=" ".join(page.small_print), in_terminal=True),
    ]
