"""What a study is handed: its experiment with the policies read, and ways to build jobs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypedDict, TypeVar, Unpack

from cardsim.bots.reader import PolicyReader
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.fields import deal_out
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Policy
from cardsim.errors import InputError
from cardsim.runs.experiment import Experiment
from cardsim.runs.games_job import GamesJob
from cardsim.runs.job import Job
from cardsim.runs.plan import Cell, Pace, Plan, Seating, one_lineup

JobT = TypeVar("JobT", bound=Job)


class Matchup(NamedTuple):
    """What one cell of a job plays."""

    rules: Rules
    policies: Sequence[Policy]  # the entrants


class PlanOptions(TypedDict, total=False):
    """The fields of a job's `Plan` that a study may set."""

    stream: str
    lengths: list[int]
    history: bool
    labels: Mapping[str, object]
    pace: Pace


@dataclass(frozen=True)
class Setup:
    experiment: Experiment
    reader: PolicyReader

    def __post_init__(self) -> None:
        self.reader.refuse_repeated_names([*self.experiment.policies, *self.experiment.field])

    @property
    def game(self) -> Game:
        return self.experiment.game

    @property
    def rules(self) -> Rules:
        return self.experiment.rules

    @property
    def players(self) -> int:
        """For a study that takes one number of players."""
        return self.experiment.players[0]

    @property
    def games(self) -> int:
        """As the user asked for, or 0 where a precision decides."""
        return self.experiment.games or 0

    # Policies

    @property
    def policies(self) -> list[Policy]:
        return [self.reader.read(policy) for policy in self.experiment.policies]

    def one_policy(self, default: str) -> Policy:
        """Returns the policy of a study that takes one."""
        if len(self.experiment.policies) > 1:
            raise InputError(f"{self.experiment.study} takes one policy. `cardsim compare` takes several.")
        return self.policies[0] if self.experiment.policies else self.reader.read(default)

    # Seats

    def whole_table(self) -> tuple[Matchup, Seating]:
        """Returns the entrants of a study that names a whole table, and how they are seated."""
        policies, lineup = self._entrants(self._policy_by_seat())
        return Matchup(self.rules, policies), self._seating(lineup)

    def _policy_by_seat(self) -> list[str]:
        given = list(self.experiment.policies)
        if self.experiment.field:
            return given + self._field_by_seat(self.players - len(given))
        if len(given) <= 1:
            return (given or [self.game.usual_policy]) * self.players
        if len(given) == self.players:
            return given
        raise InputError(
            f"{len(given)} policies do not seat {self.players} players. "
            "Give one policy, or one for each player, or fewer and a --field for the other seats."
        )

    def _field_by_seat(self, seats: int) -> list[str]:
        return deal_out(self.experiment.field or [self.game.usual_policy], seats)

    def _entrants(self, policy_by_seat: Sequence[str]) -> tuple[list[Policy], list[int]]:
        """Returns the distinct policies, and each seat's number among them. Names tell equal policies apart."""
        distinct = list(dict.fromkeys(policy_by_seat))
        return [self.reader.read(typed) for typed in distinct], [distinct.index(typed) for typed in policy_by_seat]

    def _seating(self, lineup: list[int]) -> Seating:
        return one_lineup(lineup, self.experiment.keep_order)

    # Jobs

    def job(
        self,
        job_class: type[JobT],
        stage: str,
        matchups: Sequence[Matchup],
        seating: Seating,
        games: int | None = None,
        **options: Unpack[PlanOptions],
    ) -> JobT:
        """Returns a job with a cell for each matchup. Each plays so many games, or else the experiment's."""
        game = self.game
        cells = []
        cell_policies = []
        for matchup in matchups:
            game.check_playable(matchup.rules, seating.players)
            policies = CompiledPolicies(game, matchup.rules, matchup.policies)
            cells.append(Cell(policies.spellings, policies.identities, matchup.rules, policies.names))
            cell_policies.append(policies)
        # Whom it is good to sit after is a question about a table of people.
        is_table_of_people = len(self.experiment.field) > 1 or any(cell.names for cell in cells)
        neighbours = is_table_of_people and seating.mixed and not seating.redrawn
        plan = Plan(
            stage, cells, seating, self.experiment.seed, stop=0, kind=job_class.kind, neighbours=neighbours, **options
        )
        return job_class(game, replace(plan, stop=plan.blocks_for(games or self.games)), cell_policies)

    def against_field(
        self,
        stage: str,
        policies: Sequence[Policy],
        players: int,
        *,
        field: Policy | None = None,
        rules: Sequence[Rules] | None = None,
        games: int | None = None,
        **options: Unpack[PlanOptions],
    ) -> GamesJob:
        """Returns a job with a cell for each policy. It has one seat there, and is entrant 0.

        `field` stands in for the experiment's fields. `rules` gives each policy its own, in place of the experiment's.
        """
        fields, others = ([field], [0] * (players - 1)) if field else self._entrants(self._field_by_seat(players - 1))
        rule_sets = rules or [self.rules] * len(policies)
        matchups = [Matchup(each, [policy, *fields]) for policy, each in zip(policies, rule_sets, strict=True)]
        lineup = [0, *(1 + entrant for entrant in others)]
        return self.job(GamesJob, stage, matchups, self._seating(lineup), games, **options)

    def field_alone(self, players: int, rules: Rules, **options: Unpack[PlanOptions]) -> GamesJob:
        """Returns a job of the stage "field", in which the fields have every seat."""
        fields, lineup = self._entrants(self._field_by_seat(players))
        return self.job(GamesJob, "field", [Matchup(rules, fields)], self._seating(lineup), **options)
