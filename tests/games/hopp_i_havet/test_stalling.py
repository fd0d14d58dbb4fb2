"""A game in which no card moves any more still ends."""

from referee import referee_after

import cardsim
from cardsim.games.hopp_i_havet.view import RANKS, ask


def stubborn(view):
    """Always asks the player to the left for the lowest rank in hand."""
    for rank in RANKS:
        if view.count(rank):
            return ask(1, rank)
    return 0


def test_stubborn_players_stall_after_a_thousand_idle_asks():
    arguments = {"policy": stubborn, "rules": {"ending": "all_books"}, "games": 5}
    stalls = 0
    for record in cardsim.trace("hopp-i-havet", **arguments):
        referee = referee_after(record)
        assert cardsim.replay(record) == referee.result()
        stalls += referee.counts["stalls"]

    assert stalls > 0
    assert cardsim.simulate("hopp-i-havet", **arguments).as_json()["counts"]["stalls"] == stalls
