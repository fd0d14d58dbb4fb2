"""Values the exchanges of many positions at once, for the policies that score each of them.

A policy may have only a few of the engine's lanes. So its positions are gathered into small groups, and the loops run
over a group's own lanes. Those loops must not branch. Values are in half points. A policy goes about it like this:

    start_choosing(seen, entrant, exchanges)
    while list_next_group(seen, exchanges):
        ...  # fill in exchanges.score
        choose_highest(seen, exchanges, PLAIN_ORDER)

After that, `chosen_exchange` has the answer for each of its lanes.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from cardsim.compiled.datatypes import Address, Bytes, Doubles, Flags, Long, Longs, Shorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane, lanes_where
from cardsim.compiled.state import State, layout_of, local_copy
from cardsim.compiled.words import byte, index, not_unrolled, pick, pick_short
from cardsim.core.calls import set_own_move
from cardsim.games.thirty_one.engine.rules import hand_value
from cardsim.games.thirty_one.engine.state import LANES
from cardsim.games.thirty_one.policies import KnockGrid, knock_in_grid
from cardsim.games.trettien.engine.moves import swap_of_cards
from cardsim.games.trettien.engine.rules import HouseRules
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.tactics import (
    EXCHANGE_COUNT,
    HAND_COUNT,
    HAND_SLOTS,
    HANDS,
    KEPT,
    KEPT_SLOTS,
    LEFT_SLOTS,
    SLOTS,
    THE_PASS,
    THE_SWAP_OF_ALL,
    Exchange,
    in_slots,
    is_routine,
    knock_or_make,
    plain_exchange,
)
from cardsim.games.trettien.view import PASS, SWAP_ALL, View

GROUP = 32  # lanes

# For each exchange, the numbers of the nine hands that are one more swap away.
_NEXT_HANDS = np.array([[HANDS.index(hand) for hand in HANDS if len(hand & kept) == 2] for kept in KEPT], np.uint64)


class Exchanges(State):
    # For each of the engine's lanes.
    chosen_move: Annotated[Shorts, LANES]
    chosen_value: Annotated[Bytes, LANES]
    needs_scoring: Annotated[Bytes, LANES]
    middle_feeds: Annotated[Flags, LANES]  # as the middle lies now. Only `choose_by_thumb` fills it in.

    # The engine's lanes that need scoring, in order. The group in hand is those from `start` up to `stop`.
    queue: Annotated[Bytes, LANES]
    queued: Long
    start: Long
    stop: Long

    # For each lane of the group. Past the end of a short group they hold rubbish, which does no harm.
    cards: Annotated[Bytes, SLOTS, GROUP]
    value: Annotated[Bytes, HAND_COUNT, GROUP]  # the first rows are those of the exchanges
    next_value: Annotated[Bytes, EXCHANGE_COUNT, GROUP]  # the most that one more swap could make of it
    score: Annotated[Doubles, EXCHANGE_COUNT, GROUP]
    best_score: Annotated[Doubles, GROUP]
    best_exchange: Annotated[Longs, GROUP]


EXCHANGES = layout_of(Exchanges)


@kernel
def start_choosing(seen: Seen, entrant: int, exchanges: Exchanges) -> None:
    """Queues an entrant's lanes. After a knock, and where `is_routine` holds, it chooses `plain_exchange` at once."""
    for lane in each_lane(LANES):
        view = View(seen, lane)
        exchanges.chosen_move[lane], exchanges.chosen_value[lane] = plain_exchange(view)
        is_own = seen.entrant[lane] == byte(entrant)
        exchanges.needs_scoring[lane] = is_own & (not view.knocked) & (not is_routine(view))

    queued = 0
    for own_lane in lanes_where(exchanges.needs_scoring, True):
        exchanges.queue[index(queued)] = own_lane
        queued += 1
    exchanges.queued = queued
    exchanges.stop = 0


