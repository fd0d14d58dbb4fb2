"""The search over a policy's parameters, behind `tune`, `chart` and `chart --page`.

The stage "search" tries one parameter at a time, all on the same deals. "confirm" then plays the winner on fresh ones.

A page also has *habits*, which are switches among its parameters. "check" measures what each that stays on is worth.
One that clearly does harm there is turned off after all.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Unpack

from cardsim.core.findings import Row, tidy
from cardsim.core.policy import Policy
from cardsim.runs.job_result import JobResult
from cardsim.runs.plan import FRESH_STREAM
from cardsim.runs.runner import Runner
from cardsim.runs.setup import PlanOptions, Setup
from cardsim.runs.store import StoredRun
from cardsim.stats.estimate import Estimate
from cardsim.studies.shared.candidates import Contest, sweep_over
from cardsim.studies.shared.phrasing import verdict_on
from cardsim.studies.shared.sections import identify
from cardsim.text.options import Value

_MOST_PASSES = 3  # over all parameters
# These stages play so many times the experiment's games. A habit may be worth only half a point.
_FACTORS = {"check": 8, "confirm": 4}

# The values to try, by parameter.
Ranges = Mapping[str, Sequence[Value]]


@dataclass(frozen=True)
class Search:
    setup: Setup
    runner: Runner
    ranges: Ranges
    habits: Sequence[str] = ()
    # A value gives way only to one that leads by so many standard errors, so that noise alone seldom moves it.
    lead_to_move: float = 1.0

    def run(self, start: Policy, baseline: Policy) -> None:
        """Climbs from `start`. The winner then meets `baseline`."""
        for name, values in self.ranges.items():
            sweep_over(start, name, values, self.setup.rules)  # refuses a bad value before any game is played
        self.runner.check_size(self.setup.games * self._most_cells())

        best = self._climb(start)
        if habits := [habit for habit in self.habits if best.settings[habit]]:
            each_off = [best.with_settings({habit: False}) for habit in habits]
            check = self._play("check", [best, *each_off], stream="habits", labels={"habits": habits})
            best = best.with_settings({habit: False for habit, worth in _worths_in(check).items() if worth.high < 0})
        self._play("confirm", [best, baseline], stream=FRESH_STREAM, labels={"settings": best.settings})

    def _most_cells(self) -> int:
        """Returns the most that the search may play, in times the experiment's games."""
        climbing = _MOST_PASSES * sum(len(values) + 1 for values in self.ranges.values())
        checking = _FACTORS["check"] * (1 + len(self.habits)) if self.habits else 0
        return climbing + checking + 2 * _FACTORS["confirm"]

    def _play(self, stage: str, policies: Sequence[Policy], **options: Unpack[PlanOptions]) -> JobResult:
        games = _FACTORS[stage] * self.setup.games
        [job] = self.runner.run([self.setup.against_field(stage, policies, self.setup.players, games=games, **options)])
        return job

    def _climb(self, best: Policy) -> Policy:
        """Tries each parameter's values in turn, until a whole pass changes nothing. Returns the winner."""
        settled = 0  # parameters in a row that are at their best, given the others
        for name in list(self.ranges) * _MOST_PASSES:
            if better := self._with_better_value(best, best.option(name).name, self.ranges[name]):
                best = better
                settled = 0
            settled += 1
            if settled == len(self.ranges):
                break
        return best

    def _with_better_value(self, policy: Policy, parameter: str, values: Sequence[Value]) -> Policy | None:
        current_value = policy.settings[parameter]
        sweep = sweep_over(policy, parameter, [*values, current_value], self.setup.rules)
        [job] = self.runner.run([sweep.job(self.setup, "search", self.setup.players)])
        current = next(cell for cell, candidate in enumerate(sweep.candidates) if current_value in candidate["values"])
        leader = job.candidates.leader
        is_beaten = job.candidates.difference(leader, current, self.lead_to_move).low > 0
        return policy.with_settings({parameter: sweep.candidates[leader]["values"][-1]}) if is_beaten else None


# Reading a stored search


def habit_worths(run: StoredRun) -> dict[str, Estimate]:
    """Returns the points that the winner loses without each habit."""
    checks = run.stage("check")
    return _worths_in(checks[-1]) if checks else {}


def _worths_in(check: JobResult) -> dict[str, Estimate]:
    """Each cell but the first lacks one habit."""
    return {habit: check.candidates.difference(0, cell) for cell, habit in enumerate(check.plan.labels["habits"], 1)}


def last_trials(run: StoredRun) -> dict[str, Contest]:
    """Returns the latest contest of each parameter."""
    return {contest.parameter: contest for contest in map(Contest.of, run.stage("search"))}


class Confirmation:
    """The winner of a search and its baseline, on the fresh deals."""

    def __init__(self, job: JobResult, field: str) -> None:
        self.job = job
        self.winner, self.baseline = (player.policy for player in job.candidate_players)
        self.settings: dict[str, Value] = job.plan.labels["settings"]
        self.gain = job.differences()[0, 1]
        self.rows: list[Row] = [
            {**candidate, "field": field, "games": job.games, "win_share": job.win_share(cell)}
            for cell, candidate in enumerate(identify(job.candidate_players))
        ]

    def as_json(self) -> dict[str, object]:
        return {
            **tidy({**self.rows[0], "gain": self.gain}),
            "players": self.job.players,
            "settings": self.settings,
            "baseline": self.baseline,
            "improved": verdict_on(self.gain) == "a",
        }


def confirmation_of(run: StoredRun) -> Confirmation | None:
    """Returns None while the search is still going on."""
    jobs = run.stage("confirm")
    return Confirmation(jobs[0], run.field_text) if jobs else None
