"""A network in training, with all that it needs to go on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cardsim.compiled.datatypes import Doubles, Floats
from cardsim.core.training import Shape
from cardsim.learning.weights import aligned_copy, fresh_weights


@dataclass
class Learner:
    weights: Floats
    critic: Floats
    visits: Doubles  # the steps that each row has had: first those of the weights, and then the critic's
    episodes_done: int = 0

    @classmethod
    def new(cls, shape: Shape, seed: int, start: Floats | None) -> Self:
        weights = fresh_weights(shape, seed) if start is None else aligned_copy(start)
        return cls(weights, fresh_weights(shape, seed + 1), np.zeros((2, shape.rows)))

    def copy(self) -> Self:
        return type(self)(aligned_copy(self.weights), aligned_copy(self.critic), self.visits.copy(), self.episodes_done)
