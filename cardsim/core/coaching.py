"""The contract of a game's part in reviews, hints and `exploit`: its positions and moves in a player's words."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol, TypeVar

from cardsim.compiled.datatypes import Longs
from cardsim.core.game import Game
from cardsim.core.match import BaseMatch

MatchT_contra = TypeVar("MatchT_contra", bound=BaseMatch, contravariant=True)


class Reason(NamedTuple):
    """Why a move is worse than another, as plain data. `cardsim.coaching.reasons` has the kinds, and their words."""

    kind: str
    facts: Mapping[str, object]  # cards as records spell them, and seats from 1


class Coaching(Protocol[MatchT_contra]):
    """Tells a game's positions and moves apart. Each match has a player to move."""

    def face_value(self, match: MatchT_contra, move: int) -> float:
        """Returns how good a move looks at a glance. That decides between moves that play out alike."""

    def fact_against(self, match: MatchT_contra, move: int, better: int, worlds: Longs) -> Reason | None:
        """Returns a fact that holds for just one of the two moves and that speaks for the better, if there is one.

        It may use only what the mover has seen, and the worlds of their belief.
        """

    def kind_of_position(self, match: MatchT_contra) -> str:
        """Returns one of a few phrases, such as "holding 21 to 24"."""

    def kind_of_move(self, match: MatchT_contra, move: int) -> str:
        """Returns one of a few phrases, such as "knocks"."""


def coaching_of(game: Game) -> Coaching[Any]:
    return game.part("advice:COACHING", "advice")
