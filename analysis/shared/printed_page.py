"""Reads and shows what `cardsim chart --page` finds: one page of rules that a person can play by."""

from collections.abc import Mapping
from typing import NamedTuple

import cardsim
from analysis.shared.figures import Figure, read_points, read_rows, read_share
from analysis.shared.page import Page


class PageHabit(NamedTuple):
    name: str  # of its parameter
    title: str
    worth: Figure  # what the page loses without it


class PrintedPage(NamedTuple):
    policy: str
    win_share: Figure  # on fresh deals
    gain: Figure  # over knocking at 25
    habits: list[PageHabit]


def read_printed_page(chart: cardsim.Result) -> PrintedPage:
    summary = chart.as_json()
    habits = [PageHabit(row["habit"], row["title"], read_points(row, "worth")) for row in read_rows(chart, "habits")]
    return PrintedPage(summary["policy"], read_share(summary, "win_share"), read_points(summary, "gain"), habits)


def add_habits_of(page: Page, printed_pages: Mapping[str, PrintedPage]) -> None:
    """Adds what each habit is worth, with a column for each printed page under its heading."""
    lines: dict[str, dict[str, object]] = {}
    for heading, printed in printed_pages.items():
        for habit in printed.habits:
            line = lines.setdefault(habit.name, {"habit": habit.title, **dict.fromkeys(printed_pages, "not used")})
            line[heading] = habit.worth
    page.add_text("This is what each habit on a page is worth, in extra wins per 100 games:")
    for line in lines.values():
        page.add_line(line)
