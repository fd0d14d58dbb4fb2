"""Games and their house rules are found by name, in any spelling."""

import pytest

from cardsim.core.game import find_game
from cardsim.errors import InputError


def test_a_game_is_found_in_any_case():
    assert find_game("TRETTIEN").name == "trettien"


def test_house_rules_read_in_any_case_and_go_over_a_preset():
    game = find_game("trettien")
    rules = game.read_rules(["Three_Aces=TRIPLE", "three-of-a-kind=30½", "SWIMMING=False"], preset="Schwimmen")
    assert game.changed_rules(rules) == {"swimming": False, "thirty_one_costs": "lowest", "dealer_choice": True}


@pytest.mark.parametrize("name", ["31", 31, "enogtredve", "Thirty one", "trettioett"])
def test_a_name_of_both_games_is_told_how_they_differ(name):
    with pytest.raises(InputError, match=r"trettien for the one with 32 cards.* scat for the one with 52 cards"):
        find_game(name)


@pytest.mark.parametrize(
    ("name", "game"),
    [("fisk", "hopp-i-havet"), ("Go Fish", "hopp-i-havet"), ("schwimmen", "trettien"), ("blitz", "scat")],
)
def test_an_everyday_name_points_to_its_game(name, game):
    with pytest.raises(InputError, match=f"called '{game}' here"):
        find_game(name)
