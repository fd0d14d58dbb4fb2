"""An experiment, written out as a file or as a command, gives the same experiment again."""

import shlex
from pathlib import Path

import pytest
from support import cli_in_process, timeless

import cardsim
from cardsim.runs.experiment_reader import read_experiment, read_experiment_file

THREE_POLICIES = "--policy random --policy threshold --policy threshold:knock=30"


def save(experiment):
    """Writes an experiment's file, and returns its path."""
    path = Path("study.toml")
    path.write_text(experiment.as_toml(), "utf-8")
    return path


@pytest.fixture
def run_command(monkeypatch):
    """Gives a function that runs a study's command line, and returns the result that it would have printed."""
    results = []

    def keep_result(result, out, as_json):
        results.append(result)

    def run(command):
        cli_in_process(*shlex.split(command.removeprefix("cardsim ")))
        return results.pop()

    monkeypatch.setattr("cardsim.cli.studies.show_result", keep_result)
    return run


@pytest.mark.parametrize(
    "command",
    [
        f"simulate trettien {THREE_POLICIES} --keep-order --seed 0 --preset schwimmen --games 300",
        "sweep hopp-i-havet --vary recall=0..1:0.5 --players 2,3,4,6 --games 300",
        "compare trettien random threshold --precision 0.05",
        "series trettien --policy random --field threshold --length 3 --games 300",
        "variants trettien --policy threshold --rule lives=1 --against schwimmen --against lives=3 --games 300",
        "variants trettien --policy random --rule knocker_tie=safe --against knocker_tie=loses --games 300",
        "variants scat --policy random --vary lives=1,2 --vary instant_31=true,false --games 300 "
        "--limit minutes=..2.5 --limit skill=-20.. --rank-by waiting:high --seconds-per-turn 1.5 --seconds-per-deal 0",
        "league trettien random threshold --games 300",
    ],
)
def test_the_command_and_the_file_in_a_report_reproduce_it(command, run_command):
    result = run_command(command)
    experiment = result._run.experiment
    assert timeless(run_command(experiment.as_command())) == timeless(result)

    file = save(experiment)
    assert read_experiment_file(file) == experiment
    assert timeless(cardsim.run(file)) == timeless(result)


@pytest.mark.parametrize(
    "text",
    [
        pytest.param('my "best" bot\'s.py:decide', id="quotes"),
        pytest.param("C:\\new\\table\\u0041.py:decide\\", id="backslashes"),
        pytest.param("åäö/bôt_日本_🂡.py:välj", id="letters beyond ASCII"),
    ],
)
def test_any_text_survives_the_file(text):
    keys = {"study": "sweep", "game": "trettien", "policies": [text], "field": text, "vary": {"style": [text]}}
    experiment = read_experiment(keys)
    again = read_experiment_file(save(experiment))
    assert again == experiment
    assert again.field == (text,)


@pytest.mark.parametrize("seed", [0, 2**64 - 1])
def test_the_smallest_and_the_largest_seed_survive_the_file(seed):
    experiment = read_experiment({"study": "simulate", "game": "trettien", "seed": seed})
    again = read_experiment_file(save(experiment))
    assert again == experiment
    assert again.seed == seed
