"""Scat's part in training its expert. `thirty_one.policies.training` has how it learns.

The position after choosing to draw is scored like any other. It learns from the score of the discard that follows.
"""

from cardsim.compiled.datatypes import Key
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import below
from cardsim.compiled.state import scratch_state
from cardsim.core.game import Rules
from cardsim.core.training import Recipe, Shape, TrainingBatch, TrainingLanes
from cardsim.games.scat.engine.driver import deal, open_rounds
from cardsim.games.scat.engine.state import Hidden, Seen, empty_lanes
from cardsim.games.scat.policies import expert_features
from cardsim.games.scat.policies.choices import choice_count, chosen_move
from cardsim.games.scat.policies.expert import SHIPPED_WEIGHTS, best_choice, is_routine, routine_move
from cardsim.games.scat.policies.expert_features import list_choice_features, list_shared_features
from cardsim.games.scat.policies.expert_survey import SURVEY, Survey, survey_position
from cardsim.games.scat.view import View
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
from cardsim.learning.network import WIDTH, WORKSPACE, Workspace

__all__ = ["RECIPE", "choose_move", "learn", "new_lanes", "start_episodes"]

# Each pair is a hand to knock at, and a gain to take the discard for. Half the rivals play by the defaults.
_USUAL_RIVALS = [(25, 4)] * 8
_OTHER_RIVALS = [(17, 4), (19, 3), (21, 4), (22, 2), (25, 2), (27, 3), (29, 5)]
_THRESHOLDS = [f"threshold:knock={knock},gain={gain}" for knock, gain in _USUAL_RIVALS + _OTHER_RIVALS]
RECIPE = Recipe(
    SHIPPED_WEIGHTS,
    Shape(expert_features.ROWS, WIDTH),
    episode_name="rounds",
    episodes=100_000_000,
    rivals=(*_THRESHOLDS, "random"),
    challenger_episodes=8_000_000,
)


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
    survey_position(view, survey)
    shared = list_shared_features(view, survey, workspace.features)
    score, choice = best_choice(view, survey, batch.weights, workspace, shared)
    learn_from_best_score(view, score, experience, batch)

    if explores(view, batch):
        choice = below(view._random_bits(), choice_count(view))
    count = list_choice_features(view, survey, workspace.features, shared, choice)
    remember_position(view, workspace.features, count, experience)
    return chosen_move(view, choice)
