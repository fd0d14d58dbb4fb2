"""The expert's network: the features that it notices in the position that a choice would leave, and their scores.

The order and the sizes of the groups are part of the weights format. Values are in whole points.
"""

from pathlib import Path
from typing import NamedTuple

from cardsim.compiled.datatypes import Address, Shorts
from cardsim.compiled.jit import inline
from cardsim.compiled.state import scratch_state
from cardsim.compiled.words import index, pick, wide
from cardsim.games.scat.networks.survey import (
    ACE_PIPS,
    KNOCKED,
    SUITS,
    SURVEY,
    Suits,
    Survey,
    cards_reaching,
    mean_gain,
    suits_of,
    survey_position,
)
from cardsim.games.scat.tactics import KEEP_HAND, KNOCKING, choice_count, hand_after, top_after
from cardsim.games.scat.view import UNKNOWN, View, pips, suit
from cardsim.games.thirty_one import PLAYERS
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS
from cardsim.games.thirty_one.tactics import HAS_HAD_LAST_TURN, ROLES, TABLE_SIZES, table_size_of
from cardsim.learning.network import FeatureLayout, Workspace, add_features, add_move, bucket, feature, start_scoring

SHIPPED_WEIGHTS = Path(__file__).with_name("expert.npz")

# How many values each kind of number has.
LEVELS = 31  # of a hand's value, rounded down: 0 to 30
LEADS = 27  # of one value over another
PIPS = ACE_PIPS + 1
CIRCUITS = 12  # 1 to 11, and later
TURNS = 20  # 1 to 19, and later
CARD_COUNTS = 4  # 0 to 3
GAINS = 24  # of a draw, in quarters of a point

# What comes next for the mover.
PLANS = 5
WAIT, DRAW_NOW, KNOCK_NOW, SHOW, DRAW_AND_SHOW = range(PLANS)

# What a discard could be to an opponent.
INTERESTS = 3
NOTHING_KNOWN, THEIR_SUIT, OTHER_SUIT = range(INTERESTS)
REFUSALS = 3  # see `_refusal`
# Whoever refuses a card of so many pips is unlikely to collect its suit.
_TELLING_PIPS = 7

_layout = FeatureLayout()

# The position, whatever the choice.
PLAYERS_AND_TURN = _layout.group(len(PLAYERS), TURNS)
CIRCUIT = _layout.group(TABLE_SIZES, CIRCUITS)
OWN_LOSSES_LEFT = _layout.group(TABLE_SIZES, 5)
KNOCKER = _layout.group(TABLE_SIZES, MAX_PLAYERS)
STOCK = _layout.group(TABLE_SIZES, 12)
UNSEEN_ACES_AND_TENS = _layout.group(5, 9)

# Each opponent, whatever the choice. These groups have a copy for each role.
KNOWN_CARDS = _layout.group(CARD_COUNTS, LEVELS)
LAST_TURN = _layout.group(KNOCKED + 1, PIPS, CARD_COUNTS)
DRAWS = _layout.group(CIRCUITS, CARD_COUNTS, 4)
SUITS_REFUSED = _layout.group(SUITS + 1, PIPS)
BOTH_LOSSES_LEFT = _layout.group(4, 4)
OPPONENT_ROWS = _layout.repeat_from(KNOWN_CARDS, ROLES)

# The hand after the choice.
VALUE_BY_TABLE_SIZE = _layout.group(PLANS, TABLE_SIZES, LEVELS)
VALUE_BY_CIRCUIT = _layout.group(PLANS, CIRCUITS, LEVELS)
VALUE_BY_LOSSES_LEFT = _layout.group(PLANS, 3, LEVELS)
PLAN_BY_TURN = _layout.group(PLANS, TABLE_SIZES, TURNS)

# Its prospects, where it can still change.
BEST_SUIT = _layout.group(PLANS, CARD_COUNTS, LEVELS)
BEST_SUITS_TOP_TWO = _layout.group(PLANS, CARD_COUNTS, 22)
SECOND_SUIT = _layout.group(PLANS, CARD_COUNTS, 22)
GAIN_OF_A_DRAW = _layout.group(PLANS, CARD_COUNTS, GAINS)
VALUE_AFTER_A_DRAW = _layout.group(PLANS, 2 * LEVELS)
CARDS_FOR_31 = _layout.group(PLANS, 5, 4)
CARDS_FOR_25 = _layout.group(PLANS, 12, 4)
CARDS_FOR_20 = _layout.group(PLANS, 16)
SUPPLY = _layout.group(CARD_COUNTS, INTERESTS, REFUSALS)

