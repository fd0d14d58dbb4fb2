"""Comparing several means that were measured on the same blocks."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from statistics import NormalDist
from typing import Any

import numpy as np

from cardsim.stats.intervals import Estimate, Z, bounded_mean

Array = np.ndarray[Any, Any]
_DRAWS = 20_000
_NORMAL = NormalDist()


def bonferroni(claims: int, sides: int = 2) -> float:
    return _NORMAL.inv_cdf(1 - 0.05 / sides / max(claims, 1))


@dataclass(frozen=True)
class Shares:
    """Shares from 0 to 1: their means over `blocks` shared blocks, and the covariance of one block."""

    blocks: int
    means: Array
    covariance: Array
    step: float  # the most that one game can change a block's share
    independent: int = 0  # the deals behind the means, where a block has several of its own

    def interval(self, which: int, z: float = Z) -> Estimate:
        return bounded_mean(
            self.blocks,
            float(self.means[which]),
            float(self.covariance[which, which]),
            self.step,
            z=z,
            deals=self.independent,
        )

    def difference(self, a: int, b: int, z: float = Z) -> Estimate:
        mean = float(self.means[a] - self.means[b])
        return bounded_mean(self.blocks, mean, float(self._spreads[a, b]) ** 2, self.step, (-1, 1), z, self.independent)

    def all_differences(self) -> dict[tuple[int, int], Estimate]:
        """Every pair's difference, in intervals that all hold together 95% of the time."""
        return {pair: self.difference(*pair, self.pairwise_z) for pair in combinations(range(len(self.means)), 2)}

    @cached_property
    def pairwise_z(self) -> float:
        """The 95% point of the largest standardised error among the pairs: Tukey's, for any covariance."""
        count = len(self.means)
        if count <= 2:
            return Z
        worst = np.max([self._worst_error(which) for which in range(count)], axis=0)
        return float(np.clip(np.quantile(worst, 0.95), Z, bonferroni(count * (count - 1) // 2)))

    def rivals_z(self, which: int) -> float:
        """The 95% point of the most that any rival is overrated against one candidate."""
        rivals = len(self.means) - 1
        if rivals <= 1:
            return bonferroni(1, 1)
        return float(np.clip(np.quantile(self._worst_error(which), 0.95), bonferroni(1, 1), bonferroni(rivals, 1)))

    def could_be_best(self) -> list[int]:
        """Gupta's subset: those that no rival clearly beats. It holds the true best 95% of the time."""
        everyone = range(len(self.means))

        def is_beaten(which: int, z: float) -> bool:
            ahead = (rival for rival in everyone if self.means[rival] > self.means[which])
            return any(self.difference(rival, which, z).low > 0 for rival in ahead)

        surely = bonferroni(len(everyone) - 1, 1)
        return [each for each in everyone if not (is_beaten(each, surely) or is_beaten(each, self.rivals_z(each)))]

    def gains_over(self, which: int) -> dict[int, Estimate]:
        """Each rival's gain over one candidate. The upper ends hold together 95% of the time, as do the lower."""
        z = self.rivals_z(which)
        return {rival: self.difference(rival, which, z) for rival in range(len(self.means)) if rival != which}

    @cached_property
    def _spreads(self) -> Array:
        own = np.diag(self.covariance)
        return np.sqrt(np.maximum(own[:, None] + own[None, :] - 2 * self.covariance, 0))

    @cached_property
    def _errors(self) -> Array:
        """Draws of the means' joint error. The symmetric root is unique, so every machine draws the same."""
        values, vectors = np.linalg.eigh(self.covariance)
        root = (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T
        return np.einsum("ij,jk->ik", root, np.random.RandomState(0).standard_normal((len(root), _DRAWS)))

    def _worst_error(self, which: int) -> Array:
        spreads = np.where(self._spreads[which] > 1e-7, self._spreads[which], np.inf)
        return ((self._errors - self._errors[which]) / spreads[:, None]).max(axis=0)
