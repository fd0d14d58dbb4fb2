"""The master's network: what it notices beyond all that the expert does, and its scores.

It works out what the opponents' asks suggest beyond what they prove. An attentive player who knows of a sure hit takes
it before guessing. So one who guessed, while someone else was known to hold a rank, had none of that rank. Only the
card that they then drew can be of it.

The order and the sizes of the groups are part of the weights format.
"""

from pathlib import Path
from typing import Annotated

from cardsim.compiled.datatypes import Address, Doubles, Long, Longs, Shorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.state import State, layout_of, scratch_state
from cardsim.compiled.words import index, lowest_bit, pick, wide, without_lowest_bit
from cardsim.games.hopp_i_havet.engine.hands import count_members, ranks_in
from cardsim.games.hopp_i_havet.engine.state import ASKS_KEPT, MAX_PLAYERS, Seen, logged_ask, seat_at
from cardsim.games.hopp_i_havet.networks import expert
from cardsim.games.hopp_i_havet.networks.expert import (
    CARD_COUNTS,
    CHANCE_LEVELS,
    HOLDINGS,
    LEADS,
    STAGES,
    SURE_HIT_SCORE,
    TABLE_SIZES,
    Whereabouts,
    chance_level,
    chance_of_any,
    hit_chance,
    holding_of,
    places_with,
    secret_cards,
    stage_of,
    table_size_of,
    whereabouts_of,
)
from cardsim.games.hopp_i_havet.view import HIGHEST_RANK, LOWEST_RANK, View, ask
from cardsim.learning.network import (
    FeatureLayout,
    WideWorkspace,
    add_features,
    add_move,
    as_bits,
    bucket,
    feature,
    start_scoring,
)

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
_NEVER = ASKS_KEPT  # asks ago


class _Survey(State):
    # For each player, counted from you.
    asks_since_miss: Annotated[Longs, MAX_PLAYERS]  # by anyone, since their latest miss. It may be _NEVER.
    repeats: Annotated[Longs, MAX_PLAYERS]  # their misses in a row that showed no new rank
    ranks_shown: Annotated[Longs, MAX_PLAYERS]

    # For the rank that was last surveyed, if all opponents are attentive.
    places: Annotated[Longs, MAX_PLAYERS]
    chance: Annotated[Doubles, MAX_PLAYERS]  # that each holds it
    all_places: Long  # the sea's too


_SURVEY = layout_of(_Survey)


@kernel
def score_asks(seen: Seen, lane: int, weights: Address, workspace: WideWorkspace) -> None:
    """Scores the asks that are worth making."""
    view = View(seen, lane)
    survey: _Survey = scratch_state(_SURVEY)
    _survey_asks(view, survey)
    start_scoring(weights, workspace, _list_shared_features(view, survey, workspace.shared_features))
    for rank in range(LOWEST_RANK, HIGHEST_RANK + 1):
        if view.count(rank) == 0:
            continue
        whereabouts = whereabouts_of(view, rank)
        _survey_rank(view, survey, rank, whereabouts)
        for opponent in range(1, view.players):
            # With the sea empty, a sure miss changes nothing and could be repeated for ever.
            if view.sea > 0 or hit_chance(view, opponent, rank, whereabouts) > 0:
                features = workspace.features[index(workspace.count)]
                count = _list_ask_features(view, survey, features, opponent, rank, whereabouts)
                add_move(weights, workspace, ask(opponent, rank), count, SURE_HIT_SCORE * survey.chance[opponent])


# The survey


@inline
def _survey_asks(view: View, survey: _Survey) -> None:
    """Goes through the latest asks, from the last one back."""
    for player in range(view.players):
        survey.asks_since_miss[player] = _NEVER
        survey.repeats[player] = 0
        survey.ranks_shown[player] = count_members(ranks_in(view._known_hand(player)))

    has_shown_new_rank = 0  # a set of players
    for back in range(1, min(view.asks, _ASKS_LOOKED_BACK) + 1):
        ask = logged_ask(view._seen, view._lane, view.asks - back)
        if ask.cards_got > 0:
            continue
        from_you = ask.asker_seat - (view.seat - 1)
        player = pick(from_you < 0, from_you + view.players, from_you)
        row = index(player)
        survey.asks_since_miss[row] = min(survey.asks_since_miss[row], back)
        is_repeat = _asks_since_shown(view, player, ask.rank + LOWEST_RANK) > back
        has_shown_new_rank |= wide(not is_repeat) << player
        survey.repeats[row] += (has_shown_new_rank >> player) & 1 == 0


@inline
def _asks_since_shown(view: View, player: int, rank: int) -> int:
    """Returns how many asks ago a player first asked for a rank that they are known to hold, or else 0."""
    if view.known(player, rank) == 0 or view.open_hands:
        return 0
    first_ask = view._seen.first_ask[view._lane, seat_at(view._seen, view._lane, player), index(rank - LOWEST_RANK)]
    return (view.asks - wide(first_ask)) % ASKS_KEPT


@inline
def _survey_rank(view: View, survey: _Survey, rank: int, whereabouts: Whereabouts) -> None:
    """Fills in where the loose cards of a rank are likely to be. `_survey_asks` comes first."""
    shown_for = 0
    for player in range(view.players):
        shown_for = max(shown_for, _asks_since_shown(view, player, rank))

    survey.all_places = view.sea
    for opponent in range(1, view.players):
        places = places_with(view, opponent, rank)
        has_passed_it_over = view.known(opponent, rank) == 0 and survey.asks_since_miss[opponent] < shown_for
        survey.places[opponent] = pick(has_passed_it_over, min(places, 1), places)
        survey.all_places += survey.places[opponent]

    likely = Whereabouts(whereabouts.located, whereabouts.loose, survey.all_places)
    for opponent in range(1, view.players):
        is_sure = view.known(opponent, rank) > 0
        survey.chance[opponent] = 1.0 if is_sure else chance_of_any(survey.places[opponent], likely)


# The features


@inline
def _list_shared_features(view: View, survey: _Survey, features: Shorts) -> int:
    """Lists the features that every ask shares, and returns their number."""
    count = expert.list_shared_features(view, features)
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
def _list_ask_features(
    view: View, survey: _Survey, features: Shorts, opponent: int, rank: int, whereabouts: Whereabouts
) -> int:
    """Lists the features of one ask, and returns their number. `_survey_rank` must have surveyed its rank."""
    proven_chance = hit_chance(view, opponent, rank, whereabouts)
    count = expert.list_ask_features(view, features, opponent, rank, whereabouts, proven_chance)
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
def _chance_elsewhere(view: View, survey: _Survey, opponent: int) -> float:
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
    return as_bits(kinds)
