"""The experts' features stay inside their groups, their lists and the weights.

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
from support import GAMES

import cardsim
from cardsim.compiled.state import new_state
from cardsim.core.registry import find_game
from cardsim.games.hopp_i_havet.policies import expert_features as hopp_i_havet_features
from cardsim.games.hopp_i_havet.policies.expert_features import MOST_FEATURES
from cardsim.games.hopp_i_havet.policies.hit_chances import hit_chance, whereabouts_of
from cardsim.games.hopp_i_havet.view import RANKS
from cardsim.games.scat.policies import expert as scat_expert
from cardsim.games.scat.policies import expert_features as scat_features
from cardsim.games.scat.policies import expert_survey as scat_survey
from cardsim.games.scat.policies.choices import choice_count
from cardsim.games.thirty_one.policies.shared_features import ROLES
from cardsim.games.trettien.policies import expert_features as trettien_features
from cardsim.games.trettien.policies.expert import KEPT_SLOTS, is_legal
from cardsim.games.trettien.policies.expert_survey import Survey, survey_position
from cardsim.games.trettien.policies.routine import is_routine
from cardsim.learning.features import MAX_LISTED, Group, feature

FEATURE_MODULES = {"trettien": trettien_features, "hopp-i-havet": hopp_i_havet_features, "scat": scat_features}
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


def groups_of(game):
    """Returns the groups that a game declares, by name."""
    return {name: value for name, value in vars(FEATURE_MODULES[game]).items() if isinstance(value, Group)}


# The layout


# Some groups have a copy for each role of an opponent. These are the first of each run, with the rows of one copy.
COPIED_GROUPS = {
    "trettien": [
        (trettien_features.KNOWN_CARDS, trettien_features.OPPONENT_ROWS),
        (trettien_features.LEAD_OVER_KNOWN, trettien_features.THREAT_ROWS),
    ],
    "hopp-i-havet": [],
    "scat": [
        (scat_features.KNOWN_CARDS, scat_features.OPPONENT_ROWS),
        (scat_features.LEAD_OVER_KNOWN, scat_features.LEAD_ROWS),
    ],
}


def rows_of(game, group):
    """Returns the rows of a group, and of all its copies."""
    rows = range(group.first_row, group.first_row + prod(group.sizes))
    for first_copied, rows_per_copy in COPIED_GROUPS[game]:
        if 0 <= group.first_row - first_copied.first_row < rows_per_copy:
            return {row + role * rows_per_copy for row in rows for role in range(ROLES)}
    return set(rows)


@pytest.mark.parametrize("game", GAMES)
def test_groups_share_no_row(game):
    taken = {0}  # the output's row
    for name, group in groups_of(game).items():
        rows = rows_of(game, group)
        assert taken.isdisjoint(rows), name
        assert max(rows) < FEATURE_MODULES[game].ROWS, name
        taken |= rows


@pytest.mark.parametrize("game", GAMES)
def test_the_shipped_weights_have_the_layouts_rows(game):
    module = FEATURE_MODULES[game]
    with np.load(Path(module.__file__).with_name("expert.npz")) as weights:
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
    survey_position(view, survey)
    assert 0 <= min(survey.role) <= max(survey.role) < ROLES
    listed = new_feature_list()
    shared = trettien_features.list_shared_features(view, survey, listed)
    for kept, knocks in product(KEPT_SLOTS, (False, True)):
        if is_legal(view, kept, knocks):
            count = trettien_features.list_move_features(view, survey, listed, shared, kept, knocks)
            yield listed[:count]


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


FEATURE_LISTS = {
    "trettien": trettien_feature_lists,
    "hopp-i-havet": hopp_i_havet_feature_lists,
    "scat": scat_feature_lists,
}


@pytest.mark.parametrize("game", GAMES)
def test_features_stay_in_bounds_in_real_positions(game, monkeypatch):
    module = FEATURE_MODULES[game]
    group_names = {group: name for name, group in groups_of(game).items()}
    groups_used = set()

    def checked_feature(group, *numbers):
        groups_used.add(group)
        for number, size in zip(numbers, group.sizes, strict=False):
            assert 0 <= number < size, f"{group_names[group]} has the sizes {group.sizes}, and got {numbers}"
        return feature(group, *numbers)

    monkeypatch.setattr(module, "feature", checked_feature)
    for view in sample_views(game):
        for rows in FEATURE_LISTS[game](view):
            assert len(rows) <= LONGEST_LIST[game]
            assert min(rows) >= 1
            assert max(rows) < module.ROWS

    assert groups_used == set(group_names), "the positions must reach every group"
