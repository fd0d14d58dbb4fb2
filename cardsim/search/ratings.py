"""Rates moves, by playing each out in the worlds of the mover's belief. Every command that looks ahead does it here.

Work is counted in moves of the game's usual policy, as `PolicyFamily.cost` does. It follows from the position alone,
and never from the clock, so that a search can be repeated.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import ceil
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Key, Longs, Records
from cardsim.compiled.jit import kernel_for
from cardsim.compiled.memory import keep_freed_memory
from cardsim.compiled.rng import child, child_key
from cardsim.compiled.state import State, copy_of, overwrite
from cardsim.compiled.threads import map_on_threads
from cardsim.core.batch import Batch, new_batch, turns_of
from cardsim.core.belief import BLOCKS, Belief, Effort, belief_of, coaching_of, shares_over_worlds
from cardsim.core.calls import ask_policies
from cardsim.core.game import Game
from cardsim.core.match import BaseMatch
from cardsim.core.view import BaseSeen
from cardsim.core.worlds import LaterRounds, Outcomes, Players, worlds_of
from cardsim.search.table import Table
from cardsim.stats.estimate import Estimate
from cardsim.stats.intervals import Z_95
from cardsim.stats.selection import PairedShares

# The worlds of a search are a multiple of this.
FEWEST_SAMPLES = 4 * BLOCKS
RIVALS = 2  # see `rate_rivals`
_USUAL_MOVES = 10  # in a position

# As parts of the work that the rollouts take.
_WORK_OF_READING = 0.4
_WORK_OF_LATER_GAMES = 0.3
# What it costs to lay a world out or to start a game, and to make a move beyond the policy's own cost.
_COST_TO_START = 25
_COST_OF_A_MOVE = 2
# A table with fewer players gets less of the work. Its rollouts are shorter, so it still gets about as many.
_PLAYERS_FOR_FULL_WORK = 4


@dataclass(frozen=True)
class Ratings:
    """The shares go in the order of the moves."""

    moves: list[int]
    wins: PairedShares
    lives_lost: PairedShares  # in the round in hand
    belief: Belief

    @property
    def best(self) -> int:
        return self.moves[self.wins.leader]

    def gain(self, move: int, over: int) -> Estimate:
        """Its interval allows for `move` having been picked from among all the others."""
        given = self.moves.index(over)
        return self.wins.difference(self.moves.index(move), given, max(Z_95, self.wins.rivals_z(given)))


def rollout_cost(game: Game, players: int, mean_cost: float) -> float:
    """Returns the work of one rollout, among players of this mean cost."""
    return _COST_TO_START + worlds_of(game).MOVES_IN_ROUND * players * (mean_cost + _COST_OF_A_MOVE)


def rollout_cost_at(match: BaseMatch, table: Table) -> float:
    return rollout_cost(match.game, match.view.players, table.players_now(match.view.seat - 1).mean_cost)


def affordable_samples(match: BaseMatch, table: Table, work: float) -> int:
    """Returns how often every legal move can be played out, with this table's part of the work."""
    part_of_work = min(match.view.players / _PLAYERS_FOR_FULL_WORK, 1)
    work_per_sample = len(match.legal_moves()) * rollout_cost_at(match, table)
    return rounded_samples(part_of_work * work / work_per_sample)


def rounded_samples(samples: float, step: int = FEWEST_SAMPLES) -> int:
    """Returns the nearest multiple of the step, and at least one step."""
    return step * max(round(samples / step), 1)


def rate_moves(
    match: BaseMatch,
    table: Table,
    samples: int,
    key: Key,
    *,
    moves: Sequence[int] | None = None,
    least_work: float = 0,
    threads: int = 1,
) -> Ratings:
    """Plays these moves out so many times, or else every legal move.

    The others' moves are read as carefully as those rollouts warrant, or as rollouts of `least_work` would.
    """
    coaching = coaching_of(match.game)
    moves = list(moves or sorted(match.legal_moves(), key=lambda move: -coaching.face_value(match, move)))
    belief = believe(match, table, samples, samples * len(moves), child_key(key, 0), least_work, threads)
    return rate_in_worlds(match, table, belief, moves, child_key(key, 1), threads)


