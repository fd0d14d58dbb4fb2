"""All that a Trettien policy needs: the view, the moves, and how to read a card.

Opponents are counted from the mover: 1 moves next, and `players - 1` moved last.
"""

from cardsim.compiled.jit import inline
from cardsim.compiled.views import NOBODY, BaseView, compiled_view
from cardsim.compiled.words import Record, byte, count_bits, index, lowest_bit, pick_short, short, wide
from cardsim.games.trettien.engine.dealing import as_bits, whole_deck
from cardsim.games.trettien.engine.moves import BLIND, KEEP, KNOCK, NO_MOVE, PASS, SWAP, SWAP_ALL, and_knock, swap
from cardsim.games.trettien.engine.scoring import Cards, card_value, hand_value, in_order
from cardsim.games.trettien.engine.state import SEEN, UNKNOWN

__all__ = [
    "BLIND",
    "KEEP",
    "KNOCK",
    "NO_MOVE",
    "PASS",
    "SWAP_ALL",
    "UNKNOWN",
    "View",
    "and_knock",
    "pips",
    "rank",
    "suit",
    "swap",
]


@inline
def rank(card: int) -> int:
    """6 to 10, then 11 for a jack up to 14 for an ace."""
    return (wide(card) >> 2) + 2


@inline
def suit(card: int) -> int:
    """0 for clubs, 1 for diamonds, 2 for hearts and 3 for spades."""
    return wide(card) & 3


@inline
def pips(card: int) -> int:
    """What a card counts: 11 for an ace, 10 for a court card, or else its number."""
    return wide(card_value(byte(card))) >> 1


@inline
def _cards(rows: Record, lane: int) -> Cards:
    return wide(rows[0, lane]), wide(rows[1, lane]), wide(rows[2, lane])


