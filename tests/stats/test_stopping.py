"""Choosing how long to play keeps the promised error rates."""

import numpy as np
from made_up_blocks import draw_blocks, seeded_generator, shares_of
from scipy import stats

from cardsim.stats import intervals
from cardsim.stats.estimate import Estimate


def compare_equals_until(precision, generator):
    """Plays two equal candidates until the stopping rule ends the run, and returns their difference."""
    blocks = np.zeros((0, 2))
    next_look = intervals.FIRST_LOOK
    while next_look is not None:
        new_blocks = draw_blocks(generator, [0.25, 0.25], next_look - len(blocks))
        blocks = np.vstack([blocks, new_blocks])
        difference = shares_of(blocks).difference(0, 1)
        next_look = intervals.next_look(len(blocks), difference.half_width, precision, cap=10**6)
    assert len(blocks) > intervals.FIRST_LOOK, "It must look more than once, or the test shows nothing."
    return difference


def test_stopping_by_precision_keeps_false_verdicts_to_one_in_twenty():
    generator = seeded_generator()
    differences = [compare_equals_until(0.015, generator) for _ in range(3000)]
    assert all(difference.half_width <= 0.015 for difference in differences)

    false_verdicts = sum(difference.low > 0 or difference.high < 0 for difference in differences)
    assert stats.binomtest(false_verdicts, len(differences), 0.05, alternative="greater").pvalue > 0.05


def test_the_games_that_would_settle_it_do_so_four_times_in_five():
    generator = seeded_generator()
    true_shares = [0.26, 0.25]
    deviation = np.diff(draw_blocks(generator, true_shares, 100_000)).std()
    half_width = 1.96 * deviation / np.sqrt(1000)
    after_1000_blocks = Estimate(0.01, 0.01 - half_width, 0.01 + half_width)

    needed = intervals.games_to_settle(1000, after_1000_blocks, z=1.96)
    differences = [shares_of(draw_blocks(generator, true_shares, needed)).difference(0, 1) for _ in range(400)]
    assert 0.72 <= np.mean([difference.low > 0 for difference in differences]) <= 0.88
