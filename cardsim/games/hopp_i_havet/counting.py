"""Counts the cards of a game that is being entered, to tell what may happen next. A search may still refuse it."""

from cardsim.core.cards import RANK_COUNT, UNSEEN, rank_of
from cardsim.games.hopp_i_havet.events import Asked
from cardsim.games.hopp_i_havet.single_game import SingleGame
from cardsim.games.hopp_i_havet.view import LOWEST_RANK


class Counts:
    """How many cards of each rank a seat holds, as far as the writer can tell."""

    def __init__(self, match: SingleGame) -> None:
        view = match.view
        self._match = match
        self._offsets = {seat: offset for offset, seat in enumerate(match.seats_by_offset)}
        self.least = {}
        for seat, offset in self._offsets.items():
            seen = [rank_of(card) for card in match.known_hand(seat) if card != UNSEEN]
            public = [0 if view.open_hands else view.known(offset, rank + LOWEST_RANK) for rank in range(RANK_COUNT)]
            self.least[seat] = [max(seen.count(rank), public[rank]) for rank in range(RANK_COUNT)]
        placed = [
            view.laid(rank + LOWEST_RANK) + sum(held[rank] for held in self.least.values())
            for rank in range(RANK_COUNT)
        ]
        self.free = [4 - count for count in placed]

    def most(self, seat: int, rank: int) -> int:
        view = self._match.view
        offset = self._offsets[seat]
        secrets = view.cards(offset) - sum(self.least[seat])
        draws = view.draws_since_none(offset, rank + LOWEST_RANK)
        hidden = min(secrets, self.free[rank], secrets if draws < 0 else draws)
        return min(self.least[seat][rank] + hidden, view.book_size - 1)

    def books_from(self, ask: Asked, was_lucky: bool) -> list[int]:
        """Returns the ranks of which the next ask may make a book."""
        size = self._match.view.book_size
        if gained := ask.cards_got + was_lucky:
            return [ask.rank] if self.most(ask.asker, ask.rank) + gained >= size else []
        ranks = [rank for rank in range(RANK_COUNT) if rank != ask.rank or not self._match.rules["lucky_draw"]]
        ranks = [rank for rank in ranks if self.least[ask.asker][rank] + self.free[rank] >= size]
        return [rank for rank in ranks if self.most(ask.asker, rank) == size - 1 and self._match.view.sea > 0]
