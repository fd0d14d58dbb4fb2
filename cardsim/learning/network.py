"""The network: one-hot features, one hidden layer of rectified units, and one output.

The weights are rows with a number for each hidden unit. Row 0 leads from the hidden units to the output, and each
feature has a row that leads to the hidden units. Sums are taken in a fixed order, so that every machine gets the
same bits.

A master's network is twice as wide as an expert's. `evaluate` takes the width from the `sums` that it is handed.
These floats are what a network learns in. It plays with a copy in bytes, which `playing_copy` makes.
"""

import numpy as np

from cardsim.compiled.datatypes import Address, Floats, Shorts
from cardsim.compiled.features import Group
from cardsim.compiled.jit import inline
from cardsim.compiled.memory import array_at
from cardsim.compiled.rows import add_rows, rectified_dot
from cardsim.compiled.words import index, wide

EXPERT_WIDTH = 64
MASTER_WIDTH = 128
MAX_LISTED = 192  # features of one position


# What a network notices about a position is declared as groups of features. A group stands for one question, such as
# "how many players, and which turn?". It has a feature for every answer. A position lists one feature from each group
# that applies. The order and the shapes of a game's groups are part of the weights format.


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
def as_bits(answers: tuple[bool, ...]) -> int:
    """Returns a set with a bit for each answer that is yes. The first answer has the lowest bit."""
    bits = 0
    for place in range(len(answers)):
        bits |= wide(answers[place]) << place
    return bits


# The output for a list of features


@inline
def _row_address(weights: Address, row: int, sums: Floats) -> Address:
    return weights + len(sums) * sums.itemsize * wide(row)


@inline
def add_to_row(weights: Address, features: Shorts, place: int, change: Floats) -> None:
    """Adds to the row of one of the listed features. `change` must be a field of a state."""
    row = array_at(_row_address(weights, features[index(place)], change), len(change), np.float32)
    add_rows(weights, features, place, place + 1, change, row)


@inline
def evaluate(weights: Address, features: Shorts, count: int, sums: Floats) -> float:
    """Returns the output for the first `count` features. It fills in `sums`, which must be a field of a state."""
    first_row = array_at(_row_address(weights, features[0], sums), len(sums), np.float32)
    add_rows(weights, features, 1, count, first_row, sums)
    return rectified_dot(weights, sums)
