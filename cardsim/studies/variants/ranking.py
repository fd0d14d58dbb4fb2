"""Reads what a designer asks, and ranks the rule sets by it.

Those that keep the limits at more table sizes come first, and then the figure decides.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from cardsim.core.game import Game
from cardsim.errors import InputError, quoted, unknown_name
from cardsim.runs.experiment import Experiment
from cardsim.runs.study import LIMITS, RANK_BY
from cardsim.stats.estimate import Estimate
from cardsim.stats.intervals import Z_95
from cardsim.stats.selection import bonferroni_z
from cardsim.studies.variants.figures import MINUTES, SEAT_GAP, SKILL, WAITING, RuleSet, names_to_ask_about
from cardsim.text.parsing import Bounds, fold, read_bounds

_SYNONYMS = {"fairness": SEAT_GAP, "best_seat_over_worst": SEAT_GAP, "length": MINUTES}
_DIRECTIONS = {"high": True, "low": False}

# The report's first table and its charts show so many rule sets. The files have them all.
MOST_SHOWN = 8


class Limit(NamedTuple):
    figure: str
    bounds: Bounds  # in the unit that the figure is shown in

    def is_kept(self, estimate: Estimate) -> bool:
        return self.bounds.low <= estimate.value * estimate.scale <= self.bounds.high

    def could_be_kept(self, estimate: Estimate) -> bool:
        return self.bounds.low <= estimate.high * estimate.scale and estimate.low * estimate.scale <= self.bounds.high

    def is_surely_kept(self, estimate: Estimate) -> bool:
        return self.bounds.low <= estimate.low * estimate.scale and estimate.high * estimate.scale <= self.bounds.high


class Question(NamedTuple):
    rank_by: str
    is_highest_first: bool
    limits: list[Limit]

    @property
    def figures(self) -> list[str]:
        """The figure to rank by, and those that have a limit."""
        return list(dict.fromkeys([self.rank_by, *(limit.figure for limit in self.limits)]))

    def order(self, score: Estimate) -> float:
        """Returns a key to sort by. A figure that no game gave sorts last."""
        if math.isnan(score.value):
            return math.inf
        return -score.value if self.is_highest_first else score.value

    def is_kept_by(self, figures: Mapping[str, Estimate]) -> bool:
        return all(limit.is_kept(figures[limit.figure]) for limit in self.limits)

    def is_close_call(self, figures: Mapping[str, Estimate]) -> bool:
        """Tells whether the intervals leave it open if all limits are kept."""
        could_be_kept = all(limit.could_be_kept(figures[limit.figure]) for limit in self.limits)
        return could_be_kept and not all(limit.is_surely_kept(figures[limit.figure]) for limit in self.limits)


def read_question(experiment: Experiment, game: Game) -> Question:
    typed = experiment.value_of(RANK_BY) or SKILL
    typed_name, _, direction = typed.partition(":")
    rank_by = _read_name(typed_name, game)
    if direction and direction not in _DIRECTIONS:
        raise InputError(f"Rank by {rank_by}:high or {rank_by}:low, not by {quoted(typed)}.")
    limits = [Limit(_read_name(name, game), read_bounds(bounds, name)) for name, bounds in experiment.value_of(LIMITS)]
    return Question(rank_by, _DIRECTIONS.get(direction, rank_by == SKILL), limits)


def _read_name(typed: str, game: Game) -> str:
    name = _SYNONYMS.get(fold(typed), fold(typed))
    if name == WAITING and not game.players_go_out:
        raise InputError(f"Nobody is put out of {game.title}, so it has no figure {WAITING}. Leave that off.")
    if name not in names_to_ask_about(game):
        raise unknown_name("figure", typed, names_to_ask_about(game))
    return name


class Ranked(NamedTuple):
    rule_set: RuleSet
    score: Estimate  # the ranking's figure. These intervals hold for all rule sets together.
    fitting_sizes: list[int]  # at which it keeps every limit
    is_close_call: bool  # whether more games could change those sizes


@dataclass(frozen=True)
class RuleRanking:
    question: Question
    sizes: list[int]  # the numbers of players that it covers
    rows: list[Ranked]  # in ranked order

    @property
    def shown(self) -> list[Ranked]:
        return self.rows[:MOST_SHOWN]

    def has(self, figure: str) -> bool:
        return all(figure in row.rule_set.figures[players] for row in self.rows for players in self.sizes)

    def fits(self, row: Ranked) -> bool:
        return row.fitting_sizes == self.sizes

    def twin_of(self, row: Ranked) -> Ranked | None:
        """Returns the first rule set above this one that played all the skill games just as this one did."""
        first_alike = next(each for each in self.rows if each.rule_set.skill_sums == row.rule_set.skill_sums)
        return None if first_alike is row else first_alike

    def first_at(self, players: int) -> Ranked | None:
        """Returns the rule set that would rank first at one table size, among those that keep the limits there."""
        fitting = [row for row in self.rows if players in row.fitting_sizes]
        figure = self.question.rank_by
        return min(fitting, key=lambda row: self.question.order(row.rule_set.figures[players][figure]), default=None)

    def could_be_first(self, row: Ranked) -> bool:
        """Tells whether a rule set fits as well as the first one, and the two intervals overlap."""
        first = self.rows[0]
        overlaps = row.score.low <= first.score.high and first.score.low <= row.score.high
        return overlaps and len(row.fitting_sizes) == len(first.fitting_sizes)


def rank(rule_sets: list[RuleSet], question: Question) -> RuleRanking | None:
    """Ranks at the table sizes that all rule sets have been measured at. Returns None while there is no such size."""
    needed = {SKILL, *question.figures}
    sizes = [
        players
        for players in rule_sets[0].figures
        if all(needed <= set(rule_set.figures.get(players, {})) for rule_set in rule_sets)
    ]
    if not sizes:
        return None
    widening = bonferroni_z(len(rule_sets)) / Z_95
    rows = [_judge(rule_set, question, sizes, widening) for rule_set in rule_sets]
    rows.sort(key=lambda row: (-len(row.fitting_sizes), question.order(row.score)))
    return RuleRanking(question, sizes, rows)


def _judge(rule_set: RuleSet, question: Question, sizes: list[int], widening: float) -> Ranked:
    figures = rule_set.figures
    score = rule_set.mean(question.rank_by, sizes)
    return Ranked(
        rule_set,
        score=_widened(score, widening, can_be_negative=question.rank_by == SKILL),
        fitting_sizes=[players for players in sizes if question.is_kept_by(figures[players])],
        is_close_call=any(question.is_close_call(figures[players]) for players in sizes),
    )


def _widened(estimate: Estimate, factor: float, can_be_negative: bool) -> Estimate:
    """Returns an interval with both its sides stretched, as far as the figure itself can go."""
    if math.isnan(estimate.value):
        return estimate
    low = estimate.value - factor * (estimate.value - estimate.low)
    high = estimate.value + factor * (estimate.high - estimate.value)
    highest = math.inf if estimate.unit == "number" else 1
    return replace(estimate, low=max(low, -1 if can_be_negative else 0), high=min(high, highest))
