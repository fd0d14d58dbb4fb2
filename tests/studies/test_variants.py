"""The study of what a house rule does to the game."""

from support import knock_at

import cardsim


def test_sweeping_a_house_rule_shows_what_it_does():
    # A sweep of a house rule runs as `variants`.
    result = cardsim.sweep("trettien", knock_at(28), vary="lives=1,4", field=knock_at(20), players=3, games=10_000)
    assert list(result.table.rules) == ["lives=1", "lives=4"]
    assert list(result.tables["best"].rules) == ["lives=1", "lives=4"]

    with_four_lives = result.tables["figures"].query("rules == 'lives=4'").set_index("figure")
    for figure in ("turns_per_game", "turns_99th_percentile", "better_policy_wins"):
        assert with_four_lives.change_low[figure] > 0, figure
