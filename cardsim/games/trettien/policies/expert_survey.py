"""Works out, once per turn, the facts that the expert's features are drawn from.

The six cards in play have slots: 0 to 2 in the hand, and 3 to 5 in the middle. A set of slots has a bit for each.
Values are in half points.
"""

from typing import Annotated

from cardsim.compiled.bits import lowest_bit, without_lowest_bit
from cardsim.compiled.datatypes import Long, Longs
from cardsim.compiled.jit import inline
from cardsim.compiled.state import State, layout_of
from cardsim.compiled.words import index, pick, wide
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS
from cardsim.games.thirty_one.engine.three_cards import Cards, holds
from cardsim.games.thirty_one.policies.shared_features import role_of
from cardsim.games.trettien.engine.moves import KIND_SWAP, card_taken, kind_of
from cardsim.games.trettien.view import UNKNOWN, View, pips, suit
from cardsim.learning.features import bucket

SLOTS = 6
HAND = 0b000111
MIDDLE = 0b111000
Slots = tuple[int, int, int]

# The middle that a move leaves matters for so many of the next players.
WATCHED_OPPONENTS = 3

# How much a card may tempt an opponent. In the suit that they collect it is WANTED for an 8 or less, and one more
# for each point above that.
PASSED_OVER = 0
OTHER_LOW_CARD = 1
OTHER_HIGH_CARD = 2
WANTED = 3
TEMPTATIONS = WANTED + 4


class Survey(State):
    cards: Annotated[Longs, SLOTS]
    value_of_slots: Annotated[Longs, 1 << SLOTS]  # for each set of three slots
    ace_slots: Long
    ten_point_slots: Long
    public_slots: Long  # of the cards that everyone has seen
    unseen: Long  # a set of cards

    # For each opponent.
    role: Annotated[Longs, MAX_PLAYERS]
    known_count: Annotated[Longs, MAX_PLAYERS]
    known_value: Annotated[Longs, MAX_PLAYERS]
    collected_suit: Annotated[Longs, MAX_PLAYERS]

    # For each watched opponent, and each slot.
    value_with_card: Annotated[Longs, WATCHED_OPPONENTS + 1, SLOTS]  # of their known cards, if they may take it
    temptation: Annotated[Longs, WATCHED_OPPONENTS + 1, SLOTS]


SURVEY = layout_of(Survey)


@inline
def survey_position(view: View, survey: Survey) -> None:
    survey.unseen = view._unseen
    _survey_cards(view, survey)
    for opponent in range(1, view.players):
        _survey_opponent(view, survey, opponent)


@inline
def _survey_cards(view: View, survey: Survey) -> None:
    cards = survey.cards
    for slot in range(3):
        cards[slot] = view.hand[slot]
        cards[3 + slot] = view.middle[slot]

    own_known_cards = view.known(0)
    survey.ace_slots = 0
    survey.ten_point_slots = 0
    survey.public_slots = MIDDLE
    for slot in range(SLOTS):
        survey.ace_slots |= (pips(cards[slot]) == 11) << slot
        survey.ten_point_slots |= (pips(cards[slot]) == 10) << slot
        survey.public_slots |= holds(own_known_cards, cards[slot]) << slot

    for i in range(SLOTS - 2):
        for j in range(i + 1, SLOTS - 1):
            for k in range(j + 1, SLOTS):
                slots = (1 << i) | (1 << j) | (1 << k)
                survey.value_of_slots[slots] = view._half_points_of(cards[i], cards[j], cards[k])


@inline
def _survey_opponent(view: View, survey: Survey, opponent: int) -> None:
    known = view.known(opponent)
    low, mid, high = known
    known_count = (low != UNKNOWN) + (mid != UNKNOWN) + (high != UNKNOWN)
    known_value = view._half_points_of_known(low, mid, high)
    collected_suit = _collected_suit(known, view.last_move(opponent))
    row = index(opponent)
    survey.role[row] = role_of(view, opponent)
    survey.known_count[row] = known_count
    survey.known_value[row] = known_value
    survey.collected_suit[row] = collected_suit
    if opponent > WATCHED_OPPONENTS:
        return

    left_behind = view.left_behind(opponent)
    for slot in range(SLOTS):
        card = survey.cards[slot]
        value = view._half_points_of_known(card, mid, high)
        if known_count == 3:
            value = max(value, view._half_points_of(low, card, high), view._half_points_of(low, mid, card))
        survey.value_with_card[row, slot] = max(value, known_value)

        is_wanted = (known_count > 0) & (suit(card) == collected_suit)
        as_other_card = pick(pips(card) >= 10, OTHER_HIGH_CARD, OTHER_LOW_CARD)
        temptation = pick(is_wanted, WANTED + bucket(pips(card), 8, 11), as_other_card)
        survey.temptation[row, slot] = pick(holds(left_behind, card), PASSED_OVER, temptation)


@inline
def _collected_suit(known: Cards, last_move: int) -> int:
    """Guesses the suit that a player collects: that of the card just taken, or else of their known cards."""
    if kind_of(last_move) == KIND_SWAP:
        return suit(card_taken(last_move))
    low, mid, high = known
    return suit(pick(low != UNKNOWN and suit(low) == suit(mid), mid, high))


# Sets of slots.


@inline
def only_slot(slot: int) -> int:
    return 1 << wide(slot)


@inline
def three_slots(slots: int) -> Slots:
    last_two = without_lowest_bit(slots)
    return index(lowest_bit(slots)), index(lowest_bit(last_two)), index(lowest_bit(without_lowest_bit(last_two)))


@inline
def value_of(survey: Survey, slots: int) -> int:
    return survey.value_of_slots[index(slots)]


@inline
def in_slots(by_slot: Longs, slots: Slots) -> tuple[int, int, int]:
    return by_slot[slots[0]], by_slot[slots[1]], by_slot[slots[2]]


@inline
def value_with_best_swap(survey: Survey, hand: int, taken: int) -> int:
    """Returns the most that a hand is worth after one of its cards is given for the card in the slot `taken`."""
    i, j, k = three_slots(hand)
    four_slots = hand | only_slot(taken)
    return max(
        value_of(survey, four_slots ^ only_slot(i)),
        value_of(survey, four_slots ^ only_slot(j)),
        value_of(survey, four_slots ^ only_slot(k)),
    )
