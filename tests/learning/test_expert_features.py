"""The experts' and the masters' features stay inside their groups, their lists and the weights.

Compiled code checks no bounds, so a number that is too large would quietly read another feature's weights.
These tests run the same functions as plain Python, on positions from real games.
"""

from itertools import cycle, islice, product
from math import prod
from pathlib import Path

import numpy as np
import pytest
from hidden_cards import before_each_move, count_moves
from strategies import VARIED_POLICIES

import cardsim
from cardsim.compiled.state import new_state
from cardsim.core.game import find_game
from cardsim.games.hopp_i_havet.policies import expert_features as hopp_i_havet_features
from cardsim.games.hopp_i_havet.policies import master_features as hopp_i_havet_master_features
from cardsim.games.hopp_i_havet.policies import master_survey as hopp_i_havet_master_survey
from cardsim.games.hopp_i_havet.policies.hit_chances import hit_chance, whereabouts_of
from cardsim.games.hopp_i_havet.policies.training import MOST_FEATURES
from cardsim.games.hopp_i_havet.view import RANKS
from cardsim.games.scat.policies import expert as scat_expert
from cardsim.games.scat.policies import expert_features as scat_features
from cardsim.games.scat.policies import expert_survey as scat_survey
from cardsim.games.scat.policies.choices import choice_count
from cardsim.games.thirty_one.policies.shared_features import ROLES
from cardsim.games.trettien.policies import expert_features as trettien_features
from cardsim.games.trettien.policies import master as trettien_master
from cardsim.games.trettien.policies import master_features as trettien_master_features
from cardsim.games.trettien.policies import master_survey as trettien_master_survey
from cardsim.games.trettien.policies.expert import is_legal
from cardsim.games.trettien.policies.expert_outcomes import EXCHANGES
from cardsim.games.trettien.policies.expert_survey import Survey, survey_position
from cardsim.games.trettien.policies.master_survey import CLOSELY_WATCHED
from cardsim.games.trettien.policies.routine import is_routine
from cardsim.learning.features import MAX_LISTED, Group, feature

# By game and policy.
FEATURE_MODULES = {
    ("trettien", "expert"): trettien_features,
    ("hopp-i-havet", "expert"): hopp_i_havet_features,
    ("scat", "expert"): scat_features,
    ("trettien", "master"): trettien_master_features,
    ("hopp-i-havet", "master"): hopp_i_havet_master_features,
}
each_network = pytest.mark.parametrize("network", FEATURE_MODULES, ids="-".join)
RULES_TO_TRY = {
    "trettien": [
        {},
        {"deck": 36, "three_of_a_kind": "none", "three_aces": "fire", "lives": 9, "max_circuits": 10},
        {"knock_after_swap": True, "knock_from": "first_turn", "dealer_choice": True, "passing": False, "lives": 1},
    ],
    "hopp-i-havet": [
        {},
        {"book_size": 2, "ending": "all_books"},
        {"open_hands": True, "hand_size": 8, "ending": "all_books"},
        {"hand_size": 1, "lucky_draw": False, "turn_passes_to": "asked", "ending": "all_books"},
        {"hand_size": 1, "refill": 7, "book_size": 2, "ending": "all_books"},
    ],
    "scat": [{"lives": 1}, {"three_of_a_kind": 30.5, "three_aces": "fire", "instant_31": False, "lives": 2}],
}
# Hopp i havet's trainer keeps each ask's features in a shorter list of its own.
LONGEST_LIST = {"trettien": MAX_LISTED, "hopp-i-havet": min(MAX_LISTED, MOST_FEATURES), "scat": MAX_LISTED}
POSITIONS_PER_GAME = 12


def groups_of(network):
    """Returns the groups that a network declares, by name."""
    return {name: value for name, value in vars(FEATURE_MODULES[network]).items() if isinstance(value, Group)}


# The layout


# Some groups have copies, such as one for each role of an opponent. These are the first group of each run, the rows of
# one copy, and the number of copies.
COPIED_GROUPS = {
    ("trettien", "expert"): [
        (trettien_features.KNOWN_CARDS, trettien_features.OPPONENT_ROWS, ROLES),
        (trettien_features.LEAD_OVER_KNOWN, trettien_features.THREAT_ROWS, ROLES),
    ],
    ("scat", "expert"): [
        (scat_features.KNOWN_CARDS, scat_features.OPPONENT_ROWS, ROLES),
        (scat_features.LEAD_OVER_KNOWN, scat_features.LEAD_ROWS, ROLES),
    ],
    ("trettien", "master"): [
        (trettien_master_features.TRACK_RECORD, trettien_master_features.OPPONENT_ROWS, ROLES),
        (trettien_master_features.CARD_FOR_THEM, trettien_master_features.THREAT_ROWS, CLOSELY_WATCHED),
    ],
}


def rows_of(network, group):
    """Returns the rows of a group, and of all its copies."""
    rows = range(group.first_row, group.first_row + prod(group.sizes))
    for first_copied, rows_per_copy, copies in COPIED_GROUPS.get(network, []):
        if 0 <= group.first_row - first_copied.first_row < rows_per_copy:
            return {row + copy * rows_per_copy for row in rows for copy in range(copies)}
    return set(rows)


@each_network
def test_groups_share_no_row(network):
    taken = {0}  # the output's row
    for name, group in groups_of(network).items():
        rows = rows_of(network, group)
        assert taken.isdisjoint(rows), name
        assert max(rows) < FEATURE_MODULES[network].ROWS, name
        taken |= rows


