"""Knocking at a threshold, apart from the choice of an exchange. Values are in half points.

These functions run in all lanes at once, so they have no branches.
"""

from typing import NamedTuple

from cardsim.compiled.datatypes import Byte, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, pick_byte, pick_short
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE
from cardsim.games.trettien.view import BLIND, KEEP, KNOCK, PASS, View, and_knock

ONE_POINT = 2
# The mean dealt hand is worth 15.8.
_WORTH_KEEPING = 2 * 16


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
    return pick_short(view.must_choose, pick_short(value >= _WORTH_KEEPING, KEEP, BLIND), move)


@inline
def hasty(view: View, knock: int) -> int:
    """Plays as threshold:swaps=hasty."""
    return knock_or_make(view, plain_exchange(view), knock, False)


@inline
def patient(view: View, knock: int) -> int:
    """Plays as threshold:swaps=patient."""
    return knock_or_make(view, plain_exchange(view), knock, True)
