"""Works out the facts that the expert's features are drawn from, for a strip. Values are in half points."""

from typing import Annotated

import numpy as np

from cardsim.compiled.datatypes import Byte, Bytes, Flags, Longs, Shorts
from cardsim.compiled.features import bucket
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import LANE, layout_of, local_copy
from cardsim.compiled.words import byte, count_byte_bits, index, not_unrolled, pick_byte
from cardsim.core.cards import RANK_COUNT, SIX
from cardsim.games.thirty_one.engine.rules import card_value, hand_value, rank_of, same_suit, value_of_known
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS, offset_of
from cardsim.games.thirty_one.engine.three_cards import Cards, cards_in, face_down, holds, pick_cards, put_cards
from cardsim.games.thirty_one.survey import (
    ACE_PIPS,
    SharedSurvey,
    for_suit_of,
    gather_shared_facts,
    survey_shared_facts,
)
from cardsim.games.thirty_one.tactics import TEN_POINTS
from cardsim.games.trettien.engine.moves import KIND_SWAP, NO_MOVE, card_taken, kind_of
from cardsim.games.trettien.engine.rules import HouseRules
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.tactics import HAND_COUNT, HAND_SLOTS, HANDS, KEPT, KEPT_SLOTS, LEFT_SLOTS, SLOTS, in_slots
from cardsim.games.trettien.view import UNKNOWN, View, pips, suit
from cardsim.learning.scoring import STRIP, Workspace

LOWEST_PIPS = 6
# The middle that a move leaves matters for so many of the next players.
WATCHED_OPPONENTS = 3

# How much a card may tempt an opponent. In the suit that they collect it is WANTED for an 8 or less, and one more
# for each point above that.
PASSED_OVER = 0
OTHER_LOW_CARD = 1
OTHER_HIGH_CARD = 2
WANTED = 3
TEMPTATIONS = WANTED + 4

# For each exchange: the middle that it leaves, and the hands that each card of that could make in one more swap.
_MIDDLES = np.array([HANDS.index(set(left)) for left in LEFT_SLOTS], np.uint64)
_NEXT_HANDS = np.array(
    [
        [[HANDS.index(kept ^ {give, take}) for give in kept] for take in left]
        for kept, left in zip(KEPT, LEFT_SLOTS, strict=True)
    ],
    np.uint64,
)


class Survey(SharedSurvey):
    passes: Annotated[Bytes, LANE]
    can_pass: Annotated[Flags, LANE]
    cards: Annotated[Bytes, SLOTS, LANE]
    public_cards: Annotated[Bytes, SLOTS, LANE]  # the same, with UNKNOWN for those that the others have not seen
    value: Annotated[Bytes, HAND_COUNT, LANE]  # the first rows are those of the exchanges

    # For each opponent.
    last_move: Annotated[Shorts, MAX_PLAYERS, LANE]
    left_behind: Annotated[Bytes, MAX_PLAYERS, 3, LANE]
    collected_suit: Annotated[Bytes, MAX_PLAYERS, LANE]  # it means nothing while none of their cards is known

    # For each watched opponent, and the card in each slot.
    their_next_value: Annotated[Bytes, WATCHED_OPPONENTS + 1, SLOTS, LANE]  # of their known cards, if they may take it
    temptation: Annotated[Bytes, WATCHED_OPPONENTS + 1, SLOTS, LANE]


SURVEY = layout_of(Survey)


@kernel
def survey_strip(seen: Seen, workspace: Workspace, survey: Survey) -> None:
    for lane in range(workspace.strip_size):
        _gather(View(seen, index(workspace.engine_lanes[index(lane)])), survey, index(lane))
    survey_shared_facts(survey, seen.players, seen.house_rules, UNKNOWN)
    _survey_hands(survey, local_copy(seen.house_rules))
    for opponent in range(1, seen.players):
        _survey_opponent(survey, index(opponent))
        if opponent <= WATCHED_OPPONENTS:
            _survey_threats(survey, index(opponent), local_copy(seen.house_rules))


@inline
def _gather(view: View, survey: Survey, lane: int) -> None:
    seen = view._seen
    gather_shared_facts(view, survey, lane)
    survey.passes[lane] = view.passes
    survey.can_pass[lane] = view.can_pass
    survey.cards[3, lane], survey.cards[4, lane], survey.cards[5, lane] = view.middle
    for opponent in range(1, view.players):
        offset = offset_of(seen, opponent)
        survey.last_move[index(opponent), lane] = seen.last_move[offset, view._lane]
        put_cards(survey.left_behind[index(opponent)], lane, cards_in(seen.left_behind[offset], view._lane))


@inline
def _survey_hands(survey: Survey, house_rules: HouseRules) -> None:
    for lane in each_lane(STRIP):
        for slot in range(3):
            card = survey.hand[slot, lane]
            survey.cards[slot, lane] = card
            survey.public_cards[slot, lane] = pick_byte(holds(cards_in(survey.known[0], lane), card), card, UNKNOWN)
            survey.public_cards[3 + slot, lane] = survey.cards[3 + slot, lane]
    for hand in range(not_unrolled(HAND_COUNT)):
        for lane in each_lane(STRIP):
            a, b, c = in_slots(survey.cards, HAND_SLOTS[index(hand)], lane)
            survey.value[index(hand), lane] = hand_value(a, b, c, house_rules)


