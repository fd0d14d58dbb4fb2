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
_TICK_CHARACTERS_PER_INCH = 7
_MOST_WHOLE_TICKS = 9
_MARKERS_PER_CURVE = 18  # roughly, on a long one


def draw_line_chart(figure: Figure, chart: LineChart, width: float) -> float:
    is_narrow = width == NARROW
    most_columns = 2 if is_narrow else 4
    # A few panels with several curves each get twice the room, unless that leaves a gap in a wide chart.
    leaves_gap = len(chart.panels) == 3 and not is_narrow
    if len(chart.panels) <= 4 and not leaves_gap and any(len(panel.curves) > 1 for panel in chart.panels):
        most_columns //= 2
    # A title is wrapped between its words, so each panel must have room for the longest.
    longest_word = max((len(word) for panel in chart.panels for word in panel.title.split()), default=1)
    most_columns = max(min(most_columns, int(width * _TITLE_CHARACTERS_PER_INCH) // longest_word), 1)
    grid = add_panels(figure, len(chart.panels), most_columns, chart.same_y)

    for panel, ax in zip(chart.panels, grid.axes, strict=True):
        _draw_panel(ax, panel, chart, width / grid.columns)
    height = _height_of(grid, is_narrow)
    figure.supylabel(wrap_label(chart.y_label, int(height * _TITLE_CHARACTERS_PER_INCH)), multialignment="center")
    for ax in grid.axes[grid.columns * (grid.rows - 1) :]:
        ax.set_xlabel(chart.x_label)
    return height


def _height_of(grid: PanelGrid, is_narrow: bool) -> float:
    if len(grid.axes) == 1:
        return 3.0 if is_narrow else 4.0
    return grid.rows * (1.9 if is_narrow else 2.6)


def _draw_panel(ax: Axes, panel: Panel, chart: LineChart, width: float) -> None:
    for number, curve in enumerate(panel.curves):
        _draw_curve(ax, curve, number)
        ring_colour = curve_style(number).colour if len(panel.curves) > 1 else INK
        _ring_marked_points(ax, curve, chart.marked_label, ring_colour)
    if panel.par is not None:
        ax.axhline(panel.par, color=INK, linewidth=1, linestyle=PAR_DASHES, label=key_label(chart.par_label))
    ax.set_title(wrap_label(panel.title, int(width * _TITLE_CHARACTERS_PER_INCH)))
    ax.margins(y=0.08)
    first_curve = panel.curves[0]
    ax.yaxis.set_major_formatter(tick_formatter(first_curve.y[0].unit))
    _set_x_ticks(ax, first_curve, chart.log_x, width)


def _set_x_ticks(ax: Axes, curve: Curve, is_logarithmic: bool, width: float) -> None:
    positions = _x_positions(curve)
    names = [x for x in curve.x if isinstance(x, str)]
    if names:
        is_crowded = len("".join(names)) > _TICK_CHARACTERS_PER_INCH * width
        ax.set_xticks(positions, [wrap_label(name, 24) for name in names], rotation=90 if is_crowded else 0)
    elif is_logarithmic:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:,.0f}")
        ax.xaxis.set_minor_formatter(NullFormatter())
    elif _has_room_for_every_tick(positions):
        ax.set_xticks(positions)
    else:
        spans_whole_numbers = max(positions) - min(positions) >= 4
        ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=spans_whole_numbers))


def _has_room_for_every_tick(positions: list[float]) -> bool:
    """Tells whether these are a few whole numbers, none of them much closer together than the rest."""
    smallest_gap = min(np.diff(sorted(positions)), default=1)
    fits = max(positions) - min(positions) < _MOST_WHOLE_TICKS * smallest_gap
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

    if curve.style == "bars":
        smallest_gap = min(np.diff(x), default=1)
        ax.bar(x, values, 0.75 * smallest_gap, color=colour, alpha=0.55, label=label)
        if whiskers.any():
            ax.errorbar(x, values, whiskers, fmt="none", color=INK, linewidth=1, capsize=2)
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
