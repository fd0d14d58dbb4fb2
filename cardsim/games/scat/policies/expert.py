"""The policy `expert`. `expert_features` has what it notices, and `expert_training` has how it learns."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.compiled.state import scratch_state
from cardsim.games.scat.policies.choices import choice_count, chosen_move
from cardsim.games.scat.policies.expert_features import ROWS, list_choice_features, list_shared_features
from cardsim.games.scat.policies.expert_survey import SURVEY, Survey, survey_position
from cardsim.games.scat.policies.random import random
from cardsim.games.scat.policies.threshold import threshold
from cardsim.games.scat.view import DRAW, KNOCK, View
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE
from cardsim.learning.expert import Levels, expert_builtin
from cardsim.learning.network import WORKSPACE, Workspace, evaluate_move, sum_shared_features

# Players who only take discards never empty the stock. After so many circuits the expert stops waiting.
_PATIENCE = 25
# In half points.
_ROUTINE_KNOCK = 2 * 25
_ROUTINE_GAIN = 2 * 4
_CASUAL_KNOCK = 2 * 23

_CASUAL_OVERLOOK = 0.5  # the chance


class RatedChoice(NamedTuple):
    score: float
    choice: int


@inline
def expert(view: View, mistakes: float, weights: Address) -> int:
    """Scores the position after every legal move with a small network that was trained by playing, and takes the best.

    It minds the lives, the turn, the unseen cards, what each opponent took and discarded, and what it leaves them.
    It plays as threshold when it holds or can make 31, after 25 circuits, and in the last one that max_circuits allows.
    """
    if mistakes > 0 and view.random() < mistakes:
        return random(view)
    if is_routine(view):
        return routine_move(view)
    survey: Survey = scratch_state(SURVEY)
    workspace: Workspace = scratch_state(WORKSPACE)
    survey_position(view, survey)
    shared = list_shared_features(view, survey, workspace.features)
    return chosen_move(view, best_choice(view, survey, weights, workspace, shared).choice)


@inline
def is_routine(view: View) -> bool:
    has_31_in_reach = max(view._half_points, view._best_half_points) >= THIRTY_ONE
    return has_31_in_reach or view.circuit > _PATIENCE or view.circuit >= view._seen.house_rules.max_circuits


@inline
def routine_move(view: View) -> int:
    return threshold(view, _ROUTINE_KNOCK, _ROUTINE_GAIN)


@inline
def best_choice(view: View, survey: Survey, weights: Address, workspace: Workspace, shared: int) -> RatedChoice:
    """Returns the choice with the highest score. The workspace must list the `shared` features of all choices."""
    sum_shared_features(weights, workspace, shared)
    best = RatedChoice(-np.inf, 0)
    for choice in range(choice_count(view)):
        count = list_choice_features(view, survey, workspace.features, shared, choice)
        score = evaluate_move(weights, workspace, shared, count)
        if score > best.score:
            best = RatedChoice(score, choice)
    return best


@inline
def _lower_level(view: View, casual_chance: float, mistakes: float, weights: Address) -> int:
    """A casual player often overlooks the top discard, ignores what the others collect, and knocks at 23."""
    if view.random() < casual_chance:
        return _casual_move(view)
    return expert(view, mistakes, weights)


@inline
def _casual_move(view: View) -> int:
    overlooks_top = view.random() < _CASUAL_OVERLOOK
    if overlooks_top and not view.must_discard:
        return KNOCK if view.can_knock and view._half_points >= _CASUAL_KNOCK else DRAW
    return threshold(view, _CASUAL_KNOCK, _ROUTINE_GAIN)


_LEVELS = Levels(_lower_level, casual_chances=(1.0, 0.71, 0.45, 0.23))
SHIPPED_WEIGHTS = Path(__file__).with_name("expert.npz")
EXPERT = expert_builtin(expert, _LEVELS, SHIPPED_WEIGHTS, ROWS, cost=60)
