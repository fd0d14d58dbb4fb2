"""What a release stored still opens, resumes and extends.

The samples were written by the release whose format version starts their name, and they never change.
Each `expected*.csv` is the main table that the same release gave.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from support import DATA, stored_statistics, timeless

import cardsim
from cardsim.bots.reader import PolicyReader
from cardsim.games import hopp_i_havet, trettien
from cardsim.games.trettien import policies
from cardsim.runs.options import OwnFlag
from cardsim.runs.plan import one_lineup
from cardsim.runs.study import STUDIES, find_study
from cardsim.text.options import Option

STORED = sorted((DATA / "stored").iterdir())
RESUMABLE = sorted((DATA / "resumable").iterdir())


def folder_name(folder):
    """Names a test case after its sample."""
    return folder.name


def assert_table_is(result, expected_file):
    """Compares row by row. Later releases may add columns."""
    result.table.to_csv("found.csv", index=False)
    expected = pd.read_csv(expected_file)
    found = pd.read_csv("found.csv")[expected.columns]
    # Release 1.0.0 approximated Student's quantile, which moved the ends of these intervals a little.
    student_ends = expected.columns.intersection(["mean_place_low", "mean_place_high"])
    pd.testing.assert_frame_equal(found[student_ends], expected[student_ends], rtol=1e-4)
    pd.testing.assert_frame_equal(found.drop(columns=student_ends), expected.drop(columns=student_ends), rtol=1e-9)


@pytest.mark.parametrize("folder", STORED, ids=folder_name)
def test_stored_results_open_whole(folder, request):
    # These three have every kind of chart between them.
    if folder.name not in ("1-league", "1-matrix", "1-variants"):
        request.getfixturevalue("without_charts")
    shutil.copytree(folder, "old")
    assert_table_is(cardsim.load("old", redraw_report=True), folder / "expected.csv")
    study = find_study(cardsim.load("old").as_json()["study"])
    # The minutes of `variants` are newer than these runs.
    assert set(study.report_files) - {"times.csv"} <= {path.name for path in Path("old").iterdir()}


@pytest.mark.parametrize("name", ["sweep", "series", "odds"])
def test_stored_experiments_run_again(name):
    folder = DATA / "stored" / f"1-{name}"
    assert timeless(cardsim.run(folder / "experiment.toml")) == timeless(cardsim.load(folder))


def add_a_house_rule(monkeypatch):
    """Acts as a later release in which both games have one more house rule."""
    for package in (trettien, hopp_i_havet):
        house_rules = (Option("jokers", False, "A new rule."), *package.GAME.house_rules)
        monkeypatch.setattr(package, "GAME", replace(package.GAME, house_rules=house_rules))


def add_a_policy_parameter(monkeypatch):
    """Acts as a later release in which the policy `threshold` has one more parameter."""
    threshold, *others = policies.BUILTINS

    def encode(settings, rules):
        # The new argument comes last, where the compiled policy does not read it.
        earlier_arguments = threshold.encode(settings, rules)
        return (*earlier_arguments, settings["bluff"])

    bluff = Option("bluff", 0, "A new parameter.", span=(0, 1))
    extended = replace(threshold, options=(*threshold.options, bluff), encode=encode)
    # Compiles the policy first, so that its loop reads the one argument that it takes.
    PolicyReader(trettien.GAME).read("threshold").family.code_address(trettien.GAME, (50,))
    monkeypatch.setattr(policies, "BUILTINS", (extended, *others))


def add_an_option(monkeypatch):
    """Acts as a later release in which every study has one more option."""
    for study in STUDIES:
        monkeypatch.setitem(study.flags, "new", OwnFlag("new", "", "A new option.", default=False, read=bool))


@pytest.mark.parametrize("folder", RESUMABLE, ids=folder_name)
def test_a_stored_run_resumes_and_extends_in_a_later_release(folder, monkeypatch, without_charts):
    add_a_house_rule(monkeypatch)
    add_a_policy_parameter(monkeypatch)
    add_an_option(monkeypatch)
    shutil.copytree(DATA / "weights", ".", dirs_exist_ok=True)
    shutil.copytree(folder, "run")
    call = json.loads((folder / "call.json").read_text())
    study = getattr(cardsim, call["study"])
    arguments = call["arguments"]
    stored_games = cardsim.load("run").as_json()["total_games"]

    games_done = []

    def note_progress(done, planned):
        games_done.append(done)

    resumed = study(**arguments, out="run", progress=note_progress)
    assert_table_is(resumed, folder / "expected.csv")
    # Progress starts from the stored games, so none of them was played again.
    assert all(done >= stored_games for done in games_done)
    has_played_more = len(games_done) > 0
    assert has_played_more == ("unfinished" in folder.name)

    doubled_arguments = arguments | {"games": 2 * arguments["games"]}
    extended = study(**doubled_arguments, out="run")
    assert_table_is(extended, folder / "expected-doubled.csv")


def test_a_stored_run_is_not_extended_with_other_weights():
    shutil.copytree(DATA / "resumable" / "1-trained-trettien", "run")
    cardsim.train("trettien", "1-trettien.npz", episodes=200)
    with pytest.raises(cardsim.InputError, match="weights were changed"):
        cardsim.simulate("trettien", "expert:weights=1-trettien.npz", field="chart", games=800, out="run")


def test_a_run_that_was_seated_by_another_rule_is_kept_and_not_resumed(monkeypatch, without_charts):
    table = {"policy": ["threshold", "random", "threshold", "random"], "out": "run"}
    with monkeypatch.context() as earlier:
        earlier.setattr("cardsim.runs.setup.one_lineup", lambda lineup, keep_order: one_lineup(lineup, keep_order=True))
        stored = cardsim.simulate("trettien", **table, games=40)
    before = stored_statistics("run")

    with pytest.raises(cardsim.InputError, match=r"drawn by another rule.*--overwrite"):
        cardsim.simulate("trettien", **table, games=80)
    assert stored_statistics("run") == before
    assert timeless(cardsim.load("run")) == timeless(stored)
    assert cardsim.simulate("trettien", **table, games=80, overwrite=True).as_json()["games"] == 80
