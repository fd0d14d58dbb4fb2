"""What all studies share: one record gives a study's function, its command and its experiment file."""

import inspect
import pkgutil

import pytest
from support import GAMES
from typer.main import get_command

import cardsim
from cardsim import InputError, studies
from cardsim.cli import app
from cardsim.runs.experiment_reader import read_experiment
from cardsim.runs.study import STUDIES

COMMON_KEYS = {"players", "games", "rules", "preset", "seed"}
RUNNING = {"threads", "out", "overwrite", "decimal_comma", "allow_large", "scheduler"}
EXPORTS = {"export", "export_decisions"}
# As the manual lists them: the argument after the game, and the study's own keywords.
DOCUMENTED = {
    "simulate": ("policy", "field people keep_order export export_decisions"),
    "sweep": ("policy", "vary field people keep_order"),
    "compare": ("policies", "field people precision max_games keep_order"),
    "matrix": ("policy", "vary people"),
    "league": ("policies", "people"),
    "series": ("policy", "field people length keep_order"),
    "variants": ("policy", "vary against field people keep_order rank_by limits seconds_per_turn seconds_per_deal"),
    "tune": ("policy", "vary field people keep_order"),
    "chart": (None, "field people keep_order swaps page"),
    "odds": (None, ""),
}


def test_every_study_that_is_declared_has_a_module_and_a_public_function():
    modules = {module.name for module in pkgutil.iter_modules(studies.__path__)} - {"shared"}
    assert modules == {study.name for study in STUDIES} == set(DOCUMENTED)
    assert modules <= set(cardsim.__all__)


@pytest.mark.parametrize("study", STUDIES, ids=lambda study: study.name)
def test_each_flag_has_the_name_of_its_line_in_the_record(study):
    assert set(study.flags) - {"policies"} == set(study.options.__annotations__) - {"processes", "progress"}


@pytest.mark.parametrize("name", DOCUMENTED)
def test_help_shows_a_functions_arguments_and_keywords(name):
    argument, keywords = DOCUMENTED[name]
    function = getattr(cardsim, name)
    parameters = inspect.signature(function).parameters.values()
    positional = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    assert positional == (["game", argument] if argument else ["game"])
    shown = {each.name for each in parameters if each.kind is each.KEYWORD_ONLY}
    assert shown == {*keywords.split(), *COMMON_KEYS, *RUNNING, "processes", "progress"}
    assert function.__doc__


def test_a_studys_command_has_a_flag_for_each_keyword():
    commands = get_command(app).commands
    for name, (argument, keywords) in DOCUMENTED.items():
        policies = ["policies"] if argument else []
        expected = {"game", *policies, *keywords.split(), *COMMON_KEYS, *RUNNING, "as_json"}
        assert {parameter.name for parameter in commands[name].params} == expected


@pytest.mark.parametrize("name", DOCUMENTED)
def test_an_experiment_takes_its_studys_keys_and_no_other(name):
    own_keys = set(DOCUMENTED[name][1].split()) - EXPORTS
    all_keys = {key for _, keywords in DOCUMENTED.values() for key in keywords.split()} | RUNNING
    for key in all_keys - own_keys:
        with pytest.raises(InputError, match="Unknown key"):
            read_experiment({"study": name, "game": "trettien", key: 1})


def test_a_function_refuses_another_studys_keyword_and_suggests_its_own():
    with pytest.raises(InputError, match="Unknown key in a call of sweep: 'length'"):
        cardsim.sweep("trettien", length=3)
    with pytest.raises(InputError, match="Did you mean 'length'"):
        cardsim.series("trettien", lenght=3)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", ["simulate", "sweep", "matrix", "series", "tune", "odds"])
def test_a_study_copes_with_a_single_game(game, name):
    result = getattr(cardsim, name)(game, players=2, games=1)
    assert result.finished
    assert len(result.table) > 0
    assert "nan" not in result.headline
