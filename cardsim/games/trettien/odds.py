"""What a dealt hand is worth: by counting every hand, and as the engine deals. A hand's kind is its half points."""

from collections import Counter
from itertools import combinations

import numpy as np

from cardsim.compiled.datatypes import Longs
from cardsim.core.game import Rules
from cardsim.games.trettien.engine.dealing import deal
from cardsim.games.trettien.engine.house_rules import encode_house_rules
from cardsim.games.trettien.engine.rounds import open_rounds
from cardsim.games.trettien.engine.scoring import hand_value, in_points
from cardsim.games.trettien.engine.state import LANES, empty_lanes
from cardsim.text.cards import CARD_COUNT

MEASURE = "hand value"


def measure_of(kind: int) -> int | float:
    return in_points(kind)


def count_hands(rules: Rules, players: int) -> dict[int, int]:
    """Returns how many hands have each value."""
    house_rules = encode_house_rules(rules)
    hands = combinations(range(house_rules.lowest_card, CARD_COUNT), 3)
    counts = Counter(hand_value(a, b, c, house_rules) for a, b, c in hands)
    return dict(sorted(counts.items()))


def dealt_kinds(rules: Rules, players: int, deal_keys: Longs) -> Longs:
    """Returns the value of the last player's first hand in each game."""
    hidden, seen = empty_lanes(rules, players)
    values = np.zeros(len(deal_keys), np.int64)
    for start in range(0, len(deal_keys), LANES):
        keys = deal_keys[start : start + LANES]
        hidden.deal_key[: len(keys)] = keys
        deal(hidden, seen)
        open_rounds(hidden, seen)
        values[start : start + LANES] = hidden.values[players - 1, : len(keys)]
    return values
