"""A rule set's figures: their names and words, and their values in a stored run, which may be unfinished."""

import math
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import NamedTuple, TypedDict

from cardsim.core.game import Game, Rules
from cardsim.runs.experiment import RULE_PREFIX
from cardsim.runs.job_result import JobResult
from cardsim.runs.store import StoredRun
from cardsim.runs.tally import longest_length_beside
from cardsim.stats.estimate import Estimate
from cardsim.stats.intervals import independent_difference, quantile
from cardsim.stats.selection import bonferroni_z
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

Figures = dict[str, Estimate]


class Words(NamedTuple):
    noun: str  # for a sentence
    unit: str  # to follow a number, with any space before it
    heading: str  # for a table or an axis. It has the unit, unless the figure shows that itself.


_WORDS = {
    SKILL: Words("skill", " percentage points", f"skill ({PERCENTAGE_POINTS} above a fair share)"),
    SEAT_GAP: Words(
        "the best seat's lead over the worst", " percentage points", f"best seat's lead ({PERCENTAGE_POINTS})"
    ),
    MINUTES: Words("a game's mean length", " minutes", "minutes per game"),
    MEDIAN_MINUTES: Words("the time in which half the games end", " minutes", "half end within (minutes)"),
    LONG_MINUTES: Words("the time in which 9 games in 10 end", " minutes", "9 in 10 end within (minutes)"),
    WAITING: Words("the mean wait of the first player out", " minutes", "first player out waits (minutes)"),
}
_QUANTILE_WORDS = {"median": "half", "90th_percentile": "9 in 10", "99th_percentile": "99 in 100"}


def names_to_ask_about(game: Game) -> list[str]:
    """Returns the figures that users can rank by and set limits on."""
    times = [name for name in TIMES if name != WAITING or game.players_go_out]
    return [SKILL, SEAT_GAP, *times, f"{game.length_counter}_per_game", *(rate.name for rate in game.rates)]


def is_mean(name: str) -> bool:
    """Tells whether a figure is the mean of something that each game has."""
    return name in (MINUTES, WAITING) or name.endswith("_per_game")


def words_of(name: str, game: Game) -> Words:
    if name in _WORDS:
        return _WORDS[name]
    plain = name.replace("_", " ")
    for level, how_many in _QUANTILE_WORDS.items():
        if name == f"{game.length_counter}_{level}":
            return Words(plain, "", f"{how_many} end within ({game.length_counter})")
    is_share = any(rate.name == name and rate.is_share for rate in game.rates)
    return Words(f'the figure "{plain}"', "%" if is_share else "", plain)


class RulesLabels(TypedDict):
    rules: str


class SkillLabels(TypedDict):
    rules: list[str]  # one per cell


@dataclass
class RuleSet:
    """What has been measured under one set of rules. Each mapping goes by the number of players."""

    label: str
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
        label = job.labels(RulesLabels)["rules"]
        settings = {name: job.plan.cells[0].rules[name] for name in varied} if len(varied) > 1 else {}
        rule_set = by_label.setdefault(label, RuleSet(label, settings))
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


def _add_skill(job: JobResult, rule_sets: dict[str, RuleSet]) -> None:
    for cell, label in enumerate(job.labels(SkillLabels)["rules"]):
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
        times[WAITING] = job.mean_seconds_after_first_out()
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
