"""The policy `expert`. `expert_features` has what it notices, and `expert_training` has how it learns."""

from pathlib import Path

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.compiled.state import scratch_state
from cardsim.games.hopp_i_havet.policies.expert_features import ROWS, list_ask_features, list_shared_features
from cardsim.games.hopp_i_havet.policies.hit_chances import hit_chance, sure_ranks, whereabouts_of
from cardsim.games.hopp_i_havet.policies.memory import memory
from cardsim.games.hopp_i_havet.policies.random import random
from cardsim.games.hopp_i_havet.view import HIGHEST_RANK, LOWEST_RANK, View, ask
from cardsim.learning.choosing import SCORED_MOVES, ScoredMoves, add_scored, best_of
from cardsim.learning.expert import Levels, expert_builtin
from cardsim.learning.network import WORKSPACE, Workspace, evaluate_move, sum_shared_features

# What a sure hit scores before any training. The network learns what to add to that.
SURE_HIT_SCORE = 4.0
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
    asks: ScoredMoves = scratch_state(SCORED_MOVES)
    score_asks(view, weights, workspace, list_shared_features(view, workspace.features), asks)
    return asks.moves[best_of(asks)]


@inline
def score_asks(view: View, weights: Address, workspace: Workspace, shared: int, asks: ScoredMoves) -> None:
    """Fills in the asks that are worth making. The workspace must list the `shared` features of all asks."""
    sum_shared_features(weights, workspace, shared)
    # With the sea empty, a sure miss changes nothing and could be repeated for ever. With open hands, passing a
    # hit over hides nothing, though the network has learnt that it does.
    may_miss = view.sea > 0 and not (view.open_hands and sure_ranks(view) != 0)
    asks.count = 0
    for rank in range(LOWEST_RANK, HIGHEST_RANK + 1):
        if view.count(rank) == 0:
            continue
        whereabouts = whereabouts_of(view, rank)
        for opponent in range(1, view.players):
            chance = hit_chance(view, opponent, rank, whereabouts)
            if chance > 0 or may_miss:
                listed = list_ask_features(view, workspace.features, shared, opponent, rank, whereabouts, chance)
                score = SURE_HIT_SCORE * chance + evaluate_move(weights, workspace, shared, listed)
                add_scored(asks, ask(opponent, rank), score)


@inline
def _lower_level(view: View, casual_chance: float, mistakes: float, weights: Address) -> int:
    """A casual player forgets most asks, and guesses without thinking of the odds."""
    if view.random() < casual_chance:
        return memory(view, _CASUAL_RECALL)
    return expert(view, mistakes, weights)


_LEVELS = Levels(_lower_level, casual_chances=(1.0, 0.76, 0.52, 0.28))
SHIPPED_WEIGHTS = Path(__file__).with_name("expert.npz")
EXPERT = expert_builtin(expert, _LEVELS, SHIPPED_WEIGHTS, ROWS, cost=20)
