"""The contract of a game's part in advice: positions from flags, and guesses at the hidden cards.

`cardsim.play.rollouts` plays the guesses out, in the same way for every game.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

from cardsim.compiled.datatypes import Bytes, Doubles, Key
from cardsim.compiled.state import State
from cardsim.compiled.views import BaseSeen
from cardsim.core.batch import NO_FAULT, Batch, win_shares
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Rules
from cardsim.core.match import EngineMatch

# The sub-streams of the advice's key.
GUESSING_STREAM = 0
ROLLOUT_STREAM = 1

MatchT = TypeVar("MatchT", bound=EngineMatch)
HiddenT = TypeVar("HiddenT", bound=State)
SeenT = TypeVar("SeenT", bound=BaseSeen)
# A named tuple of the arrays that the game needs to play some guesses out.
RolloutsT = TypeVar("RolloutsT")


class Guesser(ABC, Generic[HiddenT, SeenT, RolloutsT]):
    """Guesses at the hidden cards of one position. It may use only what the player to move has seen."""

    assumptions: list[str]  # in sentences for the user

    @abstractmethod
    def guess(self, chains: int, guesses_per_chain: int, trusts_fields: bool = False) -> Bytes:
        """Returns a row per guess, from one independent Markov chain after another.

        `trusts_fields` says that the opponents really are their policies, and not people who play like them.
        """

    @abstractmethod
    def real_hands(self, count: int) -> Bytes:
        """Returns guesses that all have the real hands. They serve to measure, and never to pick a move."""

    @abstractmethod
    def start_states(self) -> tuple[HiddenT, SeenT]:
        """Returns states with the position in every lane, and with each seat's entrant."""

    @abstractmethod
    def new_rollouts(self, guesses: Bytes) -> RolloutsT:
        """Returns what `lay_guesses` and `leave_lanes` need for these guesses."""

    def finish_games(self, hidden: HiddenT, seen: SeenT, batch: Batch, rollouts: RolloutsT) -> int:
        """Plays the rest of the games, if they have more than one episode. Returns what `Driver.play_games` does."""
        return NO_FAULT

    def chances_among_equals(self, batch: Batch, rollouts: RolloutsT, usual: CompiledPolicies) -> Doubles:
        """Returns each seat's chance to win in each guess, if any later episodes are played by the usual policy.

        It takes the place of `finish_games`. That policy is so fast that each guess can be finished many times.
        """
        return win_shares(batch)


class Guessing(Protocol[MatchT, HiddenT, SeenT, RolloutsT]):
    """The module that holds a game's guesser."""

    def position_from_flags(self, rules: Rules, players: int, hand: list[int], flags: Mapping[str, object]) -> MatchT:
        """Returns a match with seat 1 to move. `flags` are those of the game's `position_flags` that were given."""

    def new_guesser(
        self, match: MatchT, policies: CompiledPolicies, seating: Sequence[int], key: Key
    ) -> Guesser[HiddenT, SeenT, RolloutsT]:
        """Returns a guesser for the player to move. `seating` has each seat's entrant among the policies."""

    # Compiled code calls the next two.

    def lay_guesses(self, hidden: HiddenT, seen: SeenT, batch: Batch, rollouts: RolloutsT) -> None:
        """Gives each lane the cards of the guess that `seen.game` names. `seen.policy_key` is that guess's own."""

    def leave_lanes(self, hidden: HiddenT, seen: SeenT, batch: Batch, rollouts: RolloutsT) -> None:
        """Takes the games out of the lanes once every episode is over, and writes their places to the batch."""


AnyGuessing = Guessing[Any, Any, Any, Any]
