"""Picks one of the moves that a network has scored: the best, or one by lot that favours the better ones."""

from typing import Annotated

from cardsim.compiled.datatypes import Doubles, Long, Longs
from cardsim.compiled.jit import inline
from cardsim.compiled.state import State, layout_of
from cardsim.core.view import MOST_LEGAL_MOVES


class ScoredMoves(State):
    moves: Annotated[Longs, MOST_LEGAL_MOVES]  # in any numbering that the policy likes
    scores: Annotated[Doubles, MOST_LEGAL_MOVES]  # or odds, after `turn_scores_into_odds`
    count: Long


SCORED_MOVES = layout_of(ScoredMoves)


@inline
def add_scored(scored: ScoredMoves, move: int, score: float) -> None:
    scored.moves[scored.count] = move
    scored.scores[scored.count] = score
    scored.count += 1


@inline
def best_of(scored: ScoredMoves) -> int:
    """Returns the place of the first move with the highest score."""
    best = 0
    for place in range(scored.count):
        best = place if scored.scores[place] > scored.scores[best] else best
    return best


@inline
def turn_scores_into_odds(scored: ScoredMoves, temperature: float) -> float:
    """Replaces each score by its weight under the softmax, and returns the sum of the weights.

    A move that scores one `temperature` less than another is drawn about a third as often.
    """
    best_score = scored.scores[best_of(scored)]
    total = 0.0
    for place in range(scored.count):
        scored.scores[place] = _rough_exp((scored.scores[place] - best_score) / temperature)
        total += scored.scores[place]
    return total


@inline
def _rough_exp(x: float) -> float:
    """Returns (1 + x/32)^32, which is near e^x for x below 0. Unlike `exp`, it is the same on every machine."""
    power = max(1 + x / 32, 0.0)
    for _ in range(5):
        power *= power
    return power


@inline
def draw_by_scores(scored: ScoredMoves, temperature: float, lot: float) -> int:
    """Returns a move by the softmax of the scores, which it overwrites. At a temperature of 0 that is the best."""
    if temperature == 0:
        return scored.moves[best_of(scored)]
    return draw_move(scored, turn_scores_into_odds(scored, temperature), lot)


@inline
def draw_move(odds: ScoredMoves, total: float, lot: float) -> int:
    """Returns a move by its odds, which add up to `total`. `lot` is a random number from 0 up to 1."""
    place = 0
    remainder = lot * total - odds.scores[0]
    while remainder >= 0 and place < odds.count - 1:
        place += 1
        remainder -= odds.scores[place]
    return odds.moves[place]
