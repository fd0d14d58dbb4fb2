"""Trains an expert's network, for any game: sets the learning rate and plays the episodes.

What the network learns from an episode is the game's own part. See `cardsim.core.training`.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial

from cardsim.bots.checking import check_bots, unrepeatable_bots
from cardsim.compiled.calls import ask_policies
from cardsim.compiled.datatypes import Doubles, Floats, Key
from cardsim.compiled.jit import kernel_for
from cardsim.compiled.lanes import lanes_where
from cardsim.compiled.rng import child, root_key
from cardsim.compiled.state import State
from cardsim.compiled.views import BaseSeen
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Policy
from cardsim.core.training import TrainingBatch
from cardsim.learning.opponents import learner_entrant
from cardsim.learning.weights import aligned_copy, fresh_weights
from cardsim.text.log import note
from cardsim.text.wording import unrepeatable_warning

# Between batches the learning rate falls, progress is shown, and Ctrl-C is heard.
_EPISODES_PER_BATCH = 6400
_SELF_PLAY_SHARE = 0.2
# Weights that are good already are only polished.
_POLISHING_SCALE = 0.3

_EpisodeKernel = Callable[[State, BaseSeen, object, TrainingBatch, Doubles, Key, int], bool]


def train(
    game: Game,
    rules: Rules,
    rivals: Sequence[Policy],
    *,
    episodes: int,
    seed: int,
    start: Floats | None = None,
    self_play: bool = True,
    progress: Callable[[int, int], None] | None = None,
) -> Floats:
    """Returns trained weights. It uses one thread, so that nothing but the seed decides them."""
    rows = game.load_training().ROWS
    policies = CompiledPolicies(game, rules, rivals)
    check_bots(policies, players=game.players[0])  # which all house rules allow
    if unrepeatable := unrepeatable_bots([policies]):
        note(unrepeatable_warning(unrepeatable))
    first_weights = fresh_weights(rows, seed) if start is None else start
    weights = aligned_copy(first_weights)
    critic = fresh_weights(rows, seed + 1)
    first_scale = 1.0 if start is None else _POLISHING_SCALE

    for done in range(0, episodes, _EPISODES_PER_BATCH):
        batch_with = partial(
            TrainingBatch,
            learning_rate_scale=first_scale * _decay(1 - done / episodes),
            self_play=_SELF_PLAY_SHARE if self_play else 0.0,
            weights=weights.ctypes.data,
            critic=critic.ctypes.data,
        )
        size = min(_EPISODES_PER_BATCH, episodes - done)
        key = root_key(seed, f"training/{done}")
        policies.retrying_in_python(partial(_train_batch, game, rules, policies, batch_with, size, key))
        if progress:
            progress(done + size, episodes)

    if start is None:
        # Features that never came up say nothing, and zeros pack well.
        never_changed = (weights == first_weights).all(axis=1)
        weights[never_changed] = 0
    return weights


def _decay(share_left: float) -> float:
    """Returns the learning rate's scale, which falls from 1 to 0.01 as the training goes on."""
    return 0.01 + 0.99 * share_left * share_left


def _train_batch(
    game: Game,
    rules: Rules,
    rivals: CompiledPolicies,
    batch_with: Callable[..., TrainingBatch],
    episodes: int,
    key: Key,
) -> None:
    """Trains on about so many episodes. Each set of lanes is filled a whole number of times, and at least once."""
    all_lanes = game.load_training().new_lanes(rules, key)
    width = len(all_lanes[0].seen.entrant)
    fills = max(episodes // len(all_lanes) // width, 1)
    memory = rivals.new_memory(width, game.players[-1])
    batch = batch_with(rival_calls=rivals.calls)  # which change when a bot goes over to plain Python
    for lanes in all_lanes:
        lanes.seen.memory = memory.address
        if not _episode_kernel(game)(lanes.hidden, lanes.seen, lanes.experience, batch, memory.slots, lanes.key, fills):
            raise rivals.look_into_fault(lanes.seen)


@cache
def _episode_kernel(game: Game) -> _EpisodeKernel:
    turns = game.load_turns()
    training = game.load_training()

    @kernel_for(game.name)
    def play_episodes(
        hidden: State, seen: BaseSeen, experience: object, batch: TrainingBatch, memory: Doubles, key: Key, fills: int
    ) -> bool:
        """Plays and learns from an episode in every lane, `fills` times. Returns False at an illegal move."""
        for fill in range(fills):
            for slot in range(len(memory)):
                memory[slot] = 0
            training.start_episodes(hidden, seen, experience, batch, child(key, fill))
            while turns.any_playing(hidden):
                turns.open_turn(hidden, seen)
                ask_policies(seen, batch.rival_calls)
                for lane in lanes_where(seen.entrant, learner_entrant(batch)):
                    seen.move[lane] = training.choose_move(seen, lane, experience, batch)
                if not turns.play_moves(hidden, seen):
                    return False
            training.learn(hidden, seen, experience, batch)
        return True

    return play_episodes
