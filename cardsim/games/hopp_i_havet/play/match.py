"""One game of Hopp i havet, played move by move in lane 0 of the engine."""

from collections.abc import Mapping

from cardsim.compiled.jit import kernel
from cardsim.compiled.state import fast_fields
from cardsim.core.match import Match, count_listed_moves
from cardsim.errors import InputError
from cardsim.games.hopp_i_havet import GAME
from cardsim.games.hopp_i_havet.engine import driver, moves
from cardsim.games.hopp_i_havet.engine.dealing import deal
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK
from cardsim.games.hopp_i_havet.engine.rules import PLAYING, refill_size
from cardsim.games.hopp_i_havet.engine.state import Seen, empty_lanes
from cardsim.games.hopp_i_havet.engine.turns import check_moves, make_moves, open_turn
from cardsim.games.hopp_i_havet.play import narration
from cardsim.games.hopp_i_havet.play.events import Asked, Drew, Event, LaidBook
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, RANKS, View
from cardsim.text import cards
from cardsim.text.card_reading import read_cards
from cardsim.text.cards import CARD_COUNT, RANK_COUNT

_enter_lane = kernel(driver.enter_lane)
_leave_lane = kernel(driver.leave_lane)


class HoppIHavetMatch(Match):
    game = GAME
    record_keys = ("cards", "moves")
    move_help = "ask SEAT RANK, as in ask 2 Q"
    seen: Seen

    def _set_up(self) -> None:
        self.hidden, self.seen = empty_lanes(self.rules, self.players)
        self.deck: list[int] = []
        self.events: list[Event] = []
        self._view = View(fast_fields(self.seen), 0)
        self._spelled_moves: list[str] = []
        self._cards_given = CARD_COUNT  # a record may leave off the bottom of the sea
        # The engine knows only ranks, and the narration shows suits too.
        self._hands: list[list[int]] = [[] for _ in range(self.players)]

    # How things stand

    @property
    def to_move(self) -> int | None:
        return self._mover if self.hidden.ending[0] == PLAYING else None

    @property
    def view(self) -> View:
        return self._view

    @property
    def _mover(self) -> int:
        return int(self.seen.mover[0])

    @property
    def _books(self) -> list[int]:
        """Each seat's books."""
        return [self.view.books((seat - self._mover) % self.players) for seat in range(self.players)]

    # Dealing

    def _deal_from_key(self) -> None:
        self.start()

    def start(self, given_cards: list[int] | None = None) -> None:
        """Deals the given cards, or else those of the game's key. Any that are left off go to the bottom, in order."""
        _enter_lane(self.hidden, self.seen, self.batch, 0, 0)
        hand_size = int(self.seen.house_rules.hand_size)
        if given_cards is not None:
            cards.refuse_repeats(given_cards)
            if len(given_cards) < hand_size * self.players:
                raise InputError(
                    f"The deal needs {hand_size} cards for each of {self.players} players, "
                    f"not {len(given_cards)} in all."
                )
            self._cards_given = len(given_cards)
            left_off = [card for card in range(CARD_COUNT) if card not in given_cards]
            self.hidden.deck[0, :CARD_COUNT] = given_cards + left_off
        self.deck = self.hidden.deck[0, :CARD_COUNT].tolist()

        deal(self.hidden, self.seen, 0)
        for seat in range(self.players):
            self._note_dealt_hand(seat, range(seat * hand_size, (seat + 1) * hand_size))
        self._open_turn()

    def _note_dealt_hand(self, seat: int, places: range) -> None:
        self._hands[seat] = sorted(self.deck[place] for place in places)
        self.events += [Drew(seat, place) for place in places]
        self._narrate_secret(seat, f"Seat {seat + 1} is dealt {cards.show(self._hands[seat])}.", masked=None)
        self._note_books_of_new_hand(seat)

    # Moving

    def read_move(self, text: str) -> int:
        return moves.read_move(text, self._mover, self.players)

    def spell_move(self, move: int) -> str:
        return moves.spell_move(move, self._mover, self.players)

    def candidate_moves(self) -> list[int]:
        return [moves.encode(opponent, rank) for rank in range(RANK_COUNT) for opponent in range(1, self.players)]

    def objection(self, move: int) -> str | None:
        if self.to_move is None:
            return "The game has ended, and nobody asks after that."
        self.seen.move[0] = move
        if check_moves(self.hidden, self.seen):
            return None
        hand = sorted(self._hands[self.to_move])
        return narration.describe_broken_rule(self.hidden.verdict[0], move, self.to_move, hand)

    def _make_move(self, move: int) -> None:
        asker = self._mover
        self._spelled_moves.append(self.spell_move(move))
        make_moves(self.hidden, self.seen)
        asked = (asker + moves.asked_opponent(move)) % self.players
        self._note_ask(Asked(asker, asked, moves.asked_rank(move), int(self.hidden.cards_got[0])))
        if self.hidden.booked_rank[0] != NO_RANK:
            self._note_book(asker, int(self.hidden.booked_rank[0]))
        self._open_turn()

    def _open_turn(self) -> None:
        sea = self.view.sea
        seat = self._mover
        open_turn(self.hidden, self.seen)
        while sea > self.view.sea:
            sea -= self._note_refill(seat, sea)
        if self._mover != seat:
            self.narrate(f"Seat {seat + 1} has no cards, and the turn goes on to seat {self._mover + 1}.")

        if self.to_move is None:
            _leave_lane(self.hidden, self.seen, self.batch, 0)
            books = ", ".join(f"seat {number} has {count}" for number, count in enumerate(self._books, 1))
            self.narrate(f"{narration.ENDINGS[self.hidden.ending[0]]} Books: {books}.")
            self.narrate_winners()

    # Following the engine with the suits, the events and the narration

    def _note_ask(self, ask: Asked) -> None:
        self.events.append(ask)
        asks = f"Seat {ask.asker + 1} asks seat {ask.asked + 1} for {cards.RANKS[ask.rank]}s"
        if ask.cards_got > 0:
            given = self._remove_cards(ask.asked, ask.rank, ask.cards_got)
            self._hands[ask.asker] += given
            self.narrate(f"{asks} and gets {cards.show(given)}.")
        elif self.hidden.was_lucky[0]:
            card = self._note_draw_after_ask(ask.asker, ask.rank, was_lucky=True)
            self.narrate(f"{asks}. Hopp i havet! The draw is a lucky {card}.")
        elif self.hidden.drew[0]:
            card = self._note_draw_after_ask(ask.asker, ask.rank if self.seen.house_rules.lucky_draw else None)
            self._narrate_secret(ask.asker, f"{asks}. Hopp i havet! The draw is {card}.", f"{asks}. Hopp i havet!")
        else:
            self.narrate(f"{asks} and gets none. The sea is empty.")

    def _note_draw_after_ask(self, seat: int, asked_rank: int | None, was_lucky: bool = False) -> str:
        """Notes the card that the engine has just taken from the sea, and returns it in words."""
        place = CARD_COUNT - self.view.sea - 1
        return self._note_draw(Drew(seat, place, follows_ask=True, asked_rank=asked_rank, was_lucky=was_lucky))

    def _note_refill(self, seat: int, sea: int) -> int:
        """Notes the cards that an empty hand drew from a sea of this size, and returns their number."""
        count = int(refill_size(sea, self.seen.house_rules))
        top = CARD_COUNT - sea
        drawn = " ".join(self._note_draw(Drew(seat, place)) for place in range(top, top + count))
        draws = f"Seat {seat + 1} has no cards and draws"
        self._narrate_secret(seat, f"{draws} {drawn}.", masked=f"{draws} {'one' if count == 1 else count}.")
        self._note_books_of_new_hand(seat)
        return count

    def _note_draw(self, draw: Drew) -> str:
        """Puts a card of the sea into a hand, and returns it in words."""
        self._hands[draw.seat].append(self.deck[draw.place])
        self.events.append(draw)
        card = cards.show([self.deck[draw.place]])
        return card if draw.place < self._cards_given else f"{card} (a card that the record leaves off)"

    def _note_books_of_new_hand(self, seat: int) -> None:
        for rank in range(RANK_COUNT):
            while len(self._cards_of_rank(seat, rank)) >= self.view.book_size:
                self._note_book(seat, rank)

    def _note_book(self, seat: int, rank: int) -> None:
        self.events.append(LaidBook(seat, rank))
        book = self._remove_cards(seat, rank, self.view.book_size)
        self.narrate(f"  Seat {seat + 1} lays down {cards.show(book)}.")

    def _cards_of_rank(self, seat: int, rank: int) -> list[int]:
        return sorted(card for card in self._hands[seat] if cards.rank_of(card) == rank)

    def _remove_cards(self, seat: int, rank: int, count: int) -> list[int]:
        removed = self._cards_of_rank(seat, rank)[:count]
        self._hands[seat] = [card for card in self._hands[seat] if card not in removed]
        return removed

    def _narrate_secret(self, seat: int, text: str, masked: str | None) -> None:
        self.narrate(text, owner=None if self.view.open_hands else seat, masked=masked)

    def describe_position(self) -> str:
        view = self.view
        lines = [f"Ask {view.asks + 1}. Cards in the sea: {view.sea}."]
        for opponent in range(1, self.players):
            seat = (self._mover + opponent) % self.players
            known = [cards.RANKS[rank - LOWEST_RANK] for rank in RANKS for _ in range(view.known(opponent, rank))]
            shown = f", known: {' '.join(known)}" if known else ""
            lines.append(f"Seat {seat + 1}: books {view.books(opponent)}, cards {view.cards(opponent)}{shown}.")
        lines.append(
            f"Seat {view.seat}: books {view.books(0)}, holding {cards.show(sorted(self._hands[self._mover]))}."
        )
        return "\n".join(lines)

    # Records

    @staticmethod
    def count_record_moves(record: Mapping[str, object]) -> int:
        return 1 + count_listed_moves(record)

    def follow(self, record: Mapping[str, object]) -> None:
        self.start(read_cards(record.get("cards")))
        self.play_typed(record.get("moves", []))

    def _cards_and_moves(self) -> dict[str, object]:
        return {"cards": cards.spell(self.deck), "moves": list(self._spelled_moves)}

    def _standing(self) -> dict[str, object]:
        return {"books": self._books}
