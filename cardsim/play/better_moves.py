"""Looks for a move that beats a given one. Reviews and the local best response both rest on it.

Two short trials narrow the moves down to one. That one is then measured on fresh guesses, so that the luck which made
it look best does not count towards its gain.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bytes, Doubles, Key
from cardsim.compiled.rng import child_key
from cardsim.play.rollouts import Lookahead
from cardsim.stats.estimate import Estimate
from cardsim.stats.intervals import bounded_mean


class _Trial(NamedTuple):
    chains: int
    moves_kept: int


_TRIALS = (_Trial(chains=8, moves_kept=3), _Trial(chains=24, moves_kept=1))
_CHAINS_TO_MEASURE = 64
_ALL_CHAINS = sum(trial.chains for trial in _TRIALS) + _CHAINS_TO_MEASURE

# About how many times a search plays each chain's guesses out, where there are ten moves.
ROLLOUTS_PER_GUESS_IN_A_CHAIN = 250


class Search(NamedTuple):
    """How hard to look."""

    guesses_per_chain: int  # a multiple of 16, so that each trial fills the lanes
    standard_errors_allowed: float  # a move stays in the running while it is less than so far behind
    trusts_fields: bool  # see `Guesser.guess`


class Alternative(NamedTuple):
    move: int
    gain: Estimate  # in the chance to win. It may be below zero.
    guesses: Bytes


def best_alternative(
    lookahead: Lookahead, given: int, search: Search, second_opinion: Lookahead | None = None
) -> Alternative | None:
    """Returns the most promising other move, or None if the trials leave none in the running.

    `second_opinion` is the same position with other policies. A move then ranks by the smaller of its two gains.
    """
    moves = [move for move in lookahead.match.legal_moves() if move != given]
    if not moves:
        return None
    guesses_left = lookahead.guesser.guess(_ALL_CHAINS, search.guesses_per_chain, search.trusts_fields)
    for number, trial in enumerate(_TRIALS):
        guesses, guesses_left = np.split(guesses_left, [trial.chains * search.guesses_per_chain])
        key = child_key(lookahead.key, number)
        gains_by_guess = gains_over(lookahead, given, moves, guesses, key)
        gains = _promising_gains(moves, gains_by_guess, search.standard_errors_allowed)
        if second_opinion and len(gains) > trial.moves_kept:
            second_gains = gains_over(second_opinion, given, list(gains), guesses, key).mean(axis=1)
            gains = {move: min(gains[move], second) for move, second in zip(gains, second_gains, strict=True)}
        moves = sorted(gains, key=gains.__getitem__, reverse=True)[: trial.moves_kept]
        if not moves:
            return None

    return Alternative(moves[0], _gain_on_guesses(lookahead, given, moves[0], guesses_left), guesses_left)


def measure_gain(lookahead: Lookahead, given: int, move: int, search: Search) -> Estimate:
    """Returns what a move gains over the given one. The hidden cards are guessed by this lookahead's own policies."""
    guesses = lookahead.guesser.guess(_CHAINS_TO_MEASURE, search.guesses_per_chain, search.trusts_fields)
    return _gain_on_guesses(lookahead, given, move, guesses)


def _gain_on_guesses(lookahead: Lookahead, given: int, move: int, guesses: Bytes) -> Estimate:
    [gains] = gains_over(lookahead, given, [move], guesses, child_key(lookahead.key, len(_TRIALS)))
    by_chain = gains.reshape(_CHAINS_TO_MEASURE, -1).mean(axis=1)
    step = _CHAINS_TO_MEASURE / len(guesses)
    return bounded_mean(len(by_chain), float(gains.mean()), float(by_chain.var()), step, (-1, 1), deals=len(gains))


def gains_over(lookahead: Lookahead, given: int, moves: Sequence[int], guesses: Bytes, key: Key) -> Doubles:
    """Returns what each move adds to the mover's chance to win. There is a row per move, and a column per guess."""
    given_chances, *chances = (
        lookahead.win_shares(guesses, move, key, among_equals=True)[:, lookahead.seat] for move in (given, *moves)
    )
    return np.array(chances) - given_chances


def _promising_gains(moves: Sequence[int], gains: Doubles, standard_errors_allowed: float) -> dict[int, float]:
    """Returns the mean gain of each move that may gain something."""
    means = gains.mean(axis=1)
    margins = standard_errors_allowed * (gains.std(axis=1) / np.sqrt(gains.shape[1]))
    return {move: mean for move, mean, margin in zip(moves, means, margins, strict=True) if mean + margin > 0}
