"""Settings and fixtures for every test."""

import gc
import os

import pytest
from hypothesis import HealthCheck, settings

import cardsim
from cardsim.bots import checking
from cardsim.bots.checking import TrialSize
from cardsim.core.builtin import builtins_of
from cardsim.core.game import find_game

# The next three lines only save time. Hundreds of tests start a Python, which would compile all sources anew each time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--renew-transcripts", action="store_true", help="Write what the commands now print to their files."
    )


@pytest.fixture(scope="session", autouse=True)
def scat_and_hopp_i_havet_compiled_first(worker_id):
    """Has pytest's second worker compile these games, while the first compiles Trettien. They share the cache."""
    if worker_id != "gw1":
        return
    for game in ("hopp-i-havet", "scat"):
        for policy in builtins_of(find_game(game)):
            cardsim.Match(game).suggest(policy.name)
        cardsim.simulate(game, games=1)
        list(cardsim.trace(game))
        cardsim.advise(record=cardsim.Match(game).record(), samples=1)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    """Runs each test in an empty folder of its own, so that it can write files by their plain names."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def short_trials(request, monkeypatch):
    """Gives a bot fewer trial games, unless the test is marked `full_trials`."""
    if request.node.get_closest_marker("full_trials"):
        return
    short = TrialSize(batches=(1, 3, 12), seconds=2)
    monkeypatch.setattr(checking, "FIRST_COMPILED_TRIAL", short)
    monkeypatch.setattr(checking, "_FIRST_PYTHON_TRIAL", TrialSize(batches=(1, 3), seconds=1))
    monkeypatch.setattr(checking, "_LATER_TRIAL", TrialSize(batches=(4,), seconds=0.2))


@pytest.fixture
def rough_advice(monkeypatch):
    """Has advice and reviews play fewer games, for a test that does not need their precision."""
    monkeypatch.setattr("cardsim.coaching.advice.WORK", 2_000_000)
    monkeypatch.setattr("cardsim.coaching.verdicts._WORLDS", 512)


@pytest.fixture
def without_charts(monkeypatch):
    """Writes reports with empty charts, since drawing takes most of a small study's time."""

    def draw_nothing(drawings, cores):
        return [[b"" for _ in drawing.formats] for drawing in drawings]

    monkeypatch.setattr("cardsim.report.page.draw_all", draw_nothing)
