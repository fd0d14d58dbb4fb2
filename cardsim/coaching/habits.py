"""Sums up the reviews of one player's games: the kinds of error that recur, and whether they are getting fewer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cardsim.coaching import wording
from cardsim.coaching.reasons import HEADINGS
from cardsim.coaching.review import Review, Step
from cardsim.core.belief import coaching_of
from cardsim.core.findings import tidy
from cardsim.stats.estimate import Estimate
from cardsim.stats.intervals import independent_difference, mean_points, not_below_zero
from cardsim.text.sayings import Saying
from cardsim.text.wording import counted

ASSUMPTIONS = (
    "The games were played in the order given.",
    "Each move is judged on what its player could see, and under that game's own rules.",
    "An opponent with a named policy plays as that. Any other plays as the coach expects, from the moves in that game "
    "and from any `--people`.",
)
FEWEST_GAMES_FOR_A_TREND = 8


class Error(NamedTuple):
    kind: str
    cost: float
    game: int  # from 1, among the player's
    source: str  # where its record is
    number: int  # of the move
    position: str = ""
    verdict: str = ""


class Reviewed(NamedTuple):
    """What is kept of one game's review."""

    moves: int  # that were judged
    errors: list[Error]

    @property
    def cost(self) -> float:
        return sum(error.cost for error in self.errors)


class Kind(NamedTuple):
    name: str
    times: int
    games: int  # in which it came
    cost: Estimate  # in an average game
    example: Error  # the costliest


def reviewed(review: Review, game: int, source: str) -> Reviewed:
    errors = []
    for step in wording.errors_of(review):
        kind = step.before.say(kind_of_error(step))
        position = step.before.describe_position()
        cost = step.verdict.cost.value
        errors.append(Error(kind, cost, game, source, step.number, position, wording.describe_verdict(step)))
    return Reviewed(len(review.judged), errors)


def kind_of_error(step: Step) -> Saying:
    """Returns what a player does, who makes such errors. It follows their name."""
    match, verdict = step.before, step.verdict
    assert verdict.reason
    if heading := HEADINGS.get(verdict.reason.kind):
        return Saying(heading)
    coaching = coaching_of(match.game)
    played = Saying(coaching.kind_of_move(match, step.move))
    better = Saying(coaching.kind_of_move(match, verdict.best))
    if played == better:
        return Saying("{played}, but the wrong way", played=played)
    return Saying("{played} where the coach {better}", played=played, better=better)


@dataclass(frozen=True)
class Habits:
    name: str
    games: Sequence[Reviewed]  # in the order played. Each has a move that was judged.
    seed: int

    @property
    def errors(self) -> list[Error]:
        return [error for game in self.games for error in game.errors]

    @property
    def kinds(self) -> list[Kind]:
        """Those that came more than once, with the costliest first."""
        by_kind = defaultdict(list)
        for error in self.errors:
            by_kind[error.kind].append(error)
        kinds = [self._kind(name, errors) for name, errors in by_kind.items() if len(errors) > 1]
        return sorted(kinds, key=lambda kind: -kind.cost.value)

    def _kind(self, name: str, errors: list[Error]) -> Kind:
        games = [error.game - 1 for error in errors]
        costs = np.bincount(games, [error.cost for error in errors], len(self.games))
        cost = mean_points(len(costs), float(costs.mean()), float(costs.var()))
        return Kind(name, len(errors), len(set(games)), not_below_zero(cost), max(errors, key=lambda each: each.cost))

    @property
    def halves(self) -> tuple[Estimate, Estimate] | None:
        """What errors cost an average move: in the earlier half of the games, and in the later."""
        if len(self.games) < FEWEST_GAMES_FOR_A_TREND:
            return None
        costs = np.array([game.cost for game in self.games], float)
        moves = np.array([game.moves for game in self.games])
        # Both halves take their spread from all games, since a half may have no error at all.
        by_games = ((costs - moves * costs.sum() / moves.sum()) ** 2).sum()
        # A few games can be alike by chance. They cannot vary less than errors that come at random would.
        by_errors = sum(error.cost**2 for error in self.errors)
        variance_per_move = max(by_games, by_errors) / moves.sum()

        def cost_in(half: slice) -> Estimate:
            count = moves[half].sum()
            return mean_points(len(moves), float(costs[half].sum() / count), variance_per_move * len(moves) / count)

        middle = len(self.games) // 2
        return cost_in(slice(middle)), cost_in(slice(middle, None))

    @property
    def change(self) -> Estimate | None:
        return self.halves and independent_difference(self.halves[1], self.halves[0])

    @property
    def trend(self) -> str:
        if self.change is None:
            return "too few games"
        if self.change.high < 0:
            return "better"
        return "worse" if self.change.low > 0 else "unclear"

    # In words

    @property
    def headline(self) -> str:
        moves = sum(game.moves for game in self.games)
        found = (
            f"The review finds {counted(len(self.errors), 'error')} in {counted(moves, 'move')} by {self.name}, "
            f"over {counted(len(self.games), 'game')}."
        )
        if not self.kinds:
            return f"{found} No kind of error comes twice."
        return f"{found} The costliest habit is that {self.name} {self.kinds[0].name}."

    def describe_trend(self) -> str:
        if self.halves is None:
            return f"It takes at least {FEWEST_GAMES_FOR_A_TREND} games to tell whether {self.name} is getting better."
        verdict = (
            f"The games cannot tell whether {self.name} is getting better."
            if self.trend == "unclear"
            else f"{self.name} is getting {self.trend}."
        )
        earlier, later = (not_below_zero(half).unsigned() for half in self.halves)
        return (
            f"{verdict} An average move lost {earlier} percentage points to errors in the earlier half of the games, "
            f"and {later} in the later half."
        )

    def as_json(self) -> dict[str, object]:
        kinds = [
            tidy({"kind": name, "times": times, "games": games, "cost": cost}) | {"example": example._asdict()}
            for name, times, games, cost, example in self.kinds
        ]
        earlier, later = map(not_below_zero, self.halves) if self.halves else (None, None)
        by_game = [{"moves": game.moves, "errors": len(game.errors), "cost": game.cost} for game in self.games]
        return {
            "name": self.name,
            "games": by_game,
            "kinds": kinds,
            "trend": tidy({"verdict": self.trend, "change": self.change, "earlier": earlier, "later": later}),
            "seed": self.seed,
            "assumptions": list(ASSUMPTIONS),
        }
