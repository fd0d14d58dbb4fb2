"""Draws a report's charts on several cores.

matplotlib holds the GIL, so the other cores get processes of their own. Each is sent drawings, and answers with their
images.
"""

import os
import pickle
import sys
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import NamedTuple

from cardsim.core.findings import Chart, HeatMap, LineChart, Scorecard
from cardsim.processes.python import PythonProcess, finish_starting, send, take_standard_streams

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
    other_processes = _processes_worth_using(drawings, cores) - 1
    with ThreadPoolExecutor(max(other_processes, 1)) as threads, ExitStack() as processes:
        futures = []
        for _ in range(other_processes):
            with suppress(OSError):
                process = PythonProcess(__name__)
                processes.callback(process.stop)
                futures.append(threads.submit(_draw_in_process, process, drawings, waiting, images))
        while (number := _take_next(waiting)) is not None:
            images[number] = _draw(drawings[number])
        for future in futures:
            future.result()
    # If a process has failed, its drawing is made here. An error in the drawing itself is then raised here too.
    return [images[number] if number in images else _draw(drawing) for number, drawing in enumerate(drawings)]


def _processes_worth_using(drawings: Sequence[Drawing], cores: int) -> int:
    panels = sum(map(_work_of, drawings))
    return min(cores, len(drawings), panels // _PANELS_PER_PROCESS)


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
    process: PythonProcess, drawings: Sequence[Drawing], waiting: deque[int], images: dict[int, Images]
) -> None:
    """Has a process draw until nothing is waiting, or until it fails."""
    with suppress(EOFError, OSError, pickle.UnpicklingError), process.input, process.output:
        process.skip_to_greeting()
        while (number := _take_next(waiting)) is not None:
            send(drawings[number], process.input)
            images[number] = pickle.load(process.output)


def serve() -> None:
    """Answers drawings until its input ends. It hides its errors: the main process draws that chart again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    requests, answers = take_standard_streams()
    from cardsim.report.charts.figure import draw

    finish_starting()
    while True:
        drawing: Drawing = pickle.load(requests)
        send(draw(*drawing), answers)
