"""The expert's network: the features that it notices in the position that a move would leave, and its best move.

The order and the sizes of the groups are part of the weights format. Values are in half points.
"""

from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Address, Byte, Long, Shorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import State, layout_of, scratch_state
from cardsim.compiled.words import byte, count_bits, index, pick, pick_byte, signed_short, wide
from cardsim.games.thirty_one import PLAYERS
from cardsim.games.thirty_one.engine.rules import card_value
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS
from cardsim.games.thirty_one.engine.three_cards import as_bytes, cards_in, count_held, in_order
from cardsim.games.thirty_one.tactics import (
    ACES,
    ROLES,
    TABLE_SIZES,
    TEN_POINTERS,
    cards_of_suit,
    count_aces,
    count_tens,
    table_size_of,
)
from cardsim.games.trettien.engine.moves import KIND_BLIND, KIND_SWAP, card_given, card_taken, kind_of, knocks
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.networks.survey import (
    COLUMNS,
    SURVEY,
    TEMPTATIONS,
    Outcomes,
    Survey,
    is_watched,
    survey_position,
)
from cardsim.games.trettien.tactics import EXCHANGE_COUNT, PATIENCE, THE_PASS, is_legal, move_for
from cardsim.games.trettien.view import UNKNOWN, View, pips, suit
from cardsim.learning.network import (
    WORKSPACE,
    FeatureLayout,
    Workspace,
    add_features,
    bucket,
    feature,
    put_features,
    score_with,
    start_scoring,
)

SHIPPED_WEIGHTS = Path(__file__).with_name("expert.npz")

# How many values each kind of number has.
LEVELS = 26  # of a hand's value, rounded up: 7 or less, 8, and so on up to 32
LEADS = 21  # of one value over another
TURNS = 10  # 1 to 9, and later
CARD_COUNTS = 4  # 0 to 3
KNOCK_STATES = 3
NOBODY_KNOCKED, I_KNOCK, OTHER_KNOCKED = range(KNOCK_STATES)
ANY_KNOCK = KIND_BLIND + 1  # counts as one more kind of move

_layout = FeatureLayout()

# The position, whatever the move.
PLAYERS_AND_TURN = _layout.group(len(PLAYERS), TURNS)
OWN_LOSSES_LEFT = _layout.group(TABLE_SIZES, 5)
UNSEEN_ACES_AND_TENS = _layout.group(5, 9)
CIRCUIT = _layout.group(TABLE_SIZES, PATIENCE)
KNOCKER = _layout.group(TABLE_SIZES, MAX_PLAYERS)
_layout.leave_unused(7)

# Each opponent, whatever the move. These groups have a copy for each role.
KNOWN_CARDS = _layout.group(CARD_COUNTS, LEVELS)
LAST_MOVE = _layout.group(ANY_KNOCK + 1, CARD_COUNTS, 3)
MIDDLE_LEFT_BEHIND = _layout.group(2, LEVELS)
LAST_SWAP = _layout.group(1 + 5 * 5 * 2)
BOTH_LOSSES_LEFT = _layout.group(4, 4)
SUIT_SUPPLY = _layout.group(CARD_COUNTS, 6, 2)
OPPONENT_ROWS = _layout.repeat_from(KNOWN_CARDS, ROLES)

# The hand and the middle after the move.
VALUE_BY_TABLE_SIZE = _layout.group(KNOCK_STATES, TABLE_SIZES, LEVELS)
VALUE_BY_CIRCUIT = _layout.group(KNOCK_STATES, PATIENCE, LEVELS)
KNOCK_BY_TURN = _layout.group(KNOCK_STATES, TABLE_SIZES, TURNS)
MIDDLE_VALUE = _layout.group(KNOCK_STATES, LEVELS)
MIDDLE_ACES_AND_TENS = _layout.group(KNOCK_STATES, CARD_COUNTS, CARD_COUNTS)
LEAD_OVER_MIDDLE = _layout.group(KNOCK_STATES, LEADS)

