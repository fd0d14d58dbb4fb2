"""Tells the story of a game from its events. So a match that nobody reads spends no time on words."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

from cardsim.core.match import Line
from cardsim.games.hopp_i_havet.play.events import Asked, Drew, LaidBook
from cardsim.games.hopp_i_havet.play.narration import ENDINGS
from cardsim.games.hopp_i_havet.play.suits import Hands
from cardsim.text import cards

if TYPE_CHECKING:
    from cardsim.games.hopp_i_havet.play.match import HoppIHavetMatch


class Narrator:
    def __init__(self, match: HoppIHavetMatch) -> None:
        self._match = match
        self._events = deque(match.events)  # that are still to be told
        self._hands = Hands(match.deck, match.players, match.view.book_size)
        self._hand_size = int(match.seen.house_rules.hand_size)

    def narrate(self) -> list[Line]:
        lines = []
        while self._events:
            lines.append(self._next_line())
        match = self._match
        if match.to_move is None:
            books = ", ".join(f"seat {seat} has {count}" for seat, count in enumerate(match.books, 1))
            lines.append(Line(f"{ENDINGS[match.hidden.ending[0]]} Books: {books}."))
            lines.append(Line(match.describe_winners()))
        return lines

    def _next_line(self) -> Line:
        event = self._events.popleft()
        if isinstance(event, Asked):
            return self._tell_ask(event)._replace(tells_move=True)
        if isinstance(event, Drew):
            is_dealt = event.place < self._hand_size * self._match.players
            return self._tell_deal(event) if is_dealt else self._tell_refill(event)
        if isinstance(event, LaidBook):
            return Line(f"  Seat {event.seat + 1} lays down {cards.show(self._hands.follow(event))}.")
        return Line(f"Seat {event.seat + 1} has no cards, and the turn goes on to seat {event.next_seat + 1}.")

    def _tell_deal(self, first: Drew) -> Line:
        for draw in self._draws_from(first, self._hand_size):
            self._hands.follow(draw)
        text = f"Seat {first.seat + 1} is dealt {cards.show(self._hands.of(first.seat))}."
        return self._secret(first.seat, text, masked=None)

    def _tell_refill(self, first: Drew) -> Line:
        count = self._match.refill_size(sea=cards.CARD_COUNT - first.place)
        drawn = " ".join(map(self._draw, self._draws_from(first, count)))
        draws = f"Seat {first.seat + 1} has no cards and draws"
        return self._secret(first.seat, f"{draws} {drawn}.", masked=f"{draws} {'one' if count == 1 else count}.")

    def _draws_from(self, first: Drew, count: int) -> list[Drew]:
        """Takes the other draws of a new hand off the events, and returns them all."""
        others = [self._events.popleft() for _ in range(count - 1)]
        return [first, *(event for event in others if isinstance(event, Drew))]

    def _tell_ask(self, ask: Asked) -> Line:
        asks = f"Seat {ask.asker + 1} asks seat {ask.asked + 1} for {cards.RANKS[ask.rank]}s"
        if ask.cards_got > 0:
            return Line(f"{asks} and gets {cards.show(self._hands.follow(ask))}.")
        draw = self._events[0] if self._events else None
        if not isinstance(draw, Drew):
            return Line(f"{asks} and gets none. The sea is empty.")
        self._events.popleft()
        card = self._draw(draw)
        if draw.was_lucky:
            return Line(f"{asks}. Hopp i havet! The draw is a lucky {card}.")
        return self._secret(ask.asker, f"{asks}. Hopp i havet! The draw is {card}.", f"{asks}. Hopp i havet!")

    def _draw(self, draw: Drew) -> str:
        """Puts a card of the sea into a hand, and returns it in words."""
        card = cards.show(self._hands.follow(draw))
        return card if draw.place < self._match.cards_given else f"{card} (a card that the record leaves off)"

    def _secret(self, seat: int, text: str, masked: str | None) -> Line:
        return Line(text, owner=None if self._match.view.open_hands else seat, masked=masked)
