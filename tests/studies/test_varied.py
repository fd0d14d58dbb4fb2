"""Wherever a --vary could mean two things, a note says which was taken and how to ask for the other."""

from pathlib import Path

import pytest
from support import timeless

import cardsim
from cardsim.games.trettien import starter
from cardsim.text.parsing import possible_decimal

SMALL = {"players": 2, "games": 20}


@pytest.mark.parametrize(
    ("typed", "decimal"),
    [
        ("30,5", "30.5"),
        ("0,1", "0.1"),
        ("0,25", "0.25"),
        ("12,75", "12.75"),
        ("30,25", "30.25"),
        ("20..30,5", "30.5"),
        ("21,24,30,5", "30.5"),
        ("0,1,0,2", "0.1"),
        ("1,05,7", "1.05"),
        ("24,28", None),
        ("1,2,3", None),
        ("30, 5", None),
        ("30.5,5", None),
        ("28,24,21", None),
        ("hasty,patient", None),
    ],
)
def test_which_lists_could_hold_a_decimal(typed, decimal):
    assert possible_decimal(typed) == decimal


@pytest.mark.parametrize("study", [cardsim.sweep, cardsim.matrix, cardsim.tune])
def test_a_decimal_comma_is_read_as_a_list_with_a_note(study, caplog):
    typed = study("trettien", vary="knock=30,5", **SMALL)
    assert "knock=30,5 is read as a list: 30 and 5. A decimal is written with a point, as in knock=30.5." in caplog.text
    caplog.clear()
    assert timeless(typed) == timeless(study("trettien", vary={"knock": [30, 5]}, **SMALL))
    assert "decimal" not in caplog.text


@pytest.mark.parametrize("value", ['"30,5"', "[30,5]"])
def test_so_is_one_in_a_file(value, caplog):
    Path("study.toml").write_text(f'study = "sweep"\ngame = "trettien"\nplayers = 2\ngames = 2\nvary.knock = {value}')
    cardsim.run("study.toml")
    assert "as in knock=30.5" in caplog.text


def test_a_list_of_what_must_be_whole_gets_no_note(caplog):
    cardsim.sweep("trettien", vary=["knock=24,28", "lives=1,3"], players="2,3", games=2)
    assert "decimal" not in caplog.text


@pytest.mark.parametrize(
    ("study", "arguments", "decimal"),
    [
        (cardsim.sweep, {"policy": "threshold:knock=30,5"}, "30.5"),
        (cardsim.sweep, {"vary": "knock=20..30:0,5"}, "0.5"),
        (cardsim.sweep, {"rules": {"three_of_a_kind": "30,5"}}, "30.5"),
        (cardsim.sweep, {"games": "1,5M"}, "1.5"),
        (cardsim.compare, {"policies": ["early", "child"], "precision": "0,002"}, "0.002"),
    ],
)
def test_where_it_cannot_be_a_list_the_error_gives_the_point(study, arguments, decimal):
    with pytest.raises(cardsim.InputError, match=f"with a point, as in {decimal}"):
        study("trettien", **arguments)


def bot(view, knock=25, lives=0):
    return starter.decide(view, knock + lives)


def test_a_name_that_is_both_is_the_house_rule_and_the_note_leads_to_the_parameter(caplog):
    assert cardsim.sweep("trettien", bot, vary="lives=1,3", **SMALL).as_json()["study"] == "variants"
    assert "It is taken as the house rule" in caplog.text
    assert "--vary policy.lives=" in caplog.text

    caplog.clear()
    parameter = cardsim.sweep("trettien", bot, vary="policy.lives=1,3", **SMALL)
    assert list(parameter.table.policy) == ["bot:lives=1", "bot:lives=3"]
    assert cardsim.sweep("trettien", bot, vary="rule.lives=1,3", **SMALL).as_json()["study"] == "variants"
    assert "is both" not in caplog.text


@pytest.mark.parametrize(
    ("vary", "taken", "varies_the_bot"),
    [
        (["knock=24,28", "lives=1,3"], "house rule", False),
        (["lives=1,3", "knock=24,28"], "parameter", True),
        (["knock=24,28", "policy.lives=1,3"], None, True),
    ],
)
def test_a_two_way_sweep_says_so_too(vary, taken, varies_the_bot, caplog):
    table = cardsim.sweep("trettien", bot, vary=vary, **SMALL).table
    assert table.policy.str.contains("lives=").all() == varies_the_bot
    assert f"It is taken as the {taken}" in caplog.text if taken else "is both" not in caplog.text


def test_the_prefix_is_stored_and_can_be_typed_in_a_file(without_charts):
    Path("bot.py").write_text("def decide(view, lives=0):\n    return view.best_swap\n")
    study = 'study = "sweep"\ngame = "trettien"\npolicy = "bot.py:decide"\nplayers = 2\ngames = 2\n'
    Path("study.toml").write_text(f'{study}[vary]\npolicy.lives = "1..2"')
    first = cardsim.run("study.toml", out="out")
    assert first.as_json()["study"] == "sweep"
    assert timeless(cardsim.run("out/experiment.toml")) == timeless(first) == timeless(cardsim.load("out"))


def test_a_varied_house_rule_overrules_a_given_one_with_a_note(caplog):
    cardsim.variants("trettien", "threshold", vary="lives=1,3", rules={"lives": 2}, **SMALL)
    assert "lives=2 is not used" in caplog.text
