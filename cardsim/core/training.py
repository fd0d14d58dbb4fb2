"""The contract of a game's part in training: what its expert or its master learns from.

`cardsim.learning.trainer` plays the episodes, in the same way for every game.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from cardsim.compiled.datatypes import Address, Key, Longs
from cardsim.compiled.state import State
from cardsim.core.game import Game, Rules
from cardsim.core.view import BaseSeen

HiddenT = TypeVar("HiddenT", bound=State)
SeenT = TypeVar("SeenT", bound=BaseSeen)
# A named tuple of the arrays in which the game keeps the learner's moves until it can learn from them.
ExperienceT = TypeVar("ExperienceT")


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
    has_playing_copy: bool = False  # see `cardsim.learning.wide_network`
    challenger_episodes: int = 0  # what `exploit` trains these weights for, against a fast policy


class TrainingBatch(NamedTuple):
    """The settings for some thousands of episodes."""

    learning_rate_scale: float  # falls from 1 at the start to nearly 0 at the end
    self_play: float  # the share of games in which the learner has every seat
    weights: Address
    playing_weights: Address  # as they stood before the batch, where the recipe has a playing copy
    visits: Address  # the steps that each row of a wide network has had
    critic: Address  # a second network of the same size, for a game that needs one
    critic_visits: Address
    rival_calls: Longs  # as `ask_policies` takes them. The learner is the entrant after the rivals.


class TrainingLanes(NamedTuple, Generic[HiddenT, SeenT, ExperienceT]):
    """Lanes to train in, with the key of the episodes that they play."""

    hidden: HiddenT
    seen: SeenT
    experience: ExperienceT
    key: Key


class Training(Protocol[HiddenT, SeenT, ExperienceT]):
    """The module that trains one of a game's policies."""

    RECIPE: Recipe

    def new_lanes(
        self, rules: Rules, players: int | None, key: Key
    ) -> list[TrainingLanes[HiddenT, SeenT, ExperienceT]]:
        """Returns one or more sets of lanes. A batch's episodes are shared equally among them.

        The episodes are those of games that start with so many players, or with any number if that is None.
        """

    # Compiled code calls the next three.

    def start_episodes(
        self, hidden: HiddenT, seen: SeenT, experience: ExperienceT, batch: TrainingBatch, key: Key
    ) -> None:
        """Seats the learner and its rivals in every lane, and deals."""

    def choose_move(self, seen: SeenT, lane: int, experience: ExperienceT, batch: TrainingBatch) -> int:
        """Returns the learner's move in one lane, and remembers it."""

    def learn(self, hidden: HiddenT, seen: SeenT, experience: ExperienceT, batch: TrainingBatch) -> None:
        """Moves the weights by the outcome, once every lane's episode is over."""


AnyTraining = Training[Any, Any, Any]


def training_of(game: Game, policy: str) -> AnyTraining:
    return game.part(f"policies.{policy}_training", "training")
