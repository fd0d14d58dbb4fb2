"""What a hand is worth, and how often each value is dealt."""

from itertools import combinations, permutations

import numpy as np
import pytest
from referee import thirty_one as referee

import cardsim
from cardsim.compiled.jit import kernel
from cardsim.core import cards
from cardsim.games.thirty_one.engine.rules import hand_value
from cardsim.games.thirty_one.policies import attainable_values
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine.rules import encode_house_rules

compiled_hand_value = kernel(hand_value)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"deck": 36, "three_of_a_kind": 30},
        {"three_of_a_kind": "none"},
        {"three_of_a_kind": "none", "three_aces": "fire"},
    ],
)
def test_every_hand_in_every_order_has_the_referees_value(changes):
    rules = GAME.read_rules(changes)
    house_rules = encode_house_rules(rules)
    values_found = set()
    for hand in combinations(range(house_rules.lowest_card, cards.CARD_COUNT), 3):
        half_points = 2 * referee.hand_value(cards.spell(hand).split(), rules)
        assert hand_value(*hand, house_rules) == half_points
        for reordered in permutations(np.uint8(card) for card in hand):
            assert compiled_hand_value(*reordered, house_rules) == half_points
        values_found.add(half_points)

    assert attainable_values(house_rules) == sorted(values_found)


def test_the_published_odds():
    odds = cardsim.odds("trettien").as_json()
    hands_by_value = {row["value"]: row["hands"] for row in odds["rows"]}

    assert odds["hands"] == 4960
    assert hands_by_value[31] == 24
    assert hands_by_value[30.5] == 32
    assert round(odds["mean"], 3) == 15.804
    assert list(hands_by_value) == [*range(8, 12), *range(15, 22), *range(24, 31), 30.5, 31]
    assert odds["agrees"]
