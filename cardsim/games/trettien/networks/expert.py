"""The expert's network: the features that it notices in the position that a move would leave, and their scores.

A move's number is twice that of its exchange, plus 1 for a knock.

The order and the sizes of the groups are part of the weights format. Values are in half points.
"""

from pathlib import Path

from cardsim.compiled.datatypes import Address, Byte
from cardsim.compiled.features import bucket, feature
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import local_copy, scratch_state
from cardsim.compiled.words import byte, index, not_unrolled, pick_byte, pick_short, short, signed_short, wide
from cardsim.games.thirty_one import PLAYERS
from cardsim.games.thirty_one.engine.rules import card_value, same_suit, value_of_known
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS
from cardsim.games.thirty_one.engine.three_cards import cards_in, in_order
from cardsim.games.thirty_one.survey import (
    ROLES,
    TABLE_SIZES,
    count_known,
    for_suit_of,
    is_to_move,
    unseen_aces_and_tens,
)
from cardsim.games.thirty_one.tactics import (
    ACE_POINTS,
    TEN_POINTS,
    best_pair_value,
    count_aces,
    count_tens,
    lacks_for_31,
)
from cardsim.games.trettien.engine.moves import KIND_BLIND, KIND_SWAP, card_given, card_taken, kind_of, knocks
from cardsim.games.trettien.engine.rules import HouseRules
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.networks.survey import (
    LOWEST_PIPS,
    PASSED_OVER,
    SURVEY,
    TEMPTATIONS,
    WATCHED_OPPONENTS,
    Survey,
    hand_after,
    highest_in,
    middle_after,
    middle_value_after,
    next_values,
    survey_strip,
    twin_in,
    unseen_ace_and_tens,
    unseen_in_suit,
    unseen_of_rank,
)
from cardsim.games.trettien.tactics import (
    EXCHANGE_COUNT,
    KEPT_SLOTS,
    LEFT_SLOTS,
    PATIENCE,
    THE_PASS,
    in_slots,
    move_for,
)
from cardsim.games.trettien.view import UNKNOWN, View
from cardsim.learning.listing import Listing, end_listing, put_features, start_listing, start_move, want_move
from cardsim.learning.network import FeatureLayout
from cardsim.learning.scoring import STRIP, Workspace, score_as_expert, starts_strip

SHIPPED_WEIGHTS = Path(__file__).with_name("expert.npz")

# How many values each kind of number has.
LEVELS = 26  # of a hand's value, rounded up: 7 or less, 8, and so on up to 32
LEADS = 21  # of one value over another
TURNS = 10  # 1 to 9, and later
CARD_COUNTS = 4  # 0 to 3
PIPS = 5  # 7 or less, and so on up to 11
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
LAST_SWAP = _layout.group(1 + PIPS * PIPS * 2)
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

MOVES = 2 * EXCHANGE_COUNT
PLAIN_KNOCK = 2 * THE_PASS + 1


@inline
def score_moves(view: View, workspace: Workspace, weights: Address, may_knock: bool) -> None:
    """Scores the legal moves."""
    if starts_strip(view, workspace):
        list_moves(view._seen, workspace, bool(may_knock))
    score_as_expert(weights, workspace, view._lane)


@inline
def numbered_move(view: View, number: int) -> int:
    return move_for(view, number >> 1, number & 1 == 1)


@kernel
def list_moves(seen: Seen, workspace: Workspace, may_knock: bool) -> None:
    survey: Survey = scratch_state(SURVEY)
    survey_strip(seen, workspace, survey)
    listing = list_position(survey, seen.house_rules, start_listing(workspace))
    for move in range(not_unrolled(MOVES)):
        if is_in_rules(move, seen.house_rules) and (may_knock or move & 1 == 0):
            listing = start_move(listing, move)
            for lane in each_lane(STRIP):
                want_move(listing, lane, is_legal(survey, move, lane))
            listing = list_outcome(survey, move, listing)
            listing = list_prospects(survey, move, listing)
    end_listing(listing)


@inline
def is_in_rules(move: int, rules: HouseRules) -> bool:
    return move & 1 == 0 or move == PLAIN_KNOCK or rules.knock_after_swap


@inline
def is_legal(survey: Survey, move: int, lane: int) -> bool:
    """The move must be in the rules."""
    without_knock = pick_byte(move == 2 * THE_PASS, survey.can_pass[lane], True)
    return pick_byte(move & 1, survey.can_knock[lane], without_knock) != 0


# The position, whatever the move


@kernel
def list_position(survey: Survey, rules: HouseRules, listing: Listing) -> Listing:
    players = survey.players
    table_size = survey.table_size
    for lane in each_lane(STRIP):
        aces, tens = unseen_aces_and_tens(survey, lane)
        rows = (
            feature(PLAYERS_AND_TURN, players - 2, turn_of(survey, lane)),
            feature(OWN_LOSSES_LEFT, table_size, bucket(survey.losses_left[0, lane], 1, 5)),
            feature(UNSEEN_ACES_AND_TENS, aces, tens >> 1),
            feature(CIRCUIT, table_size, _circuit(survey, lane)),
            feature(KNOCKER, table_size, survey.knocker[lane]),
        )
        longer = put_features(listing, lane, rows)
    for opponent in range(1, players):
        longer = _list_opponent(survey, index(opponent), local_copy(rules), longer)
    return longer


