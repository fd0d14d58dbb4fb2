"""The expert's network: the features that it notices in an ask, and their scores.

The order and the sizes of the groups are part of the weights format.
"""

import math
from pathlib import Path

import numpy as np

from cardsim.compiled.datatypes import Address
from cardsim.compiled.features import bucket, feature, quotient
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.state import scratch_state
from cardsim.compiled.words import byte, index, pick_byte, wide
from cardsim.games.hopp_i_havet.engine.state import MAX_PLAYERS, Seen
from cardsim.games.hopp_i_havet.networks.survey import (
    SURVEY,
    WHEREABOUTS,
    Survey,
    Whereabouts,
    nearness_of,
    rank_in_slot,
    survey_slot,
    survey_strip,
)
from cardsim.games.hopp_i_havet.view import View, ask
from cardsim.learning.listing import Listing, end_listing, put_features, start_listing, start_move, want_move
from cardsim.learning.network import FeatureLayout
from cardsim.learning.scoring import STRIP, Workspace, move_at, score_as_expert, starts_strip

SHIPPED_WEIGHTS = Path(__file__).with_name("expert.npz")
# What a sure hit scores before any training. The network learns what to add to that.
SURE_HIT_SCORE = np.float32(4)

# How many values each kind of number has.
TABLE_SIZES = 4  # 2, 3, 4, and more
STAGES = 6  # of the game, by the cards left in the sea
LEADS = 9  # in books over the best opponent, from -4 to 4
CARD_COUNTS = 4  # 0 to 3
HOLDINGS = 3 * 3  # of the asked rank: how near a book you are, and how much of that is secret
CHANCE_LEVELS = 13  # a sure miss, eleven steps, and a sure hit

_CHANCE_SCALE = np.float32(10.9)  # just short of the eleven steps, so that no chance reaches the level of a sure hit
_DENSITY_STEPS = 24  # from no loose card to one in every place

_layout = FeatureLayout()

# The position, whatever the ask.
PLAYERS_AND_SEA = _layout.group(MAX_PLAYERS - 1, 14)
LEAD_BY_STAGE = _layout.group(TABLE_SIZES, STAGES, LEADS)
OWN_CARDS = _layout.group(16)
RANKS_AND_PAIRS = _layout.group(8, 5)
SURE_RANKS_AND_TRIPLES = _layout.group(4, 4)
OWN_SECRET_CARDS = _layout.group(8)
SMALLEST_HAND_AND_LEAD = _layout.group(8, LEADS)
CARDS_OVER_LARGEST_HAND = _layout.group(17)
_layout.leave_unused(45)

# The ask.
CHANCE_TO_HIT = _layout.group(TABLE_SIZES, HOLDINGS, CHANCE_LEVELS)
LOCATED_CARDS = _layout.group(HOLDINGS, CARD_COUNTS, CARD_COUNTS)
HOLDING_BY_STAGE = _layout.group(HOLDINGS, STAGES, 2)
LOOSE_CARD_DENSITY = _layout.group(HOLDINGS, 8)
WHO_IS_ASKED = _layout.group(MAX_PLAYERS - 1, MAX_PLAYERS - 1, 3)
THEIR_CARDS = _layout.group(10, CARD_COUNTS)
THEIR_BOOKS = _layout.group(7, 2, 2)
NEARNESS_TO_GOING_OUT = _layout.group(4, 6, 3)
PLACES_WITH_THEM = _layout.group(HOLDINGS, 7)
PLACES_IN_ALL_HANDS = _layout.group(HOLDINGS, 8)
_layout.leave_unused(358)

ROWS = _layout.rows


@inline
def score_asks(view: View, workspace: Workspace, weights: Address) -> None:
    """Scores the asks that are worth making."""
    if starts_strip(view, workspace):
        list_asks(view._seen, workspace)
    score_as_expert(weights, workspace, view._lane)


@inline
def start_ask(listing: Listing, slot: int, opponent: int) -> Listing:
    return start_move(listing, slot * MAX_PLAYERS + opponent)


@inline
def ask_at(view: View, workspace: Workspace, place: int) -> int:
    slot, opponent = divmod(move_at(workspace, place), MAX_PLAYERS)
    return ask(opponent, rank_in_slot(view, slot))


@kernel
def list_asks(seen: Seen, workspace: Workspace) -> None:
    survey: Survey = scratch_state(SURVEY)
    whereabouts: Whereabouts = scratch_state(WHEREABOUTS)
    survey_strip(seen, workspace, survey)
    open_hands = survey.open_hands
    listing = list_position(survey, start_listing(workspace))
    for slot in range(survey.slots):
        survey_slot(survey, slot, whereabouts)
        for opponent in range(1, survey.players):
            listing = start_ask(listing, slot, opponent)
            for lane in each_lane(STRIP):
                # With open hands, passing a hit over hides nothing, though the network has learnt that it does.
                may_miss = not (open_hands & (survey.sure_ranks[lane] > 0))
                chance = whereabouts.chance[index(opponent), lane]
                want_move(listing, lane, is_worth_asking(survey, slot, chance, may_miss, lane), SURE_HIT_SCORE * chance)
            listing = list_ask(survey, whereabouts, opponent, listing)
    end_listing(listing)


