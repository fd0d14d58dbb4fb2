"""What the views of Trettien and Scat share, and how to read a card.

Opponents are counted from the mover: 1 moves next, and `players - 1` moved last.
"""

from types import ModuleType
from typing import ClassVar

from cardsim.compiled.datatypes import Byte, Bytes
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, count_bits, has_bit, index, lowest_bit, wide, without_lowest_bit
from cardsim.core.cards import CARD_COUNT, spell
from cardsim.core.view import NOBODY, BaseMove, BaseView
from cardsim.errors import InputError
from cardsim.games.thirty_one.engine.rules import LEGAL, card_value, hand_value, lives_with
from cardsim.games.thirty_one.engine.state import SharedSeen, offset_of
from cardsim.games.thirty_one.engine.three_cards import Cards, as_set, in_order


@inline
def rank(card: int) -> int:
    """A card's number, or 11 for a jack and so on up to 14 for an ace."""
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
def wide_cards_in(rows: Bytes, lane: int) -> Cards:
    """Returns three cards as full integers, so that a bot's arithmetic on them cannot overflow."""
    return wide(rows[0, lane]), wide(rows[1, lane]), wide(rows[2, lane])


@inline
def is_in_set(number: int, cards: int) -> bool:
    """Tells whether a number, which need not be a card, is in a set of cards."""
    return 0 <= wide(number) < CARD_COUNT and has_bit(cards, wide(number))


class SharedView(BaseView):
    """What a seat sees as it is about to move."""

    __slots__ = ()
    _seen: SharedSeen
    _moves: ClassVar[ModuleType]  # the game's `engine/moves.py`. A move has the same text in every position.

    @property
    def hand(self) -> Cards:
        """Your three cards, lowest first."""
        return wide_cards_in(self._seen.hand, self._lane)

    @property
    def value(self) -> float:
        """What your hand is worth."""
        return wide(self._half_points) / 2

    @property
    def best_value(self) -> float:
        """What your hand is worth after `best_swap`."""
        return wide(self._best_half_points) / 2

    @property
    def can_knock(self) -> bool:
        """Whether KNOCK is legal."""
        return bool(self._seen.knock_verdict[self._lane] == LEGAL)

    @property
    def knocked(self) -> bool:
        """Whether someone has knocked, which makes this your last turn."""
        return bool(self._seen.knocker[self._lane] != NOBODY)

    @property
    def knocker(self) -> int:
        """The opponent who knocked, or 0."""
        if not self.knocked:
            return 0
        ahead = wide(self._seen.knocker[self._lane]) - wide(self._seen.offset)
        return ahead + self.players if ahead < 0 else ahead

    @property
    def players(self) -> int:
        """How many are still in, you among them."""
        return wide(self._seen.players)

    @property
    def seat(self) -> int:
        """Your seat, from 1."""
        return wide(self._seen.seat[index(self._seen.offset), self._lane]) + 1

    @property
    def round(self) -> int:
        """The round, from 1."""
        return wide(self._seen.rounds_played[self._lane]) + 1

    @property
    def turn(self) -> int:
        """The turn of this round, from 1, counting everyone's."""
        return self._turn

    @property
    def circuit(self) -> int:
        """Which of your own turns this is, from 1."""
        return wide(self._seen.circuit[self._lane]) + 1

    @property
    def lives(self) -> int:
        """Your lives. With 0 you are swimming."""
        return self.lives_of(0)

    def lives_of(self, opponent: int) -> int:
        """An opponent's lives."""
        return wide(lives_with(self._losses_left(opponent), self._seen.house_rules))

    def known(self, opponent: int) -> Cards:
        """The cards that an opponent took openly and still holds, lowest first, with UNKNOWN for the rest."""
        return in_order(wide_cards_in(self._seen.known[self._offset_of(opponent)], self._lane))

    def is_unseen(self, card: int) -> bool:
        """Whether you have not seen a card in this round, so that it could be in any hand."""
        return is_in_set(card, self._unseen)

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

    def _repr_with(self, title: str, table: str) -> str:
        hand = f"hand {spell(self.hand)} worth {self.value:g}"
        knock = f", opponent {self.knocker} has knocked" if self.knocked else ""
        return f"<{title}, seat {self.seat}, round {self.round}, turn {self.turn}: {hand}, {table}{knock}>"

    def _as_moves(self, numbers: list[int]) -> tuple[BaseMove, ...]:
        return tuple(map(self._moves.Move, numbers))

    def _spell_moves(self, numbers: list[int]) -> list[str]:
        return list(map(self._moves.spell_move, numbers))

    def _read_move(self, text: str) -> int:
        move, named_cards = self._moves.read_move(text)
        if named_cards and sorted(named_cards) != (real_cards := self._cards_to_name(move)):
            way_out = f"It is made with {spell(real_cards)}." if real_cards else "Name no card."
            raise InputError(f"That move cannot be made with {spell(named_cards)}. {way_out}")
        return move

    # Each game supplies the next three.

    def _cards_to_name(self, move: int) -> list[int]:
        """Returns the cards that a move's text may name although it need not, lowest first."""
        raise NotImplementedError

    @property
    def _unseen(self) -> int:
        """The set of the cards that you have not seen in this round."""
        raise NotImplementedError

    def _half_points_of_known(self, a: int, b: int, c: int) -> int:
        raise NotImplementedError

    # The rest is for the built-in policies. They count in half points, since bytes vectorise better than floats.

    @property
    def _half_points(self) -> Byte:
        return self._seen.value[self._lane]

    @property
    def _best_half_points(self) -> Byte:
        return self._seen.best_value[self._lane]

    def _half_points_of(self, a: int, b: int, c: int) -> int:
        return wide(hand_value(byte(a), byte(b), byte(c), self._seen.house_rules))

    def _losses_left(self, opponent: int) -> int:
        """Returns how many more losses put a player out."""
        return wide(self._seen.losses_left[self._offset_of(opponent), self._lane])

    def _track_record(self, opponent: int, entry: int) -> int:
        """Returns an entry of a player's track record. Only a family that `reads_track_records` may call it."""
        seat = self._seen.seat[self._offset_of(opponent), self._lane]
        return wide(self._seen.track_record[seat, entry, self._lane])

    @property
    def _turn(self) -> int:
        return (self.circuit - 1) * self.players + wide(self._seen.offset) + 1

    @property
    def _seen_in_hands(self) -> int:
        """The set of your own cards, and of those that anyone is known to hold."""
        cards = as_set(self.hand)
        for offset in range(self.players):
            cards |= as_set(wide_cards_in(self._seen.known[index(offset)], self._lane))
        return cards

    def _offset_of(self, opponent: int) -> int:
        if not 0 <= opponent < self.players:
            raise IndexError("there is no such opponent: they count from 1 to view.players - 1")
        return offset_of(self._seen, opponent)
