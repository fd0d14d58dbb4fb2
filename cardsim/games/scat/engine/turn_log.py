"""Keeps what everyone saw of the latest turns.

All lanes take their turns together. So the log is a ring with a row for each turn, and a lane's round has the latest
rows. An entry holds the kind of the turn's first move, and below it the top discard that the player was offered.
The card that they gave up is the next turn's top discard.
"""

from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.words import byte, index, wide
from cardsim.games.scat.engine.moves import CARD_BITS, CARD_MASK
from cardsim.games.scat.engine.state import LOG_ROWS, Hidden, Seen
from cardsim.games.thirty_one.engine.state import LANES

# One row is that of the turn in hand.
TURNS_KEPT = LOG_ROWS - 1


@inline
def row_of(seen: Seen, back: int) -> int:
    """Returns the row of an earlier turn, from 0 back for the turn in hand."""
    return index((wide(seen.turns_logged) - back) % LOG_ROWS)


@inline
def log_entry(kind: int, top: int) -> int:
    return byte(byte(kind << CARD_BITS) | top)


@inline
def log_turns(hidden: Hidden, seen: Seen) -> None:
    """Writes the row of the turn in hand. `seen.turns_logged` counts it once the turn is over."""
    row = seen.turn_log[row_of(seen, 0)]
    for lane in each_lane(LANES):
        row[lane] = log_entry(hidden.kind[lane], seen.top[lane])


@inline
def logged_kind(seen: Seen, lane: int, back: int) -> int:
    """Returns how a turn began, from 1 back for the latest."""
    return wide(seen.turn_log[row_of(seen, back), lane]) >> CARD_BITS


@inline
def logged_top(seen: Seen, lane: int, back: int) -> int:
    """Returns the top discard at the start of a turn, from 0 back for the turn in hand."""
    if back == 0:
        return wide(seen.top[lane])
    return wide(seen.turn_log[row_of(seen, back), lane]) & CARD_MASK
