"""Trains a network, for any game: sets the learning rate, picks the house rules and plays the episodes.

What the network learns from an episode is the game's own part. See `cardsim.core.training`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import count

import numpy as np

from cardsim.compiled.datatypes import Bytes, Doubles, Floats, Key
from cardsim.compiled.jit import inline, kernel_for
from cardsim.compiled.lanes import lanes_where
from cardsim.compiled.rng import below, child, draw_below, root_key, uniform
from cardsim.compiled.state import State, scratch_state
from cardsim.core.batch import turns_of
from cardsim.core.calls import ask_policies
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Policy
from cardsim.core.training import Training, TrainingBatch, training_of
from cardsim.core.view import BaseSeen
from cardsim.learning.learner import Learner
from cardsim.learning.network import playing_copy
from cardsim.learning.scoring import WORKSPACE, Workspace, start_turn
from cardsim.learning.weights import aligned_copy, fresh_weights
from cardsim.text.parsing import read_settings

# Between batches the learning rate falls, progress is shown, and Ctrl-C is heard.
_EPISODES_PER_BATCH = 6400
# Weights that are good already are only polished.
_POLISHING_SCALE = 0.3

# Where a recipe has other house rules, a batch has one with this chance. After each, another has the same chance.
_OTHER_RULES_SHARE = 0.4
_MIXED_SHARE = 0.25  # of the games: those in which the learner meets a mixture of players

_EpisodeKernel = Callable[[State, BaseSeen, object, TrainingBatch, Doubles, Key, int], bool]


@dataclass(frozen=True, kw_only=True)
class TrainingPlan:
    """All that decides the weights. Training uses one thread, so that nothing else does."""

    game: Game
    policy: str  # one of the game's `trained_policies`
    rules: Rules
    rivals: Sequence[Policy]
    episodes: int
    seed: int
    start: Floats | None = None
    self_play: float = 0.0
    other_rules: Sequence[str] = ()
    players: int | None = None  # at the start of a game, or None for all table sizes

    @property
    def training(self) -> Training:
        return training_of(self.game, self.policy)

    def new_learner(self) -> Learner:
        shape = self.training.recipe.shape
        weights = fresh_weights(shape, self.seed) if self.start is None else aligned_copy(self.start)
        return Learner(weights, critic=fresh_weights(shape, self.seed + 1), visits=np.zeros((2, shape.rows)))

    def describe(self) -> str:
        """Returns what a file of weights says about where it came from."""
        episodes = f"{self.episodes} {self.training.recipe.episode_name}"
        return f"{self.game.name}, {self.game.describe_rules(self.rules)}, {episodes}, seed {self.seed}"


def train(plan: TrainingPlan, learner: Learner, after_batch: Callable[[Learner], None]) -> Floats:
    """Trains a learner on the episodes that it has left, and returns its weights. Any bots must have been checked."""
    policies = CompiledPolicies(plan.game, plan.rules, plan.rivals)
    while learner.episodes_done < plan.episodes:
        size = min(_EPISODES_PER_BATCH, plan.episodes - learner.episodes_done)
        rules = _rules_for_batch(plan, learner.episodes_done)
        rivals = policies if rules == plan.rules else CompiledPolicies(plan.game, rules, plan.rivals)
        rivals.retrying_in_python(partial(_train_batch, plan, learner, rivals, size))
        learner.episodes_done += size
        after_batch(learner)

    weights = aligned_copy(learner.weights)
    if plan.start is None:
        # Features that never came up say nothing, and zeros pack well.
        never_changed = (weights == plan.new_learner().weights).all(axis=1)
        weights[never_changed] = 0
    return weights


def _rules_for_batch(plan: TrainingPlan, episodes_done: int) -> Rules:
    key = root_key(plan.seed, f"training rules/{episodes_done}")
    lots = (uniform(child(key, number)) for number in count())
    settings: dict[str, object] = dict(plan.rules)
    while plan.other_rules and next(lots) < _OTHER_RULES_SHARE:
        change = plan.other_rules[int(next(lots) * len(plan.other_rules))]
        settings.update(read_settings(change, "house rule"))
    return plan.game.read_rules(settings)


def _decay(share_left: float) -> float:
    """Returns the learning rate's scale, which falls from 1 to 0.01 as the training goes on."""
    return 0.01 + 0.99 * share_left * share_left


