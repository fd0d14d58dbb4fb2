"""The master's network: the features that it notices beyond all the expert's, and their scores.

On a turn its moves are numbered as the expert's. As dealer, 0 is to keep and 1 to go blind.

The order and the sizes of the groups are part of the weights format. Values are in half points.
"""

from pathlib import Path

from cardsim.compiled.datatypes import Address, Byte
from cardsim.compiled.features import bucket, feature, quotient
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import local_copy, scratch_state
from cardsim.compiled.words import (
    byte,
    index,
    lowest_bit,
    not_unrolled,
    pick_byte,
    pick_short,
    short,
    wide,
    without_lowest_bit,
)
from cardsim.core.cards import ACE
from cardsim.games.thirty_one.engine.rules import FIRE, THIRTY_ONE, card_value, rank_of, same_suit, value_of_known
from cardsim.games.thirty_one.engine.state import HIGHEST_WAIT, LOWEST_KNOCK, TURNS_SHOWN, UNUSUAL_TURNS
from cardsim.games.thirty_one.engine.three_cards import Cards, cards_in, in_order, pick_cards
from cardsim.games.thirty_one.survey import ROLES, TABLE_SIZES, count_known, for_suit_of, is_to_move
from cardsim.games.thirty_one.tactics import TEN_POINTS, count_aces, count_tens
from cardsim.games.trettien.engine.rules import HouseRules
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.networks import expert
from cardsim.games.trettien.networks.expert import CARD_COUNTS, KNOCK_STATES, LEVELS, PIPS, TURNS, level_of, pips_of
from cardsim.games.trettien.networks.master_survey import (
    CLOSELY_WATCHED,
    MASTER_SURVEY,
    PATIENCE,
    REFUSALS,
    RISKS,
    RULE_KINDS,
    STANDINGS,
    STYLES,
    MasterSurvey,
    has_kept_hand,
    is_turn,
    survey_for_master,
)
from cardsim.games.trettien.networks.survey import (
    Survey,
    collects,
    hand_after,
    highest_in,
    middle_after,
    next_values,
    twin_in,
    unseen_ace_and_tens,
)
from cardsim.games.trettien.tactics import KEPT_SLOTS, LEFT_SLOTS, THE_PASS, in_slots
from cardsim.games.trettien.view import BLIND, KEEP, UNKNOWN, View
from cardsim.learning.listing import Listing, end_listing, put_features, start_listing, start_move, want_move
from cardsim.learning.network import FeatureLayout
from cardsim.learning.scoring import STRIP, Workspace, score_as_master, starts_strip

SHIPPED_WEIGHTS = Path(__file__).with_name("master.npz")
# How many values each kind of number has. A 2 in a group is for a yes or no.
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
    return view._best_half_points >= THIRTY_ONE or view.circuit > PATIENCE


@inline
def score_moves(view: View, workspace: Workspace, weights: Address) -> None:
    """Scores the moves that are legal, and worth it."""
    if starts_strip(view, workspace):
        list_moves(view._seen, workspace)
    score_as_master(weights, workspace, view._lane)


@inline
def numbered_move(view: View, number: int) -> int:
    if view.must_choose:
        return BLIND if number == 1 else KEEP
    return expert.numbered_move(view, number)


@kernel
def list_moves(seen: Seen, workspace: Workspace) -> None:
    survey: MasterSurvey = scratch_state(MASTER_SURVEY)
    survey_for_master(seen, workspace, survey)
    rules = local_copy(seen.house_rules)
    listing = expert.list_position(survey.basic, rules, start_listing(workspace))
    listing = _list_position(survey, listing)
    for move in range(not_unrolled(2 if seen.is_dealers_choice else expert.MOVES)):
        if seen.is_dealers_choice:
            listing = _list_choice(survey.basic, move, start_move(listing, move))
        elif expert.is_in_rules(move, rules):
            listing = _list_move(survey, move, rules, start_move(listing, move))
    end_listing(listing)


# The position, whatever the move


@inline
def _list_position(survey: MasterSurvey, listing: Listing) -> Listing:
    basic = survey.basic
    table_size = basic.table_size
    for opponent in range(1, basic.players):
        listing = _list_opponent(survey, index(opponent), listing)

    kinds = survey.all_unusual_rules
    while kinds:
        kind = lowest_bit(kinds)
        kinds = without_lowest_bit(kinds)
        for lane in each_lane(STRIP):
            by_turn = feature(RULE_BY_TURN, kind, table_size, expert.turn_of(basic, lane))
            longer = put_features(listing, lane, (by_turn,), _has_rule(survey, kind, lane))
        listing = longer

    for lane in each_lane(STRIP):
        turns_to_stall = survey.turns_to_stall[lane]
        rows = (feature(TURNS_TO_STALL, table_size, turns_to_stall),)
        longer = put_features(listing, lane, rows, turns_to_stall < _MOST_TURNS_TO_STALL)
    return longer


@inline
def _has_rule(survey: MasterSurvey, kind: int, lane: int) -> bool:
    return short(survey.unusual_rules[lane] & short(1 << kind)) != 0


