"""A flag that takes one value keeps the last, and says so."""

import json

import pytest
from support import cli, cli_in_process


def test_the_last_value_wins_and_the_note_goes_to_stderr():
    done = cli("sweep", "trettien", "--players", 2, "--players=4", "--games", 4, "--json")
    assert [best["players"] for best in json.loads(done.stdout)["best"]] == [4]
    assert "only the last is used: --players 4. For both, write --players 2,4." in done.stderr


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("simulate trettien --games 4 --players 2 --players 4", "run it once for each"),
        ("simulate trettien --games 9 --games 4", "only the last is used: --games 4."),
        ("trace trettien --seed 1 --seed 2 --seed 3", "--seed 3. For all of them"),
        ("chart trettien --players 2 --games 2 --swaps hasty --swaps patient", "--vary swaps=hasty,patient"),
    ],
)
def test_the_note_says_how_to_ask_for_all(command, expected, caplog):
    cli_in_process(*command.split())
    assert expected in caplog.text


def test_there_is_no_note_where_nothing_is_dropped(caplog):
    command = (
        "simulate trettien --games 4 --games 4 --rule lives=1 --rule deck=36 --field random --field early --json --json"
    )
    cli_in_process(*command.split())
    assert "only the last" not in caplog.text
