"""What a study found, as plain data. The terminal, the page and the DataFrames are all drawn from it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from cardsim.stats.estimate import Estimate
from cardsim.text.wording import spell_value

Row = dict[str, Any]


@dataclass(frozen=True)
class Curve:
    label: str
    x: Sequence[Any]
    y: Sequence[Estimate]
    style: Literal["band", "dots", "bars"] = "band"
    marked: Sequence[Any] = ()  # the x values to single out


@dataclass(frozen=True)
class Panel:
    title: str
    curves: Sequence[Curve]
    par: float | None = None


@dataclass(frozen=True)
class Lines:
    x_label: str
    y_label: str
    panels: Sequence[Panel]
    log_x: bool = False
    log_y: bool = False
    same_y: bool = False
    par_label: str = "par"
    marked_label: str = ""


@dataclass(frozen=True)
class Ranking:
    x_label: str
    rows: Sequence[tuple[str, Estimate]]
    par: float
    par_label: str = "par"


@dataclass(frozen=True)
class Heat:
    """Squares of the same candidates and fields, one per title, of points over par."""

    names: Sequence[str]
    squares: Mapping[str, Sequence[Sequence[float]]]


@dataclass(frozen=True)
class Card:
    """A grid to print: each cell is a large figure and a small remark."""

    heading: str
    corner: str
    columns: Sequence[str]
    rows: dict[str, Sequence[tuple[str, str]]]
    footer: str


Chart = Lines | Ranking | Heat | Card


@dataclass(frozen=True)
class Section:
    name: str  # of its chart's files
    title: str
    text: str
    chart: Chart | None = None
    rows: Sequence[Row] = ()
    brief: bool = False  # printed in the terminal too
    folded: bool = False  # its table is long, and the page opens it on request


@dataclass(frozen=True)
class Findings:
    title: str
    headline: str
    sections: Sequence[Section]
    # Tidy tables, each written as NAME.csv. "results" is the main one.
    tables: dict[str, Sequence[Row]]
    json: dict[str, Any] = field(default_factory=dict)


def tidy(row: Row) -> Row:
    """A row of plain values. Its first estimate's interval is `low` and `high`; a later one's bears its name."""
    plain: Row = {}
    for key, value in row.items():
        if isinstance(value, Estimate):
            prefix = f"{key}_" if "low" in plain else ""
            ends = {key: value.value, f"{prefix}low": value.low, f"{prefix}high": value.high}
            plain |= {name: end if math.isfinite(end) else None for name, end in ends.items()}
        else:
            plain[key] = value
    return plain


def shown(value: object) -> str:
    """A table's cell as a person reads it."""
    if value is None or (isinstance(value, Estimate) and math.isnan(value.value)):
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int) else spell_value(value)


def grid(rows: Sequence[Row]) -> tuple[list[str], list[list[str]]]:
    """A table's headings and cells, without the columns that are empty throughout."""
    keys = list(dict.fromkeys(key for row in rows for key in row if any(each.get(key) is not None for each in rows)))
    head = [key.replace("_", " ") if key.isidentifier() else key for key in keys]
    return head, [[shown(row.get(key)) for key in keys] for row in rows]
