"""Finds each seat's chance to win from between two rounds, by playing the rest of the game.

Thousands of rollouts end in only a few different standings. So those that stand alike share their later games.
"""

from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Doubles, Key, Longs, Records
from cardsim.compiled.jit import kernel
from cardsim.compiled.rng import child
from cardsim.compiled.words import wide
from cardsim.core.batch import NO_FAULT, Batch, new_batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.worlds import LaterEpisodes, Outcomes
from cardsim.games.thirty_one.engine.parking import ParkedGame, new_parked_games
from cardsim.games.thirty_one.engine.state import COUNTERS, MAX_PLAYERS, ROUNDS
from cardsim.games.thirty_one.play.match import SharedMatch

# A standing is one number, which has these bits for each seat's losses left.
_BITS_PER_SEAT = 4
_STANDING_BITS = _BITS_PER_SEAT * MAX_PLAYERS


class _Groups(NamedTuple):
    """A group is the rollouts of one pool that stand alike."""

    rollouts: Longs  # in the order of their groups
    first_rollout: Longs  # for each group, with one more at the end
    first_game: Longs  # the same, among the later games
    pools: Longs


def finish(match: SharedMatch, batch: Batch, endings: Records, later: LaterEpisodes) -> Outcomes:
    standings = np.zeros(len(endings), np.int64)
    _read_standings(endings, standings)
    labels, group_of, sizes = np.unique(
        (later.pools << _STANDING_BITS) | standings, return_inverse=True, return_counts=True
    )
    game_counts = np.ceil(sizes * later.games_per_rollout).astype(np.int64)
    groups = _Groups(
        rollouts=np.argsort(group_of, kind="stable"),
        first_rollout=np.cumsum([0, *sizes]),
        first_game=np.cumsum([0, *game_counts]),
        pools=labels >> _STANDING_BITS,
    )

    games = new_batch(int(game_counts.sum()), match.players, COUNTERS)
    games.seating[:] = later.players.seating
    parked = new_parked_games(match.seen, len(games.places))
    _start_games(groups, later.key, batch, endings, games, parked)
    _play(match, games, parked, later.players.policies)
    wins = np.zeros((len(labels), match.players))
    _share_wins(groups, games, wins)

    losses_left = (standings >> (_BITS_PER_SEAT * (match.view.seat - 1))) % (1 << _BITS_PER_SEAT)
    return Outcomes(wins[group_of], is_life_lost=losses_left < match.view._losses_left(0))


def play_on(match: SharedMatch, batch: Batch, usual: CompiledPolicies) -> None:
    batch.places[:] = match.batch.places
    _play(match, batch, np.repeat(match.parked_games, len(batch.places)), usual)


def _play(match: SharedMatch, games: Batch, parked: Records, policies: CompiledPolicies) -> None:
    memory = policies.new_memory(len(parked), match.players)
    hidden, seen = match.engine.lanes_for(policies, match.players, memory.address)
    if match.engine.play_parked_games(hidden, seen, games, policies.calls, parked) != NO_FAULT:
        raise policies.look_into_fault(seen)


@kernel
def _read_standings(endings: Records, standings: Longs) -> None:
    for row in range(len(endings)):
        ending: ParkedGame = endings[row]
        for position in range(ending.players):
            standings[row] |= wide(ending.losses_left[position]) << (_BITS_PER_SEAT * wide(ending.seat[position]))


@kernel
def _start_games(groups: _Groups, key: Key, batch: Batch, endings: Records, games: Batch, parked: Records) -> None:
    """The groups of a pool meet the same deals. The places come along, since a finished game is not played again."""
    for group in range(len(groups.pools)):
        size = groups.first_rollout[group + 1] - groups.first_rollout[group]
        pool_key = child(key, groups.pools[group])
        for number in range(groups.first_game[group + 1] - groups.first_game[group]):
            game = groups.first_game[group] + number
            rollout = groups.rollouts[groups.first_rollout[group] + number % size]
            parked[game] = endings[rollout]
            games.deal_keys[game] = child(pool_key, 2 * number)
            games.policy_keys[game] = child(pool_key, 2 * number + 1)
            games.counts[game, ROUNDS] = batch.counts[rollout, ROUNDS]
            for seat in range(games.places.shape[1]):
                games.places[game, seat] = batch.places[rollout, seat]


@kernel
def _share_wins(groups: _Groups, games: Batch, wins: Doubles) -> None:
    """These games always have one winner."""
    for group in range(len(wins)):
        game_count = groups.first_game[group + 1] - groups.first_game[group]
        for seat in range(wins.shape[1]):
            won = 0
            for game in range(groups.first_game[group], groups.first_game[group + 1]):
                won += games.places[game, seat] == 1
            wins[group, seat] = won / game_count
