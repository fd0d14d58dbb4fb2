"""Trettien's part in training its expert. `thirty_one.policies.training` has how it learns."""

from cardsim.compiled.datatypes import Key
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import below
from cardsim.compiled.state import scratch_state
from cardsim.core.game import Rules
from cardsim.core.training import Recipe, Shape, TrainingBatch, TrainingLanes
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS
from cardsim.games.thirty_one.policies.training import (
    Experience,
    explores,
    hand_out_lives,
    learn,
    learn_from_best_score,
    new_experience,
    remember_position,
    seat_players,
)
from cardsim.games.trettien.engine.dealing import deal
from cardsim.games.trettien.engine.driver import open_rounds
from cardsim.games.trettien.engine.state import Hidden, Seen, empty_lanes
from cardsim.games.trettien.policies import expert_features
from cardsim.games.trettien.policies.expert import SHIPPED_WEIGHTS, is_legal, move_for, rate_moves
from cardsim.games.trettien.policies.expert_features import (
    MOVE_FEATURES,
    MoveFeatures,
    add_column,
    list_move_features,
    list_shared_features,
)
from cardsim.games.trettien.policies.expert_outcomes import EXCHANGES, THE_PASS
from cardsim.games.trettien.policies.expert_survey import SURVEY, Survey, survey_position
from cardsim.games.trettien.policies.routine import is_routine, routine_move
from cardsim.games.trettien.view import View
from cardsim.learning.network import WIDTH, WORKSPACE, Workspace

__all__ = ["RECIPE", "choose_move", "learn", "new_lanes", "start_episodes"]

_RIVAL_KNOCKS = (17, 19, 21, 24, 24, 25, 25, 25, 26, 27, 28, 29, 31)
RECIPE = Recipe(
    SHIPPED_WEIGHTS,
    Shape(expert_features.ROWS, WIDTH),
    episode_name="rounds",
    episodes=150_000_000,
    rivals=(*(f"threshold:knock={knock}" for knock in _RIVAL_KNOCKS), "random"),
)

# An exploring move is drawn by lot. A knock has this many lots, where any other move has one.
_KNOCK_LOTS = 3


def new_lanes(rules: Rules, players: int | None, key: Key) -> list[TrainingLanes[Hidden, Seen, Experience]]:
    hidden, seen = empty_lanes(rules, MAX_PLAYERS)
    return [TrainingLanes(hidden, seen, new_experience(players), key)]


@inline
def start_episodes(hidden: Hidden, seen: Seen, experience: Experience, batch: TrainingBatch, key: Key) -> None:
    """Deals a round in every lane, as if from somewhere in the middle of a game."""
    seat_players(hidden, seen, experience, batch, key)
    hand_out_lives(hidden, seen, experience, key)
    deal(hidden, seen)
    open_rounds(hidden, seen)


@kernel
def choose_move(seen: Seen, lane: int, experience: Experience, batch: TrainingBatch) -> int:
    """Returns the best move, or now and then another. The learner's last position learns from the best one's score."""
    view = View(seen, lane)
    if is_routine(view):
        return routine_move(view)
    survey: Survey = scratch_state(SURVEY)
    workspace: Workspace = scratch_state(WORKSPACE)
    survey_position(seen, lane, survey)
    shared = list_shared_features(view, survey, workspace.features)
    score, exchange, knocks = rate_moves(seen, lane, survey, batch.weights, workspace, shared, True)
    learn_from_best_score(view, score, experience, batch)

    if explores(view, batch):
        lot = below(view._random_bits(), EXCHANGES + _KNOCK_LOTS)
        other_knocks = lot >= EXCHANGES
        other_exchange = THE_PASS if other_knocks else lot
        if is_legal(view, other_exchange, other_knocks):
            exchange = other_exchange
            knocks = other_knocks

    listed: MoveFeatures = scratch_state(MOVE_FEATURES)
    list_move_features(seen, lane, survey, knocks, listed)
    count = add_column(workspace.features, shared, listed, exchange)
    remember_position(view, workspace.features, count, experience)
    return move_for(view, exchange, knocks)
