"""A run that was stopped, or is given more games, ends exactly as one that was played in one go."""

import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import cli_in_process, knock_at, stored_statistics, timeless, wait_until

import cardsim
from cardsim.runs import runner

pytestmark = pytest.mark.usefixtures("without_charts")

SWEEP = {"vary": "knock=24,28", "players": "2..3"}
SAVING_AT_ONCE = "import cardsim.cli, cardsim.runs.runner; cardsim.runs.runner._SAVE_SECONDS = 0; cardsim.cli.main()"


@pytest.fixture
def small_chunks(monkeypatch):
    """Lets even a short run be stopped part of the way."""
    monkeypatch.setattr(runner, "_FIRST_CHUNK_GAMES", 1024)
    monkeypatch.setattr(runner, "_MOST_CHUNK_GROWTH", 1.2)


def interrupt_after(games):
    """Returns a progress callback that acts as Ctrl-C once more than so many games are played."""

    def progress(games_done, games_planned):
        if games_done > games:
            raise KeyboardInterrupt

    return progress


def sweep(**options):
    """Runs a small sweep of four rows."""
    return cardsim.sweep("trettien", **SWEEP, **options)


@pytest.mark.parametrize(
    ("study", "arguments"),
    [
        ("simulate", {"policy": ["random", "threshold", knock_at(29)], "games": 15_000}),
        ("sweep", SWEEP | {"games": 6000}),
        ("matrix", SWEEP | {"games": 4000}),
        ("compare", {"policies": [knock_at(21), "threshold"], "precision": 0.003}),
        ("series", {"policy": "random", "field": "threshold", "games": 15_000}),
        ("variants", {"policy": knock_at(28), "vary": "lives=1,2", "games": 4000}),
        ("tune", {"vary": "knock=24,28", "games": 6000}),
    ],
)
def test_an_interrupted_study_reports_as_unfinished_and_resumes_exactly(study, arguments, small_chunks):
    run_study = getattr(cardsim, study)
    total_games = run_study("trettien", out="whole", **arguments).as_json()["total_games"]
    for games in (0, 0.2 * total_games):
        with pytest.raises(KeyboardInterrupt):
            run_study("trettien", out="interrupted", progress=interrupt_after(games), threads=1, **arguments)
        so_far = cardsim.load("interrupted", redraw_report=True)
        assert not so_far.finished
        assert games < so_far.as_json()["total_games"] < total_games
        assert "unfinished" in Path("interrupted/index.html").read_text("utf-8")

    run_study("trettien", out="interrupted", **arguments)
    assert stored_statistics("interrupted") == stored_statistics("whole")


def test_more_games_extend_a_run():
    games_reported = []

    def note_progress(games_done, games_planned):
        games_reported.append(games_done)

    sweep(games=2000, out="extended")
    sweep(games=9000, out="extended", progress=note_progress)
    sweep(games=9000, out="whole")
    assert stored_statistics("extended") == stored_statistics("whole")
    # Progress starts from the stored games of the four rows, so those were not played again.
    assert games_reported[0] >= 4 * 2000