@inline
def _list_opponent(survey: Survey, opponent: int, rules: HouseRules, listing: Listing) -> Listing:
    for lane in each_lane(STRIP):
        known_count = survey.known_count[opponent, lane]
        last_move = survey.last_move[opponent, lane]
        last_kind = pick_byte(knocks(last_move), ANY_KNOCK, kind_of(last_move))
        has_swapped = kind_of(last_move) == KIND_SWAP
        value_left = value_of_known(cards_in(survey.left_behind[opponent], lane), UNKNOWN, rules)
        their_losses_left = bucket(survey.losses_left[opponent, lane], 1, 4)
        their_suit = survey.collected_suit[opponent, lane]
        supply = pick_byte(known_count > 0, for_suit_of(their_suit, survey.unseen_from[LOWEST_PIPS], lane), 0)
        aces, _ = unseen_ace_and_tens(survey, their_suit, lane)
        rows = (
            feature(KNOWN_CARDS, known_count, level_of(survey.known_value[opponent, lane])),
            feature(LAST_MOVE, last_kind, known_count, bucket(survey.circuit[lane], 1, 3)),
            feature(MIDDLE_LEFT_BEHIND, has_swapped, level_of(value_left)),
            feature(LAST_SWAP, pick_short(has_swapped, 1 + _swap_number(last_move), 0)),
            feature(BOTH_LOSSES_LEFT, their_losses_left, bucket(survey.losses_left[0, lane], 1, 4)),
            feature(SUIT_SUPPLY, known_count, bucket(supply, 0, 5), min(aces, supply)),
        )
        longer = put_features(listing, lane, rows, shift=survey.role[opponent, lane] * OPPONENT_ROWS)
    return longer


@inline
def _swap_number(move: int) -> int:
    """Numbers a swap by the pips given, the pips taken, and whether the two cards share a suit."""
    given = card_given(move)
    taken = card_taken(move)
    return short((pips_of(given) * PIPS + pips_of(taken)) * 2 + same_suit(given, taken))


# The position after a move


@kernel
def list_outcome(survey: Survey, move: int, listing: Listing) -> Listing:
    """Lists the new hand and middle, and how they stand to each opponent."""
    listing = _list_hand_and_middle(survey, move, listing)
    for opponent in range(1, survey.players):
        listing = _list_lead(survey, index(move >> 1), index(opponent), listing)
    for opponent in range(1, min(survey.players, WATCHED_OPPONENTS + 1)):
        listing = _list_threat(survey, move, index(opponent), listing)
    return listing


@inline
def knock_state_after(survey: Survey, move: int, lane: int) -> Byte:
    return pick_byte(survey.knocker[lane] != 0, OTHER_KNOCKED, pick_byte(move & 1, I_KNOCK, NOBODY_KNOCKED))


@inline
def _list_hand_and_middle(survey: Survey, move: int, listing: Listing) -> Listing:
    exchange = index(move >> 1)
    table_size = survey.table_size
    for lane in each_lane(STRIP):
        state = knock_state_after(survey, move, lane)
        value = survey.value[exchange, lane]
        middle = middle_after(survey, exchange, lane)
        middle_value = middle_value_after(survey, exchange, lane)
        lead = bucket(_rounded_down(signed_short(wide(value) - middle_value)), -6, 14)
        # The middle matters only if someone moves after this.
        matters = survey.knocker[lane] != 1
        aces = pick_byte(matters, count_aces(middle), 0)
        tens = pick_byte(matters, count_tens(middle), 0)
        rows = (
            feature(VALUE_BY_TABLE_SIZE, state, table_size, level_of(value)),
            feature(VALUE_BY_CIRCUIT, state, _circuit(survey, lane), level_of(value)),
            feature(KNOCK_BY_TURN, state, table_size, turn_of(survey, lane)),
            feature(MIDDLE_VALUE, state, pick_short(matters, level_of(middle_value), 0)),
            feature(MIDDLE_ACES_AND_TENS, state, aces, tens),
            feature(LEAD_OVER_MIDDLE, state, pick_short(matters, lead, 0)),
        )
        longer = put_features(listing, lane, rows)
    return longer


@inline
def _list_lead(survey: Survey, exchange: int, opponent: int, listing: Listing) -> Listing:
    for lane in each_lane(STRIP):
        lead = _lead(_rounded_up(survey.value[exchange, lane]), _rounded_down(survey.known_value[opponent, lane]))
        rows = (feature(LEAD_OVER_KNOWN, survey.known_count[opponent, lane], lead),)
        longer = put_features(listing, lane, rows, shift=survey.role[opponent, lane] * THREAT_ROWS)
    return longer


