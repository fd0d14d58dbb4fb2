"""What each shell is offered when Tab is pressed."""

import os
import re
import sys

import pytest
from support import GAMES

from cardsim.cli import app
from cardsim.cli.completion import mending_bash_words
from cardsim.core.builtin import builtins_of
from cardsim.core.game import all_games


@pytest.fixture
def ask(monkeypatch, capsys):
    """Returns a function that calls the program as a shell's script does, and returns the lines that it prints."""

    def ask_with(**variables):
        monkeypatch.setattr(os, "environ", os.environ | variables)
        monkeypatch.setattr(sys, "excepthook", sys.excepthook)  # typer sets its own
        with pytest.raises(SystemExit), mending_bash_words():
            app([], prog_name="cardsim")
        return [line for line in capsys.readouterr().out.splitlines() if line]

    return ask_with


@pytest.fixture
def bash(ask):
    def press_tab(line):
        # As in bash, each = and : is a word of its own.
        words = re.findall(r"[=:]|[^ =:]+|(?<= )$", f"cardsim {line}")
        return ask(_CARDSIM_COMPLETE="complete_bash", COMP_WORDS="\n".join(words), COMP_CWORD=str(len(words) - 1))

    return press_tab


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("sim", ["simulate"]),
        ("sweep scat --pl", ["--players"]),
        ("sweep ", list(GAMES)),
        ("play ho", ["hopp-i-havet"]),
        ("sweep trettien --field h", ["holdout", "habits"]),
        ("sweep --players 2 Hopp_i_havet --policy me", ["memory"]),
        ("compare scat random th", ["threshold"]),
        ("compare trettien --rule lives=2 thu", ["thumb"]),
        ("sweep trettien --field Anna=ea", ["early"]),
        ("train scat --policy ", ["expert"]),
        ("train scat --against ra", ["random"]),
        ("sweep trettien --preset ", ["schwimmen"]),
        ("sweep trettien --rule three", ["three_of_a_kind=", "three_aces="]),
        ("sweep trettien --rule swi", ["swimming=true", "swimming=false"]),
        ("sweep trettien --rule deck=", ["32", "36"]),
        ("sweep trettien --rule=knock_from=f", ["first_turn"]),
        ("sweep trettien --rule max_circuits=", ["1", "1000", "50"]),
        ("variants trettien --against s", ["schwimmen", "swimming=", "short_stock="]),
        ("variants scat --vary knocker_", ["knocker_penalty=", "knocker_tie="]),
    ],
)
def test_it_offers_what_fits_the_game_that_was_typed(bash, line, offers):
    assert bash(line) == offers


@pytest.mark.parametrize(
    "line",
    [
        "sweep --field ",
        "sweep chess --rule ",
        "sweep scat --rule nonsense=",
        "sweep scat --policy my_",
        "compare scat threshold:",
        "compare scat threshold:knock=",
        "replay ",
    ],
)
def test_it_offers_nothing_where_it_knows_nothing_so_that_the_shell_offers_files(bash, line):
    assert bash(line) == []


def test_it_gives_no_notes(bash, caplog):
    assert bash("sweep scat --seed 1 --seed 2 --field ra") == ["random"]
    assert not caplog.text


def test_zsh_and_fish_get_whole_words(ask):
    line = {"_TYPER_COMPLETE_ARGS": "cardsim sweep trettien --rule deck="}
    fish = ask(_CARDSIM_COMPLETE="complete_fish", _TYPER_COMPLETE_FISH_ACTION="get-args", **line)
    zsh = ask(_CARDSIM_COMPLETE="complete_zsh", **line)
    assert fish == ["deck=32", "deck=36"]
    assert re.findall('"(.*)"', "\n".join(zsh)) == fish


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_every_value_that_is_offered_for_a_rule_is_valid(bash, game):
    for rule in game.house_rules:
        values = bash(f"sweep {game.name} --rule {rule.name}=")
        assert rule.default in [rule.read(value) for value in values]


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_a_game_names_exactly_its_built_in_policies(game):
    assert list(game.policy_names) == [policy.name for policy in builtins_of(game)]