@inline
def _list_opponent(survey: MasterSurvey, opponent: int, listing: Listing) -> Listing:
    basic = survey.basic
    record = survey.track_record[opponent]
    for lane in each_lane(STRIP):
        known_count = basic.known_count[opponent, lane]
        turns = record[TURNS_SHOWN, lane]
        kept_hand = has_kept_hand(basic, opponent, lane)
        left = cards_in(basic.left_behind[opponent], lane)
        has_moved = is_turn(basic.last_move[opponent, lane])
        suits = pick_byte(has_moved, _suits_in(left, 0), 0)
        high_suits = pick_byte(has_moved, _suits_in(left, TEN_POINTS), 0)
        rows = (
            feature(TRACK_RECORD, _turns_level(turns), _unusual_share(record[UNUSUAL_TURNS, lane], turns)),
            feature(
                KNOCKING_HABITS, _habit_level(record[LOWEST_KNOCK, lane]), _habit_level(record[HIGHEST_WAIT, lane])
            ),
            feature(CARDS_LEFT, kept_hand * CARD_COUNTS + known_count, suits, high_suits),
            feature(STYLE_AND_KNOWN_CARDS, survey.style[opponent, lane], kept_hand, known_count),
        )
        longer = put_features(listing, lane, rows, shift=basic.role[opponent, lane] * OPPONENT_ROWS)
    return longer


# The position after a move


@inline
def _list_choice(survey: Survey, goes_blind: int, listing: Listing) -> Listing:
    table_size = survey.table_size
    for lane in each_lane(STRIP):
        hand = cards_in(survey.hand, lane)
        rows = (
            feature(CHOICE_BY_VALUE, goes_blind, table_size, level_of(survey.value[THE_PASS, lane])),
            feature(CHOICE_BY_HIGH_CARDS, goes_blind, count_aces(hand), count_tens(hand)),
        )
        want_move(listing, lane, True)
        longer = put_features(listing, lane, rows)
    return longer


@inline
def _list_move(survey: MasterSurvey, move: int, rules: HouseRules, listing: Listing) -> Listing:
    basic = survey.basic
    exchange = index(move >> 1)
    for lane in each_lane(STRIP):
        is_good_enough = basic.value[exchange, lane] >= survey.least_value[lane]
        want_move(listing, lane, is_good_enough & expert.is_legal(basic, move, lane))
    listing = _list_value(survey, move, listing)
    listing = expert.list_outcome(basic, move, listing)
    for opponent in range(1, min(basic.players, CLOSELY_WATCHED + 1)):
        listing = _list_threat(survey, move, index(opponent), listing)
    listing = _list_own_known_value(basic, move, rules, listing)
    if move & 1 == 0:
        listing = expert.list_prospects(basic, move, listing)
        listing = _list_prospects(survey, exchange, listing)
        listing = _list_twins_by_rule(basic, exchange, rules, listing)
    return listing


@inline
def _list_value(survey: MasterSurvey, move: int, listing: Listing) -> Listing:
    basic = survey.basic
    table_size = basic.table_size
    values = basic.value[index(move >> 1)]
    for lane in each_lane(STRIP):
        state_and_style = expert.knock_state_after(basic, move, lane) * STYLES + survey.table_style[lane]
        longer = put_features(
            listing, lane, (feature(VALUE_BY_STYLE, state_and_style, table_size, level_of(values[lane])),)
        )

    kinds = survey.all_unusual_rules
    while kinds:
        kind = lowest_bit(kinds)
        kinds = without_lowest_bit(kinds)
        listing = longer
        for lane in each_lane(STRIP):
            by_rule = feature(VALUE_BY_RULE, kind, expert.knock_state_after(basic, move, lane), level_of(values[lane]))
            longer = put_features(listing, lane, (by_rule,), _has_rule(survey, kind, lane))
    return longer


@inline
def _list_own_known_value(survey: Survey, move: int, rules: HouseRules, listing: Listing) -> Listing:
    """Lists what the others know of the new hand, where nobody has knocked before."""
    for lane in each_lane(STRIP):
        public = in_slots(survey.public_cards, KEPT_SLOTS[index(move >> 1)], lane)
        level = level_of(value_of_known(public, UNKNOWN, rules))
        rows = (feature(OWN_KNOWN_VALUE, move & 1, count_known(public, UNKNOWN), level),)
        longer = put_features(listing, lane, rows, survey.knocker[lane] == 0)
    return longer


@inline
def _longest_suit_first(hand: Cards) -> Cards:
    """Among equals the higher card comes first."""
    low, mid, high = in_order(hand)
    # Each line overrules those above it.
    cards = pick_cards(same_suit(mid, low), (mid, low, high), (high, mid, low))
    cards = pick_cards(same_suit(high, low), (high, low, mid), cards)
    return pick_cards(same_suit(high, mid), (high, mid, low), cards)


