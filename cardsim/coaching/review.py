"""Reviews a game's moves, and accounts for each player's result. Seats count from 0, but from 1 in rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.coaching import reasons
from cardsim.coaching.advice import check_bots_at, describe_misfits, describe_unexplained
from cardsim.coaching.verdicts import GRADES, Verdict, chances_in, judge, luck_of_deal
from cardsim.compiled.rng import child_key, root_key
from cardsim.compiled.threads import Progress, Tasks
from cardsim.core.builtin import what_players_do
from cardsim.core.findings import Row, tidy_all
from cardsim.core.match import BaseMatch
from cardsim.search.table import Table
from cardsim.stats.estimate import Estimate, exactly
from cardsim.stats.intervals import independent_sum

MAX_REVIEWED_MOVES = 5000  # each move keeps a copy of the game


class Step(NamedTuple):
    """One move of the game."""

    number: int  # from 1, among all the game's moves
    before: BaseMatch
    move: int
    verdict: Verdict | None  # None in a seat that is not reviewed, and where the record lacks what the mover saw

    @property
    def seat(self) -> int:
        return self.before.view.seat - 1


@dataclass(frozen=True)
class Review:
    match: BaseMatch
    entries: Sequence[object]  # what the record calls each seat, or None
    steps: list[Step]
    seats: list[int]  # those that are reviewed
    viewer: int | None  # the one seat that the review is for, if it is not for several
    unjudged: dict[int, int]  # for each seat that was asked for: its moves that could not be judged, if it has any
    luck: list[Estimate]
    results: list[Estimate]  # each seat's part of the win, or else its chance where the record ends
    assumptions: list[str]
    seed: int
    is_repeatable: bool

    @property
    def move_rows(self) -> list[Row]:
        """A row for each move that was judged, in the order played."""
        return [_move_row(step, step.verdict) for step in self.steps if step.verdict]

    @property
    def player_rows(self) -> list[Row]:
        return [self._player_row(seat) for seat in self.seats]

    def verdicts_of(self, seat: int) -> list[Verdict]:
        return [step.verdict for step in self.steps if step.verdict and step.seat == seat]

    def cost_of_errors(self, seat: int) -> Estimate:
        return independent_sum([verdict.cost for verdict in self.verdicts_of(seat) if verdict.is_error])

    def _player_row(self, seat: int) -> Row:
        """The fair share, the luck and the rest add up to the result, once the cost is taken off."""
        verdicts = self.verdicts_of(seat)
        cost = self.cost_of_errors(seat)
        fair_share = 1 / self.match.players
        return {
            "seat": seat + 1,
            "name": None if self.entries[seat] is None else str(self.entries[seat]),
            "moves": len(verdicts),
            **{grade: sum(verdict.grade == grade for verdict in verdicts) for grade in reversed(GRADES)},
            "cost": cost,
            "luck": self.luck[seat],
            "fair_share": fair_share,
            "rest": independent_sum([self.results[seat].over(fair_share), -self.luck[seat], cost]),
            "result": self.results[seat],
        }

    def as_json(self) -> dict[str, object]:
        return {
            "moves": tidy_all(self.move_rows),
            "players": tidy_all(self.player_rows),
            "unjudged": [{"seat": seat + 1, "moves": moves} for seat, moves in self.unjudged.items()],
            "game": self.match.game.name,
            "finished": self.match.to_move is None and not self.match.missing_for_result(),
            "seed": self.seed,
            "assumptions": self.assumptions,
            "repeatable": self.is_repeatable,
        }


def _move_row(step: Step, verdict: Verdict) -> Row:
    return {
        "seat": step.seat + 1,
        "move": step.before.spell_move(step.move),
        "best": step.before.spell_move(verdict.best),
        "cost": verdict.cost,
        "grade": verdict.grade,
        "reason": verdict.reason and f"It {reasons.in_words(verdict.reason, step.before)}.",
        "number": step.number,
        "round": step.before.round_number,
        "fact": verdict.reason and reasons.as_json(verdict.reason),
    }


def review_match(
    match: BaseMatch,
    table: Table,
    seats: Sequence[int],
    entries: Sequence[object],
    *,
    seed: int,
    threads: int,
    progress: Progress | None,
) -> Review:
    """Judges every move of these seats whose cards are known. A move's verdict rests on nothing that came after it."""
    check_bots_at(table, match.players)
    steps = [Step(number, before, move, None) for number, (before, move) in enumerate(match.past_moves(), 1)]
    asked_for = [step for step in steps if step.seat in seats]
    to_judge = [step for step in asked_for if step.before.knows_whole_round and not step.before.missing_for_mover()]

    def run() -> tuple[list[Verdict], list[Estimate]]:
        with Tasks(table.named_policies.usable_threads(threads), len(to_judge), progress) as tasks:
            return _judge_all(match, table, to_judge, seed, tasks)

    verdicts, luck = table.named_policies.retrying_in_python(run)
    for step, verdict in zip(to_judge, verdicts, strict=True):
        steps[step.number - 1] = step._replace(verdict=verdict)
    judged_seats = Counter(step.seat for step in to_judge)
    unjudged = Counter(step.seat for step in asked_for) - judged_seats
    reviewed = [seat for seat in seats if seat in judged_seats or seat not in unjudged]
    viewers = reviewed or seats
    return Review(
        match=match,
        entries=entries,
        steps=steps,
        seats=reviewed,
        viewer=viewers[0] if len(viewers) == 1 else None,
        unjudged=dict(sorted(unjudged.items())),
        luck=luck,
        results=_results(match, steps, table, seed),
        assumptions=_assumptions(match, table, viewers, verdicts),
        seed=seed,
        is_repeatable=not table.unrepeatable_bots,
    )


def _judge_all(
    match: BaseMatch, table: Table, steps: Sequence[Step], seed: int, tasks: Tasks
) -> tuple[list[Verdict], list[Estimate]]:
    """Returns a verdict for each step, and each seat's luck in all the deals."""
    luck_key = root_key(seed, "review/luck")
    deals = enumerate((before, after) for before, after in match.past_deals() if after.knows_whole_round)
    luck = [tasks.start(luck_of_deal, *around, table.equals, child_key(luck_key, number)) for number, around in deals]
    verdicts = tasks.map(lambda step: judge(step.before, step.move, table, seed), steps, len(steps))
    by_deal = tasks.results(luck)
    return verdicts, [independent_sum([deal[seat] for deal in by_deal]) for seat in range(match.players)]


def _results(match: BaseMatch, steps: Sequence[Step], table: Table, seed: int) -> list[Estimate]:
    """Where the record does not tell what came of its last move, these are the chances before that move."""
    if match.missing_for_result():
        match = steps[-1].before if steps else match.restarted()
    if match.to_move is None and match.winners:
        return [exactly((seat in match.winners) / len(match.winners)) for seat in range(1, match.players + 1)]
    return chances_in(match, table.equals, root_key(seed, "review/result"))


def _assumptions(match: BaseMatch, table: Table, seats: Sequence[int], verdicts: Sequence[Verdict]) -> list[str]:
    doubt = describe_misfits(match, sorted({seat for verdict in verdicts for seat in verdict.misfits}))
    unexplained = sorted({seat for verdict in verdicts for seat in verdict.unexplained})
    usual_play = what_players_do(match.game, match.game.usual_policy)
    return [
        *filter(None, [doubt, describe_unexplained(match, unexplained)]),
        "Each move is judged on what its player could see. The hidden cards are guessed, and never looked at.",
        *table.assumptions(match, seats),
        f"Luck, and the chance to win a game that is not over, are measured with players who all {usual_play}.",
    ]
