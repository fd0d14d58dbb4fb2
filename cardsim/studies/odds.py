"""Sets the exact odds of a dealt hand beside those of the engine's deals."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cardsim.core.data import odds_of
from cardsim.core.findings import Curve, Findings, LineChart, Panel, Section, tidy_all
from cardsim.runs.job import IsCancelled, Job
from cardsim.runs.job_result import JobResult
from cardsim.runs.plan import all_alike
from cardsim.runs.runner import Runner
from cardsim.runs.setup import Matchup, Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.tally import LENGTH_BINS, Tally, exact
from cardsim.stats.estimate import Estimate, exactly
from cardsim.stats.intervals import proportion, unbounded_mean
from cardsim.stats.selection import bonferroni_z


def play(setup: Setup, runner: Runner) -> None:
    anyone = Matchup(setup.rules, [setup.reader.read(setup.game.usual_policy)])
    runner.run([setup.job(HandsJob, "hands", [anyone], all_alike(setup.players))])


class HandsJob(Job):
    """Only deals, and counts the kinds of hand. It has one cell, and its block is one deal."""

    kind = "hands"

    def compile(self) -> None:
        self._tally(0, 1, lambda: False)

    def _tally(self, start: int, stop: int, is_cancelled: IsCancelled) -> Tally:
        odds = odds_of(self.game)
        histogram = np.zeros((1, LENGTH_BINS), np.int64)
        for _, batch in self.batches(start, stop):
            kinds = odds.dealt_kinds(self.plan.cells[0].rules, self.plan.players, batch.deal_keys)
            histogram[0] += np.bincount(kinds, minlength=LENGTH_BINS)
        return Tally(stop - start, {"wins": exact([]), "cross": exact([]), "lengths": histogram})


class _Kind(NamedTuple):
    """One kind of hand."""

    value: float
    hands: int  # of all that there are
    exact: float
    simulated: Estimate


def findings(run: StoredRun) -> Findings:
    [job] = run.stage("hands")
    odds = odds_of(run.game)
    dealt = job.histogram()
    possible = odds.count_hands(job.plan.cells[0].rules, job.players)
    all_hands = sum(possible.values())
    kinds = [
        _Kind(odds.measure_of(kind), hands, hands / all_hands, proportion(dealt.get(kind, 0), job.games))
        for kind, hands in possible.items()
    ]
    rows = [kind._asdict() for kind in kinds]
    exact_mean = sum(kind.value * kind.exact for kind in kinds)
    agrees = _agrees(dealt, possible)

    if agrees:
        verdict = "Every value was dealt about as often as it should be."
    else:
        verdict = "Some value was dealt too often or too seldom. Chance alone does that in at most 1 run in 20."
    return Findings(
        title="The odds of a dealt hand",
        headline=(
            f"The average {odds.measure} is {exact_mean:.3f}, over all {all_hands:,} possible hands. "
            f"In the simulated deals it was {_dealt_mean(job)}. {verdict}"
        ),
        sections=[_odds_section(kinds, odds.measure, job.games)],
        tables={"results": rows},
        json={
            "players": job.players,
            "games": job.games,
            "hands": all_hands,
            "mean": exact_mean,
            "agrees": agrees,
            "rows": tidy_all(rows),
        },
    )


def _agrees(dealt: Mapping[int, int], possible: Mapping[int, int]) -> bool:
    """Tells whether every kind's exact share lies in its interval. The intervals hold together 95% of the time."""
    if not set(dealt) <= set(possible):
        return False
    deals = sum(dealt.values())
    all_hands = sum(possible.values())
    for kind, hands in possible.items():
        share = proportion(dealt.get(kind, 0), deals, bonferroni_z(len(possible)))
        if not share.low <= hands / all_hands <= share.high:
            return False
    return True


def _dealt_mean(job: JobResult) -> Estimate:
    measure_of = odds_of(job.game).measure_of
    dealt = job.histogram().items()
    mean = sum(measure_of(kind) * count for kind, count in dealt) / job.games
    mean_square = sum(measure_of(kind) ** 2 * count for kind, count in dealt) / job.games
    return unbounded_mean(job.games, mean, variance=max(mean_square - mean**2, 0))


def _odds_section(kinds: list[_Kind], measure: str, deals: int) -> Section:
    values = [kind.value for kind in kinds]
    curves = [
        Curve("exact", values, [exactly(kind.exact) for kind in kinds], style="bars"),
        Curve("simulated", values, [kind.simulated for kind in kinds], style="dots"),
    ]
    return Section(
        name="odds",
        title="How often each value is dealt",
        text=(
            "The exact odds count every possible hand. "
            f"The simulated ones count the last player's hand in {deals:,} deals."
        ),
        chart=LineChart(measure, "share of hands", [Panel("", curves)]),
        rows=[
            {measure: value, "possible hands": hands, "exact": f"{share:.3%}", "simulated": simulated}
            for value, hands, share, simulated in kinds
        ],
        in_terminal=True,
    )
