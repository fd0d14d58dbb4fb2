"""Draws a chart as a figure or as files, with its title above and its key and caption below. Lengths are in inches."""

import io
import textwrap
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from cardsim.core.findings import Chart, HeatMap, LineChart, Ranking, Scorecard
from cardsim.report.charts.grids import draw_heat_map
from cardsim.report.charts.line_chart import draw_line_chart
from cardsim.report.charts.rows import draw_ranking, draw_scorecard
from cardsim.report.style import MUTED, SETTINGS, TITLE_HEIGHT, key_label, wrap_label

_CAPTION_LINE_HEIGHT = 0.15
_CAPTION_CHARACTERS_PER_INCH = 16
_KEY_CHARACTERS_PER_INCH = 10
_LEFT_MARGIN = 0.008  # of the width
# Without these, a file's bytes would depend on the day or on matplotlib's version.
_NO_METADATA = {"png": {"Software": None}, "svg": {"Date": None}}

# Each returns the height that its axes need.
_DRAW_AXES: dict[type, Callable[[Figure, Any, float], float]] = {
    LineChart: draw_line_chart,
    Ranking: draw_ranking,
    Scorecard: draw_scorecard,
    HeatMap: draw_heat_map,
}


class _ShownFigure(Figure):
    """A notebook shows a plain Figure only once pyplot is in use, and we do not use pyplot."""

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png")
        return file.getvalue()


@contextmanager
def _in_own_style() -> Iterator[None]:
    # "default" sets the user's own settings aside, which could give black on black, or call for LaTeX.
    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def draw(chart: Chart, title: str, caption: str, width: float, formats: tuple[str, ...]) -> list[bytes]:
    """Returns a chart as a file in each format. Without a title it has no caption either."""
    with _in_own_style():
        figure = _new_figure(chart, title, caption, width)
        _lay_out_once(figure)
        images = []
        for image_format in formats:
            file = io.BytesIO()
            figure.savefig(file, format=image_format, metadata=_NO_METADATA[image_format])
            images.append(file.getvalue())
        return images


def _lay_out_once(figure: Figure) -> None:
    """With a layout engine, matplotlib would draw each file twice."""
    for axis in (each for ax in figure.axes for each in (ax.xaxis, ax.yaxis)):
        if not axis.get_label_text():
            axis.set_label_coords(0, 0)  # or it measures every tick again and again, to place no label
    figure.set_dpi(SETTINGS["savefig.dpi"])
    engine = figure.get_layout_engine()
    assert engine is not None
    engine.execute(figure)
    figure.set_layout_engine(None)


def as_figure(chart: Chart, title: str, caption: str, width: float) -> Figure:
    """Returns a chart for a user to restyle."""
    with _in_own_style():
        figure = _new_figure(chart, title, caption, width)
        figure.draw_without_rendering()  # the ticks are made only now, and must get our style too
        return figure


def _new_figure(chart: Chart, title: str, caption: str, width: float) -> Figure:
    """Draws the chart, adds the title, the key and the caption, and sizes the figure to hold them all."""
    figure = _ShownFigure(layout="constrained")
    chart_height = _DRAW_AXES[type(chart)](figure, chart, width)
    caption_lines = textwrap.wrap(caption, int(width * _CAPTION_CHARACTERS_PER_INCH))
    title_height = TITLE_HEIGHT if title else 0
    caption_height = 0.1 + _CAPTION_LINE_HEIGHT * len(caption_lines) if title else 0
    key = _add_key(figure, width)
    key_height = key.get_window_extent().height / figure.dpi + 0.05 if key else 0
    height = chart_height + (title_height + key_height + caption_height)

    if title:
        figure.text(_LEFT_MARGIN, 1 - 0.08 / height, title, va="top", size=12.5, weight="bold")
        figure.text(_LEFT_MARGIN, 0.06 / height, "\n".join(caption_lines), va="bottom", size=8, color=MUTED)
    if key:
        key.set_bbox_to_anchor((0.5, caption_height / height))
    bottom = (caption_height + key_height) / height
    figure.set_layout_engine("constrained", rect=(0, bottom, 1, 1 - bottom - title_height / height))
    figure.set_size_inches(width, height)
    return figure


def _add_key(figure: Figure, width: float) -> Legend | None:
    """Adds one key for all panels, if anything in them has a label."""
    handles = {
        wrap_label(label.strip(), int(width * _KEY_CHARACTERS_PER_INCH)): handle
        for ax in figure.axes
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    if not handles:
        return None
    longest_line = max(len(line) for label in handles for line in label.splitlines())
    entry_width = 0.7 + 0.075 * longest_line
    columns = max(min(len(handles), int(width / entry_width)), 1)
    labels = [key_label(label) for label in handles]
    return figure.legend(handles.values(), labels, loc="lower center", ncols=columns, borderaxespad=0)
