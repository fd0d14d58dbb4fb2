"""Finds each seat's chance to win from between two rounds, by playing the rest of the game many times."""

import numpy as np

from cardsim.compiled.datatypes import Doubles, Records
from cardsim.compiled.jit import kernel
from cardsim.compiled.rng import child
from cardsim.core.batch import Batch, new_batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.games.thirty_one.engine.driver import AnyEngine
from cardsim.games.thirty_one.engine.state import COUNTERS

# Then the later rounds add about as much noise to a rollout as the round in hand does.
_REPEATS = 32


def play_on_repeatedly(engine: AnyEngine, batch: Batch, parked: Records, usual: CompiledPolicies) -> Doubles:
    """Plays each parked game to its end several times, on deals that follow from its keys in the batch.

    `usual` has one built-in policy, which takes every seat. Returns each seat's share of the wins, with a row per game.
    """
    games, seats = batch.places.shape
    repeated = new_batch(games * _REPEATS, seats, COUNTERS)
    _repeat_games(batch, repeated)
    # numpy copies bytes much faster than records.
    parked_bytes = np.repeat(parked.view(np.uint8).reshape(games, -1), _REPEATS, axis=0)
    hidden, seen = engine.empty_lanes(usual.rules, seats)
    seen.keeps_notes = not usual.are_all_vectorised
    seen.keeps_track_records = False
    engine.play_parked_games(hidden, seen, repeated, usual.calls, parked_bytes.ravel().view(parked.dtype))

    wins = np.zeros((games, seats))
    _count_wins(repeated, wins)
    return wins / _REPEATS


@kernel
def _repeat_games(batch: Batch, repeated: Batch) -> None:
    """The places come along, since a game that is over is not played again."""
    games, seats = batch.places.shape
    for game in range(games):
        for repeat in range(_REPEATS):
            row = game * _REPEATS + repeat
            repeated.deal_keys[row] = child(batch.deal_keys[game], repeat)
            repeated.policy_keys[row] = child(batch.policy_keys[game], repeat)
            for seat in range(seats):
                repeated.places[row, seat] = batch.places[game, seat]


@kernel
def _count_wins(repeated: Batch, wins: Doubles) -> None:
    """These games always have one winner."""
    games, seats = wins.shape
    for game in range(games):
        for row in range(game * _REPEATS, (game + 1) * _REPEATS):
            for seat in range(seats):
                wins[game, seat] += repeated.places[row, seat] == 1
