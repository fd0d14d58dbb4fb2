"""The policy `expert`. `expert_features` has what it notices, and `expert_training` has how it learns."""

from pathlib import Path
from typing import Annotated

from cardsim.compiled.datatypes import Address, Doubles, Long, Longs
from cardsim.compiled.jit import inline
from cardsim.compiled.state import State, layout_of, scratch_state
from cardsim.games.hopp_i_havet.engine.state import MAX_PLAYERS
from cardsim.games.hopp_i_havet.policies.expert_features import ROWS, list_ask_features, list_shared_features
from cardsim.games.hopp_i_havet.policies.hit_chances import hit_chance, sure_ranks, whereabouts_of
from cardsim.games.hopp_i_havet.policies.random import random
from cardsim.games.hopp_i_havet.view import HIGHEST_RANK, LOWEST_RANK, RANKS, View, ask
from cardsim.learning.expert import expert_builtin
from cardsim.learning.network import WORKSPACE, Workspace, evaluate_move, sum_shared_features

_MAX_ASKS = len(RANKS) * (MAX_PLAYERS - 1)
# What a sure hit scores before any training. The network learns what to add to that.
_SURE_HIT_SCORE = 4.0


class ScoredAsks(State):
    moves: Annotated[Longs, _MAX_ASKS]
    scores: Annotated[Doubles, _MAX_ASKS]
    count: Long


SCORED_ASKS = layout_of(ScoredAsks)


@inline
def expert(view: View, mistakes: float, weights: Address) -> int:
    """Scores each ask by its chance to hit and with a small network that was trained by playing, and takes the best.

    It minds who must hold what, who has drawn since refusing a rank, what an ask gives away, and who leads.
    It makes no ask that is sure to miss once the sea is empty, or while open hands show a sure hit.
    """
    if mistakes > 0 and view.random() < mistakes:
        return random(view)
    workspace: Workspace = scratch_state(WORKSPACE)
    asks: ScoredAsks = scratch_state(SCORED_ASKS)
    score_asks(view, weights, workspace, list_shared_features(view, workspace.features), asks)
    return asks.moves[best_of(asks)]


@inline
def score_asks(view: View, weights: Address, workspace: Workspace, shared: int, asks: ScoredAsks) -> None:
    """Fills in the asks that are worth making. The workspace must list the `shared` features of all asks."""
    sum_shared_features(weights, workspace, shared)
    # With the sea empty, a sure miss changes nothing and could be repeated for ever. With open hands, passing a
    # hit over hides nothing, though the network has learnt that it does.
    may_miss = view.sea > 0 and not (view.open_hands and sure_ranks(view) != 0)
    count = 0
    for rank in range(LOWEST_RANK, HIGHEST_RANK + 1):
        if view.count(rank) == 0:
            continue
        whereabouts = whereabouts_of(view, rank)
        for opponent in range(1, view.players):
            chance = hit_chance(view, opponent, rank, whereabouts)
            if chance > 0 or may_miss:
                listed = list_ask_features(view, workspace.features, shared, opponent, rank, whereabouts, chance)
                asks.scores[count] = _SURE_HIT_SCORE * chance + evaluate_move(weights, workspace, shared, listed)
                asks.moves[count] = ask(opponent, rank)
                count += 1
    asks.count = count


@inline
def best_of(asks: ScoredAsks) -> int:
    """Returns the place of the first ask with the highest score."""
    best = 0
    for place in range(asks.count):
        best = place if asks.scores[place] > asks.scores[best] else best
    return best


EXPERT = expert_builtin(expert, Path(__file__).with_name("expert.npz"), ROWS, cost=20)
