"""The contract of a game's belief: what the player to move may think of the hidden cards.

A belief rests on what that player has seen, and on a model of each other player. It draws *worlds*. A world is one
way that the hidden cards may lie, as a row of numbers. `cardsim.core.worlds` has the contract for playing those out.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from cardsim.compiled.datatypes import Bools, Doubles, Key, Longs
from cardsim.core.game import Game, Rules
from cardsim.core.match import BaseMatch, GameKeys
from cardsim.core.models import Model
from cardsim.core.view import BaseView
from cardsim.stats.selection import PairedShares

# A belief's worlds come in this many equal runs. The runs are independent, however alike the worlds in one may be.
BLOCKS = 64
# The intervals take a variance as known. This allows for one that rests on so few blocks, as Student's t does.
_ALLOWANCE_FOR_FEW_BLOCKS = 1.1

MatchT = TypeVar("MatchT", bound=BaseMatch)
ViewT_contra = TypeVar("ViewT_contra", bound=BaseView, contravariant=True)


class Effort(NamedTuple):
    worlds: int  # a multiple of BLOCKS
    work: int  # to spend on weighing the players' moves, in moves of the game's usual policy
    threads: int = 1


class Belief(NamedTuple):
    """Worlds that have been drawn as often as they are likely, so that they all weigh the same."""

    worlds: Longs
    assumptions: list[str]  # in sentences for the user
    misfits: list[int]  # the seats whose models would hardly ever have led to what was seen

    def split(self, count: int) -> tuple["Belief", "Belief"]:
        """Returns a belief with so many of the worlds, and one with the rest. Each has a part of every run."""
        runs = self.worlds.reshape(BLOCKS, -1, self.worlds.shape[1])
        first, rest = (np.concatenate(part) for part in np.split(runs, [count // BLOCKS], axis=1))
        return self._replace(worlds=first), self._replace(worlds=rest)


class StepBack(NamedTuple):
    """What some histories have just before one of a player's moves."""

    holdings: Longs
    states: Longs  # from which to step further back
    is_possible: Bools


class Stretch(NamedTuple):
    """Some moves of one player, and a way to draw *histories*: what they may have held at each of those.

    A history is drawn backwards, from a state that is the game's own number. All that agree with the moves by the
    rules are equally likely.
    """

    seat: int
    played: Sequence[tuple[BaseMatch, int]]  # each move, with a match that stands just before it
    last_states: Longs  # equally likely. Only one, if nothing about the player's cards is in doubt.
    step_back: Callable[[int, Longs, Key], StepBack]  # takes a move's place in `played`, and the states after it


class Believing(Protocol[MatchT, ViewT_contra]):
    """Reasons about a game's hidden cards. Nothing that it returns depends on the real ones."""

    def believe(self, match: MatchT, models: Sequence[Model], effort: Effort, key: Key) -> Belief:
        """Draws worlds for the player to move. `models` goes by seat."""

    # The rest use no model, so all cards that agree with what was seen are equally likely.

    def stretches(self, match: MatchT, dealt: MatchT, viewer: int | None, count: int, key: Key) -> list[Stretch]:
        """Returns the moves in one of a match's rounds, with up to so many last states. `dealt` stands at its start.

        The viewer is the player to move, whose own moves are left out. With None, all that the record knows is used.
        """

    def guess(self, match: MatchT, keys: GameKeys) -> MatchT:
        """Returns a match with the same moves behind it, in which all that the mover has not seen is dealt anew."""

    def match_from_view(self, rules: Rules, view: ViewT_contra, keys: GameKeys) -> MatchT:
        """Returns a match that has the same view, and no history."""

    def position_from_flags(self, rules: Rules, players: int, flags: Mapping[str, object]) -> MatchT:
        """Returns a match with seat 1 to move. `flags` has the hand, and those `position_flags` that were given."""

    def real_worlds(self, match: MatchT, count: int, key: Key) -> Longs:
        """Returns worlds with every card that the record knows. They serve to measure, and never to pick a move."""


def belief_of(game: Game) -> Believing[Any, Any]:
    return game.part("advice:BELIEF", "advice")


def shares_over_worlds(samples: Doubles) -> PairedShares:
    """Takes a row of figures from 0 to 1 for each candidate, with one for each of a belief's worlds."""
    candidates, worlds = samples.shape
    by_block = samples.reshape(candidates, BLOCKS, -1).mean(axis=2)
    covariance = _ALLOWANCE_FOR_FEW_BLOCKS * np.atleast_2d(np.cov(by_block))
    return PairedShares(BLOCKS, by_block.mean(axis=1), covariance, step=BLOCKS / worlds, deals=worlds)


# A game's part in reviews, hints and `exploit`: its positions and moves in a player's words.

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
