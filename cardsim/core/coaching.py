"""The contract of a game's part in reviews, hints and `exploit`: its positions and moves in a player's words."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from cardsim.compiled.datatypes import Bytes, Doubles
from cardsim.core.batch import Batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.match import EngineMatch

MatchT_contra = TypeVar("MatchT_contra", bound=EngineMatch, contravariant=True)


class Pile(NamedTuple):
    """A hand, or some cards on the table."""

    label: str
    cards: Sequence[int]
    note: str = ""
    secret: Collection[int] = ()  # the cards that the player to move cannot see
    seat: int | None = None  # whose hand it is


class Coaching(Protocol[MatchT_contra]):
    """The module that puts a game into words. Each match has a player to move, unless it says otherwise."""

    # These two size the work. They follow from the game alone, and never from the clock.
    GUESSES_PER_CHAIN: int  # in a review. It must be a multiple of 16.
    MOVES_PER_ROLLOUT: int  # roughly, from a position to the end of its episode, at a table of four

    def piles(self, match: MatchT_contra) -> list[Pile]:
        """Returns the hands in the order of the seats, and then what lies on the table."""

    def fault_of(self, match: MatchT_contra, move: int, better: int, guesses: Bytes) -> str:
        """Returns what is wrong with a move, as words that can follow "It", such as "passes up 31".

        It may use only what the mover has seen, and the guesses at the hidden cards.
        """

    def kind_of_position(self, match: MatchT_contra) -> str:
        """Returns one of a few phrases, such as "holding 21 to 24"."""

    def kind_of_move(self, match: MatchT_contra, move: int) -> str:
        """Returns one of a few phrases, such as "knocks"."""

    def play_on(self, match: MatchT_contra, batch: Batch, usual: CompiledPolicies) -> Doubles:
        """Returns each seat's chance to win on each of the batch's keys, with the usual policy in every seat.

        The match must be over, or be waiting for a deal.
        """


AnyCoaching = Coaching[Any]
