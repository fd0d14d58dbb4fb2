"""Draws the charts that have a named row for each thing compared."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cardsim.core.findings import Ranking, Scorecard, ScoreColumn
from cardsim.report.style import (
    ALLOWED,
    INK,
    MUTED,
    NARROW,
    PAR_DASHES,
    add_panels,
    curve_style,
    key_label,
    tick_formatter,
    whiskers_of,
    wrap_label,
)
from cardsim.stats.estimate import in_one_form

# A scorecard has a few panels. In each, a row has a dot and an interval for each series.

_NAME_CHARACTERS = 30
_HEADING_CHARACTERS = 24
_SERIES_SPREAD = 0.7  # of a row
# In inches.
_LINE_HEIGHT = 0.16
_SERIES_HEIGHT = 0.085
_ROW_PADDING = 0.16
_PANEL_FRAME = 0.85


def draw_scorecard(figure: Figure, chart: Scorecard, width: float) -> float:
    """The panels stand side by side, or on a narrow page one below the other."""
    is_stacked = width == NARROW
    grid = add_panels(figure, len(chart.columns), most_columns=1 if is_stacked else len(chart.columns))
    names = [_wrap_name(name) for name in chart.rows]
    for ax, column in zip(grid.axes, chart.columns, strict=True):
        _draw_column(ax, column, chart)
        _name_rows(ax, names if is_stacked or ax is grid.axes[0] else [""] * len(names), chart)

    most_lines = max(name.count("\n") + 1 for name in names)
    row_height = _ROW_PADDING + max(_LINE_HEIGHT * most_lines, _SERIES_HEIGHT * len(chart.series))
    return grid.rows * (_PANEL_FRAME + len(names) * row_height)


def _wrap_name(name: str) -> str:
    """Breaks a long name at its commas, and at as few as it can."""
    lines: list[str] = []
    for part in name.split(", "):
        if lines and len(lines[-1]) + len(part) < _NAME_CHARACTERS:
            lines[-1] += f", {part}"
        else:
            lines.append(part)
    return "\n".join(wrap_label(line, _NAME_CHARACTERS + 2) for line in lines)


def _draw_column(ax: Axes, column: ScoreColumn, chart: Scorecard) -> None:
    series_count = len(chart.series)
    for series, label in enumerate(chart.series):
        colour, marker, _ = curve_style(series)
        estimates = [row[series] for row in column.estimates]
        values = np.array([each.value for each in estimates])
        whiskers = np.nan_to_num(whiskers_of(estimates), posinf=0)  # too few games give no interval
        offset = _SERIES_SPREAD * ((series + 0.5) / series_count - 0.5)
        rows = np.arange(len(estimates)) + offset
        ax.errorbar(values, rows, xerr=whiskers, linestyle="none", color=colour, marker=marker, label=key_label(label))

    if column.par is not None:
        ax.axvline(column.par, color=INK, linewidth=1, linestyle=PAR_DASHES, label=key_label("no advantage"))
    else:
        ax.update_datalim([(0, 0)])
    example = column.estimates[0][0]  # all have the same unit
    if column.allowed:
        _shade(ax, [bound / example.scale for bound in column.allowed])
    ax.set_title(wrap_label(column.heading, _HEADING_CHARACTERS))
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(tick_formatter(example.unit))


def _shade(ax: Axes, bounds: list[float]) -> None:
    """Shades what lies between two bounds. An end that has none runs to the panel's edge."""
    ax.update_datalim([(bound, 0) for bound in bounds if math.isfinite(bound)])
    ax.autoscale_view()
    left, right = ax.get_xlim()
    low, high = bounds
    ax.axvspan(max(low, left), min(high, right), color=ALLOWED, zorder=0, label=key_label("within your limits"))
    ax.set_xlim(left, right)


def _name_rows(ax: Axes, names: list[str], chart: Scorecard) -> None:
    """Lines run between the rows, so that each row's dots are seen together."""
    ax.set_yticks(range(len(names)), names)
    for label, is_faded in zip(ax.get_yticklabels(), chart.is_faded, strict=True):
        label.set(color=MUTED if is_faded else INK, style="italic" if is_faded else "normal")
    ax.set_yticks(np.arange(len(names) - 1) + 0.5, minor=True)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.tick_params(axis="y", which="both", length=0)
    ax.grid(visible=False, axis="y", which="major")
    ax.grid(visible=True, axis="y", which="minor")


# A ranking has one figure in each row, with its interval.

_NAME_CHARACTERS_PER_INCH = 5  # of the whole width, so that names take about half of it
_TICKS_PER_INCH = 0.8


def draw_ranking(figure: Figure, chart: Ranking, width: float) -> float:
    ax = figure.subplots()
    names = [wrap_label(name, int(width * _NAME_CHARACTERS_PER_INCH)) for name, _ in chart.rows]
    estimates = [estimate for _, estimate in chart.rows]
    colour = curve_style(0).colour
    texts = in_one_form(estimates)
    for row, estimate in enumerate(estimates):
        value = estimate.value
        whiskers = whiskers_of([estimate])
        ax.errorbar([value], [row], xerr=whiskers, color=colour, marker="o", markersize=6, capsize=3)
        ax.annotate(texts[row], (value, row), (0, 7), textcoords="offset points", ha="center", size=8.5, color=MUTED)
    ax.axvline(chart.par, color=INK, linewidth=1, linestyle=PAR_DASHES, label=chart.par_label)

    ax.set_yticks(range(len(names)), names, color=INK)
    ax.set_ylim(len(names) - 0.5, -0.7)  # the first row on top, with room for its figure
    ax.margins(x=0.2)
    ax.xaxis.set_major_locator(MaxNLocator(int(width * _TICKS_PER_INCH), steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(tick_formatter(estimates[0].unit))
    ax.set_xlabel(chart.x_label)

    most_lines = max(name.count("\n") + 1 for name in names)
    row_height = 0.3 + 0.14 * most_lines
    return 0.8 + len(names) * row_height
