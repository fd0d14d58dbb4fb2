"""Measures luck: how far a deal moved each seat's chance to win, before anyone had made a move.

All chances here assume the game's usual policy in every seat. So luck owes nothing to who was playing.
"""

from cardsim.compiled.datatypes import Key
from cardsim.compiled.rng import child_key
from cardsim.core.batch import give_keys, new_batch, win_shares
from cardsim.core.belief import belief_of, shares_over_worlds
from cardsim.core.match import BaseMatch
from cardsim.core.worlds import Players, worlds_of
from cardsim.play.rollouts import POLICYS_MOVE, Plan, play_out
from cardsim.stats.estimate import Estimate
from cardsim.stats.intervals import independent_difference

_WORLDS = 8192
_GAMES_PER_WORLD = 8


def luck_of_deal(before: BaseMatch, after: BaseMatch, equals: Players, key: Key) -> list[Estimate]:
    """Returns each seat's gain, given the match on either side of a deal."""
    chances_before = chances_in(before, equals, child_key(key, 0))
    chances_after = chances_in(after, equals, child_key(key, 1))
    return list(map(independent_difference, chances_after, chances_before))


def chances_in(match: BaseMatch, equals: Players, key: Key) -> list[Estimate]:
    """Returns each seat's chance to win, on all the cards that the record knows."""
    if match.is_round_open:
        worlds = belief_of(match.game).real_worlds(match, _WORLDS, child_key(key, 0))
        [wins] = play_out(match, Plan(equals, equals, _GAMES_PER_WORLD), worlds, [POLICYS_MOVE], child_key(key, 1)).wins
    else:
        batch = new_batch(_WORLDS * _GAMES_PER_WORLD, match.players, len(match.game.counters))
        give_keys(batch, key)
        worlds_of(match.game).play_on(match, batch, equals.policies)
        wins = win_shares(batch)
    shares = shares_over_worlds(wins.T)
    return [shares.interval(seat) for seat in range(match.players)]
