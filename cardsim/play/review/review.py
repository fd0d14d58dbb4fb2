"""Reviews a game's moves, and sums up each player's errors and luck."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.bots.checking import check_bots, unrepeatable_bots
from cardsim.bots.reader import PolicyReader
from cardsim.compiled.rng import child_key, root_key
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.findings import Row, tidy_all
from cardsim.core.match import EngineMatch
from cardsim.core.policy import Policy
from cardsim.play.review.luck import luck_of_deal
from cardsim.play.review.verdicts import GRADES, Seatings, Verdict, judge
from cardsim.play.rollouts import describe_later_episodes
from cardsim.play.tasks import Tasks
from cardsim.runs.runner import Progress
from cardsim.stats.estimate import Estimate
from cardsim.stats.intervals import independent_sum
from cardsim.text.wording import listed, unrepeatable_warning

# It takes every seat, to confirm an error. It is good, but not quite predictable.
_SECOND_OPINION = "expert:level=4"


class Table(NamedTuple):
    """Who is taken to play on, after the move that is judged."""

    others: Sequence[Policy]  # for each seat, while another seat's move is judged
    own: Policy  # for the seat whose move is judged


class Step(NamedTuple):
    """One move of the game."""

    number: int  # from 1, among all the game's moves
    before: EngineMatch
    move: int
    verdict: Verdict | None  # None in a seat that is not reviewed

    @property
    def seat(self) -> int:
        """It counts from 1."""
        return self.before.view.seat


@dataclass(frozen=True)
class Review:
    match: EngineMatch
    steps: list[Step]
    luck: dict[int, Estimate]  # for each seat that is reviewed, from 1
    assumptions: list[str]
    seed: int
    is_repeatable: bool

    @property
    def move_rows(self) -> list[Row]:
        """A row for each move that was judged, in the order played."""
        return [
            {"seat": step.seat, **step.verdict._asdict(), "number": step.number, "round": step.before.episode + 1}
            for step in self.steps
            if step.verdict
        ]

    @property
    def player_rows(self) -> list[Row]:
        return [self._player_row(seat) for seat in self.luck]

    def _player_row(self, seat: int) -> Row:
        verdicts = [step.verdict for step in self.steps if step.verdict and step.seat == seat]
        costs = [verdict.cost for verdict in verdicts if verdict.is_error]
        return {
            "seat": seat,
            "moves": len(verdicts),
            **{grade: sum(verdict.grade == grade for verdict in verdicts) for grade in reversed(GRADES)},
            "cost": independent_sum(costs),
            "luck": self.luck[seat],
        }

    def as_json(self) -> dict[str, object]:
        return {
            "moves": tidy_all(self.move_rows),
            "players": tidy_all(self.player_rows),
            "game": self.match.game.name,
            "finished": self.match.to_move is None,
            "seed": self.seed,
            "assumptions": self.assumptions,
            "repeatable": self.is_repeatable,
        }


def review(
    match: EngineMatch, table: Table, seats: Sequence[int], *, seed: int, threads: int, progress: Progress | None
) -> Review:
    """Judges every move of these seats, which count from 0. A move's verdict rests on nothing that came after it."""
    match.game.load_coaching()  # a game that has none is refused at once
    needed = [*table.others, table.own, PolicyReader(match.game).read(_SECOND_OPINION)]
    # Seats that play alike share an entrant, since reading them is then quicker.
    distinct = {policy.identity(match.rules): policy for policy in needed}
    policies = CompiledPolicies(match.game, match.rules, distinct.values())
    check_bots(policies, match.players)
    entrants = [policies.identities.index(policy.identity(match.rules)) for policy in needed]

    def run() -> tuple[list[Step], list[list[Estimate]]]:
        thread_count = 1 if policies.has_interpreted_bot else threads
        return _judge_all(match, entrants, seats, policies, seed, thread_count, progress)

    steps, luck_by_deal = policies.retrying_in_python(run)
    luck = {seat + 1: independent_sum([deal[seat] for deal in luck_by_deal]) for seat in seats}
    unrepeatable = unrepeatable_bots([policies])
    warnings = [unrepeatable_warning(unrepeatable)] if unrepeatable else []
    assumptions = [*_assumptions(match, table, seats), *warnings]
    return Review(match, steps, luck, assumptions, seed, is_repeatable=not unrepeatable)


def _judge_all(
    match: EngineMatch,
    entrants: Sequence[int],
    seats: Sequence[int],
    policies: CompiledPolicies,
    seed: int,
    threads: int,
    progress: Progress | None,
) -> tuple[list[Step], list[list[Estimate]]]:
    """Returns the steps, and each deal's luck for each seat.

    `entrants` has one for each seat, then the mover's own, and last the second opinion.
    """
    *others, own, second_opinion = entrants
    steps = [Step(number, before, move, None) for number, (before, move) in enumerate(match.past_moves(), 1)]
    moves_key = root_key(seed, "review/moves")
    luck_key = root_key(seed, "review/luck")

    def judged(step: Step) -> Step:
        if step.before.to_move not in seats:
            return step
        seating = [own if seat == step.before.to_move else entrant for seat, entrant in enumerate(others)]
        seatings = Seatings(seating, [second_opinion] * match.players)
        verdict = judge(step.before, step.move, policies, seatings, child_key(moves_key, step.number))
        tasks.advance(1)
        return step._replace(verdict=verdict)

    with Tasks(threads, sum(step.before.to_move in seats for step in steps), progress) as tasks:
        deals = enumerate(match.past_deals())
        luck = [tasks.start(luck_of_deal, *around, child_key(luck_key, number)) for number, around in deals]
        return tasks.results([tasks.start(judged, step) for step in steps]), tasks.results(luck)


def _assumptions(match: EngineMatch, table: Table, seats: Sequence[int]) -> list[str]:
    game = match.game
    opponents = {seat: policy for seat, policy in enumerate(table.others) if list(seats) != [seat]}
    spellings = {policy.spelling for policy in opponents.values()}
    if len(spellings) == 1:
        others = f"the others as {next(iter(spellings))}"
    else:
        others = listed([f"seat {seat + 1} as {policy.spelling}" for seat, policy in opponents.items()])
    return [
        "Each move is judged on what its player could see. The hidden cards are guessed, and never looked at.",
        f"After the move, its player plays on as {table.own.spelling}, and {others}.",
        f"A move is marked down only if it is also an error with {_SECOND_OPINION} in every seat.",
        *describe_later_episodes(game),
        f"Luck is what the dealt cards added to a seat's chance to win, with {game.usual_policy} in every seat.",
        *(caveat.text for caveat in game.expert_caveats(match.rules, [*spellings, table.own.spelling])),
        f"The table plays by {game.describe_rules(match.rules)}.",
    ]
