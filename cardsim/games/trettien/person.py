"""The policy `person`: how it plays, and the chance that it makes a given move. The two must agree."""

from typing import Annotated, NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bool, Bytes, Flags, Floats, Shorts
from cardsim.compiled.jit import inline
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.rng import below
from cardsim.compiled.state import State, layout_of, local_copy, scratch_state
from cardsim.compiled.words import byte, index, pick_byte, pick_short, short
from cardsim.core.person import SKILL, SLIPS, Person, Trait, appeal, chance_option, draw_by
from cardsim.games.thirty_one import person as shared
from cardsim.games.thirty_one.engine.rules import THIRTY_ONE, hand_value
from cardsim.games.thirty_one.engine.three_cards import Cards, cards_in, pick_cards
from cardsim.games.thirty_one.person import PLAIN_WHIM, SharedClues, chance_to_knock_with, known_of_suit
from cardsim.games.thirty_one.tactics import has_twins, is_one_card_from_31
from cardsim.games.trettien.engine.moves import swap_of_cards
from cardsim.games.trettien.engine.rules import HouseRules, best_single_swap
from cardsim.games.trettien.tactics import (
    ALL_THREE_FIRST,
    EXCHANGE_COUNT,
    KEPT,
    ONE_POINT,
    PLAIN_ORDER,
    THE_PASS,
    THE_SWAP_OF_ALL,
    Exchange,
    dealers_choice,
    is_routine,
    knock_or_make,
    move_for,
    plain_exchange,
)
from cardsim.games.trettien.view import BLIND, KEEP, KNOCK, PASS, SWAP_ALL, UNKNOWN, View, and_knock


class Traits(NamedTuple):
    knock: float
    late: float = 0.0
    duel: float = 0.0
    waver: float = 0.0
    patience: float = 0.0
    chase: float = 0.0
    twins: float = 0.0
    wary: float = 0.0
    reserve: float = 0.0
    overlook: float = 0.0
    whim: float = 0.0
    skill: float = 0.0
    slips: float = 0.0


_PATIENCE = Trait(
    chance_option(
        "patience", "patience", "The chance that the player swaps before knocking, if that gains more than a point."
    ),
    prior=(0, 0, 0, 0.3, 0.7, 0.9, 1, 1, 1),
    step=0.05,
    marked=0.5,
    habit="takes a better card before knocking, {figure} of the time",
    no_habit="mostly knocks at once, even when a better card lies open",
)
_TWINS = Trait(
    shared.points_option(
        "twins", "love of three of a kind", "Points that the player would give up to hold two cards of one rank."
    ),
    prior=shared.CHASE.prior,
    step=0.5,
    marked=1.5,
    habit="would give up {figure} points to collect three of a kind",
    no_habit="does not collect three of a kind",
    tip="Do not leave a card of the rank that {name} has taken.",
    question="Does {name} collect three of a kind?",
    answers={"No": 0, "Yes": 8},
)
_RESERVE = Trait(
    chance_option(
        "reserve",
        "planning of a second swap",
        "The part that counts of what a second swap would add, if that makes a hand of 24 or more.",
    ),
    prior=(0, 0, 0, 0, 0, 0.1, 0.3, 0.6, 1),
    step=0.05,
    marked=0.2,
    habit="plans a second swap, and counts on {figure} of its gain",
    no_habit="does not plan a second swap",
    tip="If {name} takes one of two cards of a suit, take the other away.",
)
_TRAITS = (
    *(shared.KNOCK_AT, shared.LATE, shared.DUEL, shared.WAVER, _PATIENCE),
    *(shared.CHASE, _TWINS, shared.WARY, _RESERVE, shared.OVERLOOK, shared.WHIM, SKILL, SLIPS),
)

# The exchanges of one position lie side by side, so that one vector holds them all. The rest of a row is not used.
_ROW = 16
_IN_A_ROW = [*KEPT, *[KEPT[THE_PASS]] * (_ROW - EXCHANGE_COUNT)]
# The sets of the slots that each exchange gives from the hand, and takes from the middle.
_GIVES = np.array([sum(1 << slot for slot in range(3) if slot not in kept) for kept in _IN_A_ROW], np.uint8)
_TAKES = np.array([sum(1 << slot for slot in range(3) if slot + 3 in kept) for kept in _IN_A_ROW], np.uint8)
_WHOLE_MIDDLE = 0b111

