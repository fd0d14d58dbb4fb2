"""Compares several shares that were measured on the same blocks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import combinations
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.stats.estimate import Estimate, exactly
from cardsim.stats.intervals import Z_95, bounded_mean

_ERROR_DRAWS = 20_000
# Two candidates whose difference varies less than this play alike, and are left out of the joint error.
_NO_DEVIATION = 1e-7

# It lists candidates' numbers, with a row for each value of one parameter and a column for each value of the other.
Grid = Sequence[Sequence[int]]


def bonferroni_z(claims: int, sides: int = 2) -> float:
    """Returns the z at which so many claims all hold together at least 95% of the time."""
    return NormalDist().inv_cdf(1 - 0.05 / sides / max(claims, 1))


@lru_cache(maxsize=1)
def _normal_draws(candidates: int) -> NDArray[np.float64]:
    """Returns independent standard normal draws, with a row per candidate. Their seed is fixed."""
    return np.random.RandomState(0).standard_normal((candidates, _ERROR_DRAWS))


@dataclass(frozen=True)
class PairedShares:
    """The win shares of several candidates who met the same deals. Candidates are numbered from 0."""

    blocks: int
    means: NDArray[np.float64]
    covariance: NDArray[np.float64]  # of one block
    step: float  # the most that one game can change a block's share
    deals: int = 0  # the deals behind the means, where a block has several
    # `rivals_z` is slow, and a report asks for it again and again.
    _known_rivals_z: dict[int, float] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def leader(self) -> int:
        """The candidate with the highest mean."""
        return int(self.means.argmax())

    def averaged(self, groups: Sequence[Sequence[int]]) -> "PairedShares":
        """Returns a new candidate for each group of these, whose share is the group's mean."""
        weights = np.zeros((len(groups), len(self.means)))
        for number, group in enumerate(groups):
            np.add.at(weights[number], list(group), 1 / len(group))
        return replace(self, means=weights @ self.means, covariance=weights @ self.covariance @ weights.T)

    def among(self, candidates: Sequence[int]) -> "PairedShares":
        """Returns only these candidates, numbered anew."""
        return self.averaged([[candidate] for candidate in candidates])

    def interval(self, candidate: int, z: float = Z_95) -> Estimate:
        mean = float(self.means[candidate])
        variance = float(self.covariance[candidate, candidate])
        return bounded_mean(self.blocks, mean, variance, self.step, z=z, deals=self.deals)

    def difference(self, a: int, b: int, z: float = Z_95) -> Estimate:
        """Returns the share of `a` less that of `b`."""
        mean = float(self.means[a] - self.means[b])
        variance = float(self.difference_deviations[a, b]) ** 2
        return bounded_mean(self.blocks, mean, variance, self.step, span=(-1, 1), z=z, deals=self.deals)

    def all_differences(self) -> dict[tuple[int, int], Estimate]:
        """Returns every pair's difference. The intervals all hold together 95% of the time."""
        pairs = combinations(range(len(self.means)), 2)
        return {(a, b): self.difference(a, b, self.pairwise_z) for a, b in pairs}

    def gains_over(self, candidate: int) -> dict[int, Estimate]:
        """Returns each rival's gain over a candidate. The upper ends hold together 95% of the time, as do the lower."""
        z = self.rivals_z(candidate)
        rivals = [rival for rival in range(len(self.means)) if rival != candidate]
        return {rival: self.difference(rival, candidate, z) for rival in rivals}

    def could_be_best(self) -> list[int]:
        """Returns Gupta's subset: the candidates that no rival clearly beats. It holds the best 95% of the time."""
        candidates = range(len(self.means))
        # `rivals_z` is slow, and never above this z. So most candidates are ruled out without it.
        highest_z = bonferroni_z(len(candidates) - 1, sides=1)
        contenders = [each for each in candidates if not self._is_beaten(each, highest_z)]
        return [each for each in contenders if not self._is_beaten(each, self.rivals_z(each))]

    @cached_property
    def pairwise_z(self) -> float:
        """The 95% point of the largest standardised error among all pairs: Tukey's, for any covariance."""
        count = len(self.means)
        if count <= 2:
            return Z_95
        worst_errors = np.max([self._worst_errors(candidate) for candidate in range(count)], axis=0)
        pairs = count * (count - 1) // 2
        return float(np.clip(np.quantile(worst_errors, 0.95), Z_95, bonferroni_z(pairs)))

    def rivals_z(self, candidate: int) -> float:
        """Returns the 95% point of the most that any rival is overrated against a candidate: Dunnett's."""
        rivals = len(self.means) - 1
        one_rival_z = bonferroni_z(1, sides=1)
        if rivals <= 1:
            return one_rival_z
        if candidate not in self._known_rivals_z:
            z = np.quantile(self._worst_errors(candidate), 0.95)
            self._known_rivals_z[candidate] = float(np.clip(z, one_rival_z, bonferroni_z(rivals, sides=1)))
        return self._known_rivals_z[candidate]

    def _is_beaten(self, candidate: int, z: float) -> bool:
        ahead = [rival for rival in range(len(self.means)) if self.means[rival] > self.means[candidate]]
        return any(self.difference(rival, candidate, z).low > 0 for rival in ahead)

    @cached_property
    def difference_deviations(self) -> NDArray[np.float64]:
        """The standard deviation of each pair's difference in one block."""
        variances = np.diag(self.covariance)
        return np.sqrt(np.maximum(variances[:, None] + variances[None, :] - 2 * self.covariance, 0))

    @cached_property
    def _error_draws(self) -> NDArray[np.float64]:
        """Draws of the means' joint error, with a row per candidate."""
        # The symmetric root is unique, so every machine draws the same errors.
        values, vectors = np.linalg.eigh(self.covariance)
        root = (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T
        draws: NDArray[np.float64] = np.einsum("ij,jk->ik", root, _normal_draws(len(root)))
        return draws

    def _worst_errors(self, candidate: int) -> NDArray[np.float64]:
        """Returns for each draw the most that any rival is overrated against a candidate, in standard errors."""
        deviations = self.difference_deviations[candidate]
        deviations = np.where(deviations > _NO_DEVIATION, deviations, np.inf)
        errors = (self._error_draws - self._error_draws[candidate]) / deviations[:, None]
        worst: NDArray[np.float64] = errors.max(axis=0)
        return worst


def largest_gain(gains: Collection[Estimate]) -> Estimate:
    """Returns the largest of some gains whose intervals hold together, or 0 if all are losses."""
    return Estimate(
        value=max(0.0, *(gain.value for gain in gains)),
        low=max(0.0, *(gain.low for gain in gains)),
        high=max(0.0, *(gain.high for gain in gains)),
        unit="points",
    )


# A grid of shares: how much each of its two parameters matters, and whether they interact


class Compromise(NamedTuple):
    """The column that does best if one column must serve in every row."""

    column: int
    costs_at_most: float  # in its worst row, against that row's best. It is a 95% bound.
    is_clearly_beaten: bool  # whether every column is clearly beaten in some row, so that the best depends on the row


def transposed(grid: Grid) -> Grid:
    return list(zip(*grid, strict=True))


def spread_of_columns(shares: PairedShares, grid: Grid) -> Estimate:
    """Returns the best column's share less the worst's, each averaged over the rows.

    Rows or columns that are the same candidates count once.
    """
    columns = shares.averaged(_distinct(transposed(_distinct(grid))))
    gaps = [gap if gap.value >= 0 else -gap for gap in columns.all_differences().values()]
    return largest_gain(gaps) if gaps else exactly(0.0, "points")


def best_compromise(shares: PairedShares, grid: Grid) -> Compromise:
    """Sets each column against the best of each row, with bounds that hold for all rows together (Hsu's method)."""
    rows = _distinct(grid)
    z = bonferroni_z(sum(len(set(row)) - 1 for row in rows), sides=1)

    def losses(column: int) -> list[Estimate]:
        pairs = {(rival, row[column]) for row in rows for rival in row if rival != row[column]}
        return [exactly(0.0, "points"), *(shares.difference(rival, own, z) for rival, own in pairs)]

    by_column = [losses(column) for column in range(len(rows[0]))]
    worst_cases = [max(loss.high for loss in column) for column in by_column]
    is_each_beaten = all(any(loss.low > 0 for loss in column) for column in by_column)
    return Compromise(worst_cases.index(min(worst_cases)), min(worst_cases), is_each_beaten)


def _distinct(grid: Grid) -> Grid:
    return list(dict.fromkeys(tuple(row) for row in grid))
