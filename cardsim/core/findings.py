"""What a study found, as plain data. The terminal, the page and the DataFrames are all drawn from it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from cardsim.core.game import Caveat
from cardsim.core.printed import PrintedPage
from cardsim.stats.estimate import Estimate, in_one_form
from cardsim.text.options import Value
from cardsim.text.wording import spell_value

# A row of a table, by column. A cell is text, a number, an Estimate, or None.
Row = Mapping[str, object]

# The file that holds a `PrintedPage`, in a report's folder.
PRINTED_PAGE = "page.html"
# What a chart's key calls par.
FAIR_SHARE = "a fair share"


@dataclass(frozen=True)
class Curve:
    label: str
    x: Sequence[Value]  # all numbers, or all text
    y: Sequence[Estimate]
    style: Literal["band", "dots", "bars", "par", "par bars"] = "band"
    marked: Sequence[Value] = ()  # the x values to put a ring round
    figures: Sequence[str] = ()  # to write above the bars


@dataclass(frozen=True)
class Panel:
    title: str
    curves: Sequence[Curve]
    par: float | None = None  # drawn as a level line


@dataclass(frozen=True)
class LineChart:
    x_label: str
    y_label: str
    panels: Sequence[Panel]
    log_x: bool = False
    same_y: bool = False  # whether all panels share one scale
    par_label: str = FAIR_SHARE
    marked_label: str = ""


@dataclass(frozen=True)
class Ranking:
    """Named figures, one below the other, with their intervals."""

    x_label: str
    rows: Sequence[tuple[str, Estimate]]
    par: float
    par_label: str = FAIR_SHARE


@dataclass(frozen=True)
class ScoreColumn:
    heading: str
    estimates: Sequence[Sequence[Estimate]]  # by row, and then by series
    par: float | None = None
    allowed: tuple[float, float] | None = None  # shaded. The ends are as the figures are shown, and may be infinite.


@dataclass(frozen=True)
class Scorecard:
    """Named rows, with a panel for each of a few figures."""

    rows: Sequence[str]
    is_faded: Sequence[bool]  # by row
    series: Sequence[str]
    columns: Sequence[ScoreColumn]


@dataclass(frozen=True)
class HeatMap:
    """What each candidate wins over par against each as the field."""

    names: Sequence[str]
    squares: Mapping[str, Sequence[Sequence[float]]]  # by title, then by field, then by candidate


Chart = LineChart | Ranking | Scorecard | HeatMap


@dataclass(frozen=True, kw_only=True)
class Section:
    name: str  # of its chart's files
    title: str
    text: str = ""  # a new line starts a new paragraph
    chart: Chart | None = None
    rows: Sequence[Row] = ()
    in_terminal: bool = False  # whether the command prints it too
    needs_its_text: bool = False  # whether the command prints the text too, and not only the table
    has_text_below: bool = False  # on the page, so that the chart and the table come first
    is_folded: bool = False  # its table is long, and the page opens it on request


@dataclass(frozen=True, kw_only=True)
class Findings:
    title: str
    headline: str
    caveats: Sequence[Caveat] = ()  # shown right below the headline
    terms: Mapping[str, str] = field(default_factory=dict)  # what the words of the headline and the labels mean
    sections: Sequence[Section] = ()
    page: PrintedPage | None = None
    explains_candidates: bool = False  # whether its sections say how the measured seat plays
    varied_rules: Sequence[str] = ()  # the house rules that differ between its figures
    # Tidy tables. Each is written as NAME.csv, and "results" is the main one.
    tables: Mapping[str, Sequence[Row]] = field(default_factory=lambda: {"results": []})
    json: Mapping[str, object] = field(default_factory=dict)  # the study's own part of what --json prints

    @property
    def charts(self) -> list[tuple[Section, Chart]]:
        """Each chart with its section. The first is the main one."""
        return [(section, section.chart) for section in self.sections if section.chart is not None]


def tidy(row: Row) -> dict[str, object]:
    """Returns a row of plain values.

    The first estimate's interval becomes `low` and `high`. A later one's becomes `NAME_low` and `NAME_high`.
    """
    plain: dict[str, object] = {}
    for column, cell in row.items():
        if isinstance(cell, Estimate):
            prefix = f"{column}_" if "low" in plain else ""
            plain[column] = _finite_or_none(cell.value)
            plain[f"{prefix}low"] = _finite_or_none(cell.low)
            plain[f"{prefix}high"] = _finite_or_none(cell.high)
        else:
            plain[column] = cell
    return plain


def tidy_all(rows: Sequence[Row]) -> list[dict[str, object]]:
    return [tidy(row) for row in rows]


def _finite_or_none(number: float) -> float | None:
    return number if math.isfinite(number) else None


def as_text_grid(rows: Sequence[Row]) -> tuple[list[str], list[list[str]]]:
    """Returns a table's headings and cells as people read them. Columns that are empty throughout are left out."""
    all_columns = dict.fromkeys(column for row in rows for column in row)
    columns = [column for column in all_columns if any(row.get(column) is not None for row in rows)]
    # A heading that is no identifier may be a user's own text.
    headings = [column.replace("_", " ") if column.isidentifier() else column for column in columns]
    texts_by_column = [_column_texts([row.get(column) for row in rows]) for column in columns]
    return headings, [[texts[place] for texts in texts_by_column] for place in range(len(rows))]


def _column_texts(cells: Sequence[object]) -> list[str]:
    """Returns a column's cells as text, with all its intervals in one form."""
    figures = [cell for cell in cells if isinstance(cell, Estimate) and not math.isnan(cell.value)]
    texts = dict(zip(figures, in_one_form(figures), strict=True))
    return [texts.get(cell, "–") if isinstance(cell, Estimate) else _cell_text(cell) for cell in cells]


def _cell_text(cell: object) -> str:
    if cell is None:
        return "–"
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return f"{cell:,}" if isinstance(cell, int) else spell_value(cell)
