"""The statistics as statistics: on made-up data whose truth is known, and against scipy and statsmodels."""

import numpy as np
import pytest
from scipy import optimize, stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import cardsim
from cardsim.stats import equilibria, intervals, stopping
from cardsim.stats.estimate import Estimate, exactly
from cardsim.stats.selection import PairedShares


@pytest.fixture
def random():
    return np.random.default_rng(7)


def blocks(random, truths, count):
    """PairedShares of four games a block, in which half of the luck is common to all candidates."""
    shape = (count, 4, len(truths))
    luck = np.where(random.random(shape) < 0.7, random.random((count, 4, 1)), random.random(shape))
    return (luck < truths).mean(axis=1)


def shares_of(data):
    return PairedShares(len(data), data.mean(axis=0), np.atleast_2d(np.cov(data.T, bias=True)), 0.25)


@pytest.mark.parametrize(("hits", "count"), [(0, 100), (1, 100), (37, 100), (100, 100), (3, 7), (2500, 10_000)])
def test_wins_and_losses_get_wilsons_interval(hits, count):
    found = intervals.proportion(hits, count)
    assert (found.low, found.high) == pytest.approx(proportion_confint(hits, count, method="wilson"), abs=1e-12)


def test_no_wins_in_100_blocks_is_not_certainty():
    found = shares_of(np.zeros((100, 1))).interval(0)
    assert found.low == 0 and 0.03 < found.high < 0.04


@pytest.mark.parametrize("count", [4, 6, 30, 5000])
def test_counts_get_students_interval(random, count):
    data = random.poisson(50, count)
    found, theirs = (
        intervals.unbounded_mean(count, data.mean(), data.var()),
        stats.ttest_1samp(data, 0).confidence_interval(),
    )
    assert found.half_width == pytest.approx((theirs.high - theirs.low) / 2, rel=1e-9)


def test_a_difference_is_the_paired_t_interval_on_many_blocks(random):
    data = blocks(random, [0.25, 0.26], 50_000)
    found, theirs = shares_of(data).difference(0, 1), stats.ttest_rel(*data.T).confidence_interval()
    assert (found.low, found.high) == pytest.approx(theirs, abs=0.01 * found.half_width)


def test_a_difference_of_separate_shares_is_newcombes():
    found = intervals.independent_difference(intervals.proportion(56, 70), intervals.proportion(48, 80))
    assert (found.low, found.high) == pytest.approx(confint_proportions_2indep(56, 70, 48, 80, method="newcomb"))


@pytest.mark.parametrize(("truth", "count"), [(0.25, 100), (0.25, 2000), (0.02, 400), (0.002, 300)])
def test_intervals_cover_and_are_no_wider_than_they_need_be(random, truth, count):
    found = [shares_of(blocks(random, [truth], count)).interval(0) for _ in range(1500)]
    covered = np.mean([each.low <= truth <= each.high for each in found])
    assert covered >= 0.935
    if truth == 0.25:
        needed = 2 * 1.96 * np.sqrt(truth * (1 - truth) / 4 / count)
        assert covered < 0.965 and np.mean([each.high - each.low for each in found]) < 1.02 * needed


def test_ratios_cover(random):
    def covers():
        rounds = 1 + random.poisson(6, 300)
        knocks = random.binomial(rounds, random.beta(3, 7, 300))
        sums = (knocks, rounds, knocks**2, rounds**2, knocks * rounds)
        found = intervals.ratio_share(300, *(int(each.sum()) for each in sums))
        return found.low <= 0.3 <= found.high

    assert 0.935 <= np.mean([covers() for _ in range(2000)]) <= 0.97


def test_quantiles_cover(random):
    def covers():
        values, counts = np.unique(random.geometric(0.01, 2000), return_counts=True)
        found = intervals.quantile(dict(zip(values, counts, strict=True)), 0.9, 2000)
        return found.low <= stats.geom.ppf(0.9, 0.01) <= found.high

    assert 0.935 <= np.mean([covers() for _ in range(500)]) <= 0.985


