"""One game of Hopp i havet, played move by move in lane 0 of the engine."""

from collections.abc import Iterator, Mapping
from typing import Self

from cardsim.compiled.datatypes import Key
from cardsim.compiled.jit import kernel
from cardsim.compiled.rng import child_key
from cardsim.core.game import Rules
from cardsim.core.match import EngineMatch, Line, count_listed_moves
from cardsim.errors import InputError
from cardsim.games.hopp_i_havet import GAME
from cardsim.games.hopp_i_havet.engine import driver, moves
from cardsim.games.hopp_i_havet.engine.dealing import deal
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK
from cardsim.games.hopp_i_havet.engine.rules import PLAYING, refill_size
from cardsim.games.hopp_i_havet.engine.state import Hidden, Seen, empty_lanes
from cardsim.games.hopp_i_havet.engine.turns import check_moves, open_turn, play_moves
from cardsim.games.hopp_i_havet.play import narration
from cardsim.games.hopp_i_havet.play.events import Asked, Drew, Event, LaidBook, Skipped
from cardsim.games.hopp_i_havet.play.narrator import Narrator
from cardsim.games.hopp_i_havet.play.suits import Hands
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, RANKS, View
from cardsim.text import cards
from cardsim.text.card_reading import read_cards
from cardsim.text.cards import CARD_COUNT

_enter_lane = kernel(driver.enter_lane)
_leave_lane = kernel(driver.leave_lane)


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


