"""The one look of all charts. No two curves differ by colour alone, so a chart reads in greyscale too."""

from typing import Any, NamedTuple

# The widths of a chart, and the height of its title, in inches.
WIDE = 9.6
NARROW = 4.4
TITLE_HEIGHT = 0.35

INK = "#1c2430"
MUTED = "#596273"
GRID = "#e3e6eb"
ALLOWED = "#e2f1e6"
PAR_DASHES = (0, (4, 3))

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
    "figure.titlesize": 12.5,
    "figure.titleweight": "bold",
    "savefig.dpi": 110,
    "svg.fonttype": "none",
    "svg.hashsalt": "cardsim",
}


class CurveStyle(NamedTuple):
    colour: str
    marker: str
    dashes: str


def curve_style(number: int) -> CurveStyle:
    """Returns the style of a panel's curves, counted from 0."""
    return CurveStyle(
        colour=_COLOURS[number % len(_COLOURS)],
        marker=_MARKERS[number % len(_MARKERS)],
        dashes=_DASHES[number % len(_DASHES)],
    )
