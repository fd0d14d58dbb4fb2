"""A game's view as plain Python gets it: with the members that compiled code cannot have."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Protocol

import numpy as np
import orjson

from cardsim.compiled.datatypes import Doubles
from cardsim.compiled.fast_fields import fast_copy
from cardsim.core.bot_memory import memory_at
from cardsim.core.calls import FAULT
from cardsim.core.data import view_data_of, views_as_dicts
from cardsim.core.game import Game, Rules
from cardsim.core.view import BaseMove, BaseSeen, BaseView, view_of
from cardsim.errors import InputError, quoted
from cardsim.text.options import Value


class Guesser(Protocol):
    """What a view needs beyond the seen state. `cardsim.api.match.PolicyCache` is one."""

    game: Game
    rules: Rules

    def guess(self, view: BaseView, seed: int) -> Any:
        """Returns a `cardsim.Match` that has the same view, with the hidden cards dealt at random."""

    def close(self) -> None:
        """Ends any programs that those matches have started."""


class PythonView(BaseView):
    """It reads a copy of the seen state, so a bot that keeps a view holds no part of the engine's."""

    def __init__(self, seen: BaseSeen, lane: int, guesser: Guesser, memory: Doubles | None = None) -> None:
        """Without `memory`, the view gets a copy from the bots' memory."""
        self._seen = seen
        self._lane = lane
        self._guesser = guesser
        self._memory = memory

    @property
    def memory(self) -> Doubles:
        if self._memory is None:
            if not self._seen.memory:
                raise RuntimeError("view.memory is good for one move, and this view is from an earlier move")
            self._memory = memory_at(self._seen.memory).numbers_of(self._place).copy()
        return self._memory

    @property
    def rules(self) -> Mapping[str, Value]:
        return dict(self._guesser.rules)

    def legal_moves(self) -> tuple[BaseMove, ...]:
        return self._as_moves(self._legal_numbers())

    def as_dict(self) -> dict[str, Any]:
        [shared] = views_as_dicts(view_data_of(self._guesser.game), self._seen, [self._lane])
        return orjson.loads(orjson.dumps(shared))  # a copy that is the caller's own

    def guess(self, seed: int | None = None) -> Any:
        return self._guesser.guess(self, self._random_bits() if seed is None else seed)

    def __reduce__(self) -> tuple[object, ...]:
        """Its class is made as the program runs, so pickle cannot find it by name."""
        seen = fast_copy(self._seen)
        seen.memory = 0
        return _unpickled_view, (seen, self._lane, self._guesser, self._memory)


def _unpickled_view(seen: BaseSeen, lane: int, guesser: Guesser, memory: Doubles | None) -> PythonView:
    return python_view_class(guesser.game)(seen, lane, guesser, memory)


@cache
def python_view_class(game: Game) -> type[PythonView]:
    view = view_of(game)
    return type(view.__name__, (PythonView, view), {"__module__": view.__module__})


def save_memory(view: PythonView) -> bool:
    """Stores the bot's copy of its memory after a move, and tells whether it had one.

    It is no method, so that bots do not see it.
    """
    if view._memory is None:
        return False
    memory_at(view._seen.memory).numbers_of(view._place)[:] = view._memory
    return True


def read_move(given: object, view: BaseView) -> int:
    """Returns the move that Python code has given as a number or as text, or raises InputError."""
    if isinstance(given, str):
        return view._read_move(given)
    if isinstance(given, int | np.integer) and not isinstance(given, bool) and 0 <= given < FAULT:
        return int(given)
    raise InputError(f"{quoted(given)} is no move. Give one of the legal moves, or a move of the game's view module.")
