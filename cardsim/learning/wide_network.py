"""The masters' network. It is twice as wide as an expert's, and learns each feature at a rate of its own.

It learns in floats, and plays with a copy in 16-bit whole numbers. So a row takes no longer to add than an expert's.
"""

from typing import Annotated

import numpy as np

from cardsim.compiled.datatypes import Address, Doubles, Floats, Shorts, SignedShorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_wide_lane
from cardsim.compiled.memory import aligned_zeros, array_at
from cardsim.compiled.state import State, layout_of, scratch_state
from cardsim.compiled.words import index
from cardsim.learning.features import MAX_LISTED
from cardsim.learning.network import add_to_row, evaluate, evaluate_move

WIDTH = 128

# A weight of 1 is this number in the playing copy. A sum then has room up to 16.
_ONE = 2048
_LARGEST_WHOLE = np.iinfo(np.int16).max
# A feature learns faster by the square root of how rare it is, but at most so many times faster than a constant one.
_HIGHEST_RATE = 20.0
_OUTPUT_RATE = 0.3
_MOST_ROWS = 1 << 16  # since a feature is listed in 16 bits


class WideWorkspace(State):
    """Room to score the moves of one position with the playing copy."""

    shared_sums: Annotated[SignedShorts, WIDTH]
    sums: Annotated[SignedShorts, WIDTH]
    features: Annotated[Shorts, MAX_LISTED]


class LearningSpace(State):
    """Room to score one list of features with the floats, and to learn from it."""

    sums: Annotated[Floats, WIDTH]
    gradient: Annotated[Floats, WIDTH]
    change: Annotated[Floats, WIDTH]
    rates: Annotated[Doubles, MAX_LISTED]


WIDE_WORKSPACE = layout_of(WideWorkspace)
LEARNING_SPACE = layout_of(LearningSpace)


def playing_copy(weights: Floats) -> SignedShorts:
    """Returns the weights as whole numbers."""
    copy = aligned_zeros(weights.shape, np.int16)
    _round_weights(weights.reshape(-1), copy.reshape(-1))
    return copy


@kernel
def _round_weights(weights: Floats, copy: SignedShorts) -> None:
    largest = np.float32(_LARGEST_WHOLE)
    for place in each_wide_lane(len(weights)):
        copy[place] = np.int32(min(max(np.rint(weights[place] * np.float32(_ONE)), -largest), largest))


@inline
def score_move(playing_weights: Address, workspace: WideWorkspace, shared: int, count: int) -> float:
    """Like `evaluate_move`, for a playing copy."""
    return evaluate_move(playing_weights, workspace, shared, count) * (1 / _ONE**2)


@kernel
def learn_target(weights: Address, visits: Address, features: Shorts, count: int, target: float, share: float) -> float:
    """Moves the output for some features towards a target, by roughly this share of the way. Returns the old output."""
    space: LearningSpace = scratch_state(LEARNING_SPACE)
    output = evaluate(weights, features, count, space.sums)
    total_rate = count_visits(visits, features, count, space)
    adaptive_step(weights, features, count, space, share * (target - output) / total_rate)
    return output


@inline
def adaptive_step(weights: Address, features: Shorts, count: int, space: LearningSpace, step_per_rate: float) -> None:
    """Moves each row along the output's gradient, at its own rate. The rare features take most of the change.

    `evaluate` and `count_visits` must have filled in `space` for these features.
    """
    output_weights = array_at(weights, WIDTH, np.float32)
    output_step = np.float32(_OUTPUT_RATE * step_per_rate)
    zero = np.float32(0)
    for unit in each_wide_lane(WIDTH):
        space.gradient[unit] = output_weights[unit] if space.sums[unit] > 0 else zero
    for unit in each_wide_lane(WIDTH):
        output_weights[unit] += output_step * (space.sums[unit] if space.sums[unit] > 0 else zero)
    for place in range(count):
        row_step = np.float32(step_per_rate * space.rates[index(place)])
        for unit in each_wide_lane(WIDTH):
            space.change[unit] = row_step * space.gradient[unit]
        add_to_row(weights, features, place, space.change)


@inline
def count_visits(visits: Address, features: Shorts, count: int, space: LearningSpace) -> float:
    """Counts a step for row 0 and for each feature. Fills in the features' rates, and returns their sum."""
    steps = array_at(visits, _MOST_ROWS, np.float64)
    steps[0] += 1
    total = 0.0
    for place in range(count):
        row = features[index(place)]
        steps[row] += 1
        space.rates[index(place)] = min(np.sqrt(steps[0] / steps[row]), _HIGHEST_RATE)
        total += space.rates[index(place)]
    return total
