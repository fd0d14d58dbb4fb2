"""Reads a game's events as bounds on the deck.

All that one seat has seen comes down to statements of one form: among such and such places of the deck lie at
least so many cards of a rank, and at most so many.
"""

from typing import NamedTuple

import numpy as np

from cardsim.games.hopp_i_havet.play.events import Asked, Drew, LaidBook
from cardsim.games.hopp_i_havet.play.match import HoppIHavetMatch
from cardsim.text.cards import RANK_COUNT, rank_of


class Bound(NamedTuple):
    rank: int
    places: int  # a set, with one bit for each place in the deck
    least: int
    most: int


class DeckReading:
    """What the player to move knows about the deck."""

    def __init__(self, match: HoppIHavetMatch) -> None:
        self.bounds: set[Bound] = set()
        # For each seat: the places of the deck that it has taken, as a set.
        self.places_taken = [0] * match.players
        # For each seat and rank: the cards that it has got from others, less those given away or laid down.
        self.gains = np.zeros((match.players, RANK_COUNT), np.int64)

        self._book_size = match.view.book_size
        self._visible_seats = range(match.players) if match.view.open_hands else [match.to_move]
        self._deck = _with_sorted_hands(match)
        self._draw_since_ask: Drew | None = None

        for event in match.events:
            if isinstance(event, Asked):
                self._read_ask(event)
            elif isinstance(event, Drew):
                self._read_draw(event)
            elif isinstance(event, LaidBook):
                self._read_book(event)
        # Nobody holds a whole book now.
        for seat in range(match.players):
            for rank in range(RANK_COUNT):
                self._add_holding(seat, rank, 0, self._book_size - 1)

    def _add_holding(self, seat: int, rank: int, least: int, most: int) -> None:
        """Adds the bound that a seat holds so many cards of a rank at this point of the game."""
        gained = int(self.gains[seat, rank])
        self.bounds.add(Bound(rank, self.places_taken[seat], least - gained, most - gained))

    def _add_card(self, place: int, rank: int, is_of_rank: bool) -> None:
        count = int(is_of_rank)
        self.bounds.add(Bound(rank, 1 << place, count, count))

    def _read_ask(self, ask: Asked) -> None:
        self._draw_since_ask = None
        self._add_holding(ask.asker, ask.rank, 1, self._book_size - 1)
        self._add_holding(ask.asked, ask.rank, ask.cards_got, ask.cards_got)
        self.gains[ask.asker, ask.rank] += ask.cards_got
        self.gains[ask.asked, ask.rank] -= ask.cards_got

    def _read_draw(self, draw: Drew) -> None:
        self._draw_since_ask = draw
        self.places_taken[draw.seat] |= 1 << draw.place
        if draw.seat in self._visible_seats:
            self._add_card(draw.place, rank_of(self._deck[draw.place]), is_of_rank=True)
        elif draw.asked_rank is not None:
            self._add_card(draw.place, draw.asked_rank, is_of_rank=draw.was_lucky)

    def _read_book(self, book: LaidBook) -> None:
        draw = self._draw_since_ask
        is_new_hand = draw is not None and not draw.follows_ask
        # A new hand can hold more than one pair of a rank.
        most = 4 if is_new_hand else self._book_size
        self._add_holding(book.seat, book.rank, self._book_size, most)
        self.gains[book.seat, book.rank] -= self._book_size
        if draw is not None and draw.follows_ask:
            self._add_card(draw.place, book.rank, is_of_rank=True)


def _with_sorted_hands(match: HoppIHavetMatch) -> list[int]:
    """Returns the deck with each dealt hand in order. That order means nothing, and must not steer the guesses."""
    hand_size = int(match.seen.house_rules.hand_size)
    deck = list(match.deck)
    for start in range(0, hand_size * match.players, hand_size):
        deck[start : start + hand_size] = sorted(deck[start : start + hand_size])
    return deck
