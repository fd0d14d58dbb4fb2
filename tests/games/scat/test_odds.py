"""How often each value is dealt."""

from collections import Counter
from itertools import combinations

import pytest
from referee.cards import DECK
from referee.scat import DEFAULTS
from referee.thirty_one import hand_value

import cardsim


@pytest.mark.parametrize("rules", [{}, {"three_of_a_kind": 30, "three_aces": "fire", "instant_31": False}])
def test_the_exact_odds_are_the_referees_and_the_engine_deals_by_them(rules):
    odds = cardsim.odds("scat", rules=rules).as_json()
    by_counting = Counter(hand_value(hand, DEFAULTS | rules) for hand in combinations(DECK, 3))
    assert {row["value"]: row["hands"] for row in odds["rows"]} == by_counting
    assert odds["agrees"]
