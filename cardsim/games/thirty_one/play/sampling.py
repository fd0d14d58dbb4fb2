"""Draws the hidden hands in proportion to their weights, with the Metropolis algorithm.

The state of a chain is an order of the unseen cards. Its first places are the secret slots, hand after hand, and
the rest is the stock. A step trades two places.
"""

from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bytes, Doubles, Key, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import below, child, draw_below, uniform
from cardsim.compiled.words import index, pick_byte


class _Hands(NamedTuple):
    """The hands to fill. The stock counts as one more hand, which has no slots and in which every card weighs 1."""

    weights: Doubles  # per hand, by the unseen cards in its secret slots
    first_place: Longs  # per hand
    secret_slots: Longs  # per hand
    hand_at_place: Longs


class _Chain(NamedTuple):
    order: Bytes
    weights: Doubles  # of each hand, with the cards in that order


def sample_secret_cards(
    weights: list[Doubles], secret_slots: list[int], key: Key, burn_in_steps: int, chains: int, samples_per_chain: int
) -> Bytes:
    """Returns a row per sample. It has for each secret slot the number of the unseen card that fills it."""
    unseen = len(weights[0])
    secrets = sum(secret_slots)
    hands = _Hands(
        weights=np.array([*weights, np.ones_like(weights[0])]),
        first_place=np.cumsum([0, *secret_slots]),
        secret_slots=np.array([*secret_slots, 0]),
        hand_at_place=np.repeat(np.arange(len(weights) + 1), [*secret_slots, unseen - secrets]),
    )
    samples = np.zeros((chains, samples_per_chain, secrets), np.uint8)
    if secrets > 0:
        chain = _Chain(order=np.zeros(unseen, np.uint8), weights=np.zeros(len(hands.weights)))
        _run_chains(hands, key, burn_in_steps, chain, samples)
    return samples.reshape(chains * samples_per_chain, secrets)


@kernel
def _run_chains(hands: _Hands, key: Key, burn_in_steps: int, chain: _Chain, samples: Bytes) -> None:
    chains, samples_per_chain, secrets = samples.shape
    steps_between_samples = 2 * secrets + 4
    for number in range(chains):
        chain_key = child(key, number)
        _start_in_order(hands, chain)
        step = 0
        for sample in range(samples_per_chain):
            for _ in range(burn_in_steps if sample == 0 else steps_between_samples):
                _try_trade(hands, secrets, chain, child(chain_key, 2 * step), child(chain_key, 2 * step + 1))
                step += 1
            for place in range(secrets):
                samples[number, sample, place] = chain.order[place]


@inline
def _start_in_order(hands: _Hands, chain: _Chain) -> None:
    for place in range(len(chain.order)):
        chain.order[place] = place
    for hand in range(len(chain.weights)):
        chain.weights[hand] = _weight_of(hands, chain.order, index(hand))


@inline
def _try_trade(hands: _Hands, secrets: int, chain: _Chain, place_bits: int, acceptance_bits: int) -> None:
    """Trades a secret card for any other. A trade that lowers the weight is kept only by chance."""
    order, weights = chain
    secret_place, spare_bits = draw_below(place_bits, secrets)
    a = index(secret_place)
    b = index(below(spare_bits, len(order)))
    a_hand = index(hands.hand_at_place[a])
    b_hand = index(hands.hand_at_place[b])

    order[a], order[b] = order[b], order[a]
    a_weight = _weight_of(hands, order, a_hand)
    b_weight = _weight_of(hands, order, b_hand)
    if a_weight * b_weight < weights[a_hand] * weights[b_hand] * uniform(acceptance_bits):
        order[a], order[b] = order[b], order[a]
    else:
        weights[a_hand] = a_weight
        weights[b_hand] = b_weight


@inline
def _weight_of(hands: _Hands, order: Bytes, hand: int) -> float:
    """It reads three places and drops those that the hand lacks, since a branch would often be guessed wrong."""
    first = hands.first_place[hand]
    last_place = len(order) - 1
    slots = hands.secret_slots[hand]
    a = pick_byte(slots > 0, order[index(min(first, last_place))], 0)
    b = pick_byte(slots > 1, order[index(min(first + 1, last_place))], 0)
    c = pick_byte(slots > 2, order[index(min(first + 2, last_place))], 0)
    return hands.weights[hand, a, b, c]
