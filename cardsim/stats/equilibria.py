"""Finds where a table of players settles. `payoff[i, j]` is what strategy i wins against a field that plays j."""

from fractions import Fraction
from itertools import chain, combinations, islice

import numpy as np
from numpy.typing import NDArray

_MAX_SUPPORTS = 20_000
_ROUNDING = 1e-12
_PAYOFF_STEPS = 2**32  # far finer than any win share is known


def best_reply_cycle(payoff: NDArray[np.float64], start: int) -> list[int]:
    """Follows best replies from `start`. Returns the strategy where they end, or the cycle that they go round."""
    path = [start]
    while True:
        reply = int(np.argmax(payoff[:, path[-1]]))
        if reply in path:
            return path[path.index(reply) :]
        path.append(reply)


def symmetric_mixture(payoff: NDArray[np.float64]) -> NDArray[np.float64]:
    """Returns a mixture of fields against which no strategy does better than the mixture's own members.

    It tries the smallest supports first, since a mixture of few is the easiest to read. After 20,000 it takes whichever
    the method of Lemke and Howson leads to.
    """
    strategies = len(payoff)
    supports = chain.from_iterable(combinations(range(strategies), size) for size in range(1, strategies + 1))
    for support in islice(supports, _MAX_SUPPORTS):
        mixture = _equilibrium_on(payoff, list(support))
        if mixture is not None:
            return mixture
    return lemke_howson(payoff)


def lemke_howson(payoff: NDArray[np.float64]) -> NDArray[np.float64]:
    """Returns a symmetric equilibrium. It always finds one, since it pivots on exact integers and breaks all ties.

    It solves `slacks + payoff @ weights = 1`, in which no strategy may have both a slack and a weight.
    """
    strategies = len(payoff)
    positive_payoff = np.rint((payoff - payoff.min() + 1) * _PAYOFF_STEPS).astype(np.int64)
    # The columns are the right side, the slacks and the weights. Each row solves for one of them.
    tableau = np.hstack([np.ones((strategies, 1), np.int64), np.eye(strategies, dtype=np.int64), positive_payoff])
    tableau = tableau.astype(object)
    first_slack = 1
    first_weight = 1 + strategies
    solved_for = list(range(first_slack, first_weight))

    entering = first_weight
    last_pivot = 1
    while True:
        row = _leaving_row(tableau[:, :first_weight], tableau[:, entering])
        pivot = tableau[row, entering]
        others = np.arange(strategies) != row
        without_entering = tableau[others] * pivot - np.outer(tableau[others, entering], tableau[row])
        tableau[others] = without_entering // last_pivot  # which always divides it, and keeps the numbers small
        last_pivot = pivot
        leaving = solved_for[row]
        solved_for[row] = entering
        if leaving in (first_slack, first_weight):
            break
        # A strategy that has lost its slack may now get weight, and the other way round.
        entering = leaving + strategies if leaving < first_weight else leaving - strategies

    values = dict(zip(solved_for, tableau[:, 0], strict=True))
    weights = [values.get(first_weight + strategy, 0) for strategy in range(strategies)]
    return np.array([weight / sum(weights) for weight in weights])


def _leaving_row(right_side_and_slacks: NDArray[np.object_], column: NDArray[np.object_]) -> int:
    """Returns the row that first limits the column's variable. The slacks break ties, so that no path can circle."""
    rows = [row for row, entry in enumerate(column) if entry > 0]
    for numerators in right_side_and_slacks.T:
        ratios = {row: Fraction(numerators[row], column[row]) for row in rows}
        lowest = min(ratios.values())
        rows = [row for row in rows if ratios[row] == lowest]
        if len(rows) == 1:
            break
    return rows[0]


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
