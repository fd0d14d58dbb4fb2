"""Names Trettien's ways to play in a player's words, and draws how often each wins at the usual table."""

from collections.abc import Mapping
from pathlib import Path

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MultipleLocator, PercentFormatter

from analysis.shared.figures import Figure, Row, checked, read_share
from analysis.shared.games import USUAL_PLAYERS
from cardsim.report.style import INK, MUTED
from cardsim.text.wording import fair_share

CHART_FILE = "ways_to_play.png"
TITLE = "In Trettien, better swaps win more games"

# Win shares, by the way to play in words. The first way swaps as the opponents do.
Ways = Mapping[str, Figure]

_WAYS_IN_WORDS = {
    "hasty": "Swap like the others, but wait for {knock} to knock",
    "patient": "Take a better card first, then knock at {knock}",
    "careful": "Swap by seven rules of thumb, and knock at {knock}",
    "expert": "Swap like the computer expert, and knock at {knock}",
}
_FAIR_SHARE = 100 / USUAL_PLAYERS

_UP_TO_FAIR_COLOUR = "#c9d6e2"
_BEYOND_FAIR_COLOUR = "#0072B2"
_STYLE = {"font.size": 11, "text.color": INK, "xtick.color": MUTED, "axes.labelcolor": MUTED, "axes.edgecolor": MUTED}
# The chart's measures are in inches.
_WIDTH = 8.8
_HEIGHT_OF_A_BAR = 0.4
_ROOM_ABOVE = 1.0
_ROOM_BELOW = 0.55
_ROOM_FOR_NAMES = 4.2
_MARGIN = 0.12
_DOTS_PER_INCH = 150


def read_ways(best_rows: list[Row]) -> dict[str, Figure]:
    """Returns what each way of swapping wins on fresh deals, from a sweep's best rows at the usual table."""
    return {
        _WAYS_IN_WORDS[row["swaps"]].format(knock=row["pick"]): read_share(row, "fresh_win_share") for row in best_rows
    }


def draw_ways(ways: Ways, path: Path) -> None:
    """Draws a bar for each way to play, from the top down."""
    plain_swaps, *better_swaps = ways.values()
    title = checked(TITLE, all(share.is_clearly_above(plain_swaps) for share in better_swaps))
    height = _ROOM_ABOVE + _HEIGHT_OF_A_BAR * len(ways) + _ROOM_BELOW
    # "default" sets the user's own settings aside.
    with matplotlib.style.context(["default", _STYLE]):
        canvas = Canvas(figsize=(_WIDTH, height))
        canvas.subplots_adjust(
            left=_ROOM_FOR_NAMES / _WIDTH,
            right=1 - _MARGIN / _WIDTH,
            bottom=_ROOM_BELOW / height,
            top=1 - _ROOM_ABOVE / height,
        )
        _write_title(canvas, title, height)
        axes = canvas.add_subplot()
        _draw_bars(axes, ways)
        _mark_fair_share(axes)
        _tidy_axes(axes, longest_bar=max(share.high for share in ways.values()))
        canvas.savefig(path, dpi=_DOTS_PER_INCH, metadata={"Software": None})


def _write_title(canvas: Canvas, title: str, height: float) -> None:
    setting = "You play against three players who knock at 25. Each ± is a 95% interval."
    in_inches = canvas.dpi_scale_trans
    canvas.text(_MARGIN, height - 0.32, title, transform=in_inches, size=16, weight="bold")
    canvas.text(_MARGIN, height - 0.6, setting, transform=in_inches, color=MUTED)


def _draw_bars(axes: Axes, ways: Ways) -> None:
    """Draws each bar with its figure at the end. The part beyond a fair share stands out."""
    names = list(ways)
    values = [share.value for share in ways.values()]
    whole_bars = axes.barh(names, values, height=0.62, color=_BEYOND_FAIR_COLOUR)
    axes.barh(names, [min(value, _FAIR_SHARE) for value in values], height=0.62, color=_UP_TO_FAIR_COLOUR)
    axes.bar_label(whole_bars, [share.to_one_decimal() for share in ways.values()], padding=5)


def _mark_fair_share(axes: Axes) -> None:
    axes.axvline(_FAIR_SHARE, color=INK, linewidth=1, linestyle="--")
    label = f"a fair share: {fair_share(USUAL_PLAYERS)}"
    axes.text(_FAIR_SHARE, 1.02, label, transform=axes.get_xaxis_transform(), ha="center", va="bottom")


def _tidy_axes(axes: Axes, longest_bar: float) -> None:
    room_for_figures = 0.37 * longest_bar
    axes.set_xlim(0, longest_bar + room_for_figures)
    axes.set_xlabel("games that you win")
    axes.xaxis.set_major_locator(MultipleLocator(10))
    axes.xaxis.set_major_formatter(PercentFormatter(decimals=0))
    axes.invert_yaxis()
    axes.tick_params(axis="y", length=0, pad=8, labelcolor=INK)
    axes.spines[["left", "top", "right"]].set_visible(False)
