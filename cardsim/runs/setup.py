"""What a study is handed: its experiment with the policies read, and ways to build jobs.

The kinds of job are imported only when one is built. They need numba, and a study's `--help` must not wait for it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypedDict, TypeVar, Unpack

from cardsim.bots.reader import PolicyReader
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Policy
from cardsim.core.registry import find_game
from cardsim.errors import InputError
from cardsim.runs.experiment import Experiment
from cardsim.runs.plan import MAIN_STREAM, Cell, Plan
from cardsim.runs.seating import Seating, all_alike, one_against_field

if TYPE_CHECKING:
    from cardsim.runs.jobs.base import Job
    from cardsim.runs.jobs.games import GamesJob
    from cardsim.runs.jobs.hands import HandsJob
    from cardsim.runs.jobs.series import SeriesJob

JobT = TypeVar("JobT", bound="Job")


class Matchup(NamedTuple):
    """What one cell of a job plays."""

    rules: Rules
    policies: Sequence[Policy]  # the entrants


class JobOptions(TypedDict, total=False):
    blocks: int  # by default, enough for the experiment's games
    stream: str  # jobs of one stream meet the same deals
    keeps_history: bool
    labels: Mapping[str, object]  # a TypedDict of plain data, for `JobResult.labels`


@dataclass(frozen=True)
class Setup:
    experiment: Experiment
    reader: PolicyReader

    @property
    def game(self) -> Game:
        return find_game(self.experiment.game)

    @property
    def rules(self) -> Rules:
        return dict(self.experiment.rules)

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

    @property
    def field(self) -> Policy:
        return self.reader.read(self.experiment.field or self.game.usual_policy)

    def one_policy(self, default: str) -> Policy:
        """Returns the policy of a study that takes one."""
        if len(self.experiment.policies) > 1:
            raise InputError(f"{self.experiment.study} takes one policy. `cardsim compare` takes several.")
        return self.policies[0] if self.experiment.policies else self.reader.read(default)

    def whole_table(self) -> tuple[list[Policy], list[int]]:
        """Returns the distinct policies of a study that names a whole table, and the entrant in each seat."""
        seats = self._policy_by_seat()
        spellings = list(dict.fromkeys(seats))
        return [self.reader.read(spelling) for spelling in spellings], [spellings.index(seat) for seat in seats]

    def _policy_by_seat(self) -> list[str]:
        named = list(self.experiment.policies)
        field = self.experiment.field
        if field and len(named) < self.players:
            return named + [field] * (self.players - len(named))
        if len(named) <= 1:
            return (named or [self.game.usual_policy]) * self.players
        if len(named) == self.players and not field:
            return named
        given = f"{len(named)} policies and a field" if field else f"{len(named)} policies"
        raise InputError(
            f"{given} do not seat {self.players} players. "
            "Give one policy, or one for each player, or fewer and a --field for the other seats."
        )

    # Jobs

    def job(self, stage: str, matchups: Sequence[Matchup], seating: Seating, **options: Unpack[JobOptions]) -> GamesJob:
        """Returns a job that plays single games, with a cell for each matchup."""
        from cardsim.runs.jobs.games import GamesJob

        return self._new_job(GamesJob, stage, matchups, seating, [], options)

    def against_field(
        self,
        stage: str,
        policies: Sequence[Policy],
        players: int,
        field: Policy | None = None,
        rules: Rules | None = None,
        **options: Unpack[JobOptions],
    ) -> GamesJob:
        """Returns a job in which each policy has one seat against the field. Those two default to the experiment's."""
        matchups = [Matchup(rules or self.rules, [policy, field or self.field]) for policy in policies]
        return self.job(stage, matchups, one_against_field(players), **options)

    def field_alone(
        self, stage: str, players: int, rules: Rules | None = None, **options: Unpack[JobOptions]
    ) -> GamesJob:
        """Returns a job in which the field has every seat."""
        return self.job(stage, [Matchup(rules or self.rules, [self.field])], all_alike(players), **options)

    def series_job(self, stage: str, matchup: Matchup, seating: Seating, lengths: list[int], blocks: int) -> SeriesJob:
        """Returns a job that plays so many series, and scores them at each of `lengths`."""
        from cardsim.runs.jobs.series import SeriesJob

        return self._new_job(SeriesJob, stage, [matchup], seating, lengths, {"blocks": blocks})

    def hands_job(self, stage: str) -> HandsJob:
        """Returns a job that only deals."""
        from cardsim.runs.jobs.hands import HandsJob

        return self._new_job(HandsJob, stage, [Matchup(self.rules, [self.field])], all_alike(self.players), [], {})

    def _new_job(
        self,
        job_class: type[JobT],
        stage: str,
        matchups: Sequence[Matchup],
        seating: Seating,
        lengths: list[int],
        options: JobOptions,
    ) -> JobT:
        from cardsim.core.compiled_policies import CompiledPolicies

        game = self.game
        cells = []
        cell_policies = []
        for matchup in matchups:
            game.check_playable(matchup.rules, seating.players)
            policies = CompiledPolicies(game, matchup.rules, matchup.policies)
            cells.append(Cell(policies.spellings, policies.identities, matchup.rules))
            cell_policies.append(policies)
        plan = Plan(
            stage,
            cells,
            seating,
            seed=self.experiment.seed,
            stop=options.get("blocks", seating.blocks_for(self.games)),
            stream=options.get("stream", MAIN_STREAM),
            kind=job_class.kind,
            lengths=lengths,
            history=options.get("keeps_history", False),
            labels=options.get("labels", {}),
        )
        return job_class(game, plan, cell_policies)
