"""Draws a report's charts. matplotlib holds the GIL, so many charts are drawn in a process for each core.

`figure` frames one chart. The other modules draw the axes of some kinds of chart, and return their height.
"""

import os
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from cardsim.core.findings import Chart, HeatMap, LineChart, Scorecard

# A process takes as long to start as some six panels take to draw.
_PANELS_PER_PROCESS = 12


class Drawing(NamedTuple):
    """The arguments of `figure.draw`."""

    chart: Chart
    title: str
    caption: str
    width: float
    formats: tuple[str, ...]


Images = list[bytes]  # one for each format


def draw_all(drawings: Sequence[Drawing], cores: int) -> list[Images]:
    """Returns each drawing's images. They are the same whichever process has drawn them."""
    processes = min(cores, len(drawings), sum(map(_work_of, drawings)) // _PANELS_PER_PROCESS)
    if processes > 1:
        with suppress(OSError):  # a report is worth waiting for, if the processes fail
            return _draw_in_processes(drawings, processes)
    return [_draw(drawing) for drawing in drawings]


def _draw_in_processes(drawings: Sequence[Drawing], processes: int) -> list[Images]:
    from cardsim.runs.process_pool import ProcessPool

    # The largest come first, so that all cores finish together.
    order = sorted(range(len(drawings)), key=lambda number: -_work_of(drawings[number]))
    with closing(ProcessPool(processes, f"{__name__}.figure")) as pool:
        images = pool.call_with_each(_draw, [[drawings[number]] for number in order])
    return [images[order.index(number)] for number in range(len(drawings))]


def _work_of(drawing: Drawing) -> int:
    """Returns the number of panels to draw. The time goes by that."""
    chart = drawing.chart
    if isinstance(chart, LineChart):
        panels = len(chart.panels)
    elif isinstance(chart, HeatMap):
        panels = len(chart.squares)
    elif isinstance(chart, Scorecard):
        panels = len(chart.columns)
    else:
        panels = 1
    return panels * len(drawing.formats)


def _draw(drawing: Drawing) -> Images:
    # Imported here, so that only a process that draws waits for matplotlib.
    from cardsim.report.charts.figure import draw

    return draw(*drawing)


def _import_matplotlib() -> None:
    """matplotlib cannot be imported if MPLBACKEND names a backend that is not installed, and we need none.

    A program that is started from a notebook inherits the notebook's.
    """
    backend = os.environ.pop("MPLBACKEND")
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    # The user's own charts are to get it, as they would have without us.
    with suppress(ValueError, RuntimeError):
        matplotlib.rcParams["backend"] = backend


if os.environ.get("MPLBACKEND") and "matplotlib" not in sys.modules:
    _import_matplotlib()
