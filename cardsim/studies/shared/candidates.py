"""Contests between candidates: each plays one seat against the same field, on the same deals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypedDict, TypeVar

from cardsim.core.builtin import find_builtin
from cardsim.core.findings import Curve
from cardsim.core.game import Rules
from cardsim.core.policy import Policy
from cardsim.errors import InputError
from cardsim.runs.experiment import PARAMETER_PREFIX, RULE_PREFIX, names_house_rule
from cardsim.runs.games_job import GamesJob
from cardsim.runs.job_result import JobResult
from cardsim.runs.setup import Setup
from cardsim.text.options import Option, Value
from cardsim.text.parsing import fold, possible_decimal, read_range
from cardsim.text.wording import listed, note, spell_value

Kind = Literal["parameter", "house rule"]
WayT = TypeVar("WayT")

_MOST_VALUES_IN_A_NOTE = 12


class Candidate(TypedDict):
    """Some values asked for that play alike, as a job's labels store them. The first is played for all."""

    label: str
    values: list[Value]
    policies: list[str]  # the spelling with each value


def group_alike(ways: Sequence[WayT], values: Sequence[Value], policies: Sequence[str]) -> dict[WayT, Candidate]:
    """Returns a candidate for each way of playing. Each value has its way, and its policy's spelling."""
    candidates: dict[WayT, Candidate] = {}
    for way, value, policy in zip(ways, values, policies, strict=True):
        candidate = candidates.setdefault(way, Candidate(label="", values=[], policies=[]))
        candidate["values"].append(value)
        candidate["policies"].append(policy)
        candidate["label"] = label_values(candidate["values"])
    return candidates


def label_values(values: list[Value]) -> str:
    """Returns values that play alike in short, such as "22–24" or "0.5/0.6"."""
    whole = [value for value in values if type(value) is int]
    are_in_a_row = len(whole) > 1 and values == whole == list(range(whole[0], whole[-1] + 1))
    return f"{whole[0]}–{whole[-1]}" if are_in_a_row else "/".join(map(spell_value, values))


class Sweep(NamedTuple):
    parameter: str
    rules: Rules
    candidates: list[Candidate]
    policies: list[Policy]  # one for each candidate

    @classmethod
    def of(cls, parameter: str, values: Sequence[Value], policies: Sequence[Policy], rules: Rules) -> "Sweep":
        """There is a policy for each value. Players with different names stay apart."""
        ways = [(policy.name, policy.identity(rules)) for policy in policies]
        candidates = group_alike(ways, values, [policy.spelling for policy in policies])
        return cls(parameter, rules, list(candidates.values()), [policies[ways.index(way)] for way in candidates])

    def job(
        self, setup: Setup, stage: str, players: int, labels: Mapping[str, object] = {}, field: Policy | None = None
    ) -> GamesJob:
        """Returns a job with a cell for each candidate, which `Contest.of` reads. `labels` are stored with it too."""
        labels = {**labels, "parameter": self.parameter, "candidates": self.candidates}
        rule_sets = [self.rules] * len(self.policies)
        return setup.against_field(stage, self.policies, players, field=field, rules=rule_sets, labels=labels)


def sweep_over(policy: Policy, parameter: str, typed_values: Sequence[object], rules: Rules) -> Sweep:
    """Returns the candidates that a policy gives with these values of one parameter."""
    values = list(dict.fromkeys(map(policy.option(parameter).read, typed_values)))
    return Sweep.of(parameter, values, [policy.with_settings({parameter: value}) for value in values], rules)


def usual_sweep(setup: Setup, policy: Policy, rules: Rules) -> Sweep:
    """Returns the game's usual sweep, for a policy of its usual family."""
    _, parameter, values = setup.game.usual_sweep
    return sweep_over(policy, parameter, read_range(values, parameter), rules)


def requested_sweep(setup: Setup) -> Sweep:
    """Returns the sweep that the experiment asks for, or else the game's usual one."""
    usual_policy = setup.game.usual_sweep.policy
    policy = setup.one_policy(default=usual_policy)
    vary = setup.experiment.vary
    if len(vary) > 1:
        raise InputError(f"{setup.experiment.study} varies one thing at a time. `cardsim sweep` varies two.")
    if vary:
        [(name, _)] = vary
        _, values = read_varied(setup, policy, name, "parameter")
        return sweep_over(policy, name.removeprefix(PARAMETER_PREFIX), values, setup.rules)
    if not setup.game.usual_sweep.parameter or policy.family is not setup.reader.read(usual_policy).family:
        names = ", ".join(option.name for option in policy.family.options) or "none"
        raise InputError(f"Say what to vary, as in --vary NAME=20..30. The parameters of {policy.head}: {names}.")
    return usual_sweep(setup, policy, setup.rules)


