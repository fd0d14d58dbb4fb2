"""A game of Hopp i havet as people meet it: in words, and as a record."""

from collections.abc import Iterator, Mapping

from cardsim.core import cards
from cardsim.core.cards import UNSEEN
from cardsim.core.match import AFTER_MISSED, Line
from cardsim.games.hopp_i_havet import GAME
from cardsim.games.hopp_i_havet.engine import moves, rules
from cardsim.games.hopp_i_havet.events import Asked, Event, Hands, NewHand, Skipped
from cardsim.games.hopp_i_havet.following import after_record
from cardsim.games.hopp_i_havet.single_game import SingleGame
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, RANKS
from cardsim.text.sayings import Saying
from cardsim.text.wording import counted

ENDINGS = {
    rules.SEA_EMPTY: "The sea is empty.",
    rules.BOOKED_OUT: "A player has laid their last cards down.",
    rules.HAND_GIVEN: "A player has given their last card away.",
    rules.ENOUGH_BOOKS: "A player has enough books to win.",
    rules.ALL_BOOKS: "All books are down.",
    rules.STALLED: f"{rules.MAX_IDLE_ASKS:,} asks in a row have moved no card, and the game has stalled.",
}
ENDED_UNSEEN = "The game is over."


class HoppIHavetMatch(SingleGame):
    record_keys = ("cards", "moves", AFTER_MISSED)

    def move_saying(self, move: int) -> Saying:
        asked = self.seats_by_offset[moves.asked_opponent(move)]
        return Saying("ask {seat} for {rank}", seat=asked + 1, rank=Saying(cards.PLURALS[moves.asked_rank(move)]))

    def without_names(self, recorded_move: str) -> str:
        move, more_words = moves.read_ask(recorded_move, 0, self.players, self.names)
        ask = moves.spell_ask(moves.asked_opponent(move), moves.asked_rank(move))
        return " ".join([ask, *(word.typed for word in more_words)])

    def describe_position(self) -> str:
        view = self.view
        mover, *others = self.seats_by_offset
        lines = [f"Ask {view.asks + 1}. The sea has {counted(view.sea, 'card')}."]
        for opponent, seat in enumerate(others, 1):
            known = _known_ranks(self, opponent)
            shown = f", and is known to hold {known}" if known else ""
            holds = f"{counted(view.books(opponent), 'book')} and {counted(view.cards(opponent), 'card')}"
            lines.append(f"{self.name_of(seat)} has {holds}{shown}.")
        hand = cards.show(self.known_hand(mover))
        lines.append(f"{self.name_of(mover)} has {counted(view.books(0), 'book')}, and holds {hand}.")
        return "\n".join(lines)

    def narrate(self) -> list[Line]:
        return [line for number in range(len(self.rounds)) for line in _story(self.at_end_of(number))]

    def follow(self, record: Mapping[str, object], to_play_on: bool = False) -> None:
        self.become(after_record(self, record, to_play_on))

    def _cards_and_moves(self) -> dict[str, object]:
        assert UNSEEN not in self.known_deck, "Only a game that is played on is written, and that has all its cards."
        asks = [moves.spell_ask(ask.asked, ask.rank) for ask in self.asks]
        return {"cards": cards.spell(self.known_deck), "moves": asks}

    def _standing(self) -> dict[str, object]:
        return {"books": self.books}

    def outcome(self, number: int, seat: int) -> dict[str, object]:
        return {"ended_by": GAME.counters[self.hidden.ending[0]], "final_books": self.books[seat]}


MATCH = HoppIHavetMatch


def describe_ending(match: SingleGame) -> str:
    resumed = match.rounds[-1].resumed
    return ENDED_UNSEEN if resumed and resumed.mover is None else ENDINGS[match.hidden.ending[0]]


def _known_ranks(match: SingleGame, opponent: int) -> str:
    """Returns what everybody knows a player to hold, as in "3 Q Q"."""
    return " ".join(cards.RANKS[rank - LOWEST_RANK] for rank in RANKS for _ in range(match.view.known(opponent, rank)))


def _story(match: SingleGame) -> Iterator[Line]:
    """Tells the latest round from its events. So a match that nobody reads spends no time on words."""
    book_size = match.view.book_size
    hands = Hands(match.deck, match.known_deck, match.players, book_size)
    resumed = match.rounds[-1].resumed
    if resumed:
        yield Line("Some play was missed.")
    for event in match.events:
        if match.open_outcome and event is match.asks[-1]:
            yield Line(f"{_asking(match, match.asks[-1])}.")
            return
        got = match.as_known(hands.take_cards(event), hands)
        lines = [_tell(match, event, cards.show(got))]
        for rank in event.books:
            book = match.as_known(hands.give_up(event.seat, rank, book_size), hands)
            lines.append(Line(f"  {match.name_of(event.seat)} lays down {cards.show(book)}."))
        # After missed play, the deal only stands for the position.
        is_deal = isinstance(event, NewHand) and not event.is_refill
        if not (resumed and is_deal):
            yield from lines
    if match.to_move is None:
        books = ", ".join(f"{match.mention(seat)} has {count}" for seat, count in enumerate(match.books))
        yield Line(f"{describe_ending(match)} Books: {books}.")
        yield Line(match.describe_winners())


def _tell(match: SingleGame, event: Event, got: str) -> Line:
    """`got` has the cards that came to the seat."""
    name = match.name_of(event.seat)
    owner = None if match.view.open_hands else event.seat
    if isinstance(event, Skipped):
        return Line(f"{name} has no cards, and the turn goes on to {match.mention(event.next_seat)}.")
    if isinstance(event, NewHand) and event.is_refill:
        drawn = cards.show(match.known_deck[place] for place in event.places)
        count = "one" if len(event.places) == 1 else len(event.places)
        draws = f"{name} has no cards and draws"
        return Line(f"{draws} {drawn}.", owner, masked=f"{draws} {count}.")
    if not isinstance(event, Asked):
        return Line(f"{name} is dealt {got}.", owner)

    asks = _asking(match, event)
    if event.cards_got > 0:
        return Line(f"{asks} and gets {got}.")
    if not event.places:
        return Line(f"{asks} and gets none. The sea is empty.")
    fishes = f"{asks}. Hopp i havet!"
    if event.shown:
        return Line(f"{fishes} The draw is a lucky {got}.")
    if match.known_deck[event.places[0]] == UNSEEN:
        return Line(fishes)
    return Line(f"{fishes} The draw is {got}.", owner, masked=fishes)


def _asking(match: SingleGame, ask: Asked) -> str:
    return f"{match.name_of(ask.seat)} asks {match.mention(ask.asked)} for {cards.PLURALS[ask.rank]}"
