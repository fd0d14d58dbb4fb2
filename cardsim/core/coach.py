"""Declares the policy `coach`. `cardsim.search.coach` has how it plays.

It reasons from all that it has seen in a game, so it needs a match and not just a view. It decides before the engine
asks, and its code only hands that move over.
"""

import threading
from collections.abc import Sequence
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from cardsim.compiled.datatypes import Address
from cardsim.core.builtin import Builtin, Form, Phrase
from cardsim.core.calls import PythonCallback, Turn
from cardsim.core.game import Game, Rules
from cardsim.core.people import read_people
from cardsim.core.policy import Arguments
from cardsim.core.view import view_of
from cardsim.errors import InputError
from cardsim.text.options import ANY, Option, Settings, Value

if TYPE_CHECKING:
    from cardsim.core.match import BaseMatch

NOBODY_KNOWN = "none"
BETWEEN_PEOPLE = " + "
TOO_SLOW = "The coach is far too slow to train against or to look ahead against. Name another policy."
_COST = 2_000_000
_SECONDS_PER_GAME = 1.0

_OPTIONS = (
    Option(
        "effort",
        1,
        "How long it searches. At 1 a move takes about a twentieth of a second.",
        span=(0.01, 100),
        whole=False,
        tries=(0.25, 1, 4),
        words={ANY: "effort {}"},
    ),
    Option(
        "people",
        NOBODY_KNOWN,
        "A file from `cardsim learn`. The coach starts out knowing the opponents whose names are in it.",
        words={ANY: "the people in {}"},
    ),
)

_decided = threading.local()


def coach(match: "BaseMatch", effort: float, people: str) -> int:
    """Finds out how each opponent plays, from their moves and the hands that they show, and searches on that belief.

    It makes the move of the game's strongest network, unless the search gives good reason for another. Against an
    opponent whom none of its models explains, it just plays as that network. Each game starts it afresh.
    """
    return int(resolve_name("cardsim.search.coach:coach_move")(match, effort, people))


def _hand_move_over(turn: Turn) -> None:
    move = vars(_decided).pop("move", None)
    if move is None:
        raise InputError(TOO_SLOW)
    turn.seen.move[0] = move


@cache
def _callback(game: Game) -> PythonCallback:
    return PythonCallback(_hand_move_over, view_of(game))


class Coach(Builtin):
    searches = True

    def __init__(self, game: Game) -> None:
        super().__init__(Form(coach, cost=_COST), _OPTIONS, phrase=Phrase("play as the coach", "the coach"))
        self._game = game

    def arguments(self, settings: Settings, rules: Rules) -> Arguments:
        """The people themselves are among them, so that their file is read only once."""
        people = [] if settings["people"] == NOBODY_KNOWN else read_people(settings["people"], self._game)
        return float(settings["effort"]), BETWEEN_PEOPLE.join(person.player.in_full for person in people)

    def seconds_per_seat(self, players: int) -> float:
        return _SECONDS_PER_GAME

    def decide(self, match: "BaseMatch", arguments: Arguments) -> None:
        """Call it just before its code is asked for the move, on the same thread."""
        _decided.move = self.usual_form.decide(match, *arguments)

    def source_digest(self, arguments: Arguments) -> str:
        return str(arguments[1])

    def code_address(self, game: Game, arguments: Sequence[Value]) -> Address:
        return _callback(game).address
