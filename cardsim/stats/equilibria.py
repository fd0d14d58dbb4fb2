"""Where a table of players settles. `payoff[i, j]` is what strategy i wins against a field that plays j."""

from itertools import combinations, count, islice
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]
_MAX_SUPPORTS = 20_000


def best_reply_cycle(payoff: Array, start: int) -> list[int]:
    """Where following best replies ends up: one strategy, or a cycle of them."""
    path = [start]
    while (reply := int(np.argmax(payoff[:, path[-1]]))) not in path:
        path.append(reply)
    return path[path.index(reply) :]


def symmetric_mixture(payoff: Array) -> Array | None:
    """A mixture of fields against which no strategy does better than its own members, with the fewest members.

    None if the first 20,000 supports that are tried hold none.
    """
    size = len(payoff)
    by_size = (combinations(range(size), members) for members in islice(count(1), size))
    for support in islice((list(each) for group in by_size for each in group), _MAX_SUPPORTS):
        members = len(support)
        system = np.block([[payoff[np.ix_(support, support)], -np.ones((members, 1))], [np.ones(members), 0]])
        try:
            *weights, value = np.linalg.solve(system, np.eye(members + 1)[-1])
        except np.linalg.LinAlgError:
            continue
        mixture = np.zeros(size)
        mixture[support] = weights
        if min(weights) > 0 and (payoff @ mixture).max() <= value + 1e-12:
            return mixture
    return None