def test_simultaneous_intervals_are_tukeys_and_dunnetts_for_independent_candidates():
    shares = PairedShares(10**6, np.zeros(6), np.eye(6), 0.25)
    assert shares.pairwise_z == pytest.approx(stats.studentized_range.ppf(0.95, 6, 10**5) / np.sqrt(2), abs=0.025)
    rivals = stats.multivariate_normal(cov=(np.eye(5) + 1) / 2, seed=1)
    assert rivals.cdf(np.full(5, shares.rivals_z(0))) == pytest.approx(0.95, abs=0.004)


def test_simultaneous_intervals_hold_together_and_the_best_is_in_the_set(random):
    truths = np.array([0.2501, 0.25, 0.25, 0.25, 0.15])
    held, kept, bounded, dropped = [], [], [], []
    for _ in range(500):
        shares = shares_of(blocks(random, truths, 1500))
        held.append(
            all(gap.low <= truths[a] - truths[b] <= gap.high for (a, b), gap in shares.all_differences().items())
        )
        best = shares.could_be_best()
        kept.append(0 in best)
        dropped.append(4 not in best)
        bounded.append(max(gain.high for gain in shares.gains_over(4).values()) >= truths[0] - truths[4])
    assert 0.93 <= np.mean(held) <= 0.98
    assert np.mean(kept) >= 0.93 and np.mean(bounded) >= 0.93 and all(dropped)


def test_stopping_by_precision_keeps_false_verdicts_to_one_in_twenty(random):
    def run():
        data, stop = np.zeros((0, 2)), stopping.FIRST_LOOK
        while stop:
            data = np.vstack([data, blocks(random, [0.25, 0.25], stop - len(data))])
            gap = shares_of(data).difference(0, 1)
            stop = stopping.next_look(stop, gap.half_width, 0.01, 10**6)
        assert gap.half_width <= 0.01
        return gap.low > 0 or gap.high < 0

    runs = 3000
    assert stats.binomtest(sum(run() for _ in range(runs)), runs, 0.05, alternative="greater").pvalue > 0.05


def test_the_games_that_would_settle_it_do_so_four_times_in_five(random):
    spread = np.diff(blocks(random, [0.26, 0.25], 100_000)).std()
    reach = 1.96 * spread / np.sqrt(1000)
    needed = stopping.games_to_settle(1000, Estimate(0.01, 0.01 - reach, 0.01 + reach), 1.96)
    settled = [shares_of(blocks(random, [0.26, 0.25], needed)).difference(0, 1).low > 0 for _ in range(400)]
    assert 0.72 <= np.mean(settled) <= 0.88


def test_the_engines_intervals_match_the_spread_between_seeds():
    runs = [
        cardsim.compare("trettien", ["threshold:knock=27", "threshold:knock=28"], games=40_000, seed=seed).as_json()
        for seed in range(1000, 1150)
    ]
    for figure, rows in (
        ("difference", [run["differences"][0] for run in runs]),
        ("win_share", [run["entrants"][0] for run in runs]),
    ):
        claimed = np.mean([row["high"] - row["low"] for row in rows]) / (2 * 1.96)
        assert claimed == pytest.approx(np.std([row[figure] for row in rows]), rel=0.2)


def test_rock_paper_scissors_has_a_cycle_and_a_mixture():
    payoff = np.array([[0, -1, 2], [1, 0, -3], [-2, 3, 0]])
    assert equilibria.best_reply_cycle(payoff, 0) == [0, 1, 2]
    assert equilibria.symmetric_mixture(payoff) == pytest.approx([1 / 2, 1 / 3, 1 / 6])


def test_mixtures_agree_with_linear_programming(random):
    for _ in range(20):
        noise = random.normal(size=(6, 6))
        payoff = noise - noise.T
        solved = optimize.linprog(np.zeros(6), A_ub=payoff, b_ub=np.zeros(6), A_eq=np.ones((1, 6)), b_eq=[1])
        assert equilibria.symmetric_mixture(payoff) == pytest.approx(solved.x, abs=1e-6)


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        (Estimate(0.2612, 0.2601, 0.2623), "26.12% ± 0.11"),
        (Estimate(-0.004, -0.007, -0.001, "points"), "-0.4 ± 0.3"),
        (Estimate(0, 0, 0.0015), "0% (at most 0.15%)"),
        (Estimate(54, 54, 55, "number"), "54 (54 to 55)"),
        (exactly(0.25), "25.0% (exact)"),
    ],
)
def test_figures_are_shown_to_the_digits_that_they_have(estimate, text):
    assert str(estimate) == text
