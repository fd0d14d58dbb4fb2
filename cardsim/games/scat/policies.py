"""Scat's built-in policies. Values are in half points, and a habit that is off has the value 0."""

import math
from typing import NamedTuple

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, pick, wide
from cardsim.core.builtin import AT_RANDOM, Builtin, Form, Phrase
from cardsim.core.coach import Coach
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments, Calling
from cardsim.games.scat import GAME
from cardsim.games.scat.engine.rules import encode_house_rules
from cardsim.games.scat.networks.expert import ROWS, SHIPPED_WEIGHTS, score_choices
from cardsim.games.scat.page import PAGE
from cardsim.games.scat.person import PERSON, person, random
from cardsim.games.scat.tactics import (
    GAIN,
    KEEP_HAND,
    USUAL_GAIN,
    chosen_move,
    hand_after,
    is_routine,
    makes_31,
    routine_move,
    take_knock_or_draw,
    top_after,
)
from cardsim.games.scat.view import DRAW, KNOCK, UNKNOWN, View, suit
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE
from cardsim.games.thirty_one.engine.three_cards import Cards, as_bytes
from cardsim.games.thirty_one.policies import KnockGrid, encode_knocks, habit_option, knock_in_grid, threshold_option
from cardsim.games.thirty_one.tactics import is_one_card_from_31, shows_suit
from cardsim.learning.policies import expert_builtin, person_builtin
from cardsim.learning.scoring import Workspace, best_of
from cardsim.text.options import Settings, Value

GRID = KnockGrid((1, 2, 3, 4, 6), counts_own_turns=True)


@inline
def threshold(view: View, knock: int, gain: int) -> int:
    """Takes the top discard if that raises its hand to 31, or by `gain` or more.
    Otherwise it knocks with a hand worth `knock` or more, and draws with a lower one.

    It always gives up the card that leaves the highest value. Among equals, it gives up the lowest card.
    """
    return take_knock_or_draw(view, knock, gain)


@inline
def chart(view: View, gain: int, knocks: Address) -> int:
    """Plays as threshold, with the hand to knock at read from a chart. `cardsim chart` fills it in.

    The chart has a parameter for each number of players left, and for its own turns 1, 2, 3, 4 to 5, and 6 on.
    """
    return take_knock_or_draw(view, knock_in_grid(view, GRID, knocks), gain)


class _Habits(NamedTuple):
    wait: int
    hope: int
    feed: int
    wary: int
    polish: int


@inline
def habits(view: View, gain: int, wait: int, hope: int, feed: int, wary: int, polish: int, knocks: Address) -> int:
    """Plays by habits that are counted in points. With every habit off, it plays as chart.

    It keeps the three cards with the highest score. The score is their value, changed by the points of its habits.
    After a knock, only the value counts.
    """
    own = _Habits(wait, hope, feed, wary, polish)
    if makes_31(view):
        return view.best_swap
    choice, points = _best_choice(view, own)
    if view.must_discard or points >= _count_of_hand(view, view.hand, own) + _gain_to_take(view, gain, own):
        return chosen_move(view, choice)
    return KNOCK if _wants_to_knock(view, knocks, own) else DRAW


@inline
def _best_choice(view: View, own: _Habits) -> tuple[int, int]:
    """Returns the choice that counts most, and its points. Among equals it gives up the lowest card."""
    best = 0
    most = _count_of_choice(view, best, own)
    for choice in range(1, KEEP_HAND + wide(view.must_discard)):
        count = _count_of_choice(view, choice, own)
        if count > most or (count == most and top_after(view, choice) < top_after(view, best)):
            best = choice
            most = count
    return best, most


@inline
def _count_of_choice(view: View, choice: int, own: _Habits) -> int:
    feeds = not view.knocked and shows_suit(as_bytes(view.known(1)), UNKNOWN, byte(top_after(view, choice)))
    return _count_of_hand(view, hand_after(view, choice), own) - pick(feeds, own.feed, 0)


@inline
def _count_of_hand(view: View, hand: Cards, own: _Habits) -> int:
    has_hope = not view.knocked and is_one_card_from_31(as_bytes(hand))
    return view._half_points_of(*hand) + pick(has_hope, own.hope, 0)


@inline
def _gain_to_take(view: View, gain: int, own: _Habits) -> int:
    a, b, c = view.hand
    is_one_suit = suit(a) == suit(b) and suit(a) == suit(c)
    return pick(own.polish > 0 and is_one_suit, min(own.polish, gain), gain)


