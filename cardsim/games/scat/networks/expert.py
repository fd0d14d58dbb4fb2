"""The expert's network: the features that it notices in the position that a choice would leave, and their scores.

The order and the sizes of the groups are part of the weights format. Values are in whole points.
"""

from pathlib import Path

from cardsim.compiled.datatypes import Address, Byte
from cardsim.compiled.features import bucket, feature, quotient
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import local_copy, scratch_state
from cardsim.compiled.words import byte, index, not_unrolled, pick_byte, wide
from cardsim.games.scat.engine.state import Seen
from cardsim.games.scat.networks.survey import (
    KNOCKED,
    PROSPECTS,
    SURVEY,
    Prospects,
    Survey,
    survey_prospects,
    survey_strip,
)
from cardsim.games.scat.tactics import KEEP_HAND, KNOCKING
from cardsim.games.scat.view import UNKNOWN, View, pips
from cardsim.games.thirty_one import PLAYERS
from cardsim.games.thirty_one.engine.rules import SharedRules, hand_value, same_suit, value_of_known
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS
from cardsim.games.thirty_one.engine.three_cards import cards_in, put_cards, replaced
from cardsim.games.thirty_one.survey import (
    ACE_PIPS,
    ROLES,
    SUITS,
    TABLE_SIZES,
    for_suit_of,
    is_to_move,
    unseen_aces_and_tens,
)
from cardsim.learning.listing import Listing, end_listing, put_features, start_listing, start_move, want_move
from cardsim.learning.network import FeatureLayout
from cardsim.learning.scoring import STRIP, Workspace, score_as_expert, starts_strip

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


@inline
def score_choices(view: View, workspace: Workspace, weights: Address) -> None:
    """Scores every choice. Its place in the workspace is its number."""
    if starts_strip(view, workspace):
        list_choices(view._seen, workspace)
    score_as_expert(weights, workspace, view._lane)


@kernel
def list_choices(seen: Seen, workspace: Workspace) -> None:
    survey: Survey = scratch_state(SURVEY)
    survey_strip(seen, workspace, survey)
    listing = _list_position(survey, start_listing(workspace))
    for opponent in range(1, survey.players):
        listing = _list_opponent(survey, index(opponent), listing)
    rules = local_copy(seen.house_rules)
    for choice in range(not_unrolled(KNOCKING if survey.must_discard else KNOCKING + 1)):
        listing = _list_choice(survey, choice, rules, start_move(listing, choice))
    end_listing(listing)


# The position, whatever the choice


@inline
def _list_position(survey: Survey, listing: Listing) -> Listing:
    players = survey.players
    table_size = survey.table_size
    for lane in each_lane(STRIP):
        aces, tens = unseen_aces_and_tens(survey, lane)
        rows = (
            feature(PLAYERS_AND_TURN, players - 2, _turn(survey, lane)),
            feature(CIRCUIT, table_size, _circuit(survey, lane)),
            feature(OWN_LOSSES_LEFT, table_size, bucket(survey.losses_left[0, lane], 1, 5)),
            feature(KNOCKER, table_size, survey.knocker[lane]),
            feature(STOCK, table_size, bucket(survey.stock[lane], 0, 11)),
            feature(UNSEEN_ACES_AND_TENS, aces, tens >> 1),
        )
        longer = put_features(listing, lane, rows)
    return longer


@inline
def _list_opponent(survey: Survey, opponent: int, listing: Listing) -> Listing:
    refused = survey.refused[opponent]
    for lane in each_lane(STRIP):
        known_count = survey.known_count[opponent, lane]
        collected_suit = survey.collected_suit[opponent, lane]
        # A high card that they refused in their own suit shows a strong hand.
        refused_in_own_suit = pick_byte(collected_suit < SUITS, for_suit_of(collected_suit, refused, lane), 0)
        suits_refused = byte(0)
        for each_suit in range(SUITS):
            suits_refused = byte(suits_refused + (refused[each_suit, lane] >= _TELLING_PIPS))
        draws = bucket(survey.draws[opponent, lane], 0, CIRCUITS - 1)
        their_losses_left = bucket(survey.losses_left[opponent, lane], 1, 4)
        rows = (
            feature(KNOWN_CARDS, known_count, _level(survey.known_value[opponent, lane] >> 1)),
            feature(LAST_TURN, survey.last_turn[opponent, lane], survey.last_discard[opponent, lane], known_count),
            feature(DRAWS, draws, known_count, bucket(survey.high_discards[opponent, lane], 0, 3)),
            feature(SUITS_REFUSED, suits_refused, refused_in_own_suit),
            feature(BOTH_LOSSES_LEFT, their_losses_left, bucket(survey.losses_left[0, lane], 1, 4)),
        )
        longer = put_features(listing, lane, rows, shift=survey.role[opponent, lane] * OPPONENT_ROWS)
    return longer


