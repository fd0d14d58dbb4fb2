"""Weighs every hand that an opponent could hold, by how likely their moves were with it.

It follows all the hands that they could have been dealt through the round, one move at a time. That is the forward
algorithm for a hidden Markov model.
"""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bools, Doubles, Key, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import child, draw_below, uniform
from cardsim.compiled.words import count_bits, has_bit, index, lowest_bit, nth_bit, pick, wide, without_lowest_bit
from cardsim.core.belief import BLOCKS
from cardsim.core.cards import CARD_COUNT, set_of_cards
from cardsim.core.models import Model, MoveChances, chances_of_move
from cardsim.games.thirty_one.engine.rules import SharedRules
from cardsim.games.thirty_one.hands import HAND_COUNT, all_hands, are_among, number_of, would_end_round
from cardsim.games.thirty_one.match import SharedMatch
from cardsim.games.thirty_one.sight import PublicMove, Sight

# A holding is a hand. Just before a discard, it has the card that was drawn in the bits from here up.
DRAWN_SHIFT = 56
# The rows of the weights. The first counts every way to a hand, and the second only those without straying.
_ANY_WAY = 0
_BY_POLICY = 1
EVERY_CARD = (1 << CARD_COUNT) - 1
_MOST_HOLDINGS = HAND_COUNT + comb(CARD_COUNT - 1, 2) * (CARD_COUNT - 3)


class _Limits(NamedTuple):
    """What is known of a player's secret cards. The first two are sets."""

    unseen: int
    to_come: int  # the cards that they have held in secret or will draw, and are going to lay down
    draws_to_come: int


class _Holdings(NamedTuple):
    """All that a player may hold just before a move."""

    holdings: Longs
    hand_numbers: Longs
    importance: Doubles


class PossibleHands:
    """The hands that one opponent may hold, as their moves come in."""

    def __init__(self, sight: Sight, offset: int, model: Model, rules: SharedRules) -> None:
        self._model = model
        self._ends_round = would_end_round(all_hands(), rules)
        public_moves = [public for public in sight.moves if public.offset == offset]
        draws = sum(len(public.drawn) for public in public_moves)
        self._limits = _Limits(set_of_cards(sight.unseen_cards), _secretly_held(public_moves), draws)
        self._has_drawn = False  # a card, and has yet to discard
        self._deal(np.ones(2))

    def _deal(self, weight: Doubles) -> None:
        is_secret = are_among(self._limits.unseen | self._limits.to_come)
        self._weights = np.outer(weight, is_secret)
        _drop_impossible_hands(all_hands(), self._ends_round, self._limits, self._weights)

    def take_in(self, public: PublicMove, before: SharedMatch | None, work: float, key: Key) -> None:
        """`before` stands just before the move. Without it, only the rules are applied."""
        given = set_of_cards(public.given)
        room = _Holdings._make(np.empty(_MOST_HOLDINGS, kind) for kind in (np.int64, np.int64, np.float64))
        count = _list_holdings(all_hands(), self.weights, self._limits, given, self._has_drawn, room)
        listed = _Holdings._make(column[:count] for column in room)
        chances = MoveChances(np.ones(count), by_straying=0.0)
        if before:
            chances = chances_of_move(self._model, before, public.move, listed.holdings, listed.importance, work, key)

        # Whoever takes an unseen hand is dealt anew below, so any three cards will do until then.
        takes_unseen_hand = len(public.drawn) == 3
        taken = given if takes_unseen_hand else set_of_cards(public.taken)
        old_weights = self._weights
        self._weights = np.zeros_like(old_weights)
        _make_move(listed, chances, given, taken, self._has_drawn, old_weights, self._weights)
        # So that the weights of a long round cannot all shrink to zero.
        self._weights *= 1 / self.weights.max()

        unseen, to_come, draws_to_come = self._limits
        self._limits = _Limits(unseen, to_come & ~given, draws_to_come - (3 if takes_unseen_hand else self._has_drawn))
        self._has_drawn = bool(public.drawn) and not takes_unseen_hand
        if takes_unseen_hand:
            self._deal(self._weights.sum(axis=1))
        else:
            _drop_impossible_hands(all_hands(), self._ends_round, self._limits, self._weights)

    @property
    def weights(self) -> Doubles:
        """The weight of each of `all_hands`."""
        return self._weights[_ANY_WAY]

    @property
    def has_strayed(self) -> bool:
        """Whether it is likelier than not that the player has strayed from the model's policy."""
        any_way, without_straying = self._weights.sum(axis=1)
        return bool(without_straying < any_way / 2)


@kernel
def _list_holdings(
    hands: Longs, weights: Doubles, limits: _Limits, given: int, has_drawn: bool, room: _Holdings
) -> int:
    """Lists those with which the cards could be given, and returns their number."""
    secret_cards = limits.unseen | limits.to_come
    # A hand that lacks a card to come must yet draw just that one. So it hardly matters, and gets few questions.
    chance_to_draw = 1 / max(count_bits(limits.unseen), 1)
    count = 0
    for number in range(len(hands)):
        hand = hands[index(number)]
        importance = weights[index(number)]
        has_given = hand & given == given
        if importance == 0 or not (has_given or (has_drawn and given & limits.to_come)):
            continue
        for _ in range(count_bits(limits.to_come & ~hand)):
            importance *= chance_to_draw

        draws = pick(has_given, secret_cards & ~hand, given) if has_drawn else 1
        while draws:
            drawn = lowest_bit(draws)
            draws = without_lowest_bit(draws)
            was_to_come = has_drawn and has_bit(limits.to_come, drawn)
            room.holdings[index(count)] = hand | (drawn << DRAWN_SHIFT)
            room.hand_numbers[index(count)] = number
            room.importance[index(count)] = importance / chance_to_draw if was_to_come else importance
            count += 1
    return count


