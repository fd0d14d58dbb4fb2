"""Trains a network by temporal differences, one round at a time.

The network learns what a position is worth by the end of the round. That is the change in the chance to win the
game, as the lives suggest it. The experts use all of this module, and Trettien's master has its own way to take a step.
"""

from typing import Annotated, NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bytes, Key, Long, Longs, Records, Shorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import below, child, draw_below, uniform
from cardsim.compiled.state import State, new_states, scratch_state
from cardsim.core.training import TrainingBatch
from cardsim.games.thirty_one.engine.rounds import show_down
from cardsim.games.thirty_one.engine.rules import losses_left_with
from cardsim.games.thirty_one.engine.state import LANES, MAX_PLAYERS, SharedHidden, SharedSeen
from cardsim.games.thirty_one.view import SharedView
from cardsim.learning.features import MAX_LISTED
from cardsim.learning.network import WORKSPACE, Workspace, evaluate, gradient_step
from cardsim.learning.opponents import seat_learner_and_rivals

# Every game ends with few players, so those sizes get most of the practice.
_TABLE_SIZES = (2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 6, 7, 8, 9)
_LEARNING_RATE = 0.04
# A position with many features takes a smaller step. With this many, it takes half the full one.
_FEATURES_AT_HALF_STEP = 12
# The chance of an exploring move is this, times the sum of the learning rate's scale and the floor.
_EXPLORATION = 0.06
_EXPLORATION_FLOOR = 0.25


class Pending(State):
    """The position after a learner's last move. It waits for what comes next, and learns from that."""

    features: Annotated[Shorts, MAX_LISTED]
    feature_count: Long  # 0 while none waits


class Experience(NamedTuple):
    table_sizes: Longs  # to draw from

    # These have a row per position, and a column per lane.
    pending: Records
    losses_left_before: Bytes  # at the start of the round


def new_experience(players: int | None) -> Experience:
    """A game that starts with so many players also has rounds with fewer. Half its practice is at the full table."""
    if players is None:
        table_sizes = list(_TABLE_SIZES)
    else:
        smaller_sizes = list(range(2, players))
        table_sizes = smaller_sizes + [players] * max(len(smaller_sizes), 1)
    pending = new_states(Pending, MAX_PLAYERS, LANES)
    return Experience(np.array(table_sizes, np.int64), pending, np.zeros((MAX_PLAYERS, LANES), np.uint8))


@inline
def seat_players(
    hidden: SharedHidden, seen: SharedSeen, experience: Experience, batch: TrainingBatch, key: Key
) -> None:
    """Picks the table size, and seats the learner and its rivals in every lane."""
    seen.players = experience.table_sizes[below(key, len(experience.table_sizes))]
    for lane in range(LANES):
        seen.game[lane] = lane
        hidden.is_occupied[lane] = True
        seat_learner_and_rivals(hidden.entrant, seen.players, lane, batch, child(child(key, lane), 2))
        for position in range(seen.players):
            seen.seat[position, lane] = position


@inline
def hand_out_lives(hidden: SharedHidden, seen: SharedSeen, experience: Experience, key: Key) -> None:
    """Readies every lane for a deal, as if from somewhere in the middle of a game."""
    most_losses = losses_left_with(seen.house_rules.lives, seen.house_rules)
    for lane in range(LANES):
        lane_key = child(key, lane)
        hidden.deal_key[lane] = child(lane_key, 0)
        seen.policy_key[lane] = child(lane_key, 1)
        typical_losses = 1 + below(child(lane_key, 3), most_losses)
        for position in range(seen.players):
            losses_left = _draw_losses_left(child(lane_key, 4 + position), typical_losses, most_losses)
            seen.losses_left[position, lane] = losses_left
            experience.losses_left_before[position, lane] = losses_left


@inline
def _draw_losses_left(key: Key, typical: int, most: int) -> int:
    """Returns the higher of two draws. So the players of one game tend to be near `typical`, and near each other."""
    first, bits = draw_below(key, min(typical + 1, most))
    return 1 + max(first, below(bits, typical))


@inline
def learn_from_best_score(view: SharedView, score: float, experience: Experience, batch: TrainingBatch) -> None:
    """Lets the mover's last position learn from the score of their best move now."""
    pending: Pending = experience.pending[view._seen.position, view._lane]
    if pending.feature_count > 0:
        _learn_target(pending, score, batch)


@inline
def explores(view: SharedView, batch: TrainingBatch) -> bool:
    """Tells whether the learner is to try another move than its best."""
    return uniform(view._random_bits()) < _EXPLORATION * (_EXPLORATION_FLOOR + batch.learning_rate_scale)


@inline
def remember_position(view: SharedView, features: Shorts, count: int, experience: Experience) -> None:
    """Keeps the features of the position that the mover leaves."""
    pending: Pending = experience.pending[view._seen.position, view._lane]
    pending.feature_count = count
    for place in range(count):
        pending.features[place] = features[place]


@inline
def learn(hidden: SharedHidden, seen: SharedSeen, experience: Experience, batch: TrainingBatch) -> None:
    """Shows the hands. Each learner's last position learns from the round's reward."""
    show_down(hidden, seen)
    for position in range(seen.players):
        for lane in range(LANES):
            pending: Pending = experience.pending[position, lane]
            if pending.feature_count > 0:
                _learn_target(pending, round_reward(seen, experience.losses_left_before, position, lane), batch)


@kernel
def _learn_target(pending: Pending, target: float, batch: TrainingBatch) -> None:
    """Moves the score of a pending position towards a target."""
    workspace: Workspace = scratch_state(WORKSPACE)
    count = pending.feature_count
    error = target - evaluate(batch.weights, pending.features, count, workspace.sums)
    full_step = _LEARNING_RATE * batch.learning_rate_scale * error
    step = full_step * _FEATURES_AT_HALF_STEP / (_FEATURES_AT_HALF_STEP + count)
    gradient_step(batch.weights, pending.features, count, workspace.sums, step)
    pending.feature_count = 0


@inline
def round_reward(seen: SharedSeen, losses_left_before: Bytes, position: int, lane: int) -> float:
    """Returns the round's change in the chance to win, scaled so that a whole round's stake is 2."""
    rivals_before = 0.0
    rivals_after = 0.0
    rivals_if_all_lose = 0.0
    for other in range(seen.players):
        if other != position:
            before = float(losses_left_before[other, lane])
            rivals_before += _strength(before)
            rivals_after += _strength(float(seen.losses_left[other, lane]))
            rivals_if_all_lose += _strength(before - 1)

    own_before = float(losses_left_before[position, lane])
    own_after = float(seen.losses_left[position, lane])
    change = _chance_to_win(own_after, rivals_after) - _chance_to_win(own_before, rivals_before)
    stake = _chance_to_win(own_before, rivals_if_all_lose) - _chance_to_win(own_before - 1, rivals_before)
    return 2 * change / stake


@inline
def _strength(losses_left: float) -> float:
    """A player's chance to win is taken to go by the square of the losses that they can still bear."""
    return losses_left * losses_left


@inline
def _chance_to_win(losses_left: float, rivals_strength: float) -> float:
    return _strength(losses_left) / (_strength(losses_left) + rivals_strength)
