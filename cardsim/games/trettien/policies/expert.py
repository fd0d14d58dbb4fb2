"""The expert: it scores the position after each legal move with a trained network, and takes the best."""

from pathlib import Path

import numpy as np

from cardsim.compiled.jit import inline
from cardsim.compiled.memory import array_at, stack_bytes
from cardsim.compiled.words import Array, lowest_bit, wide
from cardsim.games.trettien.engine.scoring import THIRTY_ONE
from cardsim.games.trettien.policies.expert_features import HAND, PATIENCE, ROWS, SCRATCH, after_move, survey
from cardsim.games.trettien.policies.threshold import random, threshold
from cardsim.games.trettien.view import PASS, SWAP_ALL, View, and_knock, swap
from cardsim.learning.network import MAX_ACTIVE, ROW_BYTES, activate, add_rows, output
from cardsim.learning.weights import expert_policy

# The three cards that each move keeps: the pass, the nine swaps, and the swap of all three.
KEEPS = (HAND, *(HAND ^ 1 << give | 8 << take for give in range(3) for take in range(3)), HAND << 3)
_SCRATCH_BYTES, _FEATURE_BYTES, _SUM_BYTES = 8 * SCRATCH, 2 * MAX_ACTIVE, 3 * ROW_BYTES


@inline
def is_legal(view: View, kept: int, knock: bool) -> bool:
    if kept == HAND:
        return view.can_knock if knock else view.can_pass
    return view.can_swap_and_knock or not knock


@inline
def as_move(view: View, kept: int, knock: bool) -> int:
    move = PASS if kept == HAND else SWAP_ALL
    if kept != HAND and kept & HAND:
        move = swap(view.hand[lowest_bit(~kept)], view.middle[lowest_bit(kept >> 3)])
    return and_knock(move) if knock else move


@inline
def is_routine(view: View) -> bool:
    """Whether `routine` makes the move, and not the network."""
    # Left to itself the network can put a decision off for ever, since waiting costs it nothing.
    drags_on = view.circuit > min(PATIENCE, wide(view._seen.max_circuits) - 1)
    return view.must_choose or view._best_half_points >= THIRTY_ONE or drags_on


@inline
def routine(view: View) -> int:
    return threshold(view, 2 * 24)


@inline
def best_move(view: View, weights: int, scratch: Array, features: Array, sums: int) -> tuple[float, int, bool, int]:
    """(score, cards kept, knock, how many features all moves share). `sums` is the address of three spare rows."""
    shared = survey(view, scratch, features)[0]
    activate(weights, features, shared, sums)
    best = (-np.inf, HAND, False, shared)
    for choice in range(2 * len(KEEPS)):
        kept, knock = KEEPS[choice >> 1], choice & 1 == 1
        if is_legal(view, kept, knock):
            listed = after_move(view, scratch, features, shared, kept, knock)
            add_rows(weights, features, shared, listed, sums, sums + ROW_BYTES)
            score = output(weights, sums + ROW_BYTES)
            if score > best[0]:
                best = (score, kept, knock, shared)
    return best


@inline
def expert(view: View, mistakes: float, weights: int) -> int:
    """Weighs every legal move with a small network that was trained by playing.

    It minds the lives, the turn, the cards that each opponent is known to hold and the middle that it leaves
    them. It always takes 31. As dealer, in a round's last circuit and after eight of them, it plays as
    threshold:knock=24.
    """
    if mistakes > 0 and view.random() < mistakes:
        return random(view)
    if is_routine(view):
        return routine(view)
    scratch = array_at(stack_bytes(_SCRATCH_BYTES), SCRATCH, np.int64)
    features = array_at(stack_bytes(_FEATURE_BYTES), MAX_ACTIVE, np.uint16)
    _, kept, knock, _ = best_move(view, weights, scratch, features, stack_bytes(_SUM_BYTES))
    return as_move(view, kept, knock)


EXPERT = expert_policy(expert, Path(__file__).with_name("expert.npz"), ROWS, cost=40)
