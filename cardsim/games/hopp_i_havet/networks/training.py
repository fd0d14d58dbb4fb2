"""Trains the expert and the master by policy gradient, one whole game at a time.

On each turn the learner draws two asks, the better-scored ones more often, and makes the first. When the game is
over, the first moves up against the second by as much as things went better than a second network, the critic,
expected.
"""

from typing import Annotated, NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bool, Byte, Doubles, Key, Longs, Records, Shorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import child, child_key
from cardsim.compiled.state import State, new_states, scratch_state
from cardsim.compiled.words import wide
from cardsim.core.game import Rules
from cardsim.core.training import Recipe, Shape, Training, TrainingBatch, TrainingLanes
from cardsim.games.hopp_i_havet import hand_size, largest_hand_size
from cardsim.games.hopp_i_havet.engine.dealing import deal, shuffle
from cardsim.games.hopp_i_havet.engine.rules import finishes_ahead
from cardsim.games.hopp_i_havet.engine.state import LANES, MAX_PLAYERS, Hidden, Seen, empty_lanes
from cardsim.games.hopp_i_havet.networks import expert, master
from cardsim.games.hopp_i_havet.view import View
from cardsim.learning.learner import (
    EXPERT_SPACE,
    MASTER_SPACE,
    ExpertSpace,
    MasterSpace,
    adaptive_step,
    count_visits,
    gradient_step,
    learn_target,
)
from cardsim.learning.network import EXPERT_WIDTH, MASTER_WIDTH, evaluate
from cardsim.learning.scoring import Workspace, copy_features, copy_shared_features, draw_by_odds, turn_scores_into_odds
from cardsim.learning.trainer import seat_learner_and_rivals

_TURNS_KEPT = 128  # of each game. Later ones overwrite the first.

MOST_FEATURES = 72  # of an ask, the shared ones included
_TABLE_SIZES = (2, 4, 3, 2, 4, 5, 2, 4, 3, 6)
# A book more than the average is worth this part of a win. It tells more about an ask than the win alone does.
_BOOK_REWARD = 0.1


class Turn(State):
    """One of the learner's turns: the features of the ask that it made, and of the one drawn against it."""

    made: Annotated[Shorts, MOST_FEATURES]
    other: Annotated[Shorts, MOST_FEATURES]
    shared_count: Byte
    feature_count: Byte
    seat: Byte
    asks_differ: Bool


class Experience(NamedTuple):
    turns: Records  # with a row per lane
    turn_count: Longs  # by lane
    outcomes: Doubles  # by seat, in the lane that a master is learning from


def _new_lanes(rules: Rules, players: int | None, key: Key) -> list[TrainingLanes]:
    """Returns a set of lanes for each table size that the rules allow."""
    wanted_sizes = _TABLE_SIZES if players is None else (players,)
    sizes = [size for size in wanted_sizes if hand_size(rules, size) <= largest_hand_size(size)]
    experience = Experience(new_states(Turn, LANES, _TURNS_KEPT), np.zeros(LANES, np.int64), np.zeros(MAX_PLAYERS))
    all_lanes = []
    for number, size in enumerate(sizes):
        hidden, seen = empty_lanes(rules, size)
        all_lanes.append(TrainingLanes(hidden, seen, experience, child_key(key, number)))
    return all_lanes


@inline
def _start_episodes(hidden: Hidden, seen: Seen, experience: Experience, batch: TrainingBatch, key: Key) -> None:
    """Deals a game in every lane."""
    for lane in range(LANES):
        lane_key = child(key, lane)
        experience.turn_count[lane] = 0
        seen.game[lane] = lane
        seen.policy_key[lane] = child(lane_key, 0)
        seat_learner_and_rivals(hidden.entrant, seen.seats, lane, batch, child(lane_key, 1))
        hidden.deal_key[lane] = child(lane_key, 2)
    shuffle(hidden)
    deal(hidden, seen, LANES)


@inline
def _draw_two_asks(view: View, workspace: Workspace, experience: Experience) -> int:
    """Draws two of the scored asks, remembers both, and returns the first."""
    total_odds = turn_scores_into_odds(workspace, 1.0)
    made = draw_by_odds(workspace, total_odds, view.random())
    other = draw_by_odds(workspace, total_odds, view.random())

    turn: Turn = experience.turns[view._lane, experience.turn_count[view._lane] % _TURNS_KEPT]
    experience.turn_count[view._lane] += 1
    turn.seat = view.seat - 1
    turn.asks_differ = made != other
    turn.shared_count = copy_shared_features(workspace, turn.made)
    turn.feature_count = copy_features(workspace, made, turn.made)
    copy_features(workspace, other, turn.other)
    return expert.ask_at(view, workspace, made)


@inline
def _game_reward(seen: Seen, lane: int, seat: int) -> float:
    """Returns a seat's share of the win, and a little more for each book above the average."""
    own_books = wide(seen.books[(wide(seat) - wide(seen.mover[lane])) % seen.seats, lane])
    all_books = 0
    equals = 0
    is_beaten = False
    for offset in range(seen.seats):
        books = wide(seen.books[offset, lane])
        all_books += books
        equals += books == own_books
        is_beaten |= finishes_ahead(books, own_books)
    win_share = 0.0 if is_beaten else 1 / equals
    return win_share + _BOOK_REWARD * (own_books - all_books / seen.seats)


# The expert. A turn is judged by how its game ended.

