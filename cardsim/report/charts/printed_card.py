"""Draws a card to print. Each cell is one unit square, and the rows run downwards."""

import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle

from cardsim.core.findings import UNDECIDED, PrintedCard
from cardsim.report.style import GRID, INK, MUTED

_FOOTER_CHARACTERS_PER_INCH = 12
# In inches.
_ROW_HEIGHT = 0.68
_FOOTER_LINE_HEIGHT = 0.16


def draw_printed_card(figure: Figure, chart: PrintedCard, width: float) -> float:
    columns = 1 + len(chart.columns)
    rows = 1 + len(chart.rows)
    scale = min(width / 7, 1.15)  # of all type
    ax = figure.subplots()
    ax.set(xlim=(0, columns), ylim=(rows, 0))
    ax.axis("off")
    ax.set_title(chart.heading, size=15 * scale, loc="center")

    for column, text in enumerate([chart.corner, *chart.columns]):
        ax.add_patch(Rectangle((column, 0), 1, 1, facecolor=INK, edgecolor="white"))
        ax.text(column + 0.5, 0.5, text, ha="center", va="center", color="white", weight="bold", size=11 * scale)
    for row, (name, cells) in enumerate(chart.rows.items(), 1):
        for column, (large, small) in enumerate([(name, ""), *cells]):
            _draw_cell(ax, column, row, large, small, scale)

    footer = textwrap.fill(chart.footer, int(width * _FOOTER_CHARACTERS_PER_INCH / scale))
    ax.text(columns / 2, rows + 0.15, footer, ha="center", va="top", size=9.5 * scale)
    return 0.7 + scale * (_ROW_HEIGHT * rows + _FOOTER_LINE_HEIGHT * len(footer.splitlines()))


def _draw_cell(ax: Axes, column: int, row: int, large: str, small: str, scale: float) -> None:
    background = GRID if column == 0 else "white"
    ax.add_patch(Rectangle((column, row), 1, 1, facecolor=background, edgecolor=MUTED, clip_on=False))
    centre = column + 0.5
    # An undecided cell must not look like advice.
    font = (
        FontProperties(size=10 * scale, style="italic")
        if large == UNDECIDED
        else FontProperties(size=17 * scale, weight="bold")
    )
    ax.text(centre, row + (0.42 if small else 0.5), large, ha="center", va="center", fontproperties=font)
    ax.text(centre, row + 0.8, small, ha="center", va="center", size=8.5 * scale, color=MUTED)