@inline
def _list_threat(survey: Survey, move: int, opponent: int, listing: Listing) -> Listing:
    """Lists what the middle could give one of the next players."""
    exchange = index(move >> 1)
    left = LEFT_SLOTS[exchange]
    for lane in each_lane(STRIP):
        known_count = survey.known_count[opponent, lane]
        their_next_value = highest_in(survey.their_next_value[opponent], left, lane)
        their_best_value = max(their_next_value, middle_value_after(survey, exchange, lane))
        lead = _lead(_rounded_up(survey.value[exchange, lane]), _rounded_up(their_best_value))
        is_last_turn = knock_state_after(survey, move, lane) != NOBODY_KNOCKED
        new_cards = count_known(in_slots(survey.temptation[opponent], left, lane), PASSED_OVER)
        rows = (
            feature(THEIR_NEXT_VALUE, known_count, level_of(their_next_value)),
            feature(LEAD_OVER_THEIR_NEXT, is_last_turn, known_count, lead),
            feature(
                TEMPTATION, known_count, highest_in(survey.temptation[opponent], left, lane), bucket(new_cards, 1, 3)
            ),
        )
        shift = survey.role[opponent, lane] * THREAT_ROWS
        longer = put_features(listing, lane, rows, is_to_move(survey, opponent, lane), shift)
    return longer


@kernel
def list_prospects(survey: Survey, move: int, listing: Listing) -> Listing:
    """Lists how the new hand could improve, where nobody has knocked."""
    if move & 1:
        return listing
    exchange = index(move >> 1)
    players = survey.players
    table_size = survey.table_size
    for lane in each_lane(STRIP):
        a, b, c = hand = hand_after(survey, exchange, lane)
        value = survey.value[exchange, lane]
        best_pair = bucket(_rounded_down(best_pair_value(hand)), 13, 21)
        outs, improving_cards = _helpful_cards(survey, exchange, lane)
        twin = twin_in(hand)
        twins = pick_byte(twin != UNKNOWN, 1 + unseen_of_rank(survey, twin, lane), 0)
        _, second_best_next, best_next = in_order(next_values(survey, exchange, lane))
        passes_to_go = pick_short(move == 2 * THE_PASS, 1 + bucket(players - survey.passes[lane], 1, 5), 0)
        total_value = byte(card_value(a) + card_value(b) + card_value(c))
        public_cards = count_known(in_slots(survey.public_cards, KEPT_SLOTS[exchange], lane), UNKNOWN)
        rows = (
            feature(BEST_PAIR_AND_OUTS, best_pair, bucket(outs, 0, 3)),
            feature(IMPROVING_CARDS, bucket(value >> 3, 2, 7), bucket(improving_cards, 0, 6)),
            feature(TWINS, twins, best_pair > 0),
            feature(BEST_NEXT_VALUE, table_size, level_of(max(best_next, value))),
            feature(SECOND_BEST_NEXT_VALUE, level_of(max(second_best_next, value))),
            feature(PASSES_TO_NEW_MIDDLE, table_size, passes_to_go),
            feature(TOTAL_PIPS, bucket(_rounded_down(total_value), 21, 33)),
            feature(PUBLIC_CARDS, public_cards, level_of(value)),
        )
        longer = put_features(listing, lane, rows, survey.knocker[lane] == 0)
    return longer


@inline
def _helpful_cards(survey: Survey, exchange: int, lane: int) -> tuple[Byte, Byte]:
    """Counts the unseen cards that would give the new hand 31, and those that would better its pair's suit."""
    a, b, c = hand = hand_after(survey, exchange, lane)
    pair_value = best_pair_value(hand)
    suited_card = pick_byte(same_suit(a, b), a, c)
    aces, tens = unseen_ace_and_tens(survey, suited_card, lane)
    outs = pick_byte(lacks_for_31(hand, TEN_POINTS), tens, 0) + pick_byte(lacks_for_31(hand, ACE_POINTS), aces, 0)
    third_cards_pips = byte(survey.value[exchange, lane] - pair_value) >> 1
    improving_cards = unseen_in_suit(survey, suited_card, byte(third_cards_pips + 1), lane)
    return byte(outs), pick_byte(pair_value > 0, improving_cards, 0)


# Numbers as features count them.


@inline
def _rounded_down(half_points: int) -> int:
    return signed_short(wide(half_points) >> 1)


@inline
def _rounded_up(half_points: int) -> int:
    return signed_short((wide(half_points) + 1) >> 1)


@inline
def level_of(half_points: int) -> int:
    return bucket(_rounded_up(half_points), 7, 32)


@inline
def pips_of(card: Byte) -> int:
    return bucket(_rounded_down(card_value(card)), 7, 11)


@inline
def _lead(own_points: int, their_points: int) -> int:
    return bucket(own_points - their_points, -3, 17)


@inline
def _circuit(survey: Survey, lane: int) -> int:
    return bucket(survey.circuit[lane], 1, PATIENCE)


@inline
def turn_of(survey: Survey, lane: int) -> int:
    return bucket(survey.turn[lane], 1, TURNS)
