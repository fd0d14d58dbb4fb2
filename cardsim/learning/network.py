"""The network: one-hot features, one hidden layer of rectified units, and one output.

The weights are rows with a number for each hidden unit. Row 0 leads from the hidden units to the output, and each
feature has a row that leads to the hidden units. Sums are taken in a fixed order, so that every machine gets the
same bits.

A master's network is twice as wide as an expert's. `evaluate` takes the width from the `sums` that it is handed.
These floats are what a network learns in. It plays with a copy in bytes.
"""

from typing import Annotated

import numpy as np

from cardsim.compiled.datatypes import Address, Bytes, Doubles, Floats, Shorts, SignedShorts
from cardsim.compiled.features import Group
from cardsim.compiled.jit import inline
from cardsim.compiled.memory import CACHE_LINE, aligned_zeros, array_at
from cardsim.compiled.rows import BYTE_ROWS_AT_A_TIME, add_rows, rectified_dot
from cardsim.compiled.state import State, layout_of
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


# The copy of its weights that a network plays with. Its rows are bytes, which take a quarter as long to add as floats.
# Each hidden unit has a step of its own, which is what a 1 stands for. docs/experts.md tells what the rounding costs.

# It has a row of zeros. Among the floats, that row is the output's.
NO_FEATURE = 0

_LARGEST_BYTE = 127
# Four rows are added in one byte, which caps their sum at this many times a unit's typical weight.
# Now and then a sum is capped. That costs less than coarser steps would.
_ROOM_IN_TYPICAL_WEIGHTS = 22
_LEAST_ROOM_IN_LARGEST_WEIGHTS = 1.5
_LARGEST_OUTPUT_WEIGHT = 8192


class Head(State):
    """The start of a playing copy. The features' rows follow it."""

    output_weights: Annotated[SignedShorts, MASTER_WIDTH]  # in the order of `add_rows`. An expert fills half.
    scale: Annotated[Doubles, CACHE_LINE // 8]  # its first number turns the output into a score


HEAD = layout_of(Head)
HEAD_BYTES = HEAD.itemsize


def playing_copy(weights: Floats) -> Bytes:
    copy = aligned_zeros((HEAD_BYTES + weights.size,), np.uint8)
    steps = _steps_for(weights[1:])
    rows = copy[HEAD_BYTES:].view(np.int8).reshape(weights.shape)
    rows[1:] = np.rint(weights[1:] / steps)

    output_weights = weights[0].astype(float) * steps
    scale = max(np.abs(output_weights).max(), 1e-18) / _LARGEST_OUTPUT_WEIGHT
    head: Head = copy[:HEAD_BYTES].view(HEAD)[0]
    head.output_weights[: len(steps)] = np.rint(np.r_[output_weights[::2], output_weights[1::2]] / scale)
    head.scale[0] = scale
    return copy


def _steps_for(rows: Floats) -> Floats:
    """A smaller step rounds less, but leaves less room for a sum. numpy adds rows in order, so machines agree."""
    largest = np.abs(rows).max(axis=0, initial=1e-9)
    typical = np.sqrt(np.square(rows).mean(axis=0))
    room = np.clip(
        _ROOM_IN_TYPICAL_WEIGHTS * typical, _LEAST_ROOM_IN_LARGEST_WEIGHTS * largest, BYTE_ROWS_AT_A_TIME * largest
    )
    return room / _LARGEST_BYTE
