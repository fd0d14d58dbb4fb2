"""Measures what a player of the app waits for, from the request to its answer."""

import json
import os
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.client import HTTPConnection
from random import Random
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from analysis.benchmark.measures import median_and_range
from analysis.benchmark.waiting import CARDSIM_COMMAND
from analysis.shared.games import HOPP_I_HAVET, SCAT, TRETTIEN

_GAMES = 3
_TABLE = {"opponents": ["expert:level=3"] * 3, "rules": {}}
_NAMES = ["Sam", "Anna", "Bo", "Kim"]
_ENTRIES = 80
_SECONDS_BETWEEN_LOOKS = 0.1
_NOT_READY = 202


class _Player:
    """Follows every hint, and notes how long each kind of request takes."""

    def __init__(self, address: str) -> None:
        self._address = urlsplit(address)
        self.seconds: dict[str, list[float]] = defaultdict(list)

    def ask(self, kind: str, path: str, content: object = None) -> Any:
        began = time.perf_counter()
        while True:
            connection = HTTPConnection(self._address.netloc)
            method = "GET" if content is None else "POST"
            connection.request(method, f"/api/{path}?{self._address.query}", json.dumps(content))
            response = connection.getresponse()
            if response.status != _NOT_READY:
                self.seconds[kind].append(time.perf_counter() - began)
                return json.load(response)

    def play(self, game: str) -> None:
        path = f"games/{self.ask('deal', f'{game}/deal', _TABLE)}"
        state = self.ask("table", f"{path}/table")
        while state["is_in_play"]:
            request = {"version": state["version"]}
            if state["turn"]:
                request["move"] = self.ask("hint", f"{path}/hint", request)["best"]["move"]
            action = "move" if state["turn"] else "wait"
            state = self.ask(action, f"{path}/{action}", request)
        self.ask("review", f"{path}/review", {})

    def follow(self, game: str) -> None:
        """Taps in a made-up game, by any taps that are offered."""
        table = {"names": _NAMES, "rules": {}, "opener": 0}
        path = f"games/{self.ask('start', f'{game}/follow', table)}"
        state = answer = self.ask("open", f"{path}/entries", {})
        lots = Random(1)
        taps: list[str] = []
        while state["at"] < _ENTRIES and (keys := {*answer["question"]["possible"]} - {*answer["question"]["asides"]}):
            if len(keys) > 1:
                keys.discard("Not shown")
            taps.append(lots.choice(sorted(keys)))
            answer = self.ask("tap", f"{path}/taps", {"version": state["version"], "at": state["at"], "taps": taps})
            if "question" not in answer:
                answer, taps = state, []
            elif "version" in answer:
                state, taps = answer, []

    def start_study(self, game: str) -> str:
        """Returns once it has a first answer."""
        for name in _NAMES[1:]:
            self.ask("person", f"{game}/person", {"name": name})
        began = time.perf_counter()
        path = f"studies/{self.ask('start', f'{game}/study', {'people': _NAMES[1:], 'rules': {}})}"
        while not (self.ask("look", path)["findings"] or {}).get("sweeps"):
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        self.seconds["study's first answer"].append(time.perf_counter() - began)
        return path

    def finish_study(self, path: str) -> None:
        while self.ask("look", path)["is_running"]:
            time.sleep(_SECONDS_BETWEEN_LOOKS)


@contextmanager
def _player(settings: Mapping[str, str]) -> Iterator[_Player]:
    with tempfile.TemporaryDirectory() as folder:
        command = [*CARDSIM_COMMAND, "serve", "--port", "0", "--no-browser", "--data", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={**os.environ, **settings}) as server:
            assert server.stdout is not None
            try:
                yield _Player(server.stdout.readline().strip())
            finally:
                server.terminate()


def _study_waits(player: _Player, game: str) -> Iterator[tuple[str, str]]:
    """The player must have just played that game, with no study running."""
    alone = {kind: median(player.seconds.pop(kind)) for kind in ("move", "hint")}
    path = player.start_study(game)
    began = time.perf_counter()
    player.finish_study(path)
    [first] = player.seconds["study's first answer"]
    yield (
        f"The app, {game}, a study's first and last answer: seconds",
        f"{first:.1f}, {first + time.perf_counter() - began:.0f}",
    )

    path = player.start_study(game)
    player.play(game)
    assert player.ask("look", path)["is_running"]
    player.ask("stop", f"{path}/stop", {})
    for kind, seconds in alone.items():
        yield (
            f"The app, {game}, a {kind} beside a study: times as long",
            f"{median(player.seconds[kind]) / seconds:.1f}",
        )


def app_waits() -> Iterator[tuple[str, str]]:
    """Measures whole games of four, and the wait for the first of them."""
    with tempfile.TemporaryDirectory() as cache:
        settings = {"CARDSIM_CACHE": cache}
        with _player(settings) as player:
            player.ask("deal", f"{TRETTIEN}/deal", _TABLE)
            yield "The app's first game, with an empty cache: seconds", f"{player.seconds['deal'][0]:.1f}"
            for game in (TRETTIEN, HOPP_I_HAVET, SCAT):
                player.play(game)  # so that compiling is left out below
                player.follow(game)
                player.ask("person", f"{game}/person", {"name": _NAMES[1]})
            for game in (TRETTIEN, SCAT, HOPP_I_HAVET):
                player.seconds.clear()
                for _ in range(_GAMES):
                    player.play(game)
                player.follow(game)
                for kind in ("move", "hint", "review", "tap"):
                    yield f"The app, {game}, a {kind}: seconds", median_and_range(player.seconds[kind])
                if game != HOPP_I_HAVET:
                    yield from _study_waits(player, game)
        with _player(settings) as player:
            player.ask("deal", f"{TRETTIEN}/deal", _TABLE)
            yield "The app's first game, once it is compiled: seconds", f"{player.seconds['deal'][0]:.1f}"
