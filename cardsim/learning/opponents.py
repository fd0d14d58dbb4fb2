"""Picks the opponents that a learner trains against."""

from cardsim.compiled.datatypes import Bytes, Key
from cardsim.compiled.jit import inline
from cardsim.compiled.rng import below, child, draw_below, uniform
from cardsim.core.training import TrainingBatch

_MIXED_SHARE = 0.25  # of the games


@inline
def learner_entrant(batch: TrainingBatch) -> int:
    return len(batch.rival_calls)


@inline
def seat_learner_and_rivals(entrants: Bytes, players: int, lane: int, batch: TrainingBatch, key: Key) -> None:
    """Fills one lane of `entrants`, which has a row per position.

    The learner gets one position for sure. The others go all to the learner, or all to one rival, or to a mixture.
    """
    learner = learner_entrant(batch)
    rivals = len(batch.rival_calls)
    kind_of_game = uniform(child(key, 0))
    one_rival, spare_bits = draw_below(child(key, 1), rivals)
    # In a mixture the learner has this many lots, where each rival has one.
    learner_lots = int(batch.self_play * 2 * rivals)

    for position in range(players):
        if kind_of_game < batch.self_play:
            entrants[position, lane] = learner
        elif kind_of_game > 1 - _MIXED_SHARE:
            lot = below(child(key, 2 + position), rivals + learner_lots)
            entrants[position, lane] = lot if lot < rivals else learner
        else:
            entrants[position, lane] = one_rival
    entrants[below(spare_bits, players), lane] = learner
