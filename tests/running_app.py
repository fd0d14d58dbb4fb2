"""Runs the app on a thread of the tests' own process, so that its deals can be seeded."""

import json
import socket
import threading
from contextlib import contextmanager
from functools import cache
from http.client import HTTPConnection
from itertools import count
from typing import NamedTuple
from urllib.parse import urlsplit

import uvicorn
from support import wait_until

from cardsim.app.compiling import Compiler
from cardsim.app.gate import Gate
from cardsim.app.routes import web_app
from cardsim.app.store import Store, new_notes
from cardsim.core.game import all_games

SHORT_RULES = {"trettien": {"lives": 1}, "scat": {"lives": 1}, "hopp-i-havet": {"books_to_win": 3}}


class Reply(NamedTuple):
    status: int
    headers: object
    text: str


class Client:
    """Asks the app as its pages do."""

    def __init__(self, address):
        self.address = address
        self.parts = urlsplit(address)

    def send(self, method, path, body=None, headers=None, with_token=True):
        connection = HTTPConnection(self.parts.netloc, timeout=120)
        connection.request(method, f"{path}?{self.parts.query}" if with_token else path, body, headers or {})
        response = connection.getresponse()
        reply = Reply(response.status, response.headers, response.read().decode())
        connection.close()
        return reply

    def call(self, method, path, content=None, status=200):
        """Asks until the answer is ready, and returns it."""
        body = content if isinstance(content, bytes) else json.dumps(content)
        while (reply := self.send(method, f"/api/{path}", body)).status == 202:
            pass
        assert reply.status == status, reply.text
        return json.loads(reply.text)

    def deal(self, game, opponents=("expert:level=2",), **rules):
        return self.call("POST", f"{game}/deal", {"opponents": opponents, "rules": rules})

    def table(self, name):
        return self.call("GET", f"games/{name}/table")

    def act(self, name, action, state, move=None, status=200):
        return self.call("POST", f"games/{name}/{action}", {"version": state["version"], "move": move}, status)

    def own_turn(self, name):
        """Lets the opponents play, and returns the table."""
        state = self.table(name)
        while state["is_in_play"] and not state["turn"]:
            state = self.act(name, "wait", state)
        return state

    def play_to_end(self, name, random):
        while (state := self.own_turn(name))["is_in_play"]:
            self.act(name, "move", state, random.choice(state["turn"]["choices"])["move"])
        return state

    def next_puzzle(self, game, *skipped):
        return self.call("POST", f"{game}/puzzle", {"skipped": skipped})["puzzle"]

    def reviewed_games(self):
        wait_until(lambda: not any(game["is_being_reviewed"] for game in self.call("GET", "games")["games"]))
        return self.call("GET", "games")["games"]


@cache
def ready_compiler():
    compiler = Compiler()
    for game in all_games():
        compiler.wait_for_coaching(game)
        compiler.wait_for_real_tables(game)
    return compiler


@contextmanager
def running_app(folder, compiler=None):
    """Yields a client. The games are named 1, 2 and so on."""
    if not folder.exists():
        folder.mkdir()
        (folder / "app.json").write_text(json.dumps(new_notes("seeded")))
    store = Store(folder)
    numbers = count(len(store.names()) + 1)
    store.new_name = lambda game: str(next(numbers))

    listener = socket.create_server(("127.0.0.1", 0))
    gate = Gate(["127.0.0.1", "localhost"], listener.getsockname()[1])
    config = uvicorn.Config(web_app(store, compiler or ready_compiler(), gate), log_config=None, ws="none")
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=[[listener]])
    thread.start()
    try:
        client = Client(gate.address("127.0.0.1"))
        client.gate = gate
        yield client
    finally:
        server.should_exit = True
        thread.join()
