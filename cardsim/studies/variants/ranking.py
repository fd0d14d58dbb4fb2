"""Ranks the rule sets. Those that keep the limits at more table sizes come first, and then the figure decides."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from cardsim.stats.estimate import Estimate
from cardsim.stats.intervals import Z_95
from cardsim.stats.selection import bonferroni_z
from cardsim.studies.variants.figure_names import SKILL
from cardsim.studies.variants.figures import RuleSet
from cardsim.studies.variants.question import Question

# The report's first table and its charts show so many rule sets. The files have them all.
MOST_SHOWN = 8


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
