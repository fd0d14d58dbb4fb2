"""Follows a game's events with whole cards. The engine knows only ranks, and people want to see suits too."""

from collections.abc import Iterable, Sequence

from cardsim.games.hopp_i_havet.play.events import Asked, Drew, Event, LaidBook
from cardsim.text.cards import rank_of


class Hands:
    """Every seat's cards."""

    def __init__(self, deck: Sequence[int], players: int, book_size: int, events: Iterable[Event] = ()) -> None:
        self._deck = deck
        self._book_size = book_size
        self._hands: list[set[int]] = [set() for _ in range(players)]
        for event in events:
            self.follow(event)

    def of(self, seat: int) -> list[int]:
        return sorted(self._hands[seat])

    def follow(self, event: Event) -> list[int]:
        """Moves the cards that an event moves, and returns them."""
        if isinstance(event, Drew):
            self._hands[event.seat].add(self._deck[event.place])
            return [self._deck[event.place]]
        if isinstance(event, Asked):
            given = self._remove(event.asked, event.rank, event.cards_got)
            self._hands[event.asker].update(given)
            return given
        if isinstance(event, LaidBook):
            return self._remove(event.seat, event.rank, self._book_size)
        return []

    def _remove(self, seat: int, rank: int, count: int) -> list[int]:
        removed = [card for card in self.of(seat) if rank_of(card) == rank][:count]
        self._hands[seat].difference_update(removed)
        return removed