@inline
def _wants_to_knock(view: View, knocks: Address, own: _Habits) -> bool:
    value = wide(view._half_points)
    enough = wide(knock_in_grid(view, GRID, knocks)) + pick(_all_have_taken(view), own.wary, 0)
    waits = own.wait > 0 and own.wait <= value < THIRTY_ONE
    return view.can_knock and value >= enough and not waits


@inline
def _all_have_taken(view: View) -> bool:
    """Tells whether every opponent holds a card from the discard pile."""
    have_taken = True
    for opponent in range(1, view.players):
        have_taken &= view.known(opponent)[0] != UNKNOWN
    return have_taken


# In the order of the function's arguments.
_HABIT_OPTIONS = (
    habit_option(
        "wait", "It does not knock with this hand or better, short of 31. 0 turns that off.", (25, 26, 27, 28, 29, 30)
    ),
    habit_option("hope", "Points for two cards of one suit that are worth ten or more each.", (1, 2, 3, 5, 7)),
    habit_option("feed", "Points off for discarding a card of a suit that the next player collects.", (1, 2, 3, 5)),
    habit_option(
        "wary", "Points added to the hand to knock at, once every opponent holds a card from the pile.", (1, 2, 3, 5, 8)
    ),
    habit_option(
        "polish", "With three cards of one suit, it takes the discard for this gain. 0 turns that off.", (1, 2, 3)
    ),
)
_CELL_OPTIONS = GRID.options(tries=tuple(range(16, 32)))


def _half_points(points: Value) -> int:
    return math.ceil(2 * float(points))


def _encode_threshold(settings: Settings, rules: Rules) -> Arguments:
    [knock] = encode_knocks([settings["knock"]], encode_house_rules(rules))
    return knock, _half_points(settings["gain"])


def _encode_chart(settings: Settings, rules: Rules) -> Arguments:
    return _half_points(settings["gain"]), GRID.encode(settings, encode_house_rules(rules))


def _encode_habits(settings: Settings, rules: Rules) -> Arguments:
    gain, cells = _encode_chart(settings, rules)
    points = [_half_points(settings[option.name]) for option in _HABIT_OPTIONS]
    return gain, *points, cells


RANDOM = Builtin(Form(random, cost=3), reveals_hand=False, phrase=AT_RANDOM)
THRESHOLD = Builtin(
    Form(threshold, Calling.ALL_LANES),
    options=(threshold_option(tries=tuple(range(15, 32))), GAIN),
    encode=_encode_threshold,
    phrase=Phrase("knock at {knock}", "knocking at {knock}"),
)
CHART = Builtin(Form(chart, Calling.ALL_LANES), (GAIN, *_CELL_OPTIONS), _encode_chart)
HABITS = Builtin(Form(habits, cost=5), (GAIN, *_HABIT_OPTIONS, *_CELL_OPTIONS), _encode_habits)


# The trained policies


_CASUAL_KNOCK = 2 * 23  # half points
_CASUAL_OVERLOOK = 0.5  # the chance


@inline
def expert(view: View, workspace: Workspace, mistakes: float, weights: Address) -> int:
    """Scores the position after every legal move with a small network that was trained by playing, and takes the best.

    It minds the lives, the turn, the unseen cards, what each opponent took and discarded, and what it leaves them.
    It plays as threshold when it holds or can make 31, after 25 circuits, and in the last one that max_circuits allows.
    """
    if mistakes > 0 and view.random() < mistakes:
        return random(view)
    if is_routine(view):
        return routine_move(view)
    score_choices(view, workspace, weights)
    return chosen_move(view, best_of(workspace))


@inline
def _lower_level(view: View, workspace: Workspace, casual_chance: float, mistakes: float, weights: Address) -> int:
    """A casual player often overlooks the top discard, ignores what the others collect, and knocks at 23."""
    if view.random() < casual_chance:
        return _casual_move(view)
    return expert(view, workspace, mistakes, weights)


@inline
def _casual_move(view: View) -> int:
    overlooks_top = view.random() < _CASUAL_OVERLOOK
    if overlooks_top and not view.must_discard:
        return KNOCK if view.can_knock and view._half_points >= _CASUAL_KNOCK else DRAW
    return take_knock_or_draw(view, _CASUAL_KNOCK, USUAL_GAIN)


EXPERT = expert_builtin(
    View, expert, _lower_level, SHIPPED_WEIGHTS, ROWS, casual_chances=(1.0, 0.71, 0.45, 0.23), cost=60
)
PERSON_POLICY = person_builtin(View, person, PERSON.traits, expert, EXPERT, "a person who knocks at {knock}", cost=25)


# In the order that `cardsim policies` lists them.
BUILTINS = (THRESHOLD, RANDOM, PERSON_POLICY, CHART, PAGE, HABITS, EXPERT, Coach(GAME))
