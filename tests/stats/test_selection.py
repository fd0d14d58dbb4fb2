"""Comparisons of several candidates agree with the textbook methods, and hold together 95 times in 100."""

import numpy as np
import pytest
from made_up_blocks import draw_blocks, seeded_generator, shares_of
from scipy import stats

from cardsim.stats import selection
from cardsim.stats.selection import PairedShares

SIX_INDEPENDENT_CANDIDATES = PairedShares(blocks=10**6, means=np.zeros(6), covariance=np.eye(6), step=0.25)


def test_a_difference_is_the_paired_t_interval_on_many_blocks():
    blocks = draw_blocks(seeded_generator(), [0.25, 0.26], 50_000)
    found = shares_of(blocks).difference(0, 1)
    expected = stats.ttest_rel(blocks[:, 0], blocks[:, 1]).confidence_interval()
    assert (found.low, found.high) == pytest.approx(expected, abs=0.01 * found.half_width)


def test_all_pairs_of_independent_candidates_get_tukeys_intervals():
    tukeys_z = stats.studentized_range.ppf(0.95, 6, 10**5) / np.sqrt(2)
    assert SIX_INDEPENDENT_CANDIDATES.pairwise_z == pytest.approx(tukeys_z, abs=0.025)


def test_the_rivals_of_an_independent_candidate_get_dunnetts_intervals():
    # The five differences share one candidate, so any two have a correlation of one half.
    differences = stats.multivariate_normal(cov=(np.eye(5) + 1) / 2, seed=1)
    z = SIX_INDEPENDENT_CANDIDATES.rivals_z(0)
    assert differences.cdf(np.full(5, z)) == pytest.approx(0.95, abs=0.004)


def test_simultaneous_intervals_hold_together_and_the_best_is_among_those_that_could_be(monkeypatch):
    # Each of the 500 runs finds its quantiles anew. Fewer draws only make those a little less exact.
    few_draws = selection._normal_draws(5)[:, :4000]
    monkeypatch.setattr(selection, "_normal_draws", lambda candidates: few_draws)
    generator = seeded_generator()
    true_shares = np.array([0.2501, 0.25, 0.25, 0.25, 0.15])
    best = 0
    worst = 4

    def all_intervals_hold(shares):
        differences = shares.all_differences()
        return all(gap.low <= true_shares[a] - true_shares[b] <= gap.high for (a, b), gap in differences.items())

    def bounds_the_gain_over_the_worst(shares):
        upper_bound = max(gain.high for gain in shares.gains_over(worst).values())
        return upper_bound >= true_shares[best] - true_shares[worst]

    intervals_held = []
    gain_was_bounded = []
    contenders_by_run = []
    for _ in range(500):
        shares = shares_of(draw_blocks(generator, true_shares, 1500))
        intervals_held.append(all_intervals_hold(shares))
        gain_was_bounded.append(bounds_the_gain_over_the_worst(shares))
        contenders_by_run.append(shares.could_be_best())

    assert 0.93 <= np.mean(intervals_held) <= 0.98
    assert np.mean(gain_was_bounded) >= 0.93
    assert np.mean([best in contenders for contenders in contenders_by_run]) >= 0.93
    assert not any(worst in contenders for contenders in contenders_by_run)
