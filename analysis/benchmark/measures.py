"""Takes the benchmark's measurements."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

import cardsim
from analysis.games import TRETTIEN

# Each call plays some games, and returns the games or the decisions a second.
Speed = Callable[[], float]

CARDSIM_COMMAND = [sys.executable, "-m", "cardsim"]
WARM_UP_GAMES = 1000
OPEN_SPIEL_GAMES = 5000
REVIEWED_GAMES = 8
# A ratio this small is shown with more decimals.
SMALL_RATIO = 0.1

YARDSTICK_TRETTIEN_GAMES = "3e5"
YARDSTICK_GO_FISH_GAMES = "6e5"
YARDSTICK_KNOCK = "25"

MATRIX_THRESHOLDS = (18, 19, 20, 21, 24, 25, 26, 27, 28, 29, 30, 30.5)
MATRIX_TABLE_SIZES = range(2, 10)
MATRIX_GAMES_PER_CELL = 100_000
# In a plain table, a field meets the threshold this many places after its own.
MATRIX_OPPONENT_OFFSET = 5

WORKER_START_SECONDS = 60

# Runs the command in its arguments, and prints that command's peak memory.
MEMORY_WATCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
# macOS gives the peak in bytes, and Linux in kilobytes.
PEAK_UNITS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


def speed_ratio(ours: Speed, theirs: Speed, repeats: int = 5) -> str:
    """Returns the median ratio and its range. The two take turns, so that a busy moment of the machine hits both."""
    ratios = [ours() / theirs() for _ in range(repeats)]
    decimals = 2 if min(ratios) > SMALL_RATIO else 4
    return f"{median(ratios):.{decimals}f} ({min(ratios):.{decimals}f} to {max(ratios):.{decimals}f})"


def cardsim_speed(
    game: str,
    policy: str | Callable[..., int],
    games: int,
    *,
    field: str | None = None,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    threads: int = 1,
    scheduler: str | None = None,
) -> Speed:
    """Compiles a table, and returns the measure of its speed: by the wall clock, with all statistics on."""

    def play(count: int) -> cardsim.Result:
        return cardsim.simulate(
            game, policy, games=count, field=field, players=players, rules=rules, threads=threads, scheduler=scheduler
        )

    def speed() -> float:
        return float(play(games).as_json()["games_per_second"])

    play(WARM_UP_GAMES)
    return speed


def decision_speed(game: str, policy: str, games: int, players: int) -> Speed:
    """Like `cardsim_speed`, for a policy in all seats, but it measures decisions a second."""

    def speed(count: int = games) -> float:
        summary = cardsim.simulate(game, policy, games=count, players=players, threads=1).as_json()
        return float(summary["games_per_second"] * summary["decisions_per_game"])

    speed(WARM_UP_GAMES)
    return speed


def yardstick_speed(program: str, game: str, players: int, counts_decisions: bool = False) -> Speed:
    """Returns the measure of the C yardstick's speed, in games or in decisions a second."""
    if game == TRETTIEN:
        command = [program, "trettien", str(players), YARDSTICK_TRETTIEN_GAMES, YARDSTICK_KNOCK]
    else:
        command = [program, "gofish", str(players), YARDSTICK_GO_FISH_GAMES]

    def speed() -> float:
        output = json.loads(subprocess.check_output(command))
        return float(output["games_per_second"] * (output["decisions_per_game"] if counts_decisions else 1))

    return speed


def open_spiel_speed(players: int) -> Speed | None:
    """Returns the measure of OpenSpiel's `go_fish` under random play, or None if OpenSpiel is not installed.

    Its bots and its loop over the moves both run in C++.
    """
    try:
        import pyspiel
    except ImportError:
        return None
    game = pyspiel.load_game("go_fish", {"players": players})
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(players)]

    def speed() -> float:
        began = time.perf_counter()
        for seed in range(OPEN_SPIEL_GAMES):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
        return OPEN_SPIEL_GAMES / (time.perf_counter() - began)

    return speed


