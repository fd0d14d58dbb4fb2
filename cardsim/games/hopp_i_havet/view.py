"""All that a Hopp i havet policy needs: the view, and the move.

Ranks run from 2 to 14 (the ace). Opponents are counted from the asker: 1 sits to the left, and 0 is you.
"""

from functools import cache
from typing import NamedTuple

from cardsim.compiled.classes import compiled_as_integer, compiled_view
from cardsim.compiled.datatypes import Byte, Longs, Word
from cardsim.compiled.jit import inline
from cardsim.compiled.rng import child, uniform
from cardsim.compiled.state import layout_of
from cardsim.compiled.words import index, wide
from cardsim.core import cards
from cardsim.core.view import BaseMove, BaseView
from cardsim.games.hopp_i_havet.engine.dice import numbered_die
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, Hand, Set, count_of
from cardsim.games.hopp_i_havet.engine.moves import asked_opponent, asked_rank, encode_safely, read_move, spell_ask
from cardsim.games.hopp_i_havet.engine.state import ASKS_KEPT, RANK_SLOTS, Seen, logged_ask, seat_at
from cardsim.games.hopp_i_havet.engine.turns import list_legal_moves

__all__ = ["RANKS", "Ask", "Move", "View", "ask"]

# The engine counts ranks from 0, and a view counts them from this.
LOWEST_RANK = 2
HIGHEST_RANK = 14
RANKS = tuple(range(LOWEST_RANK, HIGHEST_RANK + 1))


class Ask(NamedTuple):
    """An ask that was made. The players are counted from you, as opponents are."""

    asker: int
    asked: int
    rank: int
    got: int
    lucky: bool


@compiled_as_integer
class Move(BaseMove):
    """An ask. It is an integer.

    Records name the seat that is asked, and `ask` knows only the opponent. So only a move from `legal_moves` prints
    as records spell it.
    """

    _text = ""

    @property
    def kind(self) -> str:
        """Always ask."""
        return "ask"

    @property
    def opponent(self) -> int:
        """The player who is asked, counted from the asker."""
        return asked_opponent(self)

    @property
    def rank(self) -> int:
        """The rank that is asked for."""
        return asked_rank(self) + LOWEST_RANK

    def _spell(self) -> str:
        if self.rank > HIGHEST_RANK:
            return "no move"
        return self._text or f"ask opponent {self.opponent} for {_spell_rank(self.rank)}"


@cache
def _spellings(seat: int, players: int) -> dict[int, str]:
    """Returns the text of every ask that names a player and a rank, for an asker in this seat."""
    return {
        int(ask(opponent, rank)): spell_ask((seat - 1 + opponent) % players, rank - LOWEST_RANK)
        for opponent in range(players)
        for rank in RANKS
    }


def _with_text(number: int, text: str) -> Move:
    move = Move(number)
    move._text = text
    return move


def _spell_rank(rank: int) -> str:
    return cards.RANKS[rank - LOWEST_RANK]


@inline
def ask(opponent: int, rank: int) -> Move:
    """The move that asks an opponent for a rank."""
    return Move(encode_safely(opponent, rank - LOWEST_RANK))


@inline
def _engine_rank(rank: int) -> int:
    if not LOWEST_RANK <= rank <= HIGHEST_RANK:
        raise IndexError("there is no such rank: they run from 2 to 14")
    return index(rank - LOWEST_RANK)


