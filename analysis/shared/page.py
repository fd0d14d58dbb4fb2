"""Collects a question's text, charts and figures, and writes them to its folder in `reports/`."""

import csv
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from PIL import Image

import cardsim
from analysis.shared.figures import Figure, read_rows, read_share
from cardsim.api.result import findings_of
from cardsim.core.findings import LineChart
from cardsim.report.charts.figure import draw
from cardsim.report.style import WIDE
from cardsim.runs.options import RunOptions

REPORTS = Path("reports")
# Git ignores this folder.
RAW_RESULTS = Path("out/reports")

PAGE_FILE = "README.md"
FIGURES_FILE = "figures.csv"

# A small palette makes a chart's file several times smaller.
_CHART_COLOURS = 96
_VALUE_COLUMNS = ("value", "low", "high", "unit")
_SECTION_MARK = "## "

# A line of a table: its cells by their headings.
Line = Mapping[str, object]


class Opening(NamedTuple):
    """What a page starts with. The index repeats it from another folder, so it must hold no link."""

    answer: str  # one or two short sentences that a player can act on
    table: Sequence[Line]  # the few figures behind the answer
    note: str  # whom the figures hold against, and what else the reader must know


class Page:
    """The answer to one question. Its folder is left as it is until `write` replaces it."""

    def __init__(self, name: str, question: str, has_study_folders: bool = True) -> None:
        self.name = name
        self.question = question
        self.raw_folder = RAW_RESULTS / name
        self._paragraphs: list[str | list[Line]] = []  # a list is a table
        self._charts: dict[str, bytes] = {}  # as PNG, by its file's name beside the page
        self._figures: list[dict[str, object]] = []
        self._has_study_folders = has_study_folders

    def kept_in(self, folder: str) -> RunOptions:
        """Returns the options that give a study a folder. It resumes from what matches there, and replaces the rest."""
        return {"out": self.raw_folder / folder, "overwrite": True}

    # What the page shows

    def add_section(self, heading: str, answer: str) -> None:
        """Starts a section, which says its answer first."""
        self._paragraphs += [f"{_SECTION_MARK}{heading}", answer]

    def add_text(self, paragraph: str) -> None:
        self._paragraphs.append(paragraph)

    def add_line(self, line: Line) -> None:
        """Adds a line to the table that the page ends with, or else starts a table."""
        last = self._paragraphs[-1]
        if isinstance(last, list):
            last.append(line)
        else:
            self._paragraphs.append([line])

    def add_chart(
        self, chart: LineChart, *, title: str, caption: str, saved_as: str, shows: str, width: float = WIDE
    ) -> None:
        """Adds a chart. `shows` is its text for those who cannot see it."""
        if saved_as in self._charts:
            raise ValueError(f"The page already has a chart {saved_as}. Give this one another name.")
        [self._charts[saved_as]] = draw(chart, title, caption, width, ("png",))
        self.add_text(f"![{shows}]({saved_as})")

    def add_study_chart(
        self,
        folder: str,
        name: str,
        *,
        title: str,
        setting: str,
        saved_as: str,
        shows: str,
        level_line: tuple[float, str] | None = None,
    ) -> None:
        """Draws a chart of a study's report again. `setting` says who plays what.

        `level_line` is the height and the label of a line to have in place of the fair share.
        """
        result = cardsim.load(self.raw_folder / folder)
        [chart] = [chart for section, chart in findings_of(result).charts if section.name == name]
        assert isinstance(chart, LineChart)
        if level_line:
            height, label = level_line
            chart = replace(chart, panels=[replace(panel, par=height) for panel in chart.panels], par_label=label)
        caption = f"{setting} Intervals are 95%. Seed {result.as_json()['seed']}."
        self.add_chart(chart, title=title, caption=caption, saved_as=saved_as, shows=shows)

    # What figures.csv lists

    def record(self, name: str, figure: Figure, **setting: object) -> None:
        """Lists a figure, with one decimal more than the page shows. Each key of `setting` becomes a column."""
        decimals = figure.decimals + 1
        row = {
            "figure": name,
            **setting,
            "value": _rounded(figure.value, decimals),
            "low": _rounded(figure.low, decimals),
            "high": _rounded(figure.high, decimals),
            "unit": figure.unit,
        }
        self._figures.append(row)

    def record_without_interval(self, name: str, value: int, unit: str, **setting: object) -> None:
        self._figures.append({"figure": name, **setting, "value": value, "unit": unit})

    def record_win_shares(self, name: str, result: cardsim.Result) -> None:
        """Lists every win share of a sweep or a matrix."""
        for row in read_rows(result):
            win_share = read_share(row, "win_share")
            self.record(name, win_share, players=row["players"], policy=row["policy"], field=row["field"])

    # Writing

    def write(self, opening: Opening) -> None:
        """Replaces the question's folder with the page, its charts and its figures."""
        folder = REPORTS / self.name
        charts = {file_name: _with_small_palette(png) for file_name, png in self._charts.items()}
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True)

        paragraphs = [
            f"# {self.question}",
            f"**{opening.answer}**",
            _as_markdown(opening.table, show_figure=Figure.to_one_decimal),
            opening.note,
            *(each if isinstance(each, str) else _as_markdown(each, show_figure=str) for each in self._paragraphs),
            *self._closing_section(),
        ]
        (folder / PAGE_FILE).write_text("\n\n".join(paragraphs) + "\n", "utf-8")
        for file_name, chart in charts.items():
            chart.save(folder / file_name, optimize=True)
        self._write_figures(folder / FIGURES_FILE)

    def _closing_section(self) -> list[str]:
        raw_folder = f"`{self.raw_folder.as_posix()}/`, which git ignores."
        on_studies = (
            f"It gives each study a folder under {raw_folder}\n"
            "- `cardsim report FOLDER` redraws that study's whole report.\n"
            "- `cardsim run FOLDER/experiment.toml` repeats the study."
        )
        on_results = on_studies if self._has_study_folders else f"It keeps its results in {raw_folder}"
        return [
            f"{_SECTION_MARK}Where the figures come from",
            f"Each ± is a 95% interval. [{FIGURES_FILE}]({FIGURES_FILE}) lists the figures. "
            f"The script `{self.name}` in `analysis/questions/` wrote this page.",
            f"- `python -m analysis.publish {self.name}` rebuilds the page. {on_results}",
        ]

    def _write_figures(self, path: Path) -> None:
        all_columns = dict.fromkeys(column for row in self._figures for column in row)
        label_columns = [column for column in all_columns if column not in _VALUE_COLUMNS]
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, [*label_columns, *_VALUE_COLUMNS], lineterminator="\n")
            writer.writeheader()
            writer.writerows(self._figures)


