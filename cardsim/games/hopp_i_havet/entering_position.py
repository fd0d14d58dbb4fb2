"""Enters by taps how a game of Hopp i havet stands, where its asks so far are not known."""

from collections.abc import Iterable, Iterator, Sequence

from cardsim.core.cards import CARD_COUNT, RANK_ALONE, RANK_COUNT, RANKS, UNSEEN, spell
from cardsim.core.entering import DONE, KNOWN_CARD, Keys, Taps, in_rows
from cardsim.core.game import Rules
from cardsim.core.match import BaseMatch
from cardsim.games.hopp_i_havet.following import after_deal
from cardsim.games.hopp_i_havet.match import HoppIHavetMatch
from cardsim.games.hopp_i_havet.single_game import Resumption
from cardsim.text.sayings import Saying

RANK_PAD = in_rows(RANKS)
_MOST_CARDS = 27  # in a hand. That makes four rows of keys.


def pick_ranks(taps: Taps, prompt: Saying, count: int, free: Sequence[int]) -> list[int]:
    """`free` tells how often each rank can be picked."""

    def possible(picked: list[str]) -> list[str]:
        return [name for rank, name in enumerate(RANKS) if picked.count(name) < free[rank]]

    return [RANKS.index(name) for name in taps.several(prompt, count, possible, Keys(RANK_PAD))]


def pick_book(taps: Taps, ranks: Sequence[int]) -> int:
    [rank] = pick_ranks(taps, Saying("Tap the rank of the book."), 1, [each in ranks for each in range(RANK_COUNT)])
    return rank


class Table:
    """The books and the hands. The lists go by seat, and hold ranks."""

    def __init__(self, match: HoppIHavetMatch) -> None:
        self._book_size = int(match.rules["book_size"])
        self._least_sea = 0 if match.rules["ending"] == "all_books" else 1
        self.mover: int | None = None
        self.books = [match.booked_ranks(seat) for seat in range(match.players)]
        self.held = [0] * match.players
        self.shown: list[list[int]] = [[] for _ in range(match.players)]  # that everybody knows of
        self.secret: list[list[int]] = [[] for _ in range(match.players)]  # that only the writer knows of

    @property
    def resumption(self) -> Resumption:
        return Resumption(self.mover, [*map(len, self.books)], self.held, [*map(len, self.shown)])

    @property
    def deck(self) -> list[int]:
        """It lacks the sea."""
        deck = [RANK_ALONE + rank for ranks in self.books for rank in ranks for _ in range(self._book_size)]
        for held, shown, secret in zip(self.held, self.shown, self.secret, strict=True):
            known = [RANK_ALONE + rank for rank in shown + secret]
            deck += known + [UNSEEN] * (held - len(known))
        return deck

    def recorded(self, deck: Sequence[int]) -> dict[str, object]:
        """Returns it as a part of a record. The deck may have more cards by now."""
        books = {
            str(seat): " ".join(RANKS[rank] for rank in ranks) for seat, ranks in enumerate(self.books, 1) if ranks
        }
        if self.mover is None:
            return {"books": books}
        cards = iter(deck[self._book_size * sum(map(len, self.books)) :])
        hands = {str(seat): spell([next(cards) for _ in range(held)]) for seat, held in enumerate(self.held, 1)}
        return {"to_move": self.mover + 1, "books": books, "hands": hands, "cards": spell(cards)}

    def room_for(self, seat: int) -> list[int]:
        """Returns how many more cards of each rank a hand could hold."""
        held = self.shown[seat] + self.secret[seat]
        return [min(free, self._book_size - 1 - held.count(rank)) for rank, free in enumerate(self._free)]

    @property
    def _free(self) -> list[int]:
        deck = self.deck
        return [4 - deck.count(RANK_ALONE + rank) for rank in range(RANK_COUNT)]

    def add_books(self, taps: Taps) -> None:
        while possible := [rank for rank, free in enumerate(self._free) if free >= self._book_size]:
            laid = " ".join(RANKS[rank] for ranks in self.books for rank in ranks) or "–"
            seat = taps.seat_or_none(
                Saying("Books so far: {books}. Who has another?", books=laid), range(len(self.books)), DONE
            )
            if seat is None:
                return
            self.books[seat].append(pick_book(taps, possible))

    def count_cards(self, taps: Taps, seats: Iterable[int], fewest: int = 0) -> None:
        for seat in seats:
            most = min(CARD_COUNT - len(self.deck) - self._least_sea, sum(self.room_for(seat)), _MOST_CARDS)
            self.held[seat] = taps.number(
                Saying("{who}: how many cards in hand?", who=seat + 1), range(fewest, most + 1)
            )


def entered_positions(rules: Rules, players: int, taps: Taps) -> Iterator[BaseMatch]:
    new = HoppIHavetMatch(rules, players)
    table = Table(new)
    table.mover = 0
    table.add_books(taps)
    table.count_cards(taps, [0], fewest=1)
    table.count_cards(taps, range(1, players))
    for seat in range(players if rules["open_hands"] else 1):
        prompt = Saying("{who}: tap each new card, {count} in all.", who=seat + 1, count=table.held[seat])
        table.secret[seat] = pick_ranks(taps, prompt, table.held[seat], table.room_for(seat))

    while True:
        yield after_deal(new, table.deck, table.resumption)
        seats = [seat for seat, shown in enumerate(table.shown) if len(shown) < table.held[seat]]
        taps.one(Saying("Add anything else that you know."), [KNOWN_CARD] if seats else [], Keys(buttons=[KNOWN_CARD]))
        seat = taps.seat(Saying("Who holds a card that everybody knows of?"), seats)
        secret = table.secret[seat]
        possible = [secret.count(rank) for rank in range(RANK_COUNT)] if secret else table.room_for(seat)
        [rank] = pick_ranks(taps, Saying("Tap that card."), 1, possible)
        table.shown[seat].append(rank)
        if secret:
            secret.remove(rank)
