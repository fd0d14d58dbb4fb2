"""Makes up win shares whose true values are known, for the tests of the statistics."""

import numpy as np

from cardsim.stats.selection import PairedShares

GAMES_PER_BLOCK = 4
# How often a candidate has the same luck in a game as the others, as happens on a shared deal.
CHANCE_OF_SHARED_LUCK = 0.7


def seeded_generator():
    """Returns a new random generator that always gives the same numbers."""
    return np.random.default_rng(7)


def draw_blocks(generator, true_shares, count):
    """Returns the share of games won, with a row per block and a column per candidate."""
    shape = (count, GAMES_PER_BLOCK, len(true_shares))
    is_shared = generator.random(shape) < CHANCE_OF_SHARED_LUCK
    shared_luck = generator.random((count, GAMES_PER_BLOCK, 1))
    own_luck = generator.random(shape)
    has_won = np.where(is_shared, shared_luck, own_luck) < true_shares
    return has_won.mean(axis=1)


def shares_of(blocks):
    """Returns the summary that cardsim would make of these blocks."""
    return PairedShares(
        blocks=len(blocks),
        means=blocks.mean(axis=0),
        covariance=np.atleast_2d(np.cov(blocks.T, bias=True)),
        step=1 / GAMES_PER_BLOCK,
    )
