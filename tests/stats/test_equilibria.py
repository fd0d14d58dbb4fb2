"""Best replies and mixed equilibria, on games whose solution is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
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


def assert_is_equilibrium(payoff, mixture):
    assert mixture.min() >= 0
    assert mixture.sum() == pytest.approx(1)
    assert (payoff @ mixture).max() == pytest.approx(mixture @ payoff @ mixture, abs=1e-8)


def test_a_mixture_of_many_is_found_too(monkeypatch):
    """Each strategy beats the five after it, so the only equilibrium mixes all 11. The search gives up before that."""
    monkeypatch.setattr(equilibria, "_MAX_SUPPORTS", 200)
    payoff = np.array([np.roll([0] + [1] * 5 + [-1] * 5, shift) for shift in range(11)])
    assert equilibria.symmetric_mixture(payoff) == pytest.approx(np.full(11, 1 / 11))


@given(arrays(int, st.integers(1, 7).map(lambda size: (size, size)), elements=st.integers(0, 2)))
def test_pivoting_ends_in_an_equilibrium_even_with_many_ties(payoff):
    assert_is_equilibrium(payoff, equilibria.lemke_howson(payoff))


def test_pivoting_solves_the_largest_matrix():
    noise = seeded_generator().normal(size=(64, 64))
    payoff = 0.5 + 0.01 * (noise - noise.T)
    assert_is_equilibrium(payoff, equilibria.lemke_howson(payoff))
