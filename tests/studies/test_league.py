"""The study that ranks policies at mixed tables."""

import pytest

import cardsim


@pytest.mark.parametrize("players", [2, 3, 5])
def test_a_league_is_balanced_and_ranked(players):
    policies = ["random", "memory", "memory:recall=0.3"]
    table = cardsim.league("hopp-i-havet", policies, players=players, games=20_000).table
    assert list(table.policy) == ["memory", "memory:recall=0.3", "random"]
    assert list(table.best_rank) == list(table.worst_rank) == [1, 2, 3]
    assert table.win_share.mean() == pytest.approx(1 / players)
