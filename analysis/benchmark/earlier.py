"""Sets this checkout against an earlier commit. Each side runs as a command, with a cache of its own."""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import cardsim
from analysis.benchmark.measures import median_and_range
from analysis.shared.games import HOPP_I_HAVET, SCAT, TRETTIEN
from cardsim.core.game import find_game
from cardsim.stats.estimate import Estimate, Unit

COMMIT = "b00a139"
CHECKOUT = Path(__file__).parents[2]

# Each game's networks, the table sizes to time them at, and how many games to play over the number of players.
NETWORKS = {
    TRETTIEN: (("expert", "master"), (2, 4, 9), 40_000),
    SCAT: (("expert",), (2, 4, 9), 30_000),
    HOPP_I_HAVET: (("expert", "master"), (2, 4), 80_000),
}

# Tables whose figures must not depend on the engine's version, with the games to play at each.
TABLES = {
    f"{TRETTIEN} --policy threshold:knock=28 --field threshold --players 2": "40M",
    f"{TRETTIEN} --policy threshold:knock=28 --field threshold --players 4": "20M",
    f"{TRETTIEN} --policy threshold:knock=28 --field threshold --players 9": "9M",
    f"{TRETTIEN} --policy thumb --field threshold --preset schwimmen": "4M",
    f"{HOPP_I_HAVET} --policy memory --field random --players 2": "20M",
    f"{HOPP_I_HAVET} --policy memory:recall=0.5 --field memory --players 5": "5M",
    **{
        f"{game} --policy {policy} --field {find_game(game).usual_policy} --players {players}": "1M"
        for game, (policies, _, _) in NETWORKS.items()
        for policy in policies
        for players in (2, 4)
    },
}


class Run(NamedTuple):
    output: bytes
    seconds: float
    processor_seconds: float


class Side(NamedTuple):
    code: Path
    cache: Path

    def run(self, command: str, has_empty_cache: bool = False) -> Run:
        """Runs a module with its arguments, in an empty folder."""
        with tempfile.TemporaryDirectory() as folder:
            cache = Path(folder, "cache") if has_empty_cache else self.cache
            environment = os.environ | {"PYTHONPATH": str(self.code), "CARDSIM_CACHE": str(cache)}
            environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
            used_before = _processor_seconds_of_children()
            began = time.perf_counter()
            words = [sys.executable, "-m", *command.split()]
            output = subprocess.check_output(words, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
            return Run(output, time.perf_counter() - began, _processor_seconds_of_children() - used_before)


def _processor_seconds_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


@contextmanager
def _both_sides() -> Iterator[tuple[Side, Side]]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", COMMIT], cwd=CHECKOUT)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        yield Side(CHECKOUT, Path(folder, "our_cache")), Side(Path(folder), Path(folder, "its_cache"))


def _ratio(sides: tuple[Side, Side], measure: Callable[[Side], float], repeats: int) -> str:
    """Returns ours over theirs. The two take turns."""
    ours, theirs = sides
    return median_and_range([measure(ours) / measure(theirs) for _ in range(repeats)])


def earlier_speeds() -> Iterator[tuple[str, str]]:
    """Compares the games a second on one thread. Compiling is no part of that figure."""
    with _both_sides() as sides:

        def ratio(table: str, players: int, games: int, repeats: int) -> str:
            command = f"cardsim simulate {table} --players {players} --games {games} --threads 1 --json"
            return _ratio(sides, lambda side: json.loads(side.run(command).output)["games_per_second"], repeats)

        for players in (2, 3, 4, 5):
            figure = ratio(f"{HOPP_I_HAVET} --policy memory", players, 2_000_000, repeats=5)
            yield f"Hopp i havet, `memory`, {players} players ÷ {COMMIT}", figure
        for players in (2, 4, 9):
            table = f"{TRETTIEN} --policy threshold:knock=28 --field threshold:knock=25"
            yield (
                f"Trettien, two thresholds, {players} players ÷ {COMMIT}",
                ratio(table, players, 8_000_000 // players, repeats=5),
            )
        for game, (policies, sizes, games) in NETWORKS.items():
            for policy in policies:
                for players in sizes:
                    figure = ratio(f"{game} --policy {policy}", players, games // players, repeats=3)
                    yield f"{game}, `{policy}` in all {players} seats ÷ {COMMIT}", figure
                figure = ratio(f"{game} --policy {policy} --field {find_game(game).usual_policy}", 4, games, repeats=3)
                yield f"{game}, `{policy}` in one seat of 4 ÷ {COMMIT}", figure


def earlier_waits() -> Iterator[tuple[str, str]]:
    """Compares whole commands, on all cores."""
    with _both_sides() as sides:

        def first_run(command: str) -> str:
            return _ratio(sides, lambda side: side.run(command, has_empty_cache=True).processor_seconds, repeats=3)

        def speed(command: str, least_work: str) -> str:
            for side in sides:
                side.run(f"{command} {least_work}")  # so that compiling is left out
            return _ratio(sides, lambda side: 1 / side.run(command).seconds, repeats=1)

        record = sides[0].cache.with_name("game.json")
        record.write_text(json.dumps(next(iter(cardsim.trace(TRETTIEN, "master", players=4)))))
        first_runs = {
            "`simulate`": f"cardsim simulate {TRETTIEN} --games 1000",
            "`make run`": "analysis.quick_start",
            "`review`": f"cardsim review {record} --seat 1",
        }
        for name, command in first_runs.items():
            yield f"{name} with an empty cache: processor time ÷ that of {COMMIT}", first_run(command)
        for game in (TRETTIEN, SCAT):
            yield f"`chart {game} --page`: speed ÷ {COMMIT}", speed(f"cardsim chart {game} --page", "--games 8")
        figure = speed(f"cardsim exploit {SCAT} threshold --effort 0.1", "--effort 0.001")
        yield f"`exploit scat threshold --effort 0.1`: speed ÷ {COMMIT}", figure


def earlier_figures() -> Iterator[tuple[str, str]]:
    """Compares what the two sides find. Each has a seed of its own, so that their errors are independent."""
    with _both_sides() as sides:
        for table, games in TABLES.items():
            ours, theirs = (
                json.loads(side.run(f"cardsim simulate {table} --games {games} --seed {seed} --json").output)
                for seed, side in enumerate(sides, 1)
            )
            wins = _difference(ours["entrants"][0], theirs["entrants"][0], "win_share", "points")
            first_seat = _difference(ours["seats"][0], theirs["seats"][0], "win_share", "points")
            length = f"{find_game(ours['game']).length_counter}_per_game"
            turns = _difference(ours["details"][length], theirs["details"][length], "value", "number")
            yield f"`{table}` − {COMMIT}", f"wins {wins}, first seat {first_seat}, length {turns}"


def _difference(ours: dict[str, Any], theirs: dict[str, Any], key: str, unit: Unit) -> Estimate:
    difference = ours[key] - theirs[key]
    margin = math.hypot(ours["high"] - ours["low"], theirs["high"] - theirs["low"]) / 2
    return Estimate(difference, difference - margin, difference + margin, unit)
