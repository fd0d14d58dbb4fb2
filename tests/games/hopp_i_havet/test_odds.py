"""How often each kind of hand is dealt."""

import cardsim

# The well-known counts of five-card poker hands.
FOUR_OF_A_KIND = 624
FULL_HOUSE = 3_744
THREE_OF_A_KIND = 54_912
TWO_PAIR = 123_552
ONE_PAIR = 1_098_240


def test_the_odds_of_five_cards_are_those_of_poker():
    odds = cardsim.odds("hopp-i-havet", players=4, games=1e5).as_json()
    with_two_ranks, with_three_ranks, with_four_ranks = (row["hands"] for row in odds["rows"][:3])

    assert with_two_ranks == FOUR_OF_A_KIND + FULL_HOUSE
    assert with_three_ranks == THREE_OF_A_KIND + TWO_PAIR
    assert with_four_ranks == ONE_PAIR
    assert odds["agrees"]
