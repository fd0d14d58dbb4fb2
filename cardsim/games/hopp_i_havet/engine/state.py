"""The state of many games that are played in lockstep, one to a lane.

Players are stored by *offset*, which counts from the asker: 1 sits to their left. Offsets that nobody fills hold zeros.
"""

from typing import Annotated, NamedTuple

from cardsim.compiled.datatypes import Bool, Bytes, Flags, Longs, Short, Shorts, Words
from cardsim.compiled.jit import inline
from cardsim.compiled.state import LANE, State, new_state
from cardsim.compiled.words import byte, index, pick_byte, pick_word, short, wide
from cardsim.core.cards import CARD_COUNT
from cardsim.core.game import Rules
from cardsim.core.view import NOBODY, BaseSeen
from cardsim.games.hopp_i_havet import GAME
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, Cards
from cardsim.games.hopp_i_havet.engine.rules import NO_GAME, HouseRules, encode_house_rules

LANES = 128
MAX_PLAYERS = GAME.players[-1]
ASKS_KEPT = 256
DRAWS_PER_KEY = 4  # in the shuffle
RANK_SLOTS = NO_RANK + 1  # so that NO_RANK has a place in the log too


class Seen(BaseSeen):
    """What the players to move may know. This is all that a policy is handed."""

    lanes = LANES

    # The same in all lanes.
    keeps_log: Bool
    house_rules: HouseRules

    # The game.
    asks: Annotated[Words, LANE]
    sea: Annotated[Bytes, LANE]

    # The mover.
    ranks: Annotated[Shorts, LANE]  # the set of those that they hold
    mover: Annotated[Bytes, LANE]  # their seat

    # Each offset.
    shown_ranks: Annotated[Shorts, MAX_PLAYERS, LANE]  # that everyone knows the player to hold, as a set
    card_count: Annotated[Bytes, MAX_PLAYERS, LANE]
    books: Annotated[Bytes, MAX_PLAYERS, LANE]

    # The rest is the log. It is slow to keep, and so it is kept only if a policy may read it.
    laid_books: Annotated[Words, LANE]  # a hand that counts the books of each rank
    hand: Annotated[Words, LANE]  # the mover's
    just_drawn: Annotated[Bytes, LANE]  # by the mover: a rank, or NO_RANK
    known: Annotated[Words, MAX_PLAYERS, LANE]  # a hand of the cards that everyone knows the player to hold
    draws: Annotated[Bytes, MAX_PLAYERS, LANE]

    # Its other parts go by seat.
    last_had_none: Annotated[Bytes, LANE, MAX_PLAYERS, RANK_SLOTS]  # 1 + the seat's draws by then, or 0 for never
    times_asked: Annotated[Bytes, LANE, MAX_PLAYERS, RANK_SLOTS]  # since the seat became known to hold the rank
    first_ask: Annotated[Bytes, LANE, MAX_PLAYERS, RANK_SLOTS]  # the number of the first of those asks
    ask_log: Annotated[Shorts, LANE, ASKS_KEPT]  # a ring of the latest asks


class Hidden(State):
    """The hidden cards, and the engine's own book-keeping."""

    lanes = LANES

    # The game.
    deal_key: Annotated[Longs, LANE]
    # From the bottom, with the cards in places 1 to 52. So the sea's top card has the place of the sea's size.
    deck: Annotated[Bytes, 1 + CARD_COUNT, LANE]
    idle_asks: Annotated[Shorts, LANE]
    hits: Annotated[Bytes, LANE]  # each joins two players' cards of a rank, so there are at most 39
    books_to_lay: Annotated[Bytes, LANE]
    ending: Annotated[Bytes, LANE]

    # Each offset.
    singles: Annotated[Shorts, MAX_PLAYERS, LANE]  # the two sets of a player's cards
    pairs: Annotated[Shorts, MAX_PLAYERS, LANE]
    entrant: Annotated[Bytes, MAX_PLAYERS, LANE]
    just_drawn: Annotated[Bytes, MAX_PLAYERS, LANE]  # face down since the player's last ask, or NO_RANK

    # The ask in hand.
    opponent: Annotated[Bytes, LANE]  # 0 in a lane where nobody asks
    rank: Annotated[Bytes, LANE]
    wanted: Annotated[Shorts, LANE]  # the set of that rank. It is empty in a lane where nobody asks.
    verdict: Annotated[Bytes, LANE]  # LEGAL, or the rule that it breaks
    cards_got: Annotated[Bytes, LANE]
    given_singles: Annotated[Shorts, LANE]
    given_pairs: Annotated[Shorts, LANE]
    top_of_sea: Annotated[Bytes, LANE]  # a card
    drew: Annotated[Flags, LANE]
    was_lucky: Annotated[Flags, LANE]
    booked_rank: Annotated[Bytes, LANE]  # or NO_RANK
    steps: Annotated[Bytes, LANE]  # that the turn has yet to move to the left

    # One loop leaves these for the next.
    marked: Annotated[Flags, LANE]  # the lanes to work on
    packed_draws: Annotated[Words, LANE]  # of the shuffle, with a byte for each
    shuffle_draws: Annotated[Bytes, DRAWS_PER_KEY, LANE]  # the same, unpacked
    place: Annotated[Bytes, LANE]  # that a player finishes in
    seat: Annotated[Bytes, LANE]  # of that player, or of the one who is asked
    kind_of_ask: Annotated[Bytes, LANE]
    had_none: Annotated[Bytes, LANE]  # for `last_had_none` of the one who is asked
    log_entry: Annotated[Shorts, LANE]


def empty_lanes(rules: Rules, seats: int, keeps_log: bool = True) -> tuple[Hidden, Seen]:
    """Returns the two states, with no game in any lane."""
    hidden = new_state(Hidden)
    hidden.ending[:] = NO_GAME
    seen = new_state(Seen)
    seen.house_rules = encode_house_rules(rules, seats)
    seen.entrant[:] = NOBODY
    seen.seats = seats
    seen.keeps_log = keeps_log
    return hidden, seen


@inline
def cards_at(hidden: Hidden, lane: int, offset: int) -> Cards:
    return hidden.singles[offset, lane], hidden.pairs[offset, lane]


@inline
def put_cards(hidden: Hidden, lane: int, offset: int, cards: Cards) -> None:
    hidden.singles[offset, lane], hidden.pairs[offset, lane] = cards


@inline
def seat_at(seen: Seen, lane: int, offset: int) -> int:
    seats = byte(seen.seats)
    seat = byte(seen.mover[lane] + offset)
    return index(pick_byte(seat >= seats, seat - seats, seat))


@inline
def swap_offsets(rows: Bytes | Shorts | Words, offset: int, lane: int, swaps: bool) -> None:
    """Swaps what a lane has at an offset and at the next one, if `swaps` is true."""
    this = rows[index(offset), lane]
    following = rows[index(offset + 1), lane]
    # LLVM would turn a choice between the two into a choice of address, which does not vectorise.
    difference = pick_word(swaps, this ^ following, 0)
    rows[index(offset), lane] = this ^ difference
    rows[index(offset + 1), lane] = following ^ difference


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
