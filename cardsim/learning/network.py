"""The network: one-hot features, one hidden layer of rectified units, and one output.

The weights are rows with a number for each hidden unit. Row 0 leads from the hidden units to the output, and each
feature has a row that leads to the hidden units. Sums are taken in a fixed order, so that every machine gets the
same bits.

A master's network is twice as wide as an expert's. It learns in floats, and plays with a copy in 16-bit whole numbers.
So its rows take no longer to add. The functions that score take the width, and the kind of number, from the `sums`
that they are handed.
"""

from typing import Annotated, NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Address, Doubles, Floats, Long, Longs, Shorts, SignedShorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_wide_lane
from cardsim.compiled.memory import aligned_zeros, array_at
from cardsim.compiled.rows import add_rows, rectified_dot
from cardsim.compiled.state import State, layout_of
from cardsim.compiled.words import index, short, wide
from cardsim.core.view import MOST_LEGAL_MOVES

Sums = Floats | SignedShorts  # a field of a state, with a number for each hidden unit

EXPERT_WIDTH = 64
MASTER_WIDTH = 128
MAX_LISTED = 192  # features of one position
MAX_OF_A_MOVE = 64  # those among them that the position's other moves do not share

_ONE = 2048  # what a weight of 1 is in a playing copy. A sum then has room up to 16.
_LARGEST_WHOLE = np.iinfo(np.int16).max


# What a network notices about a position is declared as groups of features. A group stands for one question, such as
# "how many players, and which turn?". It has a feature for every answer. A position lists one feature from each group
# that applies. The order and the shapes of a game's groups are part of the weights format.


class Group(NamedTuple):
    """Features for up to three numbers, each from 0 up to its own size."""

    first_row: int
    sizes: tuple[int, int, int]


class FeatureLayout:
    """Hands out the rows of the weights, group by group."""

    def __init__(self, rows_taken: int = 1) -> None:
        """Row 0 leads to the network's output. A master's groups come after all the rows of the game's expert."""
        self.rows = rows_taken

    def group(self, first: int, second: int = 1, third: int = 1) -> Group:
        """Returns a new group, for numbers with so many values each."""
        group = Group(self.rows, (first, second, third))
        self.rows += first * second * third
        return group

    def repeat_from(self, first_group: Group, copies: int) -> int:
        """Makes room for so many copies in all of the groups from `first_group` on. Returns the rows of one copy."""
        rows_per_copy = self.rows - first_group.first_row
        self.rows += (copies - 1) * rows_per_copy
        return rows_per_copy

    def leave_unused(self, rows: int) -> None:
        """Skips rows that stored weights have, and that no feature uses."""
        self.rows += rows


@inline
def feature(group: Group, first: int, second: int = 0, third: int = 0) -> int:
    """Returns the row of the feature that stands for these numbers."""
    _, second_size, third_size = group.sizes
    first_two = short(short(first) * short(second_size) + short(second))
    return short(short(group.first_row) + first_two * short(third_size) + short(third))


@inline
def add_features(listed: Shorts, count: int, rows: tuple[int, ...] | Shorts, shift: int = 0) -> int:
    """Adds rows to the `count` that are listed, and returns the new count. `shift` picks a copy of their groups."""
    for place in range(len(rows)):
        listed[index(count + place)] = rows[place] + shift
    return count + len(rows)


@inline
def put_features(columns: Shorts, count: int, column: int, rows: tuple[int, ...], shift: int = 0) -> int:
    """Like `add_features`, for one of several lists that stand side by side as columns."""
    for place in range(len(rows)):
        columns[index(count + place), column] = short(rows[place] + short(shift))
    return count + len(rows)


@inline
def bucket(value: int, low: int, high: int) -> int:
    """Returns a number cut to a range, and counted from the range's start."""
    return min(max(wide(value), low), high) - low


@inline
def as_bits(answers: tuple[bool, ...]) -> int:
    """Returns a set with a bit for each answer that is yes. The first answer has the lowest bit."""
    bits = 0
    for place in range(len(answers)):
        bits |= wide(answers[place]) << place
    return bits


# The output for a list of features


@inline
def _row_address(weights: Address, row: int, sums: Sums) -> Address:
    return weights + len(sums) * sums.itemsize * wide(row)


@inline
def add_to_row(weights: Address, features: Shorts, place: int, change: Floats) -> None:
    """Adds to the row of one of the listed features. `change` must be a field of a state."""
    row = array_at(_row_address(weights, features[index(place)], change), len(change), np.float32)
    add_rows(weights, features, place, place + 1, change, row)


@inline
def evaluate(weights: Address, features: Shorts, count: int, sums: Sums) -> float:
    """Returns the output for the first `count` features. The hidden units' sums are left in `sums`."""
    first_row = array_at(_row_address(weights, features[0], sums), len(sums), sums.dtype)
    add_rows(weights, features, 1, count, first_row, sums)
    return rectified_dot(weights, sums)