# Ties are broken by less than the half point that tells two hands apart. The pass comes first.
_TIES = np.zeros((2, _ROW), np.float32)
_TIES[:, THE_PASS] = 0.4
_TIES[0, PLAIN_ORDER] = _TIES[1, ALL_THREE_FIRST] = np.linspace(0.1, 0.01, EXCHANGE_COUNT - 1)
ANY_PRICE = 31.0  # as a trait: more than any hand is worth
_GOOD_HAND = 2 * 24
_OUT_OF_THE_QUESTION = np.float32(-1000)
_SWAP_COUNT = EXCHANGE_COUNT - 1


class _Clues(SharedClues):
    # For each exchange.
    moves: Annotated[Shorts, _ROW]
    value: Annotated[Bytes, _ROW]
    is_near_31: Annotated[Flags, _ROW]
    has_twins: Annotated[Flags, _ROW]
    feeds: Annotated[Bytes, _ROW]  # how many cards the next player is known to hold of a suit that it leaves
    in_reserve: Annotated[Bytes, _ROW]  # what a second swap would add to make a good hand

    can_pass: Bool
    can_swap_and_knock: Bool
    must_choose: Bool


class _Choice(State):
    score: Annotated[Floats, _ROW]
    chances: Annotated[Floats, _ROW]


_CLUES = layout_of(_Clues)
_CHOICE = layout_of(_Choice)


@inline
def random(view: View) -> int:
    """Makes any legal move, each as likely as the next."""
    bits = view._random_bits()
    if view.must_choose:
        return BLIND if below(bits, 2) == 1 else KEEP

    # The legal moves are numbered in this order: the swaps, the same with a knock, the knock, and the pass.
    swaps = 2 * _SWAP_COUNT if view.can_swap_and_knock else _SWAP_COUNT
    choice = below(bits, swaps + view.can_knock + view.can_pass)
    if choice >= swaps:
        return KNOCK if choice == swaps and view.can_knock else PASS
    return move_for(view, 1 + choice % _SWAP_COUNT, choice >= _SWAP_COUNT)


@inline
def person(view: View, *traits: float) -> int:
    """A casual player whose traits combine. `cardsim learn` fits them. With none set, it plays as threshold.

    It scores each swap that it notices, and the pass, by the hand's value and the points of its traits. A hand that
    it could knock with counts as having the two cards that it wants. A good hand left in the middle counts as two
    known cards. After a knock, in a round's last circuit, and after eight circuits, only the value counts.
    """
    return move_of(view, Traits(*traits))


@inline
def move_of(view: View, traits: Traits) -> int:
    if traits.slips > 0 and view.random() < traits.slips:
        return random(view)
    exchange = _draw_exchange(view, traits)
    swaps_first = traits.patience > 0 and view.random() < traits.patience
    return knock_or_make(view, exchange, shared.draw_knock(view, traits), swaps_first)


@inline
def _draw_exchange(view: View, traits: Traits) -> Exchange:
    noticed = _WHOLE_MIDDLE
    if traits.overlook > 0:
        for slot in range(3):
            noticed -= (view.random() < traits.overlook) << slot
    has_plans = traits.chase + traits.twins + traits.wary + traits.reserve > 0 and _may_plan(view)
    if noticed == _WHOLE_MIDDLE and traits.whim == 0 and not has_plans:
        return plain_exchange(view)

    clues: _Clues = scratch_state(_CLUES)
    choice: _Choice = scratch_state(_CHOICE)
    _notice_exchanges(view, clues, traits.wary + traits.reserve > 0)
    _score(clues, traits, choice)
    if traits.whim == 0:
        chosen = _best_among(noticed, clues, choice)
    else:
        _weigh(noticed, clues, traits, choice)
        chosen = index(draw_by(choice.chances, EXCHANGE_COUNT, view.random()))
    return Exchange(clues.moves[chosen], clues.value[chosen])


