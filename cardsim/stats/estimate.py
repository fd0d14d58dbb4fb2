"""A figure with its interval, and how it is shown."""

import math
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

    def unsigned(self) -> str:
        """Returns the text of a gain without its plus signs, for a sentence whose words tell the direction."""
        return str(self).replace("+", "")

    def __neg__(self) -> "Estimate":
        return Estimate(-self.value, -self.high, -self.low, self.unit, self.is_exact)

    def __str__(self) -> str:
        scale = self.scale
        half_width = self.half_width * scale
        decimals = self._decimals(half_width)
        sign = "+" if self.unit == "points" else ""
        percent = "%" if self.unit == "share" else ""
        value, low, high = (f"{end * scale:{sign},.{decimals}f}" for end in (self.value, self.low, self.high))

        if self.is_exact:
            return f"{value}{percent} (exact)"
        if half_width == math.inf:
            return f"{value}{percent} (too few games for an interval)"
        if self.value == self.low == 0 < self.high:
            return f"0{percent} (at most {high}{percent})"
        shorter_side = min(self.high - self.value, self.value - self.low)
        is_cut_off_at_zero = self.low == 0 and self.unit == "points"
        if shorter_side <= _LOPSIDED * self.half_width or is_cut_off_at_zero:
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


def exactly(value: float, unit: Unit = "share") -> Estimate:
    """Returns a figure that is known without any games."""
    return Estimate(value, value, value, unit, is_exact=True)
