"""The master's network: the features that it notices beyond all the expert's, and how it scores its options.

An option is a number for one of its choices. On a turn it is twice the number of the exchange, plus 1 for a knock.
As dealer it is 0 to keep and 1 to go blind.

The order and the sizes of the groups are part of the weights format. Values are in half points.
"""

from pathlib import Path
from typing import NamedTuple

from cardsim.compiled.datatypes import Address, Shorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.state import scratch_state
from cardsim.compiled.words import count_bits, has_bit, index, lowest_bit, pick, wide, without_lowest_bit
from cardsim.games.thirty_one.engine.rules import FIRE, THIRTY_ONE
from cardsim.games.thirty_one.engine.state import HIGHEST_WAIT, LOWEST_KNOCK, TURNS_SHOWN, UNUSUAL_TURNS
from cardsim.games.thirty_one.engine.three_cards import as_set, cards_in
from cardsim.games.thirty_one.tactics import (
    ACES,
    HAS_HAD_LAST_TURN,
    ROLES,
    TABLE_SIZES,
    TEN_POINTERS,
    cards_of_suit,
    count_aces,
    count_tens,
    has_twins,
    table_size_of,
)
from cardsim.games.thirty_one.view import wide_cards_in
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.networks import expert
from cardsim.games.trettien.networks.expert import (
    CARD_COUNTS,
    I_KNOCK,
    KNOCK_STATES,
    LEVELS,
    NOBODY_KNOCKED,
    TURNS,
    knock_state_after,
    level_of,
    turn_of,
)
from cardsim.games.trettien.networks.master_survey import (
    CLOSELY_WATCHED,
    MASTER_SURVEY,
    REFUSALS,
    RISKS,
    RULE_KINDS,
    STANDINGS,
    STYLES,
    MasterSurvey,
    cards_left_by,
    has_kept_hand,
    survey_for_master,
)
from cardsim.games.trettien.networks.survey import Outcomes
from cardsim.games.trettien.tactics import EXCHANGE_COUNT, LEFT_SLOTS, THE_PASS, is_legal, move_for
from cardsim.games.trettien.view import BLIND, KEEP, UNKNOWN, View, pips, suit
from cardsim.learning.network import (
    FeatureLayout,
    WideWorkspace,
    add_features,
    add_move,
    bucket,
    feature,
    start_scoring,
)

SHIPPED_WEIGHTS = Path(__file__).with_name("master.npz")
# Waiting costs nothing, so it could wait for ever. The policy's description quotes this number.
_PATIENCE = 12

# How many values each kind of number has. A 2 in a group is for a yes or no.
PIPS = 5  # 7 or less, and so on up to 11
HABIT_LEVELS = 11  # of a hand in a track record: none, 20 or less, 21 to 23, 24, and so on up to over 30
_MOST_TURNS_TO_STALL = 18
_TURNS_LEVELS = 7  # see `_turns_level`
_UNUSUAL_SHARES = 6  # of the turns in a track record: none, and then by sixths
_SUITED_COUNTS = 3  # one, two or three cards of the hand's main suit
_COLLECTOR_COUNTS = 3  # no opponent collects a suit, one does, or more do
_SUPPLY_LEVELS = 4 * 2  # up to three unseen ten-pointers of a suit, with or without its ace
_TRIPLE_RULES = 4  # whether three of a kind count, and whether three aces are fire
_TWIN_COUNTS = 3

_layout = FeatureLayout(expert.ROWS)

# The position, whatever the move.
RULE_BY_TURN = _layout.group(RULE_KINDS, TABLE_SIZES, TURNS)
TURNS_TO_STALL = _layout.group(TABLE_SIZES, _MOST_TURNS_TO_STALL)

# Each opponent, whatever the move. These groups have a copy for each role.
TRACK_RECORD = _layout.group(_TURNS_LEVELS, _UNUSUAL_SHARES)
KNOCKING_HABITS = _layout.group(HABIT_LEVELS, HABIT_LEVELS)
CARDS_LEFT = _layout.group(2 * CARD_COUNTS, CARD_COUNTS, CARD_COUNTS)
STYLE_AND_KNOWN_CARDS = _layout.group(STYLES, 2, CARD_COUNTS)
OPPONENT_ROWS = _layout.repeat_from(TRACK_RECORD, ROLES)

