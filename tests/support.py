"""Paths, names and small helpers that several test modules share."""

import json
import math
import subprocess
import sys
import time
from pathlib import Path
from random import Random

from typer.testing import CliRunner

import cardsim
from cardsim.cli import app

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
COMMAND = [sys.executable, "-m", "cardsim"]
GAMES = ("trettien", "hopp-i-havet", "scat")
# The fixture `short_trials` does not reach another process. There, these flags keep a bot's trial games short.
SHORT_TRETTIEN_FLAGS = ("--players", "2", "--rule", "lives=1", "--rule", "swimming=false")


def cli(*words, **options):
    """Runs a command in a process of its own, and returns the finished process."""
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, timeout=300, **options)


def cli_json(*words):
    """Runs a command with `--json` in a process of its own, and returns what it printed."""
    done = cli(*words, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def cli_in_process(*words, input=None):
    """Runs a command in this process, which is quicker. An InputError is raised here, not printed."""
    return CliRunner().invoke(app, [str(word) for word in words], input=input, catch_exceptions=False)


def started(*words):
    """Starts a command in a process of its own, and returns the process without waiting for it."""
    return subprocess.Popen([*COMMAND, *map(str, words)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def wait_until(condition, seconds=200):
    """Calls `condition` until it is true, and fails the test if that takes too long."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"The condition was still false after {seconds} seconds."
        time.sleep(0.05)


def timeless(result):
    """Returns a result's JSON without the speed, which is the one field that may differ between equal runs."""
    summary = result if isinstance(result, dict) else result.as_json()
    return {key: value for key, value in summary.items() if key != "games_per_second"}


def stored_statistics(folder):
    """Returns the bytes of the file in which a study's folder keeps its run."""
    return Path(folder, "statistics.json").read_bytes()


def knock_at(value):
    """Returns the name of the Trettien policy that knocks with a hand of at least this value."""
    return f"threshold:knock={value}"


def assert_same_games(policy, other_policy, game="trettien", **arguments):
    """Plays each policy in all seats, and asserts that every move is the same."""
    records, other_records = (list(cardsim.trace(game, each, **arguments)) for each in (policy, other_policy))
    assert [record["rounds"] for record in records] == [record["rounds"] for record in other_records]


def next_move(record, policy):
    """Returns the move that a policy makes at the end of a record, as text."""
    return cardsim.Match.from_record(record).suggest(policy)


def play_randomly(match, moves=math.inf):
    """Makes seeded random moves until the game is over, or so many are made. Returns the match."""
    random = Random(1)
    while match.to_move is not None and moves > 0:
        match.play(random.choice(match.legal_moves()))
        moves -= 1
    return match


def without_seats(record):
    return {key: value for key, value in record.items() if key != "seats"}


def bot_outcome(policy, game="trettien", games=200, **options):
    """Returns the counters and each seat's wins against random players. Any change of play shows in them."""
    run = cardsim.simulate(game, policy, field="random", games=games, **options).as_json()
    return run["counts"], run["seat_win_share"]
