"""What a release stored still opens, resumes and extends.

The samples were written by the release whose format version starts their name, and they never change.
Each `expected*.csv` is the main table that the same release gave.
"""

import hashlib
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


def assert_agrees_with(result, expected_file):
    """For figures that rest on other deals: each must be within twice its interval's width of the stored one."""
    expected = pd.read_csv(expected_file)
    assert len(result.table) == len(expected)
    widths = expected.high - expected.low
    assert ((result.table.low - expected.low).abs() <= 2 * widths).all()
    assert ((result.table.high - result.table.low) / widths).mean() == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("name", ["sweep", "series", "odds"])
def test_stored_experiments_run_again(name):
    folder = DATA / "stored" / f"1-{name}"
    again = cardsim.run(folder / "experiment.toml")
    assert again.as_json()["total_games"] == cardsim.load(folder).as_json()["total_games"]
    assert_agrees_with(again, folder / "expected.csv")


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
    (assert_agrees_with if games_done else assert_table_is)(resumed, folder / "expected.csv")
    # Progress starts from the stored games, so none of them was played again.
    assert all(done >= stored_games for done in games_done)
    has_played_more = len(games_done) > 0
    assert has_played_more == ("unfinished" in folder.name)

    doubled_arguments = arguments | {"games": 2 * arguments["games"]}
    extended = study(**doubled_arguments, out="run")
    assert_agrees_with(extended, folder / "expected-doubled.csv")


def test_an_extended_run_of_an_earlier_engine_keeps_its_games_and_says_that_no_seed_repeats_it(without_charts):
    shutil.copytree(DATA / "resumable" / "1-expert", "run")
    arguments = json.loads(Path("run/call.json").read_text())["arguments"]
    games = arguments.pop("games")
    stored = cardsim.load("run").as_json()
    extended = cardsim.simulate(**arguments, games=2 * games, out="run").as_json()
    shorter, longer = (cardsim.simulate(**arguments, games=each).as_json() for each in (games, 2 * games))

    for name, count in extended["counts"].items():
        assert count == stored["counts"][name] + longer["counts"][name] - shorter["counts"][name]
    assert stored["counts"] != shorter["counts"]
    assert not extended["repeatable"]
    assert not cardsim.load("run").as_json()["repeatable"]
    assert "a seed alone will not repeat it" in Path("run/index.html").read_text()
    assert cardsim.simulate(**arguments, games=games // 2, out="run", overwrite=True).as_json()["repeatable"]


def test_drawing_a_report_again_keeps_a_page_that_can_no_longer_be_drawn(without_charts):
    shutil.copytree(DATA / "stored" / "1-page", "old")
    Path("old/page.html").write_bytes(b"to print")
    Path("old/.report").write_text(json.dumps({"page.html": [hashlib.sha256(b"to print").hexdigest()]}))
    cardsim.load("old", redraw_report=True)
    assert Path("old/page.html").read_bytes() == b"to print"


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
