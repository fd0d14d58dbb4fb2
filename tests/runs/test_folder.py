"""What a folder already holds is never merged with other results, or replaced unasked."""

import json
import re
import shutil
from pathlib import Path

import pytest
from support import DATA, cli_in_process, stored_statistics

import cardsim

pytestmark = pytest.mark.usefixtures("without_charts")


def sweep_into(folder, **options):
    """Runs a tiny sweep, and saves it in a folder."""
    return cardsim.sweep("trettien", vary="knock=24,28", players="2..3", games=100, out=folder, **options)


def test_another_study_is_refused():
    sweep_into("out")
    before = stored_statistics("out")
    with pytest.raises(cardsim.InputError, match=r"different study.*--overwrite"):
        sweep_into("out", seed=2)
    assert stored_statistics("out") == before


def test_a_run_of_a_later_engine_can_be_opened_and_overwritten_but_not_resumed():
    later_run = sweep_into("out")._run
    later_run.engine += 1
    Path("out/statistics.json").write_text(later_run.to_text())
    with pytest.raises(cardsim.InputError, match="a later cardsim"):
        sweep_into("out")
    assert cardsim.load("out").finished

    cardsim.odds("trettien", games=100, out="out", overwrite=True)
    assert cardsim.load("out").as_json()["study"] == "odds"


def test_overwriting_removes_the_old_report_and_keeps_the_users_own_files():
    sweep_into("out")
    assert Path("out/win_share.png").exists()
    Path("out/mine.txt").write_text("mine")

    cardsim.odds("trettien", games=100, out="out", overwrite=True)
    assert not Path("out/win_share.png").exists()
    assert Path("out/mine.txt").exists()


def test_someone_elses_page_is_not_replaced():
    Path("index.html").write_text("mine")
    with pytest.raises(cardsim.InputError, match=r"index\.html"):
        cardsim.odds("trettien", games=100, out=".")
    assert Path("index.html").read_text() == "mine"


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda content: content[:-50], id="cut short"),
        pytest.param(lambda content: b"[]", id="other JSON"),
        pytest.param(lambda content: content.replace(b'"blocks":100', b'"blocks":101'), id="one digit changed"),
        pytest.param(lambda content: b"", id="empty"),
    ],
)
def test_a_damaged_file_is_noticed_and_left_alone(damage):
    cardsim.simulate("trettien", games=100, out="out")
    damaged = damage(stored_statistics("out"))
    Path("out/statistics.json").write_bytes(damaged)
    with pytest.raises(cardsim.InputError, match="damaged"):
        cardsim.load("out")
    with pytest.raises(cardsim.InputError, match="damaged"):
        cardsim.simulate("trettien", games=100, out="out")
    assert stored_statistics("out") == damaged


def simulate_into(folder, games=100, **options):
    return cardsim.simulate("trettien", games=games, out=folder, **options)


def write_mine(path):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("mine")


@pytest.mark.parametrize("name", ["seats.csv", "seats.png", "README.md", "experiment.toml", ".report"])
def test_a_users_file_is_noticed_before_any_game_is_played(name):
    write_mine(f"out/{name}")
    with pytest.raises(cardsim.InputError, match=f"replace {name} in .*out.*--overwrite"):
        simulate_into("out")
    assert Path("out", name).read_text() == "mine"
    assert not Path("out/statistics.json").exists()

    simulate_into("out", overwrite=True)
    assert Path("out", name).read_bytes() != b"mine"


def test_a_file_that_only_some_reports_have_is_noticed_before_any_is_written():
    write_mine("out/entrants.png")
    with pytest.raises(cardsim.InputError, match=r"entrants\.png"):
        simulate_into("out", policy="random", field="threshold")
    assert {path.name for path in Path("out").glob("[!.]*")} == {"entrants.png", "statistics.json"}
    assert cardsim.load("out").finished


