"""How a figure and its interval are shown."""

import pytest

from cardsim.stats.estimate import Estimate, exactly


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        (Estimate(0.2612, 0.2601, 0.2623), "26.12% ± 0.11"),
        (Estimate(-0.004, -0.007, -0.001, "points"), "-0.4 ± 0.3"),
        (Estimate(0, 0, 0.0015), "0% (at most 0.15%)"),
        (Estimate(54, 54, 55, "number"), "54 (54 to 55)"),
        (exactly(0.25), "25.0% (exact)"),
    ],
)
def test_figures_are_shown_to_the_digits_that_they_have(estimate, text):
    assert str(estimate) == text
