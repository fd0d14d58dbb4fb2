"""Collects a question's text, charts and figures, and writes them to its folder in `reports/`."""

import csv
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from PIL import Image

import cardsim
from analysis.figures import Figure, read_rows, read_share

REPORTS = Path("reports")
# Git ignores this folder. The scripts run every study with `overwrite=True`,
# so a study resumes from the results here if they match, and replaces them if not.
RAW_RESULTS = Path("out/reports")

PAGE_FILE = "README.md"
FIGURES_FILE = "figures.csv"

# A small palette makes a chart's file several times smaller.
_CHART_COLOURS = 96
_VALUE_COLUMNS = ("value", "low", "high", "unit")


class Page:
    """The answer to one question. Its folder is left as it is until `write` replaces it."""

    def __init__(self, name: str, question: str) -> None:
        self.name = name
        self.question = question
        self.raw_folder = RAW_RESULTS / name  # each study gets a folder in it
        self._paragraphs: list[str] = []
        self._charts: dict[str, Path] = {}  # where each was drawn, by its file's name beside the page
        self._figures: list[dict[str, object]] = []

    # What the page shows

    def add_heading(self, heading: str) -> None:
        self.add_text(f"## {heading}")

    def add_text(self, paragraph: str) -> None:
        self._paragraphs.append(paragraph)

    def add_table(self, lines: Sequence[Mapping[str, object]]) -> None:
        """Adds a table. Each line gives its cells by their headings, and a missing cell is left empty."""
        headings = list(lines[0])
        grid = [headings, ["---"] * len(headings)]
        for line in lines:
            grid.append([str(line.get(heading, "")) for heading in headings])
        self.add_text("\n".join(f"| {' | '.join(cells)} |" for cells in grid))

    def add_chart(self, study: str, chart: str, saved_as: str | None = None) -> None:
        """Adds a chart from a study's report. It keeps its name unless `saved_as` gives another."""
        file_name = f"{saved_as or chart}.png"
        if file_name in self._charts:
            raise ValueError(f"The page already has a chart {file_name}. Give this one another name with saved_as.")
        self._charts[file_name] = self.raw_folder / study / f"{chart}.png"
        self.add_text(f"![{chart.replace('_', ' ')}]({file_name})")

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

    def write(self, answer: str) -> None:
        """Replaces the question's folder with the page, its charts and its figures."""
        folder = REPORTS / self.name
        charts = {file_name: _with_small_palette(source) for file_name, source in self._charts.items()}
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True)

        paragraphs = [f"# {self.question}", f"**{answer}**", *self._paragraphs, "---", self._footer()]
        (folder / PAGE_FILE).write_text("\n\n".join(paragraphs) + "\n", "utf-8")
        for file_name, chart in charts.items():
            chart.save(folder / file_name, optimize=True)
        self._write_figures(folder / FIGURES_FILE)

    def _footer(self) -> str:
        return (
            f"Each ± is a 95% interval, and [{FIGURES_FILE}]({FIGURES_FILE}) lists the figures. "
            f"`analysis/{self.name}.py` wrote this page, and `python -m analysis.publish {self.name}` rebuilds it. "
            f"That puts each study's raw results in a folder under `{self.raw_folder.as_posix()}/`, which git ignores. "
            "`cardsim report FOLDER` then redraws a study's whole report, "
            "and `cardsim run FOLDER/experiment.toml` repeats the study."
        )

    def _write_figures(self, path: Path) -> None:
        all_columns = dict.fromkeys(column for row in self._figures for column in row)
        label_columns = [column for column in all_columns if column not in _VALUE_COLUMNS]
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, [*label_columns, *_VALUE_COLUMNS], lineterminator="\n")
            writer.writeheader()
            writer.writerows(self._figures)


def read_question_and_answer(name: str) -> tuple[str, str]:
    """Returns the heading of a written page, and the answer below it."""
    heading, answer, *_ = (REPORTS / name / PAGE_FILE).read_text("utf-8").split("\n\n")
    return heading.removeprefix("# "), answer.strip("*")


def _rounded(number: float, decimals: int) -> str:
    """Returns a number as text, without trailing zeros. There must be at least one decimal."""
    return f"{number:z.{decimals}f}".rstrip("0").removesuffix(".")


def _with_small_palette(path: Path) -> Image.Image:
    with Image.open(path) as image:
        return image.convert("RGB").quantize(_CHART_COLOURS, Image.Quantize.MAXCOVERAGE)
