"""Prints for the terminal: paragraphs, tables, JSON and the progress bar."""

import json
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from itertools import zip_longest

from cardsim.core.findings import Findings, Row, as_text_grid

_WIDEST_LINE = 110
_NARROWEST_WRAPPED_COLUMN = 30
_NARROWEST_HEADING = 8
# Headings are wrapped only if that makes their table this much narrower.
_LEAST_SAVING = 15


def _line_width() -> int:
    return min(shutil.get_terminal_size(fallback=(_WIDEST_LINE, 24)).columns, _WIDEST_LINE)


def print_paragraph(text: str, indent: str = "") -> None:
    """Prints wrapped text. `indent` starts the first line, and the others line up under the text."""
    wrapped = textwrap.fill(
        text,
        _line_width(),
        initial_indent=indent,
        subsequent_indent=" " * len(indent),
        break_long_words=False,
        break_on_hyphens=False,
    )
    print(wrapped)


def print_table(rows: Sequence[Row]) -> None:
    """Prints columns under their headings. If they are too wide together, the widest wraps."""
    headings, body = as_text_grid(rows)
    lines = [*_heading_lines(headings, body), *body]
    widths = _column_widths(lines)
    overhang = sum(width + 2 for width in widths) - _line_width()
    room = max(max(widths) - overhang, _NARROWEST_WRAPPED_COLUMN)
    lines = [part for line in lines for part in _wrapped(line, room)]
    widths = _column_widths(lines)
    for line in lines:
        print("".join(f"  {cell:<{width}}" for cell, width in zip(line, widths, strict=True)).rstrip())


def _column_widths(lines: list[list[str]]) -> list[int]:
    return [max(map(len, column)) for column in zip(*lines, strict=True)]


def _wrapped(cells: list[str], room: int) -> list[list[str]]:
    """Returns the lines that a row takes, if no cell may be wider than `room`."""
    columns = [textwrap.wrap(cell, room, break_long_words=False, break_on_hyphens=False) for cell in cells]
    return [list(line) for line in zip_longest(*columns, fillvalue="")]


def _heading_lines(headings: list[str], body: list[list[str]]) -> list[list[str]]:
    """Returns the headings on one line. If they make the table too wide, they are wrapped to their columns' cells."""
    cell_widths = _column_widths(body)
    room = [max(width, _NARROWEST_HEADING) for width in cell_widths]
    table_width = sum(max(len(heading), width) + 2 for heading, width in zip(headings, cell_widths, strict=True))
    overhang = sum(max(len(heading) - width, 0) for heading, width in zip(headings, room, strict=True))
    if table_width <= _line_width() or overhang < _LEAST_SAVING:
        return [headings]
    wrapped = [textwrap.wrap(text, width, break_long_words=False) for text, width in zip(headings, room, strict=True)]
    height = max(map(len, wrapped))
    columns = [[""] * (height - len(lines)) + lines for lines in wrapped]
    return [list(line) for line in zip(*columns, strict=True)]


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


def print_findings(findings: Findings) -> None:
    print_paragraph(findings.headline)
    for caveat in findings.caveats:
        print()
        print_paragraph(caveat.text)
    if findings.terms:
        print()
    for word, meaning in findings.terms.items():
        print_paragraph(f"{word}: {meaning}")
    for section in findings.sections:
        if not section.in_terminal:
            continue
        print(f"\n{section.title}")
        if section.rows:
            print_table(section.rows)
        if section.needs_its_text or not section.rows:
            for paragraph in section.text.splitlines():
                print_paragraph(paragraph, indent="  ")


def print_assumptions(assumptions: Sequence[str]) -> None:
    print("\nThis assumes:")
    for assumption in assumptions:
        print_paragraph(assumption, indent="  - ")


@contextmanager
def showing_progress(unit: str | None = "games") -> Iterator[Callable[[int, int], None] | None]:
    """Yields a function that moves a progress bar, or None if stderr is no terminal. With no unit it shows no count.

    Meanwhile whatever a bot prints goes to stderr, so that stdout holds only the result.
    """
    with redirect_stdout(sys.stderr):
        if not sys.stderr.isatty():
            yield None
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

        counter = TextColumn(f"{{task.completed:,.0f}} {unit}" if unit else "")
        columns = (BarColumn(), TaskProgressColumn(), counter, TimeRemainingColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("", total=None, visible=False)
            yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)