# The dealer's choice.
CHOICE_BY_VALUE = _layout.group(2, TABLE_SIZES, LEVELS)
CHOICE_BY_HIGH_CARDS = _layout.group(2, CARD_COUNTS, CARD_COUNTS)

# The hand after the move.
VALUE_BY_STYLE = _layout.group(KNOCK_STATES * STYLES, TABLE_SIZES, LEVELS)
VALUE_BY_RULE = _layout.group(RULE_KINDS, KNOCK_STATES, LEVELS)
OWN_KNOWN_VALUE = _layout.group(2, CARD_COUNTS, LEVELS)

# The hand's prospects, while nobody has knocked.
HAND_SHAPE = _layout.group(_SUITED_COUNTS * 2, PIPS * PIPS, PIPS)
SUIT_RIVALRY = _layout.group(TABLE_SIZES * _SUITED_COUNTS, _COLLECTOR_COUNTS * 2, _SUPPLY_LEVELS)
BEST_CARD_LEFT = _layout.group(TABLE_SIZES, _COLLECTOR_COUNTS, LEVELS)
TWINS_BY_RULE = _layout.group(_TRIPLE_RULES, _TWIN_COUNTS)

# Each closely watched opponent who is still to move. These groups have a copy for each of them.
CARD_FOR_THEM = _layout.group(STANDINGS * REFUSALS, 2 * _TWIN_COUNTS, PIPS)  # once for each card of the new middle
RISK_OF_31 = _layout.group(STYLES, 2 * 2, RISKS)
THREAT_ROWS = _layout.repeat_from(CARD_FOR_THEM, CLOSELY_WATCHED)

ROWS = _layout.rows


@inline
def is_routine(view: View) -> bool:
    return view._best_half_points >= THIRTY_ONE or view.circuit > _PATIENCE


