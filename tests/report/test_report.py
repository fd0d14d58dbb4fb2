"""A study's report is whole, can be drawn again, treats users' text as text, and fits a browser."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import pandas as pd
import pytest

import cardsim


class Report(NamedTuple):
    folder: Path
    result: cardsim.Result


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Gives the report of one small sweep. Tests share it, so they must not change it."""
    folder = tmp_path_factory.mktemp("report")
    result = cardsim.sweep("trettien", vary="knock=21..28", players="2,3", games=3000, seed=7, out=folder)
    return Report(folder, result)


def test_the_page_starts_with_the_finding_and_tells_what_was_played(report):
    page = (report.folder / "index.html").read_text("utf-8")
    assert page.index(report.result.headline) < page.index("<img")
    assert "--seed 7" in page  # the command
    assert "threshold:knock=25" in page  # the field
    assert "22, 23 and 24" in page  # the values that play alike
    assert "max_circuits" in page  # a house rule


def test_the_page_needs_no_other_file(report):
    page = (report.folder / "index.html").read_text("utf-8")
    links = re.findall(r'(?:src|srcset|href)="([^"]*)"', page)
    assert all(link.startswith("data:") for link in links)


def test_the_table_and_the_charts_are_saved_as_files_too(report):
    pd.testing.assert_frame_equal(pd.read_csv(report.folder / "results.csv"), report.result.table)
    for chart in ("win_share", "by_players", "by_players_relative", "seats"):
        assert (report.folder / f"{chart}.png").read_bytes().startswith(b"\x89PNG")
        assert ElementTree.parse(report.folder / f"{chart}.svg").getroot().tag.endswith("svg")


def test_the_report_is_drawn_again_from_the_statistics_alone(report, monkeypatch):
    Path("copy").mkdir()
    shutil.copy(report.folder / "statistics.json", "copy")
    monkeypatch.setattr("cardsim.runs.job.Job.play_batch", None)  # so that playing any game fails
    cardsim.load("copy", redraw_report=True)
    assert Path("copy/index.html").read_bytes() == (report.folder / "index.html").read_bytes()


def test_a_users_text_stays_text_and_reports_run_no_bot(monkeypatch):
    # Parts of this name mean something to a spreadsheet, to HTML, to matplotlib and to Markdown.
    file_name = "=<b>$\\oops$ & [x](y).py"
    Path(file_name).write_text("def decide(view, mode='python'):\n    return view.best_swap\n")
    with monkeypatch.context() as patch:
        patch.setattr("cardsim.report.page.report_files", lambda *arguments: {})  # the report is drawn below
        cardsim.simulate("trettien", f"{file_name}:decide", field="random", games=8, out="out", export="games.csv")
    Path(file_name).write_text("raise RuntimeError\n")
    cardsim.load("out", redraw_report=True)

    page = Path("out/index.html").read_text("utf-8")
    assert "<b>" not in page
    assert "=&lt;b&gt;$" in page
    assert r"\<b\>" in Path("out/README.md").read_text("utf-8")

    chart_texts = ElementTree.parse("out/entrants.svg").getroot().itertext()
    assert any(file_name in text for text in chart_texts)

    # The apostrophe keeps a spreadsheet from taking the name for a formula.
    assert pd.read_csv("out/results.csv").policy[0] == f"'{file_name}:decide"
    assert pd.read_csv("games.csv").policy_1[0] == f"'{file_name}:decide"
