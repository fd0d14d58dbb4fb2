"""Reviews a game's moves, and sums up each player's errors and luck. Seats count from 0, but from 1 in rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.bots.checking import check_bots, unrepeatable_bots
from cardsim.bots.reader import PolicyReader
from cardsim.compiled.rng import child_key, root_key
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.findings import Row, tidy_all
from cardsim.core.match import EngineMatch
from cardsim.core.phrases import what_players_do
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


class AssumedPlayers(NamedTuple):
    """Who is taken to play on, after the move that is judged."""

    others: Sequence[Policy]  # for each seat, while another seat's move is judged
    own: Policy  # for the seat whose move is judged


class _Entrants(NamedTuple):
    """The assumed players and the second opinion, by their places among the compiled policies."""

    others: Sequence[int]
    own: int
    second_opinion: int

    def seatings(self, mover: int) -> Seatings:
        assumed = [self.own if seat == mover else entrant for seat, entrant in enumerate(self.others)]
        return Seatings(assumed, [self.second_opinion] * len(assumed))


class Step(NamedTuple):
    """One move of the game."""

    number: int  # from 1, among all the game's moves
    before: EngineMatch
    move: int
    verdict: Verdict | None  # None in a seat that is not reviewed

    @property
    def seat(self) -> int:
        return self.before.view.seat - 1


@dataclass(frozen=True)
class Review:
    match: EngineMatch
    names: Sequence[object]  # what the record calls each seat, or None
    steps: list[Step]
    luck: dict[int, Estimate]  # for each seat that is reviewed
    assumptions: list[str]
    seed: int
    is_repeatable: bool

    @property
    def move_rows(self) -> list[Row]:
        """A row for each move that was judged, in the order played."""
        return [
            {"seat": step.seat + 1, **step.verdict._asdict(), "number": step.number, "round": step.before.episode + 1}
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
            "seat": seat + 1,
            "name": None if self.names[seat] is None else str(self.names[seat]),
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


def review_match(
    match: EngineMatch,
    assumed: AssumedPlayers,
    seats: Sequence[int],
    names: Sequence[object],
    *,
    seed: int,
    threads: int,
    progress: Progress | None,
) -> Review:
    """Judges every move of these seats. A move's verdict rests on nothing that came after it."""
    match.game.load_coaching()  # a game that has none is refused at once
    policies, entrants = _compile_players(match, assumed)

    def run() -> tuple[list[Step], list[list[Estimate]]]:
        return _judge_all(match, entrants, seats, policies, seed, policies.usable_threads(threads), progress)

    steps, luck_by_deal = policies.retrying_in_python(run)
    luck = {seat: independent_sum([deal[seat] for deal in luck_by_deal]) for seat in seats}
    unrepeatable = unrepeatable_bots([policies])
    warnings = [unrepeatable_warning(unrepeatable)] if unrepeatable else []
    assumptions = [*_assumptions(match, assumed, seats), *warnings]
    return Review(match, names, steps, luck, assumptions, seed, is_repeatable=not unrepeatable)


def _compile_players(match: EngineMatch, assumed: AssumedPlayers) -> tuple[CompiledPolicies, _Entrants]:
    second_opinion = PolicyReader(match.game).read(_SECOND_OPINION)
    # Seats that play alike share an entrant, since reading them is then quicker.
    distinct = {policy.identity(match.rules): policy for policy in [*assumed.others, assumed.own, second_opinion]}
    policies = CompiledPolicies(match.game, match.rules, distinct.values())
    check_bots(policies, match.players)

    def entrant_of(policy: Policy) -> int:
        return policies.identities.index(policy.identity(match.rules))

    others = [entrant_of(policy) for policy in assumed.others]
    return policies, _Entrants(others, entrant_of(assumed.own), entrant_of(second_opinion))


def _judge_all(
    match: EngineMatch,
    entrants: _Entrants,
    seats: Sequence[int],
    policies: CompiledPolicies,
    seed: int,
    threads: int,
    progress: Progress | None,
) -> tuple[list[Step], list[list[Estimate]]]:
    """Returns the steps, and each deal's luck for each seat."""
    steps = [Step(number, before, move, None) for number, (before, move) in enumerate(match.past_moves(), 1)]
    moves_key = root_key(seed, "review/moves")
    luck_key = root_key(seed, "review/luck")

    def judged(step: Step) -> Step:
        if step.seat not in seats:
            return step
        seatings = entrants.seatings(step.seat)
        verdict = judge(step.before, step.move, policies, seatings, child_key(moves_key, step.number))
        tasks.advance(1)
        return step._replace(verdict=verdict)

    with Tasks(threads, sum(step.seat in seats for step in steps), progress) as tasks:
        deals = enumerate(match.past_deals())
        luck = [tasks.start(luck_of_deal, *around, child_key(luck_key, number)) for number, around in deals]
        return tasks.results([tasks.start(judged, step) for step in steps]), tasks.results(luck)


def _assumptions(match: EngineMatch, assumed: AssumedPlayers, seats: Sequence[int]) -> list[str]:
    game = match.game
    opponents = dict(enumerate(assumed.others))
    if len(seats) == 1:
        del opponents[seats[0]]
    spellings = {policy.spelling for policy in opponents.values()}
    if len(spellings) == 1:
        others = f"The other players {what_players_do(game, next(iter(spellings)))}."
    else:
        clauses = [f"seat {seat + 1} plays as {policy.spelling}" for seat, policy in opponents.items()]
        others = f"As an opponent, {listed(clauses)}."
    usual_play = what_players_do(game, game.usual_policy)
    return [
        "Each move is judged on what its player could see. The hidden cards are guessed, and never looked at.",
        f"After the move, its player plays on as {assumed.own.spelling}. {others}",
        f"A move counts as an error only if it is also one among good players, who all play as {_SECOND_OPINION}.",
        *describe_later_episodes(game),
        f"Luck is what the dealt cards added to a seat's chance to win. To measure it, all players {usual_play}.",
        *(caveat.text for caveat in game.expert_caveats(match.rules, [*spellings, assumed.own.spelling])),
        game.state_rules(match.rules),
    ]
