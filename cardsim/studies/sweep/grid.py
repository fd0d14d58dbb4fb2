"""Plays and reads a sweep of two things at once: a parameter, and another parameter or a house rule.

All combinations meet the same deals. They form a grid, with a row for each value of the second.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypedDict, Unpack, cast

from cardsim.core.game import Rules
from cardsim.core.policy import Policy
from cardsim.errors import InputError
from cardsim.runs.experiment import names_house_rule
from cardsim.runs.games_job import GamesJob
from cardsim.runs.job_result import JobResult
from cardsim.runs.plan import FRESH_STREAM
from cardsim.runs.runner import Runner
from cardsim.runs.setup import PlanOptions, Setup
from cardsim.stats import selection
from cardsim.stats.estimate import Estimate
from cardsim.studies.shared.candidates import (
    Contest,
    group_alike,
    label_values,
    leader_among,
    names_parameter,
    parameter_in,
    read_varied,
)
from cardsim.studies.sweep.common import Best
from cardsim.text.options import Option, Value

MAX_COMBINATIONS = 250


class GridLabels(TypedDict):
    first: str
    second: str
    second_is_rule: bool
    first_values: list[Value]
    second_values: list[Value]
    # These two have a row for each value of the second, and a column for each value of the first.
    policies: list[list[str]]
    cells: list[list[int]]  # combinations that play alike share a cell


class _Combination(NamedTuple):
    policy: Policy
    rules: Rules

    @property
    def identity(self) -> tuple[object, ...]:
        return self.policy.identity(self.rules), *self.rules.values()


def play_grid(setup: Setup, runner: Runner) -> None:
    labels, cells = _lay_out_grid(setup)
    sizes = setup.experiment.players
    runner.check_size(setup.games * len(sizes) * (len(cells) + len(labels["second_values"])))

    def job(stage: str, played: Sequence[int], players: int, **options: Unpack[PlanOptions]) -> GamesJob:
        policies = [cells[cell].policy for cell in played]
        return setup.against_field(stage, policies, players, rules=[cells[cell].rules for cell in played], **options)

    swept = runner.run([job("sweep", range(len(cells)), players, labels=labels) for players in sizes])

    pick_jobs = []
    for result in swept:
        picks = list(dict.fromkeys(leader_among(result, row) for row in labels["cells"]))
        pick_jobs.append(job("confirm", picks, result.players, stream=FRESH_STREAM, labels={"swept_cells": picks}))
    runner.run(pick_jobs)


def _lay_out_grid(setup: Setup) -> tuple[GridLabels, list[_Combination]]:
    """Returns the grid, and the combination that each cell plays."""
    policy = setup.one_policy(default=setup.game.usual_sweep.policy)
    first_name, second_name = dict(setup.experiment.vary)
    if names_house_rule(first_name, setup.rules) and not names_parameter(policy, first_name):
        raise InputError(
            f"{first_name} is a house rule, and only the second --vary may be one. Put --vary {second_name}=... first."
        )
    second_is_rule = names_house_rule(second_name, setup.rules)
    first, first_values = read_varied(setup, policy, first_name, "parameter")
    second, second_values = read_varied(setup, policy, second_name, "house rule" if second_is_rule else "parameter")
    if first.name == second.name:
        raise InputError(f"Both --vary are named {first.name}, so no table could tell them apart. Run two sweeps.")
    if len(first_values) * len(second_values) > MAX_COMBINATIONS:
        raise InputError(
            f"{len(first_values)} values of {first.name} by {len(second_values)} of {second.name} "
            f"are past the limit of {MAX_COMBINATIONS} combinations. Narrow a range, or take larger steps."
        )

    def combination(first_value: Value, second_value: Value) -> _Combination:
        varied = policy.with_settings({first.name: first_value})
        if second_is_rule:
            return _Combination(varied, {**setup.rules, second.name: second_value})
        return _Combination(varied.with_settings({second.name: second_value}), setup.rules)

    grid = [[combination(value, given) for value in first_values] for given in second_values]
    by_identity: dict[tuple[object, ...], _Combination] = {}
    for row in grid:
        for each in row:
            by_identity.setdefault(each.identity, each)
    identities = list(by_identity)
    labels = GridLabels(
        first=first.name,
        second=second.name,
        second_is_rule=second_is_rule,
        first_values=first_values,
        second_values=second_values,
        policies=[[each.policy.spelling for each in row] for row in grid],
        cells=[[identities.index(each.identity) for each in row] for row in grid],
    )
    return labels, list(by_identity.values())


# Reading the games of one table size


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
        return cast(GridLabels, self.job.plan.labels)

    @cached_property
    def options(self) -> tuple[Option, Option]:
        """The first and the second."""
        name = self.labels["second"]
        first = parameter_in(self.job, self.labels["first"])
        if not self.labels["second_is_rule"]:
            return first, parameter_in(self.job, name)
        rule = self.job.game.house_rule(name)
        return first, replace(rule, title=rule.title or "house rule")

    @cached_property
    def best(self) -> list[Best]:
        """There is one for each value of the second."""
        labels = self.labels
        _, second = self.options
        best = []
        for given, cells, policies in zip(labels["second_values"], labels["cells"], labels["policies"], strict=True):
            contest = Contest(self.job, labels["first"], group_alike(cells, labels["first_values"], policies))
            fresh = None
            if self.fresh_job:
                fresh = self.fresh_job, self.fresh_job.plan.labels["swept_cells"].index(contest.leader)
            best.append(Best(contest, fresh, {second.name: given}, second.in_words(given)))
        return best

    @cached_property
    def effects(self) -> tuple[Effect, Effect]:
        labels = self.labels
        first = self._effect(labels["first"], labels["first_values"], labels["cells"])
        columns = selection.transposed(labels["cells"])
        if labels["second_is_rule"]:
            return first, Effect(labels["second"], selection.spread_of_columns(self.job.candidates, columns))
        return first, self._effect(labels["second"], labels["second_values"], columns)

    @property
    def matters_more(self) -> str | None:
        """The one with the clearly larger spread, if either has."""
        smaller, larger = sorted(self.effects, key=lambda effect: effect.spread.value)
        return larger.parameter if larger.spread.low > smaller.spread.high else None

    def _effect(self, parameter: str, values: list[Value], grid: selection.Grid) -> Effect:
        """The grid has a column for each of the parameter's values."""
        shares = self.job.candidates
        compromise = selection.best_compromise(shares, grid)
        columns = selection.transposed(grid)
        alike = [value for value, column in zip(values, columns, strict=True) if column == columns[compromise.column]]
        spread = selection.spread_of_columns(shares, grid)
        return Effect(parameter, spread, compromise.is_clearly_beaten, label_values(alike), compromise.costs_at_most)
