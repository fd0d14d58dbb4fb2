"""The contract of a game's numbers for PettingZoo: a view as an observation, and a move as an action.

Users' agents are trained on these. So the parts, the actions and their order must never change.
Their sizes do not depend on the players or the rules, so that one agent can sit at any table.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardsim.compiled.datatypes import Floats
from cardsim.compiled.views import BaseView

ViewT_contra = TypeVar("ViewT_contra", bound=BaseView, contravariant=True)


@dataclass(frozen=True)
class Marks(Generic[ViewT_contra]):
    """A part of an observation that is 1 in some places, and 0 in the others."""

    name: str
    size: int
    places: Callable[[ViewT_contra], Iterable[int]]

    def write(self, view: ViewT_contra, part: Floats) -> None:
        for place in self.places(view):
            part[place] = 1


@dataclass(frozen=True)
class Numbers(Generic[ViewT_contra]):
    """A part of an observation that has numbers from 0 to 1. Those of players who are not there stay 0."""

    name: str
    size: int
    values: Callable[[ViewT_contra], Sequence[float]]

    def write(self, view: ViewT_contra, part: Floats) -> None:
        values = self.values(view)
        part[: len(values)] = values


@dataclass(frozen=True)
class Encoding(Generic[ViewT_contra]):
    parts: Sequence[Marks[ViewT_contra] | Numbers[ViewT_contra]]
    actions: int
    moves_by_action: Callable[[ViewT_contra], Sequence[int]]  # in a position, whether they are legal or not

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts)

    def observation(self, view: ViewT_contra) -> Floats:
        numbers = np.zeros(self.size, np.float32)
        start = 0
        for part in self.parts:
            part.write(view, numbers[start : start + part.size])
            start += part.size
        return numbers

    def action_mask(self, view: ViewT_contra) -> NDArray[np.int8]:
        legal = set(view._legal_numbers())
        return np.array([move in legal for move in self.moves_by_action(view)], np.int8)


AnyEncoding = Encoding[Any]
