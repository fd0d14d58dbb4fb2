"""Enters a real game of Hopp i havet by taps: the cards that come into view, the asks and the books."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

from cardsim.core.cards import PLURALS, RANK_ALONE, RANK_COUNT, RANKS, UNSEEN, spell
from cardsim.core.entering import MISSED, Keys, Label, Taps, seat_tap
from cardsim.core.game import Rules
from cardsim.core.match import AFTER_MISSED, MAX_LATER_PARTS, BaseMatch
from cardsim.errors import InputError
from cardsim.games.hopp_i_havet.counting import Counts
from cardsim.games.hopp_i_havet.engine.moves import spell_ask
from cardsim.games.hopp_i_havet.entering_position import RANK_PAD, Table, entered_positions, pick_book, pick_ranks
from cardsim.games.hopp_i_havet.events import Asked, Drew, Event, LaidBook
from cardsim.games.hopp_i_havet.following import after_ask, after_deal
from cardsim.games.hopp_i_havet.match import HoppIHavetMatch
from cardsim.text.sayings import Saying

_BOOK = Label("Book")
_GAME_OVER = Label("Game over")
_FISH = Label("Go fish")
_LUCKY = Label("Lucky")
_GOT = {1: Label("Got 1"), 2: Label("Got 2"), 3: Label("Got 3")}


class _Outcome(NamedTuple):
    cards_got: int = 0
    is_lucky: bool = False
    drawn: Sequence[int] = ()  # the rank, if the writer saw it

    def __str__(self) -> str:
        """As a record tells it."""
        return f"got {self.cards_got}" if self.cards_got else "lucky" if self.is_lucky else "fish"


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

    @classmethod
    def blank(cls, match: HoppIHavetMatch, seat: int) -> Self:
        return cls(seat, (), None, match, {}, (), None, after_deal(match, [], None))

    @classmethod
    def positions(cls, rules: Rules, players: int, taps: Taps) -> Iterator[BaseMatch]:
        return entered_positions(HoppIHavetMatch(rules, players), taps)

    @property
    def recorded(self) -> Mapping[str, object]:
        first, *later = [*self.earlier_parts, self._latest_part]
        return {**first, AFTER_MISSED: later} if later else first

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
    def _counts(self) -> Counts:
        return Counts(self.match)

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
            taps.one(Saying("The game is over."), [], Keys())
        return self._after_ask(taps)

    def _after_cards(self, taps: Taps, seat: int, places: list[int]) -> Self:
        taps.are_about("hand")
        prompt = Saying("{who}: tap each new card, {count} in all.", who=seat + 1, count=len(places))
        return self._changed(cards=self._with_cards(places, pick_ranks(taps, prompt, len(places), self._counts.free)))

    def _after_ask(self, taps: Taps) -> Self:
        taps.are_about("turn")
        match = self.match
        ask = self._ask(taps)
        outcome = self._outcome(taps, *ask[:3])
        text = f"{spell_ask(ask.asked, ask.rank)} {outcome}"
        cards = self._with_cards([len(match.deck) - match.view.sea], outcome.drawn)
        with_ask = partial(self._changed, cards=cards, before_last_ask=match)
        try:
            return with_ask(moves=(*self.moves, text))
        except InputError:
            # The cards may leave no way round a book, although nobody has counted that out.
            books = self._counts.books_from(ask._replace(cards_got=outcome.cards_got), outcome.is_lucky)
            if not books or self._sees_cards_of(ask.asker):
                raise
        return with_ask(moves=(*self.moves, f"{text} book {RANKS[_which_book(taps, books)]}"))

    def _ask(self, taps: Taps) -> Asked:
        """It does not tell what the ask got."""
        asker, *others = self.match.seats_by_offset
        ranks = [rank for rank in range(RANK_COUNT) if self._counts.most(asker, rank)]
        if len(others) == 1:
            prompt = Saying("{who}: tap the rank asked for.", who=asker + 1)
            rank = taps.one(prompt, [RANKS[each] for each in ranks], Keys(RANK_PAD))
            return Asked(asker, others[0], RANKS.index(rank), cards_got=0)
        asks = [Asked(asker, seat, rank, cards_got=0) for seat in others for rank in ranks]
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
        return outcomes[min(outcomes) if len(outcomes) == 1 else taps.one(prompt, outcomes, keys)]

    # Books of cards that the writer had not seen. Any other book goes without saying.

    @cached_property
    def _books(self) -> dict[tuple[int, int], list[int]]:
        """Those that may have been laid down just now, by seat and rank. One from a new hand has its cards' places."""
        match = self.match
        if self.before_last_ask is None:
            return {} if self.table else self._books_in_new_hands(match.events)
        books = self._books_in_new_hands(match.events[len(self.before_last_ask.events) :])
        ask, *sequel = match.events_of_last_ask
        assert isinstance(ask, Asked)
        if self._sees_cards_of(ask.asker) or any(isinstance(event, LaidBook) for event in sequel):
            return books
        was_lucky = any(isinstance(event, Drew) and event.was_lucky for event in sequel)
        return books | {(ask.asker, rank): [] for rank in Counts(self.before_last_ask).books_from(ask, was_lucky)}

    def _books_in_new_hands(self, events: Sequence[Event]) -> dict[tuple[int, int], list[int]]:
        size = self.match.view.book_size
        new = [event for event in events if isinstance(event, Drew) and not event.follows_ask]
        ranks = [rank for rank in range(RANK_COUNT) if self._counts.free[rank] >= size]
        books: dict[tuple[int, int], list[int]] = {}
        for seat in range(self.match.players):
            places = [draw.place for draw in new if draw.seat == seat and draw.place not in self.cards]
            if len(places) >= size and not self._sees_cards_of(seat):
                books |= {(seat, rank): places[:size] for rank in ranks}
        return books

    def _after_book(self, taps: Taps) -> Self:
        seats = sorted({seat for seat, _ in self._books})
        seat = seats[0] if len(seats) == 1 else taps.seat(Saying("Who laid down a book?"), seats)
        rank = _which_book(taps, [rank for owner, rank in self._books if owner == seat])
        if places := self._books[seat, rank]:
            return self._changed(cards=self._with_cards(places, [rank] * len(places)))
        return self._changed(moves=(*self.moves[:-1], f"{self.moves[-1]} book {RANKS[rank]}"))

    # Missed play

    def _after_missed_play(self, taps: Taps, is_over: bool) -> Self:
        table = Table.with_books_of(self.match)
        table.add_books(taps)
        if not is_over:
            table.mover = taps.seat(Saying("Whose turn is it now?"), range(self.match.players))
            table.count_cards(taps, range(self.match.players))
        return self._changed(
            earlier_parts=(*self.earlier_parts, self._latest_part),
            table=table,
            start=self.match,
            cards=dict(enumerate(table.deck)),
            moves=(),
            before_last_ask=None,
        )


def _which_book(taps: Taps, ranks: Sequence[int]) -> int:
    return ranks[0] if len(ranks) == 1 else pick_book(taps, ranks)


def _as_deck(cards: Mapping[int, int]) -> list[int]:
    return [cards.get(place, UNSEEN) for place in range(max(cards, default=-1) + 1)]


SHEET = _Sheet
