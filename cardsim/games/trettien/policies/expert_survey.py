"""Works out, once per turn, the facts that the expert's features are drawn from. Values are in half points."""

from typing import Annotated

from cardsim.compiled.datatypes import Byte, Bytes, Long, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import State, layout_of, local_copy
from cardsim.compiled.words import byte, index, pick, pick_byte
from cardsim.games.thirty_one.engine.rules import card_value, hand_value, value_of_known
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS
from cardsim.games.thirty_one.engine.three_cards import Cards, as_bytes, holds
from cardsim.games.thirty_one.policies.shared_features import HAS_HAD_LAST_TURN, role_of
from cardsim.games.trettien.engine.moves import KIND_SWAP, card_taken, kind_of
from cardsim.games.trettien.engine.rules import HouseRules
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.policies.expert_outcomes import COLUMNS, Outcomes, list_outcomes
from cardsim.games.trettien.policies.prospects import TEN_POINTS
from cardsim.games.trettien.view import UNKNOWN, View, pips, suit
from cardsim.learning.features import bucket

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
    list_outcomes(view, survey.unseen, survey.outcomes)
    for opponent in range(1, view.players):
        _survey_opponent(view, survey, opponent)
        if is_watched(survey, opponent):
            _survey_threat(view, survey, opponent)


@inline
def is_watched(survey: Survey, opponent: int) -> bool:
    """Tells whether an opponent moves soon enough for the middle to matter."""
    return opponent <= WATCHED_OPPONENTS and survey.role[index(opponent)] < HAS_HAD_LAST_TURN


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
