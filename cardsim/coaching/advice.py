"""Advises the player to move. A hint is this advice, and a review grades an error by it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cardsim.bots.checking import check_bots
from cardsim.coaching.reasons import as_saying, reason_against
from cardsim.compiled.rng import root_key
from cardsim.core.findings import tidy
from cardsim.core.match import BaseMatch
from cardsim.errors import InputError
from cardsim.search.ratings import Ratings, affordable_samples, rate_moves, rounded_samples
from cardsim.search.table import Table
from cardsim.stats.estimate import Estimate
from cardsim.text.sayings import Saying
from cardsim.text.wording import listed

MAX_SAMPLES = 1_000_000
# Of the rollouts, unless the samples are given. See `cardsim.search.ratings`.
WORK = 56_000_000


class RatedMove(NamedTuple):
    move: str
    value: Estimate  # the chance to win the game
    could_be_best: bool
    against_best: Estimate | None  # None for the best move itself


@dataclass(frozen=True)
class Advice:
    match: BaseMatch
    table: Table
    ratings: Ratings
    moves: list[RatedMove]  # best first
    choice: RatedMove  # the coach's. It is the first, unless nothing explains an opponent.
    objection: Saying | None  # against the nearest move that is clearly worse, if there is one
    doubt: str | None  # where the opponents would hardly have played so. It is among the assumptions too.
    assumptions: list[str]

    @property
    def samples(self) -> int:
        """How often each move was played out."""
        return len(self.ratings.belief.worlds)

    @property
    def reason(self) -> str | None:
        return self.match.say(self.objection) if self.objection else None

    def say(self, move: RatedMove) -> str:
        return self.match.say_move(self.match.read_move(move.move))

    def as_json(self) -> dict[str, object]:
        return {
            "moves": [tidy(move._asdict()) for move in self.moves],
            "move": self.choice.move,
            "samples": self.samples,
            "reason": self.reason,
            "fits_opponents": self.doubt is None,
            "assumptions": self.assumptions,
            "repeatable": not self.table.unrepeatable_bots,
        }


def advised_ratings(match: BaseMatch, table: Table, seed: int, samples: int | None = None, threads: int = 1) -> Ratings:
    """Returns the figures that the advice for a position and a seed consists of. The table must be `at` it."""
    count = rounded_samples(samples) if samples else affordable_samples(match, table, WORK)
    return rate_moves(match, table, count, root_key(seed, "advice"), least_work=WORK / 4, threads=threads)


def check_bots_at(table: Table, players: int) -> None:
    """A bot's cost is known only once it has been checked and compiled."""
    if table.named_policies.bots:
        check_bots(table.named_policies, players)
        table.named_policies.compile()


def advise(match: BaseMatch, table: Table, *, seed: int, threads: int, samples: int | None = None) -> Advice:
    _refuse_unless_someone_can_move(match)
    check_bots_at(table, match.players)
    policies = table.named_policies
    table = table.at(match)
    ratings = policies.retrying_in_python(
        lambda: advised_ratings(match, table, seed, samples, policies.usable_threads(threads))
    )

    moves = _in_order(match, ratings)
    choice = coach_choice(match, table, ratings)
    [rated_choice] = [each for each in moves if each.move == match.spell_move(choice)]
    doubt = describe_misfits(match, ratings.belief.misfits)
    assumptions = [
        *filter(None, [doubt, describe_unexplained(match, table.unexplained)]),
        *ratings.belief.assumptions,
        *table.assumptions(match, [match.view.seat - 1]),
    ]
    objection = _objection(match, moves, ratings, choice)
    return Advice(match, table, ratings, moves, rated_choice, objection, doubt, assumptions)


def coach_choice(match: BaseMatch, table: Table, ratings: Ratings) -> int:
    """Advice searches so long that the best chance is ground enough, if the opponents are understood."""
    return table.usual_move(match) if table.unexplained else ratings.best


def _refuse_unless_someone_can_move(match: BaseMatch) -> None:
    if missing := match.missing_for_result():
        raise InputError(missing)
    if match.to_move is None:
        raise InputError("That game is over, so there is nothing to advise on. Leave the last moves off.")
    if not match.is_round_open:
        raise InputError("The record ends where new cards are to be dealt. Add them, or leave the last moves off.")
    if missing := match.missing_for_mover():
        raise InputError(f"The advice is for {match.mention_mover()}, who is to move. {missing}")


def _in_order(match: BaseMatch, ratings: Ratings) -> list[RatedMove]:
    shares = ratings.wins
    contenders = shares.could_be_best()
    return [
        RatedMove(
            move=match.spell_move(ratings.moves[each]),
            value=shares.interval(each),
            could_be_best=each in contenders,
            against_best=None if each == shares.leader else shares.difference(each, shares.leader),
        )
        for each in np.argsort(-shares.means, kind="stable").tolist()
    ]


def _objection(match: BaseMatch, moves: list[RatedMove], ratings: Ratings, choice: int) -> Saying | None:
    beaten = [match.read_move(each.move) for each in moves if not each.could_be_best]
    worse = next((move for move in beaten if ratings.gain(choice, over=move).low > 0), None)
    if worse is None:
        return None
    reason = reason_against(match, worse, choice, ratings)
    return Saying('Why not "{move}"? It {fault}.', move=match.move_saying(worse), fault=as_saying(reason))


def describe_misfits(match: BaseMatch, seats: list[int]) -> str | None:
    if not seats:
        return None
    if not match.knows_whole_round:
        return (
            "Opponents who play as assumed could never or hardly ever have left this position. "
            "So the advice takes them to have strayed from that. Check the position and --field."
        )
    who = listed([match.name_of(seats[0]), *map(match.mention, seats[1:])])
    return (
        f"{who} could never or hardly ever have made these moves by playing as assumed. "
        "So the advice takes some of the moves for slips. Check the record and --field."
    )


def describe_unexplained(match: BaseMatch, seats: list[int]) -> str | None:
    if not seats:
        return None
    return (
        f"No way of playing that the coach knows explains the moves of {listed([*map(match.mention, seats)])}. "
        "Where that is so, the chances are rough, and the coach keeps to its network's move."
    )