# The hand's prospects, while nobody has knocked.
BEST_PAIR_AND_OUTS = _layout.group(9, 4)
IMPROVING_CARDS = _layout.group(6, 7)
TWINS = _layout.group(4, 2)
BEST_NEXT_VALUE = _layout.group(TABLE_SIZES, LEVELS)
SECOND_BEST_NEXT_VALUE = _layout.group(LEVELS)
PASSES_TO_NEW_MIDDLE = _layout.group(TABLE_SIZES, 6)
TOTAL_PIPS = _layout.group(13)
PUBLIC_CARDS = _layout.group(CARD_COUNTS, LEVELS)

# Each opponent, after the move. These groups have a copy for each role.
LEAD_OVER_KNOWN = _layout.group(CARD_COUNTS, LEADS)
THEIR_NEXT_VALUE = _layout.group(CARD_COUNTS, LEVELS)
LEAD_OVER_THEIR_NEXT = _layout.group(2, CARD_COUNTS, LEADS)
TEMPTATION = _layout.group(CARD_COUNTS, TEMPTATIONS, 3)
THREAT_ROWS = _layout.repeat_from(LEAD_OVER_KNOWN, ROLES)

ROWS = _layout.rows
_MOST_MOVE_FEATURES = 32


class MoveFeatures(State):
    """The features of the position after each exchange, in that exchange's column."""

    rows: Annotated[Shorts, _MOST_MOVE_FEATURES, COLUMNS]
    count: Long  # in each column


MOVE_FEATURES = layout_of(MoveFeatures)


class _Choice(NamedTuple):
    score: float
    exchange: int
    knocks: bool


@inline
def best_move(view: View, weights: Address, may_knock: bool) -> int:
    """Returns the legal move with the highest score."""
    survey: Survey = scratch_state(SURVEY)
    workspace: Workspace = scratch_state(WORKSPACE)
    best = rate_moves(view._seen, view._lane, weights, survey, workspace, may_knock)
    return move_for(view, best.exchange, best.knocks)


@kernel
def rate_moves(
    seen: Seen, lane: int, weights: Address, survey: Survey, workspace: Workspace, may_knock: bool
) -> _Choice:
    """Fills in the survey and the shared features, and returns the best legal move.

    Among equal moves it returns the first exchange, and that without a knock.
    """
    view = View(seen, lane)
    listed: MoveFeatures = scratch_state(MOVE_FEATURES)
    survey_position(seen, lane, survey)
    start_scoring(weights, workspace, list_shared_features(view, survey, workspace.shared_features))
    best = _Choice(-np.inf, THE_PASS, False)
    for knock in range(2 if may_knock and view.can_knock else 1):
        list_move_features(seen, lane, survey, knock == 1, listed)
        for exchange in range(EXCHANGE_COUNT):
            if is_legal(view, exchange, knock == 1):
                score = score_with(weights, workspace, listed.rows[:, index(exchange)], listed.count)
                best = _better_of(best, _Choice(score, exchange, knock == 1))
    return best


@inline
def _better_of(first: _Choice, second: _Choice) -> _Choice:
    """It does not branch, so that the processor can start on the next move's score."""
    is_second = (second.score > first.score) | ((second.score == first.score) & (second.exchange < first.exchange))
    knocks = pick(is_second, second.knocks, first.knocks) == 1
    return _Choice(max(first.score, second.score), pick(is_second, second.exchange, first.exchange), knocks)


