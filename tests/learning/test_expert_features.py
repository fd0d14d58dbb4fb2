"""The experts' and the masters' features stay inside their groups, their lists and the weights.

Compiled code checks no bounds, so a number that is too large would quietly read another feature's weights.
These tests run the same functions as plain Python, on positions from real games.
"""

from itertools import cycle, islice, product
from math import prod

import numpy as np
import pytest
from hidden_cards import before_each_move, count_moves
from strategies import VARIED_POLICIES

import cardsim
from cardsim.compiled.state import new_state
from cardsim.core.game import find_game
from cardsim.games.hopp_i_havet.networks import expert as hopp_i_havet_expert
from cardsim.games.hopp_i_havet.networks import master as hopp_i_havet_master
from cardsim.games.hopp_i_havet.networks.training import MOST_FEATURES
from cardsim.games.scat import tactics as scat_tactics
from cardsim.games.scat.networks import expert as scat_expert
from cardsim.games.thirty_one.tactics import ROLES
from cardsim.games.trettien.networks import expert as trettien_expert
from cardsim.games.trettien.networks import master as trettien_master
from cardsim.games.trettien.networks import master_survey
from cardsim.games.trettien.tactics import EXCHANGE_COUNT
from cardsim.learning.network import MAX_LISTED, Group, Workspace

# By game and policy.
FEATURE_MODULES = {
    ("trettien", "expert"): trettien_expert,
    ("hopp-i-havet", "expert"): hopp_i_havet_expert,
    ("scat", "expert"): scat_expert,
    ("trettien", "master"): trettien_master,
    ("hopp-i-havet", "master"): hopp_i_havet_master,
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
POSITIONS_PER_GAME = 8


def groups_of(network):
    """Returns the groups that a network declares, by name."""
    return {name: value for name, value in vars(FEATURE_MODULES[network]).items() if isinstance(value, Group)}


# The layout


# Some groups have copies, such as one for each role of an opponent. These are the first group of each run, the rows of
# one copy, and the number of copies.
COPIED_GROUPS = {
    ("trettien", "expert"): [
        (trettien_expert.KNOWN_CARDS, trettien_expert.OPPONENT_ROWS, ROLES),
        (trettien_expert.LEAD_OVER_KNOWN, trettien_expert.THREAT_ROWS, ROLES),
    ],
    ("scat", "expert"): [
        (scat_expert.KNOWN_CARDS, scat_expert.OPPONENT_ROWS, ROLES),
        (scat_expert.LEAD_OVER_KNOWN, scat_expert.LEAD_ROWS, ROLES),
    ],
    ("trettien", "master"): [
        (trettien_master.TRACK_RECORD, trettien_master.OPPONENT_ROWS, ROLES),
        (trettien_master.CARD_FOR_THEM, trettien_master.THREAT_ROWS, master_survey.CLOSELY_WATCHED),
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
    with np.load(module.SHIPPED_WEIGHTS) as weights:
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


def list_move_features_in_python(seen, lane, survey, knock, listed):
    """At the dealer's choice the middle is face down, and nothing reads these features."""
    assert all(0 <= role < ROLES for role in survey.role[1 : seen.players])
    if not seen.is_dealers_choice:
        trettien_expert.list_move_features.py_func(seen, lane, survey, knock, listed)


def score_in_trettien(view, workspace):
    if not trettien_master.is_routine(view):
        trettien_master.score_options.py_func(view._seen, view._lane, None, workspace)


def score_in_hopp_i_havet(view, workspace):
    hopp_i_havet_master.score_asks.py_func(view._seen, view._lane, None, workspace)


def score_in_scat(view, workspace):
    if not scat_tactics.is_routine(view):
        scat_expert.score_choices(view, None, workspace)


# A master lists all that its game's expert does, and in more positions. So its scoring tries both.
SCORING = {"trettien": score_in_trettien, "hopp-i-havet": score_in_hopp_i_havet, "scat": score_in_scat}


@pytest.mark.parametrize("game", SCORING)
def test_features_stay_in_bounds_in_real_positions(game, monkeypatch):
    networks = [network for network in FEATURE_MODULES if network[0] == game]
    group_names = {group: name for network in networks for name, group in groups_of(network).items()}
    strongest = FEATURE_MODULES[networks[-1]]
    groups_used = set()

    def checked_feature(group, first, second=0, third=0):
        """It gives the row that `feature` does, which is slow as plain Python."""
        groups_used.add(group)
        first, second, third = int(first), int(second), int(third)
        first_size, second_size, third_size = group.sizes
        is_inside = 0 <= first < first_size and 0 <= second < second_size and 0 <= third < third_size
        assert is_inside, f"{group_names[group]} has the sizes {group.sizes}, and got {first, second, third}"
        return group.first_row + (first * second_size + second) * third_size + third

    def start_scoring(weights, workspace, shared_count):
        workspace.shared_count = shared_count
        check_rows(workspace.shared_features[:shared_count])

    def add_move(weights, workspace, move, feature_count, bonus=0):
        assert workspace.shared_count + feature_count <= LONGEST_LIST[game]
        check_rows(workspace.features[0, :feature_count])

    def check_rows(rows):
        assert 1 <= rows.min() <= rows.max() < strongest.ROWS

    for network in networks:
        monkeypatch.setattr(FEATURE_MODULES[network], "feature", checked_feature)
    monkeypatch.setattr(strongest, "start_scoring", start_scoring)
    monkeypatch.setattr(strongest, "add_move", add_move)
    monkeypatch.setattr(master_survey, "list_move_features", list_move_features_in_python)
    monkeypatch.setattr(trettien_expert, "COLUMNS", EXCHANGE_COUNT)  # the other columns only repeat the pass
    workspace = new_state(Workspace)
    for view in sample_views(game):
        SCORING[game](view, workspace)

    assert groups_used == set(group_names), "the positions must reach every group"
