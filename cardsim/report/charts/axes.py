"""What several kinds of chart do with their axes and labels."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter
from numpy.typing import NDArray

from cardsim.stats.estimate import Estimate, Unit
from cardsim.stats.rounding import divide_rounding_up


class PanelGrid(NamedTuple):
    axes: list[Axes]
    rows: int
    columns: int


def add_panels(figure: Figure, count: int, most_columns: int, same_y: bool = False) -> PanelGrid:
    """Adds so many panels, in rows that are as even as can be."""
    rows = divide_rounding_up(count, most_columns)
    columns = divide_rounding_up(count, rows)
    axes = list(figure.subplots(rows, columns, squeeze=False, sharey=same_y).flat)
    for spare in axes[count:]:
        spare.remove()
    return PanelGrid(axes[:count], rows, columns)


def tick_formatter(unit: Unit) -> FuncFormatter:
    if unit == "share":
        return FuncFormatter(lambda value, _: f"{100 * value:.6g}%")
    if unit == "points":
        return FuncFormatter(lambda value, _: f"{round(100 * value, 8):+.6g}" if round(value, 10) else "0")
    return FuncFormatter(lambda value, _: f"{value:,.6g}")


def whiskers_of(estimates: Sequence[Estimate]) -> NDArray[np.float64]:
    """Returns how far the intervals reach below their figures, and how far above, as `errorbar` takes them."""
    below = [each.value - each.low for each in estimates]
    above = [each.high - each.value for each in estimates]
    return np.maximum([below, above], 0)


def wrap_label(label: str, characters: int) -> str:
    """Wraps each line of a label, and cuts it short after three."""
    return "\n".join(textwrap.fill(line, characters, max_lines=3, placeholder="…") for line in label.splitlines())


def key_label(label: str) -> str:
    """Returns a label with a space in front, since matplotlib drops any that starts with an underscore."""
    return f" {label}"
