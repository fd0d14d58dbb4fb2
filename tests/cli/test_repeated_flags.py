"""A flag that takes one value keeps the last, and says so."""

import json

import pytest
from support import cli, cli_in_process


def test_the_last_value_wins_and_the_note_goes_to_stderr():
    done = cli("sweep", "trettien", "--players", 2, "--players=4", "--games", 4, "--json")
    assert [best["players"] for best in json.loads(done.stdout)["best"]] == [4]
    assert "only the last is used: --players 4. For all of them, write --players 2,4." in done.stderr


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("simulate trettien --games 4 --players 2 --players 4", "only the last is used: --players 4."),
        ("trace trettien --seed 1 --seed 2 --seed 3", "only the last is used: --seed 3."),
    ],
)
def test_the_note_offers_no_list_where_a_flag_takes_none(command, expected, caplog):
    cli_in_process(*command.split())
    assert any(message.endswith(expected) for message in caplog.messages)


def test_there_is_no_note_where_nothing_is_dropped(caplog):
    command = (
        "simulate trettien --games 4 --games 4 --rule lives=1 --rule deck=36 --field random --field early --json --json"
    )
    cli_in_process(*command.split())
    assert "only the last" not in caplog.text
