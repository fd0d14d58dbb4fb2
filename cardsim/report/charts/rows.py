"""Draws the charts that have a named row for each thing compared."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from cardsim.core.findings import Ranking, Scorecard, ScoreColumn
from cardsim.report.style import (
    ALLOWED,
    BACKING,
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

_NAME_CHARACTERS = 40
_HEADING_CHARACTERS = 24
_SERIES_SPREAD = 0.7  # of a row
# In inches.
_LINE_HEIGHT = 0.16
_SERIES_HEIGHT = 0.085
_ROW_PADDING = 0.16
_PANEL_FRAME = 0.85
_FIGURE_HEIGHT = 0.3  # of a dot with its figure


# On a narrow page, a row's name has no room beside its dots. It takes the upper half of the row instead.


def _name_rows(ax: Axes, names: list[str], is_narrow: bool) -> list[Text]:
    """Lines run between the rows, so that each row's dots are seen together."""
    rows = range(len(names))
    ax.set_yticks(np.arange(len(names) - 1) + 0.5, minor=True)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.tick_params(axis="y", which="both", length=0)
    ax.grid(visible=False, axis="y", which="major")
    ax.grid(visible=True, axis="y", which="minor")
    if not is_narrow:
        ax.set_yticks(rows, names, color=INK)
        return ax.get_yticklabels()
    ax.set_yticks([])
    place = ax.get_yaxis_transform()
    return [ax.text(0.02, row - 0.03, names[row], transform=place, va="bottom", size=9, bbox=BACKING) for row in rows]


def _place_in_row(offset: float, is_narrow: bool) -> float:
    """Returns how far below its row's middle a dot lies. `offset` is that in a row that has no name in it."""
    return 0.25 + offset / 2 if is_narrow else offset


def _row_height(names: list[str], dots_height: float, is_narrow: bool) -> float:
    name_height = _LINE_HEIGHT * max(name.count("\n") + 1 for name in names)
    return _ROW_PADDING + max(name_height, dots_height) * (2 if is_narrow else 1)


# A scorecard has a few panels. In each, a row has a dot and an interval for each series.


def draw_scorecard(figure: Figure, chart: Scorecard, width: float) -> float:
    """The panels stand side by side, or on a narrow page one below the other."""
    is_stacked = width == NARROW
    grid = add_panels(figure, len(chart.columns), most_columns=1 if is_stacked else len(chart.columns))
    names = [wrap_label(name, _NAME_CHARACTERS) for name in chart.rows]
    for ax, column in zip(grid.axes, chart.columns, strict=True):
        _draw_column(ax, column, chart, is_stacked)
        labels = _name_rows(ax, names if is_stacked or ax is grid.axes[0] else [""] * len(names), is_stacked)
        for label, is_faded in zip(labels, chart.is_faded, strict=True):
            label.set(color=MUTED if is_faded else INK, style="italic" if is_faded else "normal")
    dots_height = max(_SERIES_HEIGHT * len(chart.series), _LINE_HEIGHT)
    return grid.rows * (_PANEL_FRAME + len(names) * _row_height(names, dots_height, is_stacked))


def _draw_column(ax: Axes, column: ScoreColumn, chart: Scorecard, is_narrow: bool) -> None:
    series_count = len(chart.series)
    for series, label in enumerate(chart.series):
        colour, marker, _ = curve_style(series)
        estimates = [row[series] for row in column.estimates]
        values = np.array([each.value for each in estimates])
        whiskers = np.nan_to_num(whiskers_of(estimates), posinf=0)  # too few games give no interval
        offset = _SERIES_SPREAD * ((series + 0.5) / series_count - 0.5)
        rows = np.arange(len(estimates)) + _place_in_row(offset, is_narrow)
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


# A ranking has one figure in each row, with its interval.

_TICKS_PER_INCH = 1
_DOT_OFFSET = 0.2  # of a row, so that its figure has room above it


def draw_ranking(figure: Figure, chart: Ranking, width: float) -> float:
    is_narrow = width == NARROW
    ax = figure.subplots()
    names = [wrap_label(name, _NAME_CHARACTERS) for name, _ in chart.rows]
    estimates = [estimate for _, estimate in chart.rows]
    colour, _, _ = curve_style(0)
    for row, (estimate, text) in enumerate(zip(estimates, in_one_form(estimates), strict=True)):
        x = estimate.value
        y = row + _place_in_row(_DOT_OFFSET, is_narrow)
        ax.errorbar([x], [y], xerr=whiskers_of([estimate]), color=colour, marker="o", markersize=6, capsize=3)
        ax.annotate(text, (x, y), (0, 6), textcoords="offset points", ha="center", size=9, color=MUTED, bbox=BACKING)
    ax.axvline(chart.par, color=INK, linewidth=1, linestyle=PAR_DASHES, label=chart.par_label)

    _name_rows(ax, names, is_narrow)
    ax.margins(x=0.25)
    ax.xaxis.set_major_locator(MaxNLocator(int(width * _TICKS_PER_INCH) + 1, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(tick_formatter(estimates[0].unit))
    ax.set_xlabel(wrap_label(chart.x_label, _NAME_CHARACTERS if is_narrow else 2 * _NAME_CHARACTERS))
    return _PANEL_FRAME + len(names) * _row_height(names, _FIGURE_HEIGHT, is_narrow)
