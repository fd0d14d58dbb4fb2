"""Judges one move, on what its player could see."""

from collections.abc import Sequence
from typing import NamedTuple

from cardsim.compiled.datatypes import Key
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.match import EngineMatch
from cardsim.play.better_moves import Search, best_alternative, measure_gain
from cardsim.play.rollouts import Lookahead
from cardsim.stats.estimate import Estimate

FINE = "fine"
# The least cost of each grade, as a part of an equal share among the players who are still in. The worst comes first.
GRADES = {"blunder": 0.08, "mistake": 0.06, "inaccuracy": 0.04}

_STANDARD_ERRORS_ALLOWED = 1.5
_NO_COST = Estimate(0.0, 0.0, 0.0, "points")


class Seatings(NamedTuple):
    """Each seat's entrant for the rest of the episode."""

    assumed: Sequence[int]  # the players who are taken to be there
    second_opinion: Sequence[int]


class Verdict(NamedTuple):
    move: str
    best: str  # the move itself, where none did better
    cost: Estimate  # the chance to win that it gave up
    grade: str
    reason: str | None  # a sentence, for a move that is marked down

    @property
    def is_error(self) -> bool:
        return self.grade != FINE


def judge(match: EngineMatch, move: int, policies: CompiledPolicies, seatings: Seatings, key: Key) -> Verdict:
    """Returns the cost and the grade of a move. `match` stands just before it."""
    coaching = match.game.load_coaching()
    spelled = match.spell_move(move)
    search = Search(coaching.GUESSES_PER_CHAIN, _STANDARD_ERRORS_ALLOWED, trusts_fields=False)
    assumed, second_opinion = (Lookahead(match, policies, seating, key) for seating in seatings)
    other = best_alternative(assumed, move, search, second_opinion)
    if other is None:
        return Verdict(spelled, spelled, _NO_COST, FINE, None)

    cost = Estimate(max(other.gain.value, 0.0), max(other.gain.low, 0.0), max(other.gain.high, 0.0), "points")
    best = match.spell_move(other.move) if cost.value > 0 else spelled
    grade = grade_of(cost, match.view.players)
    if grade == FINE:
        return Verdict(spelled, best, cost, FINE, None)

    # A move can gain by reading one exact policy's cards, or by steering it into a slip. To miss that is no error.
    if grade_of(measure_gain(second_opinion, move, other.move, search), match.view.players) == FINE:
        return Verdict(spelled, best, cost, FINE, None)
    return Verdict(spelled, best, cost, grade, f"It {coaching.fault_of(match, move, other.move, other.guesses)}.")


def grade_of(cost: Estimate, players: int) -> str:
    """Returns the worst grade that the whole interval reaches."""
    return next((grade for grade, least in GRADES.items() if cost.low >= least / players), FINE)
