"""What all studies share: the contract, the ways to reach them, and how a new one is found."""

import dataclasses
import inspect
import sys
from importlib import import_module
from pathlib import Path

import pytest
from support import GAMES
from typer.main import get_command

import cardsim
from cardsim.cli import app
from cardsim.runs.experiment import Experiment
from cardsim.runs.study import find_study, study_names

# The parameters of a study's command that are not among the study's own keys.
COMMON_PARAMETERS = {"game", "players", "games", "rules", "preset", "seed"}
EXPORTS = {"export", "export_decisions"}
RUNNING_PARAMETERS = {"threads", "out", "overwrite", "decimal_comma", "allow_large", "scheduler", "as_json", *EXPORTS}

NEW_STUDY = """
from cardsim.core.findings import Findings
from cardsim.runs.study import Study


def play(setup, runner):
    runner.run([setup.hands_job("hands")])


def findings(run):
    [job] = run.stage("hands")
    return Findings(title="Deals", headline=f"It dealt {job.games} hands.", tables={"results": [{"hands": job.games}]})


STUDY = Study(play=play, findings=findings, keys=(), default_games=300)
"""


@pytest.mark.parametrize("name", study_names())
def test_a_studys_keys_are_fields_of_an_experiment(name):
    assert set(find_study(name).keys) <= {field.name for field in dataclasses.fields(Experiment)}


@pytest.mark.parametrize("name", study_names())
def test_a_study_has_a_public_function_that_takes_its_keys(name):
    assert name in cardsim.__all__
    parameters = inspect.signature(getattr(cardsim, name)).parameters
    own_parameters = set(parameters) - COMMON_PARAMETERS - RUNNING_PARAMETERS - {"options"}
    keys = {"policies" if parameter == "policy" else parameter for parameter in own_parameters}
    assert keys == set(find_study(name).keys)


@pytest.mark.parametrize("name", study_names())
def test_a_study_has_a_command_with_a_flag_for_each_key(name):
    study = find_study(name)
    parameters = {parameter.name for parameter in get_command(app).commands[name].params}
    assert parameters - RUNNING_PARAMETERS == COMMON_PARAMETERS | set(study.keys)
    assert parameters & EXPORTS == (set() if study.exported_job is None else EXPORTS)


@pytest.fixture
def with_a_new_study(tmp_path, monkeypatch):
    """Adds the study `deals` to the package of studies, for the length of one test."""
    folder = tmp_path / "more_studies"
    folder.mkdir()
    (folder / "deals.py").write_text(NEW_STUDY)
    package = import_module("cardsim.studies")
    monkeypatch.setattr(package, "__path__", [*package.__path__, str(folder)])
    yield
    sys.modules.pop("cardsim.studies.deals", None)
    vars(package).pop("deals", None)


def test_a_new_module_is_a_study_with_nothing_else_changed(with_a_new_study):
    assert "deals" in study_names()
    Path("deals.toml").write_text('study = "deals"\ngame = "trettien"\n')
    result = cardsim.run("deals.toml", out="out")
    assert result.headline == "It dealt 300 hands."
    assert list(result.table.hands) == [300]
    assert result.headline in Path("out/index.html").read_text("utf-8")
    assert cardsim.load("out").headline == result.headline


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", ["simulate", "sweep", "matrix", "series", "tune", "odds"])
def test_a_study_copes_with_a_single_game(game, name):
    result = getattr(cardsim, name)(game, players=2, games=1)
    assert result.finished
    assert len(result.table) > 0
    assert "nan" not in result.headline
