"""Training an expert: the schedule and the company. What it learns from is each game's own `training`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.compiled.jit import inline
from cardsim.compiled.rng import below, child, root_key, uniform
from cardsim.compiled.words import Array
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Crew, Policy, PolicyReader
from cardsim.errors import InputError
from cardsim.learning.weights import SHIPPED, aligned, fresh_weights, save_weights
from cardsim.text.parsing import read_count, read_seed

_LESSON = 6400  # episodes between looks at the clock and at Ctrl-C
_SELF_PLAY = 0.2
_MAX_LANES = 128
_MAX_RIVALS = 32


class Lesson(NamedTuple):
    key: int
    episodes: int
    zeal: float  # scales the steps, from 1 at the start to nearly 0 at the end
    self_play: float  # the share of tables where the learner has every seat
    weights: int  # addresses
    critic: int
    memory: int
    calls: Any  # the rivals'; the learner is the entrant after them


@inline
def seat_rivals(entrants: Array, players: int, lane: int, lesson: Lesson, key: int) -> None:
    """Fills a table: all learners, or one learner among like rivals, or one among a mixture."""
    learner, kind = len(lesson.calls), uniform(child(key, 0))
    rival, rest = below(child(key, 1), learner)
    for position in range(players):
        mixed = below(child(key, 2 + position), learner + int(lesson.self_play * 2 * learner))[0]
        entrants[position, lane] = learner if kind < lesson.self_play else min(mixed, learner) if kind > 0.75 else rival
    entrants[below(rest, players)[0], lane] = learner


def train(
    game: Game,
    rules: Rules,
    rivals: Sequence[Policy],
    *,
    episodes: int,
    seed: int,
    start: Array | None = None,
    self_play: bool = True,
    progress: Callable[[int, int], None] | None = None,
) -> Array:
    """Trained weights. One thread, and nothing but the seed, decides them."""
    training, crew = game.part("training"), Crew(game, rules, rivals)
    first = fresh_weights(training.ROWS, seed) if start is None else start
    weights, critic = aligned(first), fresh_weights(training.ROWS, seed + 1)
    # Weights that are good already are only polished.
    zeal = 1.0 if start is None else 0.3
    for done in range(0, episodes, _LESSON):
        left, memory = 1 - done / episodes, crew.memory(_MAX_LANES, game.players[-1])
        addresses = (weights.ctypes.data, critic.ctypes.data, memory.ctypes.data)
        pace = zeal * (0.01 + 0.99 * left * left)
        share = _SELF_PLAY if self_play else 0.0
        size = min(_LESSON, episodes - done)
        try:
            training.practise(
                rules, Lesson(root_key(seed, f"training/{done}"), size, pace, share, *addresses, crew.calls)
            )
        except ValueError:
            raise crew.unrepeatable_fault() from None
        if progress:
            progress(done + size, episodes)
    if start is None:
        weights[(weights == first).all(axis=1)] = 0  # features that never came up say nothing, and pack well
    return weights


def train_to_file(
    game: Game,
    rules: Rules,
    path: Path,
    episodes: object,
    against: Sequence[str] | None,
    start: str | None,
    seed: object,
    progress: Callable[[int, int], None] | None,
) -> None:
    training, read = game.part("training"), PolicyReader(game)
    game.check(rules, game.players[0])
    count, number = (
        read_count(training.EPISODES if episodes is None else episodes, f"The number of {training.UNIT}", 10**10),
        read_seed(seed),
    )
    rivals = [read(rival) for rival in ([against] if isinstance(against, str) else against or training.RIVALS)]
    if len(rivals) > _MAX_RIVALS:
        raise InputError(f"Train against at most {_MAX_RIVALS} policies, not {len(rivals)}.")
    expert = read("expert").varied({"weights": start or SHIPPED})
    first = None if start is None else expert.family.arguments(expert.settings, rules)[-1]
    weights = train(
        game,
        rules,
        rivals,
        episodes=count,
        seed=number,
        start=first,
        self_play=not against,
        progress=progress,
    )
    save_weights(path, weights, f"{game.name}, {game.describe(rules)}, {count} {training.UNIT}, seed {number}")
