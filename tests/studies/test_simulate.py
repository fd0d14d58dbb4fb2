"""The study of one table."""

from support import knock_at

import cardsim


def test_a_run_rounds_up_to_whole_rotations_and_lists_distinct_policies_in_order():
    run = cardsim.simulate("trettien", [knock_at(28), "random", knock_at(28)], games=1000).as_json()
    assert run["players"] == 3
    assert run["games"] == 1002
    assert [(entrant["policy"], entrant["seats"]) for entrant in run["entrants"]] == [(knock_at(28), 2), ("random", 1)]


def test_policies_that_play_alike_win_exactly_par():
    # No hand is worth 22 or 23, so these two knock on the same hands.
    run = cardsim.simulate("trettien", knock_at(22), field=knock_at(24), players=5, games=500).as_json()
    for entrant in run["entrants"]:
        assert entrant["low"] == entrant["win_share"] == entrant["high"] == 0.2
