"""Training the expert by policy gradient.

At each turn the learner draws two asks, the better-scored more often, and makes the first. When the game is
over, the first moves up against the second by as much as the result beat what a second network expected.
"""

import numpy as np

from cardsim.compiled.calls import ask_policies
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import lanes_holding
from cardsim.compiled.memory import array_at, stack_bytes
from cardsim.compiled.rng import child, uniform
from cardsim.compiled.words import Array, Record, index, wide
from cardsim.core.game import Rules
from cardsim.games.hopp_i_havet import hand_size
from cardsim.games.hopp_i_havet.engine.moves import opponent_of, rank_of
from cardsim.games.hopp_i_havet.engine.notes import seat_at
from cardsim.games.hopp_i_havet.engine.rules import any_illegal, deal, make_moves, open_turn, shuffle
from cardsim.games.hopp_i_havet.engine.state import LANES, PLAYING, new_table
from cardsim.games.hopp_i_havet.policies.expert import FEATURE_BYTES, MAX_ASKS, SCORE_BYTES, SUM_BYTES, score_asks
from cardsim.games.hopp_i_havet.policies.expert_features import ROWS, hit_chance, of_ask, whereabouts
from cardsim.games.hopp_i_havet.view import View
from cardsim.learning.network import MAX_ACTIVE, ROW_BYTES, activate, nudge, output
from cardsim.learning.trainer import Lesson, seat_rivals

__all__ = ["EPISODES", "RIVALS", "ROWS", "UNIT", "practise"]

UNIT, EPISODES = "games", 20_000_000
RIVALS = (
    "memory",
    "memory",
    "memory",
    "memory",
    "memory:recall=0.5",
    "greedy:recall=1",
    "just_drawn:recall=1",
    "random",
)
_TABLE_SIZES = (2, 4, 3, 2, 4, 5, 2, 4, 3, 6)
_PACE, _CRITIC_PACE = 0.004, 0.005
_BOOK_WORTH = 0.1  # a book more than the others have, in wins: it tells more about an ask than the win alone
_MAX_TURNS = 128

# One turn of the learner's: the features of the ask made, and of the one drawn against it.
_TURN = np.dtype(
    [
        ("made", "u2", 24),
        ("other", "u2", 24),
        ("shared", "u1"),
        ("listed", "u1"),
        ("seat", "u1"),
        ("differ", "?"),
    ]
)


def practise(rules: Rules, lesson: Lesson) -> None:
    sizes = [players for players in _TABLE_SIZES if players * hand_size(rules, players) < 52]
    turns, made = np.zeros((LANES, _MAX_TURNS), _TURN), np.zeros(LANES, np.int64)
    for part, players in enumerate(sizes):
        hidden, seen = new_table(rules, players)
        seen.memory = lesson.memory
        _practise(hidden, seen, lesson, part, max(lesson.episodes // len(sizes) // LANES, 1), turns, made)


@kernel
def _practise(hidden: Record, seen: Record, lesson: Lesson, part: int, batches: int, turns: Array, made: Array) -> None:
    learner = len(lesson.calls)
    for batch in range(batches):
        for lane in range(LANES):
            key = child(child(child(lesson.key, part), batch), lane)
            seen.game[lane], seen.luck[lane], made[lane] = lane, child(key, 0), 0
            seat_rivals(hidden.entrant, seen.seats, lane, lesson, child(key, 1))
            shuffle(hidden, index(lane), child(key, 2))
            deal(hidden, seen, index(lane))
        while lanes_holding(hidden.ending, 0, PLAYING):
            open_turn(hidden, seen)
            ask_policies(seen, lesson.calls)
            for lane in range(LANES):
                if seen.entrant[lane] == learner:
                    seen.move[lane] = _move(View(seen, lane), lesson, turns[lane, made[lane] % _MAX_TURNS])
                    made[lane] += 1
            if any_illegal(hidden, seen):
                raise ValueError("a policy made an illegal move")
            make_moves(hidden, seen)
        for lane in range(LANES):
            for turn in range(min(made[lane], _MAX_TURNS)):
                _learn(lesson, turns[lane, turn], _reward(seen, lane, turns[lane, turn].seat))


@inline
def _weight(gap: float) -> float:
    """Nearly e to the power of a gap below zero, in plain arithmetic, which is the same on every machine."""
    weight = max(1 + gap / 32, 0.0)
    for _ in range(5):
        weight *= weight
    return weight


@inline
def _draw(view: View, odds: Array, count: int, total: float) -> int:
    point, choice = uniform(view._roll()) * total - odds[0], 0
    while point >= 0 and choice < count - 1:
        choice += 1
        point -= odds[choice]
    return choice


@inline
def _list_features(view: View, move: int, shared: Array, count: int, into: Array) -> int:
    opponent, rank = opponent_of(move), rank_of(move) + 2
    spread = whereabouts(view, rank)
    for listed in range(count):
        into[listed] = shared[listed]
    return of_ask(view, into, count, opponent, rank, spread, hit_chance(view, opponent, rank, spread[1], spread[2]))


@kernel
def _move(view: View, lesson: Lesson, turn: Record) -> int:
    features = array_at(stack_bytes(FEATURE_BYTES), MAX_ACTIVE, np.uint16)
    asks = array_at(stack_bytes(SCORE_BYTES), MAX_ASKS, np.int64)
    odds = array_at(stack_bytes(SCORE_BYTES), MAX_ASKS, np.float64)
    count, shared = score_asks(view, lesson.weights, features, stack_bytes(SUM_BYTES), asks, odds)
    top, total = odds[0], 0.0
    for choice in range(count):
        top = max(top, odds[choice])
    for choice in range(count):
        odds[choice] = _weight(odds[choice] - top)
        total += odds[choice]
    first, second = asks[_draw(view, odds, count, total)], asks[_draw(view, odds, count, total)]
    turn.shared, turn.seat, turn.differ = shared, view.seat - 1, first != second
    turn.listed = _list_features(view, first, features, shared, turn.made)
    _list_features(view, second, features, shared, turn.other)
    return first


@kernel
def _learn(lesson: Lesson, turn: Record, reward: float) -> None:
    sums = stack_bytes(SUM_BYTES)
    room = sums + ROW_BYTES
    activate(lesson.critic, turn.made, turn.shared, sums)
    surprise = reward - output(lesson.critic, sums)
    nudge(lesson.critic, turn.made, turn.shared, sums, room, _CRITIC_PACE * surprise)
    if turn.differ:
        other_sums = room + ROW_BYTES
        activate(lesson.weights, turn.made, turn.listed, sums)
        activate(lesson.weights, turn.other, turn.listed, other_sums)
        nudge(lesson.weights, turn.made, turn.listed, sums, room, _PACE * lesson.zeal * surprise)
        nudge(lesson.weights, turn.other, turn.listed, other_sums, room, -_PACE * lesson.zeal * surprise)


@inline
def _reward(seen: Record, lane: int, seat: int) -> float:
    own, total, ties, beaten = 0, 0, 0, False
    for position in range(seen.seats):
        own += wide(seen.books[position, lane]) * (seat_at(seen, lane, position) == seat)
    for position in range(seen.seats):
        books = wide(seen.books[position, lane])
        total, ties, beaten = total + books, ties + (books == own), beaten or books > own
    return (0.0 if beaten else 1 / ties) + _BOOK_WORTH * (own - total / seen.seats)
