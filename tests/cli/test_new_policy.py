"""The command that writes a bot to start from."""

import json
from pathlib import Path

import pytest
from support import SHORT_TRETTIEN_FLAGS, cli, cli_in_process

import cardsim


def test_the_starter_works_is_not_overwritten_and_its_prints_stay_out_of_json():
    assert cli_in_process("new-policy", "trettien").exit_code == 0
    with Path("my_bot.py").open("a") as file:
        file.write("print('loaded')\n")
    with pytest.raises(cardsim.InputError, match=r"my_bot\.py"):
        cli_in_process("new-policy", "trettien")

    done = cli("simulate", "trettien", "--policy", "my_bot.py:decide", "--games", 10, "--json", *SHORT_TRETTIEN_FLAGS)
    assert json.loads(done.stdout)["games"] == 10
    assert "loaded" in done.stderr
