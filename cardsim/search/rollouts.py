"""Plays moves out to the end of the game, once in each of some worlds, in any game.

What a world is, and how it is laid out, is the game's own part. See `cardsim.core.worlds`.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Key, Longs, Records
from cardsim.compiled.jit import kernel_for
from cardsim.compiled.rng import child, child_key
from cardsim.compiled.state import State, copy_of, overwrite
from cardsim.compiled.threads import map_on_threads
from cardsim.core.batch import Batch, new_batch
from cardsim.core.belief import BLOCKS
from cardsim.core.calls import ask_policies
from cardsim.core.game import Game
from cardsim.core.lanes import turns_of
from cardsim.core.match import BaseMatch
from cardsim.core.view import BaseSeen
from cardsim.core.worlds import LaterEpisodes, Outcomes, Players, worlds_of

# A batch has about so many rollouts. That bounds the room that the bots' memory takes.
_ROLLOUTS_PER_BATCH = 8192
# In place of a move: the mover's own policy makes the first move too.
POLICYS_MOVE = -1


class Plan(NamedTuple):
    """Who plays the moves out."""

    now: Players  # in the episode in hand
    later: Players
    later_games_per_rollout: float


class _Start(NamedTuple):
    """Where a batch of rollouts starts from."""

    hidden: State
    seen: BaseSeen
    moves: Longs
    worlds: Longs
    key: Key


def play_out(match: BaseMatch, plan: Plan, worlds: Longs, moves: Sequence[int], key: Key, threads: int = 1) -> Outcomes:
    """Returns the outcomes by move and then by world. A world gets the same random numbers under every move."""
    numbers = np.arange(len(worlds))
    batch_count = -(-len(worlds) * len(moves) // _ROLLOUTS_PER_BATCH)
    play_batch = partial(_play_batch, match, plan, worlds, np.array(moves), key)
    parts = map_on_threads(play_batch, np.array_split(numbers, batch_count), threads)
    return Outcomes._make(np.concatenate(columns, axis=1) for columns in zip(*parts, strict=True))


def _play_batch(match: BaseMatch, plan: Plan, worlds: Longs, moves: Longs, key: Key, numbers: Longs) -> Outcomes:
    part = worlds_of(match.game)
    policies = plan.now.policies
    batch_key = child_key(key, int(numbers[0]))
    start = _Start(*part.start_states(match, plan.now), moves, worlds[numbers], child_key(batch_key, 0))
    # The lanes are always full, so there may be some rollouts to spare.
    wanted = len(moves) * len(numbers)
    rollouts = wanted + -wanted % len(start.seen.entrant)
    batch = new_batch(rollouts, match.players, len(match.game.counters))
    memory = policies.new_memory(rollouts, match.players)
    start.seen.memory = memory.address

    seen = copy_of(start.seen)
    endings = part.new_endings(match, rollouts)
    if not _rollout_kernel(match.game)(start, copy_of(start.hidden), seen, batch, endings, policies.calls):
        raise policies.look_into_fault(seen)
    blocks = np.resize(numbers * BLOCKS // len(worlds), rollouts)
    later = LaterEpisodes(plan.later, plan.later_games_per_rollout, pools=blocks, key=child_key(batch_key, 1))
    wins, is_life_lost = part.finish(match, batch, endings, later)
    return Outcomes(wins[:wanted].reshape(len(moves), len(numbers), -1), is_life_lost[:wanted].reshape(len(moves), -1))


@cache
def _rollout_kernel(game: Game) -> Callable[[_Start, State, BaseSeen, Batch, Records, Longs], bool]:
    turns = turns_of(game)
    lay_world = worlds_of(game).lay_world
    leave_lanes = worlds_of(game).leave_lanes

    @kernel_for(game.name)
    def play_episodes(
        start: _Start, hidden: State, seen: BaseSeen, batch: Batch, endings: Records, calls: Longs
    ) -> bool:
        """Plays the episode in hand to its end in every rollout. Returns False at an illegal move."""
        lanes = len(seen.entrant)
        for first_rollout in range(0, len(batch.places), lanes):
            overwrite(hidden, start.hidden)
            overwrite(seen, start.seen)
            for lane in range(lanes):
                world = (first_rollout + lane) % len(start.worlds)
                seen.game[lane] = first_rollout + lane
                seen.policy_key[lane] = child(start.key, 2 * world)
                lay_world(hidden, seen, lane, start.worlds[world], child(start.key, 2 * world + 1))

            if start.moves[0] != POLICYS_MOVE:
                turns.open_turn(hidden, seen)
                for lane in range(lanes):
                    seen.move[lane] = start.moves[(first_rollout + lane) // len(start.worlds) % len(start.moves)]
                turns.play_moves(hidden, seen)  # they are legal whatever the hidden cards are
            while turns.any_playing(hidden):
                turns.open_turn(hidden, seen)
                ask_policies(seen, calls)
                if not turns.play_moves(hidden, seen):
                    return False
            leave_lanes(hidden, seen, batch, endings)
        return True

    return play_episodes
