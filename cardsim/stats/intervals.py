"""Means of independent blocks, with 95% intervals."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Literal

Z = NormalDist().inv_cdf(0.975)
Unit = Literal["share", "points", "number"]


@dataclass(frozen=True)
class Estimate:
    """A figure and its interval. `points` is a difference between shares."""

    value: float
    low: float
    high: float
    unit: Unit = "share"
    is_exact: bool = False  # known by reasoning, not by counting

    @property
    def reach(self) -> float:
        """How far the interval goes from the figure, on its longer side."""
        return max(self.high - self.value, self.value - self.low)

    def shifted(self, by: float) -> "Estimate":
        return Estimate(self.value + by, self.low + by, self.high + by, "points", self.is_exact)

    def scaled(self, by: float, unit: Unit = "number") -> "Estimate":
        return Estimate(self.value * by, self.low * by, self.high * by, unit, self.is_exact)

    def __str__(self) -> str:
        scale = 1 if self.unit == "number" else 100
        reach = self.reach * scale
        digits = min(max(-math.floor(math.log10(reach / 2)), 0), 5) if 0 < reach < math.inf else 1
        if self.unit == "number" and all(end % 1 == 0 for end in (self.value, self.low, self.high)):
            digits = 0
        sign, suffix = "+" if self.unit == "points" else "", "%" if self.unit == "share" else ""
        value, low, high = (f"{end * scale:{sign},.{digits}f}" for end in (self.value, self.low, self.high))
        if self.is_exact:
            return f"{value}{suffix} (exact)"
        if reach == math.inf:
            return f"{value}{suffix} (too few games for an interval)"
        if self.value == self.low == 0 < self.high:
            return f"0{suffix} (at most {high}{suffix})"
        if min(self.high - self.value, self.value - self.low) <= 0.7 * self.reach:
            return f"{value}{suffix} ({low} to {high})"
        return f"{value}{suffix} ± {reach:,.{digits}f}"


def exactly(value: float, unit: Unit = "share") -> Estimate:
    return Estimate(value, value, value, unit, is_exact=True)


def _reach(variance: float, distance: float, count: int, z: float) -> float:
    """How far the true mean may lie towards a value `distance` away, which unseen blocks may take.

    It is Wilson's idea for any distribution: the variance is the one that holds at the interval's end.
    """
    if distance <= 0:
        return 0.0
    k, lean = z * z / count, distance - variance / distance
    return (k * lean + math.sqrt((k * lean) ** 2 + 4 * (1 + k) * k * variance)) / (2 * (1 + k))


def bounded_mean(
    count: int,
    mean: float,
    variance: float,
    step: float,
    span: tuple[float, float] = (0, 1),
    z: float = Z,
    deals: int = 0,
) -> Estimate:
    """The mean of values within `span`, of which `step` is the most that one game can change.

    On wins and losses it is Wilson's interval, and on many blocks the normal one. It is never narrower than
    the chance of an extreme deal that has not turned up yet; `deals` counts them, where a block has several.
    """

    def reach(room: float) -> float:
        likely = min(room, max(step, math.sqrt(variance)))
        return min(room, max(_reach(variance, likely, count, z), _reach(0, room, deals or count, z)))

    low, high = mean - reach(mean - span[0]), mean + reach(span[1] - mean)
    return Estimate(mean, max(low, span[0]), min(high, span[1]), "points" if span[0] < 0 else "share")


def open_mean(count: int, mean: float, variance: float) -> Estimate:
    """The mean of counts with no upper bound: Student's interval, its quantile by the Cornish-Fisher series."""
    if count < 4:
        return Estimate(mean, 0, math.inf, "number")
    free = count - 1
    t = Z + (Z**3 + Z) / (4 * free) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * free**2)
    t += (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / (384 * free**3)
    reach = t * math.sqrt(variance / free)
    return Estimate(mean, max(mean - reach, 0), mean + reach, "number")


def proportion(hits: int, count: int, z: float = Z) -> Estimate:
    share = hits / count
    return bounded_mean(count, share, share * (1 - share), 1, z=z)


def ratio_share(count: int, top: int, bottom: int, top_squares: int, bottom_squares: int, products: int) -> Estimate:
    """One sum as a share of another that varies too, by the delta method."""
    if bottom == 0:
        return Estimate(math.nan, 0, 1)
    residual = top_squares * bottom**2 - 2 * top * bottom * products + top**2 * bottom_squares
    return bounded_mean(count, top / bottom, residual * count / bottom**4, min(count / bottom, 1))


def independent_difference(a: Estimate, b: Estimate) -> Estimate:
    """`a - b` for estimates from separate games, by Newcombe's square-and-add."""
    value = a.value - b.value
    down, up = math.hypot(a.value - a.low, b.high - b.value), math.hypot(a.high - a.value, b.value - b.low)
    difference = Estimate(value, value - down, value + up, "points")
    return replace(difference, unit="number") if a.unit == "number" else difference


def quantile(counts: dict[int, int], level: float, independent: int) -> Estimate:
    """A quantile of a histogram, with the interval from order statistics."""
    total, reach = sum(counts.values()), Z * math.sqrt(level * (1 - level) / independent)

    def at(share: float) -> float:
        running = 0
        for value in sorted(counts):
            running += counts[value]
            if running >= share * total:
                return value
        return math.inf

    return Estimate(at(level), at(level - reach) if level > reach else 0, at(level + reach), "number")
