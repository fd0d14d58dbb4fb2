"""All that a Scat policy needs: the view, the moves, and how to read a card.

A policy is asked once at the start of its turn. If it draws, it is asked again for the card to discard.
Opponents are counted from the mover: 1 moves next, and `players - 1` moved last.
"""

from types import ModuleType
from typing import ClassVar, NamedTuple

from cardsim.compiled.classes import compiled_view
from cardsim.compiled.datatypes import Longs
from cardsim.compiled.state import layout_of
from cardsim.compiled.words import byte, pick, pick_byte, wide
from cardsim.core import cards
from cardsim.games.scat.engine import moves as engine_moves
from cardsim.games.scat.engine.moves import (
    CARD_BITS,
    CARD_MASK,
    DRAW,
    KIND_DISCARD,
    KIND_DRAW,
    KIND_KNOCK,
    KIND_TAKE,
    KNOCK,
    Move,
    discard,
    giving,
    take,
)
from cardsim.games.scat.engine.rules import UNKNOWN
from cardsim.games.scat.engine.state import TURNS_KEPT, Seen, row_of
from cardsim.games.scat.engine.turns import list_legal_moves
from cardsim.games.thirty_one.engine.rules import value_of_known, whole_deck
from cardsim.games.thirty_one.view import SharedView, is_in_set, pips, rank, suit

__all__ = ["DRAW", "KNOCK", "UNKNOWN", "Move", "Turn", "View", "discard", "pips", "rank", "suit", "take"]

# More than any round has moves. A seed's random moves depend on this number.
_MOVES_PER_ROUND = 1 << 15


class Turn(NamedTuple):
    """What everyone saw of a turn. If a position was typed without its past, the cards are UNKNOWN."""

    player: int  # counted from you, as opponents are
    took: bool  # the top discard
    drew: bool
    knocked: bool
    top: int  # the discard that they were offered
    discarded: int  # UNKNOWN after a knock


@compiled_view
class View(SharedView):
    """What a seat sees as it is about to move."""

    __slots__ = ()
    _layout = layout_of(Seen)
    _moves: ClassVar[ModuleType] = engine_moves
    _seen: Seen

    @property
    def top(self) -> int:
        """The top of the discard pile."""
        return wide(self._seen.top[self._lane])

    @property
    def drawn(self) -> int:
        """The card that you have just drawn, or UNKNOWN before a draw. It is not in `hand`."""
        return wide(self._seen.drawn[self._lane])

    @property
    def must_discard(self) -> bool:
        """Whether you have drawn, so that the only moves are to discard."""
        return self._seen.is_discarding

    @property
    def best_swap(self) -> Move:
        """The move that leaves the most valuable hand: a take, even one that loses, or after a draw a discard."""
        kind = pick_byte(self.must_discard, KIND_DISCARD, KIND_TAKE)
        return Move(giving(kind, self._seen.best_give[self._lane]))

    @property
    def stock(self) -> int:
        """The cards left in the stock. The round ends with the turn that draws the last."""
        return wide(self._seen.stock[self._lane])

    def is_buried(self, card: int) -> bool:
        """Whether a card lies in the discard pile and can no longer be taken."""
        return is_in_set(card, wide(self._seen.buried[self._lane]))

    def past_turn(self, back: int) -> Turn:
        """The turn of this round that was played `back` turns ago, from 1 for the latest. The last 255 are kept."""
        if not 1 <= back <= min(self.turn - 1, TURNS_KEPT):
            raise IndexError("there is no such turn: they count back from 1 to view.turn - 1, and to 255 at most")
        entry = self._log_entry(back)
        kind = entry >> CARD_BITS
        took = kind == KIND_TAKE
        drew = kind == KIND_DRAW
        next_top = self.top if back == 1 else self._log_entry(back - 1) & CARD_MASK
        return Turn(
            player=-wide(back) % self.players,
            took=took,
            drew=drew,
            knocked=kind == KIND_KNOCK,
            top=entry & CARD_MASK,
            discarded=pick(took | drew, next_top, UNKNOWN),
        )

    def __repr__(self) -> str:
        drawn = f", drawn {cards.spell([self.drawn])}" if self.must_discard else ""
        return self._repr_with("Scat", f"top {cards.spell([self.top])}{drawn}")

    def _log_entry(self, back: int) -> int:
        return wide(self._seen.turn_log[row_of(self._seen, wide(back)), self._lane])

    def _list_legal_moves(self, moves: Longs) -> int:
        return list_legal_moves(self._seen, self._lane, moves)

    def _cards_to_name(self, move: int) -> list[int]:
        return [] if move == DRAW else [self.top]

    def _half_points_of_known(self, a: int, b: int, c: int) -> int:
        return wide(value_of_known((byte(a), byte(b), byte(c)), UNKNOWN, self._seen.house_rules))

    @property
    def _unseen(self) -> int:
        pile = wide(self._seen.buried[self._lane]) | (1 << self.top)
        return whole_deck(self._seen.house_rules) & ~(pile | (1 << self.drawn) | self._seen_in_hands)

    @property
    def _decision_number(self) -> int:
        return self.round * _MOVES_PER_ROUND + 2 * self.turn + wide(self.must_discard)
