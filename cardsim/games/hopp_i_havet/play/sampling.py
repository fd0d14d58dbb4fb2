"""Draws decks that keep all bounds, each as likely as any other, with the Metropolis algorithm.

A chain walks over all decks by trading two cards at a time. It is drawn towards the decks that break no bound, and
only those are kept.
"""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

import numpy as np

from cardsim.compiled.bits import count_bits
from cardsim.compiled.datatypes import Bytes, Key, Long, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import below, child, draw_below, uniform
from cardsim.compiled.state import State, layout_of, scratch_state
from cardsim.compiled.words import index, wide
from cardsim.games.hopp_i_havet.play.reading import Bound
from cardsim.text.cards import CARD_COUNT, RANK_COUNT

_BURN_IN_STEPS = 4000
_STEPS_BETWEEN_LOOKS = 60
# The chance of a step that misses the bounds by one card more. Such steps join decks that no single trade does.
_LENIENCE = 0.004


class _Bounds(NamedTuple):
    """The bounds as arrays, sorted by rank."""

    places: Longs
    least: Longs
    most: Longs
    first_of_rank: Longs  # with one more at the end


class _Chain(State):
    ranks: Annotated[Longs, CARD_COUNT]  # the deck
    places_of_rank: Annotated[Longs, RANK_COUNT]  # the same deck, as a set of places for each rank
    misses: Annotated[Longs, RANK_COUNT]  # by how many cards each rank misses its bounds
    total_misses: Long


_CHAIN = layout_of(_Chain)


def sample_decks(bounds: Iterable[Bound], key: Key, chains: int, samples_per_chain: int) -> Bytes:
    """Returns a row per sample, with the rank at each place of the deck."""
    ranks, places, least, most = (np.array(column, np.int64) for column in zip(*sorted(bounds), strict=True))
    first_of_rank = np.searchsorted(ranks, np.arange(RANK_COUNT + 1))
    decks = np.zeros((chains, samples_per_chain, CARD_COUNT), np.uint8)
    _run_chains(_Bounds(places, least, most, first_of_rank), key, decks)
    return decks.reshape(chains * samples_per_chain, CARD_COUNT)


@kernel
def _run_chains(bounds: _Bounds, key: Key, decks: Bytes) -> None:
    chains, samples_per_chain, _ = decks.shape
    chain: _Chain = scratch_state(_CHAIN)
    for number in range(chains):
        chain_key = child(key, number)
        _start_from_sorted_deck(chain, bounds)
        step = 0
        sample = 0
        while sample < samples_per_chain:
            # The deck is looked at after a fixed number of steps. To look as soon as it fits would be biased.
            for _ in range(_STEPS_BETWEEN_LOOKS):
                _try_trade(chain, bounds, child(chain_key, 2 * step), child(chain_key, 2 * step + 1))
                step += 1
            if chain.total_misses == 0 and step > _BURN_IN_STEPS:
                for place in range(CARD_COUNT):
                    decks[number, sample, place] = chain.ranks[place]
                sample += 1


@inline
def _start_from_sorted_deck(chain: _Chain, bounds: _Bounds) -> None:
    for place in range(CARD_COUNT):
        chain.ranks[place] = place // 4
    chain.total_misses = 0
    for rank in range(RANK_COUNT):
        chain.places_of_rank[rank] = 0b1111 << (4 * rank)
        chain.misses[rank] = _misses(bounds, rank, chain.places_of_rank[rank])
        chain.total_misses += chain.misses[rank]


@inline
def _try_trade(chain: _Chain, bounds: _Bounds, place_bits: int, acceptance_bits: int) -> None:
    """Trades two cards of the deck. A trade that misses the bounds by more is made only by chance."""
    a, spare_bits = draw_below(place_bits, CARD_COUNT)
    b = below(spare_bits, CARD_COUNT)
    a_rank = chain.ranks[a]
    b_rank = chain.ranks[b]
    if a_rank == b_rank:
        return

    both_places = (1 << a) | (1 << b)
    a_rank_places = chain.places_of_rank[a_rank] ^ both_places
    b_rank_places = chain.places_of_rank[b_rank] ^ both_places
    a_rank_misses = _misses(bounds, a_rank, a_rank_places)
    b_rank_misses = _misses(bounds, b_rank, b_rank_places)
    more_misses = a_rank_misses + b_rank_misses - chain.misses[a_rank] - chain.misses[b_rank]
    if more_misses <= 0 or uniform(acceptance_bits) < _LENIENCE ** wide(more_misses):
        chain.ranks[a] = b_rank
        chain.ranks[b] = a_rank
        chain.places_of_rank[a_rank] = a_rank_places
        chain.places_of_rank[b_rank] = b_rank_places
        chain.misses[a_rank] = a_rank_misses
        chain.misses[b_rank] = b_rank_misses
        chain.total_misses += more_misses


@inline
def _misses(bounds: _Bounds, rank: int, places: int) -> int:
    """Returns by how many cards a rank that lies at these places misses its bounds."""
    misses = 0
    for each in range(bounds.first_of_rank[index(rank)], bounds.first_of_rank[index(rank + 1)]):
        bound = index(each)
        count = count_bits(bounds.places[bound] & places)
        misses += max(bounds.least[bound] - count, count - bounds.most[bound], 0)
    return misses
