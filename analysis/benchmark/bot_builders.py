"""Measures what bot builders wait for: single games, programs, and plain Python."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from random import Random
from statistics import median

import cardsim
from analysis.benchmark.measures import Speed
from analysis.shared.games import TRETTIEN
from cardsim.bots.starters import starter_for
from cardsim.core.game import find_game

MATCH_GAMES = 500
NODE_GAMES = 3000
NODE_BOT = "exec:node bot.js"
PLAIN_PYTHON_BOT = "bot.py:plain"
LISTENING_BOT = "bot.py:listening"
# A text parameter keeps a bot in plain Python.
PLAIN_PYTHON_WRAPPER = """
def plain(view, mode="python"):
    return decide(view)

def listening(view):
    return decide(view)

listening.game_ended = lambda result: None
"""


def moves_a_second(speed: Speed, repeats: int = 5) -> str:
    """Returns the median and the range, in thousands."""
    speeds = [speed() / 1000 for _ in range(repeats)]
    return f"{median(speeds):.0f} ({min(speeds):.0f} to {max(speeds):.0f})"


def match_speed(game: str) -> Speed:
    """Returns the measure of a loop that starts matches, lists their legal moves, and plays one at random."""

    def speed() -> float:
        random = Random(1)
        moves = 0
        began = time.perf_counter()
        for seed in range(MATCH_GAMES):
            match = cardsim.Match(game, seed=seed)
            while match.to_move is not None:
                match.play(random.choice(match.legal_moves()))
                moves += 1
        return moves / (time.perf_counter() - began)

    speed()  # so that compiling is left out
    return speed


def replay_speed(game: str) -> Speed:
    """Returns the measure of replaying games of the usual policy."""
    records = list(cardsim.trace(game, games=MATCH_GAMES))
    moves = sum(len(part["moves"]) for record in records for part in record.get("rounds", [record]))

    def speed() -> float:
        began = time.perf_counter()
        for record in records:
            cardsim.replay(record)
        return moves / (time.perf_counter() - began)

    return speed


@contextmanager
def among_starters(game: str) -> Iterator[None]:
    """Works in a folder that has a game's starters, as NODE_BOT and PLAIN_PYTHON_BOT name them."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("bot.js").write_text(starter_for(find_game(game), Path("bot.js")))
        Path("bot.py").write_text(starter_for(find_game(game), Path("bot.py")) + PLAIN_PYTHON_WRAPPER)
        yield


def node_speed(game: str) -> Speed:
    """Returns the measure of the moves of one process of the JavaScript starter, in all seats."""
    moves_per_game = len(cardsim.decisions(game, NODE_BOT, games=NODE_GAMES)) / NODE_GAMES

    def speed() -> float:
        summary = cardsim.simulate(game, NODE_BOT, games=NODE_GAMES, threads=1).as_json()
        return float(summary["games_per_second"] * moves_per_game)

    return speed


def plain_python_speed(games: int, threads: int) -> Speed:
    """Returns the measure of a whole call, with the bot's checks and the start of any worker process."""

    def speed() -> float:
        began = time.perf_counter()
        cardsim.simulate(TRETTIEN, PLAIN_PYTHON_BOT, games=games, threads=threads)
        return games / (time.perf_counter() - began)

    return speed


def playing_speed(bot: str, games: int) -> Speed:
    """Returns the measure of a bot's games on one core, in one seat against the usual policy."""

    def speed() -> float:
        result = cardsim.simulate(TRETTIEN, bot, field="threshold", games=games, threads=1)
        return float(result.as_json()["games_per_second"])

    return speed
