"""All that a Trettien policy needs: the view, the moves, and how to read a card.

Opponents are counted from the mover: 1 moves next, and `players - 1` moved last.
"""

from types import ModuleType
from typing import ClassVar

from cardsim.compiled.classes import compiled_view
from cardsim.compiled.datatypes import Longs
from cardsim.compiled.state import layout_of
from cardsim.compiled.words import byte, pick, pick_short, wide
from cardsim.core import cards
from cardsim.games.thirty_one.engine.rules import value_of_known, whole_deck
from cardsim.games.thirty_one.engine.three_cards import Cards, as_set, in_order
from cardsim.games.thirty_one.view import SharedView, is_in_set, pips, rank, suit, wide_cards_in
from cardsim.games.trettien.engine import moves as engine_moves
from cardsim.games.trettien.engine.moves import (
    BLIND,
    KEEP,
    KNOCK,
    NO_CARD,
    NO_MOVE,
    PASS,
    SWAP_ALL,
    Move,
    and_knock,
    swap,
    swap_of_cards,
)
from cardsim.games.trettien.engine.rules import UNKNOWN, may_pass
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.engine.turns import list_legal_moves

__all__ = [
    "BLIND",
    "KEEP",
    "KNOCK",
    "NO_MOVE",
    "PASS",
    "SWAP_ALL",
    "UNKNOWN",
    "Move",
    "View",
    "and_knock",
    "pips",
    "rank",
    "suit",
    "swap",
]

# More than any round has turns. A seed's random moves depend on this number.
_TURNS_PER_ROUND = 1 << 14


@compiled_view
class View(SharedView):
    """What a seat sees as it is about to move."""

    __slots__ = ()
    _layout = layout_of(Seen)
    _moves: ClassVar[ModuleType] = engine_moves
    _seen: Seen

    @property
    def middle(self) -> Cards:
        """The three open cards, lowest first. They are UNKNOWN during the dealer's choice."""
        return wide_cards_in(self._seen.middle, self._lane)

    @property
    def best_swap(self) -> Move:
        """The exchange that leaves the most valuable hand, even if that is worse than yours."""
        give = self._seen.best_give[self._lane]
        take = self._seen.best_take[self._lane]
        return Move(pick_short(give == NO_CARD, SWAP_ALL, swap_of_cards(give, take)))

    @property
    def must_choose(self) -> bool:
        """Whether this is the dealer's choice, where the only moves are KEEP and BLIND."""
        return self._seen.is_dealers_choice

    @property
    def can_pass(self) -> bool:
        """Whether PASS is legal."""
        return bool(may_pass(self._seen.knocker[self._lane], self._seen.house_rules)) & (not self.must_choose)

    @property
    def can_swap_and_knock(self) -> bool:
        """Whether `and_knock(exchange)` is legal."""
        return self._seen.house_rules.knock_after_swap & self.can_knock

    @property
    def turn(self) -> int:
        """The turn of this round, from 1, counting everyone's. The dealer's choice is turn 0."""
        return pick(self.must_choose, 0, self._turn)

    @property
    def passes(self) -> int:
        """The passes in a row just before you. At `players`, a new middle is dealt."""
        return wide(self._seen.passes[self._lane])

    def last_move(self, opponent: int) -> Move:
        """An opponent's latest move in this round, or NO_MOVE."""
        return Move(self._seen.last_move[self._offset_of(opponent), self._lane])

    def left_behind(self, opponent: int) -> Cards:
        """The middle as an opponent's latest move left it, lowest first, or UNKNOWN cards."""
        if self.last_move(opponent) == NO_MOVE:
            return UNKNOWN, UNKNOWN, UNKNOWN
        return in_order(wide_cards_in(self._seen.left_behind[self._offset_of(opponent)], self._lane))

    def is_set_aside(self, card: int) -> bool:
        """Whether a card lies in an old middle, out of play until a reshuffle."""
        return is_in_set(card, wide(self._seen.set_aside[self._lane]))

    def __repr__(self) -> str:
        middle = "face down" if self.must_choose else cards.spell(self.middle)
        return self._repr_with("Trettien", f"middle {middle}")

    def _list_legal_moves(self, moves: Longs) -> int:
        return list_legal_moves(self._seen, self._lane, moves)

    def _cards_to_name(self, move: int) -> list[int]:
        return list(self.hand)

    def _half_points_of_known(self, a: int, b: int, c: int) -> int:
        return wide(value_of_known((byte(a), byte(b), byte(c)), UNKNOWN, self._seen.house_rules))

    @property
    def _unseen(self) -> int:
        seen = self._seen
        old_middles = wide(seen.set_aside[self._lane]) | wide(seen.reshuffled[self._lane])
        return whole_deck(seen.house_rules) & ~(old_middles | as_set(self.middle) | self._seen_in_hands)

    @property
    def _decision_number(self) -> int:
        return self.round * _TURNS_PER_ROUND + self.turn
