"""Games and their house rules are found by name, in any spelling."""

from cardsim.core.registry import find_game


def test_a_game_is_found_in_any_case():
    assert find_game("TRETTIEN").name == "trettien"


def test_house_rules_read_in_any_case_and_go_over_a_preset():
    game = find_game("trettien")
    rules = game.read_rules(["Three_Aces=TRIPLE", "three-of-a-kind=30½", "SWIMMING=False"], preset="Schwimmen")
    assert game.changed_rules(rules) == {"swimming": False, "thirty_one_costs": "lowest", "dealer_choice": True}
