"""The study of a parameter's values at each table size."""

import pytest
from support import knock_at

import cardsim

GAMES_PER_ROW = 40_000


@pytest.fixture(scope="module")
def sweep():
    """Sweeps six values. No hand is worth 22 or 23, so 22, 23 and 24 play alike."""
    return cardsim.sweep("trettien", "threshold", vary="knock=20..25", players="2,4", games=GAMES_PER_ROW)


def win_shares(sweep, players):
    """Returns the win share of each policy at one table size."""
    return sweep.table.set_index(["players", "policy"]).win_share[players]


def test_a_sweep_has_a_row_per_value(sweep):
    assert list(sweep.table.columns) == ["players", "policy", "field", "games", "win_share", "low", "high"]
    shares = win_shares(sweep, players=4)
    assert list(shares.index) == [knock_at(value) for value in range(20, 26)]
    assert shares[knock_at(20)] == pytest.approx(0.128, abs=0.005)
    assert shares[knock_at(21)] == pytest.approx(0.211, abs=0.005)


def test_values_that_play_alike_are_played_once(sweep):
    shares = win_shares(sweep, players=4)
    assert shares[knock_at(22)] == shares[knock_at(24)]

    table_sizes = 2
    distinct_values = 4
    further_tables = 2  # the pick on fresh deals, and the field alone
    assert sweep.as_json()["total_games"] == table_sizes * (distinct_values + further_tables) * GAMES_PER_ROW


def test_the_best_values_are_named_and_confirmed_on_fresh_deals(sweep):
    best_with_two = sweep.as_json()["best"][0]
    assert best_with_two["could_be_best"] == [knock_at(22), knock_at(23), knock_at(24)]
    assert best_with_two["fresh_win_share"] != win_shares(sweep, players=2)[knock_at(22)]
    assert best_with_two["low"] > 0.5
    assert "With 2 players, the best hand to knock at is 22–24." in sweep.headline
