"""What the library needs of a game's lanes, beyond its view: to play whole batches, and to play one turn in all."""

from typing import Any, Protocol, TypeVar

from cardsim.compiled.datatypes import Address
from cardsim.compiled.state import State
from cardsim.core.batch import Batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game, Rules
from cardsim.core.view import BaseSeen

HiddenT_contra = TypeVar("HiddenT_contra", bound=State, contravariant=True)
SeenT_contra = TypeVar("SeenT_contra", bound=BaseSeen, contravariant=True)


class Driver(Protocol):
    def __call__(self, rules: Rules, batch: Batch, policies: CompiledPolicies, memory: Address) -> int:
        """Plays every game, and fills in the batch's places and counts. `memory` is the room for the bots' memory.

        Returns NO_FAULT, or else stops and returns the number of a game that had an illegal move.
        """


class Turns(Protocol[HiddenT_contra, SeenT_contra]):
    """Plays one turn in every lane. Compiled code calls these functions."""

    def any_playing(self, hidden: HiddenT_contra) -> bool:
        """Tells whether any lane's round goes on."""

    def open_turn(self, hidden: HiddenT_contra, seen: SeenT_contra) -> None:
        """Shows each mover their position, and names their policy in `seen.entrant`."""

    def play_moves(self, hidden: HiddenT_contra, seen: SeenT_contra) -> bool:
        """Makes the moves in `seen.move`. If any is illegal, it makes none and returns False."""


def driver_of(game: Game) -> Driver:
    return game.part("engine.driver:play_games")


def turns_of(game: Game) -> Turns[Any, Any]:
    """Only advice and training need it."""
    return game.part("engine.turns")
