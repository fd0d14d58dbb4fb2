"""Single intervals agree with scipy and statsmodels, and cover a known truth 95 times in 100."""

import numpy as np
import pytest
from made_up_blocks import GAMES_PER_BLOCK, draw_blocks, seeded_generator, shares_of
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from cardsim.stats import intervals


def coverage(estimates, truth):
    """Returns the share of the intervals that hold the true value."""
    return np.mean([estimate.low <= truth <= estimate.high for estimate in estimates])


def repeated_win_shares(true_share, block_count):
    """Returns the estimates from 1,500 made-up runs of one candidate."""
    generator = seeded_generator()
    return [shares_of(draw_blocks(generator, [true_share], block_count)).interval(0) for _ in range(1500)]


@pytest.mark.parametrize(("hits", "count"), [(0, 100), (1, 100), (37, 100), (100, 100), (3, 7), (2500, 10_000)])
def test_wins_and_losses_get_wilsons_interval(hits, count):
    found = intervals.proportion(hits, count)
    expected = proportion_confint(hits, count, method="wilson")
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-12)


def test_no_wins_in_100_blocks_is_not_certainty():
    found = shares_of(np.zeros((100, 1))).interval(0)
    assert found.low == 0
    assert 0.03 < found.high < 0.04


@pytest.mark.parametrize("block_count", [4, 6, 30, 5000])
def test_counts_get_students_interval(block_count):
    counts = seeded_generator().poisson(50, block_count)
    found = intervals.unbounded_mean(block_count, counts.mean(), counts.var())
    expected = stats.ttest_1samp(counts, 0).confidence_interval()
    assert found.half_width == pytest.approx((expected.high - expected.low) / 2, rel=1e-9)


def test_a_difference_of_separate_shares_is_newcombes():
    found = intervals.independent_difference(intervals.proportion(56, 70), intervals.proportion(48, 80))
    expected = confint_proportions_2indep(56, 70, 48, 80, method="newcomb")
    assert (found.low, found.high) == pytest.approx(expected)


@pytest.mark.parametrize("block_count", [100, 2000])
def test_intervals_of_an_ordinary_share_cover_and_are_no_wider_than_they_need_be(block_count):
    true_share = 0.25
    estimates = repeated_win_shares(true_share, block_count)
    assert 0.935 <= coverage(estimates, true_share) < 0.965

    standard_error = np.sqrt(true_share * (1 - true_share) / GAMES_PER_BLOCK / block_count)
    needed_width = 2 * 1.96 * standard_error
    mean_width = np.mean([estimate.high - estimate.low for estimate in estimates])
    assert mean_width < 1.02 * needed_width


@pytest.mark.parametrize(("true_share", "block_count"), [(0.02, 400), (0.002, 300)])
def test_intervals_of_a_small_share_cover(true_share, block_count):
    assert coverage(repeated_win_shares(true_share, block_count), true_share) >= 0.935


def test_ratios_cover():
    generator = seeded_generator()
    block_count = 300

    def estimate_knocks_per_round():
        rounds = 1 + generator.poisson(6, block_count)
        # The chance to knock differs between blocks, and its mean is 0.3.
        knocks = generator.binomial(rounds, generator.beta(3, 7, block_count))
        return intervals.ratio_share(
            block_count,
            top=int(knocks.sum()),
            bottom=int(rounds.sum()),
            top_squares=int(knocks @ knocks),
            bottom_squares=int(rounds @ rounds),
            products=int(knocks @ rounds),
        )

    estimates = [estimate_knocks_per_round() for _ in range(2000)]
    assert 0.935 <= coverage(estimates, 0.3) <= 0.97


def test_quantiles_cover():
    generator = seeded_generator()

    def estimate_90th_percentile():
        values, counts = np.unique(generator.geometric(0.01, 2000), return_counts=True)
        histogram = dict(zip(values, counts, strict=True))
        return intervals.quantile(histogram, 0.9, samples=2000)

    estimates = [estimate_90th_percentile() for _ in range(500)]
    assert 0.935 <= coverage(estimates, stats.geom.ppf(0.9, 0.01)) <= 0.985


@pytest.mark.parametrize("level", [0.5, 0.9, 0.99])
def test_a_quantiles_exact_coverage_is_at_least_95_percent_for_any_number_of_samples(level):
    samples = np.array([*range(1, 700), 2000, 50_000])
    # Each value is its own rank, so the interval's ends tell which order statistics they are.
    found = [intervals.quantile(dict.fromkeys(range(1, each + 1), 1), level, each) for each in samples.tolist()]
    low, high = np.array([(each.low, each.high) for each in found]).T
    below = stats.binom(samples, level)
    assert all(below.cdf(high - 1) - below.cdf(low - 1) >= 0.95)
    # One rank less at either end would miss too often on that side.
    assert all(below.cdf(low) >= 0.025)
    assert all((high == np.inf) | (below.sf(high - 2) > 0.025))


def test_a_quantile_of_billions_of_games_has_an_interval():
    found = intervals.quantile({1: 5 * 10**9, 2: 5 * 10**9, 3: 10**9}, 0.5, samples=11 * 10**9)
    assert (found.low, found.value, found.high) == (2, 2, 2)
