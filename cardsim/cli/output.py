"""Text for the terminal: paragraphs, tables, and the progress bar."""

import json
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any

from cardsim.core.findings import Findings, Row, grid

if TYPE_CHECKING:
    from cardsim.play.advice import Advice


def _width() -> int:
    return min(shutil.get_terminal_size((110, 24)).columns, 110)


def paragraph(text: str, indent: str = "") -> None:
    wrapped = textwrap.fill(
        text,
        _width(),
        initial_indent=indent,
        subsequent_indent=" " * len(indent),
        break_long_words=False,
        break_on_hyphens=False,
    )
    print(wrapped)


def table(rows: Sequence[Row]) -> None:
    """Columns under their headings. The last one wraps, where there is room for that."""
    head, body = grid(rows)
    widths = [max(len(line[column]) for line in (head, *body)) for column in range(len(head) - 1)]
    for line in (head, *body):
        start = "  " + "".join(f"{cell:<{width}}  " for cell, width in zip(line, widths, strict=False))
        if len(start) < _width() - 30 and line[-1]:
            paragraph(line[-1], start)
        else:
            print(f"{start}{line[-1]}".rstrip())


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


def print_findings(findings: Findings) -> None:
    paragraph(findings.headline)
    for section in findings.sections:
        if section.brief:
            print(f"\n{section.title}")
            if section.rows:
                table(section.rows)
            else:
                paragraph(section.text, "  ")


@contextmanager
def working(unit: str = "games") -> Iterator[Callable[[int, int], None] | None]:
    """For long work: a progress bar if stderr is a terminal, and whatever bots print kept off stdout."""
    with redirect_stdout(sys.stderr):
        if not sys.stderr.isatty():
            yield None
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

        counter = TextColumn(f"{{task.completed:,.0f}} {unit}")
        columns = (BarColumn(), TaskProgressColumn(), counter, TimeRemainingColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("", total=None, visible=False)
            yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)


def print_advice(advice: "Advice", most: int | None = None) -> None:
    rows = [
        {"move": row.move, "chance to win": row.value, "points from the best": row.against_best}
        | {" ": "could be best" if row.could_be_best else ""}
        for row in advice.moves[:most]
    ]
    table(rows)
    close = sum(row.could_be_best for row in advice.moves)
    verdict = f"The best move is {advice.moves[0].move}." if close == 1 else f"{close} moves cannot be told apart."
    print(f"\n{verdict} Each was played out {advice.samples:,} times, and each ± is a 95% interval.")
