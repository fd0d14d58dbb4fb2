"""Best replies and mixed equilibria, on games whose solution is known."""

import numpy as np
import pytest
from made_up_blocks import seeded_generator
from scipy import optimize

from cardsim.stats import equilibria


def test_rock_paper_scissors_has_a_cycle_and_a_mixture():
    # The stakes differ, so that the mixture is not simply a third of each.
    payoff = np.array([[0, -1, 2], [1, 0, -3], [-2, 3, 0]])
    assert equilibria.best_reply_cycle(payoff, start=0) == [0, 1, 2]
    assert equilibria.symmetric_mixture(payoff) == pytest.approx([1 / 2, 1 / 3, 1 / 6])


def test_mixtures_agree_with_linear_programming():
    generator = seeded_generator()
    for _ in range(20):
        noise = generator.normal(size=(6, 6))
        zero_sum_payoff = noise - noise.T
        # The weights add up to 1, and no strategy wins more than 0 against them.
        solved = optimize.linprog(np.zeros(6), A_ub=zero_sum_payoff, b_ub=np.zeros(6), A_eq=np.ones((1, 6)), b_eq=[1])
        assert equilibria.symmetric_mixture(zero_sum_payoff) == pytest.approx(solved.x, abs=1e-6)
