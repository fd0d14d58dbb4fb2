"""One game of Hopp i havet, move by move: its records and its narration."""

from typing import Any, NamedTuple

from cardsim.compiled.jit import kernel
from cardsim.core import match
from cardsim.errors import InputError
from cardsim.games.hopp_i_havet import GAME
from cardsim.games.hopp_i_havet.engine import driver as engine
from cardsim.games.hopp_i_havet.engine import rules
from cardsim.games.hopp_i_havet.engine import state as table
from cardsim.games.hopp_i_havet.engine.moves import encode, opponent_of, rank_of, read_move, spell_move
from cardsim.games.hopp_i_havet.view import RANKS, View
from cardsim.text import cards

_take_seats, _count_game = kernel(engine.take_seats), kernel(engine.count_game)
_ENDINGS = {
    table.SEA_EMPTY: "The sea is empty.",
    table.BOOKED_OUT: "A player has laid their last cards down.",
    table.HAND_GIVEN: "A player has given their last card away.",
    table.ENOUGH_BOOKS: "A player has enough books to win.",
    table.ALL_BOOKS: "All books are down.",
    table.STALLED: f"{rules.MAX_IDLE_ASKS:,} asks in a row have moved no card, and the game has stalled.",
}


class Event(NamedTuple):
    """What the whole table saw: an "ask" for a rank, so many cards "given", a "draw", or a "book".

    A draw's number is the card's place in the deck, and its rank is one that the card is known to be
    ("lucky") or not to be ("draw"), or NO_RANK.
    """

    kind: str
    seat: int
    rank: int
    number: int = 0