@each_network
def test_the_shipped_weights_have_the_layouts_rows(network):
    module = FEATURE_MODULES[network]
    with np.load(Path(module.__file__).with_name(f"{network[1]}.npz")) as weights:
        assert len(weights["steps"]) == module.ROWS


# Real positions


def sample_views(game):
    """Yields positions from start to end of a game, for each number of players and each set of rules."""
    for seed, (players, rules) in enumerate(product(find_game(game).players, RULES_TO_TRY[game])):
        seats = list(islice(cycle(VARIED_POLICIES[game]), players))
        [record] = cardsim.trace(game, seats, rules=rules, seed=seed, number=1)
        step = max(count_moves(record) // POSITIONS_PER_GAME, 1)
        for match, _ in islice(before_each_move(record), 0, None, step):
            yield match.view


def new_feature_list():
    """Returns a list with room to spare, so that too many features fail an assert and not an index."""
    return [0] * (2 * MAX_LISTED)


def trettien_feature_lists(view):
    """Yields the rows that the expert lists for each legal move."""
    if is_routine(view):
        return
    survey = new_state(Survey)
    survey_position(view._seen, view._lane, survey)
    assert 0 <= min(survey.role) <= max(survey.role) < ROLES
    listed = new_feature_list()
    shared = trettien_features.list_shared_features(view, survey, listed)
    for knocks in (False, True) if view.can_knock else (False,):
        by_exchange = new_state(trettien_features.MoveFeatures)
        trettien_features.list_move_features.py_func(view._seen, view._lane, survey, knocks, by_exchange)
        for exchange in range(EXCHANGES):
            yield listed[: trettien_features.add_column(listed, shared, by_exchange, exchange)]


def hopp_i_havet_feature_lists(view):
    """Yields the rows that the expert lists for each legal ask."""
    listed = new_feature_list()
    shared = hopp_i_havet_features.list_shared_features(view, listed)
    held_ranks = [rank for rank in RANKS if view.count(rank) > 0]
    for rank, opponent in product(held_ranks, range(1, view.players)):
        whereabouts = whereabouts_of(view, rank)
        chance = hit_chance(view, opponent, rank, whereabouts)
        count = hopp_i_havet_features.list_ask_features(view, listed, shared, opponent, rank, whereabouts, chance)
        yield listed[:count]


def scat_feature_lists(view):
    """Yields the rows that the expert lists for each legal move."""
    if scat_expert.is_routine(view):
        return
    survey = new_state(scat_survey.Survey)
    scat_survey.survey_position(view, survey)
    listed = new_feature_list()
    shared = scat_features.list_shared_features(view, survey, listed)
    for choice in range(choice_count(view)):
        count = scat_features.list_choice_features(view, survey, listed, shared, choice)
        yield listed[:count]


def trettien_master_feature_lists(view):
    """Yields the rows that the master lists for each option."""
    if trettien_master.is_routine(view):
        return
    surveys = trettien_master_features.Surveys(new_state(Survey), new_state(trettien_master_survey.MasterSurvey))
    trettien_master_features.fill_in_surveys(view, surveys)
    listed = new_feature_list()
    shared = trettien_master_features.list_shared_features(view, surveys, listed)
    for option in range(2 if view.must_choose else 2 * EXCHANGES):
        if view.must_choose or is_legal(view, option // 2, option % 2 == 1):
            yield listed[: trettien_master.list_option_features(view, surveys, listed, shared, option)]


def hopp_i_havet_master_feature_lists(view):
    """Yields the rows that the master lists for each legal ask."""
    features = hopp_i_havet_master_features
    survey = new_state(hopp_i_havet_master_survey.MasterSurvey)
    hopp_i_havet_master_survey.survey_asks(view, survey)
    listed = new_feature_list()
    shared = features.list_shared_features(view, survey, listed)
    held_ranks = [rank for rank in RANKS if view.count(rank) > 0]
    for rank, opponent in product(held_ranks, range(1, view.players)):
        whereabouts = whereabouts_of(view, rank)
        hopp_i_havet_master_survey.survey_rank(view, survey, rank, whereabouts)
        yield listed[: features.list_ask_features(view, survey, listed, shared, opponent, rank, whereabouts)]


FEATURE_LISTS = {
    ("trettien", "expert"): trettien_feature_lists,
    ("hopp-i-havet", "expert"): hopp_i_havet_feature_lists,
    ("scat", "expert"): scat_feature_lists,
    ("trettien", "master"): trettien_master_feature_lists,
    ("hopp-i-havet", "master"): hopp_i_havet_master_feature_lists,
}


@each_network
def test_features_stay_in_bounds_in_real_positions(network, monkeypatch):
    game, _ = network
    module = FEATURE_MODULES[network]
    group_names = {group: name for name, group in groups_of(network).items()}
    groups_used = set()

    def checked_feature(group, *numbers):
        groups_used.add(group)
        for number, size in zip(numbers, group.sizes, strict=False):
            assert 0 <= number < size, f"{group_names[group]} has the sizes {group.sizes}, and got {numbers}"
        return feature(group, *numbers)

    monkeypatch.setattr(module, "feature", checked_feature)
    for view in sample_views(game):
        for rows in FEATURE_LISTS[network](view):
            assert len(rows) <= LONGEST_LIST[game]
            assert min(rows) >= 1
            assert max(rows) < module.ROWS

    assert groups_used == set(group_names), "the positions must reach every group"
