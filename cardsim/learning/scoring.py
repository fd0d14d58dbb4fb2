"""Scores the moves of a position, and picks one.

A policy may have only a few of the engine's lanes. So its next positions are gathered into a *strip*, which has a lane
for each. A network goes about it like this:

    if starts_strip(view, workspace):
        ...  # list the features of the whole strip, with `cardsim.learning.listing`
    score_as_expert(weights, workspace, lane)

The workspace then has the scores of that lane's moves. The engine's lanes must come in order.
"""

from typing import Annotated

from cardsim.compiled.datatypes import Address, Bytes, Doubles, Flags, Floats, Ints, Long, Longs, Shorts, SignedShorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_wide_lane
from cardsim.compiled.rows import add_rows, rectified_dot
from cardsim.compiled.state import LANE, State, layout_of, scratch_state, state_at
from cardsim.compiled.words import index, pick, wide
from cardsim.core.view import BaseView
from cardsim.learning.network import EXPERT_WIDTH, HEAD, HEAD_BYTES, MASTER_WIDTH, NO_FEATURE, Head

STRIP = 16  # lanes. With more, the lists would crowd the weights out of the processor's cache.
_MOST_ENGINE_LANES = 256  # as many as a byte can number
_MOST_LISTS = 1 + 5 * 13  # the shared one, and the asks of Hopp i havet
_MOST_ENTRIES = 1700  # in all lists together
_SHARED = 0  # the list of the features that all moves share


class Workspace(State):
    lanes = STRIP

    engine_lanes: Annotated[Bytes, LANE]  # that the strip's lanes stand for
    strip_lanes: Annotated[Bytes, _MOST_ENGINE_LANES]  # the other way round
    strip_size: Long
    next_engine_lane: Long  # the first after it

    # The lists lie one after another. An entry has NO_FEATURE in the lanes that it does not apply to.
    entries: Annotated[Shorts, _MOST_ENTRIES, LANE]
    lists: Long

    # For each list.
    first_entry: Annotated[Longs, _MOST_LISTS]
    end: Annotated[Shorts, _MOST_LISTS, LANE]  # just after the last entry that applies
    listed_move: Annotated[Longs, _MOST_LISTS]  # in any numbering that the network likes
    is_wanted: Annotated[Flags, _MOST_LISTS, LANE]
    bonus: Annotated[Floats, _MOST_LISTS, LANE]  # it is added to the network's output

    # Each wanted move of the lane that was last scored has a place in these.
    scored_lane: Long
    scored_lists: Annotated[Longs, _MOST_LISTS]
    outputs: Annotated[Ints, _MOST_LISTS]
    scores: Annotated[Doubles, _MOST_LISTS]  # or odds, after `turn_scores_into_odds`
    count: Long


WORKSPACE = layout_of(Workspace)


# Gathering


@inline
def start_turn(workspace: Workspace) -> None:
    """Call it each time that the engine asks for moves."""
    workspace.next_engine_lane = 0


@inline
def starts_strip(view: BaseView, workspace: Workspace) -> bool:
    """Tells whether a position is not listed yet. It then gathers a strip of this and the policy's next ones."""
    lane = wide(view._lane)
    if lane < workspace.next_engine_lane:
        return False
    entrants = view._seen.entrant
    own = entrants[index(lane)]
    size = 0
    while size < STRIP and lane < len(entrants):
        # Another policy's lane is gathered too, and then overwritten by the next. That spares a branch.
        workspace.engine_lanes[index(size)] = lane
        workspace.strip_lanes[index(lane)] = size
        size += entrants[index(lane)] == own
        lane += 1
    workspace.strip_size = size
    workspace.next_engine_lane = lane
    return True


# Scoring


class _ExpertSums(State):
    shared: Annotated[SignedShorts, EXPERT_WIDTH]
    of_a_move: Annotated[SignedShorts, EXPERT_WIDTH]


class _MasterSums(State):
    shared: Annotated[SignedShorts, MASTER_WIDTH]
    of_a_move: Annotated[SignedShorts, MASTER_WIDTH]


_EXPERT_SUMS = layout_of(_ExpertSums)
_MASTER_SUMS = layout_of(_MasterSums)


@kernel
def score_as_expert(weights: Address, workspace: Workspace, engine_lane: int) -> None:
    """`weights` is a playing copy."""
    _score_moves(weights, workspace, engine_lane, scratch_state(_EXPERT_SUMS))


@kernel
def score_as_master(weights: Address, workspace: Workspace, engine_lane: int) -> None:
    _score_moves(weights, workspace, engine_lane, scratch_state(_MASTER_SUMS))


@inline
def _score_moves(weights: Address, workspace: Workspace, engine_lane: int, sums: _ExpertSums | _MasterSums) -> None:
    lane = index(workspace.strip_lanes[index(engine_lane)])
    count = 0
    for each in range(_SHARED + 1, workspace.lists):
        workspace.scored_lists[index(count)] = each
        count += workspace.is_wanted[index(each), lane]
    workspace.scored_lane = lane
    workspace.count = count

    features = workspace.entries[:, lane]
    head: Head = state_at(weights, HEAD)
    rows = weights + HEAD_BYTES
    for unit in each_wide_lane(len(sums.shared)):
        sums.shared[unit] = 0
    add_rows(rows, features, 0, workspace.end[_SHARED, lane], sums.shared, sums.shared)
    for place in range(count):
        own_list = index(workspace.scored_lists[index(place)])
        add_rows(
            rows, features, workspace.first_entry[own_list], workspace.end[own_list, lane], sums.shared, sums.of_a_move
        )
        workspace.outputs[index(place)] = rectified_dot(weights, sums.of_a_move)
    # In the loop above, the processor would wait for these slow steps.
    for place in range(count):
        bonus = workspace.bonus[index(workspace.scored_lists[index(place)]), lane]
        workspace.scores[index(place)] = workspace.outputs[index(place)] * head.scale[0] + bonus


@inline
def move_at(workspace: Workspace, place: int) -> int:
    return workspace.listed_move[index(workspace.scored_lists[index(place)])]


@inline
def copy_shared_features(workspace: Workspace, target: Shorts) -> int:
    """Lists the features that the scored moves share, and returns their number."""
    return _copy_list(workspace, _SHARED, target, 0)


@inline
def copy_features(workspace: Workspace, place: int, target: Shorts) -> int:
    """Lists all features of a scored move, with the shared ones first. Returns their number."""
    count = copy_shared_features(workspace, target)
    return _copy_list(workspace, workspace.scored_lists[place], target, count)


@inline
def _copy_list(workspace: Workspace, own_list: int, target: Shorts, count: int) -> int:
    for entry in range(workspace.first_entry[own_list], workspace.end[own_list, workspace.scored_lane]):
        row = workspace.entries[index(entry), index(workspace.scored_lane)]
        if row != NO_FEATURE:
            target[index(count)] = row
            count += 1
    return count


# Picking a move. These functions return its place.


@inline
def best_of(workspace: Workspace) -> int:
    """Picks the first move with the highest score."""
    best = 0
    best_score = workspace.scores[0]
    for place in range(1, workspace.count):
        score = workspace.scores[index(place)]
        best = pick(score > best_score, place, best)
        best_score = max(best_score, score)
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
