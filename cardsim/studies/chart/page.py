"""Searches for the page of `cardsim chart --page`: a grid, and the few habits that earn most at the user's table.

The stage "pick" adds habits one at a time, "search" tunes the page, and "check" drops the habits that earn nothing.
What a habit earns depends on when the page knocks. So after those, the search looks again for a better habit.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypedDict

from cardsim.core.policy import Policy
from cardsim.core.printed import page_of
from cardsim.runs.job_result import JobResult
from cardsim.runs.setup import Setup
from cardsim.runs.study import JobRunner
from cardsim.stats.estimate import Estimate
from cardsim.studies.chart.grid import cell_ranges
from cardsim.studies.shared.search import climb, confirm, games_to_search, is_clear_lead, play_longer
from cardsim.text.options import Value

MOST_HABITS = 4
_MOST_ROUNDS = 3
# A habit may be worth only half a point, so these stages play several times the games of a cell's trial.
_PICKING_FACTOR = 2
_CHECKING_FACTOR = 8
_CHECKING_STREAM = "habits"


_Ranges = dict[str, Sequence[Value]]


class _CheckLabels(TypedDict):
    habits: list[str]  # cell 0 plays the page, and each later cell plays it without one of these


def play(setup: Setup, runner: JobRunner) -> None:
    layout = page_of(setup.game)
    start = setup.reader.builtin(layout.POLICY)
    ranges = {name: _values_when_on(start, name) for name in layout.habits_to_try(setup.experiment.swaps)}
    step_ranges = {name: start.option(name).tries for name in layout.STEP_PARAMETERS}
    always_tuned = step_ranges | cell_ranges(setup, layout, start)
    picking_cells = MOST_HABITS * _PICKING_FACTOR * (1 + sum(map(len, ranges.values())))
    checking_cells = MOST_HABITS * _CHECKING_FACTOR * (1 + MOST_HABITS)
    games_per_round = games_to_search(setup, ranges | always_tuned) + setup.games * (picking_cells + checking_cells)
    runner.check_size(_MOST_ROUNDS * games_per_round)

    draft = _add_habits(setup, runner, start, ranges)
    tried_sets: list[set[str]] = []
    while True:
        habits = _habits_of(draft, ranges)
        tried_sets.append(set(habits))
        points = {name: ranges[name] for name in habits if len(ranges[name]) > 1}
        page, kept = _drop_idle_habits(setup, runner, climb(setup, runner, draft, points | always_tuned), habits)
        if len(tried_sets) == _MOST_ROUNDS:
            break
        draft = _with_better_habit(setup, runner, page, kept, ranges)
        if set(_habits_of(draft, ranges)) in tried_sets:
            break
    confirm(setup, runner, page, baseline=setup.reader.read(setup.game.usual_policy))


def _habits_of(page: Policy, ranges: _Ranges) -> list[str]:
    return [name for name in page.given if name in ranges]


def _values_when_on(policy: Policy, habit: str) -> Sequence[Value]:
    option = policy.option(habit)
    return [value for value in option.tries if value != option.default]


def _add_habits(setup: Setup, runner: JobRunner, page: Policy, ranges: _Ranges) -> Policy:
    """Adds the habit that earns most, again and again, until the page is full or none earns anything."""
    while len(_habits_of(page, ranges)) < min(MOST_HABITS, len(ranges)):
        unused = [name for name in ranges if name not in page.given]
        policies = [page, *(page.with_settings({name: value}) for name in unused for value in ranges[name])]
        job = play_longer(setup, runner, "pick", policies, _PICKING_FACTOR)
        if not is_clear_lead(job, job.candidates.leader, 0):
            break
        page = policies[job.candidates.leader]
    return page


def _with_better_habit(setup: Setup, runner: JobRunner, page: Policy, kept: list[str], ranges: _Ranges) -> Policy:
    """Returns the page with new habits in its free places or in place of its weakest, if any earns something."""
    with_room = page.without(kept[-1]) if len(kept) == MOST_HABITS else page
    filled = _add_habits(setup, runner, with_room, ranges)
    has_new_habit = any(habit not in kept for habit in _habits_of(filled, ranges))
    return filled if has_new_habit else page


def _drop_idle_habits(setup: Setup, runner: JobRunner, page: Policy, habits: list[str]) -> tuple[Policy, list[str]]:
    """Measures each habit on other deals, and drops the weakest until each that is left clearly earns something.

    Returns the page and its habits, with the weakest last.
    """
    while habits:
        policies = [page, *(page.without(habit) for habit in habits)]
        labels = _CheckLabels(habits=habits)
        job = play_longer(setup, runner, "check", policies, _CHECKING_FACTOR, stream=_CHECKING_STREAM, labels=labels)
        worths = habit_worths(job)
        habits = sorted(habits, key=lambda habit: -worths[habit].low)
        if worths[habits[-1]].low > 0:
            break
        *habits, weakest = habits
        page = page.without(weakest)
    return page, habits


def habit_worths(job: JobResult) -> dict[str, Estimate]:
    """Returns the points that the page loses without each habit."""
    habits = job.labels(_CheckLabels)["habits"]
    return {habit: job.candidates.difference(0, cell) for cell, habit in enumerate(habits, 1)}
