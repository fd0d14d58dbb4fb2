"""The state of many games that are played in lockstep, one to a lane.

Players are stored by *offset*, which counts from the asker: 1 sits to their left. Offsets that nobody fills hold zeros.
"""

from typing import Annotated, NamedTuple

from cardsim.compiled.datatypes import Bool, Bytes, Flags, Short, Shorts, Word, Words
from cardsim.compiled.jit import inline
from cardsim.compiled.state import LANE, State, new_state
from cardsim.compiled.words import index, pick, short, wide
from cardsim.core.game import Rules
from cardsim.core.view import NOBODY, BaseSeen
from cardsim.games.hopp_i_havet import GAME
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, set_of
from cardsim.games.hopp_i_havet.engine.rules import SEA_EMPTY, HouseRules, encode_house_rules

LANES = 64
MAX_PLAYERS = GAME.players[-1]
ASKS_KEPT = 256
RANK_SLOTS = NO_RANK + 1  # so that NO_RANK has a place in the log too
_DECK_SLOTS = 64  # more than the cards, so that an empty sea has a top card to read


class Seen(BaseSeen):
    """What the players to move may know. This is all that a policy is handed."""

    lanes = LANES

    # The same in all lanes.
    all_opponents: Word  # as a set
    keeps_log: Bool
    house_rules: HouseRules

    # The game.
    laid_books: Annotated[Words, LANE]  # a hand that counts the books of each rank
    asks: Annotated[Words, LANE]
    sea: Annotated[Bytes, LANE]

    # The mover.
    dice: Annotated[Words, 2, LANE]  # random bits for the move in hand
    hand: Annotated[Words, LANE]
    mover: Annotated[Bytes, LANE]  # their seat
    just_drawn: Annotated[Bytes, LANE]  # a rank, or NO_RANK

    # Each offset.
    known: Annotated[Words, MAX_PLAYERS, LANE]  # the cards that everyone knows the player to hold
    card_count: Annotated[Bytes, MAX_PLAYERS, LANE]
    books: Annotated[Bytes, MAX_PLAYERS, LANE]
    draws: Annotated[Bytes, MAX_PLAYERS, LANE]

    # The log, by seat and rank. It does not vectorise, so it is kept only if a policy may read it.
    last_had_none: Annotated[Bytes, LANE, MAX_PLAYERS, RANK_SLOTS]  # 1 + the seat's draws by then, or 0 for never
    times_asked: Annotated[Bytes, LANE, MAX_PLAYERS, RANK_SLOTS]  # since the seat became known to hold the rank
    first_ask: Annotated[Bytes, LANE, MAX_PLAYERS, RANK_SLOTS]  # the number of the first of those asks
    ask_log: Annotated[Shorts, LANE, ASKS_KEPT]  # a ring of the latest asks


class Hidden(State):
    """The hidden cards, and the engine's own book-keeping."""

    lanes = LANES

    # The game.
    deck: Annotated[Bytes, LANE, _DECK_SLOTS]  # the dealt hands one after another, and then the sea from the top
    hits: Annotated[Words, LANE]
    idle_asks: Annotated[Shorts, LANE]
    books_to_lay: Annotated[Bytes, LANE]
    ending: Annotated[Bytes, LANE]
    is_occupied: Annotated[Flags, LANE]

    # Each offset.
    hands: Annotated[Words, MAX_PLAYERS, LANE]
    entrant: Annotated[Bytes, MAX_PLAYERS, LANE]
    just_drawn: Annotated[Bytes, MAX_PLAYERS, LANE]  # face down since the player's last ask, or NO_RANK

    # The ask in hand.
    opponent: Annotated[Bytes, LANE]  # 0 in a lane where nobody asks
    rank: Annotated[Bytes, LANE]
    verdict: Annotated[Bytes, LANE]  # LEGAL, or the rule that it breaks
    wanted: Annotated[Words, LANE]  # a hand with all cards of that rank
    given: Annotated[Words, LANE]  # a hand
    cards_got: Annotated[Bytes, LANE]
    took_last_card: Annotated[Flags, LANE]
    top_of_sea: Annotated[Bytes, LANE]  # a rank
    drew: Annotated[Flags, LANE]
    was_lucky: Annotated[Flags, LANE]
    is_news: Annotated[Flags, LANE]  # nobody knew that the asker held the rank
    booked_rank: Annotated[Bytes, LANE]  # or NO_RANK
    steps: Annotated[Bytes, LANE]  # that the turn has yet to move to the left

    # One loop marks some lanes here, for the next loop to work on.
    marked: Annotated[Flags, LANE]


def empty_lanes(rules: Rules, seats: int, keeps_log: bool = True) -> tuple[Hidden, Seen]:
    """Returns the two states, with no game in any lane."""
    hidden = new_state(Hidden)
    hidden.ending[:] = SEA_EMPTY  # any ending keeps a lane still
    seen = new_state(Seen)
    seen.house_rules = encode_house_rules(rules, seats)
    seen.entrant[:] = NOBODY
    seen.seats = seats
    seen.keeps_log = keeps_log
    seen.all_opponents = sum(set_of(opponent) for opponent in range(1, seats))
    return hidden, seen


@inline
def seat_at(seen: Seen, lane: int, offset: int) -> int:
    seat = wide(seen.mover[lane]) + offset
    return index(pick(seat >= seen.seats, seat - seen.seats, seat))


# The log's asks. An entry has, from the top: 3 bits for each of two seats, 4 for the rank, 2 for the cards got,
# and 1 for a lucky draw.
_ASKER_SHIFT = 10
_ASKED_SHIFT = 7
_RANK_SHIFT = 3
_GOT_SHIFT = 1


class LoggedAsk(NamedTuple):
    asker_seat: int
    asked_seat: int
    rank: int
    cards_got: int
    was_lucky: bool


@inline
def pack_ask(ask: LoggedAsk) -> Short:
    seats = (ask.asker_seat << _ASKER_SHIFT) | (ask.asked_seat << _ASKED_SHIFT)
    return short(seats | (ask.rank << _RANK_SHIFT) | (ask.cards_got << _GOT_SHIFT) | ask.was_lucky)


@inline
def logged_ask(seen: Seen, lane: int, number: int) -> LoggedAsk:
    """Returns one of the latest asks, by its number in the game from 0."""
    return unpack_ask(wide(seen.ask_log[lane, index(number % ASKS_KEPT)]))


@inline
def unpack_ask(entry: int) -> LoggedAsk:
    return LoggedAsk(
        entry >> _ASKER_SHIFT,
        (entry >> _ASKED_SHIFT) & 0b111,
        (entry >> _RANK_SHIFT) & 0b1111,
        (entry >> _GOT_SHIFT) & 0b11,
        entry & 1 == 1,
    )
