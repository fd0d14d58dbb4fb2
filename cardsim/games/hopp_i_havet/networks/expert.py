"""The expert's network: how likely an ask is to hit, the features that it notices in one, and their scores.

The order and the sizes of the groups are part of the weights format.
"""

from pathlib import Path
from typing import NamedTuple

from cardsim.compiled.datatypes import Address, Shorts
from cardsim.compiled.jit import inline
from cardsim.compiled.words import index, pick, wide, word
from cardsim.core.cards import CARD_COUNT
from cardsim.games.hopp_i_havet.engine.hands import (
    Set,
    count_members,
    ranks_held_thrice,
    ranks_held_twice,
    ranks_in,
    size_of,
)
from cardsim.games.hopp_i_havet.engine.state import MAX_PLAYERS
from cardsim.games.hopp_i_havet.view import HIGHEST_RANK, LOWEST_RANK, View, ask
from cardsim.learning.network import FeatureLayout, Workspace, add_features, add_move, bucket, feature, start_scoring

SHIPPED_WEIGHTS = Path(__file__).with_name("expert.npz")
# What a sure hit scores before any training. The network learns what to add to that.
SURE_HIT_SCORE = 4.0

# How many values each kind of number has.
TABLE_SIZES = 4  # 2, 3, 4, and more
STAGES = 6  # of the game, by the cards left in the sea
LEADS = 9  # in books over the best opponent, from -4 to 4
CARD_COUNTS = 4  # 0 to 3
HOLDINGS = 3 * 3  # of the asked rank: how near a book you are, and how much of that is secret
CHANCE_LEVELS = 13  # a sure miss, eleven steps, and a sure hit

_CHANCE_SCALE = 10.9  # just short of the eleven steps, so that no chance reaches the level of a sure hit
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
def score_asks(view: View, weights: Address, workspace: Workspace) -> None:
    """Scores the asks that are worth making."""
    start_scoring(weights, workspace, list_shared_features(view, workspace.shared_features))
    # With the sea empty, a sure miss changes nothing and could be repeated for ever. With open hands, passing a
    # hit over hides nothing, though the network has learnt that it does.
    may_miss = view.sea > 0 and not (view.open_hands and sure_ranks(view) != 0)
    for rank in range(LOWEST_RANK, HIGHEST_RANK + 1):
        if view.count(rank) == 0:
            continue
        whereabouts = whereabouts_of(view, rank)
        for opponent in range(1, view.players):
            chance = hit_chance(view, opponent, rank, whereabouts)
            if chance > 0 or may_miss:
                features = workspace.features[index(workspace.count)]
                count = list_ask_features(view, features, opponent, rank, whereabouts, chance)
                add_move(weights, workspace, ask(opponent, rank), count, SURE_HIT_SCORE * chance)


# Where the cards of a rank can be


class Whereabouts(NamedTuple):
    """The cards of one rank that are neither yours nor laid down."""

    located: int  # known to be with opponents
    loose: int  # the others
    places: int  # that the loose cards could be in: the sea, and opponents' secret cards


@inline
def sure_ranks(view: View) -> Set:
    """Returns those of your ranks that an opponent is known to hold."""
    shown = word(0)
    for opponent in range(1, view.players):
        shown = word(shown | ranks_in(view._known_hand(opponent)))
    return word(shown & ranks_in(view._hand))


@inline
def secret_cards(view: View, opponent: int) -> int:
    """Returns how many of a player's cards the others do not know."""
    return view.cards(opponent) - wide(size_of(view._known_hand(opponent)))


@inline
def places_with(view: View, opponent: int, rank: int) -> int:
    """Returns how many of an opponent's secret cards could be of a rank: those drawn since they last had none."""
    secret = secret_cards(view, opponent)
    draws = view.draws_since_none(opponent, rank)
    return secret if draws < 0 else min(secret, draws)


@inline
def whereabouts_of(view: View, rank: int) -> Whereabouts:
    located = 0
    places = view.sea
    for opponent in range(1, view.players):
        located += view.known(opponent, rank)
        places += places_with(view, opponent, rank)
    loose = 4 - view.laid(rank) - view.count(rank) - located
    return Whereabouts(located, loose, places)


@inline
def hit_chance(view: View, opponent: int, rank: int, whereabouts: Whereabouts) -> float:
    """Returns the chance that an opponent holds a rank, if each loose card is equally likely in every free place."""
    if view.known(opponent, rank) > 0:
        return 1.0
    return chance_of_any(places_with(view, opponent, rank), whereabouts)


@inline
def chance_of_any(places: int, whereabouts: Whereabouts) -> float:
    """Returns the chance that a loose card lies in any of so many of the free places."""
    places_elsewhere = whereabouts.places - places
    miss_chance = 1.0
    for placed in range(whereabouts.loose):
        miss_chance *= max(places_elsewhere - placed, 0) / max(whereabouts.places - placed, 1)
    return 1 - miss_chance


