"""The contract of a game's part in training: what its expert learns from.

`cardsim.learning.trainer` plays the episodes, in the same way for every game.
"""

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from cardsim.compiled.datatypes import Address, Key, Longs
from cardsim.compiled.state import State
from cardsim.compiled.views import BaseSeen
from cardsim.core.game import Rules

HiddenT = TypeVar("HiddenT", bound=State)
SeenT = TypeVar("SeenT", bound=BaseSeen)
# A named tuple of the arrays in which the game keeps the learner's moves until it can learn from them.
ExperienceT = TypeVar("ExperienceT")


class TrainingBatch(NamedTuple):
    """The settings for some thousands of episodes."""

    learning_rate_scale: float  # falls from 1 at the start to nearly 0 at the end
    self_play: float  # the share of games in which the learner has every seat
    weights: Address
    critic: Address  # a second network of the same size, for a game that needs one
    rival_calls: Longs  # as `ask_policies` takes them. The learner is the entrant after the rivals.


class TrainingLanes(NamedTuple, Generic[HiddenT, SeenT, ExperienceT]):
    """Lanes to train in, with the key of the episodes that they play."""

    hidden: HiddenT
    seen: SeenT
    experience: ExperienceT
    key: Key


class Training(Protocol[HiddenT, SeenT, ExperienceT]):
    """The module that trains a game's expert."""

    ROWS: int  # of the network's weights
    EPISODE_NAME: str  # in the plural, such as "rounds"
    SHIPPED_EPISODES: int  # that the shipped weights were trained on
    RIVALS: Sequence[str]  # the usual opponents. One that is named twice is met twice as often.

    def new_lanes(self, rules: Rules, key: Key) -> list[TrainingLanes[HiddenT, SeenT, ExperienceT]]:
        """Returns one or more sets of lanes. A batch's episodes are shared equally among them."""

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
