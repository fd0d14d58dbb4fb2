"""The policy `expert`. `expert_features` has what it notices, and `expert_training` has how it learns."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from cardsim.compiled.bits import lowest_bit
from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.compiled.state import scratch_state
from cardsim.compiled.words import short
from cardsim.games.thirty_one.engine.scoring import hand_value
from cardsim.games.thirty_one.engine.three_cards import cards_in
from cardsim.games.trettien.engine.moves import decode
from cardsim.games.trettien.engine.rules import after_turn
from cardsim.games.trettien.policies.child import child
from cardsim.games.trettien.policies.expert_features import ROWS, list_move_features, list_shared_features
from cardsim.games.trettien.policies.expert_survey import HAND, MIDDLE, SURVEY, Survey, survey_position
from cardsim.games.trettien.policies.knocking import Exchange, plain_exchange
from cardsim.games.trettien.policies.random import random
from cardsim.games.trettien.policies.routine import is_routine, routine_move
from cardsim.games.trettien.view import PASS, SWAP_ALL, View, and_knock, swap
from cardsim.learning.expert import Levels, expert_builtin
from cardsim.learning.network import WORKSPACE, Workspace, evaluate_move, sum_shared_features

# The slots whose cards each move keeps: first the pass, then the nine swaps, and last the swap of all three.
_SINGLE_SWAPS = [(HAND - (1 << give)) | (1 << take) for give in range(3) for take in range(3, 6)]
KEPT_SLOTS = (HAND, *_SINGLE_SWAPS, MIDDLE)

_CASUAL_OVERLOOK = 0.3  # the chance for each card of the middle


class Choice(NamedTuple):
    score: float
    kept: int  # one of KEPT_SLOTS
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
    best = _rate_moves(view, weights, True)
    return move_keeping(view, best.kept, best.knocks)


@inline
def expert_exchange(view: View, weights: Address) -> Exchange:
    """Returns the move that the expert rates highest among those that do not knock."""
    if is_routine(view):
        return plain_exchange(view)
    move = short(move_keeping(view, _rate_moves(view, weights, False).kept, False))
    hand, _ = after_turn(decode(move), cards_in(view._seen.hand, view._lane), cards_in(view._seen.middle, view._lane))
    return Exchange(move, hand_value(*hand, view._seen.house_rules))


@inline
def _rate_moves(view: View, weights: Address, may_knock: bool) -> Choice:
    survey: Survey = scratch_state(SURVEY)
    workspace: Workspace = scratch_state(WORKSPACE)
    survey_position(view, survey)
    shared = list_shared_features(view, survey, workspace.features)
    return best_choice(view, survey, weights, workspace, shared, may_knock)


@inline
def best_choice(
    view: View, survey: Survey, weights: Address, workspace: Workspace, shared: int, may_knock: bool
) -> Choice:
    """Returns the legal move with the highest score. The workspace must list the `shared` features of all moves."""
    sum_shared_features(weights, workspace, shared)
    best = Choice(-np.inf, HAND, False)
    for number in range(2 * len(KEPT_SLOTS)):
        kept = KEPT_SLOTS[number // 2]
        knocks = number % 2 == 1
        if is_legal(view, kept, knocks) and (may_knock or not knocks):
            count = list_move_features(view, survey, workspace.features, shared, kept, knocks)
            score = evaluate_move(weights, workspace, shared, count)
            if score > best.score:
                best = Choice(score, kept, knocks)
    return best


@inline
def is_legal(view: View, kept: int, knocks: bool) -> bool:
    if kept == HAND:
        return view.can_knock if knocks else view.can_pass
    return view.can_swap_and_knock or not knocks


@inline
def move_keeping(view: View, kept: int, knocks: bool) -> int:
    if kept == HAND:
        move = PASS
    elif kept == MIDDLE:
        move = SWAP_ALL
    else:
        given_slot = lowest_bit(HAND & ~kept)
        taken_slot = lowest_bit(MIDDLE & kept)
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
