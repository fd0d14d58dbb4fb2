"""Searches a policy's parameters one at a time, all on the same deals, and confirms the winner on fresh ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict, Unpack

from cardsim.core.findings import Row, tidy
from cardsim.core.policy import Policy
from cardsim.runs.job_result import JobResult
from cardsim.runs.plan import FRESH_STREAM
from cardsim.runs.setup import JobOptions, Setup
from cardsim.runs.store import StoredRun
from cardsim.runs.study import JobRunner
from cardsim.stats.estimate import Estimate
from cardsim.stats.rounding import divide_rounding_up
from cardsim.studies.shared.candidates import ParameterLabels, candidates_for, contest_job
from cardsim.studies.shared.differences import differences, verdict_on
from cardsim.studies.shared.players import candidates_of, identify
from cardsim.text.options import Value

MAX_PASSES = 3
_CONFIRMING_FACTOR = 4  # times the games of one step
# A value gives way only to one that leads by so many standard errors, so that noise alone seldom moves it.
_LEAD_TO_MOVE = 1.0


class _ConfirmLabels(TypedDict):
    settings: dict[str, Value]


def search(
    setup: Setup, runner: JobRunner, start: Policy, ranges: Mapping[str, Sequence[Value]], baseline: Policy
) -> None:
    """Climbs from `start`. The winner then meets `baseline`."""
    for name, values in ranges.items():
        candidates_for(start, name, values, setup.rules)  # refuses a bad value before any game is played
    runner.check_size(games_to_search(setup, ranges))
    confirm(setup, runner, climb(setup, runner, start, ranges), baseline, tried=list(ranges))


def games_to_search(setup: Setup, ranges: Mapping[str, Sequence[Value]]) -> int:
    """Returns the most games that `climb` and `confirm` take together."""
    cells_per_pass = sum(len(values) + 1 for values in ranges.values())
    return setup.games * (MAX_PASSES * cells_per_pass + 2 * _CONFIRMING_FACTOR)


def climb(setup: Setup, runner: JobRunner, start: Policy, ranges: Mapping[str, Sequence[Value]]) -> Policy:
    """Tries each parameter's values in turn, until a whole pass changes nothing. Returns the winner."""
    best = start
    settled = 0  # parameters in a row that are at their best, given the others
    for name in list(ranges) * MAX_PASSES:
        better = _improve(setup, runner, best, name, ranges[name])
        if better:
            best = better
            settled = 0
        settled += 1
        if settled == len(ranges):
            break
    return best


def confirm(setup: Setup, runner: JobRunner, best: Policy, baseline: Policy, tried: Sequence[str] = ()) -> None:
    """Plays both on fresh deals. `tried` are the parameters that were searched."""
    labels = _ConfirmLabels(settings=best.reported_settings(tried))
    play_longer(setup, runner, "confirm", [best, baseline], _CONFIRMING_FACTOR, stream=FRESH_STREAM, labels=labels)


def play_longer(
    setup: Setup, runner: JobRunner, stage: str, policies: Sequence[Policy], factor: int, **options: Unpack[JobOptions]
) -> JobResult:
    """Plays each policy against the field, for `factor` times the games of one step of a search."""
    options["blocks"] = divide_rounding_up(factor * setup.games, setup.players)
    [job] = runner.run([setup.against_field(stage, policies, setup.players, **options)])
    return job


def _improve(setup: Setup, runner: JobRunner, policy: Policy, name: str, values: Sequence[Value]) -> Policy | None:
    """Returns the policy with a clearly better value of one parameter, if there is one."""
    parameter = policy.option(name).name
    current_value = policy.settings[parameter]
    candidates = candidates_for(policy, parameter, [*values, current_value], setup.rules)
    [job] = runner.run([contest_job(setup, "search", candidates, setup.players, ParameterLabels(parameter=parameter))])

    current = next(cell for cell, candidate in enumerate(candidates) if current_value in candidate.values)
    leader = job.candidates.leader
    return candidates[leader].policies[-1] if is_clear_lead(job, leader, current) else None


def is_clear_lead(job: JobResult, leader: int, current: int) -> bool:
    """Tells whether one cell leads another by enough to take its place."""
    return job.candidates.difference(leader, current, _LEAD_TO_MOVE).low > 0


def last_trials(run: StoredRun) -> dict[str, JobResult]:
    """Returns the latest job that tried each parameter."""
    return {job.labels(ParameterLabels)["parameter"]: job for job in run.stage("search")}


@dataclass(frozen=True)
class Confirmation:
    """The winner of a search and its baseline, on the fresh deals."""

    job: JobResult
    field: str  # for tables

    @property
    def winner(self) -> str:
        return self.job.plan.cells[0].policies[0]

    @property
    def baseline(self) -> str:
        return self.job.plan.cells[1].policies[0]

    @property
    def settings(self) -> dict[str, Value]:
        return self.job.labels(_ConfirmLabels)["settings"]

    @property
    def gain(self) -> Estimate:
        return differences(self.job)[0, 1]

    @property
    def is_improvement(self) -> bool:
        return verdict_on(self.gain) == "a"

    @property
    def rows(self) -> list[Row]:
        return [
            {**candidate, "field": self.field, "games": self.job.games, "win_share": self.job.win_share(cell)}
            for cell, candidate in enumerate(identify(candidates_of(self.job)))
        ]

    def as_json(self) -> dict[str, object]:
        return {
            **tidy({**self.rows[0], "gain": self.gain}),
            "players": self.job.players,
            "settings": self.settings,
            "baseline": self.baseline,
            "improved": self.is_improvement,
        }


def confirmation_of(run: StoredRun) -> Confirmation | None:
    """Returns None while the search is still going on."""
    jobs = run.stage("confirm")
    return Confirmation(jobs[0], run.field_text) if jobs else None
