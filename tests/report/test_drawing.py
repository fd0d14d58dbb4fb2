"""A report's charts are the same on any number of cores."""

from pathlib import Path

import pytest

from cardsim.core.findings import Curve, LineChart, Panel
from cardsim.processes.python import PythonProcess
from cardsim.report import drawing
from cardsim.report.drawing import Drawing, draw_all
from cardsim.stats.estimate import Estimate


def drawing_of(height):
    curve = Curve("", [1, 2], [Estimate(0.2, 0.1, 0.3), Estimate(height, 0, 1)])
    return Drawing(LineChart("x", "y", [Panel("", [curve])]), "Title", "Caption", 4, ("png", "svg"))


DRAWINGS = [drawing_of(height) for height in (0.3, 0.5, 0.7)]


class ReadyProcess(PythonProcess):
    """It has started before any chart is drawn, so that some are left for it."""

    def __init__(self, module):
        super().__init__(module)
        super().skip_to_greeting()

    def skip_to_greeting(self):
        pass


@pytest.fixture
def drawn_here(monkeypatch):
    """Has even small charts shared out, and lists the drawings that this process makes."""
    drawn = []
    monkeypatch.setattr(drawing, "PythonProcess", ReadyProcess)
    monkeypatch.setattr(drawing, "_PANELS_PER_PROCESS", 1)
    monkeypatch.setattr(drawing, "_draw", lambda each, draw=drawing._draw: drawn.append(each) or draw(each))
    return drawn


def test_another_process_draws_the_same_bytes_whatever_its_python_prints_at_the_start(drawn_here, monkeypatch):
    Path("sitecustomize.py").write_text("print('Tracing enabled', end='', flush=True)")
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()))
    on_two_cores = draw_all(DRAWINGS, cores=2)
    assert len(drawn_here) < len(DRAWINGS)
    assert on_two_cores == draw_all(DRAWINGS, cores=1)
    assert len({png for png, _ in on_two_cores}) == len(DRAWINGS)


def test_what_a_failed_process_leaves_is_drawn_here(drawn_here, monkeypatch):
    monkeypatch.setattr("cardsim.processes.python._PROGRAM", "raise SystemExit(1)")
    assert all(png.startswith(b"\x89PNG") for png, _ in draw_all(DRAWINGS, cores=2))
    assert len(drawn_here) == len(DRAWINGS)
