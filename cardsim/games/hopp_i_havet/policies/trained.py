"""The policies `expert` and `master`. `networks` has what they notice, and how they learn."""

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.compiled.state import scratch_state
from cardsim.games.hopp_i_havet.networks import expert as expert_network
from cardsim.games.hopp_i_havet.networks import master as master_network
from cardsim.games.hopp_i_havet.policies.simple import memory, random
from cardsim.games.hopp_i_havet.view import View
from cardsim.learning.network import WIDE_WORKSPACE, WORKSPACE, WideWorkspace, Workspace, best_of, draw_by_scores
from cardsim.learning.policies import expert_builtin, master_builtin

_CASUAL_RECALL = 0.3


@inline
def expert(view: View, mistakes: float, weights: Address) -> int:
    """Scores each ask by its chance to hit and with a small network that was trained by playing, and takes the best.

    It minds who must hold what, who has drawn since refusing a rank, what an ask gives away, and who leads.
    It makes no ask that is sure to miss once the sea is empty, or while open hands show a sure hit.
    """
    if mistakes > 0 and view.random() < mistakes:
        return random(view)
    workspace: Workspace = scratch_state(WORKSPACE)
    expert_network.score_asks(view, weights, workspace)
    return workspace.moves[best_of(workspace)]


@inline
def _lower_level(view: View, casual_chance: float, mistakes: float, weights: Address) -> int:
    """A casual player forgets most asks, and guesses without thinking of the odds."""
    if view.random() < casual_chance:
        return memory(view, _CASUAL_RECALL)
    return expert(view, mistakes, weights)


@inline
def master(view: View, temperature: float, weights: Address) -> int:
    """Scores each ask as expert does, with a wider network, and takes the best.

    It also minds the house rules, and which sure hits an opponent would have taken if they could.
    It makes no ask that is sure to miss once the sea is empty.
    """
    workspace: WideWorkspace = scratch_state(WIDE_WORKSPACE)
    master_network.score_asks(view._seen, view._lane, weights, workspace)
    return workspace.moves[draw_by_scores(workspace, temperature, view.random())]


EXPERT = expert_builtin(
    expert,
    _lower_level,
    expert_network.SHIPPED_WEIGHTS,
    expert_network.ROWS,
    casual_chances=(1.0, 0.76, 0.52, 0.28),
    cost=20,
)
MASTER = master_builtin(master, master_network.SHIPPED_WEIGHTS, master_network.ROWS, temperature=0, cost=35)
