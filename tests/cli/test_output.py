"""What the commands print, for people and for scripts."""

import json
from pathlib import Path

import pytest
from support import cli_in_process, cli_json


def test_the_json_of_simulate_has_what_scripts_rely_on():
    command = "simulate Trettien --players 4 --policy Threshold:knock=28 --field threshold:knock=25 --games 1k --seed 1"
    run = cli_json(*command.split())
    assert run["game"] == "trettien"
    assert run["players"] == 4
    assert run["games"] == 1000
    assert run["seed"] == 1
    assert len(run["rules"]) == 15
    assert [entrant["policy"] for entrant in run["entrants"]] == ["Threshold:knock=28", "threshold:knock=25"]
    assert all(entrant["low"] < entrant["win_share"] < entrant["high"] for entrant in run["entrants"])
    assert len(run["seat_win_share"]) == 4
    assert run["decisions_per_game"] > 50
    assert run["games_per_second"] > 0


def test_the_json_of_compare_has_what_scripts_rely_on():
    done = cli_in_process("compare", "trettien", "threshold", "random", "--games", "1e3", "--json")
    [pair] = json.loads(done.stdout)["differences"]
    assert pair["a"] == "threshold"
    assert pair["b"] == "random"
    assert pair["verdict"] == "a"
    assert pair["low"] < pair["difference"] < pair["high"]


def test_a_trace_replays_line_by_line():
    traced = cli_in_process("trace", "hopp-i-havet", "--games", 3, "--threads", 1, "--json")
    Path("games.jsonl").write_text(traced.stdout)
    lines = cli_in_process("replay", "games.jsonl", "--json").stdout.splitlines()
    assert len(lines) == 3
    for line in lines:
        result = json.loads(line)
        assert result["finished"] is True
        assert len(result["books"]) == 4


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("games", "hopp-i-havet"),
        ("policies", "knock=25"),
        ("policies hopp-i-havet", "recall=1"),
        ("rules trettien", "--preset schwimmen"),
    ],
)
def test_games_policies_and_rules_are_listed_as_text_and_as_json(command, expected):
    assert expected in cli_in_process(*command.split()).output
    assert json.loads(cli_in_process(*command.split(), "--json").output)
