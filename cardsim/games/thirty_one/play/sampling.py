"""Draws the hidden hands in proportion to their weights, with the Metropolis algorithm.

The state of a chain is an order of the unseen cards. Its first places are the secret slots, hand after hand, and
the rest is the stock. A step trades two places.
"""

from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bytes, Doubles, Key, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import below, child, draw_below, uniform


class _Hands(NamedTuple):
    """The hands to fill. The stock counts as one more hand, which has no slots and in which every card weighs 1."""

    weights: Doubles  # per hand, by the unseen cards in its secret slots
    first_place: Longs  # per hand
    secret_slots: Longs  # per hand
    hand_at_place: Longs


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
        _run_chains(hands, key, burn_in_steps, np.zeros(unseen, np.uint8), samples)
    return samples.reshape(chains * samples_per_chain, secrets)


@kernel
def _run_chains(hands: _Hands, key: Key, burn_in_steps: int, order: Bytes, samples: Bytes) -> None:
    chains, samples_per_chain, secrets = samples.shape
    steps_between_samples = 2 * secrets + 4
    for chain in range(chains):
        chain_key = child(key, chain)
        for place in range(len(order)):
            order[place] = place
        step = 0
        for sample in range(samples_per_chain):
            for _ in range(burn_in_steps if sample == 0 else steps_between_samples):
                _try_trade(hands, secrets, order, child(chain_key, 2 * step), child(chain_key, 2 * step + 1))
                step += 1
            for place in range(secrets):
                samples[chain, sample, place] = order[place]


@inline
def _try_trade(hands: _Hands, secrets: int, order: Bytes, place_bits: int, acceptance_bits: int) -> None:
    """Trades a secret card for any other. A trade that lowers the weight is kept only by chance."""
    a, spare_bits = draw_below(place_bits, secrets)
    b = below(spare_bits, len(order))
    weight_before = _weight_at(hands, order, a) * _weight_at(hands, order, b)
    order[a], order[b] = order[b], order[a]
    weight_after = _weight_at(hands, order, a) * _weight_at(hands, order, b)
    if weight_after < weight_before * uniform(acceptance_bits):
        order[a], order[b] = order[b], order[a]


@inline
def _weight_at(hands: _Hands, order: Bytes, place: int) -> float:
    """Returns the weight of the hand that a place belongs to."""
    hand = hands.hand_at_place[place]
    first = hands.first_place[hand]
    slots = hands.secret_slots[hand]
    a = order[first] if slots > 0 else 0
    b = order[first + 1] if slots > 1 else 0
    c = order[first + 2] if slots > 2 else 0
    return hands.weights[hand, a, b, c]
