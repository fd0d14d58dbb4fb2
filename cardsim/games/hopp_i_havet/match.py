"""A game of Hopp i havet as people meet it: in words, and as a record."""

from collections import deque
from collections.abc import Mapping

from cardsim.core import cards
from cardsim.core.cards import UNSEEN
from cardsim.core.match import AFTER_MISSED, Line
from cardsim.games.hopp_i_havet import GAME
from cardsim.games.hopp_i_havet.engine import moves, rules
from cardsim.games.hopp_i_havet.events import Asked, Drew, Event, Hands, LaidBook
from cardsim.games.hopp_i_havet.following import after_record
from cardsim.games.hopp_i_havet.single_game import SingleGame
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, RANKS
from cardsim.text.sayings import Saying
from cardsim.text.wording import counted

ENDINGS = {
    rules.SEA_EMPTY: "The sea is empty.",
    rules.BOOKED_OUT: "A player has laid their last cards down.",
    rules.HAND_GIVEN: "A player has given their last card away.",
    rules.ENOUGH_BOOKS: "A player has enough books to win.",
    rules.ALL_BOOKS: "All books are down.",
    rules.STALLED: f"{rules.MAX_IDLE_ASKS:,} asks in a row have moved no card, and the game has stalled.",
}
ENDED_UNSEEN = "The game is over."


class HoppIHavetMatch(SingleGame):
    record_keys = ("cards", "moves", AFTER_MISSED)

    def move_saying(self, move: int) -> Saying:
        asked = self.seats_by_offset[moves.asked_opponent(move)]
        return Saying("ask {seat} for {rank}", seat=asked + 1, rank=Saying(cards.PLURALS[moves.asked_rank(move)]))

    def without_names(self, recorded_move: str) -> str:
        move, more_words = moves.read_ask(recorded_move, 0, self.players, self.names)
        ask = moves.spell_ask(moves.asked_opponent(move), moves.asked_rank(move))
        return " ".join([ask, *(word.typed for word in more_words)])

    def describe_position(self) -> str:
        view = self.view
        mover, *others = self.seats_by_offset
        lines = [f"Ask {view.asks + 1}. The sea has {counted(view.sea, 'card')}."]
        for opponent, seat in enumerate(others, 1):
            known = _known_ranks(self, opponent)
            shown = f", and is known to hold {known}" if known else ""
            holds = f"{counted(view.books(opponent), 'book')} and {counted(view.cards(opponent), 'card')}"
            lines.append(f"{self.name_of(seat)} has {holds}{shown}.")
        hand = cards.show(self.known_hand(mover))
        lines.append(f"{self.name_of(mover)} has {counted(view.books(0), 'book')}, and holds {hand}.")
        return "\n".join(lines)

    def narrate(self) -> list[Line]:
        return [line for number in range(len(self.rounds)) for line in _Narrator(self.at_end_of(number)).narrate()]

    def follow(self, record: Mapping[str, object], to_play_on: bool = False) -> None:
        self.become(after_record(self, record, to_play_on))

    def _cards_and_moves(self) -> dict[str, object]:
        assert UNSEEN not in self.known_deck, "Only a game that is played on is written, and that has all its cards."
        asks = [moves.spell_ask(ask.asked, ask.rank) for ask in self.asks]
        return {"cards": cards.spell(self.known_deck), "moves": asks}

    def _standing(self) -> dict[str, object]:
        return {"books": self.books}

    def outcome(self, number: int, seat: int) -> dict[str, object]:
        return {"ended_by": GAME.counters[self.hidden.ending[0]], "final_books": self.books[seat]}


MATCH = HoppIHavetMatch


def describe_ending(match: SingleGame) -> str:
    resumed = match.rounds[-1].resumed
    return ENDED_UNSEEN if resumed and resumed.mover is None else ENDINGS[match.hidden.ending[0]]


def _is_of_deal(event: Event, match: SingleGame) -> bool:
    return isinstance(event, LaidBook) or (isinstance(event, Drew) and event.place < match.cards_dealt)


def _known_ranks(match: SingleGame, opponent: int) -> str:
    """Returns what everybody knows a player to hold, as in "3 Q Q"."""
    return " ".join(cards.RANKS[rank - LOWEST_RANK] for rank in RANKS for _ in range(match.view.known(opponent, rank)))


