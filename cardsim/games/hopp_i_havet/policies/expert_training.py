"""Trains the expert by policy gradient, one whole game at a time.

On each turn the learner draws two asks, the better-scored ones more often, and makes the first. When the game is
over, the first moves up against the second by as much as the result beat what a second network, the critic, expected.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bool, Byte, Key, Longs, Records, Shorts
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import child, child_key, uniform
from cardsim.compiled.state import State, new_states, scratch_state
from cardsim.compiled.words import index, wide
from cardsim.core.game import Rules
from cardsim.core.training import TrainingBatch, TrainingLanes
from cardsim.games.hopp_i_havet.engine.dealing import deal, shuffle
from cardsim.games.hopp_i_havet.engine.house_rules import hand_size, largest_hand_size
from cardsim.games.hopp_i_havet.engine.moves import asked_opponent, asked_rank
from cardsim.games.hopp_i_havet.engine.rules import finishes_ahead
from cardsim.games.hopp_i_havet.engine.state import LANES, Hidden, Seen, empty_lanes
from cardsim.games.hopp_i_havet.policies import expert_features
from cardsim.games.hopp_i_havet.policies.expert import SCORED_ASKS, ScoredAsks, best_of, score_asks
from cardsim.games.hopp_i_havet.policies.expert_features import MOST_FEATURES, list_ask_features, list_shared_features
from cardsim.games.hopp_i_havet.policies.hit_chances import hit_chance, whereabouts_of
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, View
from cardsim.learning.network import WORKSPACE, Workspace, evaluate, gradient_step
from cardsim.learning.opponents import seat_learner_and_rivals

ROWS = expert_features.ROWS
EPISODE_NAME = "games"
SHIPPED_EPISODES = 20_000_000
RIVALS: Sequence[str] = (*["memory"] * 4, "memory:recall=0.5", "greedy:recall=1", "just_drawn:recall=1", "random")

_TABLE_SIZES = (2, 4, 3, 2, 4, 5, 2, 4, 3, 6)
_LEARNING_RATE = 0.004
_CRITIC_LEARNING_RATE = 0.005
# A book more than the average is worth this part of a win. It tells more about an ask than the win alone does.
_BOOK_REWARD = 0.1
_TURNS_KEPT = 128  # of each game. Later ones overwrite the first.


class _Turn(State):
    """One of the learner's turns: the features of the ask that it made, and of the one drawn against it."""

    made: Annotated[Shorts, MOST_FEATURES]
    other: Annotated[Shorts, MOST_FEATURES]
    shared_count: Byte
    feature_count: Byte
    seat: Byte
    asks_differ: Bool


class Experience(NamedTuple):
    """Each array has a row per lane."""

    turns: Records
    turn_count: Longs


def new_lanes(rules: Rules, key: Key) -> list[TrainingLanes[Hidden, Seen, Experience]]:
    """Returns a set of lanes for each table size that the rules allow."""
    sizes = [players for players in _TABLE_SIZES if hand_size(rules, players) <= largest_hand_size(players)]
    experience = Experience(new_states(_Turn, LANES, _TURNS_KEPT), np.zeros(LANES, np.int64))
    all_lanes = []
    for number, players in enumerate(sizes):
        hidden, seen = empty_lanes(rules, players)
        all_lanes.append(TrainingLanes(hidden, seen, experience, child_key(key, number)))
    return all_lanes


@inline
def start_episodes(hidden: Hidden, seen: Seen, experience: Experience, batch: TrainingBatch, key: Key) -> None:
    """Deals a game in every lane."""
    for lane in range(LANES):
        lane_key = child(key, lane)
        experience.turn_count[lane] = 0
        seen.game[lane] = lane
        seen.policy_key[lane] = child(lane_key, 0)
        seat_learner_and_rivals(hidden.entrant, seen.seats, lane, batch, child(lane_key, 1))
        shuffle(hidden, index(lane), child(lane_key, 2))
        deal(hidden, seen, index(lane))


