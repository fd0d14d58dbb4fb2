"""The master's network: what it notices beyond all that the expert does, and its scores.

It works out what the opponents' asks suggest beyond what they prove. An attentive player who knows of a sure hit takes
it before guessing. So one who guessed, while someone else was known to hold a rank, had none of that rank. Only the
card that they then drew can be of it.

The order and the sizes of the groups are part of the weights format.
"""

from pathlib import Path
from typing import Annotated

import numpy as np

from cardsim.compiled.datatypes import Address, Byte, Bytes, Floats, Long
from cardsim.compiled.features import bucket, feature
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import LANE, State, layout_of, overwrite, scratch_state
from cardsim.compiled.words import (
    byte,
    count_word_bits,
    has_bit,
    index,
    lowest_bit,
    not_unrolled,
    pick,
    pick_byte,
    pick_short,
    wide,
    without_lowest_bit,
)
from cardsim.core.cards import RANK_COUNT
from cardsim.games.hopp_i_havet.engine.hands import count_of, ranks_in
from cardsim.games.hopp_i_havet.engine.rules import HouseRules
from cardsim.games.hopp_i_havet.engine.state import MAX_PLAYERS, Seen, logged_ask, seat_at
from cardsim.games.hopp_i_havet.networks import expert
from cardsim.games.hopp_i_havet.networks.expert import CARD_COUNTS, CHANCE_LEVELS, HOLDINGS, LEADS, STAGES, TABLE_SIZES
from cardsim.games.hopp_i_havet.networks.survey import (
    WHEREABOUTS,
    Survey,
    Whereabouts,
    holding_of,
    survey_slot,
    survey_strip,
    work_out_chances,
)
from cardsim.games.hopp_i_havet.view import View
from cardsim.learning.listing import Listing, end_listing, put_features, start_listing, want_move
from cardsim.learning.network import FeatureLayout, as_bits
from cardsim.learning.scoring import STRIP, Workspace, score_as_master, starts_strip

SHIPPED_WEIGHTS = Path(__file__).with_name("master.npz")

# The ways in which the rules may differ from the default ones. `_unusual_rules` lists them.
RULE_KINDS = 7

_layout = FeatureLayout(expert.ROWS)

# The position, whatever the ask.
RULE_BY_STAGE = _layout.group(RULE_KINDS, TABLE_SIZES, STAGES)
LEAD_OVER_EACH = _layout.group(TABLE_SIZES, STAGES, 2 * LEADS - 1)  # once for each opponent
THEIR_SECRETS = _layout.group(MAX_PLAYERS - 1, 8, 6)  # once for each opponent
OWN_RANK = _layout.group(TABLE_SIZES * STAGES, HOLDINGS, CARD_COUNTS)  # once for each rank that you hold
RANK_OF_OTHERS = _layout.group(TABLE_SIZES, STAGES, CARD_COUNTS)  # once for each other rank that has been shown

# The ask.
LIKELY_CHANCE = _layout.group(TABLE_SIZES, HOLDINGS, CHANCE_LEVELS)
CHANCE_BY_STAGE = _layout.group(TABLE_SIZES, STAGES, CHANCE_LEVELS)
CHANCE_ELSEWHERE = _layout.group(TABLE_SIZES, HOLDINGS, CHANCE_LEVELS)
LOOSE_CARDS = _layout.group(TABLE_SIZES * HOLDINGS, CARD_COUNTS, CARD_COUNTS)
LAST_CARDS_IN_SEA = _layout.group(8, HOLDINGS, 2)
THEIR_REPEATS = _layout.group(5 * 2, 6, 6)
ASK_BY_RULE = _layout.group(RULE_KINDS * HOLDINGS, CARD_COUNTS, CARD_COUNTS)

ROWS = _layout.rows

_ASKS_LOOKED_BACK = 48
_MOST_BOOKS = 2 * RANK_COUNT
_NEVER = 255  # asks ago


