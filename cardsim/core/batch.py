"""A batch of games: what an engine is asked to play, and where it writes how they went."""

from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bytes, Doubles, Ints, Key, Longs
from cardsim.compiled.jit import kernel
from cardsim.compiled.rng import child

# What an engine returns in place of a game's number when every move was legal.
NO_FAULT = -1


class Batch(NamedTuple):
    """Each array has a row per game. An engine reads the first three, and fills in the others."""

    deal_keys: Longs  # the key that the game's cards come from
    policy_keys: Longs  # the key that its policies' random numbers come from
    seating: Bytes  # per seat: the entrant, which is the number of the policy that sits there
    places: Bytes  # per seat: the finishing place. All winners have 1.
    counts: Ints  # per counter of the game
    # The counts as they stood when the first player went out. It has no rows unless they are wanted.
    counts_at_first_out: Ints


def new_batch(games: int, players: int, counters: int, counts_first_out: bool = False) -> Batch:
    """Returns a batch of zeros."""
    return Batch(
        deal_keys=np.zeros(games, np.int64),
        policy_keys=np.zeros(games, np.int64),
        seating=np.zeros((games, players), np.uint8),
        places=np.zeros((games, players), np.uint8),
        counts=np.zeros((games, counters), np.int32),
        counts_at_first_out=np.zeros((games if counts_first_out else 0, counters), np.int32),
    )


@kernel
def give_keys(batch: Batch, key: Key) -> None:
    """Gives each game keys of its own, from one stream."""
    for game in range(len(batch.deal_keys)):
        batch.deal_keys[game] = child(child(key, game), 0)
        batch.policy_keys[game] = child(child(key, game), 1)


def win_shares(batch: Batch) -> Doubles:
    """Returns each seat's part of the win, with a row per game. The games must be over."""
    is_winner = batch.places == 1
    return is_winner / is_winner.sum(axis=1, keepdims=True)
