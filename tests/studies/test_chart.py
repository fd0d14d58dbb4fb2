"""The study that computes a knock chart."""

import pytest
from support import knock_at

import cardsim


def test_the_default_chart_plays_as_the_default_threshold():
    table = cardsim.compare("trettien", ["chart", "threshold"], games=4000).table
    assert table.difference[0] == 0


def test_the_knock_chart_is_a_policy_that_wins_what_it_says():
    chart = cardsim.chart("trettien", players=2, field=knock_at(30), games=10_000).as_json()
    assert [cell["players"] for cell in chart["cells"]] == [2] * 6

    on_other_deals = cardsim.simulate("trettien", chart["policy"], field=knock_at(30), players=2, games=100_000, seed=9)
    assert on_other_deals.table.win_share[0] == pytest.approx(chart["win_share"], abs=0.01)
