"""A figure with its interval, and how it is shown."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

# "points" is a difference between two shares.
Unit = Literal["share", "points", "number"]

_MOST_DECIMALS = 5
# An interval is shown by its two ends, and not with ±, if its shorter side is at most this part of its longer.
_LOPSIDED = 0.7


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float
    unit: Unit = "share"
    is_exact: bool = False  # known by reasoning, not by counting

    @property
    def half_width(self) -> float:
        """How far the interval goes from the figure, on its longer side."""
        return max(self.high - self.value, self.value - self.low)

    @property
    def scale(self) -> int:
        """What the figure is multiplied by when it is shown."""
        return 1 if self.unit == "number" else 100

    def over(self, par: float) -> "Estimate":
        """Returns this share less `par`, in points."""
        return Estimate(self.value - par, self.low - par, self.high - par, "points", self.is_exact)

    def times(self, factor: float) -> "Estimate":
        """Returns this figure multiplied by a positive factor, as a plain number."""
        return Estimate(self.value * factor, self.low * factor, self.high * factor, "number", self.is_exact)

    @property
    def is_lopsided(self) -> bool:
        """Whether ± would give a wrong idea of its interval, so that it must be shown by its two ends."""
        if self.is_exact or self._is_upper_bound or not 0 < self.half_width < math.inf:
            return False
        shorter_side = min(self.high - self.value, self.value - self.low)
        is_cut_off_at_zero = self.low == 0 and self.unit == "points"
        return shorter_side <= _LOPSIDED * self.half_width or is_cut_off_at_zero

    @property
    def _is_upper_bound(self) -> bool:
        return self.value == self.low == 0 < self.high

    def unsigned(self) -> str:
        """Returns the text of a gain without its plus signs, for a sentence whose words tell the direction."""
        return self.as_text(by_ends=self.is_lopsided, with_plus=False)

    def __neg__(self) -> "Estimate":
        return Estimate(-self.value, -self.high, -self.low, self.unit, self.is_exact)

    def __str__(self) -> str:
        return self.as_text(by_ends=self.is_lopsided)

    def as_text(self, by_ends: bool, with_plus: bool = True) -> str:
        """Returns the figure with its interval: by the two ends, or else as ± the longer side."""
        half_width = self.half_width * self.scale
        decimals = self._decimals(half_width)
        sign = "+" if with_plus and self.unit == "points" else ""
        percent = "%" if self.unit == "share" else ""
        value, low, high = (_rounded(end * self.scale, decimals, sign) for end in (self.value, self.low, self.high))

        if self.is_exact:
            return f"{value}{percent} (exact)"
        if half_width == math.inf:
            return f"{value}{percent} (too few games for an interval)"
        if self._is_upper_bound:
            return f"0{percent} (at most {high}{percent})"
        if by_ends:
            return f"{value}{percent} ({low} to {high})"
        return f"{value}{percent} ± {half_width:,.{decimals}f}"

    def _decimals(self, half_width: float) -> int:
        """Returns enough decimals to show the half-width as a number from 2 to 20 in the last place."""
        if self.unit == "number" and all(end % 1 == 0 for end in (self.value, self.low, self.high)):
            return 0
        if not 0 < half_width < math.inf:
            return 1
        decimals = -math.floor(math.log10(half_width / 2))
        return min(max(decimals, 0), _MOST_DECIMALS)


def _rounded(number: float, decimals: int, sign: str) -> str:
    """Returns a number as text. One that rounds to zero has no sign."""
    if round(number, decimals) == 0:
        return f"{0:.{decimals}f}"
    return f"{number:{sign},.{decimals}f}"


def in_one_form(estimates: Sequence[Estimate], with_plus: bool = True) -> list[str]:
    """Returns the texts of figures that share a sentence or a column. If one is lopsided, all show their two ends."""
    by_ends = any(estimate.is_lopsided for estimate in estimates)
    return [estimate.as_text(by_ends, with_plus) for estimate in estimates]


def exactly(value: float, unit: Unit = "share") -> Estimate:
    """Returns a figure that is known without any games."""
    return Estimate(value, value, value, unit, is_exact=True)


def divide_rounding_up(dividend: int, divisor: int) -> int:
    """Returns the quotient rounded up. Unlike `math.ceil`, it is exact for numbers of any size."""
    return (dividend + divisor - 1) // divisor
