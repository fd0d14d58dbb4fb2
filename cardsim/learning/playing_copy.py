"""The copy of its weights that a network plays with. Its rows are bytes, which take a quarter as long to add as floats.

Each hidden unit has a step of its own, which is what a 1 stands for. docs/experts.md tells what the rounding costs.
"""

from typing import Annotated

import numpy as np

from cardsim.compiled.datatypes import Bytes, Doubles, Floats, SignedShorts
from cardsim.compiled.memory import CACHE_LINE, aligned_zeros
from cardsim.compiled.rows import BYTE_ROWS_AT_A_TIME
from cardsim.compiled.state import State, layout_of
from cardsim.learning.network import MASTER_WIDTH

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
