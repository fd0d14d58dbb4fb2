"""Reads figures from a study's tables, writes them as text, and keeps a conclusion from outliving them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import cardsim

if TYPE_CHECKING:
    import pandas as pd

# A row of a study's table, by column. The column decides whether a cell is text or a number.
Row = Mapping[str, Any]

# What a `variants` study calls the rules that it compares the others with.
DEFAULT_RULES = "default rules"

_MOST_DECIMALS = 4
# An interval this narrow is only the rounding error of floats.
_NO_WIDTH = 1e-9
# A sentence gives a smaller figure with one decimal.
_LEAST_WHOLE_IN_PROSE = 10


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

    @property
    def is_clear_gain(self) -> bool:
        """Whether the whole interval of this difference lies above zero."""
        return self.low > 0

    @property
    def is_clear_loss(self) -> bool:
        return self.high < 0

    def over_fair_share(self, players: int) -> "Figure":
        """Returns this win share less a fair share, in points."""
        fair = 100 / players
        return Figure(self.value - fair, self.low - fair, self.high - fair, "points", is_difference=True)

    def plus_fair_share(self, players: int) -> "Figure":
        """Returns the win share that lies this many points over a fair share."""
        fair = 100 / players
        return Figure(self.value + fair, self.low + fair, self.high + fair, "percent")

    def less(self, other: "Figure") -> "Figure":
        """Returns this share less another, in points. The interval is on the wide side if both met the same deals."""
        value = self.value - other.value
        margin = math.hypot(self.half_width, other.half_width)
        return Figure(value, value - margin, value + margin, "points", is_difference=True)

    def is_clearly_above(self, other: "Figure") -> bool:
        return self.less(other).is_clear_gain

    def in_prose(self) -> str:
        """Returns a round figure for a sentence, such as "44%" or "2.5". The sentence's words must tell the sign."""
        size = abs(self.value)
        decimals = 1 if size < _LEAST_WHOLE_IN_PROSE else 0
        return f"{size:.{decimals}f}{self._percent_sign}"

    def to_one_decimal(self) -> str:
        """Returns the figure and its interval in one format for a short table. The ± never rounds to nothing."""
        would_claim_every_game = self.unit == "percent" and round(self.value, 1) == 100
        if self.is_exact or would_claim_every_game:
            return str(self)
        return self._with_interval(max(self.half_width, 0.1), decimals=1)

    def __str__(self) -> str:
        if self.is_exact:
            return f"{self.value:.4g}{self._percent_sign} (exact)"
        if self.value == self.low == 0:
            return f"none seen (under {self.high:.{self.decimals}f}{self._percent_sign})"
        if self.unit == "percent" and self.value + self.half_width > 100:
            return f"{self.value:.{self.decimals}f}% (at least {self.low:.{self.decimals}f})"
        return self._with_interval(self.half_width, self.decimals)

    def _with_interval(self, half_width: float, decimals: int) -> str:
        sign = "+" if self.is_difference else ""
        return f"{self.value:{sign}z.{decimals}f}{self._percent_sign} ± {half_width:.{decimals}f}"

    @property
    def _percent_sign(self) -> str:
        return "%" if self.unit == "percent" else ""


def by_value(figure: Figure) -> float:
    """The key by which figures are sorted."""
    return figure.value


# Reading a study's tables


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


def rows_of(frame: "pd.DataFrame") -> list[Row]:
    records = frame.to_dict("records")
    return [{str(column): cell for column, cell in record.items()} for record in records]


def find_row(rows: Iterable[Row], **wanted: object) -> Row:
    """Returns the one row that has the wanted cells."""
    matches = [row for row in rows if all(row[column] == cell for column, cell in wanted.items())]
    if len(matches) != 1:
        raise LookupError(f"Expected one row with {wanted}, and found {len(matches)}.")
    return matches[0]


def first_win_share(result: cardsim.Result) -> Figure:
    """Returns what the first policy of `simulate` or `compare` wins."""
    return read_share(result.as_json()["entrants"][0], "win_share")


def read_gain(comparison: cardsim.Result, policy: str, over: str) -> Figure:
    """Returns what a policy of `compare` wins more than a later one."""
    return read_points(find_row(read_rows(comparison), a=policy, b=over), "difference")


def rows_by_figure(variants: cardsim.Result, rules: str) -> dict[str, Row]:
    """Returns what a `variants` study measured under one set of rules, by the figure's name."""
    return {row["figure"]: row for row in read_rows(variants, "figures") if row["rules"] == rules}


# Claims


class UnsupportedClaimError(Exception):
    """The figures no longer support a sentence."""


def checked(claim: str, holds: bool) -> str:
    """Returns a claim if it holds, and stops the script if not."""
    if not holds:
        raise UnsupportedClaimError(f'The figures no longer support "{claim}" Reword it in its script.')
    return claim


def count_clear_gains(gains: Iterable[Figure]) -> str:
    """Returns a phrase such as "all 14" or "9 of the 14"."""
    verdicts = [gain.is_clear_gain for gain in gains]
    return f"all {len(verdicts)}" if all(verdicts) else f"{sum(verdicts)} of the {len(verdicts)}"
