"""The policy `expert`. `networks` has what it notices, and how it learns."""

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.compiled.state import scratch_state
from cardsim.games.scat.networks.expert import ROWS, SHIPPED_WEIGHTS, score_choices
from cardsim.games.scat.policies.simple import random
from cardsim.games.scat.tactics import USUAL_GAIN, chosen_move, is_routine, routine_move, take_knock_or_draw
from cardsim.games.scat.view import DRAW, KNOCK, View
from cardsim.learning.network import WORKSPACE, Workspace, best_of
from cardsim.learning.policies import expert_builtin

_CASUAL_KNOCK = 2 * 23  # half points
_CASUAL_OVERLOOK = 0.5  # the chance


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
    workspace: Workspace = scratch_state(WORKSPACE)
    score_choices(view, weights, workspace)
    return chosen_move(view, best_of(workspace))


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
    return take_knock_or_draw(view, _CASUAL_KNOCK, USUAL_GAIN)


EXPERT = expert_builtin(expert, _lower_level, SHIPPED_WEIGHTS, ROWS, casual_chances=(1.0, 0.71, 0.45, 0.23), cost=60)