@compiled_view
class View(BaseView):
    """What a seat sees as it is about to move. A view is good for that one move."""

    __slots__ = ()
    _layout = SEEN

    @property
    def hand(self) -> Cards:
        """Your three cards, lowest first."""
        return _cards(self._seen.hand, self._lane)

    @property
    def middle(self) -> Cards:
        """The three open cards, lowest first. They are UNKNOWN during the dealer's choice."""
        return _cards(self._seen.middle, self._lane)

    @property
    def value(self) -> float:
        """What your hand is worth."""
        return wide(self._half_points) / 2

    @property
    def best_swap(self) -> int:
        """The exchange that leaves the most valuable hand, even if that is worse than yours."""
        give, take = self._seen.best_give[self._lane], self._seen.best_take[self._lane]
        return wide(pick_short(give == NOBODY, SWAP_ALL, SWAP | short(give) << 6 | short(take)))

    @property
    def best_value(self) -> float:
        """What your hand is worth after `best_swap`."""
        return wide(self._best_half_points) / 2

    @property
    def must_choose(self) -> bool:
        """Whether this is the dealer's choice, where the only moves are KEEP and BLIND."""
        return self._seen.choosing

    @property
    def can_knock(self) -> bool:
        """Whether KNOCK is legal."""
        return (self._seen.too_early[self._lane] == 0) & (self._seen.knocker[self._lane] == NOBODY)

    @property
    def can_pass(self) -> bool:
        """Whether PASS is legal."""
        return (self._seen.passing | self.knocked) & ~self._seen.choosing

    @property
    def can_swap_and_knock(self) -> bool:
        """Whether `and_knock(exchange)` is legal."""
        return self._seen.knock_after_swap & self.can_knock

    @property
    def knocked(self) -> bool:
        """Whether someone has knocked, which makes this your last turn."""
        return self._seen.knocker[self._lane] != NOBODY

    @property
    def knocker(self) -> int:
        """The opponent who knocked, or 0."""
        behind = wide(self._seen.knocker[self._lane]) - wide(self._seen.position)
        return (behind + self.players if behind < 0 else behind) if self.knocked else 0

    @property
    def players(self) -> int:
        """How many are still in, you among them."""
        return wide(self._seen.players)

    @property
    def seat(self) -> int:
        """Your seat, from 1."""
        return wide(self._seen.seat[index(self._seen.position), self._lane]) + 1

    @property
    def round(self) -> int:
        """The round, from 1."""
        return wide(self._seen.round[self._lane]) + 1

    @property
    def turn(self) -> int:
        """The turn of this round, from 1, counting everyone's. The dealer's choice is turn 0."""
        return 0 if self.must_choose else (self.circuit - 1) * self.players + wide(self._seen.position) + 1

    @property
    def circuit(self) -> int:
        """Which of your own turns this is, from 1."""
        return wide(self._seen.circuit[self._lane]) + 1

    @property
    def passes(self) -> int:
        """The passes in a row just before you. At `players`, a new middle is dealt."""
        return wide(self._seen.passes[self._lane])

    @property
    def lives(self) -> int:
        """Your lives. With 0 you are swimming."""
        return self.lives_of(0)

    def lives_of(self, opponent: int) -> int:
        """An opponent's lives."""
        return wide(self._seen.chances[self._position(opponent), self._lane]) - wide(self._seen.swimming)

    def known(self, opponent: int) -> Cards:
        """The cards that an opponent took openly and still holds, lowest first, with UNKNOWN for the rest."""
        a, b, c = _cards(self._seen.known[self._position(opponent)], self._lane)
        return in_order(a, b, c)

    def last_move(self, opponent: int) -> int:
        """An opponent's latest move in this round, or NO_MOVE."""
        return wide(self._seen.last_move[self._position(opponent), self._lane])

    def left_behind(self, opponent: int) -> Cards:
        """The middle as an opponent's latest move left it, lowest first, or UNKNOWN cards."""
        if self.last_move(opponent) == NO_MOVE:
            return UNKNOWN, UNKNOWN, UNKNOWN
        a, b, c = _cards(self._seen.left_behind[self._position(opponent)], self._lane)
        return in_order(a, b, c)

    def is_set_aside(self, card: int) -> bool:
        """Whether a card lies in an old middle, out of play until a reshuffle."""
        return 0 <= card < 52 and wide(self._seen.aside[self._lane]) >> card & 1 == 1

    def is_unseen(self, card: int) -> bool:
        """Whether you have not seen a card in this round, so that it could be in any hand."""
        return 0 <= card < 52 and self._unseen >> card & 1 == 1

    def value_of(self, a: int, b: int, c: int) -> float:
        """What three cards are worth under the table's rules. UNKNOWN cards count nothing."""
        return self._worth(a, b, c) / 2

    def outs(self, value: float) -> int:
        """How many unseen cards would each, in one swap, make your hand worth `value` or more."""
        a, b, c = self.hand
        outs, unseen = 0, self._unseen
        for _ in range(count_bits(unseen)):
            card = lowest_bit(unseen)
            unseen &= unseen - 1
            outs += max(self._worth(a, b, card), self._worth(a, c, card), self._worth(b, c, card)) >= 2 * value
        return outs

    # Built-in policies count in half points, because whole bytes vectorise eight times better than floats.

    @property
    def _half_points(self) -> int:
        return self._seen.value[self._lane]

    @property
    def _best_half_points(self) -> int:
        return self._seen.best_value[self._lane]

    def _full_worth(self, a: int, b: int, c: int) -> int:
        return wide(hand_value(byte(a), byte(b), byte(c), self._seen.triple, self._seen.aces))

    def _worth(self, a: int, b: int, c: int) -> int:
        a, b, c = in_order(wide(a), wide(b), wide(c))
        if a != UNKNOWN:
            return self._full_worth(a, b, c)
        if b == UNKNOWN:
            return 0 if c == UNKNOWN else 2 * pips(c)
        return 2 * (pips(b) + pips(c) if suit(b) == suit(c) else pips(c))

    @property
    def _unseen(self) -> int:
        seen, lane = self._seen, self._lane
        shown = wide(seen.aside[lane]) | wide(seen.returned[lane]) | as_bits(*self.hand) | as_bits(*self.middle)
        for position in range(self.players):
            shown |= as_bits(*_cards(seen.known[index(position)], lane))
        return whole_deck(seen) & ~shown

    def _position(self, opponent: int) -> int:
        if not 0 <= opponent < self.players:
            raise IndexError("there is no such opponent: they count from 1 to view.players - 1")
        position = wide(self._seen.position) + opponent
        return index(position - self.players if position >= self.players else position)

    @property
    def _moment(self) -> int:
        return (self.round << 14) + self.turn