@kernel
def score_options(seen: Seen, lane: int, weights: Address, workspace: WideWorkspace) -> None:
    """Scores the options that are legal, and worth it."""
    view = View(seen, lane)
    survey: MasterSurvey = scratch_state(MASTER_SURVEY)
    survey_for_master(view, survey)
    start_scoring(weights, workspace, _list_shared_features(view, survey, workspace.shared_features))
    for option in range(2 if view.must_choose else 2 * EXCHANGE_COUNT):
        features = workspace.features[index(workspace.count)]
        if view.must_choose:
            add_move(weights, workspace, option, _list_choice_features(view, survey, features, option == 1))
        elif _is_worth_scoring(view, survey, option):
            count = _list_move_features(view, survey, features, option // 2, option % 2 == 1)
            add_move(weights, workspace, option, count)


@inline
def _is_worth_scoring(view: View, survey: MasterSurvey, option: int) -> bool:
    """On the very last turn of a round, only the highest hand is."""
    exchange = option // 2
    highest = max(view._best_half_points, view._half_points if view.can_pass else 0)
    if view.knocker == 1 and survey.basic.outcomes.value[exchange] < highest:
        return False
    return is_legal(view, exchange, option % 2 == 1)


@inline
def move_of(view: View, option: int) -> int:
    if view.must_choose:
        return BLIND if option == 1 else KEEP
    return move_for(view, option // 2, option % 2 == 1)


@inline
def _list_shared_features(view: View, survey: MasterSurvey, features: Shorts) -> int:
    """Lists the features that no move changes, and returns their number."""
    count = expert.list_shared_features(view, survey.basic, features)
    table_size = table_size_of(view)
    rules = survey.unusual_rules
    while rules:
        count = add_features(features, count, (feature(RULE_BY_TURN, lowest_bit(rules), table_size, turn_of(view)),))
        rules = without_lowest_bit(rules)
    turns_to_stall = wide(view._seen.house_rules.max_circuits) * view.players - view._turn
    if 0 <= turns_to_stall < _MOST_TURNS_TO_STALL:
        count = add_features(features, count, (feature(TURNS_TO_STALL, table_size, turns_to_stall),))
    for opponent in range(1, view.players):
        count = _list_opponent(view, survey, features, count, opponent)
    return count


@inline
def _list_opponent(view: View, survey: MasterSurvey, features: Shorts, count: int, opponent: int) -> int:
    row = index(opponent)
    known_count = survey.basic.known_count[row]
    turns = view._track_record(opponent, TURNS_SHOWN)
    unusual_turns = view._track_record(opponent, UNUSUAL_TURNS)
    unusual_share = pick(
        unusual_turns == 0, 0, 1 + bucket(_UNUSUAL_SHARES * unusual_turns // max(turns, 1), 0, _UNUSUAL_SHARES - 2)
    )
    lowest_knock = _habit_level(view._track_record(opponent, LOWEST_KNOCK))
    highest_wait = _habit_level(view._track_record(opponent, HIGHEST_WAIT))
    kept_hand = wide(has_kept_hand(view, opponent))
    left = cards_left_by(view, opponent)
    high_cards_left = left & (ACES | TEN_POINTERS)
    rows = (
        feature(TRACK_RECORD, _turns_level(turns), unusual_share),
        feature(KNOCKING_HABITS, lowest_knock, highest_wait),
        feature(CARDS_LEFT, kept_hand * CARD_COUNTS + known_count, _suits_in(left), _suits_in(high_cards_left)),
        feature(STYLE_AND_KNOWN_CARDS, survey.style[row], kept_hand, known_count),
    )
    return add_features(features, count, rows, survey.basic.role[row] * OPPONENT_ROWS)


@inline
def _list_choice_features(view: View, survey: MasterSurvey, features: Shorts, goes_blind: bool) -> int:
    hand = cards_in(survey.basic.outcomes.hand, THE_PASS)
    rows = (
        feature(CHOICE_BY_VALUE, goes_blind, table_size_of(view), level_of(view._half_points)),
        feature(CHOICE_BY_HIGH_CARDS, goes_blind, count_aces(hand), count_tens(hand)),
    )
    return add_features(features, 0, rows)


@inline
def _list_move_features(view: View, survey: MasterSurvey, features: Shorts, exchange: int, knock: bool) -> int:
    listed = survey.expert_features_with_knock if knock else survey.expert_features
    count = expert.add_column(features, 0, listed, exchange)
    state = knock_state_after(view, knock)
    level = level_of(survey.basic.outcomes.value[index(exchange)])
    by_style = feature(VALUE_BY_STYLE, state * STYLES + survey.table_style, table_size_of(view), level)
    count = add_features(features, count, (by_style,))
    rules = survey.unusual_rules
    while rules:
        count = add_features(features, count, (feature(VALUE_BY_RULE, lowest_bit(rules), state, level),))
        rules = without_lowest_bit(rules)

    if not view.knocked:
        count = add_features(
            features, count, (_own_known_value(view, survey.basic.outcomes, exchange, state == I_KNOCK),)
        )
    if state == NOBODY_KNOCKED:
        count = _list_prospects(view, survey, features, count, exchange)
    for opponent in range(1, min(view.players, CLOSELY_WATCHED + 1)):
        if survey.basic.role[index(opponent)] < HAS_HAD_LAST_TURN:
            count = _list_threat(view, survey, features, count, exchange, state != NOBODY_KNOCKED, opponent)
    return count


@inline
def _own_known_value(view: View, outcomes: Outcomes, exchange: int, knocks: bool) -> int:
    """Returns the feature for what the others know of the new hand."""
    hand = wide_cards_in(outcomes.hand, index(exchange))
    public = as_set(hand) & (as_set(view.known(0)) | as_set(view.middle))
    a = pick(has_bit(public, hand[0]), hand[0], UNKNOWN)
    b = pick(has_bit(public, hand[1]), hand[1], UNKNOWN)
    c = pick(has_bit(public, hand[2]), hand[2], UNKNOWN)
    return feature(OWN_KNOWN_VALUE, knocks, count_bits(public), level_of(view._half_points_of_known(a, b, c)))


class _HandShape(NamedTuple):
    """A hand's cards, with those of its longest suit first. Among equals the higher card comes first."""

    first: int
    second: int
    third: int
    suited_cards: int


@inline
def _shape_of(cards: tuple[int, int, int]) -> _HandShape:
    a, b, c = cards
    high = max(a, b, c)
    low = min(a, b, c)
    mid = a + b + c - high - low
    if suit(high) == suit(mid):
        return _HandShape(high, mid, low, 2 + wide(suit(high) == suit(low)))
    if suit(high) == suit(low):
        return _HandShape(high, low, mid, 2)
    if suit(mid) == suit(low):
        return _HandShape(mid, low, high, 2)
    return _HandShape(high, mid, low, 1)


@inline
def _list_prospects(view: View, survey: MasterSurvey, features: Shorts, count: int, exchange: int) -> int:
    table_size = table_size_of(view)
    a, b, c, suited_cards = _shape_of(wide_cards_in(survey.basic.outcomes.hand, index(exchange)))
    twins = wide(has_twins(cards_in(survey.basic.outcomes.hand, index(exchange))))

    own_suit = suit(a)
    feeder = index(view.players - 1)
    is_feeders_suit = survey.basic.known_count[feeder] > 0 and survey.basic.collected_suit[feeder] == own_suit
    rivals = min(survey.collectors[index(own_suit)], 2)
    supply = survey.basic.unseen & cards_of_suit(own_suit)
    supply_level = min(count_bits(supply & TEN_POINTERS), 3) * 2 + wide(supply & ACES != 0)

    best_value, best_card = _best_card_left(survey.basic.outcomes, index(exchange))
    rows = (
        feature(HAND_SHAPE, (suited_cards - 1) * 2 + twins, _pips(a) * PIPS + _pips(b), _pips(c)),
        feature(
            SUIT_RIVALRY, table_size * _SUITED_COUNTS + suited_cards - 1, rivals * 2 + is_feeders_suit, supply_level
        ),
        feature(BEST_CARD_LEFT, table_size, min(survey.collectors[index(suit(best_card))], 2), level_of(best_value)),
    )
    count = add_features(features, count, rows)

    rules = view._seen.house_rules
    triple_rule = wide(rules.triple_value == 0) + 2 * wide(rules.three_aces_value == FIRE)
    if triple_rule != 0:
        has_two_aces = count_aces(cards_in(survey.basic.outcomes.hand, index(exchange))) >= 2
        count = add_features(features, count, (feature(TWINS_BY_RULE, triple_rule, twins + has_two_aces),))
    return count


@inline
def _best_card_left(outcomes: Outcomes, exchange: int) -> tuple[int, int]:
    """Returns the most that one card of the new middle would make of the new hand, and that card."""
    best_value = 0
    best_card = 0
    for place in range(3):
        value = wide(outcomes.next_value[place, exchange])
        best_card = pick(value > best_value, outcomes.middle[place, exchange], best_card)
        best_value = max(best_value, value)
    return best_value, best_card


@inline
def _list_threat(
    view: View, survey: MasterSurvey, features: Shorts, count: int, exchange: int, is_last_turn: bool, opponent: int
) -> int:
    row = index(opponent)
    kept_hand = wide(has_kept_hand(view, opponent))
    slots = LEFT_SLOTS[index(exchange)]
    cards = cards_in(survey.basic.outcomes.middle, index(exchange))
    risks = survey.risk[row]
    risk = max(risks[slots[0]], risks[slots[1]], risks[slots[2]])
    rows = (
        _card_for_them(survey, row, slots[0], cards[0], kept_hand),
        _card_for_them(survey, row, slots[1], cards[1], kept_hand),
        _card_for_them(survey, row, slots[2], cards[2], kept_hand),
        feature(RISK_OF_31, survey.style[row], kept_hand * 2 + is_last_turn, risk),
    )
    return add_features(features, count, rows, (opponent - 1) * THREAT_ROWS)


@inline
def _card_for_them(survey: MasterSurvey, row: int, slot: int, card: int, kept_hand: int) -> int:
    about_suit = survey.standing[row, slot] * REFUSALS + survey.refusal[row, slot]
    return feature(CARD_FOR_THEM, about_suit, kept_hand * _TWIN_COUNTS + survey.twins[row, slot], _pips(card))


# Numbers as features count them.


@inline
def _pips(card: int) -> int:
    return bucket(pips(card), 7, 11)


@inline
def _habit_level(half_points: int) -> int:
    points = (half_points + 1) >> 1
    return pick(points == 0, 0, pick(points <= 20, 1, 2 + bucket(points, 23, 31)))


@inline
def _turns_level(turns: int) -> int:
    """Counts 0, 1, 2, up to 4, up to 8, up to 16, and more."""
    return min(turns, 3) + wide(turns > 4) + wide(turns > 8) + wide(turns > 16)


@inline
def _suits_in(cards: int) -> int:
    suits = 0
    for each_suit in range(4):
        suits += wide(cards & cards_of_suit(each_suit) != 0)
    return suits
