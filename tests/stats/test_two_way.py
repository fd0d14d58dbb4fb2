"""Reading a grid of shares, on made-up data whose truth is known."""

import numpy as np
from made_up_blocks import draw_blocks, seeded_generator, shares_of

from cardsim.stats.selection import best_compromise, spread_of_columns, transposed

GRID = [[0, 1, 2], [3, 4, 5]]
TRIALS = 200


def trials(true_shares, blocks):
    generator = seeded_generator()
    return [shares_of(draw_blocks(generator, np.array(true_shares), blocks)) for _ in range(TRIALS)]


def test_the_spread_covers_the_truth_in_both_directions():
    samples = trials([0.20, 0.25, 0.25, 0.22, 0.27, 0.27], blocks=1000)
    for grid, truth in ((GRID, 0.05), (transposed(GRID), 0.02)):
        spreads = [spread_of_columns(shares, grid) for shares in samples]
        assert np.mean([spread.low <= truth <= spread.high for spread in spreads]) >= 0.93
        assert np.mean([spread.low > 0 for spread in spreads]) > 0.8


def test_a_dependence_is_seldom_claimed_where_one_column_is_always_among_the_best():
    # This is the hardest case: each of the other columns ties with it in one row, and loses in the other.
    samples = trials([0.25, 0.25, 0.15, 0.25, 0.15, 0.25], blocks=1000)
    assert np.mean([best_compromise(shares, GRID).is_clearly_beaten for shares in samples]) <= 0.05


def test_a_real_dependence_is_found_and_its_cost_is_bounded():
    samples = trials([0.30, 0.26, 0.20, 0.20, 0.26, 0.30], blocks=2000)
    compromises = [best_compromise(shares, GRID) for shares in samples]
    assert all(compromise.is_clearly_beaten and compromise.column == 1 for compromise in compromises)
    assert np.mean([0.04 <= compromise.costs_at_most < 0.08 for compromise in compromises]) >= 0.95
