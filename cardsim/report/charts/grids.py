"""Draws the charts that are grids of cells."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize, SymLogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from cardsim.core.findings import HeatMap
from cardsim.report.style import INK, NARROW, add_panels, key_label, wrap_label

# A heat map has squares of every candidate against every field.

_LARGEST_SIDE = 7  # inches
_SMALLEST_FONT = 8.5  # where the figures would be smaller, they are left to the table
_LONGEST_COLUMN_NAME = 6  # columns with longer names go by their numbers
_DARK_SHADE = 0.62  # figures on darker cells are white
_FRAME_SIDE = 0.92  # of a cell


def draw_heat_map(figure: Figure, chart: HeatMap, width: float) -> float:
    grid = add_panels(figure, len(chart.squares), most_columns=1 if width == NARROW else 2)
    side = width / grid.columns
    for ax, (title, by_field) in zip(grid.axes, chart.squares.items(), strict=True):
        points = 100 * np.array(by_field).T
        _draw_square(ax, points, chart.names, side)
        ax.set(title=title, xlabel="all the others play", ylabel="one player plays")

    label = key_label("best reply (figures are % points above a fair share)")
    grid.axes[0].add_line(
        Line2D([], [], linestyle="none", marker="s", markersize=11, markerfacecolor="none", color="black", label=label)
    )
    return grid.rows * min(side, _LARGEST_SIDE)


def _draw_square(ax: Axes, points: NDArray[np.float64], names: Sequence[str], side: float) -> None:
    """`points` has a row per candidate, and a column per field that has been played."""
    # Darker is better throughout, which greyscale keeps. A few hopeless cells must not flatten the rest.
    limit = max(float(np.abs(points).max()), 0.1)
    shade = SymLogNorm(0.5, vmin=-limit, vmax=limit)
    ax.imshow(points, cmap="Blues", norm=shade, origin="lower", interpolation="none")
    font_size = min(side * 19 / len(names), 11)
    if font_size >= _SMALLEST_FONT:
        _write_figures(ax, points, shade, font_size)
    for column, row in enumerate(points.argmax(axis=0)):
        _frame_cell(ax, column, row)

    fields = points.shape[1]
    column_names = names
    if max(map(len, names)) > _LONGEST_COLUMN_NAME:
        column_names = [str(number) for number in range(1, len(names) + 1)]
        names = [wrap_label(f"{number}. {name}", 16) for number, name in enumerate(names, 1)]
    is_crowded = len(names) * max(map(len, column_names)) > 7 * side
    ax.set_xticks(range(fields), column_names[:fields], rotation=90 if is_crowded else 0)
    ax.set_yticks(range(len(names)), names)
    ax.grid(False)


def _write_figures(ax: Axes, points: NDArray[np.float64], shade: Normalize, font_size: float) -> None:
    for (row, column), value in np.ndenumerate(points):
        colour = "white" if shade(value) > _DARK_SHADE else INK
        ax.text(
            column, row, _two_digits(value), ha="center", va="center", size=font_size, color=colour, in_layout=False
        )


def _two_digits(value: float) -> str:
    if value == 0:
        return "0"
    return f"{value:.0f}" if abs(value) >= 9.95 else f"{value:z.1f}"


def _frame_cell(ax: Axes, column: int, row: int) -> None:
    """Draws a black frame with a white edge, which shows on any shade."""
    corner = (column - _FRAME_SIDE / 2, row - _FRAME_SIDE / 2)
    for colour, line_width in (("white", 3.6), ("black", 1.6)):
        ax.add_patch(Rectangle(corner, _FRAME_SIDE, _FRAME_SIDE, fill=False, edgecolor=colour, linewidth=line_width))
