"""Trettien's part in training its expert and its master. `thirty_one.training` has how they learn."""

from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import below
from cardsim.core.training import Recipe, Shape, TrainingBatch
from cardsim.games.thirty_one.training import (
    Experience,
    Pending,
    explores,
    learn_as_expert,
    pending_of,
    training_by_rounds,
)
from cardsim.games.trettien.engine.driver import ENGINE
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.networks import expert, master
from cardsim.games.trettien.tactics import EXCHANGE_COUNT, is_routine, routine_move
from cardsim.games.trettien.view import View
from cardsim.learning.learner import learn_target
from cardsim.learning.network import EXPERT_WIDTH, MASTER_WIDTH
from cardsim.learning.scoring import Workspace, best_of, copy_features, draw_by_scores, move_at

_RIVAL_KNOCKS = (17, 19, 21, 24, 24, 25, 25, 25, 26, 27, 28, 29, 31)
_EXPERT_RECIPE = Recipe(
    expert.SHIPPED_WEIGHTS,
    Shape(expert.ROWS, EXPERT_WIDTH),
    episode_name="rounds",
    episodes=150_000_000,
    rivals=(*(f"threshold:knock={knock}" for knock in _RIVAL_KNOCKS), "random"),
)

# An exploring move is drawn by lot, and made if it is legal. A knock has this many lots, where any other move has one.
_KNOCK_LOTS = 3


@kernel
def _choose_as_expert(seen: Seen, lane: int, workspace: Workspace, experience: Experience, batch: TrainingBatch) -> int:
    """Returns the best move, or now and then another. The learner's last position learns from the best one's score."""
    view = View(seen, lane)
    if is_routine(view):
        return routine_move(view)
    expert.score_moves(view, workspace, batch.playing_weights, True)
    place = best_of(workspace)
    pending = pending_of(view, experience)
    learn_as_expert(pending, workspace.scores[place], batch)

    if explores(view, batch):
        lot = below(view._random_bits(), EXCHANGE_COUNT + _KNOCK_LOTS)
        move = 2 * lot if lot < EXCHANGE_COUNT else expert.PLAIN_KNOCK
        for other in range(workspace.count):
            place = other if move_at(workspace, other) == move else place
    pending.feature_count = copy_features(workspace, place, pending.features)
    return expert.numbered_move(view, move_at(workspace, place))


# The master

_PLAIN_RIVALS = (
    *(f"threshold:knock={knock}" for knock in (19, 21, 25, 25, 25, 27, 29)),
    "threshold:knock=24,swaps=patient",
)
_OTHER_RIVALS = (*["expert"] * 6, "thumb", "child")
_MASTER_RECIPE = Recipe(
    master.SHIPPED_WEIGHTS,
    Shape(master.ROWS, MASTER_WIDTH),
    episode_name="rounds",
    episodes=80_000_000,
    rivals=(*_PLAIN_RIVALS, *_OTHER_RIVALS),
    self_play=0.35,
    other_rules=(
        "knock_from=first_turn",
        "knock_from=second_circuit",
        "lives=1",
        "lives=7",
        "deck=36",
        "three_of_a_kind=30,ranked_triples=true",
        "three_of_a_kind=none",
        "three_aces=fire",
        "thirty_one_costs=lowest",
        "knock_after_swap=true",
        "knock_after_swap=true",
        "knocker_penalty=2",
        "knocker_tie=safe",
        "passing=false",
        "dealer_choice=true",
        "short_stock=showdown,ranked_triples=true",
        "max_circuits=1",
        "max_circuits=3",
        "dealer_choice=true,three_aces=fire,thirty_one_costs=lowest",
    ),
    challenger_episodes=4_000_000,
)

_LEARNING_RATE = 0.15
_SITTING = (3, 11)  # rounds
# The learner draws its moves by the softmax. The temperature falls with the learning rate, down to the lowest.
_HIGHEST_TEMPERATURE = 0.06
_LOWEST_TEMPERATURE = 0.02


@kernel
def _choose_as_master(seen: Seen, lane: int, workspace: Workspace, experience: Experience, batch: TrainingBatch) -> int:
    """Draws a move. The learner's last position learns from the score of the best one."""
    view = View(seen, lane)
    if master.is_routine(view):
        return routine_move(view)
    master.score_moves(view, workspace, batch.playing_weights)
    pending = pending_of(view, experience)
    _learn_as_master(pending, workspace.scores[best_of(workspace)], batch)

    temperature = _LOWEST_TEMPERATURE + (_HIGHEST_TEMPERATURE - _LOWEST_TEMPERATURE) * batch.learning_rate_scale
    place = draw_by_scores(workspace, temperature, view.random())
    pending.feature_count = copy_features(workspace, place, pending.features)
    return master.numbered_move(view, move_at(workspace, place))


@inline
def _learn_as_master(pending: Pending, target: float, batch: TrainingBatch) -> None:
    if pending.feature_count > 0:
        share = _LEARNING_RATE * batch.learning_rate_scale
        learn_target(batch.weights, batch.visits, pending.features, pending.feature_count, target, share)
        pending.feature_count = 0


TRAININGS = {
    "expert": training_by_rounds(_EXPERT_RECIPE, ENGINE, _choose_as_expert, learn_as_expert),
    "master": training_by_rounds(_MASTER_RECIPE, ENGINE, _choose_as_master, _learn_as_master, _SITTING),
}