def rate_rivals(match: BaseMatch, table: Table, usual: int, to_pick: int, to_measure: int, key: Key) -> Ratings | None:
    """A short search picks the rivals of one move, and other worlds then measure them. None means that it has none.

    The two numbers are samples for each move.
    """
    rollouts = _USUAL_MOVES * to_pick + (1 + RIVALS) * to_measure
    belief = believe(match, table, to_pick + to_measure, rollouts, child_key(key, 0))
    for_picking, for_measuring = belief.split(to_pick)
    first = rate_in_worlds(match, table, for_picking, list(match.legal_moves()), child_key(key, 1))
    chances = dict(zip(first.moves, first.wins.means.tolist(), strict=True))
    rivals = sorted((move for move in chances if chances[move] > chances[usual]), key=lambda move: -chances[move])
    if not rivals:
        return None
    return rate_in_worlds(match, table, for_measuring, [usual, *rivals[:RIVALS]], child_key(key, 2))


def believe(
    match: BaseMatch, table: Table, worlds: int, rollouts: int, key: Key, least_work: float = 0, threads: int = 1
) -> Belief:
    """Draws worlds for so many rollouts in all."""
    keep_freed_memory()
    work_of_reading = round(_WORK_OF_READING * max(rollouts * rollout_cost_at(match, table), least_work))
    models = table.models(match.view.seat - 1)
    return belief_of(match.game).believe(match, models, Effort(worlds, work_of_reading, threads), key)


def rate_in_worlds(
    match: BaseMatch, table: Table, belief: Belief, moves: list[int], key: Key, threads: int = 1
) -> Ratings:
    """Plays each move out once in each of a belief's worlds."""
    seat = match.view.seat - 1
    cost = rollout_cost_at(match, table)
    later = table.players_later(seat)
    later_cost = _COST_TO_START + worlds_of(match.game).MOVES_LATER * match.view.players * later.mean_cost
    plan = Plan(table.players_now(seat), later, later_games_per_rollout=_WORK_OF_LATER_GAMES * cost / later_cost)
    wins, is_life_lost = play_out(match, plan, belief.worlds, moves, key, threads)
    return Ratings(moves, shares_over_worlds(wins[:, :, seat]), shares_over_worlds(is_life_lost.astype(float)), belief)


# Rollouts. What a world is, and how it is laid out, is the game's own part. See `cardsim.core.worlds`.

# A batch has about so many rollouts. That bounds the room that the bots' memory takes.
_ROLLOUTS_PER_BATCH = 8192
# In place of a move: the mover's own policy makes the first move too.
POLICYS_MOVE = -1


class Plan(NamedTuple):
    """Who plays the moves out."""

    now: Players  # in the round in hand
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
    batch_count = ceil(len(worlds) * len(moves) / _ROLLOUTS_PER_BATCH)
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
    lanes = len(start.seen.entrant)
    rollouts = ceil(wanted / lanes) * lanes
    batch = new_batch(rollouts, match.players, len(match.game.counters))
    memory = policies.new_memory(rollouts, match.players)
    start.seen.memory = memory.address

    seen = copy_of(start.seen)
    endings = part.new_endings(match, rollouts)
    if not _rollout_kernel(match.game)(start, copy_of(start.hidden), seen, batch, endings, policies.calls):
        raise policies.look_into_fault(seen)
    blocks = np.resize(numbers * BLOCKS // len(worlds), rollouts)
    later = LaterRounds(plan.later, plan.later_games_per_rollout, pools=blocks, key=child_key(batch_key, 1))
    wins, is_life_lost = part.finish(match, batch, endings, later)
    return Outcomes(wins[:wanted].reshape(len(moves), len(numbers), -1), is_life_lost[:wanted].reshape(len(moves), -1))


@cache
def _rollout_kernel(game: Game) -> Callable[[_Start, State, BaseSeen, Batch, Records, Longs], bool]:
    turns = turns_of(game)
    lay_world = worlds_of(game).lay_world
    leave_lanes = worlds_of(game).leave_lanes

    @kernel_for(game.name)
    def play_rounds(start: _Start, hidden: State, seen: BaseSeen, batch: Batch, endings: Records, calls: Longs) -> bool:
        """Plays the round in hand to its end in every rollout. Returns False at an illegal move."""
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

    return play_rounds
