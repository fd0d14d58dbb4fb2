"""Measures what users wait for besides the games: starting, compiling and drawing."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

import cardsim
from analysis.benchmark.measures import median_and_range
from analysis.shared.games import TRETTIEN

CARDSIM_COMMAND = [sys.executable, "-m", "cardsim"]
IMPORT_NUMBA = [sys.executable, "-c", "import numba"]
REPEATS = 5
FEW_REPEATS = 3
REVIEWED_GAMES = 8

# Runs the command in its arguments, and prints that command's peak memory.
MEMORY_WATCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
# macOS gives the peak in bytes, and Linux in kilobytes.
PEAK_UNITS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


def _seconds_of(command: Sequence[str], settings: Mapping[str, str] | None = None) -> float:
    environment = {**os.environ, **(settings or {})}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, env=environment)
    return time.perf_counter() - began


def command_seconds(arguments: str) -> str:
    """Returns the time of a cardsim command from start to exit, once its code is compiled."""
    command = [*CARDSIM_COMMAND, *arguments.split()]
    _seconds_of(command)
    return median_and_range([_seconds_of(command) for _ in range(FEW_REPEATS)])


def start_over_numba_import(arguments: str) -> str:
    """Returns the same time as a multiple of the time that Python needs just to import numba."""
    command = [*CARDSIM_COMMAND, *arguments.split()]
    _seconds_of(command)
    return median_and_range([_seconds_of(command) / _seconds_of(IMPORT_NUMBA) for _ in range(REPEATS)])


def first_run_seconds(arguments: str) -> str:
    """Returns the time of a cardsim command with an empty cache."""
    seconds = []
    for _ in range(FEW_REPEATS):
        with tempfile.TemporaryDirectory() as cache:
            seconds.append(_seconds_of([*CARDSIM_COMMAND, *arguments.split()], {"CARDSIM_CACHE": cache}))
    return median_and_range(seconds)


def report_seconds() -> str:
    """Returns the time to draw the report of the usual sweep, at every table size."""
    with tempfile.TemporaryDirectory() as folder:
        cardsim.sweep(TRETTIEN, games=10_000, out=folder)
        return command_seconds(f"report {folder}")


def move_milliseconds(game: str, policy: str, players: int) -> str:
    """Returns the mean time of a move in seat 1, over some games. The first game only compiles."""
    means = []
    for seed in range(1 + REVIEWED_GAMES):
        match = cardsim.Match(game, players, seed=seed)
        seconds = []
        while match.to_move is not None:
            began = time.perf_counter()
            move = match.suggest(policy if match.to_move == 1 else "expert:level=3")
            if match.to_move == 1:
                seconds.append(time.perf_counter() - began)
            match.play(move)
        means.append(1000 * fmean(seconds))
    return median_and_range(means[1:])


def learning_seconds(game: str) -> str:
    """Returns the time to learn four players from whole records."""
    players = {name: f"expert:level={level}" for level, name in enumerate(("Anna", "Bo", "Kim", "Sam"), 1)}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.json")
        path.write_text(json.dumps(list(cardsim.trace(game, players, games=20))))
        return command_seconds(f"learn {path}")


def review_seconds(game: str, policy: str) -> str:
    """Returns the time to review one seat, over some games of a policy in all four seats."""
    with tempfile.TemporaryDirectory() as folder:
        commands = []
        for number, record in enumerate(cardsim.trace(game, policy, players=4, games=REVIEWED_GAMES)):
            path = Path(folder, f"{number}.json")
            path.write_text(json.dumps(record))
            commands.append([*CARDSIM_COMMAND, "review", str(path), "--seat", str(number % 4 + 1)])
        _seconds_of(commands[0])  # so that compiling is left out
        return median_and_range([_seconds_of(command) for command in commands])


def peak_megabytes(arguments: str) -> float:
    """Returns the most memory that a cardsim command holds at once."""
    # A child starts out with its parent's peak, so a small Python stands in between.
    command = [sys.executable, "-c", MEMORY_WATCHER, *CARDSIM_COMMAND, *arguments.split()]
    return int(subprocess.check_output(command)) / PEAK_UNITS_PER_MEGABYTE