def command_seconds(arguments: str, repeats: int = 3) -> float:
    """Returns the median time of a cardsim command, from start to exit."""
    _time_command(arguments.split())  # so that compiling is left out
    return median(_time_command(arguments.split()) for _ in range(repeats))


def review_seconds(game: str, policy: str) -> str:
    """Returns the median time to review one seat, and its range over some games of a policy in all four seats."""
    with tempfile.TemporaryDirectory() as folder:
        commands = []
        for number, record in enumerate(cardsim.trace(game, policy, players=4, games=REVIEWED_GAMES)):
            path = Path(folder, f"{number}.json")
            path.write_text(json.dumps(record))
            commands.append(["review", str(path), "--seat", str(number % 4 + 1)])
        _time_command(commands[0])  # so that compiling is left out
        seconds = [_time_command(command) for command in commands]
    return f"{median(seconds):.1f} ({min(seconds):.1f} to {max(seconds):.1f})"


def _time_command(words: list[str]) -> float:
    began = time.perf_counter()
    subprocess.run([*CARDSIM_COMMAND, *words], check=True, capture_output=True)
    return time.perf_counter() - began


def peak_megabytes(arguments: str) -> float:
    """Returns the most memory that a cardsim command holds at once."""
    # A child starts out with its parent's peak, so a small Python stands in between.
    command = [sys.executable, "-c", MEMORY_WATCHER, *CARDSIM_COMMAND, *arguments.split()]
    return int(subprocess.check_output(command)) / PEAK_UNITS_PER_MEGABYTE


def matrix_overhead() -> float:
    """Returns the time of a full matrix, with its statistics and conclusions, over the time of its games alone."""
    began = time.perf_counter()
    result = cardsim.matrix(TRETTIEN, vary={"knock": MATRIX_THRESHOLDS}, games=MATRIX_GAMES_PER_CELL)
    result.as_json()  # the conclusions are drawn on first use
    matrix_seconds = time.perf_counter() - began
    return matrix_seconds / _plain_table_seconds()


def _plain_table_seconds() -> float:
    """Returns the time of as many games as the matrix has, played as plain tables.

    It is the field that sets the length of the games, so one threshold stands for all that meet a field.
    """
    opponents = MATRIX_THRESHOLDS[MATRIX_OPPONENT_OFFSET:] + MATRIX_THRESHOLDS[:MATRIX_OPPONENT_OFFSET]
    games_per_field = len(MATRIX_THRESHOLDS) * MATRIX_GAMES_PER_CELL
    seconds = 0.0
    for players in MATRIX_TABLE_SIZES:
        for field_knock, opponent_knock in zip(MATRIX_THRESHOLDS, opponents, strict=True):
            policy = f"threshold:knock={opponent_knock}"
            field = f"threshold:knock={field_knock}"
            summary = cardsim.simulate(TRETTIEN, policy, games=games_per_field, field=field, players=players).as_json()
            seconds += summary["games"] / summary["games_per_second"]
    return seconds


@contextmanager
def local_cluster(workers: int) -> Iterator[str]:
    """Starts a Dask scheduler and single-thread workers on loopback, and yields the scheduler's address."""
    from distributed import Client

    with tempfile.TemporaryDirectory() as folder, ExitStack() as processes:
        scheduler_file = Path(folder, "scheduler.json")
        processes.enter_context(_dask_process("dask_scheduler", scheduler_file, "--port", "0"))
        for _ in range(workers):
            processes.enter_context(_dask_process("dask_worker", scheduler_file, "--nthreads", "1", "--no-nanny"))
        with Client(scheduler_file=str(scheduler_file), set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=WORKER_START_SECONDS)
        yield json.loads(scheduler_file.read_text())["address"]


@contextmanager
def _dask_process(program: str, scheduler_file: Path, *own_flags: str) -> Iterator[None]:
    """Runs one of Dask's programs, and kills it on leaving."""
    command = [sys.executable, "-m", f"distributed.cli.{program}"]
    command += ["--host", "127.0.0.1"]
    command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command += ["--scheduler-file", str(scheduler_file)]
    command += own_flags
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=scheduler_file.parent) as process:
        try:
            yield
        finally:
            process.kill()