class _Survey(State):
    lanes = STRIP

    basic: Survey
    unusual_rules: Annotated[Bytes, LANE]  # a set of rule kinds
    all_unusual_rules: Long  # those that any lane could have
    asks: Annotated[Bytes, LANE]  # the log counts them in a byte too

    # For each player.
    asks_since_miss: Annotated[Bytes, MAX_PLAYERS, LANE]  # by anyone, since their latest miss. It may be _NEVER.
    repeats: Annotated[Bytes, MAX_PLAYERS, LANE]  # their misses in a row that showed no new rank
    ranks_shown: Annotated[Bytes, MAX_PLAYERS, LANE]
    first_ask: Annotated[Bytes, RANK_COUNT, MAX_PLAYERS, LANE]  # for each slot, as the log has it

    # One loop leaves these for the next.
    shown_for: Annotated[Bytes, LANE]
    located: Annotated[Bytes, LANE]
    chance_of_none: Annotated[Floats, LANE]


_SURVEY = layout_of(_Survey)


@inline
def score_asks(view: View, workspace: Workspace, weights: Address) -> None:
    """Scores the asks that are worth making."""
    if starts_strip(view, workspace):
        list_asks(view._seen, workspace)
    score_as_master(weights, workspace, view._lane)


@kernel
def list_asks(seen: Seen, workspace: Workspace) -> None:
    survey: _Survey = scratch_state(_SURVEY)
    proven: Whereabouts = scratch_state(WHEREABOUTS)
    likely: Whereabouts = scratch_state(WHEREABOUTS)
    basic = survey.basic
    survey_strip(seen, workspace, basic)
    survey.all_unusual_rules = _unusual_rules(seen.house_rules, _MOST_BOOKS)
    for lane in range(workspace.strip_size):
        _gather(View(seen, index(workspace.engine_lanes[index(lane)])), survey, index(lane))

    listing = _list_position(survey, expert.list_position(basic, start_listing(workspace)))
    for slot in range(basic.slots):
        survey_slot(basic, slot, proven)
        overwrite(likely, proven)
        _trust_attentiveness(survey, index(slot), likely)
        for opponent in range(1, basic.players):
            listing = expert.start_ask(listing, slot, opponent)
            for lane in each_lane(STRIP):
                is_wanted = expert.is_worth_asking(basic, slot, proven.chance[index(opponent), lane], True, lane)
                want_move(listing, lane, is_wanted, expert.SURE_HIT_SCORE * likely.chance[index(opponent), lane])
            listing = expert.list_ask(basic, proven, opponent, listing)
            listing = _list_ask(survey, likely, index(opponent), listing)
    end_listing(listing)


# The survey


@inline
def _gather(view: View, survey: _Survey, lane: int) -> None:
    survey.unusual_rules[lane] = _unusual_rules(view._seen.house_rules, view.books(0))
    survey.asks[lane] = byte(view.asks)
    for each in range(view.players):
        player = index(each)
        survey.asks_since_miss[player, lane] = _NEVER
        survey.repeats[player, lane] = 0
        survey.ranks_shown[player, lane] = count_word_bits(ranks_in(view._known_hand(player)))
        by_rank = view._seen.first_ask[view._lane, seat_at(view._seen, view._lane, each)]
        for slot in range(survey.basic.ranks[lane]):
            survey.first_ask[index(slot), player, lane] = by_rank[survey.basic.rank[index(slot), lane]]
    _gather_misses(view, survey, lane)


