"""Keeps each seat's track record: how they have played in the rounds that are over.

A showdown shows all hands, and the swaps were open. So an attentive player can then tell what everyone held on each
turn. Until then a round's turns are in the hidden state only. The entries are:

- TURNS_SHOWN: the turns on which the player had a choice to think about.
- UNUSUAL_TURNS: those of them on which they did not simply make the most of their hand.
- LOWEST_KNOCK: the lowest hand that they have knocked on, or 0.
- HIGHEST_WAIT: the highest hand that they could have knocked on and did not, or 0.

The records do not vectorise, so they are kept only if a policy may read them.
"""

from typing import NamedTuple

from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.words import index, pick_byte
from cardsim.games.thirty_one.engine.state import (
    HIGHEST_WAIT,
    LANES,
    LOWEST_KNOCK,
    TRACK_ENTRIES,
    TURNS_SHOWN,
    UNUSUAL_TURNS,
    SharedHidden,
    SharedSeen,
)

_MOST_TURNS_COUNTED = 255


class ShownTurn(NamedTuple):
    """Values are in half points."""

    value_before: int
    value_after: int
    could_knock: bool
    knocks: bool
    is_unusual: bool


@inline
def add_turn(hidden: SharedHidden, seat: int, lane: int, turn: ShownTurn) -> None:
    """Adds a turn of the round in hand to a seat's hidden record."""
    record = hidden.track_record[index(seat)]
    if record[TURNS_SHOWN, lane] < _MOST_TURNS_COUNTED:
        record[TURNS_SHOWN, lane] += 1
        record[UNUSUAL_TURNS, lane] += turn.is_unusual
    if turn.knocks:
        lowest = record[LOWEST_KNOCK, lane]
        record[LOWEST_KNOCK, lane] = turn.value_after if lowest == 0 else min(lowest, turn.value_after)
    elif turn.could_knock:
        record[HIGHEST_WAIT, lane] = max(record[HIGHEST_WAIT, lane], turn.value_before)


@kernel
def show_track_records(hidden: SharedHidden, seen: SharedSeen) -> None:
    """Brings the seen records up to date in each lane whose round is over."""
    for seat in range(seen.seats):
        for entry in range(TRACK_ENTRIES):
            _show_entry(hidden, seen, index(seat), entry)


@inline
def _show_entry(hidden: SharedHidden, seen: SharedSeen, seat: int, entry: int) -> None:
    shown = seen.track_record[seat, entry]
    latest = hidden.track_record[seat, entry]
    for lane in each_lane(LANES):
        shown[lane] = pick_byte(hidden.is_playing[lane], shown[lane], latest[lane])
