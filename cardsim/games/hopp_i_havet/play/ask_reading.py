"""Reads the opponents' choices of ask.

There are far too many hands to weigh one by one. So the model is asked about a sample of them, and the chance of an
ask is fitted as a product with a factor for each rank. A factor depends on how many cards of its rank the hand has.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bytes, Doubles, Key, Longs
from cardsim.compiled.rng import child_key
from cardsim.core.models import Model, chances_of_move
from cardsim.games.hopp_i_havet.play.match import HoppIHavetMatch
from cardsim.games.hopp_i_havet.play.reading import DeckReading
from cardsim.games.hopp_i_havet.play.sampling import COUNTS, Leaning
from cardsim.games.hopp_i_havet.play.worlds import counts_in, holdings_in
from cardsim.text.cards import RANK_COUNT

# Of a longer game, the earlier asks are read by the rules alone.
_LATEST_ASKS_READ = 80
_SWEEPS = 3
# Each factor is drawn towards 1, as if so many more hands had fitted the ask just as expected.
_PRIOR_HANDS = 0.5


class AskReading(NamedTuple):
    leanings: list[Leaning]
    misfits: set[int]  # seats


def read_asks(
    match: HoppIHavetMatch, reading: DeckReading, models: Sequence[Model], decks: Bytes, work: int, key: Key
) -> AskReading:
    """`decks` are a sample of those that keep the bounds."""
    numbers = [number for number, ask in enumerate(match.asks) if ask.asker != match.to_move][-_LATEST_ASKS_READ:]
    result = AskReading([], set())
    for number, (before, move) in enumerate(match.before_each_move()):
        if number not in numbers:
            continue
        seat = before.view.seat - 1
        sources = reading.askers[number]
        holdings, frequencies = np.unique(holdings_in(decks, sources, before, position=0), return_counts=True)
        shares = frequencies / len(decks)
        chances = chances_of_move(
            models[seat], before, move, holdings, shares, work / len(numbers), child_key(key, number)
        )
        if models[seat].is_believed and shares @ chances.by_policy < chances.by_straying:
            result.misfits.add(seat)

        counts = counts_in(holdings)
        fits = frequencies * chances.total
        for rank, factors in enumerate(_fit_factors(counts, frequencies, fits)):
            by_count_at_places = factors.take(COUNTS + sources.gains[rank], mode="clip")
            result.leanings.append(Leaning(rank, sources.places, by_count_at_places))
    return result


def _fit_factors(counts: Longs, frequencies: Longs, fits: Doubles) -> Doubles:
    """Returns a factor for each rank and count, by iterative proportional fitting. `counts` has a row per rank."""
    factors = np.ones((RANK_COUNT, len(COUNTS)))
    observed = [np.bincount(row, fits, len(COUNTS)) for row in counts]
    expected = frequencies * fits.sum() / frequencies.sum()
    for _ in range(_SWEEPS):
        for rank, row in enumerate(counts):
            without_rank = expected / factors[rank, row]
            factors[rank] = (observed[rank] + _PRIOR_HANDS) / (
                np.bincount(row, without_rank, len(COUNTS)) + _PRIOR_HANDS
            )
            expected = without_rank * factors[rank, row]
    return factors
