"""Plays a move out to the end of the game, once for each guess at the hidden cards, in any game.

What a guess is, and how it is laid out, is the game's own part. See `cardsim.core.guessing`.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from cardsim.compiled.calls import ask_policies
from cardsim.compiled.datatypes import Bytes, Key, Longs
from cardsim.compiled.jit import kernel_for
from cardsim.compiled.rng import child
from cardsim.compiled.state import State, copy_of, overwrite
from cardsim.compiled.views import BaseSeen
from cardsim.core.batch import NO_FAULT, Batch, new_batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game
from cardsim.core.guessing import ROLLOUT_STREAM, Guesser
from cardsim.core.match import EngineMatch

# A batch fills the lanes this many times. That bounds the room that the bots' memory takes.
_FILLS_PER_BATCH = 64


class _Start(NamedTuple):
    """Where a batch of rollouts starts from."""

    hidden: State
    seen: BaseSeen
    move: int
    key: Key
    first_guess: int  # the number of the batch's first guess among all


_RolloutKernel = Callable[[_Start, State, BaseSeen, Batch, object, Longs], bool]


def roll_out(
    match: EngineMatch,
    guesser: Guesser[State, BaseSeen, object],
    policies: CompiledPolicies,
    seating: Sequence[int],
    guesses: Bytes,
    move: int,
    key: Key,
) -> Bytes:
    """Returns every seat's finishing place in each guess, after the mover makes `move`.

    The number of guesses must be a multiple of the game's lanes.
    Each guess gets the same random numbers under every move.
    """
    start_hidden, start_seen = guesser.start_states()
    batch_size = _FILLS_PER_BATCH * len(start_seen.entrant)
    places = []
    for first_guess in range(0, len(guesses), batch_size):
        some_guesses = guesses[first_guess : first_guess + batch_size]
        batch = new_batch(len(some_guesses), match.players, len(match.game.counters))
        batch.seating[:] = seating
        memory = policies.new_memory(len(some_guesses), match.players)
        start_seen.memory = memory.address

        start = _Start(start_hidden, start_seen, move, key, first_guess)
        hidden = copy_of(start_hidden)
        seen = copy_of(start_seen)
        rollouts = guesser.new_rollouts(some_guesses)
        all_legal = _rollout_kernel(match.game)(start, hidden, seen, batch, rollouts, policies.calls)
        if not all_legal or guesser.finish_games(hidden, seen, batch, rollouts) != NO_FAULT:
            raise policies.look_into_fault(seen)
        places.append(batch.places)
    return np.concatenate(places)


@cache
def _rollout_kernel(game: Game) -> _RolloutKernel:
    turns = game.load_turns()
    guessing = game.load_guessing()

    @kernel_for(game.name)
    def play_episodes(
        start: _Start, hidden: State, seen: BaseSeen, batch: Batch, rollouts: object, calls: Longs
    ) -> bool:
        """Plays the episode in hand to its end in every guess. Returns False at an illegal move."""
        lanes = len(seen.entrant)
        stream = child(start.key, ROLLOUT_STREAM)
        for first_game in range(0, len(batch.places), lanes):
            overwrite(hidden, start.hidden)
            overwrite(seen, start.seen)
            for lane in range(lanes):
                seen.game[lane] = first_game + lane
                seen.policy_key[lane] = child(stream, start.first_guess + first_game + lane)
            guessing.lay_guesses(hidden, seen, batch, rollouts)

            turns.open_turn(hidden, seen)
            for lane in range(lanes):
                seen.move[lane] = start.move
            turns.play_moves(hidden, seen)  # it is legal whatever the hidden cards are
            while turns.any_playing(hidden):
                turns.open_turn(hidden, seen)
                ask_policies(seen, calls)
                if not turns.play_moves(hidden, seen):
                    return False
            guessing.leave_lanes(hidden, seen, batch, rollouts)
        return True

    return play_episodes
