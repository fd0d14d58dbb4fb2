"""The features that the expert notices in the position that a move would leave.

The order and the sizes of the groups are part of the weights format. Values are in half points.
"""

from typing import NamedTuple

from cardsim.compiled.bits import count_bits
from cardsim.compiled.datatypes import Shorts
from cardsim.compiled.jit import inline
from cardsim.compiled.words import index, pick, wide
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS
from cardsim.games.thirty_one.policies.card_sets import (
    ACES,
    TEN_POINTERS,
    cards_of_same_rank,
    cards_of_suit,
    cards_worth_at_least,
    completing_suit,
    outs_to_31,
)
from cardsim.games.thirty_one.policies.shared_features import HAS_HAD_LAST_TURN, ROLES, TABLE_SIZES, table_size_of
from cardsim.games.trettien import GAME
from cardsim.games.trettien.engine.moves import KIND_BLIND, KIND_SWAP, card_given, card_taken, kind_of, knocks
from cardsim.games.trettien.policies.expert_survey import (
    HAND,
    MIDDLE,
    PASSED_OVER,
    TEMPTATIONS,
    WATCHED_OPPONENTS,
    Slots,
    Survey,
    in_slots,
    three_slots,
    value_of,
    value_with_best_swap,
)
from cardsim.games.trettien.policies.routine import PATIENCE
from cardsim.games.trettien.view import UNKNOWN, View, pips, rank, suit
from cardsim.learning.features import FeatureLayout, add_features, bucket, feature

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
PLAYERS_AND_TURN = _layout.group(len(GAME.players), TURNS)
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


class _Outcome(NamedTuple):
    """What a move leaves."""

    kept: int  # a set of slots
    left: Slots  # the slots of the new middle
    value: int
    middle_value: int
    knock_state: int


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


@inline
def list_move_features(view: View, survey: Survey, features: Shorts, count: int, kept: int, knock: bool) -> int:
    """Lists the features of the position after a move, behind the `count` that are listed. Returns the new count."""
    left = (HAND | MIDDLE) ^ kept
    knock_state = knock_state_after(view, knock)
    outcome = _Outcome(kept, three_slots(left), value_of(survey, kept), value_of(survey, left), knock_state)

    count = _list_hand_and_middle(view, survey, features, count, outcome)
    if knock_state == NOBODY_KNOCKED:
        count = _list_prospects(view, survey, features, count, outcome)
    for opponent in range(1, view.players):
        count = _list_threat(survey, features, count, outcome, opponent)
    return count


@inline
def knock_state_after(view: View, knock: bool) -> int:
    return pick(view.knocked, OTHER_KNOCKED, pick(knock, I_KNOCK, NOBODY_KNOCKED))


@inline
def _list_hand_and_middle(view: View, survey: Survey, features: Shorts, count: int, outcome: _Outcome) -> int:
    state = outcome.knock_state
    level = level_of(outcome.value)
    table_size = table_size_of(view)
    # The middle matters only if someone moves after this.
    is_last_turn = view.knocker == 1
    middle_slots = pick(is_last_turn, 0, (HAND | MIDDLE) ^ outcome.kept)
    middle_level = pick(is_last_turn, 0, level_of(outcome.middle_value))
    lead = pick(is_last_turn, 0, bucket(_rounded_down(outcome.value - outcome.middle_value), -6, 14))
    aces = count_bits(middle_slots & survey.ace_slots)
    tens = count_bits(middle_slots & survey.ten_point_slots)
    rows = (
        feature(VALUE_BY_TABLE_SIZE, state, table_size, level),
        feature(VALUE_BY_CIRCUIT, state, _circuit(view), level),
        feature(KNOCK_BY_TURN, state, table_size, turn_of(view)),
        feature(MIDDLE_VALUE, state, middle_level),
        feature(MIDDLE_ACES_AND_TENS, state, aces, tens),
        feature(LEAD_OVER_MIDDLE, state, lead),
    )
    return add_features(features, count, rows)


