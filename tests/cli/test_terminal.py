"""Through a real terminal session."""

import json
import os
from pathlib import Path

import pexpect
import pytest
from support import COMMAND, GAMES, cli

import cardsim
from cardsim.core.registry import find_game
from cardsim.play.records import replay_record


def terminal(words):
    environment = os.environ | {"TERM": "xterm"}
    return pexpect.spawn(
        COMMAND[0], [*COMMAND[1:], *words.split()], encoding="utf-8", timeout=200, dimensions=(40, 120), env=environment
    )


def saved():
    return json.loads(Path("game.json").read_text())


@pytest.mark.parametrize("game", GAMES)
def test_a_whole_game_with_a_typo_and_a_hint(game):
    session = terminal(f"play {game} --players 2 --field {find_game(game).usual_policy} --save game.json")
    session.delaybeforesend = None
    session.expect("Your move: ")
    assert "Seat 2 is dealt" not in session.before and "Seat 1 is dealt" in session.before
    for typed, answer in [("swop", "Try again"), ("hint", "could be best"), ("moves", "You can play")]:
        session.sendline(typed)
        session.expect(answer)
    while session.expect(["Your move: ", "The game is saved"]) == 0:
        assert not any(
            line.startswith(("Seat 2", "  Seat 2")) and ("holding" in line or "draw is" in line) and "lucky" not in line
            for line in session.before.splitlines()
        )
        match = replay_record(saved())
        session.sendline(match.spell_move(match.legal_moves()[-1]).upper())
    session.expect(pexpect.EOF)
    assert session.wait() == 0 and cardsim.replay(saved())["finished"]
    assert saved()["seats"][0] == "human"


@pytest.mark.parametrize(
    ("leave", "status"),
    [(lambda session: session.sendline("quit"), 0), (pexpect.spawn.sendeof, 0), (pexpect.spawn.sendintr, 130)],
)
def test_a_game_that_is_left_is_saved(leave, status):
    session = terminal("play trettien --field threshold --seat 2 --save game.json")
    session.expect("Your move: ")
    leave(session)
    session.expect(pexpect.EOF)
    assert session.wait() == status and "Traceback" not in session.before
    assert cardsim.replay(saved())["to_move"] == 2


def test_moves_can_be_piped_in():
    done = cli("play", "trettien", "--field", "threshold", "--save", "game.json", input="pass\npass\nquit\n")
    assert done.returncode == 0 and saved()["rounds"][0]["moves"][0] == "pass"


def test_long_work_shows_progress_and_stops_on_ctrl_c():
    session = terminal("simulate trettien --games 1e10 --threads 1")
    session.expect(r"\d,\d\d\d games")
    session.sendintr()
    session.expect(pexpect.EOF)
    assert session.wait() == 130 and "Stopped" in session.before


def test_the_first_compile_says_so_and_can_be_stopped(monkeypatch):
    monkeypatch.setenv("CARDSIM_CACHE", "cache")
    session = terminal("simulate trettien")
    session.expect("Compiling")
    session.sendintr()
    session.expect(pexpect.EOF)
    assert session.wait() == 130 and "Traceback" not in session.before
