"""All that a Trettien policy needs: the view, the moves, and how to read a card.

Opponents are counted from the mover: 1 moves next, and `players - 1` moved last.
"""

from cardsim.compiled.bits import count_bits, has_bit, lowest_bit, without_lowest_bit
from cardsim.compiled.datatypes import Byte, Bytes
from cardsim.compiled.jit import inline
from cardsim.compiled.state import layout_of
from cardsim.compiled.views import NOBODY, BaseView, compiled_view
from cardsim.compiled.words import byte, index, pick_short, wide
from cardsim.games.trettien.engine.dealing import whole_deck
from cardsim.games.trettien.engine.moves import (
    BLIND,
    KEEP,
    KNOCK,
    NO_CARD,
    NO_MOVE,
    PASS,
    SWAP_ALL,
    and_knock,
    swap,
    swap_of_cards,
)
from cardsim.games.trettien.engine.rules import LEGAL, lives_with, may_pass
from cardsim.games.trettien.engine.scoring import card_value, hand_value, value_of_known
from cardsim.games.trettien.engine.state import Seen, position_of
from cardsim.games.trettien.engine.three_cards import UNKNOWN, Cards, as_set, in_order
from cardsim.text.cards import CARD_COUNT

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

# More than any round has turns. A seed's random moves depend on this number.
_TURNS_PER_ROUND = 1 << 14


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
def _wide_cards_in(rows: Bytes, lane: int) -> Cards:
    """Returns three cards as full integers, so that a bot's arithmetic on them cannot overflow."""
    return wide(rows[0, lane]), wide(rows[1, lane]), wide(rows[2, lane])


@inline
def _is_in_set(number: int, cards: int) -> bool:
    """Tells whether a number, which need not be a card, is in a set of cards."""
    return 0 <= wide(number) < CARD_COUNT and has_bit(cards, wide(number))


@compiled_view
class View(BaseView):
    """What a seat sees as it is about to move. A view is good for that one move."""

    __slots__ = ()
    _layout = layout_of(Seen)
    _seen: Seen

    @property
    def hand(self) -> Cards:
        """Your three cards, lowest first."""
        return _wide_cards_in(self._seen.hand, self._lane)

    @property
    def middle(self) -> Cards:
        """The three open cards, lowest first. They are UNKNOWN during the dealer's choice."""
        return _wide_cards_in(self._seen.middle, self._lane)

    @property
    def value(self) -> float:
        """What your hand is worth."""
        return wide(self._half_points) / 2

    @property
    def best_swap(self) -> int:
        """The exchange that leaves the most valuable hand, even if that is worse than yours."""
        give = self._seen.best_give[self._lane]
        take = self._seen.best_take[self._lane]
        return wide(pick_short(give == NO_CARD, SWAP_ALL, swap_of_cards(give, take)))

    @property
    def best_value(self) -> float:
        """What your hand is worth after `best_swap`."""
        return wide(self._best_half_points) / 2

    @property
    def must_choose(self) -> bool:
        """Whether this is the dealer's choice, where the only moves are KEEP and BLIND."""
        return self._seen.is_dealers_choice

    @property
    def can_knock(self) -> bool:
        """Whether KNOCK is legal."""
        return bool(self._seen.knock_verdict[self._lane] == LEGAL)

    @property
    def can_pass(self) -> bool:
        """Whether PASS is legal."""
        return bool(may_pass(self._seen.knocker[self._lane], self._seen.house_rules)) & (not self.must_choose)

    @property
    def can_swap_and_knock(self) -> bool:
        """Whether `and_knock(exchange)` is legal."""
        return self._seen.house_rules.knock_after_swap & self.can_knock

    @property
    def knocked(self) -> bool:
        """Whether someone has knocked, which makes this your last turn."""
        return bool(self._seen.knocker[self._lane] != NOBODY)

    @property
    def knocker(self) -> int:
        """The opponent who knocked, or 0."""
        if not self.knocked:
            return 0
        ahead = wide(self._seen.knocker[self._lane]) - wide(self._seen.position)
        return ahead + self.players if ahead < 0 else ahead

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
        return wide(self._seen.rounds_played[self._lane]) + 1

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
        return wide(lives_with(self._losses_left(opponent), self._seen.house_rules))

    def known(self, opponent: int) -> Cards:
        """The cards that an opponent took openly and still holds, lowest first, with UNKNOWN for the rest."""
        return in_order(_wide_cards_in(self._seen.known[self._position_of(opponent)], self._lane))

    def last_move(self, opponent: int) -> int:
        """An opponent's latest move in this round, or NO_MOVE."""
        return wide(self._seen.last_move[self._position_of(opponent), self._lane])

    def left_behind(self, opponent: int) -> Cards:
        """The middle as an opponent's latest move left it, lowest first, or UNKNOWN cards."""
        if self.last_move(opponent) == NO_MOVE:
            return UNKNOWN, UNKNOWN, UNKNOWN
        return in_order(_wide_cards_in(self._seen.left_behind[self._position_of(opponent)], self._lane))

    def is_set_aside(self, card: int) -> bool:
        """Whether a card lies in an old middle, out of play until a reshuffle."""
        return _is_in_set(card, wide(self._seen.set_aside[self._lane]))

    def is_unseen(self, card: int) -> bool:
        """Whether you have not seen a card in this round, so that it could be in any hand."""
        return _is_in_set(card, self._unseen)

    def value_of(self, a: int, b: int, c: int) -> float:
        """What three cards are worth under the table's rules. UNKNOWN cards count nothing."""
        return self._half_points_of_known(a, b, c) / 2

    def outs(self, value: float) -> int:
        """How many unseen cards would each, in one swap, make your hand worth `value` or more."""
        a, b, c = self.hand
        outs = 0
        unseen = self._unseen
        for _ in range(count_bits(unseen)):
            card = lowest_bit(unseen)
            unseen = without_lowest_bit(unseen)
            best = max(
                self._half_points_of(a, b, card), self._half_points_of(a, c, card), self._half_points_of(b, c, card)
            )
            outs += wide(best >= 2 * value)
        return outs

    # The rest is for the built-in policies. They count in half points, since bytes vectorise better than floats.

    @property
    def _half_points(self) -> Byte:
        return self._seen.value[self._lane]

    @property
    def _best_half_points(self) -> Byte:
        return self._seen.best_value[self._lane]

    def _half_points_of(self, a: int, b: int, c: int) -> int:
        return wide(hand_value(byte(a), byte(b), byte(c), self._seen.house_rules))

    def _half_points_of_known(self, a: int, b: int, c: int) -> int:
        return wide(value_of_known(byte(a), byte(b), byte(c), self._seen.house_rules))

    def _losses_left(self, opponent: int) -> int:
        """Returns how many more losses put a player out."""
        return wide(self._seen.losses_left[self._position_of(opponent), self._lane])

    @property
    def _unseen(self) -> int:
        """The set of the cards that you have not seen in this round."""
        seen = self._seen
        shown = wide(seen.set_aside[self._lane]) | wide(seen.reshuffled[self._lane])
        shown |= as_set(self.hand) | as_set(self.middle)
        for position in range(self.players):
            shown |= as_set(_wide_cards_in(seen.known[index(position)], self._lane))
        return whole_deck(seen.house_rules) & ~shown

    def _position_of(self, opponent: int) -> int:
        if not 0 <= opponent < self.players:
            raise IndexError("there is no such opponent: they count from 1 to view.players - 1")
        return position_of(self._seen, opponent)

    @property
    def _decision_number(self) -> int:
        return self.round * _TURNS_PER_ROUND + self.turn
