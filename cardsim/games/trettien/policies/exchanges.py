"""Lists the pass and the ten swaps of many positions at once, for the policies that score each of them.

A policy may have only a few of the engine's lanes. So its positions are gathered into small groups, and the loops run
over a group's own lanes. Those loops must not branch. Values are in half points. A policy goes about it like this:

    start_choosing(seen, entrant, exchanges)
    while list_next_group(seen, exchanges):
        ...  # fill in exchanges.score
        choose_highest(seen, exchanges)

After that, `chosen_exchange` has the answer for each of its lanes.
"""

from itertools import combinations
from typing import Annotated

import numpy as np

from cardsim.compiled.datatypes import Bytes, Doubles, Long, Longs, Shorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane, lanes_where
from cardsim.compiled.state import State, layout_of, local_copy
from cardsim.compiled.words import byte, index, not_unrolled, pick, pick_short
from cardsim.core.calls import set_own_move
from cardsim.games.thirty_one.engine.rules import hand_value
from cardsim.games.thirty_one.engine.state import LANES
from cardsim.games.thirty_one.engine.three_cards import Cards
from cardsim.games.trettien.engine.moves import PASS, SWAP_ALL, swap_of_cards
from cardsim.games.trettien.engine.rules import HouseRules
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.policies.knocking import Exchange, knock_or_make, plain_exchange
from cardsim.games.trettien.policies.routine import is_routine
from cardsim.games.trettien.view import View

GROUP = 32  # lanes
MADE = 2 * 24  # the least that three cards of one suit are worth

# The six cards in play have slots: 0 to 2 in the hand, and 3 to 5 in the middle.
SLOTS = 6
_HAND = {0, 1, 2}
_MIDDLE = {3, 4, 5}
_SINGLE_SWAPS = [(give, take) for give in sorted(_HAND) for take in sorted(_MIDDLE)]

# The options, each as the slots that it keeps: the pass, the swap of all three, and then the single swaps.
_KEPT = [_HAND, _MIDDLE, *(_HAND ^ set(swap) for swap in _SINGLE_SWAPS)]
OPTIONS = len(_KEPT)
THE_PASS = 0
THE_SWAP_OF_ALL = 1
KEPT_SLOTS = np.array([sorted(kept) for kept in _KEPT], np.uint64)
LEFT_SLOTS = np.array([sorted((_HAND | _MIDDLE) - kept) for kept in _KEPT], np.uint64)
# The slots that each option gives and takes. They mean nothing for the first two.
SWAPPED_SLOTS = np.array([(0, 0), (0, 0), *_SINGLE_SWAPS], np.uint64)

# `plain_exchange` breaks ties in this order: the pass, the swap that gives the lowest card and takes the highest,
# and last the swap of all three. Adding these fractions to whole scores does the same.
_SWAPS_BY_PREFERENCE = [(give, take) for give in sorted(_HAND) for take in sorted(_MIDDLE, reverse=True)]
_KEPT_BY_PREFERENCE = [_HAND, *(_HAND ^ set(swap) for swap in _SWAPS_BY_PREFERENCE), _MIDDLE]
TIE_BREAKS = np.array([-_KEPT_BY_PREFERENCE.index(kept) / OPTIONS for kept in _KEPT])

# Every hand that the six cards can make, with the options' own first.
_HANDS = _KEPT + [set(slots) for slots in combinations(range(SLOTS), 3) if set(slots) not in _KEPT]
_HAND_COUNT = len(_HANDS)
_HAND_SLOTS = np.array([sorted(hand) for hand in _HANDS], np.uint64)
# For each option, the numbers of the nine hands that are one more swap away.
_NEXT_HANDS = np.array([[_HANDS.index(hand) for hand in _HANDS if len(hand & kept) == 2] for kept in _KEPT], np.uint64)


