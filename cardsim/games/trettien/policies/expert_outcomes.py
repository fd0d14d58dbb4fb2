"""Works out the hand and the middle that each exchange would leave, for all exchanges at once.

The six cards in play have slots: 0 to 2 in the hand, and 3 to 5 in the middle. An exchange is known by its number: 0 is
the pass, then come the nine single swaps, and last the swap of all three. Each exchange has a column, and the loops
treat the columns as lanes. Values are in half points.
"""

from typing import Annotated

import numpy as np

from cardsim.compiled.datatypes import Byte, Bytes, Flags
from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import State, local_copy
from cardsim.compiled.words import count_bits, index, pick, pick_byte, wide
from cardsim.games.thirty_one.engine.rules import hand_value, rank_of, same_suit
from cardsim.games.thirty_one.engine.three_cards import Cards, cards_in, put_cards
from cardsim.games.thirty_one.policies.card_sets import (
    ACES,
    TEN_POINTERS,
    cards_of_same_rank,
    cards_of_suit,
    cards_worth_at_least,
)
from cardsim.games.trettien.engine.rules import HouseRules
from cardsim.games.trettien.policies.prospects import ACE_POINTS, TEN_POINTS, best_pair_value, lacks_for_31
from cardsim.games.trettien.view import UNKNOWN, View, suit

SLOTS = 6
_HAND = {0, 1, 2}
_MIDDLE = {3, 4, 5}
_KEPT = [_HAND, *(_HAND ^ {give, take} for give in sorted(_HAND) for take in sorted(_MIDDLE)), _MIDDLE]

EXCHANGES = len(_KEPT)
THE_PASS = _KEPT.index(_HAND)
THE_SWAP_OF_ALL = _KEPT.index(_MIDDLE)
COLUMNS = 16  # enough to fill a small vector. Those after the last exchange repeat the pass.

# Three rows each, with a column for each exchange. The slots in a column are in order.
_KEPT_BY_COLUMN = _KEPT + [_HAND] * (COLUMNS - EXCHANGES)
KEPT_SLOTS = np.array([sorted(kept) for kept in _KEPT_BY_COLUMN], np.uint8).T.copy()
LEFT_SLOTS = np.array([sorted((_HAND | _MIDDLE) - kept) for kept in _KEPT_BY_COLUMN], np.uint8).T.copy()


class Outcomes(State):
    hand: Annotated[Bytes, 3, COLUMNS]
    middle: Annotated[Bytes, 3, COLUMNS]
    value: Annotated[Bytes, COLUMNS]
    middle_value: Annotated[Bytes, COLUMNS]

    # The hand's prospects. They are filled in only while nobody has knocked.
    next_value: Annotated[Bytes, 3, COLUMNS]  # the most that each card of the middle would make of the hand
    pair_value: Annotated[Bytes, COLUMNS]  # of the best two cards that share a suit, or 0
    suited_card: Annotated[Bytes, COLUMNS]  # one of those two
    twin: Annotated[Bytes, COLUMNS]  # a card that shares its rank with another, or UNKNOWN
    lacks_ten: Annotated[Flags, COLUMNS]  # for 31
    lacks_ace: Annotated[Flags, COLUMNS]

    # The unseen cards that would give the hand 31, a better suit, or three of a kind.
    outs: Annotated[Bytes, COLUMNS]
    improving_cards: Annotated[Bytes, COLUMNS]
    unseen_twins: Annotated[Bytes, COLUMNS]


@inline
def list_outcomes(view: View, unseen: int, outcomes: Outcomes) -> None:
    """`unseen` is the set of the cards that the mover has not seen."""
    house_rules = local_copy(view._seen.house_rules)
    own_cards = cards_in(view._seen.hand, view._lane)
    open_cards = cards_in(view._seen.middle, view._lane)
    for column in each_lane(COLUMNS):
        hand = _cards_at(cards_in(KEPT_SLOTS, column), own_cards, open_cards)
        middle = _cards_at(cards_in(LEFT_SLOTS, column), own_cards, open_cards)
        put_cards(outcomes.hand, column, hand)
        put_cards(outcomes.middle, column, middle)
        outcomes.value[column] = hand_value(*hand, house_rules)
        outcomes.middle_value[column] = hand_value(*middle, house_rules)

    if not view.knocked:
        _list_prospects(outcomes, house_rules)
        for exchange in range(EXCHANGES):
            _count_helpful_cards(outcomes, index(exchange), unseen)


@inline
def _cards_at(slots: Cards, hand: Cards, middle: Cards) -> Cards:
    return _card_at(slots[0], hand, middle), _card_at(slots[1], hand, middle), _card_at(slots[2], hand, middle)


@inline
def _card_at(slot: Byte, hand: Cards, middle: Cards) -> Byte:
    from_hand = pick_byte(slot == 0, hand[0], pick_byte(slot == 1, hand[1], hand[2]))
    from_middle = pick_byte(slot == 3, middle[0], pick_byte(slot == 4, middle[1], middle[2]))
    return pick_byte(slot < 3, from_hand, from_middle)


@inline
def _list_prospects(outcomes: Outcomes, house_rules: HouseRules) -> None:
    for column in each_lane(COLUMNS):
        hand = cards_in(outcomes.hand, column)
        for place in range(3):
            outcomes.next_value[place, column] = _value_with(outcomes.middle[place, column], hand, house_rules)

    for column in each_lane(COLUMNS):
        hand = cards_in(outcomes.hand, column)
        a, b, c = hand
        outcomes.pair_value[column] = best_pair_value(hand)
        outcomes.suited_card[column] = pick_byte(same_suit(a, b), a, c)
        is_a_twin = (rank_of(a) == rank_of(b)) | (rank_of(a) == rank_of(c))
        outcomes.twin[column] = pick_byte(is_a_twin, a, pick_byte(rank_of(b) == rank_of(c), b, UNKNOWN))
        outcomes.lacks_ten[column] = lacks_for_31(hand, TEN_POINTS)
        outcomes.lacks_ace[column] = lacks_for_31(hand, ACE_POINTS)


@inline
def _value_with(card: Byte, hand: Cards, rules: HouseRules) -> Byte:
    """Returns the most that a hand is worth after one of its cards is given for another."""
    a, b, c = hand
    return max(max(hand_value(card, b, c, rules), hand_value(card, c, a, rules)), hand_value(card, a, b, rules))


@inline
def _count_helpful_cards(outcomes: Outcomes, exchange: int, unseen: int) -> None:
    pair_points = wide(outcomes.pair_value[exchange]) >> 1
    points = wide(outcomes.value[exchange]) >> 1
    of_the_pairs_suit = pick(pair_points > 0, unseen & cards_of_suit(suit(outcomes.suited_card[exchange])), 0)
    making_31 = pick(outcomes.lacks_ten[exchange], TEN_POINTERS, 0) | pick(outcomes.lacks_ace[exchange], ACES, 0)
    high_enough = cards_worth_at_least(max(points - pair_points + 1, 2))
    outcomes.outs[exchange] = count_bits(of_the_pairs_suit & making_31)
    outcomes.improving_cards[exchange] = count_bits(of_the_pairs_suit & high_enough)
    outcomes.unseen_twins[exchange] = count_bits(unseen & cards_of_same_rank(wide(outcomes.twin[exchange])))
