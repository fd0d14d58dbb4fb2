"""Plays a record. Where it leaves cards unknown, the match gets stand-ins that agree with all that it tells."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from cardsim.compiled.rng import child_key
from cardsim.core import cards
from cardsim.core.card_reading import Word, read_card_words, read_cards
from cardsim.core.cards import CARD_COUNT, RANK_ALONE, RANK_COUNT, UNSEEN, rank_of
from cardsim.core.match import AFTER_MISSED, read_later_parts, read_move_list, refused_move, refused_part
from cardsim.core.move_words import words_after
from cardsim.errors import InputError, quoted
from cardsim.games.hopp_i_havet.decks import Bound, filled_in, sample_decks
from cardsim.games.hopp_i_havet.engine.moves import asked_opponent, asked_rank, read_ask
from cardsim.games.hopp_i_havet.events import Asked, with_suits
from cardsim.games.hopp_i_havet.single_game import Resumption, SingleGame
from cardsim.text.parsing import read_keys
from cardsim.text.wording import counted, listed

MatchT = TypeVar("MatchT", bound=SingleGame)

_TRIES_TO_PLAY_ON = 50
_NUMBERS = {
    "NONE": "0",
    "ONE": "1",
    "TWO": "2",
    "THREE": "3",
    "INGEN": "0",
    "EN": "1",
    "ETT": "1",
    "TO": "2",
    "TRE": "3",
}
_HOW_TO_TELL = (
    'Write how it went, as in "ask 2 7 got 1", "ask 2 7 fish" or "ask 2 7 lucky". Add any book, as in "book 7".'
)


class _Outcome(NamedTuple):
    """How an ask went, as a record tells it."""

    cards_got: int
    is_lucky: bool
    drawn: int  # UNSEEN unless it names the card
    booked_rank: int | None


def after_record(match: MatchT, record: Mapping[str, object], to_play_on: bool) -> MatchT:
    """Returns a copy of a new match that has played a record. It raises InputError at what cannot have happened."""
    played = _after_first_part(match, record, to_play_on)
    for number, typed_part in enumerate(read_later_parts(record.get(AFTER_MISSED, [])), 1):
        try:
            if missing := played.missing_for_result():
                raise InputError(missing)
            if played.to_move is None:
                raise InputError("The game was over before that.")
            played = _after_later_part(played, typed_part)
        except InputError as error:
            raise refused_part(number, error) from None
    return played


def after_ask(start: MatchT, match: MatchT, known_cards: list[int], text: str) -> MatchT:
    """Returns a copy of a match that has made one more ask. `start` stands before its latest deal."""
    follower = _Follower(start, _whole_deck(known_cards), len(match.asks), match.rounds[-1].resumed, match)
    follower.follow_ask(text, is_last=False)
    return follower.match


def after_deal(start: MatchT, known_cards: list[int], resumed: Resumption | None) -> MatchT:
    """Returns a copy of a match that has dealt some cards, and stand-ins for the rest."""
    known_deck = _whole_deck(known_cards)
    if resumed and resumed.mover is not None and _would_be_over(start, resumed):
        raise InputError('With those cards the game is over, so leave "to_move" off.')
    return _Follower(start, known_deck, 0, resumed).match


def _would_be_over(match: SingleGame, resumed: Resumption) -> bool:
    rules = match.seen.house_rules
    outside_books = CARD_COUNT - match.view.book_size * sum(resumed.books)
    cards_to_play_for = outside_books if rules.plays_all_books else outside_books - sum(resumed.held)
    return bool(cards_to_play_for <= 0 or max(resumed.books) >= rules.books_to_win)


def _after_first_part(match: MatchT, record: Mapping[str, object], to_play_on: bool) -> MatchT:
    known_deck = _whole_deck(_read_cards(record.get("cards")))
    texts = read_move_list(record.get("moves", []))
    key = int(match.batch.deal_keys[0])

    # The stand-ins may decide an ask in a way that the later ones rule out.
    for attempt in range(_TRIES_TO_PLAY_ON if to_play_on else 0):
        follower = _Follower(match, known_deck, child_key(key, attempt), lets_stand_ins_decide=True)
        try:
            return follower.follow(texts)
        except InputError:
            if not follower.have_stand_ins_decided:
                raise
    return _Follower(match, known_deck, key).follow(texts)


def _after_later_part(match: MatchT, typed_part: object) -> MatchT:
    parts = read_keys(typed_part, ("to_move", "hands", "books", "cards", "moves"), "part")
    hands = _read_by_seat(match, parts, "hands")
    books = _read_by_seat(match, parts, "books")
    mover = match.read_seat(parts["to_move"], 'The seat in "to_move"') if "to_move" in parts else None
    if any(UNSEEN in ranks for ranks in books):
        raise InputError('"books" needs the rank of each book, as in {"1": "7 K"}.')
    if mover is not None and not any(hands):
        raise InputError('Give each player\'s cards in "hands", as in {"1": "? ? ?", "2": "7 7 K"}.')
    resumed = Resumption(mover, books=[*map(len, books)], held=[*map(len, hands)], shown=[0] * match.players)
    in_books = [RANK_ALONE + rank_of(card) for ranks in books for card in ranks for _ in range(match.view.book_size)]
    known_cards = [*in_books, *(card for hand in hands for card in hand), *_read_cards(parts.get("cards", ""))]
    dealt = after_deal(match, known_cards, resumed)
    return _Follower(match, dealt.known_deck, 0, resumed, dealt).follow(read_move_list(parts.get("moves", [])))


def _read_by_seat(match: SingleGame, parts: Mapping[str, object], key: str) -> list[list[int]]:
    typed = parts.get(key, {})
    if not isinstance(typed, Mapping):
        raise InputError(f'"{key}" gives cards by seat, as in {{"1": "7 K"}}, not as {quoted(typed)}.')
    by_seat = {match.read_seat(seat, f'A seat in "{key}"'): _read_cards(held) for seat, held in typed.items()}
    if len(by_seat) < len(typed):
        raise InputError(f'"{key}" has a player twice.')
    return [by_seat.get(seat, []) for seat in range(match.players)]


def _read_cards(typed: object) -> list[int]:
    return read_cards(typed, allows_unseen=True, allows_rank_alone=True)


def _whole_deck(known_cards: list[int]) -> list[int]:
    _check_deck(known_cards)
    return known_cards + [UNSEEN] * (CARD_COUNT - len(known_cards))


def _depends_on(needed: list[str]) -> str:
    return f'depends on {listed(needed)}, which "cards" lacks. {_HOW_TO_TELL}'


def _check_deck(known_deck: list[int]) -> None:
    cards.refuse_repeats(known_deck)
    if len(known_deck) > CARD_COUNT:
        raise InputError(f"There are {len(known_deck)} cards, and the deck has {CARD_COUNT}.")
    for rank, count in Counter(rank_of(card) for card in known_deck if card != UNSEEN).items():
        if count > 4:
            raise InputError(f"There are {count} {cards.PLURALS[rank]}, and the deck has four.")


def _read_outcome(words: Sequence[Word], text: str) -> _Outcome | None:
    if not words:
        return None
    told = words_after(words, ("GOT", "FISH", "LUCKY", "BOOK"))
    counts = [_NUMBERS.get(word.plain, word.plain) for word in told.get("GOT", [])]
    drawn = read_card_words(told.get("FISH", []) + told.get("LUCKY", []), allows_rank_alone=True)
    book = read_card_words(told.get("BOOK", []), allows_rank_alone=True)
    is_hit = counts in (["1"], ["2"], ["3"]) and told.keys() <= {"GOT", "BOOK"}
    is_miss = counts == ["0"] or ("GOT" not in told and bool(told.keys() & {"FISH", "LUCKY"}))
    if not (is_hit or is_miss) or len(drawn) > 1 or len(book) != ("BOOK" in told) or UNSEEN in book:
        raise InputError(f"The end of {quoted(text)} is not understood. {_HOW_TO_TELL}")
    return _Outcome(
        cards_got=int(counts[0]) if is_hit else 0,
        is_lucky="LUCKY" in told,
        drawn=drawn[0] if drawn else UNSEEN,
        booked_rank=rank_of(book[0]) if book else None,
    )


class _Follower(Generic[MatchT]):
    def __init__(
        self,
        start: MatchT,
        known_deck: list[int],
        key: int,
        resumed: Resumption | None = None,
        so_far: MatchT | None = None,
        lets_stand_ins_decide: bool = False,
    ) -> None:
        """`start` stands before the deal."""
        self.have_stand_ins_decided = False
        self._start = start
        self._known_deck = list(known_deck)
        self._key = key
        self._resumed = resumed
        self._lets_stand_ins_decide = lets_stand_ins_decide
        self.match = so_far.copy() if so_far else self._played_within([], asks=[])

    def follow(self, texts: list[str]) -> MatchT:
        for number, text in enumerate(texts, 1):
            try:
                self.follow_ask(text, is_last=number == len(texts))
            except InputError as error:
                raise refused_move(number, text, error) from None
        if not self.match.open_outcome:
            self._fill_in()
        return self.match

    def follow_ask(self, text: str, is_last: bool) -> None:
        match = self.match
        if match.to_move is None:
            raise InputError(match.objection(0))
        move, more_words = read_ask(text, match.to_move, match.players, match.names)
        # An objection to a rank counts only if the asker has no stand-in.
        can_be_judged = asked_opponent(move) == 0 or not match.unknown_places_of(match.to_move)
        if can_be_judged and (objection := match.objection(move)):
            raise InputError(objection)
        ask = Asked(match.to_move, match.seats_by_offset[asked_opponent(move)], asked_rank(move))
        if outcome := _read_outcome(more_words, text):
            self._add_outcome(ask, outcome)
            self._follow_told_ask(move, ask)
        else:
            self._follow_bare_ask(move, ask, is_last)

    def _follow_bare_ask(self, move: int, ask: Asked, is_last: bool) -> None:
        """The cards must tell how it went. Only a record's last ask may stay open, since nothing rests on it."""
        if self._cards_needed_for(ask):
            self._fill_in()
        needed = self._cards_needed_for(ask)
        if needed and not (is_last or self._lets_stand_ins_decide):
            raise InputError(f"How it went {_depends_on(needed)}")
        if needed:
            self.have_stand_ins_decided = True
            deductions = self.match.deductions()
            holds_rank = deductions.holding(ask.seat, ask.rank, 1, self.match.view.book_size - 1)
            self.match = self._played_within([*deductions.bounds, holds_rank], self.match.asks)
        events_with_ask = len(self.match.events) + 1
        self.match.play(move)
        if self._unwritten_books(self.match):
            # The asks and their outcomes stand, and any hand that was drawn after them is drawn anew.
            self.match = self._played_within(self.match.deductions(events_with_ask).bounds, self.match.asks)
        if needed and not self._lets_stand_ins_decide:
            self.match.open_outcome = f"How the last ask went {_depends_on(needed)}"

    def _cards_needed_for(self, ask: Asked) -> list[str]:
        match = self.match
        if UNSEEN not in self._known_deck:
            return []
        seats = (ask.seat, ask.asked)
        needed = [f"the hand of {match.mention(seat)}" for seat in seats if match.unknown_places_of(seat)]
        place = CARD_COUNT - match.view.sea
        is_hit = any(rank_of(card) == ask.rank for card in match.hands().of(ask.asked))
        if not needed and not is_hit and self._known_deck[place : place + 1] == [UNSEEN]:
            return [f"card {place + 1}, the draw of {match.mention(ask.seat)}"]
        return needed

    def _follow_told_ask(self, move: int, ask: Asked) -> None:
        played = self.match.copy()
        if played.known_deck == self._known_deck and played.objection(move) is None:
            played.play(move)
            if played.events[len(self.match.events)] == ask and not self._unwritten_books(played):
                self.match = played
                return
        deductions = self.match.deductions()
        deductions.add(ask)
        self.match = self._played_within(deductions.bounds, [*self.match.asks, ask])

    def _add_outcome(self, ask: Asked, outcome: _Outcome) -> None:
        held = self.match.plain_counts(ask.asked)[ask.rank]
        if held > outcome.cards_got:
            raise InputError(f"{self.match.name_of(ask.asked)} holds {counted(held, 'card')} of that rank.")
        ask.cards_got = outcome.cards_got
        if ask.cards_got > 0:
            self._add_book(ask, outcome, gained_rank=ask.rank)
        elif self.match.view.sea > 0:
            self._add_book(ask, outcome, gained_rank=self._add_draw(ask, outcome))
        elif outcome != _Outcome(cards_got=0, is_lucky=False, drawn=UNSEEN, booked_rank=None):
            raise InputError("The sea is empty, so nothing is drawn.")

    def _add_draw(self, ask: Asked, outcome: _Outcome) -> int | None:
        """Returns the rank drawn, if the record tells it."""
        place = CARD_COUNT - self.match.view.sea
        if self._known_deck[place] == UNSEEN:
            self._known_deck[place] = outcome.drawn
            _check_deck(self._known_deck)
        drawn = self._known_deck[place]
        if outcome.drawn != UNSEEN and rank_of(outcome.drawn) != rank_of(drawn):
            raise InputError(f'The record\'s "cards" have {cards.show([drawn])} as that draw.')
        lucky_draw = self.match.rules["lucky_draw"]
        if outcome.is_lucky and not lucky_draw:
            raise InputError("Under lucky_draw=false, no draw is lucky.")
        ask.places = range(place, place + 1)
        if outcome.is_lucky or (lucky_draw and drawn != UNSEEN and rank_of(drawn) == ask.rank):
            ask.shown = (ask.rank,)
        if drawn != UNSEEN:
            return rank_of(drawn)
        return ask.rank if outcome.is_lucky else outcome.booked_rank

    def _add_book(self, ask: Asked, outcome: _Outcome, gained_rank: int | None) -> None:
        """A book of known cards goes without saying."""
        if outcome.booked_rank not in (None, gained_rank):
            raise InputError("A book can only be of the cards that the asker has just got.")
        if gained_rank is None:
            return
        held = self.match.plain_counts(ask.seat)[gained_rank]
        if gained_rank == ask.rank:
            held = max(held, 1)
        is_plainly_a_book = held + max(ask.cards_got, 1) == self.match.view.book_size
        if is_plainly_a_book or outcome.booked_rank is not None:
            ask.books = (gained_rank,)

    # Finding stand-ins

    def _fill_in(self) -> None:
        if UNSEEN in self._known_deck:
            bounds = self.match.deductions().bounds
            cards_dealt = sum(len(hand.places) for hand in self.match.new_hands if not hand.is_refill)
            self._known_deck = filled_in(self._known_deck, bounds, cards_dealt)
            self.match = self._played_within(bounds, self.match.asks)

    def _played_within(self, bounds: list[Bound], asks: list[Asked]) -> MatchT:
        """Returns a match that has made these asks, on a deck that keeps the bounds."""
        while True:
            self._key = child_key(self._key, 0)
            [ranks] = sample_decks(self._known_deck, bounds, self._key).tolist()
            played = self._start.copy()
            played.deal(with_suits(ranks, self._known_deck), self._known_deck, self._resumed)
            played.play_asks(asks)
            more_bounds = self._unwritten_books(played)
            if not more_bounds:
                return played
            bounds = [*bounds, *more_bounds]

    def _unwritten_books(self, match: MatchT) -> list[Bound]:
        """A book among newly dealt or drawn cards is shown, and so a record lists those cards.

        Returns the bounds that rule out the first such book that has a stand-in, if there is one.
        """
        book_size = match.view.book_size
        for hand in match.new_hands if UNSEEN in self._known_deck else ():
            places = hand.places
            known = Counter(rank_of(self._known_deck[place]) for place in places if self._known_deck[place] != UNSEEN)
            most = [(known[rank] // book_size + 1) * book_size - 1 for rank in range(RANK_COUNT)]
            held = Counter(rank_of(match.deck[place]) for place in places)
            if any(held[rank] > most[rank] for rank in held):
                return [Bound(rank, cards.set_of_cards(places), 0, most[rank]) for rank in range(RANK_COUNT)]
        return []
