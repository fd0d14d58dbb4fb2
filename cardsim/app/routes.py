"""The app's addresses. Those under /api take and give JSON."""

import json
import mimetypes
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from cardsim.app import menu
from cardsim.app.background import NotReadyError
from cardsim.app.compiling import Compiler
from cardsim.app.following import RealTable
from cardsim.app.gate import Gate
from cardsim.app.people import People
from cardsim.app.playing import Playing
from cardsim.app.practice import Practice
from cardsim.app.renaming import Renaming
from cardsim.app.shelf import Shelf
from cardsim.app.store import NotFoundError, OutOfDateError, Store
from cardsim.app.studies import Studies
from cardsim.core.game import Game, find_game
from cardsim.errors import InputError
from cardsim.text.parsing import check_limits

MAX_BODY_BYTES = 1_000_000
_PACKAGE = Path(__file__).parent.parent


@dataclass
class Call:
    """What a request says."""

    path: Mapping[str, str]
    body: bytes

    @property
    def name(self) -> str:
        """Of a saved game or study."""
        return self.path["name"]

    @property
    def game(self) -> Game:
        return find_game(self.path["game"])

    def get(self, key: str) -> object:
        return self._values.get(key)

    def all(self, *keys: str) -> list[object]:
        return [self.get(key) for key in keys]

    @cached_property
    def _values(self) -> dict[str, object]:
        try:
            values = json.loads(self.body)
        except (ValueError, RecursionError):
            values = None
        if not isinstance(values, dict):
            raise InputError("The request must be a JSON object.")
        check_limits(values, "The request")
        return values


def web_app(store: Store, compiler: Compiler, gate: Gate) -> Starlette:
    shelf = Shelf(store, compiler)
    studies = Studies(store)
    people = People(shelf)
    renaming = Renaming(shelf, people, studies)
    playing = Playing(shelf, people)
    table = RealTable(shelf, people)
    practice = Practice(shelf)

    def upload(call: Call) -> object:
        added = shelf.upload(call.body)
        people.catch_up()
        return added

    def start_study(call: Call) -> str:
        picked = call.get("people")
        seated = people.seated(picked if isinstance(picked, list) else [], call.game)
        return studies.start(call.game, seated, *call.all("rules", "change"))

    def show_menu(call: Call) -> object:
        notes = store.notes()
        return menu.menu(notes["setups"], notes["tables"])

    handlers: dict[str, Callable[[Call], object]] = {
        "GET /menu": show_menu,
        "POST /{game}/rules": lambda call: menu.rules_in_sentences(call.game, call.game.read_rules(call.get("rules"))),
        "POST /{game}/deal": lambda call: playing.start(call.game, *call.all("opponents", "rules", "is_once")),
        "GET /{game}/habits": lambda call: shelf.habits(call.game),
        "POST /{game}/puzzle": lambda call: practice.next_puzzle(call.game, call.get("skipped")),
        "POST /answers": lambda call: practice.answer(call.get("puzzle"), call.get("move")),
        "GET /games": lambda call: shelf.overview(),
        "POST /games": upload,
        "GET /games/{name}/table": lambda call: playing.show(call.name),
        "POST /games/{name}/move": lambda call: playing.move(call.name, call.get("version"), call.get("move")),
        "POST /games/{name}/wait": lambda call: playing.let_opponents_play(call.name, call.get("version")),
        "POST /games/{name}/undo": lambda call: playing.undo(call.name, call.get("version")),
        "POST /games/{name}/hint": lambda call: playing.hint(call.name, call.get("version")),
        "POST /games/{name}/seat": lambda call: shelf.choose_seat(call.name, call.get("seat")),
        "POST /games/{name}/review": lambda call: shelf.review(call.name),
        "GET /games/{name}/record": lambda call: shelf.open_with_all_cards(call.name).record,
        "DELETE /games/{name}": lambda call: store.delete(call.name),
        # A real table
        "POST /{game}/table": lambda call: table.remember(call.game, *call.all("names", "rules")),
        "POST /{game}/follow": lambda call: table.start(call.game, *call.all("names", "rules", "opener", "series")),
        "POST /games/{name}/entries": lambda call: table.show(call.name, call.get("at")),
        "POST /games/{name}/taps": lambda call: table.tap(call.name, *call.all("version", "at", "taps", "replaces")),
        "POST /games/{name}/keep": lambda call: table.keep(call.name, *call.all("version", "entries")),
        "POST /games/{name}/advice": lambda call: table.hint(call.name, call.get("version")),
        "GET /games/{name}/series": lambda call: table.standings(call.name),
        "POST /{game}/position": lambda call: table.position(call.game, *call.all("names", "rules", "taps")),
        "POST /{game}/advice": lambda call: table.advice(call.game, *call.all("names", "rules", "taps")),
        # A person's name goes in the body, since it may have any sign.
        "GET /people": lambda call: people.everybody(),
        "POST /people": lambda call: people.add(call.get("name")),
        "POST /people/rename": lambda call: renaming.rename(call.get("name"), call.get("to")),
        "POST /people/delete": lambda call: renaming.delete(call.get("name")),
        "POST /{game}/person": lambda call: people.page(call.get("name"), call.game),
        "POST /{game}/describe": lambda call: people.describe(call.get("name"), call.game, call.get("answers")),
        "POST /{game}/study": start_study,
        "GET /studies": lambda call: studies.listing(),
        "GET /studies/{name}": lambda call: studies.show(call.name),
        "POST /studies/{name}/stop": lambda call: studies.stop(call.name),
        "DELETE /studies/{name}": lambda call: studies.delete(call.name),
    }
    # Windows takes these from its registry, where other programs often spoil them.
    mimetypes.add_type("text/javascript", ".js")
    routes = [
        Mount("/api", routes=[_route(address, handler) for address, handler in handlers.items()]),
        Mount("/report/viewer", StaticFiles(directory=_PACKAGE / "report" / "viewer")),
        Mount("/", StaticFiles(directory=_PACKAGE / "app" / "static", html=True)),
    ]

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        yield
        studies.stop()

    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=gate)], lifespan=lifespan)


def _route(address: str, handler: Callable[[Call], object]) -> Route:
    method, path = address.split()

    async def endpoint(request: Request) -> Response:
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    return _as_json({"error": "A file may have at most 1 MB."}, 413)
        except ClientDisconnect:
            return Response(status_code=400)
        return await run_in_threadpool(_answer, handler, Call(request.path_params, bytes(body)))

    return Route(path, endpoint, methods=[method])


def _answer(handler: Callable[[Call], object], call: Call) -> Response:
    try:
        return _as_json(handler(call), 200)
    except NotReadyError as waiting:
        return _as_json(vars(waiting), 202)
    except OutOfDateError as error:
        return _as_json({"error": str(error)}, 409)
    except NotFoundError as error:
        return _as_json({"error": str(error)}, 404)
    except InputError as error:
        return _as_json({"error": str(error)}, 400)
    except OSError as error:
        return _as_json({"error": f"The system refused: {error}"}, 500)


def _as_json(content: Any, status: int) -> Response:
    return Response(json.dumps(content, default=vars), status, media_type="application/json")