def read_question_and_opening(name: str) -> tuple[str, str]:
    """Returns the heading of a written page, and all that stands between it and the first section."""
    text = (REPORTS / name / PAGE_FILE).read_text("utf-8")
    heading, _, body = text.partition("\n\n")
    opening, _, _ = body.partition(f"\n\n{_SECTION_MARK}")
    return heading.removeprefix("# "), opening


def folder_name(words: str) -> str:
    """Returns a name for a study's folder, from words that may hold a policy or a house rule."""
    return words.replace("=", "_").replace(":", "_").replace(" ", "_")


def _as_markdown(lines: Sequence[Line], show_figure: Callable[[Figure], str]) -> str:
    """Returns a table with the headings of its first line. A missing cell is left empty."""
    headings = list(lines[0])
    grid = [headings, ["---"] * len(headings)]
    for line in lines:
        cells = [line.get(heading, "") for heading in headings]
        grid.append([show_figure(cell) if isinstance(cell, Figure) else str(cell) for cell in cells])
    return "\n".join(f"| {' | '.join(texts)} |" for texts in grid)


def _rounded(number: float, decimals: int) -> str:
    """Returns a number as text, without trailing zeros. There must be at least one decimal."""
    return f"{number:z.{decimals}f}".rstrip("0").removesuffix(".")


def _with_small_palette(png: bytes) -> Image.Image:
    with Image.open(BytesIO(png)) as image:
        return image.convert("RGB").quantize(_CHART_COLOURS, Image.Quantize.MAXCOVERAGE)
