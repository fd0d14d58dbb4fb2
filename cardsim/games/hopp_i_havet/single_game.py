"""One game of Hopp i havet, played move by move in lane 0 of the engine. `match` adds its words and records."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from cardsim.compiled.jit import kernel
from cardsim.core import cards
from cardsim.core.cards import CARD_COUNT, RANK_ALONE, UNSEEN
from cardsim.core.match import BaseMatch, Round
from cardsim.games.hopp_i_havet import GAME
from cardsim.games.hopp_i_havet.decks import Deductions
from cardsim.games.hopp_i_havet.engine import driver, moves
from cardsim.games.hopp_i_havet.engine.dealing import deal, decks_from_top, shuffle
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, as_cards, cards_of, ranks_among
from cardsim.games.hopp_i_havet.engine.rules import ALL_BOOKS, NOT_HELD, PLAYING, refill_size
from cardsim.games.hopp_i_havet.engine.state import Hidden, Seen, empty_lanes, put_cards
from cardsim.games.hopp_i_havet.engine.turns import check_moves, open_turn, play_moves
from cardsim.games.hopp_i_havet.events import Asked, Event, Hands, NewHand, Skipped
from cardsim.games.hopp_i_havet.view import RANKS, View
from cardsim.text.wording import listed

_enter_lanes = kernel(driver.enter_lanes)
_leave_lanes = kernel(driver.leave_lanes)


@kernel
def _ask(hidden: Hidden, seen: Seen, move: int) -> tuple[bool, int, bool, bool, int]:
    """Makes an ask, and returns: is_legal, cards_got, drew, was_lucky and booked_rank."""
    seen.move[0] = move
    is_legal = play_moves(hidden, seen)
    return is_legal, hidden.cards_got[0], hidden.drew[0] != 0, hidden.was_lucky[0] != 0, hidden.booked_rank[0]


@kernel
def _open_turn(hidden: Hidden, seen: Seen) -> tuple[int, int, int, bool]:
    """Returns the seat whose turn it was, and then the seat to move, the sea's size, and whether the game goes on."""
    seat = seen.mover[0]
    open_turn(hidden, seen)
    return seat, seen.mover[0], seen.sea[0], hidden.ending[0] == PLAYING


class Resumption(NamedTuple):
    """How a game stands, where its earlier asks are not known. The lists go by seat.

    The deck has each seat's books first, then each hand, and then the sea.
    """

    mover: int | None  # None if the game is over
    books: Sequence[int]
    held: Sequence[int]
    shown: Sequence[int]  # so many of a hand's first cards are known to everybody


@dataclass(kw_only=True)
class Deal(Round):
    known_cards: list[int]
    resumed: Resumption | None = None


