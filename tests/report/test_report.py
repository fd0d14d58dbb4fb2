import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import cardsim

BROWSER = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    return folder, cardsim.sweep("trettien", vary="knock=21..28", players="2,3", games=3000, seed=7, out=folder)


def test_a_report_is_whole_and_self_contained(report):
    folder, result = report
    page = (folder / "index.html").read_text("utf-8")
    assert page.index(result.headline) < page.index("<img")
    assert "--seed 7" in page and "threshold:knock=25" in page and "22, 23 and 24" in page and "max_circuits" in page
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|srcset|href)="([^"]*)"', page))
    pd.testing.assert_frame_equal(pd.read_csv(folder / "results.csv"), result.table)
    for chart in ("win_share", "by_players", "by_players_relative", "seats"):
        assert (folder / f"{chart}.png").read_bytes().startswith(b"\x89PNG")
        assert ElementTree.parse(folder / f"{chart}.svg").getroot().tag.endswith("svg")


def test_the_report_is_drawn_again_from_the_statistics_alone(report, monkeypatch):
    Path("copy").mkdir()
    shutil.copy(report[0] / "statistics.json", "copy")
    monkeypatch.setattr("cardsim.runs.jobs.base.Job.play_batch", None)
    cardsim.load("copy", redraw_report=True)
    assert Path("copy/index.html").read_bytes() == (report[0] / "index.html").read_bytes()


def test_a_users_text_stays_text_and_reports_run_no_bot():
    name = "=<b>$\\oops$ & [x](y).py"
    Path(name).write_text("from cardsim.games.trettien.starter import decide\n")
    cardsim.simulate("trettien", f"{name}:decide", field="random", games=400, out="out", export="games.csv")
    Path(name).write_text("raise RuntimeError\n")
    cardsim.load("out", redraw_report=True)
    assert "<b>" not in Path("out/index.html").read_text("utf-8") and "=&lt;b&gt;$" in Path("out/index.html").read_text(
        "utf-8"
    )
    assert r"\<b\>" in Path("out/README.md").read_text("utf-8")
    assert any(name in text for text in ElementTree.parse("out/entrants.svg").getroot().itertext())
    assert pd.read_csv("out/results.csv").policy[0] == pd.read_csv("games.csv").policy_1[0] == f"'{name}:decide"


@pytest.mark.skipif(not BROWSER and not os.environ.get("CI"), reason="no Chromium on PATH or in $CHROMIUM")
def test_the_page_fits_a_wide_and_a_narrow_browser(report, tmp_path):
    shutil.copy(report[0] / "index.html", "index.html")
    Path("frames.html").write_text(
        """<iframe src="index.html" width="1200"></iframe><iframe src="index.html" width="360"></iframe><script>
        onload = () => document.title = [...document.querySelectorAll("iframe")].map(({contentDocument: page}) => {
            const images = [...page.images], root = page.documentElement;
            return `drawn=${images.filter(image => image.naturalWidth).length}/${images.length}`
                + ` overflow=${root.scrollWidth - root.clientWidth} chart=${images[0].naturalWidth}`;
        }).join(" ")</script>"""
    )
    quiet = (
        "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync"
    )
    flags = [*quiet.split(), f"--user-data-dir={tmp_path / 'profile'}", "--allow-file-access-from-files"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    done = subprocess.run(
        [BROWSER, "--headless", *flags, "--dump-dom", (tmp_path / "frames.html").as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
    )
    wide, narrow = (
        tuple(map(int, frame)) for frame in re.findall(r"drawn=(\d+)/(\d+) overflow=(\d+) chart=(\d+)", done.stdout)
    )
    assert wide[0] == wide[1] == narrow[0] >= 4 and wide[2] == narrow[2] == 0
    assert narrow[3] < wide[3] / 2