class Match(match.Match):
    game = GAME
    deal_keys = ("cards", "moves")
    move_help = "ask SEAT RANK, as in ask 2 Q"

    def _begin(self) -> None:
        self.moves: list[str] = []
        self.events: list[Event] = []
        self.hands: list[list[int]] = [[] for _ in range(self.players)]  # with suits, for the narration
        self.listed = 52
        if self.keys:
            self.open()

    @property
    def to_move(self) -> int | None:
        return int(self.seen.mover[0]) if self.hidden.ending[0] == table.PLAYING else None

    @property
    def view(self) -> View:
        return View(self.fields, 0)

    def _by_seat(self, rows: Any) -> list[int]:
        return [int(rows[(seat - int(self.seen.mover[0])) % self.players, 0]) for seat in range(self.players)]

    def open(self, deck: list[int] | None = None) -> None:
        """Deals the given cards, with those left off at the bottom in order; or those of the game's key."""
        size = int(self.seen.hand_size)
        _take_seats(self.hidden, self.seen, self.batch, 0, 0)
        if deck is not None:
            cards.refuse_repeats(deck)
            if len(deck) < size * self.players:
                raise InputError(
                    f"The deal needs {size} cards for each of {self.players} players, not {len(deck)} in all."
                )
            self.listed = len(deck)
            self.hidden.deck[0, :52] = deck + [card for card in range(52) if card not in deck]
        self.deck: list[int] = self.hidden.deck[0, :52].tolist()
        rules.deal(self.hidden, self.seen, 0)
        for seat, hand in enumerate(self.hands):
            hand += sorted(self.deck[seat * size : seat * size + size])
            self.events += [Event("draw", seat, table.NO_RANK, seat * size + place) for place in range(size)]
            self._tell(seat, f"Seat {seat + 1} is dealt {cards.show(hand)}.", None)
            for rank in range(13):
                laid = sum(card >> 2 == rank for card in hand) - (int(self.hidden.hands[seat, 0]) >> 2 * rank & 3)
                for _ in range(laid // int(self.seen.book_size)):
                    self._lay_down(seat, rank)
        self._next_turn()

    def _tell(self, seat: int, text: str, masked: str | None) -> None:
        self.say(text, None if self.seen.open_hands else seat, masked)

    def _take(self, seat: int, rank: int, count: int) -> list[int]:
        taken = sorted(card for card in self.hands[seat] if card >> 2 == rank)[:count]
        self.hands[seat][:] = [card for card in self.hands[seat] if card not in taken]
        return taken

    def _lay_down(self, seat: int, rank: int) -> None:
        self.events.append(Event("book", seat, rank))
        self.say(f"  Seat {seat + 1} lays down {cards.show(self._take(seat, rank, int(self.seen.book_size)))}.")

    def _drawn(self, kind: str, seat: int, rank: int) -> str:
        """Notes the card that the engine has just taken from the sea."""
        place = 51 - int(self.seen.sea[0])
        self.hands[seat].append(self.deck[place])
        self.events.append(Event(kind, seat, rank, place))
        return cards.show([self.deck[place]]) + " (a card that the record leaves off)" * (place >= self.listed)

    def _next_turn(self) -> None:
        sea, mover = self.seen.sea[0], int(self.seen.mover[0])
        rules.open_turn(self.hidden, self.seen)
        if self.seen.sea[0] != sea:
            start = f"Seat {mover + 1} has no cards and draws"
            self._tell(mover, f"{start} {self._drawn('draw', mover, table.NO_RANK)}.", f"{start} one.")
        elif self.seen.mover[0] != mover:
            self.say(f"Seat {mover + 1} has no cards, and the turn goes on to seat {self.seen.mover[0] + 1}.")
        if self.to_move is None:
            _count_game(self.hidden, self.seen, self.batch, 0)
            books = ", ".join(
                f"seat {seat} has {count}" for seat, count in enumerate(self._by_seat(self.seen.books), 1)
            )
            self.say(f"{_ENDINGS[self.hidden.ending[0]]} Books: {books}.")
            self.announce_winners()

    def read_move(self, text: str) -> int:
        return read_move(text, int(self.seen.mover[0]), self.players)

    def spell_move(self, move: int) -> str:
        return spell_move(move, int(self.seen.mover[0]), self.players)

    def candidates(self) -> list[int]:
        return [encode(opponent, rank) for rank in range(13) for opponent in range(1, self.players)]

    def objection(self, move: int) -> str | None:
        if self.to_move is None:
            return "The game has ended, and nobody asks after that."
        self.seen.move[0] = move
        if not rules.any_illegal(self.hidden, self.seen):
            return None
        mover = f"Seat {self.to_move + 1}"
        if self.hidden.illegal[0] == rules.NO_SUCH_OPPONENT:
            whom = "cannot ask themselves" if opponent_of(move) == 0 else "asks an opponent who is not there"
            return f"{mover} {whom}. A player asks one of the other players."
        rank = cards.RANKS[rank_of(move)] if rank_of(move) < 13 else "such rank"
        held = cards.spell(sorted(self.hands[self.to_move]))
        return f"{mover} holds no {rank}, but {held}. A player asks only for a rank that they hold."

    def _make(self, move: int) -> None:
        asker, rank = int(self.seen.mover[0]), rank_of(move)
        asked = (asker + opponent_of(move)) % self.players
        self.moves.append(self.spell_move(move))
        rules.make_moves(self.hidden, self.seen)
        got = int(self.hidden.got[0])
        self.events += [Event("ask", asker, rank, got), Event("given", asked, rank, got)]
        start = f"Seat {asker + 1} asks seat {asked + 1} for {cards.RANKS[rank]}s"
        if got:
            given = self._take(asked, rank, got)
            self.hands[asker] += given
            self.say(f"{start} and gets {cards.show(given)}.")
        elif self.hidden.lucky[0]:
            self.say(f"{start}. Hopp i havet! The draw is a lucky {self._drawn('lucky', asker, rank)}.")
        elif self.hidden.drew[0]:
            card = self._drawn("draw", asker, rank if self.seen.lucky_draw else table.NO_RANK)
            self._tell(asker, f"{start}. Hopp i havet! The draw is {card}.", f"{start}. Hopp i havet!")
        else:
            self.say(f"{start} and gets none. The sea is empty.")
        if self.hidden.booked[0] != table.NO_RANK:
            self._lay_down(asker, int(self.hidden.booked[0]))
        self._next_turn()

    def follow(self, record: dict[str, Any]) -> None:
        self.open(cards.read_cards(record.get("cards")))
        self.play_typed(record.get("moves", []))

    def _standing(self) -> dict[str, Any]:
        return {"books": self._by_seat(self.seen.books)}

    def _deals_and_moves(self) -> dict[str, Any]:
        return {"cards": cards.spell(self.deck), "moves": list(self.moves)}

    def position(self) -> str:
        view, lines = self.view, []
        for opponent in range(1, self.players):
            known = [cards.RANKS[rank - 2] for rank in RANKS for _ in range(view.known(opponent, rank))]
            seat, shown = (
                (view.seat - 1 + opponent) % self.players + 1,
                f", known: {' '.join(known)}" * bool(known),
            )
            lines.append(f"Seat {seat}: books {view.books(opponent)}, cards {view.cards(opponent)}{shown}.")
        own = f"Seat {view.seat}: books {view.books(0)}, holding {cards.show(sorted(self.hands[view.seat - 1]))}."
        return "\n".join([f"Ask {view.asks + 1}. Cards in the sea: {view.sea}.", *lines, own])
