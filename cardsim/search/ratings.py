"""Rates moves, by playing each out in the worlds of the mover's belief. Every command that looks ahead does it here.

Work is counted in moves of the game's usual policy, as `PolicyFamily.cost` does. It follows from the position alone,
and never from the clock, so that a search can be repeated.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from cardsim.compiled.datatypes import Key
from cardsim.compiled.rng import child_key
from cardsim.core.belief import BLOCKS, Belief, Effort, belief_of, shares_over_worlds
from cardsim.core.coaching import coaching_of
from cardsim.core.game import Game
from cardsim.core.match import BaseMatch
from cardsim.core.worlds import worlds_of
from cardsim.search.rollouts import Plan, play_out
from cardsim.search.table import Table
from cardsim.stats.estimate import Estimate
from cardsim.stats.intervals import Z_95
from cardsim.stats.selection import PairedShares

# The worlds of a search are a multiple of this.
FEWEST_SAMPLES = 4 * BLOCKS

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
    lives_lost: PairedShares  # in the episode in hand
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
    return _COST_TO_START + worlds_of(game).MOVES_IN_EPISODE * players * (mean_cost + _COST_OF_A_MOVE)


def _rollout_cost_at(match: BaseMatch, table: Table) -> float:
    return rollout_cost(match.game, match.view.players, table.players_now(match.view.seat - 1).mean_cost)


def affordable_samples(match: BaseMatch, table: Table, work: float) -> int:
    """Returns how often every legal move can be played out, with this table's part of the work."""
    part_of_work = min(match.view.players / _PLAYERS_FOR_FULL_WORK, 1)
    work_per_sample = len(match.legal_moves()) * _rollout_cost_at(match, table)
    return rounded_samples(part_of_work * work / work_per_sample)


def rounded_samples(samples: float) -> int:
    return FEWEST_SAMPLES * max(round(samples / FEWEST_SAMPLES), 1)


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
    seat = match.view.seat - 1
    cost = _rollout_cost_at(match, table)
    work_of_reading = round(_WORK_OF_READING * max(samples * len(moves) * cost, least_work))
    effort = Effort(samples, work_of_reading, threads)
    belief = belief_of(match.game).believe(match, table.models(seat), effort, child_key(key, 0))

    later = table.players_later(seat)
    later_cost = _COST_TO_START + worlds_of(match.game).MOVES_LATER * match.view.players * later.mean_cost
    plan = Plan(table.players_now(seat), later, later_games_per_rollout=_WORK_OF_LATER_GAMES * cost / later_cost)
    wins, is_life_lost = play_out(match, plan, belief.worlds, moves, child_key(key, 1), threads)
    return Ratings(moves, shares_over_worlds(wins[:, :, seat]), shares_over_worlds(is_life_lost.astype(float)), belief)
