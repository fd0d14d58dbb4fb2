"""What a study is handed: its experiment with the policies read, and ways to build jobs.

The kinds of job are imported only when one is built. They need numba, and a study's `--help` must not wait for it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypedDict, TypeVar, Unpack

from cardsim.bots.reader import PolicyReader
from cardsim.core.fields import deal_out
from cardsim.core.game import MAIN_STREAM, Game, Rules, find_game
from cardsim.core.policy import Policy
from cardsim.errors import InputError
from cardsim.runs.experiment import Experiment
from cardsim.runs.plan import Cell, Pace, Plan
from cardsim.runs.seating import Seating, all_alike, one_lineup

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
    pace: Pace  # to sum how long the games take
    labels: Mapping[str, object]  # a TypedDict of plain data, for `JobResult.labels`


@dataclass(frozen=True)
class Setup:
    experiment: Experiment
    reader: PolicyReader
    typed_ranges: Mapping[str, str]  # the text of each --vary, where it came as text

    def __post_init__(self) -> None:
        self.reader.refuse_repeated_names([*self.experiment.policies, *self.experiment.field])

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

    def one_policy(self, default: str) -> Policy:
        """Returns the policy of a study that takes one."""
        if len(self.experiment.policies) > 1:
            raise InputError(f"{self.experiment.study} takes one policy. `cardsim compare` takes several.")
        return self.policies[0] if self.experiment.policies else self.reader.read(default)

    # Seats

    def whole_table(self) -> tuple[list[Policy], Seating]:
        """Returns the entrants of a study that names a whole table, and how they are seated."""
        policies, lineup = self._entrants(self._policy_by_seat())
        return policies, self._seating(lineup)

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
        return one_lineup(lineup, self.experiment.keep_order, mixes_two=self._has_several_fields)

    @property
    def _has_several_fields(self) -> bool:
        return len(self.experiment.field) > 1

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
        rules: Sequence[Rules] | None = None,
        **options: Unpack[JobOptions],
    ) -> GamesJob:
        """Returns a job with a cell for each policy. It has one seat there, and is entrant 0.

        `field` stands in for the experiment's fields. `rules` gives each policy its own, in place of the experiment's.
        """
        if field:
            fields = [field]
            others = [0] * (players - 1)
        else:
            fields, others = self._entrants(self._field_by_seat(players - 1))
        rule_sets = rules or [self.rules] * len(policies)
        matchups = [Matchup(each, [policy, *fields]) for policy, each in zip(policies, rule_sets, strict=True)]
        lineup = [0, *(1 + entrant for entrant in others)]
        return self.job(stage, matchups, self._seating(lineup), **options)

    def field_alone(
        self, stage: str, players: int, rules: Rules | None = None, **options: Unpack[JobOptions]
    ) -> GamesJob:
        """Returns a job in which the fields have every seat."""
        fields, lineup = self._entrants(self._field_by_seat(players))
        return self.job(stage, [Matchup(rules or self.rules, fields)], self._seating(lineup), **options)

    def series_job(self, stage: str, matchup: Matchup, seating: Seating, lengths: list[int], blocks: int) -> SeriesJob:
        """Returns a job that plays so many series, and scores them at each of `lengths`."""
        from cardsim.runs.jobs.series import SeriesJob

        return self._new_job(SeriesJob, stage, [matchup], seating, lengths, {"blocks": blocks})

    def hands_job(self, stage: str) -> HandsJob:
        """Returns a job that only deals."""
        from cardsim.runs.jobs.hands import HandsJob

        anyone = self.reader.read(self.game.usual_policy)
        return self._new_job(HandsJob, stage, [Matchup(self.rules, [anyone])], all_alike(self.players), [], {})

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
            cells.append(Cell(policies.spellings, policies.identities, matchup.rules, policies.names))
            cell_policies.append(policies)
        # Stored runs of other tables lack these sums, and must still resume.
        is_mixed_table = self._has_several_fields or any(cell.names for cell in cells)
        has_shuffled_neighbours = seating.mixed and not seating.redrawn and seating.players > 2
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
            neighbours=is_mixed_table and has_shuffled_neighbours,
            pace=options.get("pace"),
        )
        return job_class(game, plan, cell_policies)