# The card left on top of the discard pile.
LEFT_FOR_NEXT = _layout.group(2, INTERESTS * REFUSALS, PIPS)
NEXT_WITH_CARD = _layout.group(2, CARD_COUNTS, LEVELS + 1)

# Each opponent, after the choice. This group has a copy for each role.
LEAD_OVER_KNOWN = _layout.group(2, CARD_COUNTS, LEADS)
LEAD_ROWS = _layout.repeat_from(LEAD_OVER_KNOWN, ROLES)

ROWS = _layout.rows


class _Outcome(NamedTuple):
    """What a choice leaves."""

    plan: int
    value: int
    suits: Suits


@inline
def score_choices(view: View, weights: Address, workspace: Workspace) -> None:
    """Scores every choice. Its place in the workspace is its number."""
    survey: Survey = scratch_state(SURVEY)
    survey_position(view, survey)
    start_scoring(weights, workspace, _list_shared_features(view, survey, workspace.shared_features))
    for choice in range(choice_count(view)):
        count = _list_choice_features(view, survey, workspace.features[index(choice)], choice)
        add_move(weights, workspace, choice, count)


@inline
def _list_shared_features(view: View, survey: Survey, features: Shorts) -> int:
    """Lists the features that no choice changes, and returns their number."""
    table_size = table_size_of(view)
    aces = 0
    aces_and_tens = 0
    for each_suit in range(SUITS):
        aces += survey.cards_above[each_suit, 10]
        aces_and_tens += survey.cards_above[each_suit, 9]
    rows = (
        feature(PLAYERS_AND_TURN, view.players - 2, _turn(view)),
        feature(CIRCUIT, table_size, _circuit(view)),
        feature(OWN_LOSSES_LEFT, table_size, bucket(view._losses_left(0), 1, 5)),
        feature(KNOCKER, table_size, view.knocker),
        feature(STOCK, table_size, bucket(view.stock, 0, 11)),
        feature(UNSEEN_ACES_AND_TENS, aces, (aces_and_tens - aces) // 2),
    )
    count = add_features(features, 0, rows)
    for opponent in range(1, view.players):
        count = _list_opponent(view, survey, features, count, opponent)
    return count


@inline
def _list_opponent(view: View, survey: Survey, features: Shorts, count: int, opponent: int) -> int:
    row = index(opponent)
    known_count = survey.known_count[row]
    collected_suit = survey.collected_suit[row]
    # A high card that they refused in their own suit shows a strong hand.
    refused_in_own_suit = survey.refused[row, index(collected_suit)] if collected_suit < SUITS else 0
    suits_refused = 0
    for each_suit in range(SUITS):
        suits_refused += survey.refused[row, each_suit] >= _TELLING_PIPS
    rows = (
        feature(KNOWN_CARDS, known_count, _level(survey.known_value[row])),
        feature(LAST_TURN, survey.last_turn[row], survey.last_discard[row], known_count),
        feature(
            DRAWS, bucket(survey.draws[row], 0, CIRCUITS - 1), known_count, bucket(survey.high_discards[row], 0, 3)
        ),
        feature(SUITS_REFUSED, suits_refused, refused_in_own_suit),
        feature(BOTH_LOSSES_LEFT, bucket(view._losses_left(opponent), 1, 4), bucket(view._losses_left(0), 1, 4)),
    )
    return add_features(features, count, rows, survey.role[row] * OPPONENT_ROWS)


@inline
def _list_choice_features(view: View, survey: Survey, features: Shorts, choice: int) -> int:
    """Lists the features of the position after a choice, and returns their number."""
    a, b, c = hand_after(view, choice)
    plan = _plan(view, choice)
    outcome = _Outcome(plan, _level(view._half_points_of(a, b, c) >> 1), suits_of((a, b, c)))

    count = _list_value(view, features, 0, outcome)
    if plan != KNOCK_NOW and plan != SHOW:
        count = _list_prospects(view, survey, features, count, outcome)
    if plan != DRAW_NOW and plan != DRAW_AND_SHOW and survey.role[1] < HAS_HAD_LAST_TURN:
        count = _list_card_left(view, survey, features, count, top_after(view, choice), plan != WAIT)
    for opponent in range(1, view.players):
        row = index(opponent)
        lead = bucket(outcome.value - survey.known_value[row], -5, LEADS - 6)
        lead_row = feature(LEAD_OVER_KNOWN, plan == KNOCK_NOW, survey.known_count[row], lead)
        count = add_features(features, count, (lead_row,), survey.role[row] * LEAD_ROWS)
    return count


@inline
def _plan(view: View, choice: int) -> int:
    if choice == KNOCKING:
        return KNOCK_NOW
    if choice == KEEP_HAND and not view.must_discard:
        return DRAW_AND_SHOW if view.knocked or view.stock == 1 else DRAW_NOW
    return SHOW if view.knocked or view.stock == 0 else WAIT


@inline
def _list_value(view: View, features: Shorts, count: int, outcome: _Outcome) -> int:
    plan = outcome.plan
    table_size = table_size_of(view)
    rows = (
        feature(VALUE_BY_TABLE_SIZE, plan, table_size, outcome.value),
        feature(VALUE_BY_CIRCUIT, plan, _circuit(view), outcome.value),
        feature(VALUE_BY_LOSSES_LEFT, plan, bucket(view._losses_left(0), 1, 3), outcome.value),
        feature(PLAN_BY_TURN, plan, table_size, _turn(view)),
    )
    return add_features(features, count, rows)


@inline
def _list_prospects(view: View, survey: Survey, features: Shorts, count: int, outcome: _Outcome) -> int:
    plan = outcome.plan
    value = outcome.value
    best_suit, second_suit = _two_best_suits(outcome)
    best = outcome.suits[best_suit]
    second = outcome.suits[second_suit]
    gain = mean_gain(outcome.suits, value, survey)
    unseen = bucket(survey.unseen // 10, 1, 4)
    rows = (
        feature(BEST_SUIT, plan, best.cards, _level(best.total)),
        feature(BEST_SUITS_TOP_TWO, plan, best.cards, best.top_two),
        feature(SECOND_SUIT, plan, second.cards, second.total),
        feature(GAIN_OF_A_DRAW, plan, best.cards, bucket(int(4 * gain), 0, GAINS - 1)),
        feature(VALUE_AFTER_A_DRAW, plan, bucket(int(2 * (value + gain)), 0, 2 * LEVELS - 1)),
        feature(CARDS_FOR_31, plan, bucket(cards_reaching(31, outcome.suits, survey), 0, 4), unseen),
        feature(CARDS_FOR_25, plan, bucket(cards_reaching(25, outcome.suits, survey), 0, 11), unseen),
        feature(CARDS_FOR_20, plan, bucket(cards_reaching(20, outcome.suits, survey), 0, 15)),
        feature(
            SUPPLY,
            best.cards,
            _interest(survey, view.players - 1, best_suit),
            _refusal(survey, view.players - 1, best_suit),
        ),
    )
    return add_features(features, count, rows)


@inline
def _two_best_suits(outcome: _Outcome) -> tuple[int, int]:
    best = 0
    second = 1
    for each_suit in range(1, SUITS):
        total = outcome.suits[each_suit].total
        if total > outcome.suits[best].total:
            second = best
            best = each_suit
        elif total > outcome.suits[second].total:
            second = each_suit
    return best, second


@inline
def _list_card_left(view: View, survey: Survey, features: Shorts, count: int, card: int, is_last_turn: bool) -> int:
    """Lists what the next player could make of the top discard. `is_last_turn` tells whether theirs is."""
    low, mid, high = view.known(1)
    with_card = view._half_points_of_known(low, mid, card)
    if high != UNKNOWN:
        with_card = max(with_card, view._half_points_of(low, card, high), view._half_points_of(card, mid, high))
    signs = REFUSALS * _interest(survey, 1, suit(card)) + _refusal(survey, 1, suit(card))
    rows = (
        feature(LEFT_FOR_NEXT, is_last_turn, signs, pips(card)),
        feature(NEXT_WITH_CARD, is_last_turn, survey.known_count[1], bucket(with_card >> 1, 0, LEVELS)),
    )
    return add_features(features, count, rows)


# Numbers as features count them.


@inline
def _interest(survey: Survey, opponent: int, some_suit: int) -> int:
    collected_suit = survey.collected_suit[index(opponent)]
    return pick(collected_suit == SUITS, NOTHING_KNOWN, pick(collected_suit == some_suit, THEIR_SUIT, OTHER_SUIT))


@inline
def _refusal(survey: Survey, opponent: int, some_suit: int) -> int:
    """Returns 0 if an opponent has refused no card of a suit, 1 for only low ones, and 2 for a high one."""
    refused = survey.refused[index(opponent), index(some_suit)]
    return wide(refused > 0) + wide(refused >= _TELLING_PIPS)


@inline
def _level(points: int) -> int:
    return bucket(points, 0, LEVELS - 1)


@inline
def _circuit(view: View) -> int:
    return bucket(view.circuit, 1, CIRCUITS)


@inline
def _turn(view: View) -> int:
    return bucket(view.turn, 1, TURNS)
