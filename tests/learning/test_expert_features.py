"""The networks list the features that their weights were trained on, and score them nearly as the floats would.

`data/weights/features.jsonl` has some games, with a hash of each network's features in all their positions. Those are
part of the weights format, so the file never changes.
"""

import hashlib
import json
from functools import cache
from math import prod
from typing import NamedTuple

import numpy as np
import pytest
from hidden_cards import before_each_move
from support import DATA

from cardsim.compiled.features import Group
from cardsim.compiled.state import new_state
from cardsim.core.game import find_game
from cardsim.core.training import training_of
from cardsim.games.hopp_i_havet.networks import expert as hopp_i_havet_expert
from cardsim.games.hopp_i_havet.networks import master as hopp_i_havet_master
from cardsim.games.hopp_i_havet.networks.training import MOST_FEATURES
from cardsim.games.scat import tactics as scat_tactics
from cardsim.games.scat.networks import expert as scat_expert
from cardsim.games.thirty_one.survey import ROLES
from cardsim.games.trettien import tactics as trettien_tactics
from cardsim.games.trettien.networks import expert as trettien_expert
from cardsim.games.trettien.networks import master as trettien_master
from cardsim.games.trettien.networks import master_survey
from cardsim.learning import scoring
from cardsim.learning.network import MAX_LISTED, NO_FEATURE, playing_copy
from cardsim.learning.weights import load_weights

# By game and policy.
FEATURE_MODULES = {
    ("trettien", "expert"): trettien_expert,
    ("hopp-i-havet", "expert"): hopp_i_havet_expert,
    ("scat", "expert"): scat_expert,
    ("trettien", "master"): trettien_master,
    ("hopp-i-havet", "master"): hopp_i_havet_master,
}
each_network = pytest.mark.parametrize("network", FEATURE_MODULES, ids="-".join)
# Hopp i havet's trainer keeps each ask's features in a shorter list of its own.
LONGEST_LIST = {"trettien": MAX_LISTED, "hopp-i-havet": min(MAX_LISTED, MOST_FEATURES), "scat": MAX_LISTED}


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


def list_features(network, view, workspace):
    """Lists a strip with one position, unless the network does not play there. Tells whether it does."""
    seen = np.frombuffer(view._seen, view._layout)[0]
    workspace.strip_size = 1
    match network:
        case "trettien", "expert" if not trettien_tactics.is_routine(view):
            trettien_expert.list_moves(seen, workspace, True)
        case "trettien", "master" if not trettien_master.is_routine(view):
            trettien_master.list_moves(seen, workspace)
        case "scat", _ if not scat_tactics.is_routine(view):
            scat_expert.list_choices(seen, workspace)
        case "hopp-i-havet", _:
            FEATURE_MODULES[network].list_asks(seen, workspace)
        case _:
            return False
    return True


class ScoredMove(NamedTuple):
    features: list
    bonus: float
    score: float


def scored_moves(workspace):
    def features_in(own_list):
        rows = workspace.entries[workspace.first_entry[own_list] : workspace.end[own_list, 0], 0]
        return rows[rows != NO_FEATURE].tolist()

    lists = workspace.scored_lists[: workspace.count]
    return [
        ScoredMove(sorted(features_in(0) + features_in(each)), float(workspace.bonus[each, 0]), float(score))
        for each, score in zip(lists, workspace.scores, strict=False)
    ]


def shipped_weights(network):
    game, policy = network
    recipe = training_of(find_game(game), policy).recipe
    return load_weights(recipe.shipped_weights, recipe.shape).array


@cache
def scored_games(network):
    """Returns each sample's stored hash, with the scored moves of each of its positions."""
    game, policy = network
    score = scoring.score_as_expert if policy == "expert" else scoring.score_as_master
    weights = playing_copy(shipped_weights(network))
    workspace = new_state(scoring.Workspace)

    def moves_in(view):
        if not list_features(network, view, workspace):
            return []
        assert workspace.end[: workspace.lists].max() + 3 <= len(workspace.entries)
        score(weights.ctypes.data, workspace, 0)
        return scored_moves(workspace)

    samples = map(json.loads, (DATA / "weights" / "features.jsonl").read_text().splitlines())
    return [
        (sample["features"][policy], [moves_in(match.view) for match, _ in before_each_move(sample["record"])])
        for sample in samples
        if sample["record"]["game"] == game
    ]


def scored_positions(network):
    return [moves for _, positions in scored_games(network) for moves in positions if moves]


@each_network
def test_the_features_are_those_of_the_weights_format(network):
    for number, (stored_hash, positions) in enumerate(scored_games(network)):
        features = [sorted(move.features for move in moves) for moves in positions]
        assert hashlib.sha256(json.dumps(features).encode()).hexdigest()[:16] == stored_hash, f"sample {number}"


@each_network
def test_the_samples_reach_every_group_and_fit_the_trainers_lists(network):
    moves = [move for position in scored_positions(network) for move in position]
    rows_used = {row for move in moves for row in move.features}
    assert [name for name, group in groups_of(network).items() if rows_used.isdisjoint(rows_of(network, group))] == []
    assert max(len(move.features) for move in moves) <= LONGEST_LIST[network[0]]


@each_network
def test_the_playing_copy_picks_moves_that_the_floats_rate_nearly_best(network):
    weights = shipped_weights(network)
    losses = []
    for moves in scored_positions(network):
        exact = np.array(
            [np.maximum(weights[move.features].sum(axis=0), 0) @ weights[0] + move.bonus for move in moves]
        )
        scores = np.array([move.score for move in moves])
        losses.append(exact.max() - exact[scores.argmax()])
    assert np.mean(losses) < 0.002
