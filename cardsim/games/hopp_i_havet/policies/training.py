"""What the expert and the master share in training: both learn by policy gradient, one whole game at a time.

On each turn the learner draws two asks, the better-scored ones more often, and makes the first. When the game is
over, the first moves up against the second by as much as things went better than a second network, the critic,
expected.
"""

from typing import Annotated, NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bool, Byte, Key, Longs, Records, Shorts
from cardsim.compiled.jit import inline
from cardsim.compiled.rng import child, child_key
from cardsim.compiled.state import State, new_states
from cardsim.compiled.words import index, wide
from cardsim.core.game import Rules
from cardsim.core.training import TrainingBatch, TrainingLanes
from cardsim.games.hopp_i_havet import hand_size, largest_hand_size
from cardsim.games.hopp_i_havet.engine.dealing import deal, shuffle
from cardsim.games.hopp_i_havet.engine.rules import finishes_ahead
from cardsim.games.hopp_i_havet.engine.state import LANES, Hidden, Seen, empty_lanes
from cardsim.games.hopp_i_havet.view import View
from cardsim.learning.opponents import seat_learner_and_rivals

TURNS_KEPT = 128  # of each game. Later ones overwrite the first.

MOST_FEATURES = 72  # of an ask, the shared ones included
_TABLE_SIZES = (2, 4, 3, 2, 4, 5, 2, 4, 3, 6)
# A book more than the average is worth this part of a win. It tells more about an ask than the win alone does.
_BOOK_REWARD = 0.1


class Turn(State):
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


def new_lanes(rules: Rules, players: int | None, key: Key) -> list[TrainingLanes[Hidden, Seen, Experience]]:
    """Returns a set of lanes for each table size that the rules allow."""
    wanted_sizes = _TABLE_SIZES if players is None else (players,)
    sizes = [size for size in wanted_sizes if hand_size(rules, size) <= largest_hand_size(size)]
    experience = Experience(new_states(Turn, LANES, TURNS_KEPT), np.zeros(LANES, np.int64))
    all_lanes = []
    for number, size in enumerate(sizes):
        hidden, seen = empty_lanes(rules, size)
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


@inline
def remember_turn(view: View, experience: Experience, features: Shorts, shared: int, asks_differ: bool) -> Turn:
    """Keeps a turn with its `shared` features, and returns it. The caller adds the features of the two asks."""
    turn: Turn = experience.turns[view._lane, experience.turn_count[view._lane] % TURNS_KEPT]
    experience.turn_count[view._lane] += 1
    turn.seat = view.seat - 1
    turn.asks_differ = asks_differ
    turn.shared_count = shared
    for place in range(shared):
        turn.made[place] = features[place]
        turn.other[place] = features[place]
    return turn


@inline
def game_reward(seen: Seen, lane: int, seat: int) -> float:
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
