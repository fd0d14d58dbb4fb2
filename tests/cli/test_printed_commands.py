"""Every command that is printed to be copied works as it stands, whatever the names in it."""

import re
import shlex
from pathlib import Path

import pytest
from support import cli_in_process

AWKWARD_NAMES = ["my bot", "-bot", "it's $x"]


def commands_in(text):
    """Returns the words after `cardsim` of each command that ends a line."""
    commands = [shlex.split(found) for found in re.findall(r"(?:^ +|: )cardsim (.*)$", text, re.MULTILINE)]
    assert commands
    return commands


def run(command, *flags, **options):
    done = cli_in_process(command[0], *flags, *command[1:], **options)
    assert done.exit_code == 0, done.output
    return done.stdout


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_those_for_a_new_bot_and_its_report(name, without_charts):
    check, compare = commands_in(run(["new-policy", "--", "trettien", f"{name}.py"]))
    assert commands_in(run(check, "--players", 2)) == [compare]
    run(compare, "--games", 8)

    run(["compare", "--", "trettien", f"{name}.py:decide", "random"], "--games", 8, "--out", "out")
    [again] = commands_in(Path("out/README.md").read_text("utf-8"))
    assert " a second" not in run(again, "--out", "out")


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_those_for_a_saved_game(name, rough_advice):
    commands = commands_in(run(["play", "trettien", "--field", "random", "--save", f"{name}.json"], input=""))
    assert [command[0] for command in commands] == ["replay", "review", "play"]
    for command in commands:
        run(command, input="")


def test_the_one_for_new_weights_has_their_rules():
    [compare] = commands_in(run(["train", "trettien", "--episodes", 100, "--rule", "lives=1", "--out", "my own.npz"]))
    assert compare[-2:] == ["--rule", "lives=1"]
    run(compare, "--games", 8)