@inline
def _chance(clues: _Clues, traits: Traits) -> float:
    if clues.must_choose:
        return 1.0 if clues.move == dealers_choice(clues.own_value) else 0.0
    choice: _Choice = scratch_state(_CHOICE)
    _score(clues, traits, choice)
    is_enough = chance_to_knock_with(clues.own_value, clues, traits) if clues.can_knock else 0.0
    total = 0.0
    for noticed in range(_WHOLE_MIDDLE + 1):
        chance_to_notice = 1.0
        for slot in range(3):
            chance_to_notice *= 1 - traits.overlook if noticed >> slot & 1 else traits.overlook
        if chance_to_notice == 0:
            continue
        _weigh(noticed, clues, traits, choice)
        for exchange in range(EXCHANGE_COUNT):
            if clues.move == KNOCK or and_knock(clues.move) == and_knock(clues.moves[exchange]):
                then = _chance_after_choosing(index(exchange), is_enough, clues, traits)
                total += chance_to_notice * choice.chances[exchange] * then
    return total


@inline
def _chance_after_choosing(exchange: int, is_enough: float, clues: _Clues, traits: Traits) -> float:
    """Returns how likely `knock_or_make` is to turn an exchange into the clues' move. That is the knock, or has it."""
    value = clues.value[exchange]
    only_knocks = 0.0
    also_knocks = 0.0
    if value < THIRTY_ONE and clues.can_swap_and_knock and value > clues.own_value:
        also_knocks = chance_to_knock_with(value, clues, traits)
    elif value < THIRTY_ONE:
        only_knocks = is_enough * (1 - traits.patience * (value > clues.own_value + ONE_POINT))
    if clues.move == KNOCK:
        return only_knocks
    return 1 - only_knocks - also_knocks if clues.move == clues.moves[exchange] else also_knocks


# Choosing an exchange


@inline
def _may_plan(view: View) -> bool:
    return not (view.knocked | is_routine(view))


@inline
def _notice(view: View, clues: _Clues) -> None:
    _notice_exchanges(view, clues, True)


@inline
def _notice_exchanges(view: View, clues: _Clues, minds_middle: bool) -> None:
    """A player who never minds the middle that a move leaves is compiled without that work."""
    shared.notice_turn(view, clues)
    clues.may_plan = _may_plan(view)
    clues.can_pass = view.can_pass
    clues.can_swap_and_knock = view.can_swap_and_knock
    clues.must_choose = view.must_choose

    rules = local_copy(view._seen.house_rules)
    hand = cards_in(view._seen.hand, view._lane)
    middle = cards_in(view._seen.middle, view._lane)
    known = cards_in(view._seen.known[view._offset_of(1)], view._lane)
    for exchange in each_lane(_ROW):
        gives = _GIVES[exchange]
        takes = _TAKES[exchange]
        swaps_all = takes == _WHOLE_MIDDLE
        kept = pick_cards(swaps_all, middle, _with_card(hand, gives, _card_in(middle, takes)))
        left = pick_cards(swaps_all, hand, _with_card(middle, takes, _card_in(hand, gives)))
        single = pick_short(takes == 0, PASS, swap_of_cards(_card_in(hand, gives), _card_in(middle, takes)))
        clues.moves[exchange] = pick_short(swaps_all, SWAP_ALL, single)
        clues.value[exchange] = hand_value(kept[0], kept[1], kept[2], rules)
        clues.is_near_31[exchange] = is_one_card_from_31(kept)
        clues.has_twins[exchange] = has_twins(kept) & (rules.triple_value > 0)
        clues.feeds[exchange] = pick_byte(minds_middle, _feeding(left, known, rules), 0)
        clues.in_reserve[exchange] = pick_byte(minds_middle, _gain_in_reserve(kept, left, rules), 0)


@inline
def _feeding(left: Cards, known: Cards, rules: HouseRules) -> int:
    a, b, c = left
    of_a_suit = max(known_of_suit(known, UNKNOWN, a), known_of_suit(known, UNKNOWN, b))
    of_a_suit = max(of_a_suit, known_of_suit(known, UNKNOWN, c))
    return pick_byte(hand_value(a, b, c, rules) >= _GOOD_HAND, 2, min(of_a_suit, byte(2)))


