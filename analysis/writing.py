"""What the questions share: a page that they write as they go, and figures as text."""

import math
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from PIL import Image

import cardsim

REPORTS = Path("reports")
USUAL = {"trettien": "threshold:knock=25", "hopp-i-havet": "memory"}
TITLES = {"trettien": "Trettien", "hopp-i-havet": "Hopp i havet"}
Row = Mapping[Any, Any]


def figure(row: Row, key: str, style: str = "share", less: float = 0) -> str:
    """A figure and its 95% interval: a `share`, a difference in `points`, or a `number`."""
    ends = (f"{key}_low", f"{key}_high") if f"{key}_low" in row else ("low", "high")
    value, low, high = ((row[name] - less) * (1 if style == "number" else 100) for name in (key, *ends))
    reach = max(high - value, value - low)
    if reach < 1e-9:
        return f"{value:g}{'%' * (style == 'share')} (exact)"
    digits = min(max(-math.floor(math.log10(reach / 2)), 0), 4)
    if value == low == 0:
        return f"none seen (under {high:.{digits}f}{'%' * (style == 'share')})"
    return (
        f"{value:{'+' * (style == 'points' or key == 'change')}.{digits}f}{'%' * (style == 'share')} "
        f"± {reach:.{digits}f}"
    )


def direction(row: Row, key: str, up: str, down: str, level: str, less: float = 0) -> str:
    """The word that a difference's interval allows."""
    prefix = f"{key}_" if f"{key}_low" in row else ""
    return up if row[f"{prefix}low"] > less else down if row[f"{prefix}high"] < less else level


def rows(result: cardsim.Result, table: str = "results") -> list[Row]:
    return list(result.tables[table].to_dict("records"))


class Page:
    """One question's folder. It keeps each study's statistics, and only the charts that the page shows."""

    def __init__(self, name: str, question: str) -> None:
        self.name, self.question, self.folder = name, question, REPORTS / name
        self._parts: list[str] = []
        self._charts: set[Path] = set()
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)

    def text(self, text: str) -> None:
        self._parts.append(text)

    def table(self, lines: Iterable[Row]) -> None:
        first, *_ = listed = list(lines)
        cells = [list(first), ["---"] * len(first), *(line.values() for line in listed)]
        self.text("\n".join(f"| {' | '.join(map(str, line))} |" for line in cells))

    def chart(self, study: str, name: str) -> None:
        self._charts.add(self.folder / study / f"{name}.png")
        self.text(f"![{name.replace('_', ' ')}]({study}/{name}.png)")

    def finish(self, answer: str) -> None:
        for path in self.folder.glob("*/*"):
            if path in self._charts:
                Image.open(path).convert("RGB").quantize(96, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)
            elif path.name not in ("statistics.json", "experiment.toml"):
                path.unlink()
        source = (
            f"Each ± is a 95% interval. `analysis/{self.name}.py` wrote this page from the stored results beside it. "
            "`cardsim report FOLDER` draws a study's whole report, and `cardsim run FOLDER/experiment.toml` repeats it."
        )
        parts = [f"# {self.question}", f"**{answer}**", *self._parts, "---", source]
        (self.folder / "README.md").write_text("\n\n".join(parts) + "\n", "utf-8")
