"""Draws the opponents' hands together, each by its own weights, so that no card is in two of them.

It uses the Metropolis-Hastings algorithm. A step draws a new hand for one opponent. Whoever held its cards gets the
old hand's cards in their place, and the step is kept by how well those others then fit.
"""

from typing import NamedTuple

import numpy as np

from cardsim.compiled.bits import count_bits, lowest_bit, nth_bit, without_lowest_bit
from cardsim.compiled.datatypes import Doubles, Key, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import child, draw_below, uniform
from cardsim.core.belief import BLOCKS
from cardsim.games.thirty_one.play.hands import all_hands, number_of

# A sweep has a step for each pair of opponents, since they get ever more in each other's way. Each gives a sample.
_BURN_IN_SWEEPS = 40


class _Tables(NamedTuple):
    """All but `all_hands` have a row for each opponent."""

    all_hands: Longs
    weights: Doubles
    running_weights: Doubles


def draw_hands(weights: Doubles, first_hands: Longs, count: int, key: Key) -> Longs:
    """Returns a row of hands for each sample, from BLOCKS chains. Those start from any hands that are possible."""
    tables = _Tables(all_hands(), weights, weights.cumsum(axis=1))
    samples = np.zeros((BLOCKS, count // BLOCKS, len(weights)), np.int64)
    _run_chains(tables, np.tile(first_hands, (BLOCKS, 1)), np.zeros_like(first_hands), key, samples)
    return samples.reshape(count, -1)


@kernel
def _run_chains(tables: _Tables, chains: Longs, trial: Longs, key: Key, samples: Longs) -> None:
    _, samples_per_chain, opponents = samples.shape
    for chain in range(len(chains)):
        hands = chains[chain]
        step = 0
        for sample in range(samples_per_chain):
            for _ in range(opponents**2 * (1 if sample else _BURN_IN_SWEEPS)):
                _try_new_hand(tables, hands, trial, step % opponents, child(child(key, chain), step))
                step += 1
            for opponent in range(opponents):
                samples[chain, sample, opponent] = hands[opponent]


@inline
def _try_new_hand(tables: _Tables, hands: Longs, trial: Longs, drawer: int, key: Key) -> None:
    new_hand = tables.all_hands[_draw_number(tables.running_weights[drawer], uniform(child(key, 0)))]
    for opponent in range(len(hands)):
        trial[opponent] = hands[opponent]
    coming = new_hand & ~hands[drawer]
    going = hands[drawer] & ~new_hand
    bits = child(key, 1)
    while coming:
        skip, bits = draw_below(bits, count_bits(going))
        card_coming = 1 << lowest_bit(coming)
        card_going = 1 << nth_bit(going, skip)
        for opponent in range(len(hands)):
            if trial[opponent] & card_coming:
                trial[opponent] ^= card_coming | card_going
        coming = without_lowest_bit(coming)
        going ^= card_going

    # The drawer's own weight cancels against the chance of the draw.
    old_weight = 1.0
    new_weight = 1.0
    for opponent in range(len(hands)):
        if trial[opponent] != hands[opponent]:
            old_weight *= tables.weights[opponent, number_of(hands[opponent])]
            new_weight *= tables.weights[opponent, number_of(trial[opponent])]
    if new_weight >= old_weight * uniform(child(key, 2)):
        trial[drawer] = new_hand
        for opponent in range(len(hands)):
            hands[opponent] = trial[opponent]


@inline
def _draw_number(running_weights: Doubles, lot: float) -> int:
    """Returns the first number whose running weight passes this part of the whole."""
    wanted = lot * running_weights[len(running_weights) - 1]
    low = 0
    high = len(running_weights) - 1
    while low < high:
        middle = (low + high) // 2
        if running_weights[middle] > wanted:
            high = middle
        else:
            low = middle + 1
    return low