def playing_copy(weights: Floats) -> SignedShorts:
    """Returns the weights as whole numbers."""
    copy = aligned_zeros(weights.shape, np.int16)
    _round_weights(weights.reshape(-1), copy.reshape(-1))
    return copy


@kernel
def _round_weights(weights: Floats, copy: SignedShorts) -> None:
    largest = np.float32(_LARGEST_WHOLE)
    for place in each_wide_lane(len(weights)):
        copy[place] = np.int32(min(max(np.rint(weights[place] * np.float32(_ONE)), -largest), largest))


# Scoring the moves of a position


class Workspace(State):
    """Room to score the moves of one position. The features that they all share are summed only once."""

    shared_features: Annotated[Shorts, MAX_LISTED]
    shared_count: Long
    shared_sums: Annotated[Floats, EXPERT_WIDTH]
    sums: Annotated[Floats, EXPERT_WIDTH]

    # Each move that has been scored has a place in these.
    moves: Annotated[Longs, MOST_LEGAL_MOVES]  # in any numbering that the network likes
    scores: Annotated[Doubles, MOST_LEGAL_MOVES]  # or odds, after `turn_scores_into_odds`
    features: Annotated[Shorts, MOST_LEGAL_MOVES, MAX_OF_A_MOVE]
    feature_counts: Annotated[Longs, MOST_LEGAL_MOVES]
    count: Long


class WideWorkspace(Workspace):
    """The same, for a master's playing copy."""

    shared_sums: Annotated[SignedShorts, MASTER_WIDTH]  # type: ignore[assignment]
    sums: Annotated[SignedShorts, MASTER_WIDTH]  # type: ignore[assignment]


WORKSPACE = layout_of(Workspace)
WIDE_WORKSPACE = layout_of(WideWorkspace)


@inline
def start_scoring(weights: Address, workspace: Workspace, shared_count: int) -> None:
    """The workspace must list so many `shared_features`."""
    evaluate(weights, workspace.shared_features, shared_count, workspace.shared_sums)
    workspace.shared_count = shared_count
    workspace.count = 0


@inline
def score_with(weights: Address, workspace: Workspace, features: Shorts, count: int) -> float:
    """Returns the output for the shared features together with the first `count` of these."""
    add_rows(weights, features, 0, count, workspace.shared_sums, workspace.sums)
    is_playing_copy = workspace.sums.itemsize == 2
    return rectified_dot(weights, workspace.sums) * (1 / _ONE**2 if is_playing_copy else 1.0)


@inline
def add_move(weights: Address, workspace: Workspace, move: int, feature_count: int, bonus: float = 0.0) -> None:
    """Scores the move whose own features are listed in the next free place. `bonus` is added to the output."""
    place = index(workspace.count)
    workspace.scores[place] = bonus + score_with(weights, workspace, workspace.features[place], feature_count)
    workspace.moves[place] = move
    workspace.feature_counts[place] = feature_count
    workspace.count += 1


@inline
def copy_features(workspace: Workspace, place: int, target: Shorts) -> int:
    """Lists all features of a scored move, with the shared ones first. Returns their number."""
    count = add_features(target, 0, workspace.shared_features[: workspace.shared_count])
    return add_features(target, count, workspace.features[place, : workspace.feature_counts[place]])


# Picking one of them. These functions return its place.


@inline
def best_of(workspace: Workspace) -> int:
    """Picks the first move with the highest score."""
    best = 0
    for place in range(workspace.count):
        best = place if workspace.scores[place] > workspace.scores[best] else best
    return best


@inline
def draw_by_scores(workspace: Workspace, temperature: float, lot: float) -> int:
    """Picks a move by the softmax of the scores, which it overwrites. At a temperature of 0 that is the best."""
    if temperature == 0:
        return best_of(workspace)
    return draw_by_odds(workspace, turn_scores_into_odds(workspace, temperature), lot)


@inline
def draw_by_odds(workspace: Workspace, total: float, lot: float) -> int:
    """Picks a move by the odds, which add up to `total`. `lot` is a random number from 0 up to 1."""
    place = 0
    remainder = lot * total - workspace.scores[0]
    while remainder >= 0 and place < workspace.count - 1:
        place += 1
        remainder -= workspace.scores[place]
    return place


@inline
def turn_scores_into_odds(workspace: Workspace, temperature: float) -> float:
    """Replaces each score by its weight under the softmax, and returns the sum of the weights.

    A move that scores one `temperature` less than another is drawn about a third as often.
    """
    best_score = workspace.scores[best_of(workspace)]
    total = 0.0
    for place in range(workspace.count):
        workspace.scores[place] = _rough_exp((workspace.scores[place] - best_score) / temperature)
        total += workspace.scores[place]
    return total


@inline
def _rough_exp(x: float) -> float:
    """Returns (1 + x/32)^32, which is near e^x for x below 0. Unlike `exp`, it is the same on every machine."""
    power = max(1 + x / 32, 0.0)
    for _ in range(5):
        power *= power
    return power
