"""The contract of a game's part in playing worlds out. `cardsim.search` does that in the same way for any game."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from cardsim.compiled.datatypes import Bools, Doubles, Key, Longs, Records
from cardsim.compiled.state import State
from cardsim.core.batch import Batch, HiddenT_contra, SeenT_contra
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game
from cardsim.core.match import BaseMatch
from cardsim.core.view import BaseSeen

MatchT_contra = TypeVar("MatchT_contra", bound=BaseMatch, contravariant=True)


class Players(NamedTuple):
    """A policy in every seat."""

    policies: CompiledPolicies
    seating: Sequence[int]  # each seat's entrant

    @property
    def mean_cost(self) -> float:
        return sum(self.policies.costs[entrant] for entrant in self.seating) / len(self.seating)


class LaterRounds(NamedTuple):
    """How to play the rest of the game, once some rollouts have finished the round in hand."""

    players: Players
    games_per_rollout: float
    pools: Longs  # for each rollout. Those of one pool that stand alike share their games.
    key: Key


class Outcomes(NamedTuple):
    """How some rollouts ended."""

    wins: Doubles  # each seat's chance to win the game
    is_life_lost: Bools  # by the mover, in the round in hand


class Worlds(Protocol[MatchT_contra, HiddenT_contra, SeenT_contra]):
    """Lays a game's worlds out in the lanes."""

    # These size the work. Each is roughly the moves for each player: in the rest of a round, and in all later ones.
    MOVES_IN_ROUND: int
    MOVES_LATER: int

    def start_states(self, match: MatchT_contra, players: Players) -> tuple[State, BaseSeen]:
        """Returns states with the position in every lane."""

    def new_endings(self, match: MatchT_contra, rollouts: int) -> Records:
        """Returns room for `leave_lanes` to note how each game stands."""

    def finish(self, match: MatchT_contra, batch: Batch, endings: Records, later: LaterRounds) -> Outcomes:
        """Plays the rest of the games, if they have more than one round."""

    def play_on(self, match: MatchT_contra, batch: Batch, usual: CompiledPolicies) -> None:
        """Plays a match that waits for a deal to its end, on each of the batch's keys."""

    # Compiled code calls the rest.

    def suppose(self, hidden: HiddenT_contra, seen: SeenT_contra, lane: int, holding: int) -> None:
        """Gives one lane's mover other cards. A *holding* is all that a player holds in secret, as one number."""

    def lay_world(self, hidden: HiddenT_contra, seen: SeenT_contra, lane: int, world: Longs, key: Key) -> None:
        """Gives one lane the hands of a world. The key deals all cards that are yet to be drawn."""

    def leave_lanes(self, hidden: HiddenT_contra, seen: SeenT_contra, batch: Batch, endings: Records) -> None:
        """Takes the games out of the lanes once every round is over, and writes their places to the batch."""


def worlds_of(game: Game) -> Worlds[Any, Any, Any]:
    return game.part("advice:WORLDS", "advice")
