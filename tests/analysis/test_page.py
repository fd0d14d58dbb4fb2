"""A finding opens with its answer and its figures."""

from pathlib import Path

import pytest

from analysis import publish
from analysis.shared.figures import Figure, count_clear_gains
from analysis.shared.page import Opening, Page


def share(value, half_width):
    return Figure(value, value - half_width, value + half_width, "percent")


def test_the_index_repeats_a_pages_opening_and_nothing_more():
    page = Page("seats", "Which seat?")
    page.add_section("Details", "They stay on the page.")
    page.write(Opening("Sit second.", [{"seat": 2, "games won": share(26.06, 0.2)}], "Everyone knocks at 25."))
    publish.write_index()

    opening = "**Sit second.**\n\n| seat | games won |\n| --- | --- |\n| 2 | 26.1% ± 0.2 |\n\nEveryone knocks at 25.\n"
    assert Path("reports/seats/README.md").read_text("utf-8").startswith(f"# Which seat?\n\n{opening}\n## Details")
    assert Path("reports/README.md").read_text("utf-8").endswith(f"## [Which seat?](seats/README.md)\n\n{opening}")


@pytest.mark.parametrize(
    ("figure", "text"),
    [
        (share(25.508, 0.13), "25.5% ± 0.1"),
        (share(26.059, 0.04), "26.1% ± 0.1"),
        (share(99.97, 0.04), "99.97% (at least 99.93)"),
        (share(25, 0), "25% (exact)"),
    ],
)
def test_a_short_figure_claims_no_certainty_that_it_lacks(figure, text):
    assert figure.to_one_decimal() == text


def test_only_a_gain_whose_interval_is_above_zero_counts_as_clear():
    clear = share(27, 1).over_fair_share(4)
    unclear = share(27, 3).over_fair_share(4)
    assert count_clear_gains([clear, clear]) == "all 2"
    assert count_clear_gains([clear, unclear]) == "1 of the 2"