# The position after a choice


@inline
def _list_choice(survey: Survey, choice: int, rules: SharedRules, listing: Listing) -> Listing:
    prospects: Prospects = scratch_state(PROSPECTS)
    for lane in each_lane(STRIP):
        a, b, c = hand = cards_in(survey.hand, lane)
        card_left = pick_byte(choice == 0, a, pick_byte(choice == 1, b, pick_byte(choice == 2, c, survey.offer[lane])))
        prospects.card_left[lane] = card_left
        put_cards(prospects.hand, lane, replaced(hand, card_left, survey.offer[lane]))
        prospects.value[lane] = _level(hand_value(*cards_in(prospects.hand, lane), rules) >> 1)
        want_move(listing, lane, pick_byte(choice == KNOCKING, survey.can_knock[lane], True) != 0)

    listing = _list_value(survey, prospects, choice, listing)
    for opponent in range(1, survey.players):
        listing = _list_lead(survey, prospects, choice, index(opponent), listing)
    if not _draws(survey, choice):
        listing = _list_card_left(survey, prospects, choice, rules, listing)
    if choice != KNOCKING:
        survey_prospects(survey, prospects)
        listing = _list_prospects(survey, prospects, choice, listing)
    return listing


@inline
def _draws(survey: Survey, choice: int) -> bool:
    return (choice == KEEP_HAND) & (not survey.must_discard)


@inline
def _plan(survey: Survey, choice: int, draws: bool, lane: int) -> Byte:
    is_last_turn = (survey.knocker[lane] != 0) | (survey.stock[lane] == byte(draws))
    if_last = pick_byte(draws, DRAW_AND_SHOW, SHOW)
    if_not = pick_byte(draws, DRAW_NOW, WAIT)
    return pick_byte(choice == KNOCKING, KNOCK_NOW, pick_byte(is_last_turn, if_last, if_not))


@inline
def _list_value(survey: Survey, prospects: Prospects, choice: int, listing: Listing) -> Listing:
    table_size = survey.table_size
    draws = _draws(survey, choice)
    for lane in each_lane(STRIP):
        plan = _plan(survey, choice, draws, lane)
        value = prospects.value[lane]
        rows = (
            feature(VALUE_BY_TABLE_SIZE, plan, table_size, value),
            feature(VALUE_BY_CIRCUIT, plan, _circuit(survey, lane), value),
            feature(VALUE_BY_LOSSES_LEFT, plan, bucket(survey.losses_left[0, lane], 1, 3), value),
            feature(PLAN_BY_TURN, plan, table_size, _turn(survey, lane)),
        )
        longer = put_features(listing, lane, rows)
    return longer


@inline
def _list_lead(survey: Survey, prospects: Prospects, choice: int, opponent: int, listing: Listing) -> Listing:
    for lane in each_lane(STRIP):
        lead = bucket(wide(prospects.value[lane]) - (survey.known_value[opponent, lane] >> 1), -5, LEADS - 6)
        rows = (feature(LEAD_OVER_KNOWN, choice == KNOCKING, survey.known_count[opponent, lane], lead),)
        longer = put_features(listing, lane, rows, shift=survey.role[opponent, lane] * LEAD_ROWS)
    return longer


