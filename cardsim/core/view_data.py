"""The contract of a game's views as plain data: for `as_dict`, for programs, and for the table of decisions.

A game reads many lanes at once with numpy. To ask each view for each member would take several times as long.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardsim.compiled.datatypes import Longs
from cardsim.compiled.views import BaseSeen

SeenT_contra = TypeVar("SeenT_contra", bound=BaseSeen, contravariant=True)

# For each key, its value in each of the lanes. A card, a rank or a move is text, and an unknown one is None.
Columns = dict[str, list[Any]]
# These take long to make, and so are made only as they are read.
LazyColumns = dict[str, Iterator[Any]]


class ViewData(Protocol[SeenT_contra]):
    """The module that reads a game's views. Its keys are the names of the view's members, wherever there is one."""

    def plain_columns(self, seen: SeenT_contra, lanes: Longs) -> Columns:
        """Returns what has one value, or one list of cards."""

    def opponent_columns(self, seen: SeenT_contra, lanes: Longs) -> Columns:
        """Returns what has a list with an item for each player, counted from the mover."""

    def history_columns(self, seen: SeenT_contra, lanes: Longs) -> LazyColumns:
        """Returns what has a list of earlier moves, latest first. Lanes may share the items."""


AnyViewData = ViewData[Any]


def views_as_dicts(view_data: AnyViewData, seen: BaseSeen, lanes: Sequence[int]) -> Iterator[dict[str, Any]]:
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