class Exchanges(State):
    # For each of the engine's lanes.
    chosen_move: Annotated[Shorts, LANES]
    chosen_value: Annotated[Bytes, LANES]
    needs_scoring: Annotated[Bytes, LANES]

    # The engine's lanes that need scoring, in order. The group in hand is those from `start` up to `stop`.
    queue: Annotated[Bytes, LANES]
    queued: Long
    start: Long
    stop: Long

    # For each lane of the group. Past the end of a short group they hold rubbish, which does no harm.
    cards: Annotated[Bytes, SLOTS, GROUP]
    value: Annotated[Bytes, _HAND_COUNT, GROUP]  # the first rows are those of the options
    next_value: Annotated[Bytes, OPTIONS, GROUP]  # the most that one more swap could make of it
    score: Annotated[Doubles, OPTIONS, GROUP]
    best_score: Annotated[Doubles, GROUP]
    best_option: Annotated[Longs, GROUP]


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
    """Takes the next group off the queue, and values its options. Returns False if the queue is empty."""
    exchanges.start = exchanges.stop
    exchanges.stop = min(exchanges.start + GROUP, exchanges.queued)
    if group_size(exchanges) == 0:
        return False
    gather_cards(exchanges, seen.hand, exchanges.cards[:3])
    gather_cards(exchanges, seen.middle, exchanges.cards[3:])

    house_rules = local_copy(seen.house_rules)
    for hand in range(not_unrolled(_HAND_COUNT)):
        _value_hands(exchanges, hand, house_rules)
    for option in range(not_unrolled(OPTIONS)):
        _value_next_swaps(exchanges, option)
    return True


@kernel
def choose_highest(seen: Seen, exchanges: Exchanges) -> None:
    """Chooses the legal option with the highest score, in each lane of the group. Among equals it is the first."""
    may_pass = seen.house_rules.passing
    for lane in each_lane(GROUP):
        exchanges.best_score[lane] = exchanges.score[THE_PASS, lane] if may_pass else -np.inf
        exchanges.best_option[lane] = THE_PASS
    for option in range(THE_PASS + 1, not_unrolled(OPTIONS)):
        for lane in each_lane(GROUP):
            is_better = exchanges.score[option, lane] > exchanges.best_score[lane]
            exchanges.best_option[lane] = pick(is_better, option, exchanges.best_option[lane])
            exchanges.best_score[lane] = max(exchanges.best_score[lane], exchanges.score[option, lane])

    for lane in range(group_size(exchanges)):
        best = index(exchanges.best_option[lane])
        given = exchanges.cards[SWAPPED_SLOTS[best, 0], lane]
        taken = exchanges.cards[SWAPPED_SLOTS[best, 1], lane]
        swap = pick_short(best == THE_SWAP_OF_ALL, SWAP_ALL, swap_of_cards(given, taken))
        exchanges.chosen_move[engine_lane(exchanges, lane)] = pick_short(best == THE_PASS, PASS, swap)
        exchanges.chosen_value[engine_lane(exchanges, lane)] = exchanges.value[best, lane]


@inline
def chosen_exchange(exchanges: Exchanges, lane: int) -> Exchange:
    """Returns what was chosen in one of the engine's lanes."""
    return Exchange(exchanges.chosen_move[lane], exchanges.chosen_value[lane])


@inline
def knock_or_make_chosen(seen: Seen, entrant: int, exchanges: Exchanges, knock: int) -> None:
    """Fills in an entrant's moves. It knocks with `knock` or more, and otherwise makes the chosen exchange."""
    for lane in each_lane(LANES):
        move = knock_or_make(View(seen, lane), chosen_exchange(exchanges, lane), knock, False)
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
def in_slots(rows: Bytes, slots: Longs, lane: int) -> Cards:
    """Returns what a lane holds in three slots, such as `KEPT_SLOTS[option]`."""
    return rows[slots[0], lane], rows[slots[1], lane], rows[slots[2], lane]


@inline
def _value_hands(exchanges: Exchanges, hand: int, house_rules: HouseRules) -> None:
    for lane in each_lane(GROUP):
        a, b, c = in_slots(exchanges.cards, _HAND_SLOTS[hand], lane)
        exchanges.value[hand, lane] = hand_value(a, b, c, house_rules)


@inline
def _value_next_swaps(exchanges: Exchanges, option: int) -> None:
    for lane in each_lane(GROUP):
        best = byte(0)
        for swap in range(_NEXT_HANDS.shape[1]):
            best = max(best, exchanges.value[_NEXT_HANDS[option, swap], lane])
        exchanges.next_value[option, lane] = best
