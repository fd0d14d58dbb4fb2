"""Declares what a network notices about a position, as groups of features.

A group stands for one question, such as "how many players, and which turn?". It has a feature for every answer,
and each feature has a row of the network's weights. A position lists one feature from each group that applies.

The order and the shapes of a game's groups are part of the weights format.
"""

from typing import NamedTuple

from cardsim.compiled.datatypes import Shorts
from cardsim.compiled.jit import inline
from cardsim.compiled.words import index, short, wide

MAX_LISTED = 192  # features of one position
MAX_OF_A_MOVE = 64  # those among them that the position's other moves do not share


class Group(NamedTuple):
    """Features for up to three numbers, each from 0 up to its own size."""

    first_row: int
    sizes: tuple[int, int, int]


class FeatureLayout:
    """Hands out the rows of the weights, group by group."""

    def __init__(self, rows_taken: int = 1) -> None:
        """Row 0 leads to the network's output. A master's groups come after all the rows of the game's expert."""
        self.rows = rows_taken

    def group(self, first: int, second: int = 1, third: int = 1) -> Group:
        """Returns a new group, for numbers with so many values each."""
        group = Group(self.rows, (first, second, third))
        self.rows += first * second * third
        return group

    def repeat_from(self, first_group: Group, copies: int) -> int:
        """Makes room for so many copies in all of the groups from `first_group` on. Returns the rows of one copy."""
        rows_per_copy = self.rows - first_group.first_row
        self.rows += (copies - 1) * rows_per_copy
        return rows_per_copy

    def leave_unused(self, rows: int) -> None:
        """Skips rows that stored weights have, and that no feature uses."""
        self.rows += rows


@inline
def feature(group: Group, first: int, second: int = 0, third: int = 0) -> int:
    """Returns the row of the feature that stands for these numbers."""
    _, second_size, third_size = group.sizes
    first_two = short(short(first) * short(second_size) + short(second))
    return short(short(group.first_row) + first_two * short(third_size) + short(third))


@inline
def add_features(listed: Shorts, count: int, rows: tuple[int, ...] | Shorts, shift: int = 0) -> int:
    """Adds rows to the `count` that are listed, and returns the new count. `shift` picks a copy of their groups."""
    for place in range(len(rows)):
        listed[index(count + place)] = rows[place] + shift
    return count + len(rows)


@inline
def put_features(columns: Shorts, count: int, column: int, rows: tuple[int, ...], shift: int = 0) -> int:
    """Like `add_features`, for one of several lists that stand side by side as columns."""
    for place in range(len(rows)):
        columns[index(count + place), column] = short(rows[place] + short(shift))
    return count + len(rows)


@inline
def bucket(value: int, low: int, high: int) -> int:
    """Returns a number cut to a range, and counted from the range's start."""
    return min(max(wide(value), low), high) - low


@inline
def as_bits(answers: tuple[bool, ...]) -> int:
    """Returns a set with a bit for each answer that is yes. The first answer has the lowest bit."""
    bits = 0
    for place in range(len(answers)):
        bits |= wide(answers[place]) << place
    return bits