class SingleGame(BaseMatch):
    game = GAME
    move_help = "ask PLAYER for RANK (as in ask 2 for queens, or ask 2 Q)"
    view_class = View
    empty_lanes = staticmethod(empty_lanes)
    hidden: Hidden
    seen: Seen
    view: View
    rounds: list[Deal]

    def _set_up(self) -> None:
        self.deck: list[int] = []
        self.known_deck: list[int] = []  # as a record gives it. Where that is UNSEEN, the deck has a stand-in.
        self.events: list[Event] = []
        self.open_outcome: str | None = None  # what a record lacks to tell how its last ask went
        # The engine has these too, but is slower to read.
        self._mover = 0
        self._sea = 0

    def copy(self) -> Self:
        twin = super().copy()
        twin.events = list(self.events)
        return twin

    # How things stand

    @property
    def to_move(self) -> int | None:
        return self._mover if self.is_round_open else None

    @property
    def seats_by_offset(self) -> list[int]:
        return [(self._mover + offset) % self.players for offset in range(self.players)]

    @property
    def asks(self) -> list[Asked]:
        return [event for event in self.events if isinstance(event, Asked)]

    @property
    def new_hands(self) -> list[NewHand]:
        return [event for event in self.events if isinstance(event, NewHand)]

    @property
    def books(self) -> list[int]:
        """Each seat's books."""
        return [self.view.books((seat - self._mover) % self.players) for seat in range(self.players)]

    def booked_ranks(self, seat: int) -> list[int]:
        return [rank for event in self.events if event.seat == seat for rank in event.books]

    def hands(self, deck: Sequence[int] | None = None) -> Hands:
        """Returns everyone's cards, on the match's own deck or on another."""
        return Hands(deck or self.deck, self.known_deck, self.players, self.view.book_size, self.events)

    # What is known

    def deductions(self, events: int | None = None) -> Deductions:
        """Returns what everybody can tell from the events, or from the first so many."""
        return Deductions(self.events[:events], self.players, self.view.book_size, bool(self.rules["lucky_draw"]))

    def as_known(self, real_cards: Iterable[int], hands: Hands) -> list[int]:
        """Returns cards as far as the record knows them. Of a stand-in that has been shown, that is the rank."""
        known = {card: self.known_deck[self.deck.index(card)] for card in real_cards}
        shown = {card: RANK_ALONE + cards.rank_of(card) for card in known.keys() & hands.shown if known[card] == UNSEEN}
        return sorted((known | shown).values(), key=cards.rank_of)

    def known_hand(self, seat: int) -> list[int]:
        hands = self.hands()
        return self.as_known(hands.of(seat), hands)

    def plain_counts(self, seat: int) -> list[int]:
        """Returns how many cards of each rank a seat plainly holds, by the record or by its asks."""
        ranks = [cards.rank_of(card) for card in self.known_hand(seat) if card != UNSEEN]
        offset = self.seats_by_offset.index(seat)
        # With open hands, the view tells of the stand-ins too.
        public = [0 if self.view.open_hands else self.view.known(offset, rank) for rank in RANKS]
        return [max(ranks.count(rank), count) for rank, count in enumerate(public)]

    def unknown_places_of(self, seat: int) -> list[int]:
        """Returns the places of the stand-ins that a seat has been dealt, or has drawn."""
        if UNSEEN not in self.known_deck:
            return []
        return [place for place in self._places_of([seat]) if self.known_deck[place] == UNSEEN]

    def _places_of(self, seats: Sequence[int]) -> list[int]:
        return [place for event in self.events if event.seat in seats for place in event.places]

    def places_seen_by(self, seat: int) -> list[int]:
        return self._places_of(range(self.players) if self.view.open_hands else [seat])

    def deck_as_known_by(self, seat: int) -> list[int]:
        seen = set(self.places_seen_by(seat))
        if resumed := self.rounds[-1].resumed:
            # The bounds tell of these too, but a search would seldom find so many books at once.
            seen.update(range(self.view.book_size * sum(resumed.books)))
            seen.update(place for event in self.events for place in event.places[: len(event.shown)])
        return [card if place in seen else UNSEEN for place, card in enumerate(self.deck)]

    def missing_for_mover(self) -> str | None:
        numbers = [place + 1 for place in self.places_seen_by(self._mover) if self.known_deck[place] == UNSEEN]
        if not numbers:
            return None
        which = f"{'card' if len(numbers) == 1 else 'cards'} {listed(numbers)}"
        return f'The record\'s "cards" lack {which}, which {self.mention_mover()} has seen.'

    def missing_for_result(self) -> str | None:
        return self.open_outcome

    @property
    def has_stand_ins(self) -> bool:
        return UNSEEN in self.known_deck

    def accept_stand_ins(self) -> None:
        self.known_deck = self.rounds[-1].known_cards = self.deck

    # Dealing

    def deal_again(self, again: Self, played: Deal) -> None:
        again.deal(played.cards, played.known_cards, played.resumed)

    def at_end_of(self, number: int) -> Self:
        """Returns the match as it stood at the end of one of its rounds, counted from 0."""
        if number == len(self.rounds) - 1:
            return self
        part = self.restarted()
        self.deal_again(part, self.rounds[number])
        for move in self.rounds[number].moves:
            part.play(move)
        return part

    def deal(
        self,
        cards: Sequence[int] | None = None,
        known_deck: Sequence[int] | None = None,
        resumed: Resumption | None = None,
    ) -> None:
        """Any cards are a whole deck."""
        _enter_lanes(self.hidden, self.seen, self.batch, 0, 1)
        deck = decks_from_top(self.hidden)[0]
        if cards:
            deck[:] = cards
        else:
            shuffle(self.hidden)
        self.deck = deck.tolist()
        self.known_deck = list(known_deck or self.deck)

        deal(self.hidden, self.seen, 1)
        self.events = []
        self._sea = CARD_COUNT
        if resumed:
            self._deal_as_resumed(resumed)
        else:
            for seat in range(self.players):
                self._add_new_hand(seat, int(self.seen.house_rules.hand_size))
        self.open_first_turn(resumed)

    def _deal_as_resumed(self, resumed: Resumption) -> None:
        """The engine deals only equal hands. So this tells the events first, and then has the engine agree."""
        book_size = self.view.book_size
        for seat, books in enumerate(resumed.books):
            for _ in range(books):
                self._add_new_hand(seat, book_size)
        for seat, held in enumerate(resumed.held):
            self._add_new_hand(seat, held, resumed.shown[seat])

        hidden, seen = self.hidden, self.seen
        hands = self.hands()
        laid = [rank for event in self.events for rank in event.books]
        self._mover = seen.mover[0] = resumed.mover or 0
        for offset, seat in enumerate(self.seats_by_offset):
            shown = hand_of(hands.shown.intersection(hands.of(seat)))
            put_cards(hidden, 0, offset, as_cards(hand_of(hands.of(seat))))
            seen.known[offset, 0] = shown
            seen.shown_ranks[offset, 0] = ranks_among(as_cards(shown))
            seen.card_count[offset, 0] = len(hands.of(seat))
            seen.books[offset, 0] = len(self.booked_ranks(seat))
        seen.laid_books[0] = sum(cards_of(rank, 1) for rank in laid)
        seen.sea[0] = self._sea
        hidden.books_to_lay[0] = CARD_COUNT // book_size - len(laid)
        hidden.ending[0] = ALL_BOOKS if resumed.mover is None else PLAYING

    def open_first_turn(self, resumed: Resumption | None = None) -> None:
        """Call it once the engine has the cards."""
        self.rounds.append(Deal(cards=self.deck, known_cards=self.known_deck, resumed=resumed))
        self._sea = self.view.sea
        self._next_turn()

    # Moving

    def objection(self, move: int) -> str | None:
        if self.to_move is None:
            return "The game has ended, and nobody asks after that."
        self.seen.move[0] = move
        if check_moves(self.hidden, self.seen):
            return None
        asker = self.name_of(self._mover)
        if self.hidden.verdict[0] == NOT_HELD:
            rank = moves.asked_rank(move)
            wanted = cards.PLURALS[rank] if rank < cards.RANK_COUNT else "such rank"
            hand = cards.show(self.known_hand(self._mover))
            return f"{asker} holds no {wanted}, but {hand}. A player asks only for a rank that they hold."
        whom = "cannot ask themselves" if moves.asked_opponent(move) == 0 else "asks an opponent who is not there"
        return f"{asker} {whom}. A player asks one of the other players."

    def read_move(self, text: str) -> int:
        return moves.read_move(text, self._mover, self.players, self.names)

    def play_asks(self, asks: Iterable[Asked]) -> None:
        for ask in asks:
            self.play(moves.encode((ask.asked - ask.seat) % self.players, ask.rank))

    def _step(self, move: int) -> bool:
        is_legal, cards_got, drew, was_lucky, booked_rank = _ask(self.hidden, self.seen, move)
        if not is_legal:
            return False
        asked = (self._mover + moves.asked_opponent(move)) % self.players
        ask = Asked(self._mover, asked, moves.asked_rank(move), cards_got)
        if drew:
            ask.places = self._take_from_sea(1)
        if was_lucky:
            ask.shown = (ask.rank,)
        if booked_rank != NO_RANK:
            ask.books = (booked_rank,)
        self.events.append(ask)
        self._next_turn()
        return True

    def _next_turn(self) -> None:
        seat, self._mover, sea_left, self.is_round_open = _open_turn(self.hidden, self.seen)
        while self._sea > sea_left:
            self._add_new_hand(seat, int(refill_size(self._sea, self.seen.house_rules)), is_refill=True)
        if self._mover != seat:
            self.events.append(Skipped(seat, self._mover))
        if not self.is_round_open:
            _leave_lanes(self.hidden, self.seen, self.batch, 1)

    def _add_new_hand(self, seat: int, size: int, shown: int = 0, is_refill: bool = False) -> None:
        places = self._take_from_sea(size)
        ranks = [cards.rank_of(self.deck[place]) for place in places]
        books = tuple(rank for rank in sorted(set(ranks)) for _ in range(ranks.count(rank) // self.view.book_size))
        self.events.append(NewHand(seat, is_refill, places=places, shown=tuple(ranks[:shown]), books=books))

    def _take_from_sea(self, count: int) -> range:
        """Returns the places of its top cards."""
        top = CARD_COUNT - self._sea
        self._sea -= count
        return range(top, top + count)


def hand_of(held: Iterable[int]) -> int:
    """Returns some cards as the engine counts them."""
    return sum(cards_of(cards.rank_of(card), 1) for card in held)