@dataclass(frozen=True)
class Contest:
    """What some values of one parameter have won."""

    job: JobResult
    parameter: str
    candidates: Mapping[int, Candidate]  # by their cells in the job

    @classmethod
    def of(cls, job: JobResult) -> "Contest":
        labels = job.plan.labels
        return cls(job, labels["parameter"], dict(enumerate(labels["candidates"])))

    @property
    def option(self) -> Option:
        return parameter_in(self.job, self.parameter)

    @property
    def terms(self) -> dict[str, str]:
        """What the parameter means, and each label that stands for several values."""
        terms = terms_of(self.option)
        for candidate in self.candidates.values():
            if len(candidate["values"]) > 1:
                values = listed([spell_value(value) for value in candidate["values"]])
                terms[candidate["label"]] = f"{values} play exactly alike, so they count as one choice."
        return terms

    @property
    def labels(self) -> list[str]:
        return [candidate["label"] for candidate in self.candidates.values()]

    @property
    def could_be_best(self) -> str:
        """The contenders in words."""
        return listed([candidate["label"] for candidate in self.contenders], "or")

    @property
    def leader(self) -> int:
        """The cell that won most."""
        return leader_among(self.job, self.candidates)

    @cached_property
    def contenders(self) -> list[Candidate]:
        """The candidates that could be best."""
        cells = list(self.candidates)
        return [self.candidates[cells[place]] for place in self.job.candidates.among(cells).could_be_best()]

    def curve(self, label: str = "") -> Curve:
        """Returns the win share of every value, with those that could be best marked. Numbers come in their order."""
        shares = {value: self.job.win_share(cell) for cell, each in self.candidates.items() for value in each["values"]}
        marked = values_of(self.contenders)
        numbers = sorted(numbers_among(shares))
        if len(numbers) == len(shares):
            return Curve(label, numbers, [shares[number] for number in numbers], marked=marked)
        return Curve(
            label, list(map(spell_value, shares)), list(shares.values()), marked=list(map(spell_value, marked))
        )


def parameter_in(job: JobResult, name: str) -> Option:
    """Returns a parameter of a job's candidates. Of a bot's, a stored run knows only the name."""
    policy = find_builtin(job.game, job.entrants[0].policy)
    options = policy.family.options if policy else ()
    return next((option for option in options if option.name == name), Option(name, "", meaning=""))


def terms_of(option: Option) -> dict[str, str]:
    return {option.heading: option.meaning} if option.meaning else {}


def leader_among(job: JobResult, cells: Iterable[int]) -> int:
    return max(cells, key=lambda cell: job.candidates.means[cell])


def describe_briefly(candidates: Sequence[Candidate]) -> str:
    """Names candidates for a headline. More than two numbers are told as the stretch that holds them all."""
    values = values_of(candidates)
    numbers = numbers_among(values)
    if len(candidates) > 2 and len(numbers) == len(values):
        return f"somewhere from {min(numbers)} to {max(numbers)}"
    return listed([candidate["label"] for candidate in candidates], "or")


def values_of(candidates: Iterable[Candidate]) -> list[Value]:
    return [value for candidate in candidates for value in candidate["values"]]


def numbers_among(values: Iterable[Value]) -> list[float]:
    return [value for value in values if not isinstance(value, bool | str)]


# What each --vary names. A note tells the user wherever it could have been read in another way.


def names_parameter(policy: Policy, name: str) -> bool:
    """Tells whether a name in --vary can be one of a policy's parameters."""
    return name.startswith(PARAMETER_PREFIX) or name in [fold(option.name) for option in policy.family.options]


def read_varied(setup: Setup, policy: Policy, name: str, kind: Kind) -> tuple[Option, list[Value]]:
    """Returns the parameter of the policy or the house rule that a --vary names, and the values to try."""
    option = _find_option(setup, policy, name, kind)
    given_values = dict(setup.experiment.vary)[name]
    _note_other_meaning(setup, policy, name, kind)
    _note_decimal_comma(setup, name, option, given_values)
    settings = setup.game.changed_rules(setup.rules) if kind == "house rule" else policy.given
    if option.name in settings and setup.experiment.study != "tune":  # which starts from the given value
        note(f"Note: {option.name} is varied, so {option.name}={spell_value(settings[option.name])} is not used.")
    return option, list(dict.fromkeys(map(option.read, given_values)))


def _find_option(setup: Setup, policy: Policy, name: str, kind: Kind) -> Option:
    if kind == "house rule":
        if name.startswith(PARAMETER_PREFIX):
            raise InputError(f"variants varies a house rule, and {name} is a parameter. `cardsim sweep` varies that.")
        return setup.game.house_rule(name.removeprefix(RULE_PREFIX))
    if name.startswith(RULE_PREFIX):
        study = setup.experiment.study
        raise InputError(f"{study} varies a parameter, and {name} is a house rule. `cardsim variants` varies that.")
    return policy.option(name.removeprefix(PARAMETER_PREFIX))


def _note_other_meaning(setup: Setup, policy: Policy, name: str, kind: Kind) -> None:
    if not (names_house_rule(name, setup.rules) and names_parameter(policy, name)):
        return
    if kind == "house rule":
        other = f"To vary the parameter, write `cardsim sweep` with --vary {PARAMETER_PREFIX}{name}=..."
    else:
        other = f"To vary the house rule, write `cardsim sweep` with --vary {RULE_PREFIX}{name}=..."
    note(f"Note: {name} is both a house rule and a parameter of {policy.head}. It is taken as the {kind}. {other}")


def _note_decimal_comma(setup: Setup, name: str, option: Option, values: tuple[Value, ...]) -> None:
    typed = setup.experiment.typed_ranges.get(name, "")
    decimal = possible_decimal(typed)
    if decimal and option.takes_decimals:
        as_read = listed(values) if len(values) <= _MOST_VALUES_IN_A_NOTE else f"{len(values)} values"
        note(
            f"Note: {name}={typed} is read as a list: {as_read}. "
            f"A decimal is written with a point, as in {name}={decimal}."
        )
