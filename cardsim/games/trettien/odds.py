"""What a dealt hand is worth: by counting every hand, and as the engine deals."""

from collections import Counter
from itertools import combinations

import numpy as np

from cardsim.compiled.words import Array
from cardsim.core.game import Rules
from cardsim.games.trettien.engine.dealing import shuffle
from cardsim.games.trettien.engine.rules import open_round
from cardsim.games.trettien.engine.scoring import hand_value, lowest_card, points, triple_values
from cardsim.games.trettien.engine.state import LANES, new_table

MEASURE = "hand value"
value_of = points


def exact(rules: Rules, players: int) -> dict[int, int]:
    """How many hands have each value, in half points."""
    hands = combinations(range(lowest_card(rules), 52), 3)
    return dict(sorted(Counter(hand_value(*hand, *triple_values(rules)) for hand in hands).items()))


def dealt(rules: Rules, players: int, keys: Array) -> Array:
    """The last player's first hand in each game."""
    hidden, seen = new_table(rules, players)
    values = np.zeros(len(keys), np.int64)
    for start in range(0, len(keys), LANES):
        count = min(LANES, len(keys) - start)
        hidden["deals"][:count] = keys[start : start + count]
        shuffle(hidden, seen)
        open_round(hidden, seen)
        values[start : start + count] = hidden["value"][players - 1, :count]
    return values
