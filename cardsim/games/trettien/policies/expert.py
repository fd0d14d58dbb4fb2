"""The policy `expert`. `expert_features` has what it notices, and `expert_training` has how it learns."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.state import scratch_state
from cardsim.compiled.words import index, pick, short
from cardsim.games.thirty_one.engine.rules import hand_value
from cardsim.games.thirty_one.engine.three_cards import cards_in
from cardsim.games.trettien.engine.moves import decode
from cardsim.games.trettien.engine.rules import after_turn
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.policies.child import child
from cardsim.games.trettien.policies.expert_features import (
    MOVE_FEATURES,
    ROWS,
    MoveFeatures,
    list_move_features,
    list_shared_features,
)
from cardsim.games.trettien.policies.expert_outcomes import EXCHANGES, KEPT_SLOTS, LEFT_SLOTS, THE_PASS, THE_SWAP_OF_ALL
from cardsim.games.trettien.policies.expert_survey import SURVEY, Survey, survey_position
from cardsim.games.trettien.policies.knocking import Exchange, plain_exchange
from cardsim.games.trettien.policies.random import random
from cardsim.games.trettien.policies.routine import is_routine, routine_move
from cardsim.games.trettien.view import PASS, SWAP_ALL, View, and_knock, swap
from cardsim.learning.expert import Levels, expert_builtin
from cardsim.learning.network import WORKSPACE, Workspace, evaluate_column, sum_shared_features

_CASUAL_OVERLOOK = 0.3  # the chance for each card of the middle


class Choice(NamedTuple):
    score: float
    exchange: int  # its number, as in `expert_outcomes`
    knocks: bool


@inline
def expert(view: View, mistakes: float, weights: Address) -> int:
    """Scores the position after every legal move with a small network that was trained by playing, and takes the best.

    It minds the lives, the turn, the cards that each opponent is known to hold, and the middle that it leaves them.
    It plays as threshold:knock=24 when it can make 31, as dealer, in a round's last circuit, and after eight circuits.
    """
    if mistakes > 0 and view.random() < mistakes:
        return random(view)
    if is_routine(view):
        return routine_move(view)
    best = best_choice(view._seen, view._lane, weights, True)
    return move_for(view, best.exchange, best.knocks)


@inline
def expert_exchange(view: View, weights: Address) -> Exchange:
    """Returns the move that the expert rates highest among those that do not knock."""
    if is_routine(view):
        return plain_exchange(view)
    move = short(move_for(view, best_choice(view._seen, view._lane, weights, False).exchange, False))
    hand, _ = after_turn(decode(move), cards_in(view._seen.hand, view._lane), cards_in(view._seen.middle, view._lane))
    return Exchange(move, hand_value(*hand, view._seen.house_rules))


@inline
def best_choice(seen: Seen, lane: int, weights: Address, may_knock: bool) -> Choice:
    """Returns the legal move with the highest score."""
    survey: Survey = scratch_state(SURVEY)
    workspace: Workspace = scratch_state(WORKSPACE)
    survey_position(seen, lane, survey)
    shared = list_shared_features(View(seen, lane), survey, workspace.features)
    return rate_moves(seen, lane, survey, weights, workspace, shared, may_knock)


@kernel
def rate_moves(
    seen: Seen, lane: int, survey: Survey, weights: Address, workspace: Workspace, shared: int, may_knock: bool
) -> Choice:
    """Returns the best legal move. The workspace must list the `shared` features of all moves.

    Among equal moves it returns the first exchange, and that without a knock.
    """
    view = View(seen, lane)
    listed: MoveFeatures = scratch_state(MOVE_FEATURES)
    sum_shared_features(weights, workspace, shared)
    best = Choice(-np.inf, THE_PASS, False)
    for knocks in range(2 if may_knock and view.can_knock else 1):
        list_move_features(seen, lane, survey, knocks == 1, listed)
        for exchange in range(EXCHANGES):
            if is_legal(view, exchange, knocks == 1):
                score = evaluate_column(weights, workspace, listed.rows, index(exchange), listed.count)
                best = _better_of(best, Choice(score, exchange, knocks == 1))
    return best


@inline
def _better_of(first: Choice, second: Choice) -> Choice:
    """It does not branch, so that the processor can start on the next move's score."""
    is_second = (second.score > first.score) | ((second.score == first.score) & (second.exchange < first.exchange))
    knocks = pick(is_second, second.knocks, first.knocks) == 1
    return Choice(max(first.score, second.score), pick(is_second, second.exchange, first.exchange), knocks)


@inline
def is_legal(view: View, exchange: int, knocks: bool) -> bool:
    if exchange == THE_PASS:
        return view.can_knock if knocks else view.can_pass
    return view.can_swap_and_knock or not knocks


@inline
def move_for(view: View, exchange: int, knocks: bool) -> int:
    if exchange == THE_PASS:
        move = PASS
    elif exchange == THE_SWAP_OF_ALL:
        move = SWAP_ALL
    else:
        given_slot = LEFT_SLOTS[0, exchange]
        taken_slot = KEPT_SLOTS[2, exchange]
        move = swap(view.hand[given_slot], view.middle[taken_slot - 3])
    return and_knock(move) if knocks else move


@inline
def _lower_level(view: View, casual_chance: float, mistakes: float, weights: Address) -> int:
    """A casual player overlooks cards, ignores what the others collect, and knocks at 24."""
    if view.random() < casual_chance:
        return child(view, _CASUAL_OVERLOOK)
    return expert(view, mistakes, weights)


_LEVELS = Levels(_lower_level, casual_chances=(1.0, 0.67, 0.41, 0.2))
SHIPPED_WEIGHTS = Path(__file__).with_name("expert.npz")
EXPERT = expert_builtin(expert, _LEVELS, SHIPPED_WEIGHTS, ROWS, cost=40)