@kernel
def list_next_group(seen: Seen, exchanges: Exchanges) -> bool:
    """Takes the next group off the queue, and values its exchanges. Returns False if the queue is empty."""
    exchanges.start = exchanges.stop
    exchanges.stop = min(exchanges.start + GROUP, exchanges.queued)
    if group_size(exchanges) == 0:
        return False
    gather_cards(exchanges, seen.hand, exchanges.cards[:3])
    gather_cards(exchanges, seen.middle, exchanges.cards[3:])

    house_rules = local_copy(seen.house_rules)
    for hand in range(not_unrolled(HAND_COUNT)):
        _value_hands(exchanges, hand, house_rules)
    for exchange in range(not_unrolled(EXCHANGE_COUNT)):
        _value_next_swaps(exchanges, exchange)
    return True


@kernel
def choose_highest(seen: Seen, exchanges: Exchanges, swaps_in_order: NDArray[np.uint64]) -> None:
    """Chooses the legal exchange with the highest score, in each lane of the group. Among equals it is the first."""
    may_pass = seen.house_rules.passing
    for lane in each_lane(GROUP):
        exchanges.best_score[lane] = exchanges.score[THE_PASS, lane] if may_pass else -np.inf
        exchanges.best_exchange[lane] = THE_PASS
    for exchange in swaps_in_order:
        for lane in each_lane(GROUP):
            is_better = exchanges.score[exchange, lane] > exchanges.best_score[lane]
            exchanges.best_exchange[lane] = pick(is_better, exchange, exchanges.best_exchange[lane])
            exchanges.best_score[lane] = max(exchanges.best_score[lane], exchanges.score[exchange, lane])

    for lane in range(group_size(exchanges)):
        best = index(exchanges.best_exchange[lane])
        # The slots are in order, so a single swap gives the first that it leaves, and takes the last that it keeps.
        given = exchanges.cards[LEFT_SLOTS[best, 0], lane]
        taken = exchanges.cards[KEPT_SLOTS[best, 2], lane]
        swap = pick_short(best == THE_SWAP_OF_ALL, SWAP_ALL, swap_of_cards(given, taken))
        exchanges.chosen_move[engine_lane(exchanges, lane)] = pick_short(best == THE_PASS, PASS, swap)
        exchanges.chosen_value[engine_lane(exchanges, lane)] = exchanges.value[best, lane]


@inline
def chosen_exchange(exchanges: Exchanges, lane: int) -> Exchange:
    """Returns what was chosen in one of the engine's lanes."""
    return Exchange(exchanges.chosen_move[lane], exchanges.chosen_value[lane])


@inline
def knock_or_make_chosen(
    seen: Seen, entrant: int, exchanges: Exchanges, grid: KnockGrid, cells: Address, swaps_first: bool
) -> None:
    """Fills in an entrant's moves. It knocks by a grid, and otherwise makes the chosen exchange."""
    for lane in each_lane(LANES):
        view = View(seen, lane)
        move = knock_or_make(view, chosen_exchange(exchanges, lane), knock_in_grid(view, grid, cells), swaps_first)
        set_own_move(seen, entrant, lane, move)


# For the code that scores a group


@inline
def group_size(exchanges: Exchanges) -> int:
    return exchanges.stop - exchanges.start


@inline
def engine_lane(exchanges: Exchanges, lane: int) -> int:
    """Returns the engine's lane that a lane of the group stands for."""
    return index(exchanges.queue[index(exchanges.start + lane)])


@inline
def gather_cards(exchanges: Exchanges, engine_rows: Bytes, group_rows: Bytes) -> None:
    """Copies three rows of cards from the engine's lanes to the group's."""
    for lane in range(group_size(exchanges)):
        source = engine_lane(exchanges, lane)
        for slot in range(3):
            group_rows[slot, index(lane)] = engine_rows[slot, source]


@inline
def _value_hands(exchanges: Exchanges, hand: int, house_rules: HouseRules) -> None:
    for lane in each_lane(GROUP):
        a, b, c = in_slots(exchanges.cards, HAND_SLOTS[hand], lane)
        exchanges.value[hand, lane] = hand_value(a, b, c, house_rules)


@kernel
def _value_next_swaps(exchanges: Exchanges, exchange: int) -> None:
    """Pasted into its caller, it would pass its hint for vectors on to the loop round it, and LLVM would warn."""
    for lane in each_lane(GROUP):
        best = byte(0)
        for swap in range(_NEXT_HANDS.shape[1]):
            best = max(best, exchanges.value[_NEXT_HANDS[exchange, swap], lane])
        exchanges.next_value[exchange, lane] = best