class _Narrator:
    """Tells the story from the events. So a match that nobody reads spends no time on words."""

    def __init__(self, match: SingleGame) -> None:
        self._match = match
        self._events = deque(match.events)  # that are still to be told
        self._hands = Hands(match.deck, match.known_deck, match.players, match.view.book_size)
        self._hand_size = int(match.seen.house_rules.hand_size)

    def narrate(self) -> list[Line]:
        lines = [self._tell_resumption()] if self._match.rounds[-1].resumed else []
        while self._events:
            lines.append(self._next_line())
        match = self._match
        if match.to_move is None and not match.open_outcome:
            books = ", ".join(f"{match.mention(seat)} has {count}" for seat, count in enumerate(match.books))
            lines.append(Line(f"{describe_ending(match)} Books: {books}."))
            lines.append(Line(match.describe_winners()))
        return lines

    def _tell_resumption(self) -> Line:
        """It takes the events that stand for the position."""
        while self._events and _is_of_deal(self._events[0], self._match):
            self._hands.follow(self._events.popleft())
        return Line("Some play was missed.")

    def _next_line(self) -> Line:
        event = self._events.popleft()
        if isinstance(event, Asked):
            return self._tell_ask(event)
        if isinstance(event, Drew):
            is_dealt = event.place < self._match.cards_dealt
            return self._tell_deal(event) if is_dealt else self._tell_refill(event)
        name = self._match.name_of(event.seat)
        if isinstance(event, LaidBook):
            return Line(f"  {name} lays down {self._move_cards(event)}.")
        return Line(f"{name} has no cards, and the turn goes on to {self._match.mention(event.next_seat)}.")

    def _tell_deal(self, first: Drew) -> Line:
        for draw in self._draws_from(first, self._hand_size):
            self._hands.follow(draw)
        text = f"{self._match.name_of(first.seat)} is dealt {self._show(self._hands.of(first.seat))}."
        return self._secret(first.seat, text, masked=None)

    def _tell_refill(self, first: Drew) -> Line:
        count = self._match.refill_size(sea=cards.CARD_COUNT - first.place)
        drawn = " ".join(map(self._move_cards, self._draws_from(first, count)))
        draws = f"{self._match.name_of(first.seat)} has no cards and draws"
        return self._secret(first.seat, f"{draws} {drawn}.", masked=f"{draws} {'one' if count == 1 else count}.")

    def _draws_from(self, first: Drew, count: int) -> list[Drew]:
        """Takes the other draws of a new hand off the events, and returns them all."""
        others = [self._events.popleft() for _ in range(count - 1)]
        return [first, *(event for event in others if isinstance(event, Drew))]

    def _tell_ask(self, ask: Asked) -> Line:
        asks = f"{self._match.name_of(ask.asker)} asks {self._match.mention(ask.asked)} for {cards.PLURALS[ask.rank]}"
        if self._match.open_outcome and not any(isinstance(event, Asked) for event in self._events):
            self._events.clear()
            return Line(f"{asks}.")
        if ask.cards_got > 0:
            return Line(f"{asks} and gets {self._move_cards(ask)}.")
        draw = self._events[0] if self._events else None
        if not isinstance(draw, Drew):
            return Line(f"{asks} and gets none. The sea is empty.")
        self._events.popleft()
        card = self._move_cards(draw)
        fishes = f"{asks}. Hopp i havet!"
        if draw.was_lucky:
            return Line(f"{fishes} The draw is a lucky {card}.")
        if self._match.known_deck[draw.place] == cards.UNSEEN:
            return Line(fishes)
        return self._secret(ask.asker, f"{fishes} The draw is {card}.", masked=fishes)

    def _move_cards(self, event: Event) -> str:
        """Moves the cards that an event moves, and returns them in words."""
        return self._show(self._hands.follow(event))

    def _show(self, real_cards: list[int]) -> str:
        return cards.show(self._match.as_known(real_cards, self._hands))

    def _secret(self, seat: int, text: str, masked: str | None) -> Line:
        return Line(text, owner=None if self._match.view.open_hands else seat, masked=masked)
