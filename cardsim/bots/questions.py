"""Gathers what a program is asked in all of a turn's lanes. In Python that would take longer than the program does."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Doubles, Longs
from cardsim.compiled.jit import kernel_for
from cardsim.core.game import Game
from cardsim.core.view import MOST_LEGAL_MOVES, BaseSeen, view_of


class Question(NamedTuple):
    lane: int
    seat: int
    place: int  # in the bots' memory
    legal_moves: list[int]
    random: float


class _Arrays(NamedTuple):
    """They have a row for each lane that is asked."""

    lanes: Longs
    seats: Longs
    places: Longs
    moves: Longs
    move_counts: Longs
    randoms: Doubles


def questions_in(game: Game, seen: BaseSeen, lanes: Sequence[int]) -> list[Question]:
    count = len(lanes)
    arrays = _Arrays(
        lanes=np.array(lanes, np.int64),
        seats=np.empty(count, np.int64),
        places=np.empty(count, np.int64),
        moves=np.empty((count, MOST_LEGAL_MOVES), np.int64),
        move_counts=np.empty(count, np.int64),
        randoms=np.empty(count),
    )
    _gathering_kernel(game)(seen, arrays)
    legal_moves = [moves[:end].tolist() for moves, end in zip(arrays.moves, arrays.move_counts.tolist(), strict=True)]
    columns = (lanes, arrays.seats.tolist(), arrays.places.tolist(), legal_moves, arrays.randoms.tolist())
    return list(map(Question, *columns))


@cache
def _gathering_kernel(game: Game) -> Callable[[BaseSeen, _Arrays], None]:
    view_module: Any = inspect.getmodule(view_of(game))

    @kernel_for(game.name)
    def gather(seen: BaseSeen, arrays: _Arrays) -> None:
        for row in range(len(arrays.lanes)):
            view = view_module.View(seen, arrays.lanes[row])
            arrays.seats[row] = view.seat
            arrays.places[row] = view._place
            arrays.move_counts[row] = view._list_legal_moves(arrays.moves[row])
            arrays.randoms[row] = view.random()

    return gather
