"""The policy `holdout`, an opponent for a mixed table."""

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
from cardsim.games.trettien.policies.prospects import is_one_card_from_31


@inline
def holdout(seen: Seen, entrant: int) -> None:
    """The player who holds out for 31, and never knocks.

    It wants two cards that a third could bring to 31, and breaks up a better hand to get them. Apart from that,
    it picks the hand that is worth most. After a knock, in a round's last circuit, and after eight circuits,
    it just makes the best hand that it can.
    """
    exchanges: Exchanges = scratch_state(EXCHANGES)
    start_choosing(seen, entrant, exchanges)
    while list_next_group(seen, exchanges):
        for option in range(not_unrolled(OPTIONS)):
            _score(exchanges, option)
        choose_highest(seen, exchanges)
    knock_or_make_chosen(seen, entrant, exchanges, THIRTY_ONE)


@inline
def _score(exchanges: Exchanges, option: int) -> None:
    for lane in each_lane(GROUP):
        hand = in_slots(exchanges.cards, KEPT_SLOTS[option], lane)
        above_any_hand = pick_byte(is_one_card_from_31(hand), THIRTY_ONE, 0)
        exchanges.score[option, lane] = byte(exchanges.value[option, lane] + above_any_hand)


HOLDOUT = Builtin(Form(holdout, Calling.ONCE, cost=3), shares_name_with_bots=True)
