"""What a folder already holds is never merged with other results, or replaced unasked."""

from pathlib import Path

import pytest
from support import stored_statistics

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


def test_a_run_of_another_engine_version_can_be_opened_and_overwritten_but_not_resumed():
    older_run = sweep_into("out")._run
    older_run.engine = 0
    Path("out/statistics.json").write_text(older_run.to_text())
    with pytest.raises(cardsim.InputError, match="engine version 0"):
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
