"""How much each card in play would help the next three players, if it lay in the middle. `thumb` minds that.

Each player whom a card helps counts 1, or 3 if it could give them 31. Those after the next count three quarters
of that, and a lone opponent counts three times.
"""

from typing import Annotated

from cardsim.compiled.datatypes import Byte, Bytes
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import State, layout_of, local_copy, scratch_state
from cardsim.compiled.words import byte, not_unrolled, pick_byte
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE, hand_value, same_suit
from cardsim.games.thirty_one.engine.state import position_of
from cardsim.games.thirty_one.engine.three_cards import Cards, cards_in, holds, in_order
from cardsim.games.trettien.engine.rules import UNKNOWN, HouseRules
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.policies.exchanges import GROUP, MADE, SLOTS, Exchanges, gather_cards
from cardsim.games.trettien.policies.prospects import are_both_high

# Feeding is counted in quarters, so that it fits a byte.
QUARTERS = 4
_WATCHED_OPPONENTS = 3


class Opponent(State):
    """What has been seen of one opponent, in each lane of a group."""

    known: Annotated[Bytes, 3, GROUP]
    passed_over: Annotated[Bytes, 3, GROUP]  # the middle that they left. It means nothing unless a card is known.


OPPONENT = layout_of(Opponent)


@inline
def gather_opponent(seen: Seen, exchanges: Exchanges, opponent: int, gathered: Opponent) -> None:
    position = position_of(seen, opponent)
    gather_cards(exchanges, seen.known[position], gathered.known)
    gather_cards(exchanges, seen.left_behind[position], gathered.passed_over)


@kernel
def weigh_feeding(seen: Seen, exchanges: Exchanges, feeding: Bytes) -> None:
    """Fills in `feeding`, which has a row for each slot and a column for each lane of the group."""
    house_rules = local_copy(seen.house_rules)
    gathered: Opponent = scratch_state(OPPONENT)
    for slot in range(SLOTS):
        for lane in each_lane(GROUP):
            feeding[slot, lane] = 0
    for opponent in range(1, min(seen.players, _WATCHED_OPPONENTS + 1)):
        gather_opponent(seen, exchanges, opponent, gathered)
        weight = pick_byte(seen.players == 2, 3 * QUARTERS, pick_byte(opponent == 1, QUARTERS, 3))
        for slot in range(not_unrolled(SLOTS)):
            _add_feeding(feeding[slot], exchanges.cards[slot], gathered, weight, house_rules)


@inline
def _add_feeding(feeding: Bytes, cards: Bytes, opponent: Opponent, weight: Byte, rules: HouseRules) -> None:
    for lane in each_lane(GROUP):
        is_new = not holds(cards_in(opponent.passed_over, lane), cards[lane])
        amount = _feeding(in_order(cards_in(opponent.known, lane)), cards[lane], weight, rules)
        feeding[lane] = byte(feeding[lane] + pick_byte(is_new, amount, 0))


@inline
def _feeding(known: Cards, card: Byte, weight: Byte, rules: HouseRules) -> Byte:
    """Returns how much a card helps a player. Their known cards must be in order."""
    low, mid, high = known
    knows_one = high != UNKNOWN
    knows_two = mid != UNKNOWN
    knows_three = low != UNKNOWN

    # Two cards are never worth as much as a made hand, so they can count as nothing.
    their_value = pick_byte(knows_three, hand_value(low, mid, high, rules), 0)
    keeping_low = max(hand_value(low, mid, card, rules), hand_value(low, high, card, rules))
    with_card = max(hand_value(mid, high, card, rules), pick_byte(knows_three, keeping_low, 0))
    lifts_them = (with_card >= MADE) & (with_card > their_value)

    helps = pick_byte(knows_two, lifts_them, knows_one & same_suit(card, high))
    could_give_31 = pick_byte(knows_two, with_card >= THIRTY_ONE, are_both_high(card, high))
    return pick_byte(helps, pick_byte(could_give_31, 3 * weight, weight), 0)
