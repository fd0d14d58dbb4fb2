"""The one look of all charts, and what several kinds of them do with their axes and labels.

No two curves differ by colour alone, so a chart reads in greyscale too.
"""

import textwrap
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.stats.estimate import Estimate, Unit, divide_rounding_up

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# The widths of a chart, and the height of its title, in inches.
WIDE = 9.6
NARROW = 3.4  # a 360-pixel phone shows it at about its true size
TITLE_HEIGHT = 0.35

INK = "#1c2430"
MUTED = "#596273"
GRID = "#e3e6eb"
ALLOWED = "#e2f1e6"
PAR_BARS = "#d3d9e1"
PAR_DASHES = (0, (4, 3))
BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 1}  # for a text that a line may cross

# Okabe and Ito's colours, which are told apart under the common kinds of colour blindness.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "os^Dv<>PX"
_DASHES = ("-", "--", "-.", ":")

# matplotlib's own names and values.
SETTINGS: dict[Any, Any] = {
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,  # a user's dollar signs stay text
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # a fixed place, since searching for one takes a sixth of the drawing time
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": GRID,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    "lines.markersize": 4,
    "figure.labelsize": 10,
    "savefig.dpi": 110,
    "svg.fonttype": "none",
    "svg.hashsalt": "cardsim",
}


def curve_style(number: int) -> tuple[str, str, str]:
    """Returns the colour, the marker and the dashes of a panel's curves, counted from 0."""
    return _COLOURS[number % len(_COLOURS)], _MARKERS[number % len(_MARKERS)], _DASHES[number % len(_DASHES)]


class PanelGrid(NamedTuple):
    axes: list["Axes"]
    rows: int
    columns: int


def add_panels(figure: "Figure", count: int, most_columns: int, same_y: bool = False) -> PanelGrid:
    """Adds so many panels, in rows that are as even as can be."""
    rows = divide_rounding_up(count, most_columns)
    columns = divide_rounding_up(count, rows)
    axes = list(figure.subplots(rows, columns, squeeze=False, sharey=same_y).flat)
    for spare in axes[count:]:
        spare.remove()
    return PanelGrid(axes[:count], rows, columns)


def tick_formatter(unit: Unit) -> Callable[[float, float], str]:
    if unit == "share":
        return lambda value, _: f"{100 * value:.6g}%"
    if unit == "points":
        return lambda value, _: f"{round(100 * value, 8):+.6g}" if round(value, 10) else "0"
    return lambda value, _: f"{value:,.6g}"


def whiskers_of(estimates: Sequence[Estimate]) -> NDArray[np.float64]:
    """Returns how far the intervals reach below their figures, and how far above, as `errorbar` takes them."""
    below = [each.value - each.low for each in estimates]
    above = [each.high - each.value for each in estimates]
    return np.maximum([below, above], 0)


def wrap_label(label: str, characters: int) -> str:
    """Wraps each line of a label, and cuts it short after six."""
    return "\n".join(textwrap.fill(line, characters, max_lines=6, placeholder="…") for line in label.splitlines())


def key_label(label: str) -> str:
    """Returns a label with a space in front, since matplotlib drops any that starts with an underscore."""
    return f" {label}"
