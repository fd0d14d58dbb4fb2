"""Contests between candidates: each plays one seat against the same field, on the same deals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from cardsim.core.findings import Curve
from cardsim.core.game import MAIN_STREAM, Rules
from cardsim.core.policy import Policy
from cardsim.errors import InputError
from cardsim.runs.experiment import PARAMETER_PREFIX
from cardsim.runs.job_result import JobResult
from cardsim.runs.setup import Setup
from cardsim.stats.estimate import Estimate
from cardsim.studies.shared.varied import read_varied
from cardsim.text.options import Value
from cardsim.text.parsing import read_range
from cardsim.text.wording import listed, spell_value

if TYPE_CHECKING:
    from cardsim.runs.jobs.games import GamesJob


class StoredCandidate(TypedDict):
    label: str
    values: list[Value]
    policies: list[str]


class ParameterLabels(TypedDict):
    parameter: str


class _CandidateLabels(TypedDict):
    candidates: list[StoredCandidate]  # one per cell


# Playing


@dataclass(frozen=True)
class Candidate:
    """The values asked for that play alike, each with its policy. The first is played for all."""

    policies: list[Policy] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)

    def to_stored(self) -> StoredCandidate:
        spellings = [each.spelling for each in self.policies]
        return {"label": label_values(self.values), "values": self.values, "policies": spellings}


def label_values(values: list[Value]) -> str:
    """Returns values that play alike in short, such as "22–24" or "0.5/0.6"."""
    whole = [value for value in values if type(value) is int]
    are_in_a_row = len(whole) > 1 and values == whole == list(range(whole[0], whole[-1] + 1))
    return f"{whole[0]}–{whole[-1]}" if are_in_a_row else "/".join(map(spell_value, values))


class Sweep(NamedTuple):
    parameter: str
    candidates: list[Candidate]


def group_alike(policies: Sequence[Policy], values: Sequence[Value], rules: Rules) -> list[Candidate]:
    """Returns a candidate for each way of playing among the policies. Each policy is known by its value.

    Players with different names stay apart.
    """
    by_identity: dict[tuple[str, str], Candidate] = {}
    for policy, value in zip(policies, values, strict=True):
        candidate = by_identity.setdefault((policy.name, policy.identity(rules)), Candidate())
        candidate.policies.append(policy)
        candidate.values.append(value)
    return list(by_identity.values())


def candidates_for(policy: Policy, parameter: str, typed_values: Sequence[object], rules: Rules) -> list[Candidate]:
    """Returns the candidates that a policy gives with these values of one parameter."""
    values = list(dict.fromkeys(map(policy.option(parameter).read, typed_values)))
    return group_alike([policy.with_settings({parameter: value}) for value in values], values, rules)


def usual_sweep(setup: Setup, policy: Policy, rules: Rules) -> Sweep:
    """Returns the game's usual sweep, for a policy of its usual family."""
    _, parameter, values = setup.game.usual_sweep
    return Sweep(parameter, candidates_for(policy, parameter, read_range(values, parameter), rules))


def requested_sweep(setup: Setup) -> Sweep:
    """Returns the sweep that the experiment asks for, or else the game's usual one."""
    usual_policy = setup.game.usual_sweep.policy
    policy = setup.one_policy(default=usual_policy)
    vary = setup.experiment.vary
    if len(vary) > 1:
        raise InputError(f"{setup.experiment.study} varies one thing at a time. `cardsim sweep` varies two.")
    if vary:
        [(name, _)] = vary
        parameter = name.removeprefix(PARAMETER_PREFIX)
        values = read_varied(setup, policy, name, "parameter").values
        return Sweep(parameter, candidates_for(policy, parameter, values, setup.rules))
    if policy.family is not setup.reader.read(usual_policy).family:
        names = ", ".join(option.name for option in policy.family.options) or "none"
        raise InputError(f"Say what to vary, as in --vary NAME=20..30. The parameters of {policy.head}: {names}.")
    return usual_sweep(setup, policy, setup.rules)


def contest_job(
    setup: Setup,
    stage: str,
    candidates: Sequence[Candidate],
    players: int,
    labels: Mapping[str, object],
    *,
    field: Policy | None = None,
    rules: Rules | None = None,
    stream: str = MAIN_STREAM,
) -> GamesJob:
    """Returns a job with a cell for each candidate. The functions below read it."""
    stored = _CandidateLabels(candidates=[candidate.to_stored() for candidate in candidates])
    policies = [candidate.policies[0] for candidate in candidates]
    rule_sets = [rules or setup.rules] * len(policies)
    return setup.against_field(stage, policies, players, field, rule_sets, stream=stream, labels={**labels, **stored})


# Reading


def stored_candidates(job: JobResult) -> list[StoredCandidate]:
    return job.labels(_CandidateLabels)["candidates"]


def candidate_labels(job: JobResult) -> list[str]:
    return [candidate["label"] for candidate in stored_candidates(job)]


def contenders(job: JobResult) -> list[StoredCandidate]:
    """Returns the candidates that could be best."""
    return [stored_candidates(job)[cell] for cell in job.candidates.could_be_best()]


def describe_all(candidates: Sequence[StoredCandidate]) -> str:
    return listed([candidate["label"] for candidate in candidates], "or")


def describe_briefly(candidates: Sequence[StoredCandidate]) -> str:
    """Names candidates for a headline. More than two numbers are told as the stretch that holds them all."""
    values = [value for candidate in candidates for value in candidate["values"]]
    numbers = _numbers_among(values)
    if len(candidates) > 2 and len(numbers) == len(values):
        return f"somewhere from {min(numbers)} to {max(numbers)}"
    return describe_all(candidates)


def win_share_curve(job: JobResult, label: str = "") -> Curve:
    """Returns the win share of every value, with those that could be best marked."""
    candidates = stored_candidates(job)
    shares = {value: job.win_share(cell) for cell, candidate in enumerate(candidates) for value in candidate["values"]}
    return curve_by_value(label, shares, marked=[value for each in contenders(job) for value in each["values"]])


def curve_by_value(label: str, shares: Mapping[Value, Estimate], marked: Sequence[Value]) -> Curve:
    """Returns a curve over numbers in their order, or else over the values as text."""
    numbers = _numbers_among(list(shares))
    if len(numbers) == len(shares):
        return Curve(label, sorted(numbers), [shares[number] for number in sorted(numbers)], marked=marked)
    names = [spell_value(value) for value in shares]
    return Curve(label, names, list(shares.values()), marked=[spell_value(value) for value in marked])


def _numbers_among(values: Sequence[Value]) -> list[float]:
    return [value for value in values if not isinstance(value, bool | str)]
