"""What Trettien's policies and networks all build on: the exchanges, knocking at a threshold, and routine play.

An exchange is a swap or the pass. It is known by its number: 0 is the pass, then come the nine single swaps, and last
the swap of all three. The six cards in play have slots: 0 to 2 in the hand, and 3 to 5 in the middle.

Values are in half points.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Byte, Bytes, Longs, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, index, pick_byte, pick_short, short
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE
from cardsim.games.thirty_one.engine.three_cards import Cards
from cardsim.games.trettien.engine.moves import swap_of_cards
from cardsim.games.trettien.view import BLIND, KEEP, KNOCK, PASS, SWAP_ALL, View, and_knock

SLOTS = 6
_HAND = {0, 1, 2}
_MIDDLE = {3, 4, 5}
# Each exchange as the slots that it keeps.
KEPT = [_HAND, *(_HAND ^ {give, take} for give in sorted(_HAND) for take in sorted(_MIDDLE)), _MIDDLE]
EXCHANGE_COUNT = len(KEPT)
THE_PASS = KEPT.index(_HAND)
THE_SWAP_OF_ALL = KEPT.index(_MIDDLE)
# A row for each exchange, with three slots in order.
KEPT_SLOTS = np.array([sorted(kept) for kept in KEPT], np.uint64)
LEFT_SLOTS = np.array([sorted((_HAND | _MIDDLE) - kept) for kept in KEPT], np.uint64)
# Every hand that the six cards can make, with the exchanges' own first.
HANDS = KEPT + [set(slots) for slots in combinations(range(SLOTS), 3) if set(slots) not in KEPT]
HAND_COUNT = len(HANDS)
HAND_SLOTS = np.array([sorted(hand) for hand in HANDS], np.uint64)

# Two orders of the swaps, for breaking ties. The pass comes before either. The first is that of `plain_exchange`,
# which gives the lowest card and takes the highest.
PLAIN_ORDER = np.array([3, 2, 1, 6, 5, 4, 9, 8, 7, THE_SWAP_OF_ALL], np.uint64)
ALL_THREE_FIRST = np.array([THE_SWAP_OF_ALL, 1, 2, 3, 4, 5, 6, 7, 8, 9], np.uint64)

ONE_POINT = 2
# The mean dealt hand is worth 15.8.
_WORTH_KEEPING = 2 * 16
# After so many circuits a round counts as dragging on. Waiting costs a policy nothing, so it could wait for ever.
# The policies' descriptions quote this number.
PATIENCE = 8
_ROUTINE_KNOCK = 2 * 24


@inline
def move_for(view: View, exchange: int, knocks: bool) -> int:
    # The slots are in order, so a single swap gives the first that it leaves, and takes the last that it keeps.
    given = view._seen.hand[min(LEFT_SLOTS[index(exchange), 0], index(2)), view._lane]
    taken = view._seen.middle[max(KEPT_SLOTS[index(exchange), 2], index(3)) - index(3), view._lane]
    swap = pick_short(exchange == THE_SWAP_OF_ALL, SWAP_ALL, swap_of_cards(given, taken))
    move = pick_short(exchange == THE_PASS, PASS, swap)
    return pick_short(knocks, and_knock(move), move)


# The functions below run in all lanes at once, so they have no branches.


@inline
def in_slots(rows: Bytes, slots: Longs, lane: int) -> Cards:
    """Returns what a lane holds in three rows, such as `KEPT_SLOTS[exchange]`."""
    return rows[slots[0], lane], rows[slots[1], lane], rows[slots[2], lane]


class Exchange(NamedTuple):
    """A swap or the pass, and what the hand is worth after it."""

    move: Short
    value: Byte


@inline
def plain_exchange(view: View) -> Exchange:
    """Returns the best exchange if that gains, or if a pass is not allowed. Or else it returns the pass."""
    swaps = (view._best_half_points > view._half_points) | (not view.can_pass)
    move = pick_short(swaps, view.best_swap, PASS)
    return Exchange(move, pick_byte(swaps, view._best_half_points, view._half_points))


@inline
def knock_or_make(view: View, exchange: Exchange, knock: int, swaps_first: bool) -> int:
    """Knocks with a hand worth `knock` or more, and otherwise makes the exchange. It always makes one that gives 31.

    With `swaps_first` it also makes one that gains more than a point. It meets the house rules as `threshold` says.
    """
    value = view._half_points
    enough = byte(knock)
    waits = swaps_first & (exchange.value > byte(value + ONE_POINT))
    gains_enough = (exchange.value > value) & (exchange.value >= enough)

    may_knock = view.can_knock & (exchange.value < THIRTY_ONE)
    also_knocks = may_knock & view.can_swap_and_knock & gains_enough
    only_knocks = may_knock & (value >= enough) & (not waits) & (not also_knocks)

    move = pick_short(only_knocks, KNOCK, pick_short(also_knocks, and_knock(exchange.move), exchange.move))
    return pick_short(view.must_choose, dealers_choice(value), move)


@inline
def dealers_choice(value: Byte) -> Short:
    return pick_short(value >= _WORTH_KEEPING, KEEP, BLIND)


@inline
def hasty(view: View, knock: int) -> int:
    """Plays as threshold:swaps=hasty."""
    return knock_or_make(view, plain_exchange(view), knock, False)


@inline
def patient(view: View, knock: int) -> int:
    """Plays as threshold:swaps=patient."""
    return knock_or_make(view, plain_exchange(view), knock, True)


@inline
def is_routine(view: View) -> bool:
    """Tells whether this is the dealer's choice, or a 31 to take, or a round that drags on or is about to stall."""
    circuit = short(view.circuit)
    drags_on = (circuit > PATIENCE) | (circuit >= view._seen.house_rules.max_circuits)
    return view.must_choose | (view._best_half_points >= THIRTY_ONE) | drags_on


@inline
def routine_move(view: View) -> int:
    """Plays as threshold:knock=24."""
    return hasty(view, _ROUTINE_KNOCK)