@inline
def _gather_misses(view: View, survey: _Survey, lane: int) -> None:
    """Goes back through the latest asks, until every opponent has had a miss that showed a new rank."""
    still_repeating = (1 << view.players) - 2  # a set of players
    back = 1
    while still_repeating and back <= min(view.asks, _ASKS_LOOKED_BACK):
        ask = logged_ask(view._seen, view._lane, view.asks - back)
        from_you = ask.asker_seat - (view.seat - 1)
        player = pick(from_you < 0, from_you + view.players, from_you)
        row = index(player)
        is_miss = ask.cards_got == 0
        known = byte(count_of(view._known_hand(row), ask.rank))
        first_ask = view._seen.first_ask[view._lane, index(ask.asker_seat), index(ask.rank)]
        is_repeat = _asks_since_shown(survey, known, first_ask, view.open_hands, lane) > back
        still_repeating &= ~(wide(is_miss & (not is_repeat)) << player)
        survey.asks_since_miss[row, lane] = min(survey.asks_since_miss[row, lane], pick_byte(is_miss, back, _NEVER))
        survey.repeats[row, lane] += is_miss & has_bit(still_repeating, player)
        back += 1


@inline
def _asks_since_shown(survey: _Survey, known: Byte, first_ask: Byte, open_hands: bool, lane: int) -> Byte:
    """Returns how many asks ago a player first asked for a rank that they are known to hold, or else 0."""
    return pick_byte((known == 0) | open_hands, 0, survey.asks[lane] - first_ask)


@inline
def _trust_attentiveness(survey: _Survey, slot: int, whereabouts: Whereabouts) -> None:
    """Narrows the whereabouts down to where the loose cards are likely to be, if all opponents are attentive."""
    basic = survey.basic
    open_hands = basic.open_hands
    for lane in each_lane(STRIP):
        survey.shown_for[lane] = 0
    for player in range(basic.players):
        for lane in each_lane(STRIP):
            known = byte(count_of(basic.known_hand[index(player), lane], basic.rank[slot, lane]))
            since = _asks_since_shown(survey, known, survey.first_ask[slot, index(player), lane], open_hands, lane)
            survey.shown_for[lane] = max(survey.shown_for[lane], since)

    for each in range(1, basic.players):
        opponent = index(each)
        for lane in each_lane(STRIP):
            has_guessed = survey.asks_since_miss[opponent, lane] < survey.shown_for[lane]
            has_passed_it_over = has_guessed & (whereabouts.known[opponent, lane] == 0)
            ruled_out = pick_byte(has_passed_it_over, max(whereabouts.places[opponent, lane], byte(1)) - 1, 0)
            whereabouts.places[opponent, lane] -= ruled_out
            whereabouts.all_places[lane] -= ruled_out
    work_out_chances(basic.players, whereabouts)


# The features


@inline
def _list_position(survey: _Survey, listing: Listing) -> Listing:
    """Lists the features that every ask shares."""
    basic = survey.basic
    table_size = basic.table_size
    for each in range(1, basic.players):
        opponent = index(each)
        for lane in each_lane(STRIP):
            lead = bucket(wide(basic.books[0, lane]) - basic.books[opponent, lane], -8, 8)
            secrets = bucket(basic.secret_cards[opponent, lane], 0, 7)
            rows = (
                feature(LEAD_OVER_EACH, table_size, expert.stage_of(basic, lane), lead),
                feature(THEIR_SECRETS, each - 1, secrets, bucket(survey.ranks_shown[opponent, lane], 0, 5)),
            )
            longer = put_features(listing, lane, rows)
        listing = longer

    for rank in range(not_unrolled(RANK_COUNT)):
        listing = _list_rank(survey, rank, listing)

    kinds = survey.all_unusual_rules
    while kinds:
        kind = lowest_bit(kinds)
        kinds = without_lowest_bit(kinds)
        for lane in each_lane(STRIP):
            by_stage = feature(RULE_BY_STAGE, kind, table_size, expert.stage_of(basic, lane))
            longer = put_features(listing, lane, (by_stage,), _has_rule(survey, kind, lane))
        listing = longer
    return listing


