"""Scat's part in training its expert. `thirty_one.training` has how it learns.

The position after choosing to draw is scored like any other. It learns from the score of the discard that follows.
"""

from cardsim.compiled.jit import kernel
from cardsim.compiled.rng import below
from cardsim.core.training import Recipe, Shape, TrainingBatch
from cardsim.games.scat.engine.driver import ENGINE
from cardsim.games.scat.engine.state import Seen
from cardsim.games.scat.networks.expert import ROWS, SHIPPED_WEIGHTS, score_choices
from cardsim.games.scat.tactics import chosen_move, is_routine, routine_move
from cardsim.games.scat.view import View
from cardsim.games.thirty_one.training import Experience, explores, learn_as_expert, pending_of, training_by_rounds
from cardsim.learning.network import EXPERT_WIDTH
from cardsim.learning.scoring import Workspace, best_of, copy_features

# Each pair is a hand to knock at, and a gain to take the discard for. Half the rivals play by the defaults.
_USUAL_RIVALS = [(25, 4)] * 8
_OTHER_RIVALS = [(17, 4), (19, 3), (21, 4), (22, 2), (25, 2), (27, 3), (29, 5)]
_THRESHOLDS = [f"threshold:knock={knock},gain={gain}" for knock, gain in _USUAL_RIVALS + _OTHER_RIVALS]
_RECIPE = Recipe(
    SHIPPED_WEIGHTS,
    Shape(ROWS, EXPERT_WIDTH),
    episode_name="rounds",
    episodes=100_000_000,
    rivals=(*_THRESHOLDS, "random"),
    challenger_episodes=8_000_000,
)


@kernel
def _choose_move(seen: Seen, lane: int, workspace: Workspace, experience: Experience, batch: TrainingBatch) -> int:
    """Returns the best move, or now and then another. The learner's last position learns from the best one's score."""
    view = View(seen, lane)
    if is_routine(view):
        return routine_move(view)
    score_choices(view, workspace, batch.playing_weights)
    choice = best_of(workspace)
    pending = pending_of(view, experience)
    learn_as_expert(pending, workspace.scores[choice], batch)

    if explores(view, batch):
        choice = below(view._random_bits(), workspace.count)
    pending.feature_count = copy_features(workspace, choice, pending.features)
    return chosen_move(view, choice)


TRAININGS = {"expert": training_by_rounds(_RECIPE, ENGINE, _choose_move, learn_as_expert)}
