"""`cardsim check-policy` tries a bot of any kind."""

import json
from pathlib import Path

import pytest
from programs import assert_all_end, noted_processes, write_program
from support import cli_in_process

import cardsim


def check(policy, *flags, game="trettien"):
    return json.loads(cli_in_process("check-policy", game, policy, *flags, "--json").stdout)


def write_bot(body):
    Path("bot.py").write_text(f"import random\n\ndef decide(view):\n    {body}\n")
    return "bot.py:decide"


@pytest.mark.parametrize(
    ("body", "runs_as", "is_repeatable"),
    [
        ("return view.best_swap", "compiled", True),
        ("return str(view.as_dict()['best_swap'])", "plain Python", True),
        ("return random.choice(view.legal_moves())", "plain Python", False),
    ],
)
def test_it_says_how_a_python_bot_runs(body, runs_as, is_repeatable):
    found = check(write_bot(body), "--players", 2)
    assert (found["runs_as"], found["repeatable"]) == (runs_as, is_repeatable)
    [table] = found["tables"]
    assert table["moves"] > table["games"] > 0


def test_it_checks_a_program_at_the_smallest_the_usual_and_the_largest_table():
    found = check(write_program())
    assert (found["runs_as"], found["repeatable"]) == ("program", True)
    assert [table["players"] for table in found["tables"]] == [2, 4, 9]
    assert_all_end(noted_processes())


def test_it_leaves_out_the_tables_that_the_rules_cannot_seat():
    found = check(write_bot("return view.legal_moves()[0]"), "--rule", "hand_size=13", game="hopp-i-havet")
    assert [table["players"] for table in found["tables"]] == [2, 3]


@pytest.mark.full_trials
def test_a_fault_at_one_table_size_comes_with_its_record():
    with pytest.raises(cardsim.BotError, match="illegal move") as caught:
        check(
            write_bot("return 'keep' if view.players == 9 and view.value == 30 else view.best_swap"),
            "--rule",
            "lives=1",
        )
    assert cardsim.Match.from_record(caught.value.record).view().value == 30
