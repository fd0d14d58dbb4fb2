"""Reads a grid of paired shares: how much each of its two parameters matters, and whether they interact.

A grid lists candidates' numbers, with a row for each value of one parameter and a column for each value of the other.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cardsim.stats.estimate import Estimate, exactly
from cardsim.stats.selection import PairedShares, bonferroni_z

Grid = Sequence[Sequence[int]]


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
    if not gaps:
        return exactly(0.0, "points")
    return Estimate(
        value=max(gap.value for gap in gaps),
        low=max(0.0, *(gap.low for gap in gaps)),
        high=max(gap.high for gap in gaps),
        unit="points",
    )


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
