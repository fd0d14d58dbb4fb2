"""A million games give the figures that other implementations of the rules gave."""

from typing import NamedTuple

import pytest

import cardsim


class Figures(NamedTuple):
    game: str
    policy: str
    players: int
    decisions_per_game: float
    seat_win_share: list[float] | None  # None where it is not known
    rules: dict | None = None
    their_error: float = 0.0004  # of a win share


def from_open_spiel(players, decisions_per_game, seat_win_share):
    """Returns figures of OpenSpiel 2.0.2's go_fish, which plays until all books are down."""
    rules = {"ending": "all_books"}
    return Figures("hopp-i-havet", "random", players, decisions_per_game, seat_win_share, rules, their_error=0.002)


OUTSIDE_FIGURES = [
    Figures("trettien", "threshold", 2, 26.10, [0.5166, 0.4835]),
    Figures("trettien", "threshold", 4, 55.02, [0.2548, 0.2608, 0.2527, 0.2317]),
    Figures(
        "trettien", "threshold", 9, 79.95, [0.1040, 0.1138, 0.1195, 0.1214, 0.1231, 0.1195, 0.1107, 0.0998, 0.0883]
    ),
    Figures("hopp-i-havet", "memory", 2, 53.92, [0.4991, 0.5009]),
    Figures("hopp-i-havet", "memory", 4, 49.61, [0.2490, 0.2488, 0.2493, 0.2530]),
    Figures("hopp-i-havet", "memory", 5, 43.92, [0.1947, 0.1943, 0.1992, 0.2041, 0.2078]),
    Figures("scat", "threshold", 2, 47.9, [0.5099, 0.4901], their_error=0.001),
    Figures("scat", "threshold", 4, 140.0, [0.2515, 0.2545, 0.2510, 0.2429], their_error=0.002),
    from_open_spiel(4, 70.80, [0.2588, 0.2529, 0.2467, 0.2415]),
    from_open_spiel(2, 55.46, None),
]


@pytest.mark.parametrize("theirs", OUTSIDE_FIGURES, ids=lambda each: f"{each.game}-{each.policy}-{each.players}")
def test_our_figures_agree_with_theirs(theirs):
    ours = cardsim.simulate(theirs.game, theirs.policy, players=theirs.players, rules=theirs.rules, games=1e6).as_json()

    # Each tolerance is our own sampling error, plus theirs.
    length_tolerance = 0.06 + 30 * theirs.their_error
    share_tolerance = 0.0013 + theirs.their_error
    assert ours["decisions_per_game"] == pytest.approx(theirs.decisions_per_game, abs=length_tolerance)
    if theirs.seat_win_share is not None:
        assert ours["seat_win_share"] == pytest.approx(theirs.seat_win_share, abs=share_tolerance)


def test_nine_scat_players_empty_the_stock_as_often_as_theirs():
    ours = cardsim.simulate("scat", players=9, games=200_000).as_json()
    assert ours["decisions_per_game"] == pytest.approx(312.2, abs=0.4)
    assert ours["counts"]["stalls"] / ours["counts"]["rounds"] == pytest.approx(0.033, abs=0.001)
