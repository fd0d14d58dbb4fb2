"""A speed-up changes no result, and what was stored keeps opening.

If a fingerprint or transcript changes on purpose, raise ENGINE_VERSION. The files in data/stored never change.
"""

import json
import shutil
from pathlib import Path

import pytest
from support import DATA, GAMES, cli, timeless

import cardsim

TABLES = json.loads((DATA / "fingerprints.json").read_text())
STORED = sorted((DATA / "stored").iterdir())


@pytest.mark.parametrize("table", TABLES, ids=lambda table: f"{table['game']}-{table['policy']}")
def test_fixed_seeds_give_the_same_games(table):
    arguments = {key: value for key, value in table.items() if key != "counts"}
    assert cardsim.simulate(**arguments).as_json()["counts"] == table["counts"]


@pytest.mark.parametrize("game", GAMES)
def test_transcripts(game):
    assert cli("trace", game, "--players", 3).stdout == (DATA / f"{game}.txt").read_text("utf-8")


@pytest.mark.parametrize("folder", STORED, ids=lambda folder: folder.name)
def test_stored_results_open_whole(folder):
    shutil.copytree(folder, "old")
    stored = json.loads((folder / "expected.json").read_text())
    found = cardsim.load("old", redraw_report=True).table
    assert found.select_dtypes("number").sum().to_dict() == pytest.approx(stored)
    assert Path("old/index.html").exists()


@pytest.mark.parametrize("name", ["sweep", "series", "odds"])
def test_stored_experiments_run_again(name):
    folder = DATA / "stored" / f"1-{name}"
    assert timeless(cardsim.run(folder / "experiment.toml")) == timeless(cardsim.load(folder))
