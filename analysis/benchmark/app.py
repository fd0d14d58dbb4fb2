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
from typing import Any
from urllib.parse import urlsplit

from analysis.benchmark.measures import median_and_range
from analysis.benchmark.waiting import CARDSIM_COMMAND
from analysis.shared.games import HOPP_I_HAVET, SCAT, TRETTIEN

_GAMES = 3
_TABLE = {"opponents": ["expert:level=3"] * 3, "rules": {}}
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


def app_waits() -> Iterator[tuple[str, str]]:
    """Measures whole games of four, and the wait for the first of them."""
    with tempfile.TemporaryDirectory() as cache:
        settings = {"CARDSIM_CACHE": cache}
        with _player(settings) as player:
            player.ask("deal", f"{TRETTIEN}/deal", _TABLE)
            yield "The app's first game, with an empty cache: seconds", f"{player.seconds['deal'][0]:.1f}"
            for game in (TRETTIEN, HOPP_I_HAVET, SCAT):
                player.play(game)  # so that compiling is left out below
            for game in (TRETTIEN, SCAT, HOPP_I_HAVET):
                player.seconds.clear()
                for _ in range(_GAMES):
                    player.play(game)
                for kind in ("move", "hint", "review"):
                    yield f"The app, {game}, a {kind}: seconds", median_and_range(player.seconds[kind])
        with _player(settings) as player:
            player.ask("deal", f"{TRETTIEN}/deal", _TABLE)
            yield "The app's first game, once it is compiled: seconds", f"{player.seconds['deal'][0]:.1f}"
