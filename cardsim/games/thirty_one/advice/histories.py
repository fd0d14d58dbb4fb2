"""Draws what each player may have held at each of their moves in a round. It works back from their last hand."""

from functools import partial
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Key, Longs
from cardsim.compiled.jit import kernel
from cardsim.compiled.rng import below, child, child_key, numpy_stream
from cardsim.compiled.words import count_bits, nth_bit
from cardsim.core.belief import StepBack, Stretch
from cardsim.core.cards import UNSEEN, set_of_cards
from cardsim.games.thirty_one.advice.weighing import DRAWN_SHIFT, EVERY_CARD
from cardsim.games.thirty_one.engine.rules import SharedRules
from cardsim.games.thirty_one.engine.state import BY_31
from cardsim.games.thirty_one.hands import hands_among, would_end_round
from cardsim.games.thirty_one.match import SharedMatch
from cardsim.games.thirty_one.sight import Sight

# Of a longer round, a player's earlier moves are left out.
_LATEST_MOVES = 40


class _Step(NamedTuple):
    """The sets of cards in one of a player's moves."""

    given: int
    taken: int
    drawn: int  # those that they may have drawn just before it


def stretches_in_round(dealt: SharedMatch, moves: list[int], viewer: int | None, count: int, key: Key) -> list[Stretch]:
    """Returns a stretch for each player who has moved, except the viewer."""
    positions = [dealt]
    for move in moves:
        positions.append(positions[-1].copy())
        positions[-1].play(move)
    sight = positions[-1].sight_of(viewer)
    if sight.moves and len(sight.moves[-1].drawn) == 1:
        return stretches_in_round(dealt, moves[:-1], viewer, count, key)  # a hand of four cards is no last hand

    showdown = positions[-1].rounds[-1].showdown
    if showdown:
        for offset in filter(showdown.is_hand_known, range(sight.players)):
            sight.see_hand(offset, showdown.hands[offset])

    rules = dealt.seen.house_rules
    stretches = []
    for offset, seat in enumerate(dealt.rounds[-1].seats):
        numbers = [number for number, public in enumerate(sight.moves) if public.offset == offset]
        if seat == viewer or not numbers:
            continue
        has_ended_round = showdown is not None and showdown.ending == BY_31 and sight.moves[-1].offset == offset
        hands = hands_among(set_of_cards(sight.unseen_cards), set_of_cards(sight.known_cards(offset)))
        last_hands = hands[would_end_round(hands, rules) == has_ended_round]
        steps = _steps_of(sight, offset)[-_LATEST_MOVES:]
        if len(last_hands) > 1 or any(step.drawn.bit_count() > 1 for step in steps):
            last_hands = numpy_stream(child_key(key, offset)).choice(last_hands, count)
        played = [(positions[number], moves[number]) for number in numbers[-_LATEST_MOVES:]]
        stretches.append(Stretch(seat, played, last_hands, partial(_step_back, steps, rules)))
    return stretches


def _steps_of(sight: Sight, offset: int) -> list[_Step]:
    def known_at(places: range | list[int]) -> int:
        return set_of_cards(card for place in places if (card := sight.cards[place]) != UNSEEN)

    accounted_for = known_at(range(3 * offset, 3 * offset + 3))
    drawn = 0
    steps = []
    for public in sight.moves:
        if public.offset == offset:
            given = set_of_cards(public.given)
            taken = set_of_cards(public.taken)
            steps.append(_Step(given, taken, drawn))
            known_draw = known_at(list(public.drawn))
            drawn = (known_draw or EVERY_CARD & ~accounted_for) if len(public.drawn) == 1 else 0
            accounted_for = accounted_for & ~given | taken | known_draw
    return steps


def _step_back(steps: list[_Step], rules: SharedRules, place: int, hands: Longs, key: Key) -> StepBack:
    given, taken, drawn = steps[place]
    holdings = np.full_like(hands, given) if given.bit_count() == 3 else hands & ~taken | given
    if drawn:
        _set_draws_apart(holdings, drawn, key)
    hands_before = holdings & EVERY_CARD
    return StepBack(holdings, hands_before, is_possible=~would_end_round(hands_before, rules))


@kernel
def _set_draws_apart(holdings: Longs, may_be_drawn: int, key: Key) -> None:
    """Turns each set of four cards into a hand and the card that was drawn."""
    for row in range(len(holdings)):
        options = holdings[row] & may_be_drawn
        drawn = nth_bit(options, below(child(key, row), count_bits(options)))
        holdings[row] ^= (1 << drawn) | (drawn << DRAWN_SHIFT)
