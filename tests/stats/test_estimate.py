"""How a figure and its interval are shown."""

import math

import pytest

from cardsim.core.findings import as_text_grid
from cardsim.stats.estimate import Estimate, exactly, in_one_form

EVEN = Estimate(0.014, 0.010, 0.018, "points")
LOPSIDED = Estimate(0.005, 0.003, 0.011, "points")


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        (Estimate(0.2612, 0.2601, 0.2623), "26.12% ± 0.11"),
        (Estimate(-0.004, -0.007, -0.001, "points"), "-0.4 ± 0.3"),
        (Estimate(0, 0, 0.0015), "0% (at most 0.15%)"),
        (Estimate(54, 54, 55, "number"), "54 (54 to 55)"),
        (exactly(0.25), "25.0% (exact)"),
        (Estimate(-0.001, -0.031, 0.029, "points"), "0 ± 3"),
        (Estimate(0.03, 0, 0.08, "points"), "+3 (0 to +8)"),
    ],
)
def test_figures_are_shown_to_the_digits_that_they_have(estimate, text):
    assert str(estimate) == text


def test_one_lopsided_interval_has_all_beside_it_show_their_ends():
    assert in_one_form([EVEN, LOPSIDED]) == ["+1.4 (+1.0 to +1.8)", "+0.5 (+0.3 to +1.1)"]
    assert in_one_form([EVEN, LOPSIDED], with_plus=False) == ["1.4 (1.0 to 1.8)", "0.5 (0.3 to 1.1)"]


@pytest.mark.parametrize(
    "other",
    [EVEN, exactly(0.25), Estimate(0, 0, 0.0015), Estimate(0, 0, 0, "points"), Estimate(3, 1, math.inf, "number")],
)
def test_a_figure_that_is_not_lopsided_leaves_the_others_their_plus_or_minus(other):
    assert in_one_form([EVEN, other]) == ["+1.4 ± 0.4", str(other)]


def test_plus_or_minus_covers_the_longer_side():
    assert in_one_form([Estimate(0.5, 0.492, 0.51)]) == ["50.0% ± 1.0"]


def test_each_column_of_a_table_has_one_form():
    unknown = Estimate(math.nan, 0, 1)
    rows = [{"a": EVEN, "b": EVEN}, {"a": LOPSIDED, "b": unknown}, {"a": None, "b": "text"}]
    _, cells = as_text_grid(rows)
    assert cells == [["+1.4 (+1.0 to +1.8)", "+1.4 ± 0.4"], ["+0.5 (+0.3 to +1.1)", "–"], ["–", "text"]]
