"""A batch of games, and what the library needs of an engine to play it."""

from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from cardsim.compiled.datatypes import Address, Bytes, Doubles, Ints, Key, Longs
from cardsim.compiled.jit import kernel
from cardsim.compiled.rng import child
from cardsim.compiled.state import State
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game, Rules
from cardsim.core.view import BaseSeen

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


# An engine plays whole batches, or one turn in all its lanes.

HiddenT_contra = TypeVar("HiddenT_contra", bound=State, contravariant=True)
SeenT_contra = TypeVar("SeenT_contra", bound=BaseSeen, contravariant=True)


class Driver(Protocol):
    def __call__(self, rules: Rules, batch: Batch, policies: CompiledPolicies, memory: Address) -> int:
        """Plays every game, and fills in the batch's places and counts. `memory` is the room for the bots' memory.

        Returns NO_FAULT, or else stops and returns the number of a game that had an illegal move.
        """


class Turns(Protocol[HiddenT_contra, SeenT_contra]):
    """Plays one turn in every lane. Compiled code calls these functions."""

    def any_playing(self, hidden: HiddenT_contra) -> bool:
        """Tells whether any lane's round goes on."""

    def open_turn(self, hidden: HiddenT_contra, seen: SeenT_contra) -> None:
        """Shows each mover their position, and names their policy in `seen.entrant`."""

    def play_moves(self, hidden: HiddenT_contra, seen: SeenT_contra) -> bool:
        """Makes the moves in `seen.move`. If any is illegal, it makes none and returns False."""


def driver_of(game: Game) -> Driver:
    return game.part("engine.driver:play_games")


def turns_of(game: Game) -> Turns[Any, Any]:
    """Only advice and training need it."""
    return game.part("engine.turns")
