"""A network in training, and the steps by which it learns. A master learns each feature at a rate of its own."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from cardsim.compiled.datatypes import Address, Doubles, Floats, Shorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_wide_lane
from cardsim.compiled.memory import array_at
from cardsim.compiled.state import State, layout_of, scratch_state
from cardsim.compiled.words import index
from cardsim.learning.network import EXPERT_WIDTH, MASTER_WIDTH, MAX_LISTED, add_to_row, evaluate

# The output's weights take part in every step, so they learn more slowly than a feature's.
_EXPERT_OUTPUT_RATE = np.float32(0.1)
_MASTER_OUTPUT_RATE = 0.3
# A feature learns faster by the square root of how rare it is, but at most so many times faster than a constant one.
_HIGHEST_RATE = 20.0
_MOST_ROWS = 1 << 16  # since a feature is listed in 16 bits


@dataclass
class Learner:
    weights: Floats
    critic: Floats
    visits: Doubles  # the steps that each row has had: first those of the weights, and then the critic's
    episodes_done: int = 0


class ExpertSpace(State):
    """Room to score one list of features with an expert's floats, and to learn from it."""

    sums: Annotated[Floats, EXPERT_WIDTH]
    change: Annotated[Floats, EXPERT_WIDTH]


EXPERT_SPACE = layout_of(ExpertSpace)


@inline
def gradient_step(weights: Address, features: Shorts, count: int, space: ExpertSpace, step: float) -> None:
    """Moves an expert's weights by `step` times the gradient of the output. `evaluate` must have filled in the sums."""
    sums = space.sums
    output_weights = array_at(weights, EXPERT_WIDTH, np.float32)
    rate = np.float32(step)
    zero = np.float32(0)
    for unit in each_wide_lane(EXPERT_WIDTH):
        space.change[unit] = rate * output_weights[unit] if sums[unit] > 0 else zero
    for unit in each_wide_lane(EXPERT_WIDTH):
        output_weights[unit] += _EXPERT_OUTPUT_RATE * rate * (sums[unit] if sums[unit] > 0 else zero)
    for place in range(count):
        add_to_row(weights, features, place, space.change)


class MasterSpace(State):
    """The same, for a master."""

    sums: Annotated[Floats, MASTER_WIDTH]
    gradient: Annotated[Floats, MASTER_WIDTH]
    change: Annotated[Floats, MASTER_WIDTH]
    rates: Annotated[Doubles, MAX_LISTED]


MASTER_SPACE = layout_of(MasterSpace)


@kernel
def learn_target(weights: Address, visits: Address, features: Shorts, count: int, target: float, share: float) -> float:
    """Moves the output for some features towards a target, by roughly this share of the way. Returns the old output."""
    space: MasterSpace = scratch_state(MASTER_SPACE)
    output = evaluate(weights, features, count, space.sums)
    total_rate = count_visits(visits, features, count, space)
    adaptive_step(weights, features, count, space, share * (target - output) / total_rate)
    return output


@inline
def adaptive_step(weights: Address, features: Shorts, count: int, space: MasterSpace, step_per_rate: float) -> None:
    """Moves each row along the output's gradient, at its own rate. The rare features take most of the change.

    `evaluate` and `count_visits` must have filled in `space` for these features.
    """
    output_weights = array_at(weights, MASTER_WIDTH, np.float32)
    output_step = np.float32(_MASTER_OUTPUT_RATE * step_per_rate)
    zero = np.float32(0)
    for unit in each_wide_lane(MASTER_WIDTH):
        space.gradient[unit] = output_weights[unit] if space.sums[unit] > 0 else zero
    for unit in each_wide_lane(MASTER_WIDTH):
        output_weights[unit] += output_step * (space.sums[unit] if space.sums[unit] > 0 else zero)
    for place in range(count):
        row_step = np.float32(step_per_rate * space.rates[index(place)])
        for unit in each_wide_lane(MASTER_WIDTH):
            space.change[unit] = row_step * space.gradient[unit]
        add_to_row(weights, features, place, space.change)


@inline
def count_visits(visits: Address, features: Shorts, count: int, space: MasterSpace) -> float:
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