_EXPERT_RECIPE = Recipe(
    expert.SHIPPED_WEIGHTS,
    Shape(expert.ROWS, EXPERT_WIDTH),
    episode_name="games",
    episodes=20_000_000,
    rivals=(*["memory"] * 4, "memory:recall=0.5", "greedy:recall=1", "just_drawn:recall=1", "random"),
)

_EXPERT_LEARNING_RATE = 0.004
_EXPERT_CRITIC_LEARNING_RATE = 0.005


@kernel
def _choose_as_expert(seen: Seen, lane: int, workspace: Workspace, experience: Experience, batch: TrainingBatch) -> int:
    view = View(seen, lane)
    expert.score_asks(view, workspace, batch.playing_weights)
    return _draw_two_asks(view, workspace, experience)


@inline
def _learn_as_expert(hidden: Hidden, seen: Seen, experience: Experience, batch: TrainingBatch) -> None:
    for lane in range(LANES):
        for number in range(min(experience.turn_count[lane], _TURNS_KEPT)):
            turn: Turn = experience.turns[lane, number]
            _step_as_expert(turn, _game_reward(seen, lane, turn.seat), batch)


@kernel
def _step_as_expert(turn: Turn, reward: float, batch: TrainingBatch) -> None:
    for_made: ExpertSpace = scratch_state(EXPERT_SPACE)
    for_other: ExpertSpace = scratch_state(EXPERT_SPACE)
    advantage = reward - evaluate(batch.critic, turn.made, turn.shared_count, for_made.sums)
    gradient_step(batch.critic, turn.made, turn.shared_count, for_made, _EXPERT_CRITIC_LEARNING_RATE * advantage)
    if turn.asks_differ:
        step = _EXPERT_LEARNING_RATE * batch.learning_rate_scale * advantage
        evaluate(batch.weights, turn.made, turn.feature_count, for_made.sums)
        evaluate(batch.weights, turn.other, turn.feature_count, for_other.sums)
        gradient_step(batch.weights, turn.made, turn.feature_count, for_made, step)
        gradient_step(batch.weights, turn.other, turn.feature_count, for_other, -step)


# The master. A turn is judged by what the critic makes of the player's next few turns, and less by how the game ended.
# That leaves out most of the later luck.

_MASTER_RECIPE = Recipe(
    master.SHIPPED_WEIGHTS,
    Shape(master.ROWS, MASTER_WIDTH),
    episode_name="games",
    episodes=14_000_000,
    rivals=(*["memory"] * 6, "memory:recall=0.5", "greedy:recall=1", "expert", "expert"),
    self_play=0.1,
    other_rules=(
        *["open_hands=true"] * 4,
        "books_to_win=4",
        "ending=any_empty_hand",
        "ending=all_books",
        "lucky_draw=false",
        "turn_passes_to=asked",
        "book_size=2",
    ),
    challenger_episodes=1_000_000,
)

_MASTER_LEARNING_RATE = 0.0007
_MASTER_CRITIC_LEARNING_RATE = 0.01
_LOWEST_CRITIC_SCALE = 0.2  # the critic has to keep up with the learner to the end
# A turn's outcome is this share of the next turn's outcome. The rest is the critic's score for that turn.
_TRACE_DECAY = 0.7


@kernel
def _choose_as_master(seen: Seen, lane: int, workspace: Workspace, experience: Experience, batch: TrainingBatch) -> int:
    view = View(seen, lane)
    master.score_asks(view, workspace, batch.playing_weights)
    return _draw_two_asks(view, workspace, experience)


@inline
def _learn_as_master(hidden: Hidden, seen: Seen, experience: Experience, batch: TrainingBatch) -> None:
    """The learner's turns learn from what came after them, from the last turn back."""
    outcomes = experience.outcomes
    for lane in range(LANES):
        for seat in range(seen.seats):
            outcomes[seat] = _game_reward(seen, lane, seat)
        turn_count = experience.turn_count[lane]
        for back in range(1, min(turn_count, _TURNS_KEPT) + 1):
            turn: Turn = experience.turns[lane, (turn_count - back) % _TURNS_KEPT]
            outcome = outcomes[turn.seat]
            expected = _step_as_master(turn, outcome, batch)
            outcomes[turn.seat] = _TRACE_DECAY * outcome + (1 - _TRACE_DECAY) * expected


@kernel
def _step_as_master(turn: Turn, outcome: float, batch: TrainingBatch) -> float:
    """Returns the outcome that the critic expected."""
    critic_rate = _MASTER_CRITIC_LEARNING_RATE * max(batch.learning_rate_scale, _LOWEST_CRITIC_SCALE)
    expected = learn_target(batch.critic, batch.critic_visits, turn.made, turn.shared_count, outcome, critic_rate)
    if turn.asks_differ:
        for_made: MasterSpace = scratch_state(MASTER_SPACE)
        for_other: MasterSpace = scratch_state(MASTER_SPACE)
        count = turn.feature_count
        evaluate(batch.weights, turn.made, count, for_made.sums)
        evaluate(batch.weights, turn.other, count, for_other.sums)
        count_visits(batch.visits, turn.made, count, for_made)
        count_visits(batch.visits, turn.other, count, for_other)
        step = _MASTER_LEARNING_RATE * batch.learning_rate_scale * (outcome - expected)
        adaptive_step(batch.weights, turn.made, count, for_made, step)
        adaptive_step(batch.weights, turn.other, count, for_other, -step)
    return expected


TRAININGS = {
    "expert": Training(_EXPERT_RECIPE, _new_lanes, _start_episodes, _choose_as_expert, _learn_as_expert),
    "master": Training(_MASTER_RECIPE, _new_lanes, _start_episodes, _choose_as_master, _learn_as_master),
}
