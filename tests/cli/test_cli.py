import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import DATA, cli, cli_json
from typer.testing import CliRunner

from cardsim import InputError
from cardsim.cli import app

BAD_INPUT = [
    ("simulate tretien", "Did you mean 'trettien'"),
    ("simulate go-fish", "called 'hopp-i-havet'"),
    ("simulate trettien --policy treshold", "Did you mean 'threshold'"),
    ("simulate trettien --policy threshold:knok=3", "Did you mean 'knock'"),
    ("simulate trettien --policy threshold:knock=nan", "a number from 0 to 32"),
    ("simulate trettien --policy threshold:25", "key=value"),
    ("simulate trettien --policy threshold:knock=1,knock=2", "twice"),
    ("simulate trettien --policy random --policy threshold --players 3", "do not seat 3"),
    ("simulate trettien --policy missing.py:decide", "Cannot read the bot"),
    ("simulate trettien --policy expert:weights=missing.npz", "Cannot read the weights"),
    ("simulate trettien --players 1", "from 2 to 9"),
    ("simulate trettien --players 10", "from 2 to 9"),
    ("simulate trettien --players 2..4", "one number of players"),
    ("simulate trettien --games 0", "from 1 to"),
    ("simulate trettien --games 1e30", "from 1 to"),
    ("simulate trettien --games 1e11", "100,000,000,000 games.*--allow-large"),
    ("simulate trettien --seed -1", "seed"),
    ("simulate trettien --threads 0", "threads"),
    ("simulate trettien --rule livs=2", "Did you mean 'lives'"),
    ("simulate trettien --rule lives=0", "from 1 to 9"),
    ("simulate trettien --rule knock_from=second", "second_turn, second_circuit, first_turn"),
    ("simulate trettien --preset schwimen", "Did you mean 'schwimmen'"),
    ("simulate hopp-i-havet --rule hand_size=13", "no card for the sea with 4 players"),
    ("sweep hopp-i-havet --rule hand_size=10", "no card for the sea with 6 players"),
    ("sweep trettien --vary knock=30..20", "upwards"),
    ("sweep trettien --vary knock=0..1e9", "more than 200"),
    ("sweep trettien --policy random", "what to vary"),
    ("matrix trettien --games 1e9", "--allow-large"),
    ("compare trettien threshold", "two or more"),
    ("compare trettien threshold random --games 5 --precision 0.1", "not both"),
    ("compare trettien threshold random --precision 0", "precision"),
    ("league trettien random random", "named once"),
    ("variants trettien", "one rule to vary"),
    ("tune trettien --policy random", "no parameters"),
    ("chart hopp-i-havet", "has no chart"),
    ("series trettien --length 1e9", "from 1 to 100,000"),
]


@pytest.mark.parametrize(("command", "message"), BAD_INPUT)
def test_bad_input_names_its_cause_and_writes_nothing(command, message):
    with pytest.raises(InputError, match=message):
        CliRunner().invoke(app, [*command.split(), "--out", "out"], catch_exceptions=False)
    assert not list(Path().iterdir())


def test_errors_exit_with_2_and_no_traceback():
    Path("file").touch()
    for words, message in [
        ("simulate trettien --gmes 5", "--games"),
        ("simulate trettien --games 10 --out file/inside --json", "Cannot write"),
        ("report nowhere", "holds no statistics.json"),
    ]:
        done = cli(*words.split())
        assert (done.returncode, done.stdout) == (2, "")
        assert message in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--help"], "numba pandas matplotlib"),
        (["sweep", "--help"], "numba pandas matplotlib"),
        (["simulate", "trettien", "--games", "9"], "pandas matplotlib distributed"),
    ],
)
def test_commands_import_only_what_they_need(words, unwanted):
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "cardsim", *words], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "typer" in imported and not imported & set(unwanted.split())


def test_the_json_that_scripts_rely_on():
    run = cli_json(
        *[
            "simulate",
            "Trettien",
            "--players",
            "4",
            "--policy",
            "Threshold:knock=28",
            "--field",
            "threshold:knock=25",
            "--games",
            "1k",
            "--seed",
            "1",
        ]
    )
    assert (run["game"], run["players"], run["games"], run["seed"], len(run["rules"])) == ("trettien", 4, 1000, 1, 13)
    assert [entrant["policy"] for entrant in run["entrants"]] == ["Threshold:knock=28", "threshold:knock=25"]
    assert all(entrant["low"] < entrant["win_share"] < entrant["high"] for entrant in run["entrants"])
    assert len(run["seat_win_share"]) == 4 and run["decisions_per_game"] > 50 and run["games_per_second"] > 0

    (pair,) = cli_json("compare", "trettien", "threshold", "random", "--games", "1e3")["differences"]
    assert (pair["a"], pair["b"], pair["verdict"]) == ("threshold", "random", "a")
    assert pair["low"] < pair["difference"] < pair["high"]


def test_a_trace_replays_line_by_line():
    Path("games.jsonl").write_text(cli("trace", "hopp-i-havet", "--games", 3, "--threads", 1, "--json").stdout)
    results = [json.loads(line) for line in cli("replay", "games.jsonl", "--json").stdout.splitlines()]
    assert [(result["finished"], len(result["books"])) for result in results] == [(True, 4)] * 3


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("games", "hopp-i-havet"),
        ("policies", "knock=25"),
        ("policies hopp-i-havet", "recall=1"),
        ("rules trettien", "--preset schwimmen"),
    ],
)
def test_the_lists_of_what_there_is(words, expected):
    assert expected in CliRunner().invoke(app, words.split()).output
    assert json.loads(CliRunner().invoke(app, [*words.split(), "--json"]).output)


def test_a_terminal_without_suit_symbols_gets_text_all_the_same():
    done = cli("trace", "trettien", "--players", 3, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and len(done.stdout.splitlines()) == len(
        (DATA / "trettien.txt").read_text("utf-8").splitlines()
    )