@kernel
def choose_move(seen: Seen, lane: int, experience: Experience, batch: TrainingBatch) -> int:
    """Draws two asks, remembers both, and returns the first."""
    view = View(seen, lane)
    workspace: Workspace = scratch_state(WORKSPACE)
    asks: ScoredAsks = scratch_state(SCORED_ASKS)
    shared = list_shared_features(view, workspace.features)
    score_asks(view, batch.weights, workspace, shared, asks)
    total_odds = _turn_scores_into_odds(asks)
    made = _draw_ask(view, asks, total_odds)
    other = _draw_ask(view, asks, total_odds)

    turn: _Turn = experience.turns[lane, experience.turn_count[lane] % _TURNS_KEPT]
    experience.turn_count[lane] += 1
    turn.seat = view.seat - 1
    turn.asks_differ = made != other
    turn.shared_count = shared
    for place in range(shared):
        turn.made[place] = workspace.features[place]
        turn.other[place] = workspace.features[place]
    turn.feature_count = _list_features_of(view, made, turn.made, shared)
    _list_features_of(view, other, turn.other, shared)
    return made


@inline
def _turn_scores_into_odds(asks: ScoredAsks) -> float:
    """Replaces each score by its weight under the softmax, and returns the sum of the weights."""
    best_score = asks.scores[best_of(asks)]
    total = 0.0
    for place in range(asks.count):
        asks.scores[place] = _rough_exp(asks.scores[place] - best_score)
        total += asks.scores[place]
    return total


@inline
def _rough_exp(x: float) -> float:
    """Returns (1 + x/32)^32, which is near e^x for x below 0. Unlike `exp`, it is the same on every machine."""
    power = max(1 + x / 32, 0.0)
    for _ in range(5):
        power *= power
    return power


@inline
def _draw_ask(view: View, odds: ScoredAsks, total: float) -> int:
    place = 0
    remainder = uniform(view._random_bits()) * total - odds.scores[0]
    while remainder >= 0 and place < odds.count - 1:
        place += 1
        remainder -= odds.scores[place]
    return odds.moves[place]


@inline
def _list_features_of(view: View, move: int, features: Shorts, count: int) -> int:
    opponent = wide(asked_opponent(move))
    rank = wide(asked_rank(move)) + LOWEST_RANK
    whereabouts = whereabouts_of(view, rank)
    chance = hit_chance(view, opponent, rank, whereabouts)
    return list_ask_features(view, features, count, opponent, rank, whereabouts, chance)


@inline
def learn(hidden: Hidden, seen: Seen, experience: Experience, batch: TrainingBatch) -> None:
    """Each of the learner's turns learns from how its game ended."""
    for lane in range(LANES):
        for number in range(min(experience.turn_count[lane], _TURNS_KEPT)):
            turn: _Turn = experience.turns[lane, number]
            _learn_from_turn(turn, _reward(seen, lane, turn.seat), batch)


@kernel
def _learn_from_turn(turn: _Turn, reward: float, batch: TrainingBatch) -> None:
    for_made: Workspace = scratch_state(WORKSPACE)
    for_other: Workspace = scratch_state(WORKSPACE)
    advantage = reward - evaluate(batch.critic, turn.made, turn.shared_count, for_made.sums)
    gradient_step(batch.critic, turn.made, turn.shared_count, for_made.sums, _CRITIC_LEARNING_RATE * advantage)
    if turn.asks_differ:
        step = _LEARNING_RATE * batch.learning_rate_scale * advantage
        evaluate(batch.weights, turn.made, turn.feature_count, for_made.sums)
        evaluate(batch.weights, turn.other, turn.feature_count, for_other.sums)
        gradient_step(batch.weights, turn.made, turn.feature_count, for_made.sums, step)
        gradient_step(batch.weights, turn.other, turn.feature_count, for_other.sums, -step)


@inline
def _reward(seen: Seen, lane: int, seat: int) -> float:
    """Returns a seat's share of the win, and a little more for each book above the average."""
    own_books = wide(seen.books[(wide(seat) - wide(seen.mover[lane])) % seen.seats, lane])
    all_books = 0
    equals = 0
    is_beaten = False
    for position in range(seen.seats):
        books = wide(seen.books[position, lane])
        all_books += books
        equals += books == own_books
        is_beaten |= finishes_ahead(books, own_books)
    win_share = 0.0 if is_beaten else 1 / equals
    return win_share + _BOOK_REWARD * (own_books - all_books / seen.seats)
