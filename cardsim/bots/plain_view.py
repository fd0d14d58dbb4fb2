"""A game's view as plain Python gets it: with the members that compiled code cannot have."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import orjson

from cardsim.bots.policy_cache import PolicyCache
from cardsim.compiled.datatypes import Doubles
from cardsim.compiled.fast_fields import fast_copy
from cardsim.core.bot_memory import memory_at
from cardsim.core.calls import FAULT
from cardsim.core.data import view_data_of, views_as_dicts
from cardsim.core.game import Game
from cardsim.core.view import BaseMove, BaseSeen, BaseView, view_of
from cardsim.errors import InputError, quoted
from cardsim.text.options import Value

if TYPE_CHECKING:
    from cardsim.bots.match import Match


class PlainView(BaseView):
    """It reads a copy of the seen state, so a bot that keeps a view holds no part of the engine's."""

    def __init__(self, seen: BaseSeen, lane: int, policies: PolicyCache, notes: Doubles | None = None) -> None:
        """`policies` knows the game and the rules. Without `notes`, `memory` is a copy from the bots' memory."""
        self._seen = seen
        self._lane = lane
        self._policies = policies
        self._notes = notes

    @property
    def memory(self) -> Doubles:
        if self._notes is None:
            if not self._seen.memory:
                raise RuntimeError("view.memory is good for one move, and this view is from an earlier move")
            self._notes = memory_at(self._seen.memory).numbers_of(self._place).copy()
        return self._notes

    @property
    def rules(self) -> Mapping[str, Value]:
        return dict(self._policies.rules)

    def legal_moves(self) -> tuple[BaseMove, ...]:
        return self._as_moves(self._legal_numbers())

    def as_dict(self) -> dict[str, Any]:
        [shared] = views_as_dicts(view_data_of(self._policies.game), self._seen, [self._lane])
        return orjson.loads(orjson.dumps(shared))  # a copy that is the caller's own

    def guess(self, seed: int | None = None) -> Match:
        from cardsim.bots.match import guess_from_view

        return guess_from_view(self, self._policies, self._random_bits() if seed is None else seed)

    def __reduce__(self) -> tuple[object, ...]:
        """Its class is made as the program runs, so pickle cannot find it by name."""
        seen = fast_copy(self._seen)
        seen.memory = 0
        return _unpickled_view, (seen, self._lane, self._policies, self._notes)


def _unpickled_view(seen: BaseSeen, lane: int, policies: PolicyCache, notes: Doubles | None) -> PlainView:
    return plain_view_class(policies.game)(seen, lane, policies, notes)


def plain_view_class(game: Game) -> type[PlainView]:
    return _plain_form_of(cast(type, view_of(game)))


@cache
def _plain_form_of(view: type) -> type[PlainView]:
    return type(view.__name__, (PlainView, view), {"__module__": view.__module__})


def save_memory(view: PlainView) -> bool:
    """Stores the bot's copy of its memory after a move, and tells whether it had one.

    It is no method, so that bots do not see it.
    """
    if view._notes is None:
        return False
    memory_at(view._seen.memory).numbers_of(view._place)[:] = view._notes
    return True


def read_move(given: object, view: BaseView) -> int:
    """Returns the move that Python code has given as a number or as text, or raises InputError."""
    if isinstance(given, str):
        return view._read_move(given)
    if isinstance(given, int | np.integer) and not isinstance(given, bool) and 0 <= given < FAULT:
        return int(given)
    raise InputError(f"{quoted(given)} is no move. Give one of the legal moves, or a move of the game's view module.")
