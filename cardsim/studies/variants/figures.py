"""A rule set's figures in a stored run, which may be unfinished, and the ranking by them that a designer asks for."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import NamedTuple

from cardsim.core.game import Game, Rules
from cardsim.errors import InputError, quoted, unknown_name
from cardsim.runs.experiment import RULE_PREFIX, Experiment
from cardsim.runs.job_result import JobResult
from cardsim.runs.store import StoredRun
from cardsim.runs.study import LIMITS, RANK_BY
from cardsim.runs.tally import longest_length_beside
from cardsim.stats.estimate import Estimate
from cardsim.stats.intervals import Z_95, independent_difference, quantile
from cardsim.stats.selection import bonferroni_z
from cardsim.text.parsing import Bounds, fold, read_bounds
from cardsim.text.wording import PERCENTAGE_POINTS

SKILL = "skill"  # the better policy's win share, less par
SEAT_GAP = "seat_gap"  # the best seat's win share, less the worst seat's
MINUTES = "minutes"  # the mean length of a game
WAITING = "waiting"  # the mean minutes that the first player out watches
MEDIAN_MINUTES = "minutes_median"
LONG_MINUTES = "minutes_90th_percentile"

TIMES = (MINUTES, MEDIAN_MINUTES, LONG_MINUTES, WAITING)
LENGTH_QUANTILES = {"median": 0.5, "90th_percentile": 0.9, "99th_percentile": 0.99}

SKILL_WINS = "better_policy_wins"  # the win share that SKILL is drawn from

_SECONDS_PER_MINUTE = 60
_SYNONYMS = {"fairness": SEAT_GAP, "best_seat_over_worst": SEAT_GAP, "length": MINUTES}
_DIRECTIONS = {"high": True, "low": False}

# The report's first table and its charts show so many rule sets. The files have them all.
MOST_SHOWN = 8

Figures = dict[str, Estimate]


# The figures in words


class Words(NamedTuple):
    noun: str  # for a sentence
    unit: str  # to follow a number, with any space before it
    heading: str  # for a table or an axis. It has the unit, unless the figure shows that itself.


_WORDS = {
    SKILL: Words("skill", " percentage points", f"skill ({PERCENTAGE_POINTS} above a fair share)"),
    SEAT_GAP: Words(
        "the best seat's lead over the worst", " percentage points", f"best seat's lead ({PERCENTAGE_POINTS})"
    ),
    MINUTES: Words("a game's average length", " minutes", "minutes per game"),
    MEDIAN_MINUTES: Words("the time in which half the games end", " minutes", "half end within (minutes)"),
    LONG_MINUTES: Words("the time in which 9 games in 10 end", " minutes", "9 in 10 end within (minutes)"),
    WAITING: Words("the average wait of the first player out", " minutes", "first player out waits (minutes)"),
}
_QUANTILE_WORDS = {"median": "half", "90th_percentile": "9 in 10", "99th_percentile": "99 in 100"}


def is_mean(name: str) -> bool:
    """Tells whether a figure is the mean of something that each game has."""
    return name in (MINUTES, WAITING) or name.endswith("_per_game")


def words_of(name: str, game: Game) -> Words:
    if name in _WORDS:
        return _WORDS[name]
    plain = game.figure_in_words(name)
    for level, how_many in _QUANTILE_WORDS.items():
        if name == f"{game.length_counter}_{level}":
            return Words(plain, "", f"{how_many} end within ({game.length_counter})")
    is_share = any(rate.name == name and rate.is_share for rate in game.rates)
    return Words(f"the figure “{plain}”", "%" if is_share else "", plain)


# Reading them


@dataclass
class RuleSet:
    """What has been measured under one set of rules. Each mapping goes by the number of players."""

    label: str  # as users type it
    words: str  # as a player would say it
    settings: Rules  # the values of the varied rules, where there are several
    figures: dict[int, Figures] = field(default_factory=dict)
    changes: dict[int, Figures] = field(default_factory=dict)  # from the first rule set, which has none
    seat_shares: dict[int, list[Estimate]] = field(default_factory=dict)
    # The sums of the skill games. All rule sets play those on the same deals, so equal sums mean equal games.
    skill_sums: list[list[int]] = field(default_factory=list)

    def mean(self, figure: str, sizes: list[int]) -> Estimate:
        """Returns a figure's mean over table sizes. The ends are averaged too, which holds however they correlate."""
        estimates = [self.figures[players][figure] for players in sizes]
        return Estimate(
            value=fmean(each.value for each in estimates),
            low=fmean(each.low for each in estimates),
            high=fmean(each.high for each in estimates),
            unit=estimates[0].unit,
            is_exact=all(each.is_exact for each in estimates),
        )


