"""The policy `collector`, an opponent for a mixed table."""

from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import scratch_state
from cardsim.compiled.words import byte, not_unrolled, pick_byte
from cardsim.core.builtin import Builtin, Form
from cardsim.core.policy import Calling
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.policies.exchanges import (
    EXCHANGES,
    GROUP,
    KEPT_SLOTS,
    OPTIONS,
    Exchanges,
    choose_highest,
    in_slots,
    knock_or_make_chosen,
    list_next_group,
    start_choosing,
)
from cardsim.games.trettien.policies.prospects import has_twins

_GOOD_ENOUGH = 2 * 29  # half points


@inline
def collector(seen: Seen, entrant: int) -> None:
    """The player who collects three of a kind.

    It prefers two cards of one rank to any hand under 29, and knocks with 29 or more. Where three of a kind counts
    for nothing, it does not collect. After a knock, in a round's last circuit, and after eight circuits,
    it just makes the best hand that it can.
    """
    exchanges: Exchanges = scratch_state(EXCHANGES)
    collects = seen.house_rules.triple_value > 0
    start_choosing(seen, entrant, exchanges)
    while list_next_group(seen, exchanges):
        for option in range(not_unrolled(OPTIONS)):
            _score(exchanges, option, collects)
        choose_highest(seen, exchanges)
    knock_or_make_chosen(seen, entrant, exchanges, _GOOD_ENOUGH)


@inline
def _score(exchanges: Exchanges, option: int, collects: bool) -> None:
    for lane in each_lane(GROUP):
        value = exchanges.value[option, lane]
        has_pair = has_twins(in_slots(exchanges.cards, KEPT_SLOTS[option], lane))
        is_wanted = (value >= _GOOD_ENOUGH) | (collects & has_pair)
        above_any_other_hand = pick_byte(is_wanted, THIRTY_ONE, 0)
        exchanges.score[option, lane] = byte(value + above_any_other_hand)


COLLECTOR = Builtin(Form(collector, Calling.ONCE, cost=3), shares_name_with_bots=True)
