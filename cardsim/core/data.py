"""What a game's `data` module gives: its views as plain data and as numbers, and the odds of its hands."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardsim.compiled.datatypes import Floats, Longs
from cardsim.core.game import Game, Rules
from cardsim.core.view import BaseSeen, BaseView

# Views as plain data: for `as_dict`, for programs, and for the table of decisions. A game reads many lanes at once
# with numpy, since to ask each view for each member would take several times as long.


# For each key, its value in each of the lanes. A card, a rank or a move is text, and an unknown one is None.
Columns = dict[str, list[Any]]
# These take long to make, and so are made only as they are read.
LazyColumns = dict[str, Iterator[Any]]


class ViewData(NamedTuple):
    """Each reads some lanes of a seen state. Their keys are the names of the view's members, wherever there is one."""

    plain_columns: Callable[[Any, Longs], Columns]  # what has one value, or one list of cards
    opponent_columns: Callable[[Any, Longs], Columns]  # what has an item for each player, counted from the mover
    history_columns: Callable[[Any, Longs], LazyColumns] = lambda seen, lanes: {}  # earlier moves, latest first


def view_data_of(game: Game) -> ViewData:
    return game.part("data:VIEW_DATA")


def views_as_dicts(view_data: ViewData, seen: BaseSeen, lanes: Sequence[int]) -> Iterator[dict[str, Any]]:
    """Yields a dictionary for each lane. They share some of their content, so do not change them."""
    indices = np.array(lanes)
    columns = {
        **view_data.plain_columns(seen, indices),
        **view_data.opponent_columns(seen, indices),
        **view_data.history_columns(seen, indices),
    }
    for row in zip(*columns.values(), strict=True):
        yield dict(zip(columns, row, strict=True))


def names_by_count(counts: NDArray[Any], names: Sequence[str]) -> list[list[str]]:
    """Returns a list for each row of counts, with each name as many times as its column says."""
    rows, columns = counts.nonzero()
    repeated_columns = columns.repeat(counts[rows, columns])
    all_names = [names[column] for column in repeated_columns.tolist()]
    ends = counts.sum(axis=1).cumsum().tolist()
    return [all_names[start:end] for start, end in pairwise([0, *ends])]


# Views and moves as PettingZoo's numbers. Users' agents are trained on these, so the parts, the actions and their
# order must never change. No size depends on the players or the rules, so that one agent can sit at any table.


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
    span: tuple[float, float] = (0, 1)  # of the numbers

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


def encoding_of(game: Game) -> Encoding[Any]:
    return game.part("data:ENCODING", "PettingZoo environment")


# The odds of a dealt hand. Hands are sorted into kinds, which are small whole numbers.


class Odds(NamedTuple):
    measure: str  # what tells the kinds apart, such as "hand value"
    measure_of: Callable[[int], int | float]  # gives the figure that users know a kind by
    # Under some rules and for so many players: how many of all possible hands are of each kind, lowest kind first.
    count_hands: Callable[[Rules, int], dict[int, int]]
    # The kind of the last player's first hand, as the engine deals it from each of some keys.
    dealt_kinds: Callable[[Rules, int, Longs], Longs]


def odds_of(game: Game) -> Odds:
    return game.part("data:ODDS", "odds")
