"""Draws panels of curves."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullFormatter

from cardsim.core.findings import Curve, LineChart, Panel
from cardsim.report.style import (
    INK,
    NARROW,
    PAR_BARS,
    PAR_DASHES,
    PanelGrid,
    add_panels,
    curve_style,
    key_label,
    tick_formatter,
    whiskers_of,
    wrap_label,
)

_TITLE_CHARACTERS_PER_INCH = 10
_MOST_TITLE_LINES = 3
_TICK_CHARACTERS_PER_INCH = 7
_WHOLE_TICKS_PER_INCH = 3
_MARKERS_PER_CURVE = 18  # roughly, on a long one
# In inches.
_LINE_HEIGHT = 0.18
_LETTER_WIDTH = 0.07
_AXIS_WIDTH = 0.9  # left of a panel


def draw_line_chart(figure: Figure, chart: LineChart, width: float) -> float:
    is_narrow = width == NARROW
    # A few panels with several curves each get twice the room, unless that leaves a gap.
    needs_room = len(chart.panels) in (2, 4) and any(len(panel.curves) > 1 for panel in chart.panels)
    columns_that_fit = 1 if is_narrow else max(int(width / _least_panel_width(chart)), 1)
    most_columns = min(2 if needs_room else 4, columns_that_fit)
    grid = add_panels(figure, len(chart.panels), most_columns, chart.same_y)

    for panel, ax in zip(chart.panels, grid.axes, strict=True):
        _draw_panel(ax, panel, chart, width / grid.columns)
    height = _height_of(grid, is_narrow) + grid.rows * _height_of_words(grid.axes)
    figure.supylabel(wrap_label(chart.y_label, int(height * _TITLE_CHARACTERS_PER_INCH)), multialignment="center")
    for ax in grid.axes[grid.columns * (grid.rows - 1) :]:
        ax.set_xlabel(wrap_label(chart.x_label, int(width / grid.columns * _TITLE_CHARACTERS_PER_INCH)))
    return height


def _least_panel_width(chart: LineChart) -> float:
    """A title is wrapped between its words, and should take only a few lines."""
    longest_word = max((len(word) for panel in chart.panels for word in panel.title.split()), default=1)
    longest_line = max(len(panel.title) for panel in chart.panels) / _MOST_TITLE_LINES
    return _AXIS_WIDTH + max(longest_word, longest_line) / _TITLE_CHARACTERS_PER_INCH


def _height_of(grid: PanelGrid, is_narrow: bool) -> float:
    if len(grid.axes) == 1:
        return 3.0 if is_narrow else 4.0
    return grid.rows * (1.9 if is_narrow else 2.6)


def _height_of_words(axes: list[Axes]) -> float:
    """Returns the room that long titles and upright names need in a row of panels."""
    title_lines = max(ax.get_title("left").count("\n") for ax in axes)
    ticks = [tick for ax in axes for tick in ax.xaxis.majorTicks if tick.label1.get_rotation()]
    letters = max((len(line) for tick in ticks for line in tick.label1.get_text().splitlines()), default=0)
    return _LINE_HEIGHT * title_lines + _LETTER_WIDTH * letters


def _draw_panel(ax: Axes, panel: Panel, chart: LineChart, width: float) -> None:
    for number, curve in enumerate(panel.curves):
        _draw_curve(ax, curve, number)
        colour, _, _ = curve_style(number)
        _ring_marked_points(ax, curve, chart.marked_label, colour if len(panel.curves) > 1 else INK)
    if panel.par is not None:
        ax.axhline(panel.par, color=INK, linewidth=1, linestyle=PAR_DASHES, label=key_label(chart.par_label))
    ax.set_title(wrap_label(panel.title, int((width - _AXIS_WIDTH) * _TITLE_CHARACTERS_PER_INCH)))
    ax.margins(y=0.08)
    first_curve = panel.curves[0]
    ax.yaxis.set_major_formatter(tick_formatter(first_curve.y[0].unit))
    _set_x_ticks(ax, first_curve, chart.log_x, width)


def _set_x_ticks(ax: Axes, curve: Curve, is_logarithmic: bool, width: float) -> None:
    positions = _x_positions(curve)
    names = [x for x in curve.x if isinstance(x, str)]
    if names:
        is_crowded = len(names) * max(map(len, names)) > _TICK_CHARACTERS_PER_INCH * width
        ax.set_xticks(positions, [wrap_label(name, 24) for name in names], rotation=90 if is_crowded else 0)
    elif is_logarithmic:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:,.0f}")
        ax.xaxis.set_minor_formatter(NullFormatter())
    elif _has_room_for_every_tick(positions, width):
        ax.set_xticks(positions)
    else:
        spans_whole_numbers = max(positions) - min(positions) >= 4
        ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=spans_whole_numbers))


def _has_room_for_every_tick(positions: list[float], width: float) -> bool:
    """Tells whether these are a few whole numbers, none of them much closer together than the rest."""
    smallest_gap = min(np.diff(sorted(positions)), default=1)
    fits = max(positions) - min(positions) < _WHOLE_TICKS_PER_INCH * width * smallest_gap
    return fits and all(type(x) is int for x in positions)


def _x_positions(curve: Curve) -> list[float]:
    """Numbers stand at their own values, and names stand in a row."""
    return [place if isinstance(x, str) else x for place, x in enumerate(curve.x)]


def _draw_curve(ax: Axes, curve: Curve, number: int) -> None:
    colour, marker, dashes = curve_style(number)
    label = key_label(curve.label) if curve.label else None
    x = _x_positions(curve)
    values = np.array([each.value for each in curve.y])
    lows = np.array([each.low for each in curve.y])
    highs = np.array([each.high for each in curve.y])
    whiskers = whiskers_of(curve.y)
    bar_width = 0.75 * min(np.diff(x), default=1)

    if curve.style == "bars":
        bars = ax.bar(x, values, bar_width, color=colour, alpha=0.7, label=label)
        if curve.figures:
            ax.bar_label(bars, curve.figures, padding=3, size=9)
        if whiskers.any():
            ax.errorbar(x, values, whiskers, fmt="none", color=INK, linewidth=1, capsize=2)
    elif curve.style == "par bars":
        ax.bar(x, values, bar_width, color=PAR_BARS, label=label)
    elif curve.style == "dots" or len(x) == 1:
        ax.errorbar(x, values, whiskers, linestyle="none", color=colour, marker=marker, capsize=2, label=label)
    elif curve.style == "par":
        ax.plot(x, values, color=INK, linewidth=1, linestyle=PAR_DASHES, label=label)
    else:
        ax.fill_between(x, lows, highs, color=colour, alpha=0.22, linewidth=0)
        every = max(len(x) // _MARKERS_PER_CURVE, 1)
        ax.plot(x, values, color=colour, marker=marker, linestyle=dashes, linewidth=1.4, markevery=every, label=label)


def _ring_marked_points(ax: Axes, curve: Curve, label: str, colour: str) -> None:
    places = [place for place, x in enumerate(curve.x) if x in curve.marked]
    if not places:
        return
    positions = _x_positions(curve)
    x = [positions[place] for place in places]
    y = [curve.y[place].value for place in places]
    ring = {"linestyle": "none", "marker": "o", "markersize": 10, "markerfacecolor": "none"}
    ax.add_line(Line2D(x, y, markeredgecolor=colour)).set(**ring)
    # The key has one plain ring for all curves.
    ax.add_line(Line2D([], [], markeredgecolor=INK, label=key_label(label))).set(**ring)
