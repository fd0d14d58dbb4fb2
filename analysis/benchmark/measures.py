"""Measures how fast games are played."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

import cardsim
from analysis.shared.games import TRETTIEN

# Each call plays some games, and returns the games or the decisions a second.
Speed = Callable[[], float]

WARM_UP_GAMES = 1000
OPEN_SPIEL_GAMES = 5000
# A figure this small is shown with more decimals.
SMALL_FIGURE = 0.1

YARDSTICK_TRETTIEN_GAMES = "3e5"
YARDSTICK_GO_FISH_GAMES = "6e5"
YARDSTICK_KNOCK = "25"

MATRIX_THRESHOLDS = (18, 19, 20, 21, 24, 25, 26, 27, 28, 29, 30, 30.5)
MATRIX_GAMES_PER_CELL = 100_000

WORKER_START_SECONDS = 60


def median_and_range(figures: Sequence[float]) -> str:
    decimals = 2 if min(figures) > SMALL_FIGURE else 4
    return f"{median(figures):.{decimals}f} ({min(figures):.{decimals}f} to {max(figures):.{decimals}f})"


def speed_ratio(ours: Speed, theirs: Speed, repeats: int = 5) -> str:
    """Returns the median ratio and its range. The two take turns, so that a busy moment of the machine hits both."""
    return median_and_range([ours() / theirs() for _ in range(repeats)])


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


def matrix_overhead() -> float:
    """Returns the time of a full matrix, with its conclusions, over the time that it spends on playing its games."""
    began = time.perf_counter()
    summary = cardsim.matrix(TRETTIEN, vary={"knock": MATRIX_THRESHOLDS}, games=MATRIX_GAMES_PER_CELL).as_json()
    seconds = time.perf_counter() - began
    return float(seconds / (summary["total_games"] / summary["games_per_second"]))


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