@inline
def _list_prospects(view: View, survey: Survey, features: Shorts, count: int, outcome: _Outcome) -> int:
    i, j, k = three_slots(outcome.kept)
    a, b, c = survey.cards[i], survey.cards[j], survey.cards[k]
    value = outcome.value
    unseen = survey.unseen
    table_size = table_size_of(view)

    best_pair = bucket(max(_suited_pips(a, b), _suited_pips(a, c), _suited_pips(b, c)), 13, 21)
    outs = unseen & (outs_to_31(a, b) | outs_to_31(a, c) | outs_to_31(b, c))
    improving = unseen & (_improving(a, b, value) | _improving(a, c, value) | _improving(b, c, value))
    twin = pick((rank(a) == rank(b)) | (rank(a) == rank(c)), a, pick(rank(b) == rank(c), b, UNKNOWN))
    twins = pick(twin != UNKNOWN, 1 + count_bits(unseen & cards_of_same_rank(twin)), 0)
    best_next, second_best_next = _two_best_next_values(survey, outcome)
    passes_to_go = pick(outcome.kept == HAND, 1 + bucket(view.players - view.passes, 1, 5), 0)
    rows = (
        feature(BEST_PAIR_AND_OUTS, best_pair, bucket(count_bits(outs), 0, 3)),
        feature(IMPROVING_CARDS, bucket(value // 8, 2, 7), bucket(count_bits(improving), 0, 6)),
        feature(TWINS, twins, best_pair > 0),
        feature(BEST_NEXT_VALUE, table_size, level_of(best_next)),
        feature(SECOND_BEST_NEXT_VALUE, level_of(second_best_next)),
        feature(PASSES_TO_NEW_MIDDLE, table_size, passes_to_go),
        feature(TOTAL_PIPS, bucket(pips(a) + pips(b) + pips(c), 21, 33)),
        feature(PUBLIC_CARDS, count_bits(outcome.kept & survey.public_slots), level_of(value)),
    )
    return add_features(features, count, rows)


@inline
def _suited_pips(a: int, b: int) -> int:
    return pick(suit(a) == suit(b), pips(a) + pips(b), 0)


@inline
def _improving(a: int, b: int, value: int) -> int:
    """Returns the cards that would make a hand of one suit with these two, worth more than `value`."""
    needed = max(_rounded_down(value) - pips(a) - pips(b) + 1, 2)
    return completing_suit(a, b) & cards_worth_at_least(needed)


@inline
def _two_best_next_values(survey: Survey, outcome: _Outcome) -> tuple[int, int]:
    """Returns what the best and the second best card of the new middle would make of the new hand, or its own value."""
    best = outcome.value
    second_best = outcome.value
    for taken in outcome.left:
        value = value_with_best_swap(survey, outcome.kept, taken)
        second_best = max(second_best, min(best, value))
        best = max(best, value)
    return best, second_best


@inline
def _list_threat(survey: Survey, features: Shorts, count: int, outcome: _Outcome, opponent: int) -> int:
    row = index(opponent)
    role = survey.role[row]
    known_count = survey.known_count[row]
    own_points = _rounded_up(outcome.value)
    lead = _lead(own_points - _rounded_down(survey.known_value[row]))
    count = add_features(features, count, (feature(LEAD_OVER_KNOWN, known_count, lead),), role * THREAT_ROWS)
    if opponent > WATCHED_OPPONENTS or role >= HAS_HAD_LAST_TURN:
        return count

    their_next_value = max(in_slots(survey.value_with_card[row], outcome.left))
    lead_over_next = _lead(own_points - _rounded_up(max(their_next_value, outcome.middle_value)))
    x, y, z = in_slots(survey.temptation[row], outcome.left)
    new_cards = wide(x != PASSED_OVER) + wide(y != PASSED_OVER) + wide(z != PASSED_OVER)
    rows = (
        feature(THEIR_NEXT_VALUE, known_count, level_of(their_next_value)),
        feature(LEAD_OVER_THEIR_NEXT, outcome.knock_state != NOBODY_KNOCKED, known_count, lead_over_next),
        feature(TEMPTATION, known_count, max(x, y, z), bucket(new_cards, 1, 3)),
    )
    return add_features(features, count, rows, role * THREAT_ROWS)


# Numbers as features count them.


@inline
def _rounded_down(half_points: int) -> int:
    return half_points >> 1


@inline
def _rounded_up(half_points: int) -> int:
    return (half_points + 1) >> 1


@inline
def level_of(half_points: int) -> int:
    return bucket(_rounded_up(half_points), 7, 32)


@inline
def _lead(points: int) -> int:
    return bucket(points, -3, 17)


@inline
def _circuit(view: View) -> int:
    return bucket(view.circuit, 1, PATIENCE)


@inline
def turn_of(view: View) -> int:
    return bucket(view.turn, 1, TURNS)
