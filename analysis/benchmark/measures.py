"""How each figure is taken."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import cardsim

Speed = Callable[[], float]
CARDSIM = [sys.executable, "-m", "cardsim"]


def ratio(ours: Speed, theirs: Speed, repeats: int = 5) -> str:
    """Takes turns between the two, so that a busy moment of the machine hits both. The median, and the range."""
    ratios = sorted(ours() / theirs() for _ in range(repeats))
    digits = 2 if ratios[0] > 0.1 else 4
    return f"{median(ratios):.{digits}f} ({ratios[0]:.{digits}f} to {ratios[-1]:.{digits}f})"


def simulating(game: str, policy: Any, games: float, **table: Any) -> Speed:
    """Games a second by the clock on the wall, with all statistics, once compiled."""
    options: dict[str, Any] = {"threads": 1} | table
    cardsim.simulate(game, policy, games=1000, **options)
    return lambda: float(cardsim.simulate(game, policy, games=games, **options).as_json()["games_per_second"])


def yardstick(program: str, game: str, players: int) -> Speed:
    words = ["trettien", str(players), "3e5", "25"] if game == "trettien" else ["gofish", str(players), "6e5"]
    return lambda: float(json.loads(subprocess.check_output([program, *words]))["games_per_second"])


def open_spiel(players: int) -> Speed | None:
    """Its go_fish under random play, with the loop over moves and the bots in C++."""
    try:
        import pyspiel
    except ImportError:
        return None
    game = pyspiel.load_game("go_fish", {"players": players})
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(players)]

    def speed() -> float:
        began, games = time.perf_counter(), 5000
        for seed in range(games):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
        return games / (time.perf_counter() - began)

    return speed


def seconds(words: str, repeats: int = 3) -> float:
    """A whole command, from start to exit, once compiled."""

    def once() -> float:
        began = time.perf_counter()
        subprocess.run([*CARDSIM, *words.split()], check=True, capture_output=True)
        return time.perf_counter() - began

    once()
    return median(once() for _ in range(repeats))


def peak_megabytes(words: str) -> float:
    # A child starts out with its parent's peak, so a small Python stands in between.
    watcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", watcher, *CARDSIM, *words.split()]))
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def matrix_overhead() -> float:
    """A full matrix with its statistics and conclusions, over the time that its games take as plain tables."""
    knocks, games = (18, 19, 20, 21, 24, 25, 26, 27, 28, 29, 30, 30.5), 100_000
    began = time.perf_counter()
    cardsim.matrix("trettien", vary={"knock": knocks}, games=games).as_json()
    whole, alone = time.perf_counter() - began, 0.0
    for players in range(2, 10):
        # Each threshold stands for its column. It is the field that sets the length of the games.
        for field, knock in zip(knocks, knocks[5:] + knocks[:5], strict=True):
            table: dict[str, Any] = {"field": f"threshold:knock={field}", "players": players}
            run = cardsim.simulate("trettien", f"threshold:knock={knock}", games=len(knocks) * games, **table).as_json()
            alone += run["games"] / run["games_per_second"]
    return whole / alone


@contextmanager
def local_cluster(workers: int) -> Iterator[str]:
    """A Dask scheduler and single-thread workers on loopback."""
    from distributed import Client

    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        file = Path(folder, "scheduler.json")
        common = [
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
            "--scheduler-file",
            str(file),
        ]
        for program, *own in [
            ("dask_scheduler", "--port", "0"),
            *[("dask_worker", "--nthreads", "1", "--no-nanny")] * workers,
        ]:
            command = [sys.executable, "-m", f"distributed.cli.{program}", *common, *own]
            process = stack.enter_context(
                subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=folder, env=os.environ)
            )
            stack.callback(process.kill)
        with Client(scheduler_file=str(file), set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=60)
        yield json.loads(file.read_text())["address"]