# The features


@inline
def list_shared_features(view: View, features: Shorts) -> int:
    """Lists the features that every ask shares, and returns their number."""
    hand = view._hand
    lead = bucket(view.books(0) - _most_rival_books(view), -4, 4)
    smallest_hand = CARD_COUNT
    largest_hand = 0
    for opponent in range(1, view.players):
        smallest_hand = min(smallest_hand, view.cards(opponent))
        largest_hand = max(largest_hand, view.cards(opponent))
    ranks = count_members(ranks_in(hand))
    pairs = count_members(ranks_held_twice(hand))
    triples = count_members(ranks_held_thrice(hand))
    rows = (
        feature(PLAYERS_AND_SEA, view.players - 2, bucket(view.sea // 3, 0, 13)),
        feature(LEAD_BY_STAGE, table_size_of(view), stage_of(view), lead),
        feature(OWN_CARDS, bucket(view.cards(0), 1, 16)),
        feature(RANKS_AND_PAIRS, bucket(ranks, 1, 8), bucket(pairs, 0, 4)),
        feature(SURE_RANKS_AND_TRIPLES, bucket(count_members(sure_ranks(view)), 0, 3), bucket(triples, 0, 3)),
        feature(OWN_SECRET_CARDS, bucket(secret_cards(view, 0), 0, 7)),
        feature(SMALLEST_HAND_AND_LEAD, bucket(smallest_hand, 0, 7), lead),
        feature(CARDS_OVER_LARGEST_HAND, bucket(view.cards(0) - largest_hand, -8, 8)),
    )
    return add_features(features, 0, rows)


@inline
def list_ask_features(
    view: View, features: Shorts, opponent: int, rank: int, whereabouts: Whereabouts, chance: float
) -> int:
    """Lists the features of one ask, and returns their number."""
    known = view.known(opponent, rank)
    is_sure = known > 0
    nearness = _nearness(view, rank)
    holding = holding_of(view, rank)
    density = int(_DENSITY_STEPS * whereabouts.loose / max(whereabouts.places, 1))
    most_rival_books = _most_rival_books(view)
    their_books = view.books(opponent)
    other_cards = bucket(view.cards(0) - view.count(rank), 0, 3)
    lead = bucket(view.books(0) - most_rival_books, -3, 2)
    rows = (
        feature(CHANCE_TO_HIT, table_size_of(view), holding, chance_level(chance, is_sure)),
        feature(LOCATED_CARDS, holding, known, whereabouts.located - known),
        feature(HOLDING_BY_STAGE, holding, stage_of(view), is_sure),
        feature(LOOSE_CARD_DENSITY, holding, bucket(density, 0, 7)),
        feature(WHO_IS_ASKED, view.players - 2, opponent - 1, pick(is_sure, 2, chance > 0)),
        feature(THEIR_CARDS, bucket(view.cards(opponent), 0, 9), known),
        feature(THEIR_BOOKS, bucket(their_books - view.books(0), -3, 3), their_books == most_rival_books, is_sure),
        feature(NEARNESS_TO_GOING_OUT, other_cards, lead, bucket(nearness + known, 1, 3)),
        feature(PLACES_WITH_THEM, holding, bucket(places_with(view, opponent, rank), 0, 6)),
        feature(PLACES_IN_ALL_HANDS, holding, bucket(whereabouts.places - view.sea, 0, 15) // 2),
    )
    return add_features(features, 0, rows)


@inline
def chance_level(chance: float, is_sure: bool) -> int:
    # The square root spreads the small chances out, which are the common ones.
    return pick(is_sure, CHANCE_LEVELS - 1, pick(chance > 0, 1 + int(_CHANCE_SCALE * chance**0.5), 0))


@inline
def holding_of(view: View, rank: int) -> int:
    """Returns one of the HOLDINGS, for a rank that you hold."""
    return _nearness(view, rank) * 3 + _secrecy(view, rank)


@inline
def _nearness(view: View, rank: int) -> int:
    """It is counted back from a whole book, so that one card of a pair looks like three of a four."""
    return 3 - (view.book_size - view.count(rank))


@inline
def _secrecy(view: View, rank: int) -> int:
    """Returns 0 if the others know all your cards of a rank, 1 if they know some, and 2 if they know none."""
    known = view.known(0, rank)
    return pick(known == 0, 2, known < view.count(rank))


@inline
def _most_rival_books(view: View) -> int:
    most = 0
    for opponent in range(1, view.players):
        most = max(most, view.books(opponent))
    return most


@inline
def table_size_of(view: View) -> int:
    return bucket(view.players, 2, 5)


@inline
def stage_of(view: View) -> int:
    return bucket(view.sea // 6, 0, STAGES - 1)