@compiled_view
class View(BaseView):
    """What a seat sees as it is about to ask."""

    __slots__ = ()
    _layout = layout_of(Seen)
    _seen: Seen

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
        """The rank that you drew face down since your last ask, or 0. After a refill it is the last card's."""
        rank = wide(self._just_drawn)
        return 0 if rank == NO_RANK else rank + LOWEST_RANK

    @property
    def book_size(self) -> int:
        """The cards in a book: 4, or 2."""
        return wide(self._seen.house_rules.book_size)

    @property
    def open_hands(self) -> bool:
        """Whether hands lie open, so that `known` tells all."""
        return self._seen.house_rules.open_hands

    def count(self, rank: int) -> int:
        """How many of a rank you hold."""
        return wide(count_of(self._hand, _engine_rank(rank)))

    def known(self, opponent: int, rank: int) -> int:
        """How many of a rank a player must hold, going by their asks, what they were given and lucky draws."""
        return wide(count_of(self._known_hand(self._offset_of(opponent)), _engine_rank(rank)))

    def laid(self, rank: int) -> int:
        """How many of a rank lie in books."""
        return self.book_size * wide(count_of(self._seen.laid_books[self._lane], _engine_rank(rank)))

    def cards(self, opponent: int) -> int:
        """How many cards a player holds."""
        return wide(self._card_count(self._offset_of(opponent)))

    def books(self, opponent: int) -> int:
        """How many books a player has laid down."""
        return wide(self._seen.books[self._offset_of(opponent), self._lane])

    def draws(self, opponent: int) -> int:
        """How many cards a player has drawn from the sea."""
        return wide(self._seen.draws[self._offset_of(opponent), self._lane])

    def draws_since_none(self, opponent: int, rank: int) -> int:
        """A player's draws since they last refused a rank, gave it away or laid it down; -1 if they never did."""
        seat = seat_at(self._seen, self._lane, self._offset_of(opponent))
        draws_by_then = wide(self._seen.last_had_none[self._lane, seat, _engine_rank(rank)]) - 1
        return -1 if draws_by_then < 0 else self.draws(opponent) - draws_by_then

    def past_ask(self, back: int) -> Ask:
        """The ask made `back` asks ago, from 1 for the latest. The last 256 are kept."""
        if not 1 <= back <= min(self.asks, ASKS_KEPT):
            raise IndexError("there is no such ask: they count back from 1 to view.asks, and to 256 at most")
        logged = logged_ask(self._seen, self._lane, self.asks - wide(back))
        own_seat = self.seat - 1
        asker = (logged.asker_seat - own_seat) % self.players
        asked = (logged.asked_seat - own_seat) % self.players
        return Ask(asker, asked, logged.rank + LOWEST_RANK, logged.cards_got, logged.was_lucky)

    def __repr__(self) -> str:
        hand = " ".join(_spell_rank(rank) for rank in RANKS for _ in range(self.count(rank)))
        position = f"hand {hand}, books {self.books(0)}, sea {self.sea}"
        return f"<Hopp i havet, seat {self.seat}, ask {self.asks + 1}: {position}>"

    def _list_legal_moves(self, moves: Longs) -> int:
        return list_legal_moves(self._seen, self._lane, moves)

    def _as_moves(self, numbers: list[int]) -> tuple[Move, ...]:
        return tuple(map(_with_text, numbers, self._spell_moves(numbers)))

    def _spell_moves(self, numbers: list[int]) -> list[str]:
        spellings = _spellings(self.seat, self.players)
        return [spellings[number] for number in numbers]

    def _read_move(self, text: str) -> int:
        return read_move(text, self.seat - 1, self.players)

    # The rest is for the built-in policies. They work on whole hands at once, with the engine's ranks.

    @property
    def _ranks(self) -> Set:
        return self._seen.ranks[self._lane]

    @property
    def _hand(self) -> Hand:
        return self._seen.hand[self._lane]

    @property
    def _just_drawn(self) -> Byte:
        return self._seen.just_drawn[self._lane]

    def _known_hand(self, opponent: int) -> Hand:
        return self._seen.known[opponent, self._lane]

    def _card_count(self, opponent: int) -> Byte:
        return self._seen.card_count[opponent, self._lane]

    @property
    def _die(self) -> Word:
        """32 random bits for the move in hand. They have nothing to do with those of `random`."""
        return numbered_die(self._seen.policy_key[self._lane], self._seen.asks[self._lane])

    def _remembers(self, opponent: int, rank: int, recall: float) -> bool:
        """Tells whether you remember any of an opponent's asks for a rank. `recall` is the chance for each ask."""
        lane = self._lane
        seat = seat_at(self._seen, lane, opponent)
        first_ask = wide(self._seen.first_ask[lane, seat, index(rank)])
        times_asked = wide(self._seen.times_asked[lane, seat, index(rank)])
        # One random number serves a listener for all these asks, so what is remembered once stays so.
        # Its place in the stream is negative, where no decision's numbers lie.
        occasion = (self.seat * ASKS_KEPT + first_ask) * RANK_SLOTS + wide(rank)
        chance_to_forget_all = (1 - recall) ** times_asked
        return uniform(child(self._seen.policy_key[lane], -2 - occasion)) >= chance_to_forget_all

    def _offset_of(self, opponent: int) -> int:
        if not 0 <= opponent < self.players:
            raise IndexError("there is no such opponent: they count from 1 to view.players - 1")
        return index(opponent)

    @property
    def _decision_number(self) -> int:
        return self.asks
