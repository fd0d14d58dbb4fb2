"""Finds where a table of players settles. `payoff[i, j]` is what strategy i wins against a field that plays j."""

from itertools import chain, combinations, islice

import numpy as np
from numpy.typing import NDArray

_MAX_SUPPORTS = 20_000
_ROUNDING = 1e-12


def best_reply_cycle(payoff: NDArray[np.float64], start: int) -> list[int]:
    """Follows best replies from `start`. Returns the strategy where they end, or the cycle that they go round."""
    path = [start]
    while True:
        reply = int(np.argmax(payoff[:, path[-1]]))
        if reply in path:
            return path[path.index(reply) :]
        path.append(reply)


def symmetric_mixture(payoff: NDArray[np.float64]) -> NDArray[np.float64] | None:
    """Returns a mixture of fields against which no strategy does better than the mixture's own members.

    The method is support enumeration, smallest supports first. It gives up and returns None after 20,000.
    """
    strategies = len(payoff)
    supports = chain.from_iterable(combinations(range(strategies), size) for size in range(1, strategies + 1))
    for support in islice(supports, _MAX_SUPPORTS):
        mixture = _equilibrium_on(payoff, list(support))
        if mixture is not None:
            return mixture
    return None


def _equilibrium_on(payoff: NDArray[np.float64], support: list[int]) -> NDArray[np.float64] | None:
    """Returns the equilibrium that mixes exactly these strategies, if there is one."""
    size = len(support)
    # The unknowns are the weights and a value. Every member wins that value, and the weights add up to 1.
    equal_payoffs = [payoff[np.ix_(support, support)], -np.ones((size, 1))]
    total_weight = [np.ones(size), np.zeros(1)]
    right_side = np.append(np.zeros(size), 1)
    try:
        *weights, value = np.linalg.solve(np.block([equal_payoffs, total_weight]), right_side)
    except np.linalg.LinAlgError:
        return None

    mixture = np.zeros(len(payoff))
    mixture[support] = weights
    has_no_better_reply = (payoff @ mixture).max() <= value + _ROUNDING
    return mixture if min(weights) > 0 and has_no_better_reply else None
