"""What several test modules share."""

import json
import subprocess
import sys
import time
from pathlib import Path

from hypothesis import strategies as st

from cardsim.core.registry import find_game

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
COMMAND = [sys.executable, "-m", "cardsim"]
GAMES = ("trettien", "hopp-i-havet")


def cli(*words, **options):
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, timeout=300, **options)


def cli_json(*words):
    done = cli(*words, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def started(*words):
    return subprocess.Popen([*COMMAND, *map(str, words)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def wait_until(condition, seconds=200):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def timeless(result):
    """A result's JSON without the one field that may differ between equal runs."""
    summary = result if isinstance(result, dict) else result.as_json()
    return {key: value for key, value in summary.items() if key != "games_per_second"}


def builtin_names(game):
    return [policy.name for policy in find_game(game).load_policies()]


@st.composite
def tables(draw, game, **fixed):
    """(players, rules), over every house rule."""
    found = find_game(game)
    players = draw(st.sampled_from(found.players))
    numbers = {
        "lives": [1, 2, 3, 5],
        "max_circuits": [1, 2, 3, 12, 50],
        "books_to_win": ["none", "none", 1, 2, 5, 13],
        "hand_size": ["auto", "auto", 1, 2, 4, 51 // players],
    }
    rules = {
        rule.name: draw(st.sampled_from(numbers.get(rule.name) or rule.choices or (True, False)))
        for rule in found.house_rules
    }
    return players, rules | fixed


seeds = st.integers(0, 2**32)
