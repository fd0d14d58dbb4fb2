"""Works out, once per turn, the facts that the expert's features are drawn from. Values are in half points.

Each exchange has a column, and the loops treat the columns as lanes.
"""

from typing import Annotated

import numpy as np

from cardsim.compiled.datatypes import Byte, Bytes, Flags, Long, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import State, layout_of, local_copy
from cardsim.compiled.words import byte, count_bits, index, pick, pick_byte, wide
from cardsim.games.thirty_one.engine.rules import card_value, hand_value, rank_of, same_suit, value_of_known
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS
from cardsim.games.thirty_one.engine.three_cards import Cards, as_bytes, cards_in, holds, put_cards
from cardsim.games.thirty_one.tactics import (
    ACE_POINTS,
    ACES,
    HAS_HAD_LAST_TURN,
    TEN_POINTERS,
    TEN_POINTS,
    best_pair_value,
    cards_of_same_rank,
    cards_of_suit,
    cards_worth_at_least,
    lacks_for_31,
    role_of,
)
from cardsim.games.trettien.engine.moves import KIND_SWAP, card_taken, kind_of
from cardsim.games.trettien.engine.rules import HouseRules
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.tactics import EXCHANGE_COUNT, KEPT_SLOTS, LEFT_SLOTS, THE_PASS
from cardsim.games.trettien.view import UNKNOWN, View, pips, suit
from cardsim.learning.network import bucket

COLUMNS = 16  # enough to fill a small vector. Those after the last exchange repeat the pass.
_EXCHANGE_BY_COLUMN = [*range(EXCHANGE_COUNT), *[THE_PASS] * (COLUMNS - EXCHANGE_COUNT)]
_KEPT_BY_COLUMN = np.ascontiguousarray(KEPT_SLOTS[_EXCHANGE_BY_COLUMN].T, np.uint8)
_LEFT_BY_COLUMN = np.ascontiguousarray(LEFT_SLOTS[_EXCHANGE_BY_COLUMN].T, np.uint8)

# The middle that a move leaves matters for so many of the next players.
WATCHED_OPPONENTS = 3

# How much a card may tempt an opponent. In the suit that they collect it is WANTED for an 8 or less, and one more
# for each point above that.
PASSED_OVER = 0
OTHER_LOW_CARD = 1
OTHER_HIGH_CARD = 2
WANTED = 3
TEMPTATIONS = WANTED + 4
_NO_SUIT = 4


class Outcomes(State):
    """The hand and the middle that each exchange would leave."""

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


class Survey(State):
    outcomes: Outcomes
    unseen: Long  # a set of cards

    # For each opponent.
    role: Annotated[Longs, MAX_PLAYERS]
    known_count: Annotated[Longs, MAX_PLAYERS]
    known_value: Annotated[Longs, MAX_PLAYERS]
    collected_suit: Annotated[Longs, MAX_PLAYERS]

    # For each watched opponent, and the middle that each exchange would leave.
    their_next_value: Annotated[Bytes, WATCHED_OPPONENTS + 1, COLUMNS]  # of their known cards, if they may take one
    temptation: Annotated[Bytes, WATCHED_OPPONENTS + 1, COLUMNS]  # that of the most tempting card
    new_cards: Annotated[Bytes, WATCHED_OPPONENTS + 1, COLUMNS]  # that they have not passed over


SURVEY = layout_of(Survey)


@kernel
def survey_position(seen: Seen, lane: int, survey: Survey) -> None:
    view = View(seen, lane)
    survey.unseen = view._unseen
    _list_outcomes(view, survey.unseen, survey.outcomes)
    for opponent in range(1, view.players):
        _survey_opponent(view, survey, opponent)
        if is_watched(survey, opponent):
            _survey_threat(view, survey, opponent)


@inline
def is_watched(survey: Survey, opponent: int) -> bool:
    """Tells whether an opponent moves soon enough for the middle to matter."""
    return opponent <= WATCHED_OPPONENTS and survey.role[index(opponent)] < HAS_HAD_LAST_TURN