@inline
def list_shared_features(view: View, survey: Survey, features: Shorts) -> int:
    """Lists the features that no move changes, and returns their number."""
    table_size = table_size_of(view)
    rows = (
        feature(PLAYERS_AND_TURN, view.players - 2, turn_of(view)),
        feature(OWN_LOSSES_LEFT, table_size, bucket(view._losses_left(0), 1, 5)),
        feature(UNSEEN_ACES_AND_TENS, count_bits(survey.unseen & ACES), count_bits(survey.unseen & TEN_POINTERS) // 2),
        feature(CIRCUIT, table_size, _circuit(view)),
        feature(KNOCKER, table_size, view.knocker),
    )
    count = add_features(features, 0, rows)
    for opponent in range(1, view.players):
        count = _list_opponent(view, survey, features, count, opponent)
    return count


@inline
def _list_opponent(view: View, survey: Survey, features: Shorts, count: int, opponent: int) -> int:
    row = index(opponent)
    known_count = survey.known_count[row]
    last_move = view.last_move(opponent)
    has_swapped = kind_of(last_move) == KIND_SWAP
    x, y, z = view.left_behind(opponent)
    supply = pick(known_count > 0, survey.unseen & cards_of_suit(survey.collected_suit[row]), 0)
    rows = (
        feature(KNOWN_CARDS, known_count, level_of(survey.known_value[row])),
        feature(
            LAST_MOVE, pick(knocks(last_move), ANY_KNOCK, kind_of(last_move)), known_count, bucket(view.circuit, 1, 3)
        ),
        feature(MIDDLE_LEFT_BEHIND, has_swapped, level_of(view._half_points_of_known(x, y, z))),
        feature(LAST_SWAP, pick(has_swapped, 1 + _swap_number(last_move), 0)),
        feature(BOTH_LOSSES_LEFT, bucket(view._losses_left(opponent), 1, 4), bucket(view._losses_left(0), 1, 4)),
        feature(SUIT_SUPPLY, known_count, bucket(count_bits(supply), 0, 5), supply & ACES != 0),
    )
    return add_features(features, count, rows, survey.role[row] * OPPONENT_ROWS)


@inline
def _swap_number(move: int) -> int:
    """Numbers a swap by the pips given, the pips taken, and whether the two cards share a suit."""
    given = card_given(move)
    taken = card_taken(move)
    return (bucket(pips(given), 7, 11) * 5 + bucket(pips(taken), 7, 11)) * 2 + (suit(given) == suit(taken))


@kernel
def list_move_features(seen: Seen, lane: int, survey: Survey, knock: bool, listed: MoveFeatures) -> None:
    """Lists the features of the position after each exchange, with a knock or without."""
    view = View(seen, lane)
    knock_state = knock_state_after(view, knock)
    listed.count = 0
    _list_hand_and_middle(view, survey.outcomes, knock_state, listed)
    if knock_state == NOBODY_KNOCKED:
        _list_prospects(view, survey.outcomes, listed)
    for opponent in range(1, view.players):
        _list_lead(survey, index(opponent), listed)
        if is_watched(survey, opponent):
            _list_threat(survey, index(opponent), knock_state, listed)


@inline
def add_column(features: Shorts, count: int, listed: MoveFeatures, exchange: int) -> int:
    """Adds one exchange's features to the `count` that are in a list, and returns the new count."""
    for place in range(listed.count):
        features[index(count + place)] = listed.rows[index(place), index(exchange)]
    return count + listed.count


@inline
def knock_state_after(view: View, knock: bool) -> int:
    return pick(view.knocked, OTHER_KNOCKED, pick(knock, I_KNOCK, NOBODY_KNOCKED))


@inline
def _list_hand_and_middle(view: View, outcomes: Outcomes, state: int, listed: MoveFeatures) -> None:
    table_size = table_size_of(view)
    circuit = _circuit(view)
    turn = turn_of(view)
    # The middle matters only if someone moves after this.
    is_last_turn = view.knocker == 1
    first = listed.count
    for column in each_lane(COLUMNS):
        value = outcomes.value[column]
        middle = cards_in(outcomes.middle, column)
        middle_value = outcomes.middle_value[column]
        middle_level = pick_byte(is_last_turn, 0, level_of(middle_value))
        lead = pick_byte(is_last_turn, 0, bucket(_rounded_down(wide(value) - wide(middle_value)), -6, 14))
        aces = pick_byte(is_last_turn, 0, count_aces(middle))
        tens = pick_byte(is_last_turn, 0, count_tens(middle))
        rows = (
            feature(VALUE_BY_TABLE_SIZE, state, table_size, level_of(value)),
            feature(VALUE_BY_CIRCUIT, state, circuit, level_of(value)),
            feature(KNOCK_BY_TURN, state, table_size, turn),
            feature(MIDDLE_VALUE, state, middle_level),
            feature(MIDDLE_ACES_AND_TENS, state, aces, tens),
            feature(LEAD_OVER_MIDDLE, state, lead),
        )
        count = put_features(listed.rows, first, column, rows)
    listed.count = count


@inline
def _list_prospects(view: View, outcomes: Outcomes, listed: MoveFeatures) -> None:
    table_size = table_size_of(view)
    passes_to_go = 1 + bucket(view.players - view.passes, 1, 5)
    own_known_cards = as_bytes(view.known(0))
    open_cards = as_bytes(view.middle)
    first = listed.count
    for column in each_lane(COLUMNS):
        a, b, c = cards_in(outcomes.hand, column)
        value = outcomes.value[column]
        best_pair = bucket(_rounded_down(outcomes.pair_value[column]), 13, 21)
        twins = pick_byte(outcomes.twin[column] != UNKNOWN, 1 + outcomes.unseen_twins[column], 0)
        _, second_best_next, best_next = in_order(cards_in(outcomes.next_value, column))
        total_value = byte(card_value(a) + card_value(b) + card_value(c))
        public_cards = byte(count_held(own_known_cards, (a, b, c)) + count_held(open_cards, (a, b, c)))
        rows = (
            feature(BEST_PAIR_AND_OUTS, best_pair, bucket(outcomes.outs[column], 0, 3)),
            feature(IMPROVING_CARDS, bucket(value // 8, 2, 7), bucket(outcomes.improving_cards[column], 0, 6)),
            feature(TWINS, twins, best_pair > 0),
            feature(BEST_NEXT_VALUE, table_size, level_of(max(best_next, value))),
            feature(SECOND_BEST_NEXT_VALUE, level_of(max(second_best_next, value))),
            feature(PASSES_TO_NEW_MIDDLE, table_size, pick_byte(byte(column) == THE_PASS, passes_to_go, 0)),
            feature(TOTAL_PIPS, bucket(_rounded_down(total_value), 21, 33)),
            feature(PUBLIC_CARDS, public_cards, level_of(value)),
        )
        count = put_features(listed.rows, first, column, rows)
    listed.count = count


@inline
def _list_lead(survey: Survey, opponent: int, listed: MoveFeatures) -> None:
    known_count = survey.known_count[opponent]
    known_points = _rounded_down(survey.known_value[opponent])
    shift = survey.role[opponent] * THREAT_ROWS
    first = listed.count
    for column in each_lane(COLUMNS):
        lead = _lead(_rounded_up(survey.outcomes.value[column]), known_points)
        count = put_features(listed.rows, first, column, (feature(LEAD_OVER_KNOWN, known_count, lead),), shift)
    listed.count = count


@inline
def _list_threat(survey: Survey, opponent: int, knock_state: int, listed: MoveFeatures) -> None:
    """Lists what the middle could give one of the next players."""
    outcomes = survey.outcomes
    known_count = survey.known_count[opponent]
    shift = survey.role[opponent] * THREAT_ROWS
    first = listed.count
    for column in each_lane(COLUMNS):
        their_next_value = survey.their_next_value[opponent, column]
        their_best_value = max(their_next_value, outcomes.middle_value[column])
        lead = _lead(_rounded_up(outcomes.value[column]), _rounded_up(their_best_value))
        new_cards = bucket(survey.new_cards[opponent, column], 1, 3)
        rows = (
            feature(THEIR_NEXT_VALUE, known_count, level_of(their_next_value)),
            feature(LEAD_OVER_THEIR_NEXT, knock_state != NOBODY_KNOCKED, known_count, lead),
            feature(TEMPTATION, known_count, survey.temptation[opponent, column], new_cards),
        )
        count = put_features(listed.rows, first, column, rows, shift)
    listed.count = count


# Numbers as features count them.


@inline
def _rounded_down(half_points: int) -> int:
    return signed_short(wide(half_points) >> 1)


@inline
def _rounded_up(half_points: int) -> int:
    return signed_short((wide(half_points) + 1) >> 1)


@inline
def level_of(half_points: int) -> Byte:
    return byte(bucket(_rounded_up(half_points), 7, 32))


@inline
def _lead(own_points: int, their_points: int) -> Byte:
    return byte(bucket(signed_short(own_points - their_points), -3, 17))


@inline
def _circuit(view: View) -> int:
    return bucket(view.circuit, 1, PATIENCE)


@inline
def turn_of(view: View) -> int:
    return bucket(view.turn, 1, TURNS)