def _train_batch(plan: TrainingPlan, learner: Learner, rivals: CompiledPolicies, episodes: int) -> None:
    """Trains on about so many episodes. Each set of lanes is filled a whole number of times, and at least once."""
    key = root_key(plan.seed, f"training/{learner.episodes_done}")
    all_lanes = plan.training.new_lanes(rivals.rules, plan.players, key)
    width = len(all_lanes[0].seen.entrant)
    fills = max(episodes // len(all_lanes) // width, 1)
    memory = rivals.new_memory(width, plan.game.players[-1])
    first_scale = 1.0 if plan.start is None else _POLISHING_SCALE
    playing_weights = playing_copy(learner.weights)
    batch = TrainingBatch(
        learning_rate_scale=first_scale * _decay(1 - learner.episodes_done / plan.episodes),
        self_play=plan.self_play,
        weights=learner.weights.ctypes.data,
        playing_weights=playing_weights.ctypes.data,
        visits=learner.visits[0].ctypes.data,
        critic=learner.critic.ctypes.data,
        critic_visits=learner.visits[1].ctypes.data,
        rival_calls=rivals.calls,
    )
    play_episodes = _episode_kernel(plan.game, plan.policy)
    for lanes in all_lanes:
        lanes.seen.memory = memory.address
        if not play_episodes(lanes.hidden, lanes.seen, lanes.experience, batch, memory.slots, lanes.key, fills):
            raise rivals.look_into_fault(lanes.seen)


@cache
def _episode_kernel(game: Game, policy: str) -> _EpisodeKernel:
    turns = turns_of(game)
    _, _, start_episodes, choose_move, learn = training_of(game, policy)

    @kernel_for(f"{game.name}_{policy}")
    def play_episodes(
        hidden: State, seen: BaseSeen, experience: object, batch: TrainingBatch, memory: Doubles, key: Key, fills: int
    ) -> bool:
        """Plays and learns from an episode in every lane, `fills` times. Returns False at an illegal move."""
        workspace: Workspace = scratch_state(WORKSPACE)
        for fill in range(fills):
            for slot in range(len(memory)):
                memory[slot] = 0
            start_episodes(hidden, seen, experience, batch, child(key, fill))
            while turns.any_playing(hidden):
                turns.open_turn(hidden, seen)
                ask_policies(seen, batch.rival_calls)
                start_turn(workspace)
                for lane in lanes_where(seen.entrant, len(batch.rival_calls)):
                    seen.move[lane] = choose_move(seen, lane, workspace, experience, batch)
                if not turns.play_moves(hidden, seen):
                    return False
            learn(hidden, seen, experience, batch)
        return True

    return play_episodes


@inline
def seat_learner_and_rivals(entrants: Bytes, players: int, lane: int, batch: TrainingBatch, key: Key) -> None:
    """Fills one lane of `entrants`, which has a row per offset.

    The learner gets one offset for sure. The others go all to the learner, or all to one rival, or to a mixture.
    """
    rivals = len(batch.rival_calls)
    learner = rivals  # its number as an entrant comes after theirs
    kind_of_game = uniform(child(key, 0))
    one_rival, spare_bits = draw_below(child(key, 1), rivals)
    # In a mixture the learner has this many lots, where each rival has one.
    learner_lots = int(batch.self_play * 2 * rivals)

    for offset in range(players):
        if kind_of_game < batch.self_play:
            entrants[offset, lane] = learner
        elif kind_of_game > 1 - _MIXED_SHARE:
            lot = below(child(key, 2 + offset), rivals + learner_lots)
            entrants[offset, lane] = lot if lot < rivals else learner
        else:
            entrants[offset, lane] = one_rival
    entrants[below(spare_bits, players), lane] = learner