# The outcomes


@inline
def _list_outcomes(view: View, unseen: int, outcomes: Outcomes) -> None:
    """`unseen` is the set of the cards that the mover has not seen."""
    house_rules = local_copy(view._seen.house_rules)
    own_cards = cards_in(view._seen.hand, view._lane)
    open_cards = cards_in(view._seen.middle, view._lane)
    for column in each_lane(COLUMNS):
        hand = _cards_at(cards_in(_KEPT_BY_COLUMN, column), own_cards, open_cards)
        middle = _cards_at(cards_in(_LEFT_BY_COLUMN, column), own_cards, open_cards)
        put_cards(outcomes.hand, column, hand)
        put_cards(outcomes.middle, column, middle)
        outcomes.value[column] = hand_value(*hand, house_rules)
        outcomes.middle_value[column] = hand_value(*middle, house_rules)

    if not view.knocked:
        _list_prospects(outcomes, house_rules)
        for exchange in range(EXCHANGE_COUNT):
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


# The opponents


@inline
def _survey_opponent(view: View, survey: Survey, opponent: int) -> None:
    known = view.known(opponent)
    low, mid, high = known
    row = index(opponent)
    survey.role[row] = role_of(view, opponent)
    survey.known_count[row] = (low != UNKNOWN) + (mid != UNKNOWN) + (high != UNKNOWN)
    survey.known_value[row] = view._half_points_of_known(low, mid, high)
    survey.collected_suit[row] = _collected_suit(known, view.last_move(opponent))


@inline
def _collected_suit(known: Cards, last_move: int) -> int:
    """Guesses the suit that a player collects: that of the card just taken, or else of their known cards."""
    low, mid, high = known
    known_card = pick((low != UNKNOWN) & (suit(low) == suit(mid)), mid, high)
    return suit(pick(kind_of(last_move) == KIND_SWAP, card_taken(last_move), known_card))


@inline
def _survey_threat(view: View, survey: Survey, opponent: int) -> None:
    house_rules = local_copy(view._seen.house_rules)
    row = index(opponent)
    known = as_bytes(view.known(opponent))
    known_value = byte(survey.known_value[row])
    wanted_suit = pick_byte(survey.known_count[row] > 0, survey.collected_suit[row], _NO_SUIT)
    passed_over = as_bytes(view.left_behind(opponent))
    for column in each_lane(COLUMNS):
        their_next_value = known_value
        temptation = byte(PASSED_OVER)
        new_cards = byte(0)
        for place in range(3):
            card = survey.outcomes.middle[place, column]
            their_next_value = max(their_next_value, _known_value_with(card, known, house_rules))
            temptation = max(temptation, _temptation(card, wanted_suit, passed_over))
            new_cards = byte(new_cards + (not holds(passed_over, card)))
        survey.their_next_value[row, column] = their_next_value
        survey.temptation[row, column] = temptation
        survey.new_cards[row, column] = new_cards


@inline
def _known_value_with(card: Byte, known: Cards, rules: HouseRules) -> Byte:
    """Returns the most that a player's known cards are worth once they take a card. They give a secret one if any."""
    low, mid, high = known
    giving_lowest = value_of_known((card, mid, high), UNKNOWN, rules)
    giving_another = max(hand_value(card, low, high, rules), hand_value(card, low, mid, rules))
    return max(giving_lowest, pick_byte(low != UNKNOWN, giving_another, 0))


@inline
def _temptation(card: Byte, wanted_suit: Byte, passed_over: Cards) -> Byte:
    as_wanted_card = WANTED + bucket(pips(card), 8, 11)
    as_other_card = pick_byte(card_value(card) >= TEN_POINTS, OTHER_HIGH_CARD, OTHER_LOW_CARD)
    temptation = pick_byte(byte(suit(card)) == wanted_suit, as_wanted_card, as_other_card)
    return pick_byte(holds(passed_over, card), PASSED_OVER, temptation)