@kernel
def _make_move(
    listed: _Holdings, chances: MoveChances, given: int, taken: int, has_drawn: bool, old: Doubles, new: Doubles
) -> None:
    """Adds each holding's weight, times the chance of the move, to that of the hand that it leaves."""
    for each in range(len(listed.holdings)):
        row = index(each)
        holding = listed.holdings[row]
        held = (holding & EVERY_CARD) | (wide(has_drawn) << (holding >> DRAWN_SHIFT))
        before = index(listed.hand_numbers[row])
        after = number_of((held & ~given) | taken)
        new[_ANY_WAY, after] += old[_ANY_WAY, before] * (chances.by_policy[row] + chances.by_straying)
        new[_BY_POLICY, after] += old[_BY_POLICY, before] * chances.by_policy[row]


@kernel
def _drop_impossible_hands(hands: Longs, ends_round: Bools, limits: _Limits, weights: Doubles) -> None:
    for each in range(len(hands)):
        number = index(each)
        can_be_completed = count_bits(limits.to_come & ~hands[number]) <= limits.draws_to_come
        is_possible = can_be_completed & (not ends_round[number])
        weights[_ANY_WAY, number] *= is_possible
        weights[_BY_POLICY, number] *= is_possible


def _secretly_held(public_moves: Sequence[PublicMove]) -> int:
    """Returns the set of the cards that a player has laid down without having been seen to take them."""
    taken = 0
    secret = 0
    for public in public_moves:
        secret |= set_of_cards(public.given) & ~taken
        taken |= set_of_cards(public.taken)
    return secret


# Drawing the opponents' hands together, each by its own weights, so that no card is in two of them. This uses the
# Metropolis-Hastings algorithm. A step draws a new hand for one opponent. Whoever held its cards gets the old hand's
# cards in their place, and the step is kept by how well those others then fit.


# A sweep has a step for each pair of opponents, since they get ever more in each other's way. Each gives a sample.
_BURN_IN_SWEEPS = 40


class _Tables(NamedTuple):
    """All but `all_hands` have a row for each opponent."""

    all_hands: Longs
    weights: Doubles
    running_weights: Doubles


def draw_hands(weights: Doubles, first_hands: Longs, count: int, key: Key) -> Longs:
    """Returns a row of hands for each sample, from BLOCKS chains. Those start from any hands that are possible."""
    tables = _Tables(all_hands(), weights, weights.cumsum(axis=1))
    samples = np.zeros((BLOCKS, count // BLOCKS, len(weights)), np.int64)
    _run_chains(tables, np.tile(first_hands, (BLOCKS, 1)), np.zeros_like(first_hands), key, samples)
    return samples.reshape(count, -1)


@kernel
def _run_chains(tables: _Tables, chains: Longs, trial: Longs, key: Key, samples: Longs) -> None:
    _, samples_per_chain, opponents = samples.shape
    for chain in range(len(chains)):
        hands = chains[chain]
        step = 0
        for sample in range(samples_per_chain):
            for _ in range(opponents * opponents * (1 if sample else _BURN_IN_SWEEPS)):
                _try_new_hand(tables, hands, trial, step % opponents, child(child(key, chain), step))
                step += 1
            for opponent in range(opponents):
                samples[chain, sample, opponent] = hands[opponent]


@inline
def _try_new_hand(tables: _Tables, hands: Longs, trial: Longs, drawer: int, key: Key) -> None:
    running_weights = tables.running_weights[drawer]
    lot = uniform(child(key, 0)) * running_weights[HAND_COUNT - 1]
    new_hand = tables.all_hands[_first_above(running_weights, lot)]
    for opponent in range(len(hands)):
        trial[opponent] = hands[opponent]
    coming = new_hand & ~hands[drawer]
    going = hands[drawer] & ~new_hand
    bits = child(key, 1)
    while coming:
        skip, bits = draw_below(bits, count_bits(going))
        card_coming = 1 << lowest_bit(coming)
        card_going = 1 << nth_bit(going, skip)
        for opponent in range(len(hands)):
            if trial[opponent] & card_coming:
                trial[opponent] ^= card_coming | card_going
        coming = without_lowest_bit(coming)
        going ^= card_going

    # The drawer's own weight cancels against the chance of the draw.
    old_weight = 1.0
    new_weight = 1.0
    for opponent in range(len(hands)):
        if trial[opponent] != hands[opponent]:
            old_weight *= tables.weights[opponent, number_of(hands[opponent])]
            new_weight *= tables.weights[opponent, number_of(trial[opponent])]
    if new_weight >= old_weight * uniform(child(key, 2)):
        trial[drawer] = new_hand
        for opponent in range(len(hands)):
            hands[opponent] = trial[opponent]


@inline
def _first_above(running_weights: Doubles, lot: float) -> int:
    """Returns the first hand whose running weight is above a lot, or the last. `np.searchsorted` is slow to compile."""
    low = 0
    high = HAND_COUNT - 1
    while low < high:
        middle = (low + high) // 2
        if running_weights[middle] > lot:
            high = middle
        else:
            low = middle + 1
    return low
