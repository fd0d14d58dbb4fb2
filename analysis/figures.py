"""Reads figures from a study's tables, and writes them as text."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

import cardsim

# A row of a study's table, by column. The column decides whether a cell is text or a number.
Row = Mapping[str, Any]

# What a `variants` study calls the rules that it compares the others with.
DEFAULT_RULES = "default rules"

_MOST_DECIMALS = 4
# An interval this narrow is only the rounding error of floats.
_NO_WIDTH = 1e-9


@dataclass(frozen=True)
class Figure:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float
    unit: str  # "percent", "points" for a difference between percentages, or what is counted, such as "turns"
    is_difference: bool = False  # a difference is shown with its sign

    @property
    def half_width(self) -> float:
        """How far the interval goes from the value, on its longer side."""
        return max(self.high - self.value, self.value - self.low)

    @property
    def is_exact(self) -> bool:
        return self.half_width < _NO_WIDTH

    @property
    def decimals(self) -> int:
        """Enough decimals to show the half-width as a number from 2 to 20 in the last place."""
        if self.is_exact:
            return _MOST_DECIMALS
        decimals = -math.floor(math.log10(self.half_width / 2))
        return min(max(decimals, 0), _MOST_DECIMALS)

    def over_par(self, players: int) -> "Figure":
        """Returns this win share less an equal share, in points."""
        par = 100 / players
        return Figure(self.value - par, self.low - par, self.high - par, "points", is_difference=True)

    def less(self, other: "Figure") -> "Figure":
        """Returns this share less another, in points. The interval is on the wide side if both met the same deals."""
        value = self.value - other.value
        margin = math.hypot(self.half_width, other.half_width)
        return Figure(value, value - margin, value + margin, "points", is_difference=True)

    def direction(self, *, up: str, down: str, unclear: str) -> str:
        """Returns the words that this difference's interval allows."""
        if self.low > 0:
            return up
        if self.high < 0:
            return down
        return unclear

    def without_sign(self) -> str:
        """Returns the text for a sentence whose verb tells the direction."""
        return str(self).lstrip("+-")

    def __str__(self) -> str:
        percent = "%" if self.unit == "percent" else ""
        sign = "+" if self.is_difference else ""
        if self.is_exact:
            return f"{self.value:.4g}{percent} (exact)"
        if self.value == self.low == 0:
            return f"none seen (under {self.high:.{self.decimals}f}{percent})"
        return f"{self.value:{sign}z.{self.decimals}f}{percent} ± {self.half_width:.{self.decimals}f}"


def read_share(row: Row, column: str) -> Figure:
    """Returns a share, in percent."""
    value, low, high = _value_and_ends(row, column)
    return Figure(100 * value, 100 * low, 100 * high, "percent")


def read_points(row: Row, column: str) -> Figure:
    """Returns a difference between two shares, in percentage points."""
    value, low, high = _value_and_ends(row, column)
    return Figure(100 * value, 100 * low, 100 * high, "points", is_difference=True)


def read_number(row: Row, column: str, unit: str, *, is_difference: bool = False) -> Figure:
    """Returns a figure that is no share, such as a number of turns."""
    value, low, high = _value_and_ends(row, column)
    return Figure(value, low, high, unit, is_difference)


def _value_and_ends(row: Row, column: str) -> tuple[float, float, float]:
    # A row's first figure has its interval in `low` and `high`. A later one has it in `NAME_low` and `NAME_high`.
    prefix = f"{column}_" if f"{column}_low" in row else ""
    return row[column], row[f"{prefix}low"], row[f"{prefix}high"]


def read_rows(result: cardsim.Result, table: str = "results") -> list[Row]:
    """Returns the rows of one of a study's tables."""
    return rows_of(result.tables[table])


def rows_of(frame: pd.DataFrame) -> list[Row]:
    records = frame.to_dict("records")
    return [{str(column): cell for column, cell in record.items()} for record in records]


def find_row(rows: Iterable[Row], **wanted: object) -> Row:
    """Returns the one row that has the wanted cells."""
    matches = [row for row in rows if all(row[column] == cell for column, cell in wanted.items())]
    if len(matches) != 1:
        raise LookupError(f"Expected one row with {wanted}, and found {len(matches)}.")
    return matches[0]


def rows_by_figure(variants: cardsim.Result, rules: str) -> dict[str, Row]:
    """Returns what a `variants` study measured under one set of rules, by the figure's name."""
    return {row["figure"]: row for row in read_rows(variants, "figures") if row["rules"] == rules}
