"""Trains the expert. `training` has the method. A turn is judged by how its game ended."""

from cardsim.compiled.datatypes import Shorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import uniform
from cardsim.compiled.state import scratch_state
from cardsim.compiled.words import wide
from cardsim.core.training import Recipe, Shape, TrainingBatch
from cardsim.games.hopp_i_havet.engine.moves import asked_opponent, asked_rank
from cardsim.games.hopp_i_havet.engine.state import LANES, Hidden, Seen
from cardsim.games.hopp_i_havet.policies.expert import SHIPPED_WEIGHTS, score_asks
from cardsim.games.hopp_i_havet.policies.expert_features import ROWS, list_ask_features, list_shared_features
from cardsim.games.hopp_i_havet.policies.hit_chances import hit_chance, whereabouts_of
from cardsim.games.hopp_i_havet.policies.training import (
    TURNS_KEPT,
    Experience,
    Turn,
    game_reward,
    new_lanes,
    remember_turn,
    start_episodes,
)
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, View
from cardsim.learning.choosing import SCORED_MOVES, ScoredMoves, draw_move, turn_scores_into_odds
from cardsim.learning.network import WIDTH, WORKSPACE, Workspace, evaluate, gradient_step

__all__ = ["RECIPE", "choose_move", "learn", "new_lanes", "start_episodes"]

RECIPE = Recipe(
    SHIPPED_WEIGHTS,
    Shape(ROWS, WIDTH),
    episode_name="games",
    episodes=20_000_000,
    rivals=(*["memory"] * 4, "memory:recall=0.5", "greedy:recall=1", "just_drawn:recall=1", "random"),
)

_LEARNING_RATE = 0.004
_CRITIC_LEARNING_RATE = 0.005


@kernel
def choose_move(seen: Seen, lane: int, experience: Experience, batch: TrainingBatch) -> int:
    """Draws two asks, remembers both, and returns the first."""
    view = View(seen, lane)
    workspace: Workspace = scratch_state(WORKSPACE)
    asks: ScoredMoves = scratch_state(SCORED_MOVES)
    shared = list_shared_features(view, workspace.features)
    score_asks(view, batch.weights, workspace, shared, asks)
    total_odds = turn_scores_into_odds(asks, 1.0)
    made = draw_move(asks, total_odds, uniform(view._random_bits()))
    other = draw_move(asks, total_odds, uniform(view._random_bits()))

    turn = remember_turn(view, experience, workspace.features, shared, made != other)
    turn.feature_count = _list_features_of(view, made, turn.made, shared)
    _list_features_of(view, other, turn.other, shared)
    return made


@inline
def _list_features_of(view: View, move: int, features: Shorts, count: int) -> int:
    opponent = wide(asked_opponent(move))
    rank = wide(asked_rank(move)) + LOWEST_RANK
    whereabouts = whereabouts_of(view, rank)
    chance = hit_chance(view, opponent, rank, whereabouts)
    return list_ask_features(view, features, count, opponent, rank, whereabouts, chance)


@inline
def learn(hidden: Hidden, seen: Seen, experience: Experience, batch: TrainingBatch) -> None:
    """Each of the learner's turns learns from how its game ended."""
    for lane in range(LANES):
        for number in range(min(experience.turn_count[lane], TURNS_KEPT)):
            turn: Turn = experience.turns[lane, number]
            _learn_from_turn(turn, game_reward(seen, lane, turn.seat), batch)


@kernel
def _learn_from_turn(turn: Turn, reward: float, batch: TrainingBatch) -> None:
    for_made: Workspace = scratch_state(WORKSPACE)
    for_other: Workspace = scratch_state(WORKSPACE)
    advantage = reward - evaluate(batch.critic, turn.made, turn.shared_count, for_made.sums)
    gradient_step(batch.critic, turn.made, turn.shared_count, for_made.sums, _CRITIC_LEARNING_RATE * advantage)
    if turn.asks_differ:
        step = _LEARNING_RATE * batch.learning_rate_scale * advantage
        evaluate(batch.weights, turn.made, turn.feature_count, for_made.sums)
        evaluate(batch.weights, turn.other, turn.feature_count, for_other.sums)
        gradient_step(batch.weights, turn.made, turn.feature_count, for_made.sums, step)
        gradient_step(batch.weights, turn.other, turn.feature_count, for_other.sums, -step)
