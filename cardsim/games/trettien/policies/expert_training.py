"""Training the expert by temporal differences, a round at a time.

The network learns what a position is worth by the end of the round: the change in the chance to win the game,
as the lives suggest it.
"""

import numpy as np

from cardsim.compiled.calls import ask_policies
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.memory import array_at, stack_bytes
from cardsim.compiled.rng import below, child, uniform
from cardsim.compiled.words import Array, Record, wide
from cardsim.core.game import Rules
from cardsim.games.trettien.engine.dealing import shuffle
from cardsim.games.trettien.engine.rules import any_illegal, any_playing, look, make_moves, open_round, show_down
from cardsim.games.trettien.engine.state import LANES, SEATS, new_table
from cardsim.games.trettien.policies.expert import KEEPS, as_move, best_move, is_legal, is_routine, routine
from cardsim.games.trettien.policies.expert_features import ROWS, SCRATCH, after_move
from cardsim.games.trettien.view import View
from cardsim.learning.network import MAX_ACTIVE, ROW_BYTES, activate, nudge, output
from cardsim.learning.trainer import Lesson, seat_rivals

__all__ = ["EPISODES", "RIVALS", "ROWS", "UNIT", "practise"]

UNIT, EPISODES = "rounds", 150_000_000
RIVALS = (
    *(f"threshold:knock={knock}" for knock in (17, 19, 21, 24, 24, 25, 25, 25, 26, 27, 28, 29, 31)),
    "random",
)
# Every game ends at a small table, so those get most of the practice.
_TABLE_SIZES = (2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 6, 7, 8, 9)
_PACE = 0.04
_EXPLORING = 0.06
_SUM_BYTES, _SCRATCH_BYTES = 3 * ROW_BYTES, 8 * SCRATCH


def practise(rules: Rules, lesson: Lesson) -> None:
    hidden, seen = new_table(rules, SEATS)
    seen.memory = lesson.memory
    # Each seat's last position, which waits for what follows it. The last column counts its features.
    pending = np.zeros((SEATS, LANES, MAX_ACTIVE + 1), np.uint16)
    _practise(hidden, seen, lesson, pending, np.zeros((SEATS, LANES), np.uint8))


@kernel
def _practise(hidden: Record, seen: Record, lesson: Lesson, pending: Array, before: Array) -> None:
    learner = len(lesson.calls)
    for batch in range(max(lesson.episodes // LANES, 1)):
        _set_tables(hidden, seen, lesson, child(lesson.key, batch), before)
        shuffle(hidden, seen)
        open_round(hidden, seen)
        while any_playing(hidden):
            look(hidden, seen)
            ask_policies(seen, lesson.calls)
            for lane in range(LANES):
                if seen.entrant[lane] == learner:
                    seen.move[lane] = _move(View(seen, lane), lesson, pending[seen.position, lane])
            if any_illegal(hidden, seen):
                raise ValueError("a policy made an illegal move")
            make_moves(hidden, seen)
        show_down(hidden, seen)
        for position in range(seen.players):
            for lane in range(LANES):
                if pending[position, lane, MAX_ACTIVE]:
                    _learn(lesson, pending[position, lane], _reward(seen, before, position, lane))


@inline
def _set_tables(hidden: Record, seen: Record, lesson: Lesson, key: int, before: Array) -> None:
    seen.players = _TABLE_SIZES[below(key, len(_TABLE_SIZES))[0]]
    most = wide(seen.lives) + wide(seen.swimming)
    for lane in range(LANES):
        own = child(key, lane)
        hidden.occupied[lane], hidden.deals[lane], seen.luck[lane] = True, child(own, 0), child(own, 1)
        seen.game[lane] = lane
        seat_rivals(hidden.entrant, seen.players, lane, lesson, child(own, 2))
        top = 1 + below(child(own, 3), most)[0]
        for position in range(seen.players):
            first, rest = below(child(own, 4 + position), min(top + 1, most))
            before[position, lane] = seen.chances[position, lane] = 1 + max(first, below(rest, top)[0])
            seen.seat[position, lane] = position


@kernel
def _move(view: View, lesson: Lesson, features: Array) -> int:
    if is_routine(view):
        return routine(view)
    scratch = array_at(stack_bytes(_SCRATCH_BYTES), SCRATCH, np.int64)
    fresh = array_at(stack_bytes(256), MAX_ACTIVE, np.uint16)
    score, kept, knock, shared = best_move(view, lesson.weights, scratch, fresh, stack_bytes(_SUM_BYTES))
    if features[MAX_ACTIVE]:
        _learn(lesson, features, score)
    if uniform(view._roll()) < _EXPLORING * (0.25 + lesson.zeal):
        choice = below(view._roll(), len(KEEPS) + 3)[0]
        other, other_knocks = KEEPS[choice if choice < len(KEEPS) else 0], choice >= len(KEEPS)
        if is_legal(view, other, other_knocks):
            kept, knock = other, other_knocks
    features[MAX_ACTIVE] = after_move(view, scratch, fresh, shared, kept, knock)
    for listed in range(features[MAX_ACTIVE]):
        features[listed] = fresh[listed]
    return as_move(view, kept, knock)


@kernel
def _learn(lesson: Lesson, features: Array, target: float) -> None:
    sums, count = stack_bytes(_SUM_BYTES), wide(features[MAX_ACTIVE])
    activate(lesson.weights, features, count, sums)
    error = target - output(lesson.weights, sums)
    nudge(
        lesson.weights,
        features,
        count,
        sums,
        sums + ROW_BYTES,
        _PACE * lesson.zeal * error * 12 / (12 + count),
    )
    features[MAX_ACTIVE] = 0


@inline
def _share(own: float, others: float) -> float:
    return own * own / (own * own + others)


@inline
def _reward(seen: Record, before: Array, position: int, lane: int) -> float:
    """The change in the chance to win, taken to go by the square of the lives, over the round's whole stake."""
    others_before, others_after, others_beaten = 0.0, 0.0, 0.0
    for other in range(seen.players):
        if other != position:
            had, has = float(before[other, lane]), float(seen.chances[other, lane])
            others_before, others_after = others_before + had * had, others_after + has * has
            others_beaten += (had - 1) * (had - 1)
    own = float(before[position, lane])
    stake = _share(own, others_beaten) - _share(own - 1, others_before)
    return 2 * (_share(float(seen.chances[position, lane]), others_after) - _share(own, others_before)) / stake