@inline
def _list_prospects(survey: MasterSurvey, exchange: int, listing: Listing) -> Listing:
    basic = survey.basic
    table_size = basic.table_size
    feeder = index(basic.players - 1)
    for lane in each_lane(STRIP):
        hand = hand_after(basic, exchange, lane)
        a, b, c = _longest_suit_first(hand)
        more_suited = byte(byte(same_suit(a, b)) + byte(same_suit(a, c)))
        suits_and_twins = byte(byte(more_suited * 2) + byte(twin_in(hand) != UNKNOWN))
        rivalry = _collectors(survey, a, lane) * 2 + collects(basic, feeder, a, lane)
        aces, tens = unseen_ace_and_tens(basic, a, lane)
        best_value, best_card = _best_card_left(basic, exchange, lane)
        rows = (
            feature(HAND_SHAPE, suits_and_twins, pips_of(a) * PIPS + pips_of(b), pips_of(c)),
            feature(SUIT_RIVALRY, table_size * _SUITED_COUNTS + more_suited, rivalry, bucket(tens, 0, 3) * 2 + aces),
            feature(BEST_CARD_LEFT, table_size, _collectors(survey, best_card, lane), level_of(best_value)),
        )
        longer = put_features(listing, lane, rows, basic.knocker[lane] == 0)
    return longer


@inline
def _collectors(survey: MasterSurvey, card: Byte, lane: int) -> int:
    return bucket(for_suit_of(card, survey.collectors, lane), 0, _COLLECTOR_COUNTS - 1)


@inline
def _best_card_left(survey: Survey, exchange: int, lane: int) -> tuple[Byte, Byte]:
    """Returns the most that one card of the new middle would make of the new hand, and the first such card."""
    first, second, third = next_values(survey, exchange, lane)
    a, b, c = middle_after(survey, exchange, lane)
    best_value = max(first, max(second, third))
    return best_value, pick_byte(first == best_value, a, pick_byte(second == best_value, b, c))


@inline
def _list_twins_by_rule(survey: Survey, exchange: int, rules: HouseRules, listing: Listing) -> Listing:
    triple_rule = wide(rules.triple_value == 0) + 2 * wide(rules.three_aces_value == FIRE)
    if triple_rule == 0:
        return listing
    for lane in each_lane(STRIP):
        twin = twin_in(hand_after(survey, exchange, lane))
        twins = byte(byte(twin != UNKNOWN) + byte(rank_of(twin) == ACE))
        longer = put_features(listing, lane, (feature(TWINS_BY_RULE, triple_rule, twins),), survey.knocker[lane] == 0)
    return longer


@inline
def _list_threat(survey: MasterSurvey, move: int, opponent: int, listing: Listing) -> Listing:
    basic = survey.basic
    left = LEFT_SLOTS[index(move >> 1)]
    shift = (wide(opponent) - 1) * THREAT_ROWS
    for lane in each_lane(STRIP):
        is_last_turn = expert.knock_state_after(basic, move, lane) != expert.NOBODY_KNOCKED
        kept_and_last = has_kept_hand(basic, opponent, lane) * 2 + is_last_turn
        rows = (
            _card_for_them(survey, opponent, left[0], lane),
            _card_for_them(survey, opponent, left[1], lane),
            _card_for_them(survey, opponent, left[2], lane),
            feature(
                RISK_OF_31, survey.style[opponent, lane], kept_and_last, highest_in(survey.risk[opponent], left, lane)
            ),
        )
        longer = put_features(listing, lane, rows, is_to_move(basic, opponent, lane), shift)
    return longer


@inline
def _card_for_them(survey: MasterSurvey, opponent: int, slot: int, lane: int) -> int:
    about_suit = survey.standing[opponent, slot, lane] * REFUSALS + survey.refusal[opponent, slot, lane]
    about_rank = has_kept_hand(survey.basic, opponent, lane) * _TWIN_COUNTS + survey.twins[opponent, slot, lane]
    return feature(CARD_FOR_THEM, about_suit, about_rank, pips_of(survey.basic.cards[slot, lane]))


# Numbers as features count them.


@inline
def _habit_level(half_points: Byte) -> int:
    points = byte(byte(half_points + 1) >> 1)
    return pick_short(points == 0, 0, pick_short(points <= 20, 1, 2 + bucket(points, 23, 31)))


@inline
def _turns_level(turns: Byte) -> Byte:
    """Counts 0, 1, 2, up to 4, up to 8, up to 16, and more."""
    return byte(min(turns, byte(3)) + byte(turns > 4) + byte(turns > 8) + byte(turns > 16))


@inline
def _unusual_share(unusual_turns: Byte, turns: Byte) -> Byte:
    sixths = quotient(_UNUSUAL_SHARES * unusual_turns, turns)
    return pick_byte(unusual_turns == 0, 0, 1 + bucket(sixths, 0, _UNUSUAL_SHARES - 2))


@inline
def _suits_in(cards: Cards, least_value: int) -> Byte:
    """Counts the suits of those cards that are worth so much or more."""
    a, b, c = cards
    counts_a = card_value(a) >= byte(least_value)
    counts_b = (card_value(b) >= byte(least_value)) & (not (counts_a & same_suit(a, b)))
    is_counted = (counts_a & same_suit(a, c)) | (counts_b & same_suit(b, c))
    counts_c = (card_value(c) >= byte(least_value)) & (not is_counted)
    return byte(byte(counts_a) + byte(counts_b) + byte(counts_c))
