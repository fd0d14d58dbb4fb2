"""What a dealt hand is worth: by counting every hand, and as the engine deals. A hand's kind is its half points."""

from collections import Counter
from itertools import combinations

import numpy as np

from cardsim.compiled.datatypes import Longs
from cardsim.core.game import Rules
from cardsim.games.thirty_one.engine.driver import AnyEngine
from cardsim.games.thirty_one.engine.scoring import hand_value, in_points
from cardsim.games.thirty_one.engine.state import LANES
from cardsim.text.cards import CARD_COUNT


class HandOdds:
    """Fulfils the contract `Odds` for one game's engine."""

    MEASURE = "hand value"

    def __init__(self, engine: AnyEngine) -> None:
        self._engine = engine

    def measure_of(self, kind: int) -> int | float:
        return in_points(kind)

    def count_hands(self, rules: Rules, players: int) -> dict[int, int]:
        """Returns how many hands have each value."""
        _, seen = self._engine.empty_lanes(rules, players)
        house_rules = seen.house_rules
        hands = combinations(range(house_rules.lowest_card, CARD_COUNT), 3)
        counts = Counter(hand_value(a, b, c, house_rules) for a, b, c in hands)
        return dict(sorted(counts.items()))

    def dealt_kinds(self, rules: Rules, players: int, deal_keys: Longs) -> Longs:
        """Returns the value of the last player's first hand in each game."""
        hidden, seen = self._engine.empty_lanes(rules, players)
        hidden.is_occupied[:] = True
        values = np.zeros(len(deal_keys), np.int64)
        for start in range(0, len(deal_keys), LANES):
            keys = deal_keys[start : start + LANES]
            hidden.deal_key[: len(keys)] = keys
            hidden.is_playing[:] = False
            self._engine.rounds.deal(hidden, seen)
            self._engine.rounds.open_rounds(hidden, seen)
            values[start : start + LANES] = hidden.values[players - 1, : len(keys)]
        return values
