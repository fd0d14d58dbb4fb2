"""Draws a study's chart again for a page, with a title of its own and in a player's words."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import cardsim
from cardsim.api.result import findings_of
from cardsim.core.findings import LineChart
from cardsim.report.charts.figure import draw
from cardsim.report.style import WIDE


class StudyChart:
    """The chart of lines or bars that a study's report saves under some name."""

    def __init__(self, study_folder: Path, name: str) -> None:
        result = cardsim.load(study_folder)
        [chart] = [section.chart for section in findings_of(result).sections if section.name == name]
        if not isinstance(chart, LineChart):
            raise TypeError(f"{name} is no chart of lines or bars.")
        self._chart = chart
        self._seed = result.as_json()["seed"]

    def reword(self, words: Mapping[str, str]) -> None:
        """Replaces the x axis's label, the panels' titles and the curves' labels, where `words` has them."""
        panels = []
        for panel in self._chart.panels:
            curves = [replace(curve, label=words.get(curve.label, curve.label)) for curve in panel.curves]
            panels.append(replace(panel, title=words.get(panel.title, panel.title), curves=curves))
        x_label = words.get(self._chart.x_label, self._chart.x_label)
        self._chart = replace(self._chart, x_label=x_label, panels=panels)

    def move_level_line(self, height: float, label: str) -> None:
        """Has the level line mark something other than a fair share."""
        panels = [replace(panel, par=height) for panel in self._chart.panels]
        self._chart = replace(self._chart, panels=panels, par_label=label)

    def as_png(self, title: str, setting: str) -> bytes:
        """`setting` is a sentence that says who plays what."""
        [png] = draw(self._chart, title, f"{setting} Intervals are 95%. Seed {self._seed}.", WIDE, ("png",))
        return png