@inline
def _list_card_left(survey: Survey, prospects: Prospects, choice: int, rules: SharedRules, listing: Listing) -> Listing:
    """Lists what the next player could make of the top discard."""
    for lane in each_lane(STRIP):
        card = prospects.card_left[lane]
        is_their_last_turn = _plan(survey, choice, False, lane) != WAIT
        low, mid, high = cards_in(survey.known[1], lane)
        giving_another = max(hand_value(low, card, high, rules), hand_value(card, mid, high, rules))
        with_card = max(value_of_known((low, mid, card), UNKNOWN, rules), pick_byte(high != UNKNOWN, giving_another, 0))
        signs = REFUSALS * _interest(survey, 1, card, lane) + _refusal(survey, 1, card, lane)
        rows = (
            feature(LEFT_FOR_NEXT, is_their_last_turn, signs, pips(card)),
            feature(NEXT_WITH_CARD, is_their_last_turn, survey.known_count[1, lane], bucket(with_card >> 1, 0, LEVELS)),
        )
        longer = put_features(listing, lane, rows, is_to_move(survey, 1, lane))
    return longer


@inline
def _list_prospects(survey: Survey, prospects: Prospects, choice: int, listing: Listing) -> Listing:
    """Lists how the hand could improve, where it can still change."""
    feeder = index(survey.players - 1)
    draws = _draws(survey, choice)
    for lane in each_lane(STRIP):
        plan = _plan(survey, choice, draws, lane)
        best, second = _two_best_suits(prospects, lane)
        cards = for_suit_of(best, prospects.cards, lane)
        second_cards = for_suit_of(second, prospects.cards, lane)
        quarters = quotient(4 * prospects.gains[lane], survey.unseen_count[lane])  # that a draw gains on average
        unseen = bucket(quotient(survey.unseen_count[lane], 10), 1, 4)
        rows = (
            feature(BEST_SUIT, plan, cards, _level(for_suit_of(best, prospects.total, lane))),
            feature(BEST_SUITS_TOP_TWO, plan, cards, for_suit_of(best, prospects.top_two, lane)),
            feature(SECOND_SUIT, plan, second_cards, for_suit_of(second, prospects.total, lane)),
            feature(GAIN_OF_A_DRAW, plan, cards, bucket(quarters, 0, GAINS - 1)),
            feature(VALUE_AFTER_A_DRAW, plan, bucket(2 * prospects.value[lane] + (quarters >> 1), 0, 2 * LEVELS - 1)),
            feature(CARDS_FOR_31, plan, bucket(prospects.cards_reaching[0, lane], 0, 4), unseen),
            feature(CARDS_FOR_25, plan, bucket(prospects.cards_reaching[1, lane], 0, 11), unseen),
            feature(CARDS_FOR_20, plan, bucket(prospects.cards_reaching[2, lane], 0, 15)),
            feature(SUPPLY, cards, _interest(survey, feeder, best, lane), _refusal(survey, feeder, best, lane)),
        )
        longer = put_features(listing, lane, rows, plan != SHOW)
    return longer


@inline
def _two_best_suits(prospects: Prospects, lane: int) -> tuple[Byte, Byte]:
    best = byte(0)
    second = byte(1)
    for each_suit in range(1, SUITS):
        total = prospects.total[each_suit, lane]
        is_best = total > for_suit_of(best, prospects.total, lane)
        is_second = total > for_suit_of(second, prospects.total, lane)
        second = pick_byte(is_best, best, pick_byte(is_second, each_suit, second))
        best = pick_byte(is_best, each_suit, best)
    return best, second


# Numbers as features count them.


@inline
def _interest(survey: Survey, opponent: int, card: Byte, lane: int) -> Byte:
    """A suit will do for the card."""
    collected_suit = survey.collected_suit[opponent, lane]
    if_known = pick_byte(same_suit(card, collected_suit), THEIR_SUIT, OTHER_SUIT)
    return pick_byte(collected_suit == SUITS, NOTHING_KNOWN, if_known)


@inline
def _refusal(survey: Survey, opponent: int, card: Byte, lane: int) -> Byte:
    """Returns 0 if an opponent has refused no card of a card's suit, 1 for only low ones, and 2 for a high one."""
    refused = for_suit_of(card, survey.refused[opponent], lane)
    return byte(byte(refused > 0) + byte(refused >= _TELLING_PIPS))


@inline
def _level(points: int) -> int:
    return bucket(points, 0, LEVELS - 1)


@inline
def _circuit(survey: Survey, lane: int) -> int:
    return bucket(survey.circuit[lane], 1, CIRCUITS)


@inline
def _turn(survey: Survey, lane: int) -> int:
    return bucket(survey.turn[lane], 1, TURNS)
