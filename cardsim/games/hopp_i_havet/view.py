"""All that a Hopp i havet policy needs: the view, and the move.

Ranks run from 2 to 14 (the ace). Opponents are counted from the asker: 1 sits to the left, and 0 is you.
"""

from typing import NamedTuple

from cardsim.compiled.jit import inline
from cardsim.compiled.rng import child, uniform
from cardsim.compiled.views import BaseView, compiled_view
from cardsim.compiled.words import index, wide, word
from cardsim.games.hopp_i_havet.engine.moves import encode
from cardsim.games.hopp_i_havet.engine.notes import seat_at
from cardsim.games.hopp_i_havet.engine.scoring import count_of
from cardsim.games.hopp_i_havet.engine.state import HISTORY, NO_RANK, SEEN

__all__ = ["RANKS", "Ask", "View", "ask"]

RANKS = tuple(range(2, 15))


class Ask(NamedTuple):
    """An ask that was made. The players are counted from you, as opponents are."""

    asker: int
    asked: int
    rank: int
    got: int
    lucky: bool


@inline
def ask(opponent: int, rank: int) -> int:
    """The move that asks an opponent for a rank."""
    return encode(opponent, rank - 2)


@inline
def _slot(rank: int) -> int:
    if not 2 <= rank <= 14:
        raise IndexError("there is no such rank: they run from 2 to 14")
    return index(rank - 2)


@compiled_view
class View(BaseView):
    """What a seat sees as it is about to ask. A view is good for that one move."""

    __slots__ = ()
    _layout = SEEN

    @property
    def players(self) -> int:
        """How many play, you among them."""
        return wide(self._seen.seats)

    @property
    def seat(self) -> int:
        """Your seat, from 1."""
        return wide(self._seen.mover[self._lane]) + 1

    @property
    def sea(self) -> int:
        """The cards left in the sea."""
        return wide(self._seen.sea[self._lane])

    @property
    def asks(self) -> int:
        """The asks made so far, by everyone."""
        return wide(self._seen.asks[self._lane])

    @property
    def just_drawn(self) -> int:
        """The rank that you drew face down since your last ask, or 0."""
        rank = wide(self._seen.just_drawn[self._lane])
        return 0 if rank == NO_RANK else rank + 2

    @property
    def book_size(self) -> int:
        """The cards in a book: 4, or 2."""
        return wide(self._seen.book_size)

    @property
    def open_hands(self) -> bool:
        """Whether hands lie open, so that `known` tells all."""
        return self._seen.open_hands

    def count(self, rank: int) -> int:
        """How many of a rank you hold."""
        return wide(count_of(self._hand, _slot(rank)))

    def known(self, opponent: int, rank: int) -> int:
        """How many of a rank a player must hold, going by their asks, what they were given and lucky draws."""
        return wide(count_of(self._known(self._checked(opponent)), _slot(rank)))

    def laid(self, rank: int) -> int:
        """How many of a rank lie in books."""
        return self.book_size * wide(count_of(self._seen.laid[self._lane], _slot(rank)))

    def cards(self, opponent: int) -> int:
        """How many cards a player holds."""
        return wide(self._cards(self._checked(opponent)))

    def books(self, opponent: int) -> int:
        """How many books a player has laid down."""
        return wide(self._seen.books[self._checked(opponent), self._lane])

    def draws(self, opponent: int) -> int:
        """How many cards a player has drawn from the sea."""
        return wide(self._seen.draws[self._checked(opponent), self._lane])

    def draws_since_none(self, opponent: int, rank: int) -> int:
        """A player's draws since they last refused a rank, gave it away or laid it down; -1 if they never did."""
        then = wide(
            self._seen.bare_at[self._lane, seat_at(self._seen, self._lane, self._checked(opponent)), _slot(rank)]
        )
        return self.draws(opponent) + 1 - then if then else -1

    def past_ask(self, back: int) -> Ask:
        """The ask made `back` asks ago, from 1 for the latest. The last 256 are kept."""
        if not 1 <= back <= min(self.asks, HISTORY):
            raise IndexError("there is no such ask: they count back from 1 to view.asks, and to 256 at most")
        entry = wide(self._seen.history[self._lane, index(self.asks - back & HISTORY - 1)])
        asker, asked = (entry >> 10) - self.seat + 1, (entry >> 7 & 7) - self.seat + 1
        return Ask(asker % self.players, asked % self.players, (entry >> 3 & 15) + 2, entry >> 1 & 3, entry & 1 == 1)

    # Built-in policies work on whole hands at once, with ranks from 0.

    @property
    def _hand(self) -> int:
        return self._seen.hand[self._lane]

    def _known(self, opponent: int) -> int:
        return self._seen.known[opponent, self._lane]

    def _cards(self, opponent: int) -> int:
        return self._seen.held[opponent, self._lane]

    def _die(self, which: int, sides: int) -> int:
        """One of this move's two ready rolls: a uniform number below `sides`, which is at most 16."""
        return word(word(word(self._seen.dice[which, self._lane] >> 4) * sides) >> 28)

    def _remembers(self, opponent: int, rank: int, recall: float) -> bool:
        """Whether any of an opponent's asks for a rank stuck. What stuck stays, and each listener differs."""
        seat, lane = seat_at(self._seen, self._lane, opponent), self._lane
        label = (self.seat << 8 | wide(self._seen.first_ask[lane, seat, index(rank)])) << 4 | wide(rank)
        forgets_all = (1 - recall) ** wide(self._seen.asked[lane, seat, index(rank)])
        return uniform(child(self._seen.luck[lane], -2 - label)) >= forgets_all

    def _checked(self, opponent: int) -> int:
        if not 0 <= opponent < self.players:
            raise IndexError("there is no such opponent: they count from 1 to view.players - 1")
        return index(opponent)

    @property
    def _moment(self) -> int:
        return self.asks
