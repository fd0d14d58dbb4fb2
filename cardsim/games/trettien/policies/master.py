"""The policy `master`. `master_features` has what it notices, and `master_training` has how it learns.

An option is a number for one of its choices. On a turn it is twice the number of the exchange, plus 1 for a knock.
As dealer it is 0 to keep and 1 to go blind.
"""

from pathlib import Path

from cardsim.compiled.datatypes import Address, Shorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.state import scratch_state
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.policies.expert import is_legal, move_for
from cardsim.games.trettien.policies.expert_outcomes import EXCHANGES
from cardsim.games.trettien.policies.expert_survey import SURVEY
from cardsim.games.trettien.policies.master_features import (
    ROWS,
    Surveys,
    fill_in_surveys,
    list_choice_features,
    list_move_features,
    list_shared_features,
)
from cardsim.games.trettien.policies.master_survey import MASTER_SURVEY
from cardsim.games.trettien.policies.routine import routine_move
from cardsim.games.trettien.view import BLIND, KEEP, View
from cardsim.learning.choosing import SCORED_MOVES, ScoredMoves, add_scored, draw_by_scores
from cardsim.learning.master import master_builtin
from cardsim.learning.network import sum_shared_features
from cardsim.learning.wide_network import WIDE_WORKSPACE, WideWorkspace, score_move

# Waiting costs nothing, so it could wait for ever. The description quotes this number.
_PATIENCE = 12


@inline
def master(view: View, temperature: float, weights: Address) -> int:
    """Scores every legal move with a wider network than the expert's, and draws lots among those that are nearly best.

    It also minds the house rules, and how each opponent played in the rounds whose hands were shown. So it can use
    the weaknesses of simple players, and play safe against others. It plays as threshold:knock=24 when it can make 31,
    and after twelve circuits. On the scale of `temperature`, a won round scores 2 more than a lost one.
    """
    if is_routine(view):
        return routine_move(view)
    surveys = Surveys(scratch_state(SURVEY), scratch_state(MASTER_SURVEY))
    workspace: WideWorkspace = scratch_state(WIDE_WORKSPACE)
    options: ScoredMoves = scratch_state(SCORED_MOVES)
    score_options(view._seen, view._lane, weights, surveys, workspace, options)
    return move_of(view, draw_by_scores(options, temperature, view.random()))


@inline
def is_routine(view: View) -> bool:
    return view._best_half_points >= THIRTY_ONE or view.circuit > _PATIENCE


@kernel
def score_options(
    seen: Seen, lane: int, weights: Address, surveys: Surveys, workspace: WideWorkspace, options: ScoredMoves
) -> int:
    """Fills in the surveys and the options. Returns the number of shared features, which the workspace then lists."""
    view = View(seen, lane)
    fill_in_surveys(view, surveys)
    shared = list_shared_features(view, surveys, workspace.features)
    sum_shared_features(weights, workspace, shared)
    options.count = 0
    for option in range(2 if view.must_choose else 2 * EXCHANGES):
        if view.must_choose or _is_worth_scoring(view, surveys, option):
            count = list_option_features(view, surveys, workspace.features, shared, option)
            add_scored(options, option, score_move(weights, workspace, shared, count))
    return shared


@inline
def _is_worth_scoring(view: View, surveys: Surveys, option: int) -> bool:
    """On the very last turn of a round, only the highest hand is."""
    exchange = option // 2
    highest = max(view._best_half_points, view._half_points if view.can_pass else 0)
    if view.knocker == 1 and surveys.basic.outcomes.value[exchange] < highest:
        return False
    return is_legal(view, exchange, option % 2 == 1)


@inline
def list_option_features(view: View, surveys: Surveys, features: Shorts, count: int, option: int) -> int:
    """Lists an option's features behind the `count` that are listed, and returns the new count."""
    if view.must_choose:
        return list_choice_features(view, surveys, features, count, option == 1)
    return list_move_features(view, surveys, features, count, option // 2, option % 2 == 1)


@inline
def move_of(view: View, option: int) -> int:
    if view.must_choose:
        return BLIND if option == 1 else KEEP
    return move_for(view, option // 2, option % 2 == 1)


SHIPPED_WEIGHTS = Path(__file__).with_name("master.npz")
MASTER = master_builtin(master, SHIPPED_WEIGHTS, ROWS, temperature=0.005, cost=70, reads_track_records=True)