@pytest.mark.parametrize(
    "write_again",
    [
        pytest.param(lambda **options: simulate_into("out", games=200, **options), id="a longer run"),
        pytest.param(lambda **options: cardsim.load("out", redraw_report=True, **options), id="load"),
        pytest.param(
            lambda **options: cli_in_process("report", "out", *[f"--{each}" for each in options]), id="report"
        ),
    ],
)
def test_a_report_file_that_the_user_has_changed_is_theirs(write_again):
    simulate_into("out")
    write_mine("out/seats.csv")
    with pytest.raises(cardsim.InputError, match=r"seats\.csv"):
        write_again()
    assert Path("out/seats.csv").read_text() == "mine"

    write_again(overwrite=True)
    assert Path("out/seats.csv").read_text().startswith("players,")


def test_clearing_up_removes_nothing_of_the_users():
    sweep_into("out")
    mine = ["out/best.csv", "out/.download.partial", "out/.notes.txt.12.partial"]
    ours = ["out/.statistics.json.12.partial", "out/.results.csv.12.partial"]
    for path in mine + ours:
        write_mine(path)
    cardsim.odds("trettien", games=100, out="out", overwrite=True)
    assert [path for path in mine + ours if Path(path).exists()] == mine


def test_the_users_own_experiment_file_can_be_run_into_its_folder():
    text = '# My notes.\nstudy = "odds"\ngame = "trettien"\ngames = 100\n'
    Path("experiment.toml").write_text(text)
    cardsim.run("experiment.toml", out=".")
    cardsim.load(".", redraw_report=True)
    assert Path("experiment.toml").read_text() == text
    with pytest.raises(cardsim.InputError, match=r"experiment\.toml"):
        cardsim.odds("trettien", games=200, out=".")


def test_files_that_are_listed_without_checksums_are_replaced_only_on_request():
    simulate_into("out")
    names = list(json.loads(Path("out/.report").read_text()))
    Path("out/.report").write_text(json.dumps(names))
    write_mine("out/README.md")
    with pytest.raises(cardsim.InputError, match=r"README\.md.*--overwrite"):
        simulate_into("out", games=200)
    assert Path("out/README.md").read_text() == "mine"

    simulate_into("out", games=200, overwrite=True)
    assert simulate_into("out", games=300).finished


def test_without_its_list_a_report_is_replaced_only_where_nothing_would_change():
    simulate_into("out")
    Path("out/.report").unlink()
    cardsim.load("out", redraw_report=True)

    Path("out/.report").unlink()
    write_mine("out/seats.csv")
    with pytest.raises(cardsim.InputError, match=r"replace seats\.csv in"):
        cardsim.load("out", redraw_report=True)


def test_a_folder_with_only_the_statistics_and_the_experiment_can_be_extended():
    shutil.copytree(DATA / "stored" / "1-odds", "out")
    Path("longer.toml").write_text(re.sub(r"games = \d+", r"\g<0>0", Path("out/experiment.toml").read_text()))
    cardsim.run("longer.toml", out="out")
    assert cardsim.run("out/experiment.toml").headline == cardsim.run("longer.toml").headline


def test_an_edited_experiment_file_is_not_put_back():
    simulate_into("out")
    Path("out/experiment.toml").write_text(Path("out/experiment.toml").read_text().replace("100", "300"))
    with pytest.raises(cardsim.InputError, match=r"experiment\.toml"):
        cardsim.load("out", redraw_report=True)
    assert cardsim.run("out/experiment.toml", out="out").as_json()["games"] == 300


def test_a_bot_that_changes_the_working_folder_moves_no_file(tmp_path):
    write_mine("bots/README.md")
    decide = "def decide(view):\n    return view.best_swap\n"
    Path("bots/moving.py").write_text(f"import os\nos.chdir('bots')\n{decide}")
    Path("other.py").write_text(decide)
    simulate_into(".", games=2, policy=["bots/moving.py:decide", "other.py:decide"], overwrite=True)
    assert (tmp_path / "bots/README.md").read_text() == "mine"
    assert (tmp_path / "index.html").exists()