@inline
def _list_rank(survey: _Survey, rank: int, listing: Listing) -> Listing:
    basic = survey.basic
    table_size = basic.table_size
    book_size = basic.book_size
    for lane in each_lane(STRIP):
        survey.located[lane] = 0
    for opponent in range(1, basic.players):
        for lane in each_lane(STRIP):
            survey.located[lane] += byte(count_of(basic.known_hand[index(opponent), lane], rank))

    for lane in each_lane(STRIP):
        own = byte(count_of(basic.hand[lane], rank))
        holding = holding_of(own, byte(count_of(basic.known_hand[0, lane], rank)), book_size)
        located = survey.located[lane]
        if_own = feature(OWN_RANK, table_size * STAGES + expert.stage_of(basic, lane), holding, located)
        if_not = feature(RANK_OF_OTHERS, table_size, expert.stage_of(basic, lane), located - 1)
        longer = put_features(listing, lane, (pick_short(own > 0, if_own, if_not),), (own > 0) | (located > 0))
    return longer


@inline
def _list_ask(survey: _Survey, likely: Whereabouts, asked: int, listing: Listing) -> Listing:
    basic = survey.basic
    table_size = basic.table_size
    _work_out_chance_of_none(survey, likely, asked)
    for lane in each_lane(STRIP):
        holding = likely.holding[lane]
        known = likely.known[asked, lane]
        places = likely.places[asked, lane]
        level = expert.chance_level(likely.chance[asked, lane], known > 0)
        elsewhere = expert.chance_level(np.float32(1) - survey.chance_of_none[lane], likely.located[lane] > known)
        # Repeats suggest that their secret cards are of the ranks that they have shown.
        repeats = bucket(survey.repeats[asked, lane], 0, 4) * 2 + (places > 1)
        rows = (
            feature(LIKELY_CHANCE, table_size, holding, level),
            feature(CHANCE_BY_STAGE, table_size, expert.stage_of(basic, lane), level),
            feature(CHANCE_ELSEWHERE, table_size, holding, elsewhere),
            feature(LOOSE_CARDS, table_size * HOLDINGS + holding, likely.loose[lane], known),
            feature(LAST_CARDS_IN_SEA, bucket(basic.sea[lane], 0, 7), holding, known > 0),
            feature(THEIR_REPEATS, repeats, bucket(places, 0, 5), bucket(survey.ranks_shown[asked, lane], 0, 5)),
        )
        longer = put_features(listing, lane, rows)

    kinds = survey.all_unusual_rules
    while kinds:
        kind = lowest_bit(kinds)
        kinds = without_lowest_bit(kinds)
        listing = longer
        for lane in each_lane(STRIP):
            by_rule = feature(
                ASK_BY_RULE, kind * HOLDINGS + likely.holding[lane], likely.loose[lane], likely.known[asked, lane]
            )
            longer = put_features(listing, lane, (by_rule,), _has_rule(survey, kind, lane))
    return longer


@inline
def _work_out_chance_of_none(survey: _Survey, likely: Whereabouts, asked: int) -> None:
    """That is roughly the chance that no other opponent holds the rank, and could ask you for it."""
    for lane in each_lane(STRIP):
        survey.chance_of_none[lane] = 1
    for other in range(1, survey.basic.players):
        if other != wide(asked):
            for lane in each_lane(STRIP):
                survey.chance_of_none[lane] *= np.float32(1) - likely.chance[index(other), lane]


@inline
def _has_rule(survey: _Survey, kind: int, lane: int) -> bool:
    return byte(survey.unusual_rules[lane] & byte(1 << kind)) != 0


@inline
def _unusual_rules(rules: HouseRules, own_books: int) -> int:
    """Returns a bit for each rule that is not at its default. Their order is stored."""
    kinds = (
        rules.open_hands,
        rules.giving_last_card_ends,
        rules.plays_all_books,
        not rules.lucky_draw,
        rules.asked_moves_next,
        rules.book_size == 2,
        wide(rules.books_to_win) - own_books <= 2,
    )
    return as_bits(kinds)