def varied_rules(run: StoredRun) -> list[str]:
    return [name.removeprefix(RULE_PREFIX) for name, _ in run.experiment.vary]


def read_rule_sets(run: StoredRun) -> list[RuleSet]:
    """Returns the rule sets that have been played, in the order that they were given."""
    varied = varied_rules(run)
    by_label: dict[str, RuleSet] = {}
    for job in run.stage("field"):
        label = job.plan.labels["rules"]
        settings = {name: job.plan.cells[0].rules[name] for name in varied} if len(varied) > 1 else {}
        rule_set = by_label.setdefault(label, RuleSet(label, _in_words(job, varied), settings))
        rule_set.figures[job.players] = _field_figures(job) | _times(job)
        rule_set.seat_shares[job.players] = job.seat_shares()

    first, *others = by_label.values()
    for rule_set in others:
        for players, figures in rule_set.figures.items():
            before = first.figures.get(players, {})
            shared = [name for name in figures if name in before]
            rule_set.changes[players] = {name: independent_difference(figures[name], before[name]) for name in shared}
    for job in run.stage("skill"):
        _add_skill(job, by_label)
    return list(by_label.values())


def _in_words(job: JobResult, varied: list[str]) -> str:
    """Returns a preset's name, or else the words for the rules that set this rule set apart."""
    game = job.game
    label: str = job.plan.labels["rules"]
    rules = job.plan.cells[0].rules
    if varied:
        return ", ".join(game.house_rule(name).in_words(rules[name]) for name in varied)
    return label if label in game.presets else game.rules_in_words(rules)


def _add_skill(job: JobResult, rule_sets: dict[str, RuleSet]) -> None:
    for cell, label in enumerate(job.plan.labels["rules"]):
        # A resumed run may have this stage before it has played the field again.
        if label not in rule_sets or job.players not in rule_sets[label].figures:
            continue
        share = job.win_share(cell)
        rule_sets[label].figures[job.players] |= {SKILL_WINS: share, SKILL: share.over(job.par)}
        rule_sets[label].skill_sums.append(job.tally.sums["totals"][cell].tolist())
        if cell > 0:
            rule_sets[label].changes[job.players][SKILL_WINS] = job.candidates.difference(cell, 0)


def _field_figures(job: JobResult) -> Figures:
    unit = job.game.length_counter
    lengths = job.histogram()
    return {
        f"{unit}_per_game": job.mean_length(),
        **{f"{unit}_{name}": _quantile(job, lengths, level) for name, level in LENGTH_QUANTILES.items()},
        **job.rates(),
        SEAT_GAP: _best_seat_over_worst(job),
    }


def _times(job: JobResult) -> Figures:
    """Returns the figures in minutes. A stored run may have none."""
    if job.plan.pace is None:
        return {}
    seconds = job.histogram(of="seconds")
    times = {
        MINUTES: job.mean_seconds(),
        MEDIAN_MINUTES: _quantile(job, seconds, LENGTH_QUANTILES["median"]),
        LONG_MINUTES: _quantile(job, seconds, LENGTH_QUANTILES["90th_percentile"]),
    }
    if job.game.players_go_out:
        times[WAITING] = job.mean_seconds(after_first_out=True)
    return {name: time.times(1 / _SECONDS_PER_MINUTE) for name, time in times.items()}


def _quantile(job: JobResult, lengths: dict[int, int], level: float) -> Estimate:
    """Long games are counted in bins, by the shortest length in each. The interval ends with the longest."""
    # At a mixed table a block has several games, and only the blocks are independent.
    found = quantile(lengths, level, job.tally.blocks)
    return found if found.high == math.inf else replace(found, high=longest_length_beside(int(found.high)))


def _best_seat_over_worst(job: JobResult) -> Estimate:
    """Returns the best seat's share less the worst's, from intervals that hold for all seats together."""
    shares = job.seat_shares(z=bonferroni_z(job.players))
    values = [share.value for share in shares]
    lows = [share.low for share in shares]
    highs = [share.high for share in shares]
    return Estimate(max(values) - min(values), max(max(lows) - min(highs), 0), max(highs) - min(lows), "points")


# What a designer asks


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
    times = [each for each in TIMES if each != WAITING or game.players_go_out]
    known = [SKILL, SEAT_GAP, *times, f"{game.length_counter}_per_game", *(rate.name for rate in game.rates)]
    if name not in known:
        raise unknown_name("figure", typed, known)
    return name


# The ranking. Those that keep the limits at more table sizes come first, and then the figure decides.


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
