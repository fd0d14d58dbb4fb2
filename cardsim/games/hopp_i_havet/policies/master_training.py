"""Trains the master. `training` has the method.

A turn is judged by what the critic makes of the player's next few turns, and less by how the game ended. That leaves
out most of the later luck.
"""

from typing import Annotated

from cardsim.compiled.datatypes import Doubles, Shorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.state import State, layout_of, scratch_state
from cardsim.compiled.words import wide
from cardsim.core.training import Recipe, Shape, TrainingBatch
from cardsim.games.hopp_i_havet.engine.moves import asked_opponent, asked_rank
from cardsim.games.hopp_i_havet.engine.state import LANES, MAX_PLAYERS, Hidden, Seen
from cardsim.games.hopp_i_havet.policies.hit_chances import whereabouts_of
from cardsim.games.hopp_i_havet.policies.master import SHIPPED_WEIGHTS, score_asks
from cardsim.games.hopp_i_havet.policies.master_features import ROWS, list_ask_features
from cardsim.games.hopp_i_havet.policies.master_survey import MASTER_SURVEY, MasterSurvey, survey_rank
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
from cardsim.learning.network import evaluate
from cardsim.learning.wide_network import (
    LEARNING_SPACE,
    WIDE_WORKSPACE,
    WIDTH,
    LearningSpace,
    WideWorkspace,
    adaptive_step,
    count_visits,
    learn_target,
)

__all__ = ["RECIPE", "choose_move", "learn", "new_lanes", "start_episodes"]

RECIPE = Recipe(
    SHIPPED_WEIGHTS,
    Shape(ROWS, WIDTH),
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
    has_playing_copy=True,
    challenger_episodes=1_000_000,
)

_LEARNING_RATE = 0.0007
_CRITIC_LEARNING_RATE = 0.01
_LOWEST_CRITIC_SCALE = 0.2  # the critic has to keep up with the learner to the end
# A turn's outcome is this share of the next turn's outcome. The rest is the critic's score for that turn.
_TRACE_DECAY = 0.7


class _Outcomes(State):
    by_seat: Annotated[Doubles, MAX_PLAYERS]


_OUTCOMES = layout_of(_Outcomes)


@kernel
def choose_move(seen: Seen, lane: int, experience: Experience, batch: TrainingBatch) -> int:
    """Draws two asks, remembers both, and returns the first."""
    view = View(seen, lane)
    survey: MasterSurvey = scratch_state(MASTER_SURVEY)
    workspace: WideWorkspace = scratch_state(WIDE_WORKSPACE)
    asks: ScoredMoves = scratch_state(SCORED_MOVES)
    shared = score_asks(seen, lane, batch.playing_weights, survey, workspace, asks)
    total_odds = turn_scores_into_odds(asks, 1.0)
    made = draw_move(asks, total_odds, view.random())
    other = draw_move(asks, total_odds, view.random())

    turn = remember_turn(view, experience, workspace.features, shared, made != other)
    turn.feature_count = _list_features_of(view, survey, made, turn.made, shared)
    _list_features_of(view, survey, other, turn.other, shared)
    return made


@inline
def _list_features_of(view: View, survey: MasterSurvey, move: int, features: Shorts, count: int) -> int:
    rank = wide(asked_rank(move)) + LOWEST_RANK
    whereabouts = whereabouts_of(view, rank)
    survey_rank(view, survey, rank, whereabouts)
    return list_ask_features(view, survey, features, count, wide(asked_opponent(move)), rank, whereabouts)


@inline
def learn(hidden: Hidden, seen: Seen, experience: Experience, batch: TrainingBatch) -> None:
    """The learner's turns learn from what came after them, from the last turn back."""
    outcomes: _Outcomes = scratch_state(_OUTCOMES)
    for lane in range(LANES):
        for seat in range(seen.seats):
            outcomes.by_seat[seat] = game_reward(seen, lane, seat)
        turn_count = experience.turn_count[lane]
        for back in range(1, min(turn_count, TURNS_KEPT) + 1):
            turn: Turn = experience.turns[lane, (turn_count - back) % TURNS_KEPT]
            outcome = outcomes.by_seat[turn.seat]
            expected = _learn_from_turn(turn, outcome, batch)
            outcomes.by_seat[turn.seat] = _TRACE_DECAY * outcome + (1 - _TRACE_DECAY) * expected


@kernel
def _learn_from_turn(turn: Turn, outcome: float, batch: TrainingBatch) -> float:
    """Returns the outcome that the critic expected."""
    critic_rate = _CRITIC_LEARNING_RATE * max(batch.learning_rate_scale, _LOWEST_CRITIC_SCALE)
    expected = learn_target(batch.critic, batch.critic_visits, turn.made, turn.shared_count, outcome, critic_rate)
    if turn.asks_differ:
        for_made: LearningSpace = scratch_state(LEARNING_SPACE)
        for_other: LearningSpace = scratch_state(LEARNING_SPACE)
        count = turn.feature_count
        evaluate(batch.weights, turn.made, count, for_made.sums)
        evaluate(batch.weights, turn.other, count, for_other.sums)
        count_visits(batch.visits, turn.made, count, for_made)
        count_visits(batch.visits, turn.other, count, for_other)
        step = _LEARNING_RATE * batch.learning_rate_scale * (outcome - expected)
        adaptive_step(batch.weights, turn.made, count, for_made, step)
        adaptive_step(batch.weights, turn.other, count, for_other, -step)
    return expected
