"""Reads a game's events as bounds on the deck.

All that everybody has seen comes down to statements of one form: among such and such places of the deck lie at
least so many cards of a rank, and at most so many.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Longs
from cardsim.games.hopp_i_havet.play.events import Asked, Drew, Event, LaidBook
from cardsim.text.cards import RANK_ALONE, RANK_COUNT, UNSEEN, cards_in_set, rank_of


class Bound(NamedTuple):
    rank: int
    places: int  # a set, with one bit for each place in the deck
    least: int
    most: int


class HandSources(NamedTuple):
    """A hand is the cards at some places of the deck, plus its gains."""

    places: int
    gains: Longs  # for each rank: the cards got from others, less those given away or laid down


class DeckReading:
    """It takes in one event after another."""

    def __init__(self, events: Iterable[Event], players: int, book_size: int) -> None:
        self.askers: list[HandSources] = []  # at each ask
        self._bounds: set[Bound] = set()
        self._places_taken = [0] * players
        self._gains = np.zeros((players, RANK_COUNT), np.int64)
        self._book_size = book_size
        self._draw_since_ask: Drew | None = None
        for event in events:
            self.add(event)

    def add(self, event: Event) -> None:
        if isinstance(event, Asked):
            self._read_ask(event)
        elif isinstance(event, Drew):
            self._read_draw(event)
        elif isinstance(event, LaidBook):
            self._read_book(event)

    def hand_of(self, seat: int) -> HandSources:
        return HandSources(self._places_taken[seat], self._gains[seat].copy())

    @property
    def bounds(self) -> list[Bound]:
        """Those of the events, and that nobody holds a whole book now."""
        seats = range(len(self._places_taken))
        no_books = {self.holding(seat, rank, 0, self._book_size - 1) for seat in seats for rank in range(RANK_COUNT)}
        return sorted(self._bounds | no_books)

    def holding(self, seat: int, rank: int, least: int, most: int) -> Bound:
        """Returns the bound that a seat holds so many cards of a rank now."""
        gained = int(self._gains[seat, rank])
        return Bound(rank, self._places_taken[seat], least - gained, most - gained)

    def _add_card(self, place: int, rank: int, is_of_rank: bool) -> None:
        count = int(is_of_rank)
        self._bounds.add(Bound(rank, 1 << place, count, count))

    def _read_ask(self, ask: Asked) -> None:
        self.askers.append(self.hand_of(ask.asker))
        self._draw_since_ask = None
        self._bounds.add(self.holding(ask.asker, ask.rank, 1, self._book_size - 1))
        self._bounds.add(self.holding(ask.asked, ask.rank, ask.cards_got, ask.cards_got))
        self._gains[ask.asker, ask.rank] += ask.cards_got
        self._gains[ask.asked, ask.rank] -= ask.cards_got

    def _read_draw(self, draw: Drew) -> None:
        self._draw_since_ask = draw
        self._places_taken[draw.seat] |= 1 << draw.place
        if draw.asked_rank is not None:
            self._add_card(draw.place, draw.asked_rank, is_of_rank=draw.was_lucky)

    def _read_book(self, book: LaidBook) -> None:
        draw = self._draw_since_ask
        is_new_hand = draw is not None and not draw.follows_ask
        # A new hand can hold more than one pair of a rank.
        most = 4 if is_new_hand else self._book_size
        self._bounds.add(self.holding(book.seat, book.rank, self._book_size, most))
        self._gains[book.seat, book.rank] -= self._book_size
        if draw is not None and draw.follows_ask:
            self._add_card(draw.place, book.rank, is_of_rank=True)


def filled_in(known_deck: Sequence[int], bounds: Sequence[Bound], cards_dealt: int) -> list[int]:
    """Returns a partly known deck with the ranks that the bounds plainly give away."""
    deck = list(known_deck)
    while found := _next_places_found(deck, bounds, cards_dealt):
        rank, places = found
        for place in places:
            deck[place] = RANK_ALONE + rank
    return deck


def _next_places_found(deck: list[int], bounds: Sequence[Bound], cards_dealt: int) -> tuple[int, list[int]] | None:
    """Returns a rank, and some unknown places that must hold it."""
    unknown = sum(1 << place for place, card in enumerate(deck) if card == UNSEEN)
    for rank in range(RANK_COUNT):
        holders = sum(1 << place for place, card in enumerate(deck) if card != UNSEEN and rank_of(card) == rank)
        counts = {bound: (bound.places & holders).bit_count() for bound in bounds if bound.rank == rank}
        may_hold = unknown
        for bound in counts:
            if counts[bound] == bound.most:
                may_hold &= ~bound.places
        for bound in counts:
            lacking = bound.least - counts[bound]
            places = cards_in_set(bound.places & may_hold) if lacking > 0 else []
            # The order of the cards that one player was dealt means nothing.
            if places and (len(places) == lacking or places[-1] < cards_dealt):
                return rank, places[:lacking]
    return None
