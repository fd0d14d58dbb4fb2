"""What everyone sees happen in a game. Advice works the hidden cards out from these, and narration tells of them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cardsim.core.cards import CARD_COUNT, RANK_ALONE, UNSEEN, rank_of


class Asked(NamedTuple):
    asker: int  # a seat
    asked: int
    rank: int
    cards_got: int


class Drew(NamedTuple):
    """A seat took a card from the deck. Each dealt card counts as a draw too."""

    seat: int
    place: int  # in the deck
    follows_ask: bool = False  # or else the card is part of a new hand
    asked_rank: int | None = None  # if the others can tell whether the card was of this rank
    was_lucky: bool = False


class LaidBook(NamedTuple):
    seat: int
    rank: int


class Skipped(NamedTuple):
    """A seat had no cards, and the sea had none either."""

    seat: int
    next_seat: int


Event = Asked | Drew | LaidBook | Skipped


def starts_next_turn(event: Event) -> bool:
    return isinstance(event, Skipped) or (isinstance(event, Drew) and not event.follows_ask)


# Following the events with whole cards. The engine knows only ranks, and people want to see suits too.


def with_suits(ranks: Sequence[int], known_deck: Sequence[int]) -> list[int]:
    """Returns a deck of these ranks. The cards that are known in full keep their suits."""
    spares = sorted(set(range(CARD_COUNT)) - set(known_deck))
    others = sorted((place for place, card in enumerate(known_deck) if card >= RANK_ALONE), key=ranks.__getitem__)
    deck = list(known_deck)
    for place, card in zip(others, spares, strict=True):
        deck[place] = card
    return deck


class Hands:
    """Every seat's cards."""

    def __init__(
        self, deck: Sequence[int], known_deck: Sequence[int], players: int, book_size: int, events: Iterable[Event] = ()
    ) -> None:
        self.shown: set[int] = set()  # the cards that everyone has seen
        self._deck = deck
        self._stand_ins = {card for card, known in zip(deck, known_deck, strict=True) if known == UNSEEN}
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
            if event.was_lucky:
                self.shown.add(self._deck[event.place])
            return [self._deck[event.place]]
        if isinstance(event, Asked):
            given = self._remove(event.asked, event.rank, event.cards_got)
            self._hands[event.asker].update(given)
            return given
        if isinstance(event, LaidBook):
            return self._remove(event.seat, event.rank, self._book_size)
        return []

    def _remove(self, seat: int, rank: int, count: int) -> list[int]:
        held = [card for card in self.of(seat) if rank_of(card) == rank]
        # Of three of a kind, the pair that is laid down is the one that the record knows.
        removed = sorted(held, key=lambda card: card in self._stand_ins)[:count]
        self._hands[seat].difference_update(removed)
        self.shown.update(removed)
        return removed
