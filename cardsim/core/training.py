"""The contract of a game's part in training: what its expert or its master learns from.

`cardsim.learning.trainer` plays the episodes, in the same way for every game.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.compiled.datatypes import Address, Key, Longs
from cardsim.compiled.state import State
from cardsim.core.game import Game, Rules
from cardsim.core.view import BaseSeen


class Shape(NamedTuple):
    """The size of a network's weights."""

    rows: int
    width: int


class Recipe(NamedTuple):
    """How a policy's shipped weights were trained."""

    shipped_weights: Path
    shape: Shape
    episode_name: str  # in the plural, such as "rounds"
    episodes: int
    rivals: Sequence[str]  # the usual opponents. One that is named twice is met twice as often.
    self_play: float = 0.2  # the share of games in which the learner has every seat
    other_rules: Sequence[str] = ()  # the house rules that it also trains under, as users type them
    challenger_episodes: int = 0  # what `exploit` trains these weights for, against a fast policy


class TrainingBatch(NamedTuple):
    """The settings for some thousands of episodes."""

    learning_rate_scale: float  # falls from 1 at the start to nearly 0 at the end
    self_play: float  # the share of games in which the learner has every seat
    weights: Address
    playing_weights: Address  # their playing copy, as they stood before the batch
    visits: Address  # the steps that each row of a master's network has had
    critic: Address  # a second network of the same size, for a game that needs one
    critic_visits: Address
    rival_calls: Longs  # as `ask_policies` takes them. The learner is the entrant after the rivals.


class TrainingLanes(NamedTuple):
    """Lanes to train in, with the key of the episodes that they play."""

    hidden: State
    seen: BaseSeen
    experience: object  # a named tuple of the arrays that keep the learner's moves until it can learn from them
    key: Key


class Training(NamedTuple):
    """How one of a game's policies is trained. Compiled code calls the last three functions."""

    recipe: Recipe
    # (rules, players, key) returns one or more sets of lanes, among which a batch's episodes are shared equally.
    # The episodes are those of games that start with so many players, or with any number if that is None.
    new_lanes: Callable[[Rules, int | None, Key], list[TrainingLanes]]
    # (hidden, seen, experience, batch, key) seats the learner and its rivals in every lane, and deals.
    start_episodes: Callable[[Any, Any, Any, TrainingBatch, Key], None]
    # (seen, lane, workspace, experience, batch) returns the learner's move in one lane, and remembers it.
    choose_move: Callable[[Any, int, Any, Any, TrainingBatch], int]
    # (hidden, seen, experience, batch) moves the weights by the outcome, once every lane's episode is over.
    learn: Callable[[Any, Any, Any, TrainingBatch], None]


def training_of(game: Game, policy: str) -> Training:
    return game.part("networks.training:TRAININGS", "training")[policy]
