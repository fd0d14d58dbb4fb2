"""The expert: it scores each ask by its chance to hit and with a trained network, and takes the best."""

from pathlib import Path

import numpy as np

from cardsim.compiled.jit import inline
from cardsim.compiled.memory import array_at, stack_bytes
from cardsim.compiled.words import Array
from cardsim.games.hopp_i_havet.policies.expert_features import (
    ROWS,
    hit_chance,
    of_ask,
    sure_ranks,
    survey,
    whereabouts,
)
from cardsim.games.hopp_i_havet.policies.memory import random
from cardsim.games.hopp_i_havet.view import View, ask
from cardsim.learning.network import MAX_ACTIVE, ROW_BYTES, activate, add_rows, output
from cardsim.learning.weights import expert_policy

MAX_ASKS = 13 * 5
# What a sure hit is worth before any training: the network learns what to add to it.
_HIT_SCORE = 4.0
SUM_BYTES, FEATURE_BYTES, SCORE_BYTES = 3 * ROW_BYTES, 2 * MAX_ACTIVE, 8 * MAX_ASKS


@inline
def score_asks(view: View, weights: int, features: Array, sums: int, asks: Array, scores: Array) -> tuple[int, int]:
    """Fills in the asks worth making and their scores. Returns their number, and that of the shared features."""
    shared, count = survey(view, features)[0], 0
    activate(weights, features, shared, sums)
    # With the sea empty, a sure miss changes nothing and could be repeated for ever. With open hands, passing a
    # hit over hides nothing, though the network has learnt that it does.
    may_miss = view.sea != 0 and not (view.open_hands and sure_ranks(view))
    for rank in range(2, 15):
        if view.count(rank):
            spread = whereabouts(view, rank)
            for opponent in range(1, view.players):
                chance = hit_chance(view, opponent, rank, spread[1], spread[2])
                if chance > 0 or may_miss:
                    listed = of_ask(view, features, shared, opponent, rank, spread, chance)
                    add_rows(weights, features, shared, listed, sums, sums + ROW_BYTES)
                    scores[count] = _HIT_SCORE * chance + output(weights, sums + ROW_BYTES)
                    asks[count] = ask(opponent, rank)
                    count += 1
    return count, shared


@inline
def expert(view: View, mistakes: float, weights: int) -> int:
    """Works out each ask's chance to hit, and weighs it with a small network that was trained by playing.

    It minds who must hold what, who has drawn since refusing a rank, what an ask gives away, and who leads.
    """
    if mistakes > 0 and view.random() < mistakes:
        return random(view)
    features = array_at(stack_bytes(FEATURE_BYTES), MAX_ACTIVE, np.uint16)
    asks = array_at(stack_bytes(SCORE_BYTES), MAX_ASKS, np.int64)
    scores = array_at(stack_bytes(SCORE_BYTES), MAX_ASKS, np.float64)
    best = 0
    for choice in range(score_asks(view, weights, features, stack_bytes(SUM_BYTES), asks, scores)[0]):
        best = choice if scores[choice] > scores[best] else best
    return asks[best]


EXPERT = expert_policy(expert, Path(__file__).with_name("expert.npz"), ROWS, cost=20)
