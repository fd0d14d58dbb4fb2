import errno
import json
import os
import signal
from pathlib import Path

import pandas as pd
import pytest
from support import cli, started, timeless, wait_until

import cardsim
from cardsim.runs import runner

SWEEP = {"vary": "knock=24,28", "players": "2..3"}


pytestmark = pytest.mark.usefixtures("without_charts")


def stored(folder):
    return Path(folder, "statistics.json").read_bytes()


def stop_after(games):
    def progress(done, total):
        if done > games:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize(
    ("study", "arguments"),
    [
        ("simulate", {"policy": ["random", "threshold", "threshold:knock=29"], "games": 150_000}),
        ("sweep", SWEEP | {"games": 60_000}),
        ("matrix", SWEEP | {"games": 40_000}),
        ("compare", {"policies": ["threshold:knock=21", "threshold"], "precision": 0.001}),
        ("series", {"policy": "random", "field": "threshold", "games": 150_000}),
        ("variants", {"policy": "threshold:knock=28", "vary": "lives=1,2", "games": 20_000}),
        ("tune", {"vary": "knock=24,28", "games": 60_000}),
    ],
)
def test_an_interrupted_study_reports_as_unfinished_and_resumes_exactly(study, arguments):
    play = getattr(cardsim, study)
    total = play("trettien", out="whole", **arguments).as_json()["total_games"]
    for part in (0, 0.2):
        with pytest.raises(KeyboardInterrupt):
            play("trettien", out="broken", progress=stop_after(part * total), threads=1, **arguments)
        so_far = cardsim.load("broken", redraw_report=True)
        assert not so_far.finished and so_far.as_json()["total_games"] > part * total
        assert "unfinished" in Path("broken/index.html").read_text()
    play("trettien", out="broken", **arguments)
    assert stored("broken") == stored("whole")


def test_more_games_extend_a_run_and_fewer_are_refused():
    cardsim.sweep("trettien", games=2000, out="grown", **SWEEP)
    counts = []
    cardsim.sweep("trettien", games=9000, out="grown", progress=lambda done, total: counts.append(done), **SWEEP)
    cardsim.sweep("trettien", games=9000, out="whole", **SWEEP)
    assert stored("grown") == stored("whole") and counts[0] >= 8000
    with pytest.raises(cardsim.InputError, match="longer run"):
        cardsim.sweep("trettien", games=2000, out="grown", **SWEEP)
    assert stored("grown") == stored("whole") and Path("grown/index.html").exists()
    assert (
        cardsim.sweep("trettien", games=9000, out="grown", overwrite=True, **SWEEP).as_json()["games_per_second"] == 0
    )
    assert set(cardsim.sweep("trettien", games=600, out="grown", overwrite=True, **SWEEP).table.games) == {600}


def test_other_results_are_never_merged_or_replaced_unasked():
    cardsim.sweep("trettien", games=100, out="out", **SWEEP)
    Path("out/mine.txt").write_text("mine")
    before = stored("out")
    with pytest.raises(cardsim.InputError, match=r"different study.*--overwrite"):
        cardsim.sweep("trettien", games=100, seed=2, out="out", **SWEEP)
    assert stored("out") == before

    older = cardsim.load("out")._run
    older.engine = 0
    Path("out/statistics.json").write_text(older.to_text())
    with pytest.raises(cardsim.InputError, match="engine version 0"):
        cardsim.sweep("trettien", games=100, out="out", **SWEEP)
    assert cardsim.load("out").finished

    cardsim.odds("trettien", games=100, out="out", overwrite=True)
    assert Path("out/mine.txt").exists() and not Path("out/win_share.png").exists()


def test_someone_elses_page_is_not_replaced():
    Path("index.html").write_text("mine")
    with pytest.raises(cardsim.InputError, match=r"index\.html"):
        cardsim.odds("trettien", games=100, out=".")
    assert Path("index.html").read_text() == "mine"


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-50],
        lambda text: "[]",
        lambda text: text.replace('"blocks":100', '"blocks":101'),
        lambda text: "",
    ],
)
def test_a_damaged_file_is_noticed_and_left_alone(damage):
    cardsim.simulate("trettien", games=100, out="out")
    broken = damage(stored("out").decode())
    Path("out/statistics.json").write_text(broken)
    for use in (lambda: cardsim.load("out"), lambda: cardsim.simulate("trettien", games=100, out="out")):
        with pytest.raises(cardsim.InputError, match="damaged"):
            use()
    assert stored("out").decode() == broken


def test_a_full_disk_keeps_the_last_save(monkeypatch):
    real, saves = os.fsync, []

    def fills_up(file):
        saves.append(file)
        if len(saves) > 1:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(file)

    with monkeypatch.context() as patch, pytest.raises(cardsim.InputError, match="No space left"):
        patch.setattr(runner, "_SAVE_SECONDS", 0)
        patch.setattr(os, "fsync", fills_up)
        cardsim.simulate("trettien", games=300_000, out="out")
    assert not cardsim.load("out").finished and not list(Path("out").glob("*.partial"))
    assert timeless(cardsim.simulate("trettien", games=300_000, out="out")) == timeless(
        cardsim.simulate("trettien", games=300_000)
    )


@pytest.mark.parametrize(("blow", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_real_process_is_stopped_and_its_work_goes_on(blow, status):
    process = started("simulate", "trettien", "--players", 2, "--games", "1e10", "--threads", 1, "--out", "out")
    try:
        wait_until(Path("out/statistics.json").exists)
        process.send_signal(signal.SIGSTOP)
        rival = cli("simulate", "trettien", "--players", 2, "--games", "1e10", "--out", "out", "--overwrite")
        assert rival.returncode == 2 and "Another cardsim" in rival.stderr
        process.send_signal(signal.SIGCONT)
        process.send_signal(blow)
        assert process.wait(20) == status and "Traceback" not in process.stderr.read()
    finally:
        process.kill()
        process.communicate()
    games = cardsim.load("out").as_json()["games"] + 1000
    cardsim.simulate("trettien", players=2, games=games, out="out")
    cardsim.simulate("trettien", players=2, games=games, out="whole")
    assert json.loads(stored("out")) == json.loads(stored("whole"))


def test_the_chunks_in_flight_are_bounded(monkeypatch):
    submitted = []
    real = runner.Runner._add_chunk
    monkeypatch.setattr(
        "cardsim.runs.jobs.base.Job.play_chunk",
        lambda job, *span, real=runner.Job.play_chunk: submitted.append(1) or real(job, *span),
    )
    monkeypatch.setattr(runner.Runner, "_add_chunk", lambda *arguments: submitted.pop() and real(*arguments))

    def progress(done, total):
        assert len(submitted) <= 6
        stop_after(500_000)(done, total)

    with pytest.raises(KeyboardInterrupt):
        cardsim.simulate("trettien", games=1e10, threads=2, progress=progress)


def test_the_export_has_a_row_per_game():
    run = cardsim.simulate(
        "trettien", "random", field="threshold", players=3, games=40_000, out="out", export="out/games.csv"
    ).as_json()
    games = pd.read_csv("out/games.csv")
    assert list(games.game) == list(range(1, run["games"] + 1))
    assert games[list(run["counts"])].sum().to_dict() == run["counts"]
    wins = sum(((games[f"policy_{seat}"] == "random") & (games[f"place_{seat}"] == 1)).mean() for seat in (1, 2, 3))
    assert wins == pytest.approx(run["entrants"][0]["win_share"])
    with pytest.raises(cardsim.InputError, match="exists already"):
        cardsim.simulate("trettien", export="out/games.csv")