def folder_content(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_a_command_for_fewer_games_shows_the_finished_run_unless_it_overwrites(caplog):
    larger = sweep(games=9000, out="out")
    before = folder_content("out")
    shown = sweep(games=2000, out="out")
    assert (timeless(shown), shown.as_json()["games_per_second"]) == (timeless(larger), 0)
    assert "shows the larger run" in caplog.text
    assert folder_content("out") == before

    sweep(games=600, out="out", overwrite=True)
    sweep(games=600, out="whole")
    assert stored_statistics("out") == stored_statistics("whole")


@pytest.mark.parametrize(
    ("study", "arguments", "size"),
    [
        ("simulate", {}, lambda scale: {"games": 1000 * scale}),
        ("sweep", SWEEP, lambda scale: {"games": 500 * scale}),
        ("tune", {"vary": "knock=24,28"}, lambda scale: {"games": 500 * scale}),
        ("compare", {"policies": [knock_at(21), "threshold"]}, lambda scale: {"precision": 0.02 / scale**0.5}),
    ],
)
def test_a_stopped_extension_loses_neither_the_finished_run_nor_its_own_games(study, arguments, size, small_chunks):
    def run(scale, out="out", **options):
        return getattr(cardsim, study)("trettien", out=out, threads=1, **arguments, **size(scale), **options)

    def most_blocks():
        stored = json.loads(stored_statistics("out"))
        return max(job["plan"]["start"] + job["tally"]["blocks"] for job in stored["jobs"] + stored["spare"])

    finished = run(2)
    report = Path("out/index.html").read_bytes()
    with pytest.raises(KeyboardInterrupt):
        run(60, progress=interrupt_after(5 * finished.as_json()["total_games"]))
    assert Path("out/index.html").read_bytes() == report
    blocks = most_blocks()

    for scale in (1, 2):
        shown = run(scale)
        assert (timeless(shown), shown.as_json()["games_per_second"]) == (timeless(finished), 0)
        assert Path("out/index.html").read_bytes() == report
    assert timeless(run(3)) == timeless(run(3, out=None))
    assert most_blocks() == blocks

    run(60)
    run(60, out="whole")
    assert stored_statistics("out") == stored_statistics("whole")


@pytest.mark.parametrize(
    ("larger", "smaller"),
    [
        ({"games": 100_000}, {"precision": 0.03}),
        ({"precision": 0.002}, {"games": 1000}),
        ({"precision": 0.002}, {"precision": 0.001, "max_games": 5000}),
    ],
)
def test_a_smaller_size_of_another_kind_shows_the_larger_run_too(larger, smaller):
    def compare(size):
        return timeless(cardsim.compare("trettien", [knock_at(21), "threshold"], out="out", **size))

    compare(smaller)
    finished = compare(larger)
    before = folder_content("out")
    assert compare(smaller) == finished
    assert {**folder_content("out"), "statistics.json": ""} == {**before, "statistics.json": ""}
    assert timeless(cardsim.load("out")) == finished


def test_more_games_are_played_even_if_the_finished_search_took_more_steps():
    run = sweep(games=100, out="out")._run
    run.jobs *= 10
    Path("out/statistics.json").write_text(run.to_text())
    assert timeless(sweep(games=200, out="out")) == timeless(sweep(games=200))


def test_a_smaller_command_judges_the_larger_run_by_its_own_limits():
    def variants(games, **options):
        return cardsim.variants("trettien", "random", vary="lives=1,2", players=2, games=games, **options)

    variants(400, out="out")
    assert timeless(variants(100, limits="minutes=..2", out="out")) == timeless(variants(400, limits="minutes=..2"))


def test_a_smaller_command_exports_only_the_games_that_it_asks_for():
    cardsim.simulate("trettien", games=400, out="out")
    cardsim.simulate("trettien", games=100, out="out", export="games.csv")
    assert len(Path("games.csv").read_text().splitlines()) == 1 + 100


def test_overwriting_plays_nothing_again_that_can_be_kept():
    sweep(games=9000, out="out")
    again = sweep(games=9000, out="out", overwrite=True)
    assert again.as_json()["games_per_second"] == 0


def test_a_full_disk_keeps_the_last_save(monkeypatch):
    real_fsync = os.fsync
    is_full = False

    def fsync_only_once(file):
        nonlocal is_full
        if is_full:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        is_full = True
        real_fsync(file)

    with monkeypatch.context() as patch:
        patch.setattr(runner, "_SAVE_SECONDS", 0)
        patch.setattr(os, "fsync", fsync_only_once)
        with pytest.raises(cardsim.InputError, match="No space left"):
            cardsim.simulate("trettien", games=300_000, out="out")
    assert not cardsim.load("out").finished
    assert not list(Path("out").glob("*.partial"))

    resumed = cardsim.simulate("trettien", games=300_000, out="out")
    assert timeless(resumed) == timeless(cardsim.simulate("trettien", games=300_000))


@pytest.mark.parametrize(("stop_signal", "exit_status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_real_process_holds_its_folder_and_its_work_goes_on_after_it_is_stopped(stop_signal, exit_status):
    endless_run = ["simulate", "trettien", "--players", "2", "--games", "1e10", "--threads", "1", "--out", "out"]
    process = subprocess.Popen([sys.executable, "-c", SAVING_AT_ONCE, *endless_run], stderr=subprocess.PIPE, text=True)
    try:
        wait_until(Path("out/statistics.json").exists)
        # It is paused meanwhile, so that it plays few games for the last step to play again.
        process.send_signal(signal.SIGSTOP)
        with pytest.raises(cardsim.InputError, match="Another cardsim"):
            cli_in_process(*endless_run, "--overwrite")
        process.send_signal(signal.SIGCONT)

        process.send_signal(stop_signal)
        assert process.wait(20) == exit_status
        assert "Traceback" not in process.stderr.read()
    finally:
        process.kill()
        process.communicate()

    games = cardsim.load("out").as_json()["games"] + 1000
    cardsim.simulate("trettien", players=2, games=games, out="out")
    cardsim.simulate("trettien", players=2, games=games, out="whole")
    assert json.loads(stored_statistics("out")) == json.loads(stored_statistics("whole"))
