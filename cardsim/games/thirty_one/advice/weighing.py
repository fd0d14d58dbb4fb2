"""Weighs every hand that an opponent could hold, by how likely their moves were with it.

It follows all the hands that they could have been dealt through the round, one move at a time. That is the forward
algorithm for a hidden Markov model.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bools, Doubles, Key, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import child, draw_below, uniform
from cardsim.compiled.words import count_bits, lowest_bit, nth_bit, without_lowest_bit
from cardsim.core.belief import BLOCKS
from cardsim.core.cards import CARD_COUNT, cards_in_set, set_of_cards
from cardsim.core.models import Model, chances_of_move
from cardsim.games.thirty_one.engine.rules import SharedRules
from cardsim.games.thirty_one.hands import HAND_COUNT, all_hands, hands_among, number_of, numbers_of, would_end_round
from cardsim.games.thirty_one.match import SharedMatch
from cardsim.games.thirty_one.sight import PublicMove, Sight

# A holding is a hand. Just before a discard, it has the card that was drawn in the bits from here up.
DRAWN_SHIFT = 56
# The rows of the weights. The first counts every way to a hand, and the second only those without straying.
_ANY_WAY = 0
_BY_POLICY = 1


class PossibleHands:
    """The hands that one opponent may hold, as their moves come in."""

    def __init__(self, sight: Sight, offset: int, model: Model, rules: SharedRules) -> None:
        self._model = model
        self._rules = rules
        self._unseen = set_of_cards(sight.unseen_cards)
        public_moves = [public for public in sight.moves if public.offset == offset]
        # Any card that they have held in secret is still unseen, or else they are going to lay it down.
        self._to_come = _secretly_held(public_moves)
        self._draws_to_come = sum(len(public.drawn) for public in public_moves)
        self._has_drawn = False  # a card, and has yet to discard
        self._deal(np.ones(2))

    def _deal(self, weight: Doubles) -> None:
        self._hands = hands_among(self._unseen | self._to_come)
        self._weights = np.repeat(weight[:, None], len(self._hands), axis=1)
        self._drop_impossible_hands()

    def take_in(self, public: PublicMove, before: SharedMatch | None, work: float, key: Key) -> None:
        """`before` stands just before the move. Without it, only the rules are applied."""
        given = set_of_cards(public.given)
        drawn = self._add_draws_that_allow(given) if self._has_drawn else self._keep_hands_with(given)
        if before:
            self._weigh(before, public.move, self._hands | (drawn << DRAWN_SHIFT), work, key)

        if self._has_drawn:
            self._hands = self._hands | (1 << drawn)
        self._hands = (self._hands & ~given) | set_of_cards(public.taken)
        self._to_come &= ~given
        takes_unseen_hand = len(public.drawn) == 3
        if takes_unseen_hand:
            self._draws_to_come -= 3
            self._deal(self._weights.sum(axis=1))
        elif self._has_drawn:
            self._draws_to_come -= 1
            self._merge_equal_hands()
        self._has_drawn = bool(public.drawn) and not takes_unseen_hand
        self._drop_impossible_hands()

    @property
    def weights(self) -> Doubles:
        """The weight of each of `all_hands`."""
        return np.bincount(numbers_of(self._hands), self._weights[_ANY_WAY], HAND_COUNT).astype(float)

    @property
    def has_strayed(self) -> bool:
        """Whether it is likelier than not that the player has strayed from the model's policy."""
        any_way, without_straying = self._weights.sum(axis=1)
        return bool(without_straying < any_way / 2)

    def _keep_hands_with(self, given: int) -> Longs:
        self._keep(self._hands & given == given)
        return np.zeros(len(self._hands), np.int64)

    def _add_draws_that_allow(self, discard: int) -> Longs:
        """Pairs each hand with every card that it could have drawn, such that the discard is among the four."""
        secret_cards = np.array(cards_in_set(self._unseen | self._to_come))
        has_discard = self._hands & discard != 0
        holders = np.flatnonzero(has_discard)
        rows, columns = np.nonzero(self._hands[holders, None] & (1 << secret_cards) == 0)
        others = np.flatnonzero(~has_discard & bool(discard & self._to_come))
        self._take(np.concatenate([holders[rows], others]))
        return np.concatenate([secret_cards[columns], np.full(len(others), discard.bit_length() - 1)])

    def _weigh(self, before: SharedMatch, move: int, holdings: Longs, work: float, key: Key) -> None:
        # A hand that lacks a card to come must yet draw just that one. So it hardly matters, and gets few questions.
        chances_to_draw = (1 / max(self._unseen.bit_count(), 1)) ** np.arange(CARD_COUNT)
        held = self._hands | (1 << (holdings >> DRAWN_SHIFT)) if self._has_drawn else self._hands
        importance = self._weights[_ANY_WAY] * chances_to_draw.take(np.bitwise_count(self._to_come & ~held))
        chances = chances_of_move(self._model, before, move, holdings, importance, work, key)
        self._weights[_ANY_WAY] *= chances.total
        self._weights[_BY_POLICY] *= chances.by_policy
        # So that the weights of a long round cannot all shrink to zero.
        self._weights /= self._weights.max()

    def _merge_equal_hands(self) -> None:
        numbers = numbers_of(self._hands)
        self._weights = np.array([np.bincount(numbers, row, HAND_COUNT) for row in self._weights])
        self._hands = all_hands()
        self._keep(self._weights[_ANY_WAY] > 0)

    def _drop_impossible_hands(self) -> None:
        can_be_completed = np.bitwise_count(self._to_come & ~self._hands) <= self._draws_to_come
        self._keep(can_be_completed & ~would_end_round(self._hands, self._rules))

    def _keep(self, is_kept: Bools) -> None:
        if not is_kept.all():
            self._take(np.flatnonzero(is_kept))

    def _take(self, rows: Longs) -> None:
        self._hands = self._hands.take(rows)
        self._weights = self._weights.take(rows, axis=1)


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
