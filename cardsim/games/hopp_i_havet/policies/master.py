"""The policy `master`. `master_features` has what it notices, and `master_training` has how it learns."""

from pathlib import Path

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.state import scratch_state
from cardsim.games.hopp_i_havet.engine.state import Seen
from cardsim.games.hopp_i_havet.policies.expert import SURE_HIT_SCORE
from cardsim.games.hopp_i_havet.policies.hit_chances import hit_chance, whereabouts_of
from cardsim.games.hopp_i_havet.policies.master_features import ROWS, list_ask_features, list_shared_features
from cardsim.games.hopp_i_havet.policies.master_survey import MASTER_SURVEY, MasterSurvey, survey_asks, survey_rank
from cardsim.games.hopp_i_havet.view import HIGHEST_RANK, LOWEST_RANK, View, ask
from cardsim.learning.choosing import SCORED_MOVES, ScoredMoves, add_scored, draw_by_scores
from cardsim.learning.master import master_builtin
from cardsim.learning.network import sum_shared_features
from cardsim.learning.wide_network import WIDE_WORKSPACE, WideWorkspace, score_move


@inline
def master(view: View, temperature: float, weights: Address) -> int:
    """Scores each ask as expert does, with a wider network, and takes the best.

    It also minds the house rules, and which sure hits an opponent would have taken if they could.
    It makes no ask that is sure to miss once the sea is empty.
    """
    survey: MasterSurvey = scratch_state(MASTER_SURVEY)
    workspace: WideWorkspace = scratch_state(WIDE_WORKSPACE)
    asks: ScoredMoves = scratch_state(SCORED_MOVES)
    score_asks(view._seen, view._lane, weights, survey, workspace, asks)
    return draw_by_scores(asks, temperature, view.random())


@kernel
def score_asks(
    seen: Seen, lane: int, weights: Address, survey: MasterSurvey, workspace: WideWorkspace, asks: ScoredMoves
) -> int:
    """Fills in the asks that are worth making. Returns the number of shared features, which the workspace lists."""
    view = View(seen, lane)
    survey_asks(view, survey)
    shared = list_shared_features(view, survey, workspace.features)
    sum_shared_features(weights, workspace, shared)
    asks.count = 0
    for rank in range(LOWEST_RANK, HIGHEST_RANK + 1):
        if view.count(rank) == 0:
            continue
        whereabouts = whereabouts_of(view, rank)
        survey_rank(view, survey, rank, whereabouts)
        for opponent in range(1, view.players):
            # With the sea empty, a sure miss changes nothing and could be repeated for ever.
            if view.sea > 0 or hit_chance(view, opponent, rank, whereabouts) > 0:
                listed = list_ask_features(view, survey, workspace.features, shared, opponent, rank, whereabouts)
                score = SURE_HIT_SCORE * survey.chance[opponent] + score_move(weights, workspace, shared, listed)
                add_scored(asks, ask(opponent, rank), score)
    return shared


SHIPPED_WEIGHTS = Path(__file__).with_name("master.npz")
MASTER = master_builtin(master, SHIPPED_WEIGHTS, ROWS, temperature=0, cost=35)
