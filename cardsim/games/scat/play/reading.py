"""Reads an opponent's moves in Scat, where every draw may change their secret cards.

It follows all the hands that the opponent could have held through the round, and keeps a weight for each. That is the
forward algorithm for a hidden Markov model. Each move weighs a hand by whether the field would have made it.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from cardsim.compiled.calls import ask_policies
from cardsim.compiled.datatypes import Bools, Doubles, Key, Longs, Shorts
from cardsim.compiled.jit import kernel
from cardsim.compiled.python_calls import raise_waiting_error
from cardsim.compiled.rng import child
from cardsim.compiled.state import first_lane_in_all, new_state
from cardsim.compiled.words import index
from cardsim.games.scat.engine.moves import KIND_DISCARD, KIND_TAKE, NO_CARD, decode
from cardsim.games.scat.engine.state import UNKNOWN, Hidden, Seen
from cardsim.games.scat.engine.turns import open_turn
from cardsim.games.scat.play.match import ScatMatch
from cardsim.games.thirty_one.engine.state import LANES
from cardsim.games.thirty_one.engine.turns import value_hands
from cardsim.games.thirty_one.play.reading import HandReader, with_cards
from cardsim.text.cards import CARD_COUNT

_ALL_HANDS = (CARD_COUNT,) * 3


class _Holdings(NamedTuple):
    """What an opponent could hold. Each array has a row for each possibility."""

    hands: Longs
    drawn: Longs  # UNKNOWN, except just before a discard
    weights: Doubles

    def where(self, is_kept: Bools) -> "_Holdings":
        return _Holdings(self.hands[is_kept], self.drawn[is_kept], self.weights[is_kept])

    def has_card(self, card: int) -> Bools:
        return (self.hands == card).any(axis=1)


class ScatReader(HandReader[ScatMatch]):
    turns_told_apart = 12

    def _likelihood_of_moves(self, position: int, secrets: Longs, known: list[int]) -> Doubles:
        # Any card that they ever held in secret is still unseen, or else they have discarded it.
        secret_cards = {*self._unseen, *self._secret_discards(position)}
        dealt = np.array(list(combinations(sorted(secret_cards), 3)))
        holdings = _without_draw(dealt, np.ones(len(dealt)))
        for earlier, played in self._match.before_each_move():
            if played.position == position:
                holdings = holdings.where(self._ends_no_round(holdings.hands))
                holdings = self._after_move(holdings, earlier, played.move, secret_cards)
                secret_cards.discard(decode(played.move).give)

        weight_by_hand = np.zeros(np.prod(_ALL_HANDS))
        weight_by_hand[_numbers_of(holdings.hands)] = holdings.weights
        return weight_by_hand[_numbers_of(with_cards(secrets, known))]

    def _secret_discards(self, position: int) -> set[int]:
        """Returns the cards that were first seen when this player gave them up."""
        this_round = self._match.rounds[-1]
        first_discard = this_round.cards[3 * self._match.view.players]
        shown = {first_discard, NO_CARD}  # a draw and a knock give up NO_CARD
        discards = set()
        for played in this_round.moves:
            card = decode(played.move).give
            if played.position == position and card not in shown:
                discards.add(card)
            shown.add(card)
        return discards

    def _after_move(self, holdings: _Holdings, earlier: ScatMatch, move: int, secret_cards: set[int]) -> _Holdings:
        """Returns the holdings that a move leaves, with their new weights."""
        kind, give = decode(move)
        if kind == KIND_TAKE:
            holdings = holdings.where(holdings.has_card(give))
        elif kind == KIND_DISCARD:
            holdings = _with_draws_that_allow(give, holdings, secret_cards)

        weights = holdings.weights * self._agreement_with_field(holdings, earlier.seen, move)
        new_cards = holdings.drawn[:, None] if kind == KIND_DISCARD else earlier.view.top
        new_hands = np.where(holdings.hands == give, new_cards, holdings.hands)
        # The weights are scaled, so that those of a long round cannot all shrink to zero.
        return _merged(new_hands, weights / weights.max())

    def _agreement_with_field(self, holdings: _Holdings, seen_then: Seen, move: int) -> Doubles:
        """Returns 1 for each holding with which the field would make this move, and less for the others."""
        count = len(holdings.hands)
        if not self._field.policies[0].family.reveals_hand:
            return np.ones(count)
        seen = first_lane_in_all(Seen, seen_then)
        seen.game[:] = range(LANES)
        memory = self._field.new_memory(LANES, self._match.players)
        seen.memory = memory.address
        moves = np.zeros(count, np.uint16)
        _ask_about_each(holdings, new_state(Hidden), seen, self._field.calls, memory.slots, self._key, moves)
        raise_waiting_error()
        return np.where(moves == move, 1, self._straying)


def _without_draw(hands: Longs, weights: Doubles) -> _Holdings:
    return _Holdings(hands, np.full(len(hands), UNKNOWN), weights)


def _with_draws_that_allow(discard: int, holdings: _Holdings, secret_cards: set[int]) -> _Holdings:
    """Pairs each hand with every card that it could have drawn, such that the discard is among the four."""
    draws = np.array(sorted(secret_cards))
    is_new = (holdings.hands[:, :, None] != draws).all(axis=1)
    has_discard = holdings.has_card(discard)[:, None] | (draws == discard)
    rows, columns = np.nonzero(is_new & has_discard)
    return _Holdings(holdings.hands[rows], draws[columns], holdings.weights[rows])


def _numbers_of(hands: Longs) -> Longs:
    """Returns a number for each hand, which is the same for any order of its cards."""
    return np.ravel_multi_index(tuple(np.sort(hands, axis=1).T), _ALL_HANDS)


def _merged(hands: Longs, weights: Doubles) -> _Holdings:
    """Returns each hand once, with the sum of its weights."""
    sums = np.bincount(_numbers_of(hands), weights).astype(float)
    numbers = np.flatnonzero(sums)
    return _without_draw(np.column_stack(np.unravel_index(numbers, _ALL_HANDS)), sums[numbers])


@kernel
def _ask_about_each(
    holdings: _Holdings, hidden: Hidden, seen: Seen, calls: Longs, memory: Doubles, key: Key, moves: Shorts
) -> None:
    """Fills in the move that the policy makes with each holding, in the position that every lane of `seen` shows."""
    position = index(seen.position)
    for start in range(0, len(moves), LANES):
        for slot in range(len(memory)):
            memory[slot] = 0
        for lane in range(LANES):
            row = min(start + lane, len(moves) - 1)
            for slot in range(3):
                hidden.hands[position, slot, lane] = holdings.hands[row, slot]
            hidden.is_playing[lane] = True
            seen.drawn[lane] = holdings.drawn[row]
            seen.policy_key[lane] = child(key, row)
        value_hands(hidden, seen, position)
        open_turn(hidden, seen)
        ask_policies(seen, calls)
        for lane in range(min(LANES, len(moves) - start)):
            moves[start + lane] = seen.move[lane]
