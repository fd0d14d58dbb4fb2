"""The policy `habits`. It plays exactly as the page of `cardsim chart --page` says, and `habits_page` has those words.

Values are in half points. A habit that is off has the value 0.
"""

from typing import NamedTuple

from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import inline
from cardsim.compiled.words import pick, wide
from cardsim.core.builtin import Builtin, Form
from cardsim.core.game import Rules
from cardsim.core.policy import Arguments
from cardsim.games.scat.policies.chart import CELL_OPTIONS, OWN_TURNS, encode_cells
from cardsim.games.scat.policies.choices import KEEP_HAND, chosen_move, hand_after, top_after
from cardsim.games.scat.policies.threshold import GAIN, encode_gain, makes_31
from cardsim.games.scat.view import DRAW, KNOCK, UNKNOWN, View, pips, suit
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE
from cardsim.games.thirty_one.engine.three_cards import Cards
from cardsim.games.thirty_one.policies.knock_grid import knock_in_grid
from cardsim.text.options import Option, Settings

_ONE_POINT = 2


class _Habits(NamedTuple):
    wait: int
    hope: int
    feed: int
    wary: int
    polish: int


class _Choice(NamedTuple):
    points: int
    choice: int


@inline
def habits(view: View, gain: int, wait: int, hope: int, feed: int, wary: int, polish: int, knocks: Address) -> int:
    """Plays by the page that `cardsim chart --page` prints. With every habit off, it plays as chart.

    It keeps the three cards with the highest score. The score is their value, changed by the points of its habits.
    After a knock, only the value counts.
    """
    own = _Habits(wait, hope, feed, wary, polish)
    if makes_31(view):
        return view.best_swap
    best = _best_choice(view, own)
    if view.must_discard or best.points >= _count_of_hand(view, view.hand, own) + _gain_to_take(view, gain, own):
        return chosen_move(view, best.choice)
    return KNOCK if _wants_to_knock(view, knocks, own) else DRAW


@inline
def _best_choice(view: View, own: _Habits) -> _Choice:
    """Returns the card to give up that counts most. Among equals it is the lowest."""
    best = _Choice(_count_of_choice(view, 0, own), 0)
    for choice in range(1, KEEP_HAND + wide(view.must_discard)):
        count = _count_of_choice(view, choice, own)
        if count > best.points or (count == best.points and top_after(view, choice) < top_after(view, best.choice)):
            best = _Choice(count, choice)
    return best


@inline
def _count_of_choice(view: View, choice: int, own: _Habits) -> int:
    feeds = not view.knocked and _next_player_collects(view, suit(top_after(view, choice)))
    return _count_of_hand(view, hand_after(view, choice), own) - pick(feeds, own.feed, 0)


@inline
def _count_of_hand(view: View, hand: Cards, own: _Habits) -> int:
    a, b, c = hand
    has_hope = _are_high_in_one_suit(a, b) or _are_high_in_one_suit(a, c) or _are_high_in_one_suit(b, c)
    return view._half_points_of(a, b, c) + pick(has_hope and not view.knocked, own.hope, 0)


@inline
def _are_high_in_one_suit(a: int, b: int) -> bool:
    return suit(a) == suit(b) and pips(a) >= 10 and pips(b) >= 10


@inline
def _next_player_collects(view: View, some_suit: int) -> bool:
    collects = False
    for card in view.known(1):
        collects |= card != UNKNOWN and suit(card) == some_suit
    return collects


@inline
def _gain_to_take(view: View, gain: int, own: _Habits) -> int:
    a, b, c = view.hand
    is_one_suit = suit(a) == suit(b) and suit(a) == suit(c)
    return pick(own.polish > 0 and is_one_suit, min(own.polish, gain), gain)


@inline
def _wants_to_knock(view: View, knocks: Address, own: _Habits) -> bool:
    value = wide(view._half_points)
    enough = wide(knock_in_grid(view, knocks, OWN_TURNS, view.circuit)) + pick(_all_have_taken(view), own.wary, 0)
    waits = own.wait > 0 and own.wait <= value < THIRTY_ONE
    return view.can_knock and value >= enough and not waits


@inline
def _all_have_taken(view: View) -> bool:
    """Tells whether every opponent holds a card from the discard pile."""
    have_taken = True
    for opponent in range(1, view.players):
        have_taken &= view.known(opponent)[0] != UNKNOWN
    return have_taken


def _habit_option(name: str, meaning: str, tries: tuple[int, ...]) -> Option:
    return Option(name, 0, meaning, span=(0, 32), tries=(0, *tries))


# In the order of the function's arguments.
_HABIT_OPTIONS = (
    _habit_option(
        "wait", "It does not knock with this hand or better, short of 31. 0 turns that off.", (25, 26, 27, 28, 29, 30)
    ),
    _habit_option("hope", "Points for two cards of one suit that are worth ten or more each.", (1, 2, 3, 5, 7)),
    _habit_option("feed", "Points off for discarding a card of a suit that the next player collects.", (1, 2, 3, 5)),
    _habit_option(
        "wary", "Points added to the hand to knock at, once every opponent holds a card from the pile.", (1, 2, 3, 5, 8)
    ),
    _habit_option(
        "polish", "With three cards of one suit, it takes the discard for this gain. 0 turns that off.", (1, 2, 3)
    ),
)


def _encode(settings: Settings, rules: Rules) -> Arguments:
    half_points = [_ONE_POINT * int(settings[option.name]) for option in _HABIT_OPTIONS]
    return (encode_gain(settings[GAIN.name]), *half_points, encode_cells(settings, rules))


HABITS = Builtin(Form(habits, cost=5), options=(GAIN, *_HABIT_OPTIONS, *CELL_OPTIONS), encode=_encode)
