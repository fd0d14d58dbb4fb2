"""The search over a policy's parameters, behind `tune`, `chart` and `chart --page`.

The stage "search" tries one parameter at a time, all on the same deals. "confirm" then plays the winner on fresh ones.

A page also has *habits*: parameters that are off by default, and of which a person can keep only a few in mind. "pick"
adds habits one at a time, and "check" drops those that earn nothing. What a habit earns depends on the other
parameters. So once they are tuned, the search looks again for a better habit.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Unpack

from cardsim.core.findings import Row, tidy
from cardsim.core.policy import Policy
from cardsim.runs.job_result import JobResult
from cardsim.runs.plan import FRESH_STREAM
from cardsim.runs.runner import Runner
from cardsim.runs.setup import PlanOptions, Setup
from cardsim.runs.store import StoredRun
from cardsim.stats.estimate import Estimate
from cardsim.studies.shared.candidates import Contest, contest_job, sweep_over
from cardsim.studies.shared.phrasing import differences, verdict_on
from cardsim.studies.shared.sections import candidates_of, identify
from cardsim.text.options import Value

MOST_HABITS = 4
_MOST_PASSES = 3  # over all parameters, in one round
_MOST_ROUNDS = 3  # each with other habits
# A value gives way only to one that leads by so many standard errors, so that noise alone seldom moves it.
_LEAD_TO_MOVE = 1.0
# These stages play so many times the experiment's games. A habit may be worth only half a point.
_FACTORS = {"pick": 2, "check": 8, "confirm": 4}

# The values to try, by parameter.
Ranges = Mapping[str, Sequence[Value]]


@dataclass(frozen=True)
class Search:
    setup: Setup
    runner: Runner
    ranges: Ranges
    habits: Ranges = field(default_factory=dict)  # each with its values when it is on

    def run(self, start: Policy, baseline: Policy) -> None:
        """Climbs from `start`. The winner then meets `baseline`."""
        for name, values in self.ranges.items():
            sweep_over(start, name, values, self.setup.rules)  # refuses a bad value before any game is played
        self.runner.check_size(self.setup.games * self._most_cells())

        draft = self._add_habits(start)
        tried_sets: list[set[str]] = []
        while set(self._habits_of(draft)) not in tried_sets:
            tried_sets.append(set(self._habits_of(draft)))
            best, kept = self._drop_idle_habits(self._climb(draft))
            if len(tried_sets) == _MOST_ROUNDS:
                break
            draft = self._with_better_habit(best, kept)
        self._play("confirm", [best, baseline], stream=FRESH_STREAM, labels={"settings": best.settings})

    def _most_cells(self) -> int:
        """Returns the most that the search may play, in times the experiment's games."""
        cells = _MOST_PASSES * sum(len(values) + 1 for values in (*self.ranges.values(), *self.habits.values()))
        if self.habits:
            picking = _FACTORS["pick"] * (1 + sum(map(len, self.habits.values())))
            checking = _FACTORS["check"] * (1 + MOST_HABITS)
            cells = _MOST_ROUNDS * (cells + MOST_HABITS * (picking + checking))
        return cells + 2 * _FACTORS["confirm"]

    def _play(self, stage: str, policies: Sequence[Policy], **options: Unpack[PlanOptions]) -> JobResult:
        games = _FACTORS[stage] * self.setup.games
        [job] = self.runner.run([self.setup.against_field(stage, policies, self.setup.players, games=games, **options)])
        return job

    # Parameters

    def _climb(self, best: Policy) -> Policy:
        """Tries each parameter's values in turn, until a whole pass changes nothing. Returns the winner."""
        ranges = {habit: self.habits[habit] for habit in self._habits_of(best) if len(self.habits[habit]) > 1}
        ranges |= self.ranges
        settled = 0  # parameters in a row that are at their best, given the others
        for name in list(ranges) * _MOST_PASSES:
            if better := self._with_better_value(best, best.option(name).name, ranges[name]):
                best = better
                settled = 0
            settled += 1
            if settled == len(ranges):
                break
        return best

    def _with_better_value(self, policy: Policy, parameter: str, values: Sequence[Value]) -> Policy | None:
        current_value = policy.settings[parameter]
        sweep = sweep_over(policy, parameter, [*values, current_value], self.setup.rules)
        [job] = self.runner.run([contest_job(self.setup, "search", sweep, self.setup.players)])
        current = next(cell for cell, candidate in enumerate(sweep.candidates) if current_value in candidate.values)
        return sweep.candidates[job.candidates.leader].policies[-1] if _is_clearly_beaten(job, current) else None

    # Habits

    def _habits_of(self, policy: Policy) -> list[str]:
        return [name for name in policy.given if name in self.habits]

    def _add_habits(self, policy: Policy) -> Policy:
        """Adds the habit that earns most, again and again, until there is no room or none earns anything."""
        while len(self._habits_of(policy)) < min(MOST_HABITS, len(self.habits)):
            unused = [name for name in self.habits if name not in policy.given]
            policies = [policy, *(policy.with_settings({name: on}) for name in unused for on in self.habits[name])]
            job = self._play("pick", policies)
            if not _is_clearly_beaten(job, 0):
                break
            policy = policies[job.candidates.leader]
        return policy

    def _with_better_habit(self, policy: Policy, kept: list[str]) -> Policy:
        """Returns the policy with new habits in its free places or in place of its weakest, if any earns something."""
        filled = self._add_habits(policy.without(kept[-1]) if len(kept) == MOST_HABITS else policy)
        has_new_habit = any(habit not in kept for habit in self._habits_of(filled))
        return filled if has_new_habit else policy

    def _drop_idle_habits(self, policy: Policy) -> tuple[Policy, list[str]]:
        """Measures each habit on other deals, and drops the weakest until each that is left clearly earns something.

        Returns the policy and its habits, with the weakest last.
        """
        habits = self._habits_of(policy)
        while habits:
            policies = [policy, *map(policy.without, habits)]
            worths = habit_worths(self._play("check", policies, stream="habits", labels={"habits": habits}))
            habits = sorted(habits, key=lambda habit: -worths[habit].low)
            if worths[habits[-1]].low > 0:
                break
            *habits, weakest = habits
            policy = policy.without(weakest)
        return policy, habits


def _is_clearly_beaten(job: JobResult, cell: int) -> bool:
    return job.candidates.difference(job.candidates.leader, cell, _LEAD_TO_MOVE).low > 0


# Reading a stored search


def habit_worths(check: JobResult) -> dict[str, Estimate]:
    """Returns the points that the policy loses without each habit. Each cell after the first lacks one of them."""
    habits = check.plan.labels["habits"]
    return {habit: check.candidates.difference(0, cell) for cell, habit in enumerate(habits, 1)}


def last_trials(run: StoredRun) -> dict[str, Contest]:
    """Returns the latest contest of each parameter."""
    return {contest.parameter: contest for contest in map(Contest.of, run.stage("search"))}


class Confirmation:
    """The winner of a search and its baseline, on the fresh deals."""

    def __init__(self, job: JobResult, field: str) -> None:
        self.job = job
        self.winner, self.baseline = (player.policy for player in candidates_of(job))
        self.settings: dict[str, Value] = job.plan.labels["settings"]
        self.gain = differences(job)[0, 1]
        self.rows: list[Row] = [
            {**candidate, "field": field, "games": job.games, "win_share": job.win_share(cell)}
            for cell, candidate in enumerate(identify(candidates_of(job)))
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