@inline
def _gain_in_reserve(kept: Cards, left: Cards, rules: HouseRules) -> int:
    value = hand_value(kept[0], kept[1], kept[2], rules)
    next_value = best_single_swap(kept, left, rules).value
    return pick_byte((next_value >= _GOOD_HAND) & (next_value > value), next_value - value, 0)


@inline
def _card_in(cards: Cards, slot_set: int) -> int:
    return pick_byte(slot_set == 1, cards[0], pick_byte(slot_set == 2, cards[1], cards[2]))


@inline
def _with_card(cards: Cards, slot_set: int, card: int) -> Cards:
    a, b, c = cards
    return pick_byte(slot_set == 1, card, a), pick_byte(slot_set == 2, card, b), pick_byte(slot_set == 4, card, c)


@inline
def _score(clues: _Clues, traits: Traits, choice: _Choice) -> None:
    chase = np.float32(traits.chase * clues.may_plan)
    twins = np.float32(traits.twins * clues.may_plan)
    wary = np.float32(traits.wary * clues.may_plan)
    reserve = np.float32(traits.reserve * clues.may_plan / 2)
    enough = np.float32(2 * traits.knock)
    # Whoever would pay any price for two cards also likes to swap all three.
    ties = _TIES[1 if max(chase, twins) >= ANY_PRICE else 0]
    for exchange in each_lane(_ROW):
        value = np.float32(clues.value[exchange])
        for_chase = chase * np.float32((clues.is_near_31[exchange] != 0) | (value >= enough))
        for_twins = twins * np.float32((clues.has_twins[exchange] != 0) | (value >= enough))
        points = max(for_chase, for_twins) - wary * np.float32(clues.feeds[exchange])
        points += reserve * np.float32(clues.in_reserve[exchange])
        choice.score[exchange] = value / np.float32(2) + points + ties[exchange]
    if not clues.can_pass:
        choice.score[THE_PASS] = _OUT_OF_THE_QUESTION


@inline
def _score_among(noticed: int, exchange: int, clues: _Clues, choice: _Choice) -> float:
    """A player who notices no card, and is told that they must swap, looks again."""
    overlooked = pick_byte(clues.can_pass | (noticed != 0), _WHOLE_MIDDLE - noticed, 0)
    return choice.score[exchange] if _TAKES[exchange] & overlooked == 0 else _OUT_OF_THE_QUESTION  # type: ignore[return-value]


@inline
def _best_among(noticed: int, clues: _Clues, choice: _Choice) -> int:
    best = short(THE_PASS)
    best_score = choice.score[THE_PASS]
    for exchange in range(THE_PASS + 1, THE_SWAP_OF_ALL + 1):
        score = _score_among(noticed, exchange, clues, choice)
        best = pick_short(score > best_score, exchange, best)
        best_score = max(best_score, score)
    return index(best)


@inline
def _weigh(noticed: int, clues: _Clues, traits: Traits, choice: _Choice) -> None:
    """Fills in the chance of each exchange, for a player who has noticed this set of the middle's slots."""
    best_score = choice.score[_best_among(noticed, clues, choice)]
    whim = traits.whim if clues.may_plan else min(traits.whim, PLAIN_WHIM)
    for exchange in each_lane(_ROW):
        score = _score_among(noticed, exchange, clues, choice)
        choice.chances[exchange] = appeal(best_score - score, whim) * np.float32(score > _OUT_OF_THE_QUESTION)
    total = np.float32(0)
    for exchange in range(EXCHANGE_COUNT):
        total += choice.chances[exchange]
    for exchange in each_lane(_ROW):
        choice.chances[exchange] /= total


_KNOCKER = "threshold:swaps=patient"
_REPLIES = shared.knocking_replies(_KNOCKER + ",knock={}", (18, 21, 24, 27, 29))
PERSON = Person(
    _TRAITS, Traits, _CLUES, _notice, _chance, _REPLIES, "First make any swap that gains more than a point.", _KNOCKER
)
