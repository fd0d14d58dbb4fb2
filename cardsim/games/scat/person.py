"""The policy `person`: how it plays, and the chance that it makes a given move. Both rest on `_weigh`."""

from typing import Annotated, NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bool, Bytes, Flags, Floats, Shorts
from cardsim.compiled.jit import inline
from cardsim.compiled.rng import below
from cardsim.compiled.state import State, layout_of, scratch_state
from cardsim.compiled.words import byte
from cardsim.core.person import SKILL, SLIPS, Person, Trait, appeal, chance_option, draw_by
from cardsim.games.scat.tactics import (
    GAIN,
    KEEP_HAND,
    choice_count,
    chosen_move,
    hand_after,
    is_routine,
    makes_31,
    top_after,
)
from cardsim.games.scat.view import DRAW, KNOCK, UNKNOWN, View
from cardsim.games.thirty_one import person as shared
from cardsim.games.thirty_one.engine.three_cards import as_bytes
from cardsim.games.thirty_one.person import PLAIN_WHIM, SharedClues, chance_to_knock_with, known_of_suit
from cardsim.games.thirty_one.tactics import is_one_card_from_31


class Traits(NamedTuple):
    knock: float
    late: float
    duel: float
    waver: float
    lure: float
    gain: float
    chase: float
    wary: float
    overlook: float
    whim: float
    skill: float
    slips: float


_GAIN = Trait(
    GAIN, prior=(1, 1, 2, 3, 4, 4, 5, 6, 12), step=1, marked=0, habit="takes a discard that adds {figure} points"
)
_LURE = Trait(
    chance_option("lure", "luring", "The chance that the player waits with 28 or more, for someone else to knock."),
    prior=(0, 0, 0, 0, 0, 0, 0.2, 0.7, 1, 1),
    step=0.05,
    marked=0.3,
    habit="waits with 28 or more {figure} of the time, for someone else to knock",
    tip="Even if {name} does not knock, that hand may be strong.",
)
_STRONG_HAND = 2 * 28
_TRAITS = (
    *(shared.KNOCK_AT, shared.LATE, shared.DUEL, shared.WAVER, _LURE, _GAIN),
    *(shared.CHASE, shared.WARY, shared.OVERLOOK, shared.WHIM, SKILL, SLIPS),
)

_CHOICES = KEEP_HAND + 1  # the knock is decided after them
# Ties are broken by less than the half point that tells two hands apart: for the lowest card, and for taking.
_TIE_PER_CARD = 0.008
_TIE_OF_DRAW = 0.45


class _Clues(SharedClues):
    # For each choice.
    moves: Annotated[Shorts, _CHOICES]
    value: Annotated[Bytes, _CHOICES]
    left: Annotated[Bytes, _CHOICES]  # on top of the pile
    is_near_31: Annotated[Flags, _CHOICES]
    feeds: Annotated[Bytes, _CHOICES]  # how many cards of that one's suit the next player is known to hold

    must_discard: Bool
    makes_31: Bool


class _Choice(State):
    chances: Annotated[Floats, _CHOICES]


_CLUES = layout_of(_Clues)
_CHOICE = layout_of(_Choice)


@inline
def random(view: View) -> int:
    """Makes any legal move, each as likely as the next. After a draw it discards any of the four cards."""
    return chosen_move(view, below(view._random_bits(), choice_count(view)))


@inline
def person(view: View, *values: float) -> int:
    """A casual player whose traits combine. `cardsim learn` fits them. With none set, it plays as threshold.

    It scores each hand that it could keep by its value and the points of its traits, and a draw counts `gain` more.
    After a knock, with 31 in reach, and in a round's last circuit or after 25, only the value counts.
    """
    traits = Traits(*values)
    if view.random() < traits.slips:
        return random(view)
    clues: _Clues = scratch_state(_CLUES)
    choice: _Choice = scratch_state(_CHOICE)
    _notice(view, clues)
    _weigh(clues, traits, choice.chances)
    move = clues.moves[draw_by(choice.chances, _CHOICES, view.random())]
    knocks = move == DRAW and view.can_knock and view._half_points >= shared.draw_knock(view, traits)
    return KNOCK if knocks and view.random() >= _chance_to_lure(clues, traits) else move


@inline
def _chance(clues: _Clues, traits: Traits) -> float:
    choice: _Choice = scratch_state(_CHOICE)
    _weigh(clues, traits, choice.chances)
    for taking in range(_CHOICES):
        if clues.move == clues.moves[taking] and clues.move != DRAW:
            return float(choice.chances[taking])
    is_enough = chance_to_knock_with(clues.own_value, clues, traits) if clues.can_knock else 0.0
    knocks = is_enough * (1 - _chance_to_lure(clues, traits))
    return float(choice.chances[KEEP_HAND] * (knocks if clues.move == KNOCK else 1 - knocks))


@inline
def _chance_to_lure(clues: _Clues, traits: Traits) -> float:
    return traits.lure if clues.own_value >= _STRONG_HAND and clues.may_plan else 0.0


@inline
def _notice(view: View, clues: _Clues) -> None:
    shared.notice_turn(view, clues)
    clues.may_plan = not (view.knocked or is_routine(view))
    clues.must_discard = view.must_discard
    clues.makes_31 = makes_31(view)
    known = as_bytes(view.known(1))
    for choice in range(_CHOICES):
        hand = hand_after(view, choice)
        left = byte(top_after(view, choice))
        clues.moves[choice] = chosen_move(view, choice)
        clues.value[choice] = view._half_points_of(*hand)
        clues.left[choice] = left
        clues.is_near_31[choice] = is_one_card_from_31(as_bytes(hand))
        clues.feeds[choice] = min(known_of_suit(known, UNKNOWN, left), 2)
    if not view.must_discard:
        # A draw buries the top discard.
        clues.left[KEEP_HAND] = 0
        clues.feeds[KEEP_HAND] = 0


@inline
def _weigh(clues: _Clues, traits: Traits, chances: Floats) -> None:
    """Fills in the chance of each choice. That of a draw has the knock's in it."""
    for choice in range(_CHOICES):
        points = traits.chase * clues.is_near_31[choice] - traits.wary * clues.feeds[choice]
        chances[choice] = clues.value[choice] / 2 + points * clues.may_plan - _TIE_PER_CARD * clues.left[choice]
    if not clues.must_discard:
        chances[KEEP_HAND] += (0.0 if clues.makes_31 else traits.gain) - _TIE_OF_DRAW

    best_score = max(max(chances[0], chances[1]), max(chances[2], chances[3]))
    whim = traits.whim if clues.may_plan else min(traits.whim, PLAIN_WHIM)
    total = np.float32(0)
    for choice in range(_CHOICES):
        chances[choice] = appeal(best_score - chances[choice], whim)
        total += chances[choice]

    overlook = 0.0 if clues.must_discard else traits.overlook
    for choice in range(_CHOICES):
        chances[choice] *= (1 - overlook) / total
    chances[KEEP_HAND] += overlook


_REPLIES = shared.knocking_replies("threshold:knock={}", (19, 21, 23, 25, 28))
PERSON = Person(_TRAITS, Traits, _CLUES, _notice, _chance, _REPLIES, knocker="threshold")