@inline
def is_worth_asking(survey: Survey, slot: int, chance: float, may_miss: bool, lane: int) -> bool:
    """With the sea empty, a sure miss changes nothing and could be repeated for ever."""
    return (byte(slot) < survey.ranks[lane]) & ((chance > np.float32(0)) | (may_miss & (survey.sea[lane] > 0)))


@kernel
def list_position(survey: Survey, listing: Listing) -> Listing:
    """Lists the features that every ask shares."""
    players = survey.players
    table_size = survey.table_size
    for lane in each_lane(STRIP):
        own_cards = survey.cards[0, lane]
        lead = bucket(survey.lead[lane], -4, 4)
        rows = (
            feature(PLAYERS_AND_SEA, players - 2, bucket(quotient(survey.sea[lane], 3), 0, 13)),
            feature(LEAD_BY_STAGE, table_size, stage_of(survey, lane), lead),
            feature(OWN_CARDS, bucket(own_cards, 1, 16)),
            feature(RANKS_AND_PAIRS, bucket(survey.ranks[lane], 1, 8), bucket(survey.pairs[lane], 0, 4)),
            feature(SURE_RANKS_AND_TRIPLES, bucket(survey.sure_ranks[lane], 0, 3), bucket(survey.triples[lane], 0, 3)),
            feature(OWN_SECRET_CARDS, bucket(survey.secret_cards[0, lane], 0, 7)),
            feature(SMALLEST_HAND_AND_LEAD, bucket(survey.smallest_hand[lane], 0, 7), lead),
            feature(CARDS_OVER_LARGEST_HAND, bucket(wide(own_cards) - survey.largest_hand[lane], -8, 8)),
        )
        longer = put_features(listing, lane, rows)
    return longer


@kernel
def list_ask(survey: Survey, whereabouts: Whereabouts, opponent: int, listing: Listing) -> Listing:
    """Lists the features of an ask for the rank that has these whereabouts."""
    asked = index(opponent)
    players = survey.players
    table_size = survey.table_size
    book_size = survey.book_size
    for lane in each_lane(STRIP):
        holding = whereabouts.holding[lane]
        known = whereabouts.known[asked, lane]
        is_sure = known > 0
        level = chance_level(whereabouts.chance[asked, lane], is_sure)
        density = quotient(_DENSITY_STEPS * whereabouts.loose[lane], whereabouts.all_places[lane])
        their_books = survey.books[asked, lane]
        is_leading_rival = their_books == survey.most_rival_books[lane]
        other_cards = bucket(survey.cards[0, lane] - whereabouts.own[lane], 0, 3)
        lead = bucket(survey.lead[lane], -3, 2)
        nearness = bucket(nearness_of(whereabouts.own[lane], book_size) + known, 1, 3)
        rows = (
            feature(CHANCE_TO_HIT, table_size, holding, level),
            feature(LOCATED_CARDS, holding, known, whereabouts.located[lane] - known),
            feature(HOLDING_BY_STAGE, holding, stage_of(survey, lane), is_sure),
            feature(LOOSE_CARD_DENSITY, holding, bucket(density, 0, 7)),
            feature(WHO_IS_ASKED, players - 2, opponent - 1, pick_byte(is_sure, 2, level > 0)),
            feature(THEIR_CARDS, bucket(survey.cards[asked, lane], 0, 9), known),
            feature(THEIR_BOOKS, bucket(wide(their_books) - survey.books[0, lane], -3, 3), is_leading_rival, is_sure),
            feature(NEARNESS_TO_GOING_OUT, other_cards, lead, nearness),
            feature(PLACES_WITH_THEM, holding, bucket(whereabouts.places[asked, lane], 0, 6)),
            feature(
                PLACES_IN_ALL_HANDS, holding, bucket(byte(whereabouts.all_places[lane] - survey.sea[lane]) >> 1, 0, 7)
            ),
        )
        longer = put_features(listing, lane, rows)
    return longer


# Numbers as features count them.


@inline
def chance_level(chance: float, is_sure: bool) -> int:
    # The square root spreads the small chances out, which are the common ones.
    step = byte(int(_CHANCE_SCALE * math.sqrt(chance)))
    return pick_byte(is_sure, CHANCE_LEVELS - 1, step + bool(chance > np.float32(0)))


@inline
def stage_of(survey: Survey, lane: int) -> int:
    return bucket(survey.sea_in_sixes[lane], 0, STAGES - 1)
