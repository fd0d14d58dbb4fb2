"""A round as a match keeps it."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cardsim.games.thirty_one.engine.state import BY_31, BY_KNOCK, BY_STALL
from cardsim.text.cards import UNSEEN

ENDING_NAMES = {BY_KNOCK: "knock", BY_31: "31", BY_STALL: "stall"}


class PlayedMove(NamedTuple):
    position: int
    move: int


class Gaps(NamedTuple):
    """What a record leaves unknown of a round, and what it tells instead."""

    places: frozenset[int] = frozenset()  # among the round's cards. They hold stand-ins.
    shown: frozenset[int] = frozenset()  # the positions whose last hands it gives
    has_losers: bool = False


NO_GAPS = Gaps()


class Showdown(NamedTuple):
    """How a round ended. The lists go by position."""

    ending: int
    values: list[int]
    losses: list[int]
    hands: list[list[int]]  # with UNSEEN for each stand-in
    is_decided: bool  # or else the losses owe something to the stand-ins

    def is_hand_known(self, position: int) -> bool:
        return UNSEEN not in self.hands[position]


@dataclass
class Round:
    seats: list[int]  # by position
    cards: list[int]  # in the order that they are dealt
    cards_needed: int  # for the round so far
    gaps: Gaps
    moves: list[PlayedMove] = field(default_factory=list)
    showdown: Showdown | None = None

    def copy(self) -> "Round":
        return replace(self, cards=list(self.cards), moves=list(self.moves))

    @property
    def known_cards(self) -> list[int]:
        """The cards with UNSEEN for each stand-in. Those at the end are left off."""
        cards = [UNSEEN if place in self.gaps.places else card for place, card in enumerate(self.cards)]
        while cards and cards[-1] == UNSEEN:
            cards.pop()
        return cards

    @property
    def losers(self) -> list[int]:
        """The seats that lost a life, counted from 1."""
        losses = self.showdown.losses if self.showdown else []
        return sorted(self.seats[position] + 1 for position, loss in enumerate(losses) if loss > 0)
