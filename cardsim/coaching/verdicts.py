"""Judges one move, on what its player could see.

A quick look lets most moves pass. The others get the very advice that `advise` gives, and are graded by its figures.
So a move that `advise` recommends is never an error.
"""

from math import sqrt
from typing import NamedTuple

from cardsim.coaching import advice
from cardsim.coaching.reasons import PLAIN_ERRORS, reason_against
from cardsim.compiled.datatypes import Key
from cardsim.compiled.rng import child_key, root_key
from cardsim.core.batch import give_keys, new_batch, win_shares
from cardsim.core.belief import Reason, belief_of, shares_over_worlds
from cardsim.core.match import BaseMatch
from cardsim.core.worlds import Players, worlds_of
from cardsim.search.ratings import POLICYS_MOVE, Plan, Ratings, affordable_samples, play_out, rate_moves
from cardsim.search.table import Table
from cardsim.stats.estimate import Estimate
from cardsim.stats.intervals import independent_difference, not_below_zero

FINE = "fine"
# The least cost of each grade, as a part of an equal share among the players who are still in. The worst comes first.
GRADES = {"blunder": 0.08, "mistake": 0.06, "inaccuracy": 0.04}
_LEAST_ERROR = "inaccuracy"

_QUICK_LOOK = 1 / 16  # of the advice's work
_NO_COST = Estimate(0.0, 0.0, 0.0, "points")


class Verdict(NamedTuple):
    best: int  # the coach's move, or the move itself if that did no better
    cost: Estimate  # the chance to win that it gave up
    grade: str = FINE
    reason: Reason | None = None  # for an error
    chance: Estimate | None = None  # to win, after the move. None where there was no other move.
    misfits: tuple[int, ...] = ()  # see `Belief`
    unexplained: tuple[int, ...] = ()  # see `Table`

    @property
    def is_error(self) -> bool:
        return self.grade != FINE


def judge(match: BaseMatch, move: int, table: Table, seed: int) -> Verdict:
    """Returns the cost and the grade of a move. `match` stands just before it."""
    if len(match.legal_moves()) == 1:
        return Verdict(move, _NO_COST)
    table = table.at(match)
    samples = affordable_samples(match, table, advice.WORK * _QUICK_LOOK)
    first = verdict_from(match, move, table, rate_moves(match, table, samples, root_key(seed, "quick look")))
    # The advice's interval would be this much narrower, and an error needs all of it to reach the grade.
    likely_low = first.cost.value - sqrt(_QUICK_LOOK) * (first.cost.high - first.cost.value)
    if not first.is_error and likely_low < least_cost_of_error(match):
        return first
    return verdict_from(match, move, table, advice.advised_ratings(match, table, seed))


def verdict_from(match: BaseMatch, move: int, table: Table, ratings: Ratings) -> Verdict:
    """The table must be `at` the position."""
    chance = ratings.wins.interval(ratings.moves.index(move))
    faultless = Verdict(move, _NO_COST, FINE, None, chance, tuple(ratings.belief.misfits), tuple(table.unexplained))
    best = advice.coach_choice(match, table, ratings)
    gain = ratings.gain(best, over=move)
    if gain.value <= 0:
        return faultless
    cost = not_below_zero(gain)
    reason = reason_against(match, move, best, ratings) if cost.low > 0 else None
    grade = grade_of(cost, match.view.players)
    if grade == FINE and reason and reason.kind in PLAIN_ERRORS:
        grade = _LEAST_ERROR
    return faultless._replace(best=best, cost=cost, grade=grade, reason=None if grade == FINE else reason)


def is_good_enough(match: BaseMatch, verdict: Verdict) -> bool:
    """Tells whether a move could be as good as the best, or surely costs too little to be an error."""
    return not verdict.is_error and (verdict.cost.low == 0 or verdict.cost.high < least_cost_of_error(match))


def least_cost_of_error(match: BaseMatch) -> float:
    return GRADES[_LEAST_ERROR] / match.view.players


def grade_of(cost: Estimate, players: int) -> str:
    """Returns the worst grade that the whole interval reaches."""
    return next((grade for grade, least in GRADES.items() if cost.low >= least / players), FINE)


# Luck is how far a deal moved each seat's chance to win, before anyone had made a move. All chances here assume the
# game's usual policy in every seat, so luck owes nothing to who was playing.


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
