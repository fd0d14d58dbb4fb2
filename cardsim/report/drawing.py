"""Draws a report's charts on several cores.

matplotlib holds the GIL, so the other cores get processes of their own. Each is a fresh Python, and never runs the
user's script. It is sent pickled drawings, and answers with their images.
"""

import os
import pickle
import sys
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import NamedTuple

from cardsim.bots.child_process import ChildProcess
from cardsim.core.findings import Chart, HeatMap, LineChart, Scorecard

# It looks for modules where this process does, and so finds the same cardsim.
_PROGRAM = """
import gc, sys
gc.set_threshold(100_000)
sys.path[:] = sys.argv[1:]
from cardsim.report.drawing import serve
serve()
"""
# A process takes as long to start as some six panels take to draw.
_PANELS_PER_PROCESS = 12


class Drawing(NamedTuple):
    """The arguments of `charts.figure.draw`."""

    chart: Chart
    title: str
    caption: str
    width: float
    formats: tuple[str, ...]


Images = list[bytes]  # one for each format


def draw_all(drawings: Sequence[Drawing], cores: int) -> list[Images]:
    """Returns each drawing's images. They are the same whichever process has drawn them."""
    # The largest come first, so that all cores finish together.
    waiting = deque(sorted(range(len(drawings)), key=lambda number: -_work_of(drawings[number])))
    images: dict[int, Images] = {}
    more_processes = min(cores, len(drawings), sum(map(_work_of, drawings)) // _PANELS_PER_PROCESS) - 1
    with ThreadPoolExecutor(max(more_processes, 1)) as threads, ExitStack() as processes:
        talks = []
        for _ in range(more_processes):
            with suppress(OSError):
                process = ChildProcess([sys.executable, "-c", _PROGRAM, *map(str, sys.path)])
                processes.callback(process.stop)
                talks.append(threads.submit(_draw_in_process, process, drawings, waiting, images))
        while (number := _take_next(waiting)) is not None:
            images[number] = _draw(drawings[number])
        for talk in talks:
            talk.result()
    # If a process has failed, its drawing is made here. An error in the drawing itself is then raised here too.
    return [images[number] if number in images else _draw(drawing) for number, drawing in enumerate(drawings)]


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


def _take_next(waiting: deque[int]) -> int | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def _draw(drawing: Drawing) -> Images:
    # Imported here, so that the other processes start meanwhile.
    from cardsim.report.charts.figure import draw

    return draw(*drawing)


def _draw_in_process(
    process: ChildProcess, drawings: Sequence[Drawing], waiting: deque[int], images: dict[int, Images]
) -> None:
    """Has a process draw until nothing is waiting, or until it fails."""
    with suppress(EOFError, OSError, pickle.UnpicklingError), process.input, process.output:
        while (number := _take_next(waiting)) is not None:
            pickle.dump(drawings[number], process.input)
            process.input.flush()
            images[number] = pickle.load(process.output)


def serve() -> None:
    """Answers drawings until its input ends. It shows no errors, since the run's own process then meets the same."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    while True:
        drawing = pickle.load(sys.stdin.buffer)
        pickle.dump(_draw(drawing), sys.stdout.buffer)
        sys.stdout.buffer.flush()
