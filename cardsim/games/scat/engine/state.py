"""What Scat adds to the shared state of the lanes.

A turn has two steps. In the first, each mover takes the top discard, draws or knocks. In the second, those who drew
discard, and the other lanes wait.
"""

from typing import Annotated

from cardsim.compiled.datatypes import Bool, Bytes, Long, Longs
from cardsim.compiled.jit import inline
from cardsim.compiled.state import LANE, new_state
from cardsim.compiled.words import byte, index, wide
from cardsim.core.game import Rules
from cardsim.games.scat.engine.moves import CARD_BITS
from cardsim.games.scat.engine.rules import UNKNOWN, encode_house_rules
from cardsim.games.thirty_one.engine.state import SharedHidden, SharedSeen

LOG_ROWS = 256
TURNS_KEPT = LOG_ROWS - 1  # one row is that of the turn in hand
STOCK_SLOTS = 64  # more than the cards, so that each lane's stock fills a cache line


class Seen(SharedSeen):
    """What the players to move may know. This is all that a policy is handed."""

    # The same in all lanes.
    is_discarding: Bool  # the second step of a turn
    turns_logged: Long

    # The round.
    buried: Annotated[Longs, LANE]  # the discards that nobody can take any more, as a set
    top: Annotated[Bytes, LANE]  # of the discard pile
    stock: Annotated[Bytes, LANE]  # the number of its cards
    turn_log: Annotated[Bytes, LOG_ROWS, LANE]

    # The mover.
    drawn: Annotated[Bytes, LANE]  # UNKNOWN until they draw
    best_give: Annotated[Bytes, LANE]


class Hidden(SharedHidden):
    """The hidden cards, and the engine's own book-keeping."""

    stock_cards: Annotated[Bytes, LANE, STOCK_SLOTS]  # they fill the first slots, in no order
    drawn_slot: Annotated[Bytes, LANE]  # of the move in hand


def empty_lanes(rules: Rules, seats: int) -> tuple[Hidden, Seen]:
    """Returns the two states, with no game in any lane."""
    seen = new_state(Seen)
    seen.house_rules = encode_house_rules(rules)
    seen.seats = seats
    seen.players = seats
    seen.keeps_log = True
    seen.drawn[:] = UNKNOWN
    return new_state(Hidden), seen


# The log of what everyone saw of the latest turns. All lanes take their turns together. So it is a ring with a row for
# each turn, and a lane's round has the latest rows.


@inline
def row_of(seen: Seen, back: int) -> int:
    """Returns the row of an earlier turn, from 0 back for the turn in hand."""
    return index((wide(seen.turns_logged) - back) % LOG_ROWS)


@inline
def log_entry(kind: int, top: int) -> int:
    """An entry holds the kind of the turn's first move, and below it the top discard that the player was offered.

    The card that they gave up is the next turn's top discard.
    """
    return byte(byte(kind << CARD_BITS) | top)
