"""Fits a person to one player's moves, by drawing traits from their posterior.

It is a Gibbs sampler. A sweep draws a history for each stretch, and then each trait in turn by slice sampling.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from random import Random

import numpy as np

from cardsim.compiled.datatypes import Doubles, Key, Records
from cardsim.compiled.rng import child_key, numpy_stream
from cardsim.core.belief import belief_of
from cardsim.core.game import Game
from cardsim.core.match import BaseMatch
from cardsim.core.person import Trait, person_of
from cardsim.search.evidence import Evidence, evidence_in, log_chances

_HISTORIES_DRAWN = 1024
_HISTORIES_KEPT = 48
_MORE_SLIPS_OF_A_PILOT = 0.05
_CHAINS = 3
_BURN_IN_SWEEPS = 25
_SWEEPS = 90
# A trait's prior is so many values, in order, which are all equally likely.
_PRIOR_VALUES = 2000
_VALUES_IN_A_TAIL = 15

Values = tuple[float, ...]
Fit = Callable[[Values], float]


def observe(match: BaseMatch, pilots: Mapping[int, Doubles], key: Key) -> Iterator[tuple[int, Evidence]]:
    """Yields all that a record tells of how some seats play. `pilots` goes by seat."""
    game = match.game
    for number, (_, dealt) in enumerate(match.past_deals()):
        if not dealt.knows_whole_round:
            continue  # the players knew more than the record does
        round_key = child_key(key, number)
        for place, stretch in enumerate(belief_of(game).stretches(match, dealt, None, _HISTORIES_DRAWN, round_key)):
            if stretch.seat in pilots:
                pilot = pilots[stretch.seat]
                evidence = evidence_in(game, stretch, pilot, _HISTORIES_KEPT, child_key(round_key, ~place))
                yield stretch.seat, _without_repeats(evidence)


def _without_repeats(evidence: Evidence) -> Evidence:
    if len(evidence.holdings) == 1:
        return evidence
    holdings, firsts, groups = np.unique(evidence.holdings, axis=0, return_index=True, return_inverse=True)
    weights = np.bincount(groups.ravel(), np.exp(evidence.log_weights - evidence.log_weights.max()))
    return Evidence(holdings, evidence.clues.take(firsts, axis=0), np.log(weights))


def pilot_like(draws: Doubles) -> Doubles:
    """Returns a pilot that plays much as a first fit says. It slips, so that the next fit can still differ."""
    pilot = np.quantile(draws, 0.5, axis=0)
    pilot[-1] = min(pilot[-1] + _MORE_SLIPS_OF_A_PILOT, 1)  # SLIPS is the last trait
    return pilot


def draw_traits(game: Game, observed: Sequence[Evidence], fitted: Sequence[int], key: Key) -> Doubles:
    """Returns a row of traits for each draw. Only those at the `fitted` places leave their defaults."""
    traits = person_of(game).traits
    priors = list(map(_prior_of, traits))
    histories = _Histories(game, observed, key)
    random = Random(key)
    # A player who could make any move is the start from which the chains find their way best.
    start = tuple(
        float(prior[prior.searchsorted(prior.mean())] if place in fitted else trait.option.default)
        for place, (trait, prior) in enumerate(zip(traits, priors, strict=True))
    )
    draws = []
    for _ in range(_CHAINS):
        values = start
        for sweep in range(_BURN_IN_SWEEPS + _SWEEPS):
            fit = histories.fit_given_a_draw(values)
            for place in fitted:
                values = _redrawn(values, place, priors, fit, random, keeps_sum=False)
                if traits[place].adds_to_first:
                    values = _redrawn(values, place, priors, fit, random, keeps_sum=True)
            if sweep >= _BURN_IN_SWEEPS:
                draws.append(values)
    return np.array(draws)


def _prior_of(trait: Trait) -> Doubles:
    """It has thin tails out to the trait's limits, so that enough moves can take a fit anywhere."""
    assert trait.option.span
    lowest, highest = trait.option.span
    usual = trait.at((np.arange(_PRIOR_VALUES) + 0.5) / _PRIOR_VALUES)
    tails = np.linspace([lowest, usual[-1]], [usual[0], highest], _VALUES_IN_A_TAIL).ravel()
    return np.sort([*usual, *((tails / trait.step).round() * trait.step).clip(lowest, highest)])


def _redrawn(values: Values, place: int, priors: list[Doubles], fit: Fit, random: Random, keeps_sum: bool) -> Values:
    """Draws one trait anew. With `keeps_sum` the first makes up for it, since the moves may tell only their sum."""

    def with_value(value: float) -> Values:
        changed = list(values)
        changed[place] = value
        if keeps_sum:
            changed[0] -= value - values[place]
        return tuple(changed)

    def height(trial: Values) -> float:
        prior_of_first = len(_places_of(trial[0], priors[0])) if keeps_sum else 1
        return fit(trial) + np.log(prior_of_first) if prior_of_first else -np.inf

    prior = priors[place]
    here = random.choice(_places_of(values[place], prior))
    level = height(values) - random.expovariate(1)
    low, high = 0, len(prior)
    while True:
        tried = random.randrange(low, high)
        trial = with_value(float(prior[tried]))
        if height(trial) >= level:
            return trial
        low, high = (tried + 1, high) if tried < here else (low, tried)


def _places_of(value: float, prior: Doubles) -> range:
    return range(prior.searchsorted(value), prior.searchsorted(value, side="right"))


class _Histories:
    """All histories of all stretches, one after another."""

    def __init__(self, game: Game, observed: Sequence[Evidence], key: Key) -> None:
        self._game = game
        self._random = numpy_stream(key)
        self._clues = np.concatenate([np.zeros(0, person_of(game).clues), *(each.clues.ravel() for each in observed)])
        self._log_weights = np.concatenate([[], *(each.log_weights for each in observed)])
        counts, lengths = np.array([each.clues.shape for each in observed], np.int64).reshape(-1, 2).T
        self._stretch_of = np.arange(len(observed)).repeat(counts)
        self._history_of = np.arange(counts.sum()).repeat(lengths.repeat(counts))
        self._last_of_stretch = counts.cumsum() - 1
        self._fit_if_certain = self._fit_to(self._clues) if (counts == 1).all() else None

    def fit_given_a_draw(self, values: Values) -> Fit:
        """Draws a history for each stretch, by how well it fits these traits. Returns the log-likelihood on those."""
        if self._fit_if_certain:
            return self._fit_if_certain
        fits = np.bincount(self._history_of, log_chances(self._game, self._clues, np.array([values]))[0])
        lots = fits + self._log_weights + self._random.gumbel(size=len(fits))
        is_drawn = np.zeros(len(fits), bool)
        is_drawn[np.lexsort((lots, self._stretch_of))[self._last_of_stretch]] = True
        return self._fit_to(self._clues.take(np.flatnonzero(is_drawn[self._history_of])))

    def _fit_to(self, clues: Records) -> Fit:
        return cache(lambda values: float(log_chances(self._game, clues, np.array([values])).sum()))
