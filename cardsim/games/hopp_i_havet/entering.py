"""Enters a real game of Hopp i havet by taps: the cards that come into view, the asks and the books."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

from cardsim.core.cards import PLURALS, RANK_ALONE, RANK_COUNT, RANKS, UNSEEN, rank_of, spell
from cardsim.core.entering import MISSED, Keys, Label, Taps, seat_tap
from cardsim.core.game import Rules
from cardsim.core.match import AFTER_MISSED, BaseMatch
from cardsim.errors import InputError
from cardsim.games.hopp_i_havet.engine.moves import spell_ask
from cardsim.games.hopp_i_havet.entering_position import RANK_PAD, Table, entered_positions, pick_ranks
from cardsim.games.hopp_i_havet.events import Asked, Drew, LaidBook
from cardsim.games.hopp_i_havet.following import after_ask, after_deal
from cardsim.games.hopp_i_havet.match import HoppIHavetMatch
from cardsim.games.hopp_i_havet.view import LOWEST_RANK
from cardsim.text.sayings import Saying

_BOOK = Label("Book")
_GAME_OVER = Label("Game over")
_FISH = Label("Go fish")
_LUCKY = Label("Lucky")
_GOT = {1: Label("Got 1"), 2: Label("Got 2"), 3: Label("Got 3")}
# How a record tells each.
_OUTCOMES: dict[str, str] = {_FISH: "fish", _LUCKY: "lucky"} | {label: f"got {count}" for count, label in _GOT.items()}


class _Counts:
    """How many cards of each rank a seat holds, as far as the writer can tell. It may allow what a search refuses."""

    def __init__(self, match: HoppIHavetMatch) -> None:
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
    def _counts(self) -> _Counts:
        return _Counts(self.match)

    def _sees_cards_of(self, seat: int) -> bool:
        return seat == self.seat or self.match.view.open_hands

    # Asking

    def after(self, taps: Taps) -> Self:
        match = self.match
        is_on = match.to_move is not None
        aside = taps.aside({_BOOK: bool(self._books), _GAME_OVER: is_on, MISSED: is_on})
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
        asker, *others = match.seats_by_offset
        ranks = [rank for rank in range(RANK_COUNT) if self._counts.most(asker, rank)]
        asks = {frozenset([RANKS[rank], seat_tap(seat)]): (seat, rank) for seat in others for rank in ranks}
        seats = [seat_tap(seat) for seat in range(match.players)]
        if len(others) == 1:
            asks, seats = {frozenset([RANKS[rank]]): (others[0], rank) for rank in ranks}, []
        prompt = (
            Saying("{who}: tap the rank and the player asked.", who=asker + 1)
            if seats
            else Saying("{who}: tap the rank asked for.", who=asker + 1)
        )
        asked, rank = taps.choice(prompt, asks, Keys(RANK_PAD, seats))

        outcome, drawn = self._outcome(taps, asker, asked, rank)
        text = f"{spell_ask(asked, rank)} {outcome}"
        cards = self._with_cards([len(match.deck) - match.view.sea], drawn)
        with_ask = partial(self._changed, cards=cards, before_last_ask=match)
        try:
            return with_ask(moves=(*self.moves, text))
        except InputError:
            # The cards may leave no way round a book, although nobody has counted that out.
            books = self._books_after(self._counts, asker, rank, outcome)
            if not books:
                raise
        [booked] = (
            books
            if len(books) == 1
            else pick_ranks(taps, _WHICH_BOOK, 1, [each in books for each in range(RANK_COUNT)])
        )
        return with_ask(moves=(*self.moves, f"{text} book {RANKS[booked]}"))

    def _outcome(self, taps: Taps, asker: int, asked: int, rank: int) -> tuple[str, list[int]]:
        """Returns how an ask went, as a record tells it, and the rank that was drawn if the writer saw it."""
        counts = self._counts
        free = list(counts.free)
        free[rank] -= counts.least[asker][rank] == 0
        least = counts.least[asked][rank]
        most = min(counts.most(asked, rank), least + free[rank])
        draws = least == 0 and self.match.view.sea > 0

        possible: list[str] = [_GOT[count] for count in range(max(least, 1), most + 1)]
        keys = Keys(buttons=list(_GOT.values()))
        if draws and self._sees_cards_of(asker):
            possible += [RANKS[each] for each in range(RANK_COUNT) if free[each]]
            keys = keys._replace(pad=RANK_PAD)
            prompt = Saying("Tap how many {rank} came, or else the card drawn.", rank=Saying(PLURALS[rank]))
        else:
            possible += [_FISH] if least == 0 else []
            possible += [_LUCKY] if draws and free[rank] and self.match.rules["lucky_draw"] else []
            keys = Keys(buttons=[*keys.buttons, _FISH, _LUCKY])
            prompt = Saying("How did the ask for {rank} go?", rank=Saying(PLURALS[rank]))
        answer = possible[0] if len(possible) == 1 else taps.one(prompt, possible, keys)
        return (_OUTCOMES[answer], []) if answer in _OUTCOMES else (_OUTCOMES[_FISH], [RANKS.index(answer)])

    # Books of cards that the writer had not seen. Any other book goes without saying.

    def _books_after(self, counts: _Counts, asker: int, rank: int, outcome: str) -> list[int]:
        """Returns the ranks of which an ask may have made a book. `counts` are from before it."""
        size = self.match.view.book_size
        if self._sees_cards_of(asker):
            return []
        if outcome == _OUTCOMES[_FISH]:
            ranks = [each for each in range(RANK_COUNT) if each != rank or not self.match.rules["lucky_draw"]]
            ranks = [each for each in ranks if counts.least[asker][each] + counts.free[each] >= size]
            return [each for each in ranks if counts.most(asker, each) == size - 1]
        gained = 1 if outcome == _OUTCOMES[_LUCKY] else int(outcome.split()[1])
        return [rank] if counts.most(asker, rank) + gained >= size else []

    @cached_property
    def _books(self) -> dict[tuple[int, int], list[int]]:
        """Those that may have been laid down just now, by seat and rank. One from a new hand has its cards' places."""
        match = self.match
        size = match.view.book_size
        books: dict[tuple[int, int], list[int]] = {}
        since_ask = match.events
        if self.before_last_ask:
            ask, *sequel = match.events_of_last_ask
            assert isinstance(ask, Asked)
            if not any(isinstance(event, LaidBook) for event in sequel) and (ask.cards_got or sequel):
                outcome = self.moves[-1].split(maxsplit=3)[3]
                ranks = self._books_after(_Counts(self.before_last_ask), ask.asker, ask.rank, outcome)
                books = {(ask.asker, rank): [] for rank in ranks}
            since_ask = match.events[len(self.before_last_ask.events) :]
        elif self.table:
            return {}

        new = [event for event in since_ask if isinstance(event, Drew) and not event.follows_ask]
        for seat in {draw.seat for draw in new if not self._sees_cards_of(draw.seat)}:
            places = [draw.place for draw in new if draw.seat == seat and draw.place not in self.cards]
            ranks = [rank for rank in range(RANK_COUNT) if self._counts.free[rank] >= size <= len(places)]
            books = {(seat, rank): places[:size] for rank in ranks} | books
        return books

    def _after_book(self, taps: Taps) -> Self:
        seats = sorted({seat for seat, _ in self._books})
        seat = seats[0] if len(seats) == 1 else taps.seat(Saying("Who laid down a book?"), seats) or 0
        ranks = [rank for owner, rank in self._books if owner == seat]
        [rank] = (
            ranks
            if len(ranks) == 1
            else pick_ranks(taps, _WHICH_BOOK, 1, [each in ranks for each in range(RANK_COUNT)])
        )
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


_WHICH_BOOK = Saying("Tap the rank of the book.")


def _as_deck(cards: Mapping[int, int]) -> list[int]:
    return [cards.get(place, UNSEEN) for place in range(max(cards, default=-1) + 1)]


SHEET = _Sheet
