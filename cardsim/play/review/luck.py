"""Measures luck: how far a deal moved each seat's chance to win, before anyone had made a move.

Both chances are those of a table with the game's usual policy in every seat. So luck owes nothing to who was playing.
"""

from cardsim.compiled.datatypes import Doubles, Key
from cardsim.compiled.rng import child_key
from cardsim.core.batch import give_keys, new_batch
from cardsim.core.match import EngineMatch
from cardsim.play.rollouts import POLICYS_MOVE, Lookahead, usual_table
from cardsim.stats.estimate import Estimate
from cardsim.stats.intervals import independent_difference, mean_points

_SAMPLES = 4096


def luck_of_deal(before: EngineMatch, after: EngineMatch, key: Key) -> list[Estimate]:
    """Returns each seat's gain, given the match on either side of a deal."""
    chances_before = _chances(before, child_key(key, 0))
    chances_after = _chances(after, child_key(key, 1))
    return list(map(independent_difference, chances_after, chances_before))


def _chances(match: EngineMatch, key: Key) -> list[Estimate]:
    by_seat = _sample_chances(match, key).T
    return [mean_points(_SAMPLES, float(samples.mean()), float(samples.var())) for samples in by_seat]


def _sample_chances(match: EngineMatch, key: Key) -> Doubles:
    usual = usual_table(match)
    if match.is_in_episode:
        lookahead = Lookahead(match, usual, [0] * match.players, key)
        return lookahead.win_shares(lookahead.guesser.real_hands(_SAMPLES), POLICYS_MOVE, key, among_equals=True)
    batch = new_batch(_SAMPLES, match.players, len(match.game.counters))
    give_keys(batch, key)
    return match.game.load_coaching().play_on(match, batch, usual)
