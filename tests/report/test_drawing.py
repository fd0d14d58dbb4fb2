"""A report's charts are the same on any number of cores."""

from pathlib import Path

import pytest

from cardsim.core.findings import Curve, LineChart, Panel
from cardsim.report import charts
from cardsim.report.charts import Drawing, draw_all
from cardsim.stats.estimate import Estimate


def drawing_of(height, formats):
    curve = Curve("", [1, 2], [Estimate(0.2, 0.1, 0.3), Estimate(height, 0, 1)])
    return Drawing(LineChart("x", "y", [Panel("", [curve])]), "Title", "Caption", 4, formats)


# The larger one is drawn first, and must still come last.
DRAWINGS = [drawing_of(0.3, ("png",)), drawing_of(0.5, ("png", "svg"))]


@pytest.fixture(autouse=True)
def even_small_charts_shared_out(monkeypatch):
    monkeypatch.setattr(charts, "_PANELS_PER_PROCESS", 1)


def test_other_processes_draw_the_same_bytes(monkeypatch):
    on_one_core = draw_all(DRAWINGS, cores=1)
    monkeypatch.setattr("cardsim.report.charts.figure.draw", None)  # so that this process cannot draw
    assert draw_all(DRAWINGS, cores=2) == on_one_core
    assert on_one_core[0][0] != on_one_core[1][0]


def test_the_charts_are_drawn_here_if_the_processes_fail(monkeypatch):
    Path("sitecustomize.py").write_text("import os, sys\nif '--pipe' in sys.orig_argv:\n    os._exit(1)\n")
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()))
    monkeypatch.setattr("cardsim.report.charts.figure.draw", lambda *drawing: "drawn here")
    assert draw_all(DRAWINGS, cores=2) == ["drawn here", "drawn here"]
