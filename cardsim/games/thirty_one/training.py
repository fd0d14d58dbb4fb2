"""Trains a network of Trettien or Scat by temporal differences, one round at a time.

The network learns what a position is worth by the end of the round. That is the change in the chance to win the
game, as the lives suggest it. The same players may stay at a table for a sitting of several rounds, so that their
track records build up.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bytes, Key, Long, Longs, Records, Shorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import below, child, draw_below, uniform
from cardsim.compiled.state import State, new_states, scratch_state
from cardsim.core.game import Rules
from cardsim.core.training import Recipe, Training, TrainingBatch, TrainingLanes
from cardsim.games.thirty_one.engine.driver import AnyEngine
from cardsim.games.thirty_one.engine.rounds import show_down, show_track_records
from cardsim.games.thirty_one.engine.rules import losses_left_with
from cardsim.games.thirty_one.engine.state import LANES, MAX_PLAYERS, TRACK_ENTRIES, SharedHidden, SharedSeen
from cardsim.games.thirty_one.view import SharedView
from cardsim.learning.learner import EXPERT_SPACE, ExpertSpace, gradient_step
from cardsim.learning.network import MAX_LISTED, evaluate
from cardsim.learning.scoring import Workspace
from cardsim.learning.trainer import seat_learner_and_rivals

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
    rounds_at_table: Longs  # one number: the rounds that are left of the sitting

    # These have a row per offset, and a column per lane.
    pending: Records
    losses_left_before: Bytes  # at the start of the round


def training_by_rounds(
    recipe: Recipe,
    engine: AnyEngine,
    choose_move: Callable[[Any, int, Workspace, Experience, TrainingBatch], int],
    learn_pending: Callable[[Pending, float, TrainingBatch], None],
    sitting: tuple[int, int] = (1, 1),
) -> Training:
    """Puts a training together from a game's own parts. `sitting` is the fewest and the most rounds of one."""
    fewest_rounds, most_rounds = sitting
    deal = engine.deal
    open_rounds = engine.open_rounds

    def new_lanes(rules: Rules, players: int | None, key: Key) -> list[TrainingLanes]:
        hidden, seen = engine.empty_lanes(rules, MAX_PLAYERS)
        return [TrainingLanes(hidden, seen, _new_experience(players), key)]

    @inline
    def start(hidden: SharedHidden, seen: SharedSeen, experience: Experience, batch: TrainingBatch, key: Key) -> None:
        """Deals a round in every lane. New players sit down if the last sitting is over."""
        if experience.rounds_at_table[0] == 0:
            experience.rounds_at_table[0] = fewest_rounds + below(child(key, LANES), most_rounds - fewest_rounds + 1)
            _seat_players(hidden, seen, experience, batch, key)
        experience.rounds_at_table[0] -= 1
        _hand_out_lives(hidden, seen, experience, key)
        deal(hidden, seen)
        open_rounds(hidden, seen)

    @inline
    def learn(hidden: SharedHidden, seen: SharedSeen, experience: Experience, batch: TrainingBatch) -> None:
        """Shows the hands. Each learner's last position learns from the round's reward."""
        show_down(hidden, seen)
        show_track_records(hidden, seen)
        for offset in range(seen.players):
            for lane in range(LANES):
                pending: Pending = experience.pending[offset, lane]
                if pending.feature_count > 0:
                    learn_pending(pending, _round_reward(seen, experience, offset, lane), batch)

    return Training(recipe, new_lanes, start, choose_move, learn)


def _new_experience(players: int | None) -> Experience:
    """A game that starts with so many players also has rounds with fewer. Half its practice is at the full table."""
    if players is None:
        table_sizes = list(_TABLE_SIZES)
    else:
        smaller_sizes = list(range(2, players))
        table_sizes = smaller_sizes + [players] * max(len(smaller_sizes), 1)
    pending = new_states(Pending, MAX_PLAYERS, LANES)
    losses_left = np.zeros((MAX_PLAYERS, LANES), np.uint8)
    return Experience(np.array(table_sizes, np.int64), np.zeros(1, np.int64), pending, losses_left)


@inline
def _seat_players(
    hidden: SharedHidden, seen: SharedSeen, experience: Experience, batch: TrainingBatch, key: Key
) -> None:
    """Picks the table size, and seats the learner and its rivals in every lane, with empty track records."""
    seen.players = experience.table_sizes[below(key, len(experience.table_sizes))]
    for lane in range(LANES):
        seen.game[lane] = lane
        hidden.is_occupied[lane] = True
        seat_learner_and_rivals(hidden.entrant, seen.players, lane, batch, child(child(key, lane), 2))
        for offset in range(seen.players):
            seen.seat[offset, lane] = offset
            for entry in range(TRACK_ENTRIES):
                hidden.track_record[offset, entry, lane] = 0
                seen.track_record[offset, entry, lane] = 0


@inline
def _hand_out_lives(hidden: SharedHidden, seen: SharedSeen, experience: Experience, key: Key) -> None:
    """Readies every lane for a deal, as if from somewhere in the middle of a game."""
    most_losses = losses_left_with(seen.house_rules.lives, seen.house_rules)
    for lane in range(LANES):
        lane_key = child(key, lane)
        hidden.deal_key[lane] = child(lane_key, 0)
        seen.policy_key[lane] = child(lane_key, 1)
        typical_losses = 1 + below(child(lane_key, 3), most_losses)
        for offset in range(seen.players):
            losses_left = _draw_losses_left(child(lane_key, 4 + offset), typical_losses, most_losses)
            seen.losses_left[offset, lane] = losses_left
            experience.losses_left_before[offset, lane] = losses_left


@inline
def _draw_losses_left(key: Key, typical: int, most: int) -> int:
    """Returns the higher of two draws. So the players of one game tend to be near `typical`, and near each other."""
    first, bits = draw_below(key, min(typical + 1, most))
    return 1 + max(first, below(bits, typical))


@inline
def pending_of(view: SharedView, experience: Experience) -> Pending:
    return experience.pending[view._seen.offset, view._lane]


@inline
def explores(view: SharedView, batch: TrainingBatch) -> bool:
    """Tells whether the learner is to try another move than its best."""
    return uniform(view._random_bits()) < _EXPLORATION * (_EXPLORATION_FLOOR + batch.learning_rate_scale)


@kernel
def learn_as_expert(pending: Pending, target: float, batch: TrainingBatch) -> None:
    """Moves the score of a pending position towards a target, if one is pending."""
    count = pending.feature_count
    if count == 0:
        return
    space: ExpertSpace = scratch_state(EXPERT_SPACE)
    error = target - evaluate(batch.weights, pending.features, count, space.sums)
    full_step = _LEARNING_RATE * batch.learning_rate_scale * error
    step = full_step * _FEATURES_AT_HALF_STEP / (_FEATURES_AT_HALF_STEP + count)
    gradient_step(batch.weights, pending.features, count, space, step)
    pending.feature_count = 0


@inline
def _round_reward(seen: SharedSeen, experience: Experience, offset: int, lane: int) -> float:
    """Returns the round's change in the chance to win, scaled so that a whole round's stake is 2."""
    rivals_before = 0.0
    rivals_after = 0.0
    rivals_if_all_lose = 0.0
    for other in range(seen.players):
        if other != offset:
            before = float(experience.losses_left_before[other, lane])
            rivals_before += _strength(before)
            rivals_after += _strength(float(seen.losses_left[other, lane]))
            rivals_if_all_lose += _strength(before - 1)

    own_before = float(experience.losses_left_before[offset, lane])
    own_after = float(seen.losses_left[offset, lane])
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
