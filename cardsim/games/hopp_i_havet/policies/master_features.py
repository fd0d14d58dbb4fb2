"""The features that the master notices: all the expert's, and those of this module.

The order and the sizes of the groups are part of the weights format.
"""

from cardsim.compiled.datatypes import Shorts
from cardsim.compiled.jit import inline
from cardsim.compiled.words import index, lowest_bit, wide, without_lowest_bit
from cardsim.games.hopp_i_havet.engine.state import MAX_PLAYERS
from cardsim.games.hopp_i_havet.policies import expert_features
from cardsim.games.hopp_i_havet.policies.expert_features import (
    CARD_COUNTS,
    CHANCE_LEVELS,
    HOLDINGS,
    LEADS,
    STAGES,
    TABLE_SIZES,
    chance_level,
    holding_of,
    stage_of,
    table_size_of,
)
from cardsim.games.hopp_i_havet.policies.hit_chances import Whereabouts, hit_chance, secret_cards, whereabouts_of
from cardsim.games.hopp_i_havet.policies.master_survey import MasterSurvey
from cardsim.games.hopp_i_havet.view import HIGHEST_RANK, LOWEST_RANK, View
from cardsim.learning.features import FeatureLayout, add_features, bucket, feature

# The ways in which the rules may differ from the default ones. `_unusual_rules` lists them.
RULE_KINDS = 7

_layout = FeatureLayout(expert_features.ROWS)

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


@inline
def list_shared_features(view: View, survey: MasterSurvey, features: Shorts) -> int:
    """Lists the features that every ask shares, and returns their number."""
    count = expert_features.list_shared_features(view, features)
    table_size = table_size_of(view)
    stage = stage_of(view)
    rules = _unusual_rules(view)
    while rules:
        count = add_features(features, count, (feature(RULE_BY_STAGE, lowest_bit(rules), table_size, stage),))
        rules = without_lowest_bit(rules)

    for opponent in range(1, view.players):
        secrets = bucket(secret_cards(view, opponent), 0, 7)
        rows = (
            feature(LEAD_OVER_EACH, table_size, stage, bucket(view.books(0) - view.books(opponent), -8, 8)),
            feature(THEIR_SECRETS, opponent - 1, secrets, bucket(survey.ranks_shown[opponent], 0, 5)),
        )
        count = add_features(features, count, rows)

    for rank in range(LOWEST_RANK, HIGHEST_RANK + 1):
        located = whereabouts_of(view, rank).located
        if view.count(rank) > 0:
            own_rank = feature(OWN_RANK, table_size * STAGES + stage, holding_of(view, rank), located)
            count = add_features(features, count, (own_rank,))
        elif located > 0:
            count = add_features(features, count, (feature(RANK_OF_OTHERS, table_size, stage, located - 1),))
    return count


@inline
def list_ask_features(
    view: View, survey: MasterSurvey, features: Shorts, count: int, opponent: int, rank: int, whereabouts: Whereabouts
) -> int:
    """Lists the features of one ask, behind the `count` that are listed. Returns the new count.

    `survey_rank` must have surveyed this rank.
    """
    proven_chance = hit_chance(view, opponent, rank, whereabouts)
    count = expert_features.list_ask_features(view, features, count, opponent, rank, whereabouts, proven_chance)
    row = index(opponent)
    table_size = table_size_of(view)
    holding = holding_of(view, rank)
    known = view.known(opponent, rank)
    level = chance_level(survey.chance[row], known > 0)
    elsewhere = _chance_elsewhere(view, survey, opponent)
    # Repeats suggest that their secret cards are of the ranks that they have shown.
    repeats = bucket(survey.repeats[row], 0, 4) * 2 + wide(survey.places[row] > 1)
    rows = (
        feature(LIKELY_CHANCE, table_size, holding, level),
        feature(CHANCE_BY_STAGE, table_size, stage_of(view), level),
        feature(CHANCE_ELSEWHERE, table_size, holding, chance_level(elsewhere, whereabouts.located > known)),
        feature(LOOSE_CARDS, table_size * HOLDINGS + holding, whereabouts.loose, known),
        feature(LAST_CARDS_IN_SEA, bucket(view.sea, 0, 7), holding, known > 0),
        feature(THEIR_REPEATS, repeats, bucket(survey.places[row], 0, 5), bucket(survey.ranks_shown[row], 0, 5)),
    )
    count = add_features(features, count, rows)

    rules = _unusual_rules(view)
    while rules:
        by_rule = feature(ASK_BY_RULE, lowest_bit(rules) * HOLDINGS + holding, whereabouts.loose, known)
        count = add_features(features, count, (by_rule,))
        rules = without_lowest_bit(rules)
    return count


@inline
def _chance_elsewhere(view: View, survey: MasterSurvey, opponent: int) -> float:
    """Returns roughly the chance that another opponent holds the rank, and could ask you for it."""
    chance_of_none = 1.0
    for other in range(1, view.players):
        chance_of_none *= 1.0 if other == opponent else 1 - survey.chance[other]
    return 1 - chance_of_none


@inline
def _unusual_rules(view: View) -> int:
    """Returns a bit for each rule that is not at its default. Their order is stored."""
    rules = view._seen.house_rules
    kinds = (
        rules.open_hands,
        rules.giving_last_card_ends,
        rules.plays_all_books,
        not rules.lucky_draw,
        rules.asked_moves_next,
        rules.book_size == 2,
        wide(rules.books_to_win) - view.books(0) <= 2,
    )
    unusual = 0
    for kind in range(RULE_KINDS):
        unusual |= wide(kinds[kind]) << kind
    return unusual