# The opponents


@inline
def _survey_opponent(survey: Survey, opponent: int) -> None:
    for lane in each_lane(STRIP):
        last_move = survey.last_move[opponent, lane]
        left_behind = cards_in(survey.left_behind[opponent], lane)
        put_cards(survey.left_behind[opponent], lane, pick_cards(last_move == NO_MOVE, face_down(UNKNOWN), left_behind))
        survey.collected_suit[opponent, lane] = _collected_suit(cards_in(survey.known[opponent], lane), last_move)


@inline
def _collected_suit(known: Cards, last_move: int) -> Byte:
    """Guesses the suit that a player collects: that of the card just taken, or else of their known cards."""
    low, mid, high = known
    known_card = pick_byte((low != UNKNOWN) & same_suit(low, mid), mid, high)
    return byte(suit(pick_byte(kind_of(last_move) == KIND_SWAP, card_taken(last_move), known_card)))


@inline
def collects(survey: Survey, opponent: int, card: Byte, lane: int) -> bool:
    """Tells whether an opponent seems to collect a card's suit."""
    return (survey.known_count[opponent, lane] > 0) & same_suit(card, survey.collected_suit[opponent, lane])


@inline
def _survey_threats(survey: Survey, opponent: int, house_rules: HouseRules) -> None:
    for slot in range(not_unrolled(SLOTS)):
        for lane in each_lane(STRIP):
            card = survey.cards[index(slot), lane]
            with_card = _known_value_with(card, cards_in(survey.known[opponent], lane), house_rules)
            survey.their_next_value[opponent, index(slot), lane] = max(with_card, survey.known_value[opponent, lane])
            survey.temptation[opponent, index(slot), lane] = _temptation(survey, opponent, card, lane)


@inline
def _known_value_with(card: Byte, known: Cards, rules: HouseRules) -> Byte:
    """Returns the most that a player's known cards are worth once they take a card. They give a secret one if any."""
    low, mid, high = known
    giving_lowest = value_of_known((card, mid, high), UNKNOWN, rules)
    giving_another = max(hand_value(card, low, high, rules), hand_value(card, low, mid, rules))
    return max(giving_lowest, pick_byte(low != UNKNOWN, giving_another, 0))


@inline
def _temptation(survey: Survey, opponent: int, card: Byte, lane: int) -> Byte:
    as_wanted_card = WANTED + bucket(pips(card), 8, 11)
    as_other_card = pick_byte(card_value(card) >= TEN_POINTS, OTHER_HIGH_CARD, OTHER_LOW_CARD)
    temptation = pick_byte(collects(survey, opponent, card, lane), as_wanted_card, as_other_card)
    return pick_byte(holds(cards_in(survey.left_behind[opponent], lane), card), PASSED_OVER, temptation)


# What an exchange leaves, in one lane


@inline
def hand_after(survey: Survey, exchange: int, lane: int) -> Cards:
    return in_slots(survey.cards, KEPT_SLOTS[exchange], lane)


@inline
def middle_after(survey: Survey, exchange: int, lane: int) -> Cards:
    return in_slots(survey.cards, LEFT_SLOTS[exchange], lane)


@inline
def middle_value_after(survey: Survey, exchange: int, lane: int) -> Byte:
    return survey.value[_MIDDLES[exchange], lane]


@inline
def next_values(survey: Survey, exchange: int, lane: int) -> Cards:
    """Returns the most that each card of the new middle would make of the new hand."""
    hands = _NEXT_HANDS[exchange]
    return (
        highest_in(survey.value, hands[0], lane),
        highest_in(survey.value, hands[1], lane),
        highest_in(survey.value, hands[2], lane),
    )


@inline
def highest_in(rows: Bytes, slots: Longs, lane: int) -> Byte:
    a, b, c = in_slots(rows, slots, lane)
    return max(a, max(b, c))


@inline
def twin_in(hand: Cards) -> Byte:
    """Returns a card that shares its rank with another, or UNKNOWN."""
    a, b, c = hand
    is_a_twin = (rank_of(a) == rank_of(b)) | (rank_of(a) == rank_of(c))
    return pick_byte(is_a_twin, a, pick_byte(rank_of(b) == rank_of(c), b, UNKNOWN))


# The unseen cards that are like a card


@inline
def unseen_of_rank(survey: Survey, card: Byte, lane: int) -> Byte:
    suits = byte(0)
    for rank in range(SIX, RANK_COUNT):
        suits = pick_byte(rank_of(card) == byte(rank), survey.unseen_suits[rank, lane], suits)
    return count_byte_bits(suits)


@inline
def unseen_in_suit(survey: Survey, card: Byte, least_pips: Byte, lane: int) -> Byte:
    """Counts only those with so many pips or more."""
    cards = byte(0)
    for each in range(LOWEST_PIPS, ACE_PIPS + 1):
        cards = max(cards, pick_byte(byte(each) >= least_pips, for_suit_of(card, survey.unseen_from[each], lane), 0))
    return cards


@inline
def unseen_ace_and_tens(survey: Survey, card: Byte, lane: int) -> tuple[Byte, Byte]:
    """Counts those of the card's suit. The tens are all cards that count ten."""
    aces = for_suit_of(card, survey.unseen_from[ACE_PIPS], lane)
    return aces, byte(for_suit_of(card, survey.unseen_from[10], lane) - aces)
