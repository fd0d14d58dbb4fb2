"""What several kinds of chart do with their axes and labels."""

import textwrap
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from cardsim.stats.estimate import Unit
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


def wrap_label(label: str, characters: int) -> str:
    """Wraps each line of a label, and cuts it short after three."""
    return "\n".join(textwrap.fill(line, characters, max_lines=3, placeholder="…") for line in label.splitlines())


def key_label(label: str) -> str:
    """Returns a label with a space in front, since matplotlib drops any that starts with an underscore."""
    return f" {label}"
