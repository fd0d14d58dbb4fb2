"""The study that searches for a policy's best parameters."""

import pytest
from support import GAMES, knock_at

import cardsim
from cardsim.core.builtin import builtins_of
from cardsim.core.game import find_game
from cardsim.studies.tune import _values_to_try


def test_tune_finds_a_better_threshold_and_confirms_it():
    run = cardsim.tune("trettien", knock_at(19), players=2, games=40_000).as_json()
    assert run["settings"] == {"knock": 24, "swaps": "hasty"}
    assert run["improved"]
    assert run["gain_low"] > 0.2


@pytest.mark.parametrize("game", GAMES)
def test_every_value_that_is_tried_unasked_is_legal(game):
    for policy in builtins_of(find_game(game)):
        for option in policy.options:
            for value in _values_to_try(option, is_bot=False):
                option.read(value)


def test_tuning_the_expert_leaves_its_level_alone():
    result = cardsim.tune("trettien", "expert", games=200)
    assert [row["parameter"] for row in result.as_json()["parameters"]] == ["mistakes"]
