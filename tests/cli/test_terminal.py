"""Playing a game, progress and Ctrl-C, in a real terminal."""

import json
import os
import re
from pathlib import Path

import pexpect
import pytest
from support import COMMAND, GAMES, SHORT_TRETTIEN_FLAGS, cli, cli_in_process

import cardsim
from cardsim.core.game import find_game
from cardsim.core.records import replay_record

PROMPT = "Your move: "
INTERRUPTED = 130


def open_terminal(command):
    """Starts a command in a terminal of its own, and returns the terminal."""
    program, *arguments = [*COMMAND, *command.split()]
    environment = os.environ | {"TERM": "xterm"}
    return pexpect.spawn(program, arguments, encoding="utf-8", timeout=200, dimensions=(40, 120), env=environment)


def exit_status(terminal):
    """Waits for the command to end. `terminal.before` then holds the last that it printed."""
    terminal.expect(pexpect.EOF)
    return terminal.wait()


def saved_record():
    """Returns the game that `--save game.json` has saved so far."""
    return json.loads(Path("game.json").read_text())


def asks_for_another_move(terminal):
    """Waits for the next prompt or the end of the game, and tells which came."""
    return terminal.expect([PROMPT, "Review your moves"]) == 0


def shows_hidden_cards_of_seat_2(line):
    """Tells whether a line gives away the computer's hand or draw. A lucky draw is shown to everyone."""
    is_about_seat_2 = line.startswith(("Seat 2", "  Seat 2"))
    names_cards = "holding" in line or "draw is" in line or re.search("draws .*[♣♦♥♠]", line)
    return is_about_seat_2 and names_cards and "lucky" not in line


@pytest.mark.parametrize("game", GAMES)
def test_a_whole_game_with_a_typo(game):
    terminal = open_terminal(
        f"play {game} --players 2 --field {find_game(game).usual_policy} --seed 1 --save game.json"
    )
    terminal.delaybeforesend = None
    terminal.expect(PROMPT)
    assert "Seat 1 is dealt" in terminal.before
    assert "Seat 2 is dealt" not in terminal.before

    for typed, answer in [("swop", "Try again"), ("moves", "You can play")]:
        terminal.sendline(typed)
        terminal.expect(answer)

    while asks_for_another_move(terminal):
        for line in terminal.before.splitlines():
            assert not shows_hidden_cards_of_seat_2(line)
        match = replay_record(saved_record())
        move = match.spell_move(match.legal_moves()[-1])
        terminal.sendline(move.upper())

    terminal.sendline("n")
    assert exit_status(terminal) == 0
    assert "cardsim review game.json --seat 1" in terminal.before
    assert cardsim.replay(saved_record())["finished"]
    assert saved_record()["seats"][0] == "human"


@pytest.mark.parametrize(
    ("leave", "status"),
    [
        pytest.param(lambda terminal: terminal.sendline("quit"), 0, id="quit"),
        pytest.param(lambda terminal: terminal.sendeof(), 0, id="Ctrl-D"),
        pytest.param(lambda terminal: terminal.sendintr(), INTERRUPTED, id="Ctrl-C"),
    ],
)
def test_a_game_that_is_left_is_saved(leave, status):
    terminal = open_terminal("play trettien --field threshold --seat 2 --seed 1 --save game.json")
    terminal.expect(PROMPT)
    leave(terminal)
    assert exit_status(terminal) == status
    assert "Traceback" not in terminal.before
    assert cardsim.replay(saved_record())["to_move"] == 2


def test_a_game_ends_with_a_review_on_request():
    flags = " ".join(SHORT_TRETTIEN_FLAGS)
    terminal = open_terminal(f"play trettien --field threshold {flags} --seed 1 --save game.json")
    terminal.delaybeforesend = None
    while asks_for_another_move(terminal):
        terminal.sendline("pass")
    terminal.sendline("")
    assert exit_status(terminal) == 0
    assert re.search("The review finds .* by seat 1", terminal.before)
    assert "The better move was" in " ".join(terminal.before.split())


def test_each_game_at_a_terminal_has_fresh_cards_that_its_seed_gives_again():
    cards_by_seed = {}
    for _ in range(2):
        terminal = open_terminal("play trettien --field threshold --save game.json --overwrite")
        terminal.expect(r"--seed (\d+)\.")
        seed = terminal.match.group(1)
        terminal.sendline("quit")
        assert exit_status(terminal) == 0
        cards_by_seed[seed] = saved_record()["rounds"][0]["cards"]
    assert len(set(cards_by_seed.values())) == 2

    cli_in_process("play", "trettien", "--field", "threshold", "--seed", seed, "--save", "game.json", "--overwrite")
    assert saved_record()["rounds"][0]["cards"] == cards_by_seed[seed]


def test_moves_can_be_piped_in():
    done = cli("play", "trettien", "--field", "threshold", "--save", "game.json", input="pass\npass\nquit\n")
    assert done.returncode == 0
    assert saved_record()["rounds"][0]["moves"][0] == "pass"


def test_long_work_shows_progress_and_stops_on_ctrl_c():
    terminal = open_terminal("simulate trettien --games 1e10 --threads 1")
    terminal.expect(r"\d,\d\d\d games")
    terminal.sendintr()
    assert exit_status(terminal) == INTERRUPTED
    assert "Stopped" in terminal.before


def test_the_first_compile_says_so_and_can_be_stopped(monkeypatch):
    monkeypatch.setenv("CARDSIM_CACHE", "empty-cache")
    terminal = open_terminal("simulate trettien")
    terminal.expect("Compiling")
    terminal.sendintr()
    assert exit_status(terminal) == INTERRUPTED
    assert "Traceback" not in terminal.before