class HoppIHavetMatch(EngineMatch):
    game = GAME
    record_keys = ("cards", "moves")
    move_help = "ask SEAT RANK, as in ask 2 Q"
    view_class = View
    seen_class = Seen
    hidden: Hidden
    seen: Seen
    view: View

    @classmethod
    def empty_lanes(cls, rules: Rules, players: int) -> tuple[Hidden, Seen]:
        return empty_lanes(rules, players)

    def _set_up(self) -> None:
        self.deck: list[int] = []
        self.cards_given = CARD_COUNT  # a record may leave off the bottom of the sea
        self.events: list[Event] = []
        # The engine has these too, but is slower to read.
        self._mover = 0
        self._sea = 0
        self._goes_on = False

    def copy(self) -> Self:
        twin = super().copy()
        twin.events = list(self.events)
        return twin

    # How things stand

    @property
    def to_move(self) -> int | None:
        return self._mover if self._goes_on else None

    @property
    def is_in_episode(self) -> bool:
        return self._goes_on

    @property
    def spelled_moves(self) -> list[str]:
        return [moves.spell_ask(event.asked, event.rank) for event in self.events if isinstance(event, Asked)]

    @property
    def books(self) -> list[int]:
        """Each seat's books."""
        return [self.view.books((seat - self._mover) % self.players) for seat in range(self.players)]

    @property
    def movers_cards(self) -> list[int]:
        return Hands(self.deck, self.players, self.view.book_size, self.events).of(self._mover)

    @property
    def episode(self) -> int:
        return 0

    def refill_size(self, sea: int) -> int:
        return int(refill_size(sea, self.seen.house_rules))

    # Dealing

    def _deal_from_key(self) -> None:
        if not self.deck:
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
            self.cards_given = len(given_cards)
            left_off = [card for card in range(CARD_COUNT) if card not in given_cards]
            self.hidden.deck[0, :CARD_COUNT] = given_cards + left_off
        self.deck = self.hidden.deck[0, :CARD_COUNT].tolist()

        deal(self.hidden, self.seen, 0)
        for seat in range(self.players):
            self._note_new_hand(seat, range(seat * hand_size, (seat + 1) * hand_size))
        self.open_first_turn()

    def shuffle_left_off_cards(self, key: Key) -> None:
        # The record's moves may have drawn some of them already.
        fixed = max(self.cards_given, CARD_COUNT - self._sea)
        self.deck = self.deck[:fixed] + sorted(self.deck[fixed:], key=lambda card: child_key(key, card))
        self.hidden.deck[0, :CARD_COUNT] = self.deck
        self.cards_given = CARD_COUNT

    def open_first_turn(self) -> None:
        """Call it once the engine has the cards."""
        self._sea = self.view.sea
        self._next_turn()

    # Moving

    def objection(self, move: int) -> str | None:
        if self.to_move is None:
            return "The game has ended, and nobody asks after that."
        self.seen.move[0] = move
        if check_moves(self.hidden, self.seen):
            return None
        return narration.describe_broken_rule(self.hidden.verdict[0], move, self._mover, self.movers_cards)

    def _try_move(self, move: int) -> bool:
        if not self._goes_on:
            return False
        is_legal, cards_got, drew, was_lucky, booked_rank = _ask(self.hidden, self.seen, move)
        if not is_legal:
            return False
        asker = self._mover
        asked = (asker + moves.asked_opponent(move)) % self.players
        rank = moves.asked_rank(move)
        self.events.append(Asked(asker, asked, rank, cards_got))
        if drew:
            asked_rank = rank if self.rules["lucky_draw"] else None
            place = CARD_COUNT - self._sea
            self.events.append(Drew(asker, place, follows_ask=True, asked_rank=asked_rank, was_lucky=was_lucky))
            self._sea -= 1
        if booked_rank != NO_RANK:
            self.events.append(LaidBook(asker, booked_rank))
        self._next_turn()
        return True

    def _next_turn(self) -> None:
        seat, self._mover, sea_left, self._goes_on = _open_turn(self.hidden, self.seen)
        while self._sea > sea_left:
            top = CARD_COUNT - self._sea
            self._sea -= self.refill_size(self._sea)
            self._note_new_hand(seat, range(top, CARD_COUNT - self._sea))
        if self._mover != seat:
            self.events.append(Skipped(seat, self._mover))
        if not self._goes_on:
            _leave_lane(self.hidden, self.seen, self.batch, 0)

    def _note_new_hand(self, seat: int, places: range) -> None:
        """Notes the cards that an empty hand has been dealt or has drawn, and the books among them."""
        self.events += [Drew(seat, place) for place in places]
        book_size = self.view.book_size
        ranks = [cards.rank_of(self.deck[place]) for place in places]
        for rank in sorted(set(ranks)):
            self.events += [LaidBook(seat, rank)] * (ranks.count(rank) // book_size)

    # The past

    def past_moves(self) -> Iterator[tuple[Self, int]]:
        [(_, again)] = self.past_deals()
        for text in self.spelled_moves:
            move = again.read_move(text)
            yield again.copy(), move
            again.play(move)

    def past_deals(self) -> Iterator[tuple[Self, Self]]:
        before = type(self)(self.rules, self.players)
        after = before.copy()
        after.start(self.deck[: self.cards_given])
        yield before, after

    # Words

    def narrate(self) -> list[Line]:
        return Narrator(self).narrate()

    def describe_position(self) -> str:
        view = self.view
        lines = [f"Ask {view.asks + 1}. Cards in the sea: {view.sea}."]
        for opponent in range(1, self.players):
            seat = (self._mover + opponent) % self.players
            known = [cards.RANKS[rank - LOWEST_RANK] for rank in RANKS for _ in range(view.known(opponent, rank))]
            shown = f", known: {' '.join(known)}" if known else ""
            lines.append(f"Seat {seat + 1}: books {view.books(opponent)}, cards {view.cards(opponent)}{shown}.")
        lines.append(f"Seat {view.seat}: books {view.books(0)}, holding {cards.show(self.movers_cards)}.")
        return "\n".join(lines)

    # Records

    @staticmethod
    def count_record_moves(record: Mapping[str, object]) -> int:
        return 1 + count_listed_moves(record)

    def follow(self, record: Mapping[str, object]) -> None:
        self.start(read_cards(record.get("cards")))
        self.play_typed(record.get("moves", []))

    def _cards_and_moves(self) -> dict[str, object]:
        return {"cards": cards.spell(self.deck), "moves": self.spelled_moves}

    def _standing(self) -> dict[str, object]:
        return {"books": self.books}

    def outcome(self, episode: int, seat: int) -> dict[str, object]:
        return {"ended_by": GAME.counters[self.hidden.ending[0]], "final_books": self.books[seat]}
