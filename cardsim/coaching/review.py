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
from cardsim.core.findings import Row, tidy, tidy_all
from cardsim.core.match import BaseMatch
from cardsim.search.table import Table
from cardsim.stats.estimate import Estimate, exactly
from cardsim.stats.intervals import independent_sum

MAX_REVIEWED_MOVES = 5000  # each move keeps a copy of the game


class Step(NamedTuple):
    """A move that has been judged."""

    number: int  # from 1, among all the game's moves
    before: BaseMatch
    move: int
    verdict: Verdict

    @property
    def seat(self) -> int:
        return self.before.view.seat - 1


@dataclass(frozen=True)
class Review:
    match: BaseMatch
    entries: Sequence[object]  # what the record calls each seat, or None
    steps: int  # all the game's moves, judged or not
    judged: list[Step]  # in the order played
    seats: list[int]  # those that are reviewed
    viewer: int | None  # the one seat that the review is for, if it is not for several
    unjudged: dict[int, int]  # for each seat that was asked for: its moves that could not be judged, if it has any
    luck: list[Estimate]
    results: list[Estimate]  # each seat's part of the win, or else its chance where the record ends
    assumptions: list[str]
    seed: int
    is_repeatable: bool

    def grades_of(self, seat: int) -> list[str]:
        return [step.verdict.grade for step in self.judged if step.seat == seat]

    def cost_of_errors(self, seat: int) -> Estimate:
        errors = [step for step in self.judged if step.seat == seat and step.verdict.is_error]
        return independent_sum([step.verdict.cost for step in errors])

    def player_row(self, seat: int) -> Row:
        """The fair share, the luck and the rest add up to the result, once the cost is taken off."""
        grades = self.grades_of(seat)
        cost = self.cost_of_errors(seat)
        fair_share = 1 / self.match.players
        return {
            "seat": seat + 1,
            "name": None if self.entries[seat] is None else str(self.entries[seat]),
            "moves": len(grades),
            **{grade: grades.count(grade) for grade in reversed(GRADES)},
            "cost": cost,
            "luck": self.luck[seat],
            "fair_share": fair_share,
            "rest": independent_sum([self.results[seat].over(fair_share), -self.luck[seat], cost]),
            "result": self.results[seat],
        }

    def as_json(self) -> dict[str, object]:
        return {
            "moves": tidy_all([move_row(step) for step in self.judged]),
            "players": tidy_all([self.player_row(seat) for seat in self.seats]),
            "unjudged": [{"seat": seat + 1, "moves": moves} for seat, moves in self.unjudged.items()],
            "game": self.match.game.name,
            "finished": self.match.to_move is None and not self.match.missing_for_result(),
            "seed": self.seed,
            "assumptions": self.assumptions,
            "repeatable": self.is_repeatable,
        }


def move_row(step: Step) -> Row:
    verdict = step.verdict
    return {
        "seat": step.seat + 1,
        "move": step.before.spell_move(step.move),
        "best": step.before.spell_move(verdict.best),
        "cost": verdict.cost,
        "grade": verdict.grade,
        "reason": verdict.reason and f"It {reasons.in_words(verdict.reason, step.before)}.",
        "number": step.number,
        "round": step.before.round_number,
        "fact": verdict.reason and tidy({"kind": verdict.reason.kind, **verdict.reason.facts}),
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
    past = list(match.past_moves())
    asked_for = {number: before for number, (before, _) in enumerate(past, 1) if before.view.seat - 1 in seats}
    to_judge = [number for number, at in asked_for.items() if at.knows_whole_round and not at.missing_for_mover()]

    def judge_move(number: int) -> Step:
        before, move = past[number - 1]
        return Step(number, before, move, judge(before, move, table, seed))

    def judge_all() -> tuple[list[Step], list[list[Estimate]]]:
        """Also returns each seat's luck in each deal."""
        key = root_key(seed, "review/luck")
        deals = enumerate((before, after) for before, after in match.past_deals() if after.knows_whole_round)
        with Tasks(table.named_policies.usable_threads(threads), len(to_judge), progress) as tasks:
            luck = [tasks.start(luck_of_deal, *deal, table.equals, child_key(key, number)) for number, deal in deals]
            return tasks.map(judge_move, to_judge, len(to_judge)), tasks.results(luck)

    judged, luck_by_deal = table.named_policies.retrying_in_python(judge_all)
    judged_seats = Counter(step.seat for step in judged)
    unjudged = Counter(before.view.seat - 1 for before in asked_for.values()) - judged_seats
    reviewed = [seat for seat in seats if seat in judged_seats or seat not in unjudged]
    viewers = reviewed or seats
    return Review(
        match=match,
        entries=entries,
        steps=len(past),
        judged=judged,
        seats=reviewed,
        viewer=viewers[0] if len(viewers) == 1 else None,
        unjudged=dict(sorted(unjudged.items())),
        luck=[independent_sum([deal[seat] for deal in luck_by_deal]) for seat in range(match.players)],
        results=_results(match, past, table, seed),
        assumptions=_assumptions(match, table, viewers, judged),
        seed=seed,
        is_repeatable=not table.unrepeatable_bots,
    )


def _results(match: BaseMatch, past: Sequence[tuple[BaseMatch, int]], table: Table, seed: int) -> list[Estimate]:
    """Where the record does not tell what came of its last move, these are the chances before that move."""
    if match.missing_for_result():
        match = past[-1][0] if past else match.restarted()
    if match.to_move is None and match.winners:
        return [exactly((seat in match.winners) / len(match.winners)) for seat in range(1, match.players + 1)]
    return chances_in(match, table.equals, root_key(seed, "review/result"))


def _assumptions(match: BaseMatch, table: Table, seats: Sequence[int], judged: Sequence[Step]) -> list[str]:
    doubt = describe_misfits(match, sorted({seat for step in judged for seat in step.verdict.misfits}))
    unexplained = sorted({seat for step in judged for seat in step.verdict.unexplained})
    usual_play = what_players_do(match.game, match.game.usual_policy)
    return [
        *filter(None, [doubt, describe_unexplained(match, unexplained)]),
        "Each move is judged on what its player could see. The hidden cards are guessed, and never looked at.",
        *table.assumptions(match, seats),
        f"Luck, and the chance to win a game that is not over, are measured with players who all {usual_play}.",
    ]
