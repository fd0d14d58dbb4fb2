"""The state of many games that are played in lockstep, one to a lane.

Players are stored by position: 0 is to ask, and 1 sits to their left. Positions that nobody fills hold zeros.
"""

from typing import Annotated

from cardsim.compiled.datatypes import Bool, Bytes, Flags, Shorts, Word, Words
from cardsim.compiled.jit import inline
from cardsim.compiled.state import LANE, State, new_state
from cardsim.compiled.words import index, pick, wide
from cardsim.core.game import Rules
from cardsim.core.view import NOBODY, BaseSeen
from cardsim.games.hopp_i_havet import GAME
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, set_of
from cardsim.games.hopp_i_havet.engine.rules import SEA_EMPTY, HouseRules, encode_house_rules

LANES = 64
MAX_PLAYERS = GAME.players[-1]
HISTORY = 256  # asks
RANK_SLOTS = NO_RANK + 1  # so that a note on NO_RANK has a place too
_DECK_SLOTS = 64  # more than the cards, so that an empty sea has a top card to read


class Seen(BaseSeen):
    """What the players to move may know. This is all that a policy is handed."""

    lanes = LANES

    # The same in all lanes.
    all_opponents: Word  # as a set
    keeps_notes: Bool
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

    # Each position.
    known: Annotated[Words, MAX_PLAYERS, LANE]  # the cards that everyone knows the player to hold
    card_count: Annotated[Bytes, MAX_PLAYERS, LANE]
    books: Annotated[Bytes, MAX_PLAYERS, LANE]
    draws: Annotated[Bytes, MAX_PLAYERS, LANE]

    # Notes, by seat and rank. They do not vectorise, so they are kept only if a policy may read them.
    last_had_none: Annotated[Bytes, LANE, MAX_PLAYERS, RANK_SLOTS]  # 1 + the seat's draws by then, or 0 for never
    times_asked: Annotated[Bytes, LANE, MAX_PLAYERS, RANK_SLOTS]  # since the seat became known to hold the rank
    first_ask: Annotated[Bytes, LANE, MAX_PLAYERS, RANK_SLOTS]  # the number of the first of those asks
    history: Annotated[Shorts, LANE, HISTORY]  # a ring of the latest asks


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

    # Each position.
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


def empty_lanes(rules: Rules, seats: int, keeps_notes: bool = True) -> tuple[Hidden, Seen]:
    """Returns the two states, with no game in any lane."""
    hidden = new_state(Hidden)
    hidden.ending[:] = SEA_EMPTY  # any ending keeps a lane still
    seen = new_state(Seen)
    seen.house_rules = encode_house_rules(rules, seats)
    seen.entrant[:] = NOBODY
    seen.seats = seats
    seen.keeps_notes = keeps_notes
    seen.all_opponents = sum(set_of(opponent) for opponent in range(1, seats))
    return hidden, seen


@inline
def seat_at(seen: Seen, lane: int, position: int) -> int:
    seat = wide(seen.mover[lane]) + position
    return index(pick(seat >= seen.seats, seat - seen.seats, seat))
