"""Student's t is scipy's."""

import pytest
from scipy.stats import t

from cardsim.stats.critical_values import student_95


@pytest.mark.parametrize("degrees_of_freedom", [3, 30, 199, 200, 201, 249, 1000, 10**6, 10**10])
def test_it_agrees_with_scipy_to_13_decimals(degrees_of_freedom):
    assert student_95(degrees_of_freedom) == pytest.approx(t.ppf(0.975, degrees_of_freedom), abs=1e-13, rel=0)
