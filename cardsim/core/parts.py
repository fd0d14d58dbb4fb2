"""The contracts of a game's smaller parts. A module fulfils one by having its functions and constants.

The larger parts have files of their own: `match`, `belief`, `worlds`, `training`, `view_data` and `encoding`.
"""

from typing import Any, Protocol, TypeVar

from cardsim.compiled.datatypes import Address, Longs
from cardsim.compiled.state import State
from cardsim.compiled.views import BaseSeen
from cardsim.core.batch import Batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Rules

HiddenT_contra = TypeVar("HiddenT_contra", bound=State, contravariant=True)
SeenT_contra = TypeVar("SeenT_contra", bound=BaseSeen, contravariant=True)


class Driver(Protocol):
    """Plays whole batches."""

    def play_games(self, rules: Rules, batch: Batch, policies: CompiledPolicies, memory: Address) -> int:
        """Plays every game, and fills in the batch's places and counts. `memory` is the room for the bots' memory.

        Returns NO_FAULT, or else stops and returns the number of a game that had an illegal move.
        """


class Turns(Protocol[HiddenT_contra, SeenT_contra]):
    """Plays one turn in every lane. Compiled code calls these functions.

    An episode is the play from one deal until its cards are done with: a round, or else the whole game.
    """

    def any_playing(self, hidden: HiddenT_contra) -> bool:
        """Tells whether any lane's episode goes on."""

    def open_turn(self, hidden: HiddenT_contra, seen: SeenT_contra) -> None:
        """Shows each mover their position, and names their policy in `seen.entrant`."""

    def play_moves(self, hidden: HiddenT_contra, seen: SeenT_contra) -> bool:
        """Makes the moves in `seen.move`. If any is illegal, it makes none and returns False."""


AnyTurns = Turns[Any, Any]


class Odds(Protocol):
    """Sorts dealt hands into kinds, which are small whole numbers."""

    MEASURE: str  # what tells the kinds apart, such as "hand value"

    def measure_of(self, kind: int) -> int | float:
        """Returns the figure that users know a kind by."""

    def count_hands(self, rules: Rules, players: int) -> dict[int, int]:
        """Returns how many of all possible hands are of each kind, lowest kind first."""

    def dealt_kinds(self, rules: Rules, players: int, deal_keys: Longs) -> Longs:
        """Returns the kind of the last player's first hand in each game, as the engine deals it."""
