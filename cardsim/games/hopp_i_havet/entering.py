"""Enters a real game of Hopp i havet by taps: the cards that come into view, the asks and the books."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

from cardsim.core.cards import PLURALS, RANK_ALONE, RANK_COUNT, RANKS, UNSEEN, rank_of, spell
from cardsim.core.entering import MISSED, Keys, Label, Taps, joined_parts, seat_tap
from cardsim.core.match import MAX_LATER_PARTS
from cardsim.errors import InputError
from cardsim.games.hopp_i_havet.engine.moves import spell_ask
from cardsim.games.hopp_i_havet.entering_position import RANK_PAD, Table, entered_positions, pick_book, pick_ranks
from cardsim.games.hopp_i_havet.events import Asked, NewHand
from cardsim.games.hopp_i_havet.following import after_ask, after_deal
from cardsim.games.hopp_i_havet.match import HoppIHavetMatch
from cardsim.games.hopp_i_havet.view import LOWEST_RANK
from cardsim.text.sayings import Saying

_BOOK = Label("Book")
_GAME_OVER = Label("Game over")
_FISH = Label("Go fish")
_LUCKY = Label("Lucky")
_GOT = {1: Label("Got 1"), 2: Label("Got 2"), 3: Label("Got 3")}


# A book is still offered after so many more asks.
_ASKS_TO_NOTICE_A_BOOK = 10


class _Book(NamedTuple):
    """A book that an opponent may have laid down, from cards that the writer has not seen."""

    seat: int
    rank: int
    asks: int  # how many had been made by then
    places: Sequence[int] = ()  # in the deck, if the book came with a new hand. Otherwise the last ask made it.


class _Outcome(NamedTuple):
    cards_got: int = 0
    is_lucky: bool = False
    drawn: Sequence[int] = ()  # the rank, if the writer saw it

    def __str__(self) -> str:
        """As a record tells it."""
        if self.cards_got:
            return f"got {self.cards_got}"
        return "lucky" if self.is_lucky else "fish"


class _Counts:
    """How many cards of each rank a seat holds, as far as the writer can tell. A search may rule out more."""

    def __init__(self, match: HoppIHavetMatch) -> None:
        self._match = match
        self.least = [match.plain_counts(seat) for seat in range(match.players)]
        in_hands = [sum(of_rank) for of_rank in zip(*self.least, strict=True)]
        self.free = [4 - match.view.laid(rank) - held for rank, held in enumerate(in_hands, LOWEST_RANK)]

    def most(self, seat: int, rank: int) -> int:
        view = self._match.view
        offset = self._match.seats_by_offset.index(seat)
        secrets = view.cards(offset) - sum(self.least[seat])
        draws = view.draws_since_none(offset, rank + LOWEST_RANK)
        hidden = min(secrets, self.free[rank], secrets if draws < 0 else draws)
        return min(self.least[seat][rank] + hidden, view.book_size - 1)

    def books_from(self, ask: Asked, gained: int) -> list[int]:
        """Returns the ranks of which the next ask may make a book. It is seen to gain so many cards."""
        size = self._match.view.book_size
        if gained:
            return [ask.rank] if self.most(ask.seat, ask.rank) + gained >= size else []
        ranks = [rank for rank in range(RANK_COUNT) if rank != ask.rank or not self._match.rules["lucky_draw"]]
        ranks = [rank for rank in ranks if self.least[ask.seat][rank] + self.free[rank] >= size]
        return [rank for rank in ranks if self.most(ask.seat, rank) == size - 1 and self._match.view.sea > 0]


@dataclass(frozen=True)
class _Sheet:
    """Its cards and its moves are those since any missed play."""

    seat: int  # the writer's
    earlier_parts: tuple[Mapping[str, object], ...]
    table: Table | None  # as it lay after missed play
    start: HoppIHavetMatch  # before the deal
    cards: Mapping[int, int]  # by their places in the deck
    moves: tuple[str, ...]
    before_last_ask: HoppIHavetMatch | None
    match: HoppIHavetMatch
    earlier_books: Sequence[_Book] = ()  # all that may have come, but for any from the latest new hands

    @classmethod
    def blank(cls, match: HoppIHavetMatch, seat: int) -> Self:
        return cls(seat, (), None, match, {}, (), None, after_deal(match, [], None))

    positions = staticmethod(entered_positions)

    @property
    def recorded(self) -> Mapping[str, object]:
        return joined_parts([*self.earlier_parts, self._latest_part])

    @property
    def _latest_part(self) -> Mapping[str, object]:
        deck = _as_deck(self.cards)
        return {**(self.table.recorded(deck) if self.table else {"cards": spell(deck)}), "moves": list(self.moves)}

    def _changed(self, **changes: Any) -> Self:
        """Follows the last ask again, or else the deal."""
        new = replace(self, **changes)
        deck = _as_deck(new.cards)
        if new.before_last_ask is None:
            return replace(new, match=after_deal(new.start, deck, new.table.resumption if new.table else None))
        return replace(new, match=after_ask(new.start, new.before_last_ask, deck, new.moves[-1]))

    def _with_cards(self, places: Sequence[int], ranks: Sequence[int]) -> dict[int, int]:
        return {**self.cards, **{place: RANK_ALONE + rank for place, rank in zip(places, ranks, strict=False)}}

    @cached_property
    def _counts(self) -> _Counts:
        return _Counts(self.match)

    def _sees_cards_of(self, seat: int) -> bool:
        return seat == self.seat or self.match.view.open_hands

    # Asking

    def after(self, taps: Taps) -> Self:
        match = self.match
        is_on = match.to_move is not None
        can_miss = is_on and len(self.earlier_parts) + 1 < MAX_LATER_PARTS
        aside = taps.aside({_BOOK: bool(self._books), _GAME_OVER: is_on, MISSED: can_miss})
        if aside == _BOOK:
            return self._after_book(taps)
        if aside:
            return self._after_missed_play(taps, is_over=aside == _GAME_OVER)
        for seat in filter(self._sees_cards_of, range(match.players)):
            if places := match.unknown_places_of(seat):
                return self._after_cards(taps, seat, places)
        if not is_on:
            taps.stop_at_game_over()
        return self._after_ask(taps)

    def _after_cards(self, taps: Taps, seat: int, places: list[int]) -> Self:
        taps.are_about("hand")
        prompt = Saying("{who}: tap each new card, {count} in all.", who=seat + 1, count=len(places))
        return self._changed(cards=self._with_cards(places, pick_ranks(taps, prompt, len(places), self._counts.free)))

    def _after_ask(self, taps: Taps) -> Self:
        taps.are_about("turn")
        match = self.match
        ask = self._ask(taps)
        outcome = self._outcome(taps, ask.seat, ask.asked, ask.rank)
        text = f"{spell_ask(ask.asked, ask.rank)} {outcome}"
        cards = self._with_cards([len(match.deck) - match.view.sea], outcome.drawn)
        ranks = self._counts.books_from(ask, outcome.cards_got + outcome.is_lucky)
        books = [_Book(ask.seat, rank, len(self.moves) + 1) for rank in ranks if not self._sees_cards_of(ask.seat)]
        with_ask = partial(self._changed, cards=cards, before_last_ask=match, earlier_books=[*self._books, *books])
        try:
            return with_ask(moves=(*self.moves, text))
        except InputError:
            # The cards may leave no way round a book, although nobody has counted that out.
            if not books:
                raise
        booked = ranks[0] if len(ranks) == 1 else pick_book(taps, ranks)
        return with_ask(moves=(*self.moves, f"{text} book {RANKS[booked]}"))

    def _ask(self, taps: Taps) -> Asked:
        """It does not tell what the ask got."""
        asker, *others = self.match.seats_by_offset
        ranks = [rank for rank in range(RANK_COUNT) if self._counts.most(asker, rank)]
        if len(others) == 1:
            prompt = Saying("{who}: tap the rank asked for.", who=asker + 1)
            rank = taps.one(prompt, [RANKS[each] for each in ranks], Keys(RANK_PAD))
            return Asked(asker, others[0], RANKS.index(rank))
        asks = [Asked(asker, seat, rank) for seat in others for rank in ranks]
        choices = {frozenset([RANKS[ask.rank], seat_tap(ask.asked)]): ask for ask in asks}
        keys = Keys(RANK_PAD, [seat_tap(seat) for seat in range(self.match.players)])
        return taps.choice(Saying("{who}: tap the rank and the player asked.", who=asker + 1), choices, keys)

    def _outcome(self, taps: Taps, asker: int, asked: int, rank: int) -> _Outcome:
        counts = self._counts
        free = list(counts.free)
        if counts.least[asker][rank] == 0:
            free[rank] -= 1  # the ask shows one
        least = counts.least[asked][rank]
        most = min(counts.most(asked, rank), least + free[rank])
        draws = least == 0 and self.match.view.sea > 0

        outcomes: dict[str, _Outcome] = {_GOT[count]: _Outcome(count) for count in range(max(least, 1), most + 1)}
        if draws and self._sees_cards_of(asker):
            outcomes |= {RANKS[each]: _Outcome(drawn=[each]) for each in range(RANK_COUNT) if free[each]}
            keys = Keys(RANK_PAD, list(_GOT.values()))
            prompt = Saying("Tap how many {rank} came, or else the card drawn.", rank=Saying(PLURALS[rank]))
        else:
            if least == 0:
                outcomes[_FISH] = _Outcome()
            if draws and free[rank] and self.match.rules["lucky_draw"]:
                outcomes[_LUCKY] = _Outcome(is_lucky=True)
            keys = Keys(buttons=[*_GOT.values(), _FISH, _LUCKY])
            prompt = Saying("How did the ask for {rank} go?", rank=Saying(PLURALS[rank]))
        if len(outcomes) == 1:
            [only_outcome] = outcomes.values()
            return only_outcome
        return outcomes[taps.one(prompt, outcomes, keys)]

    # Books of cards that the writer had not seen. Any other book goes without saying.

    @cached_property
    def _books(self) -> list[_Book]:
        """Those that may have been laid down lately, with the latest last."""
        return [book for book in (*self.earlier_books, *self._books_in_new_hands()) if self._is_offered(book)]

    def _is_offered(self, book: _Book) -> bool:
        is_recent = book.asks >= len(self.moves) - _ASKS_TO_NOTICE_A_BOOK
        most_cards = self._counts.least[book.seat][book.rank] + self._counts.free[book.rank]
        is_still_unseen = self.cards.keys().isdisjoint(book.places)
        return is_recent and is_still_unseen and most_cards >= self.match.view.book_size

    def _books_in_new_hands(self) -> Iterator[_Book]:
        size = self.match.view.book_size
        events = self.match.events
        if self.before_last_ask:
            events = events[len(self.before_last_ask.events) :]
        elif self.table:
            return
        for seat in range(self.match.players):
            hands = [event for event in events if isinstance(event, NewHand) and event.seat == seat]
            places = [place for hand in hands for place in hand.places if place not in self.cards]
            if len(places) >= size and not self._sees_cards_of(seat):
                yield from (_Book(seat, rank, len(self.moves), places[:size]) for rank in range(RANK_COUNT))

    def _after_book(self, taps: Taps) -> Self:
        seat = taps.seat(Saying("Who laid down a book?"), sorted({book.seat for book in self._books}))
        theirs = [book for book in self._books if book.seat == seat]
        rank = pick_book(taps, [book.rank for book in theirs])
        of_rank = [book for book in theirs if book.rank == rank]
        for book in reversed(of_rank):
            with suppress(InputError):
                return self._with_book(book)
        raise InputError("No ask can have made that book.")

    def _with_book(self, book: _Book) -> Self:
        """Follows all the asks again."""
        moves = list(self.moves)
        if not book.places:
            moves[book.asks - 1] += f" book {RANKS[book.rank]}"
        cards = self._with_cards(book.places, [book.rank] * len(book.places))
        sheet = self._changed(cards=cards, moves=(), before_last_ask=None)
        for move in moves:
            sheet = sheet._changed(moves=(*sheet.moves, move), before_last_ask=sheet.match)
        return sheet

    # Missed play

    def _after_missed_play(self, taps: Taps, is_over: bool) -> Self:
        table = Table(self.match)
        table.add_books(taps)
        if not is_over:
            table.mover = taps.seat(Saying("Whose turn is it now?"), range(self.match.players))
            seats = list(range(self.match.players))
            hand = self.match.known_hand(self.seat)
            ranks = [rank_of(card) for card in hand]
            is_known = bool(hand) and UNSEEN not in hand
            can_be_same = is_known and all(ranks.count(rank) <= table.room_for(self.seat)[rank] for rank in ranks)
            if can_be_same and taps.yes(Saying("Do you still hold {cards}?", cards=spell(hand))):
                table.held[self.seat] = len(ranks)
                table.secret[self.seat] = ranks
                seats.remove(self.seat)
            table.count_cards(taps, seats)
        return self._changed(
            earlier_parts=(*self.earlier_parts, self._latest_part),
            table=table,
            start=self.match,
            cards=dict(enumerate(table.deck)),
            moves=(),
            before_last_ask=None,
            earlier_books=(),
        )


def _as_deck(cards: Mapping[int, int]) -> list[int]:
    return [cards.get(place, UNSEEN) for place in range(max(cards, default=-1) + 1)]


SHEET = _Sheet
