"""What a study is handed: its experiment with the policies read, and a way to run jobs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cardsim.bots.reader import PolicyReader
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Policy
from cardsim.core.registry import find_game
from cardsim.errors import InputError
from cardsim.runs.experiment import Experiment
from cardsim.runs.job import Job, Table
from cardsim.runs.plan import Seating, one_against_field, one_table
from cardsim.text.parsing import read_range
from cardsim.text.wording import spell_value


@dataclass(frozen=True)
class Candidate:
    """The policies asked for that play alike. The first of them is played for all."""

    policies: list[Policy]
    values: list[Any]

    @property
    def label(self) -> str:
        values = self.values
        in_a_row = all(type(value) is int for value in values) and values == list(range(values[0], values[-1] + 1))
        return f"{values[0]}–{values[-1]}" if in_a_row and len(values) > 1 else "/".join(map(spell_value, values))

    def stored(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "values": self.values,
            "policies": [policy.spelling for policy in self.policies],
        }


def distinct(policies: Sequence[Policy], values: Sequence[Any], rules: Rules) -> list[Candidate]:
    groups: dict[str, Candidate] = {}
    for policy, value in zip(policies, values, strict=True):
        group = groups.setdefault(policy.identity(rules), Candidate([], []))
        group.policies.append(policy)
        group.values.append(value)
    return list(groups.values())


def varied(policy: Policy, name: str, values: Sequence[Any], rules: Rules) -> list[Candidate]:
    read = list(dict.fromkeys(map(policy.option(name).read, values)))
    return distinct([policy.with_settings({name: value}) for value in read], read, rules)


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
        return self.experiment.players[0]

    @property
    def games(self) -> int:
        return self.experiment.games or 0

    @property
    def policies(self) -> list[Policy]:
        return [self.reader.read(policy) for policy in self.experiment.policies]

    @property
    def field(self) -> Policy:
        return self.reader.read(self.experiment.field or self.game.usual_policy)

    def one_policy(self, usual: str) -> Policy:
        if len(self.experiment.policies) > 1:
            raise InputError(f"{self.experiment.study} takes one policy. `cardsim compare` takes several.")
        return self.policies[0] if self.experiment.policies else self.reader.read(usual)

    def usual_sweep(self) -> tuple[Policy, str, list[Any]]:
        _, name, values = self.game.usual_sweep
        policy = self.reader.read(self.game.usual_sweep.policy)
        return policy, name, read_range(values, name)

    def swept(self) -> tuple[str, list[Candidate]]:
        """The parameter that the experiment varies, or else the game's usual one, and its candidates."""
        usual, name, values = self.usual_sweep()
        policy = self.one_policy(usual.spelling)
        if len(self.experiment.vary) > 1:
            raise InputError(f"{self.experiment.study} varies one thing at a time. `cardsim tune` searches several.")
        if self.experiment.vary:
            name, values = self.experiment.vary[0][0], list(self.experiment.vary[0][1])
        elif policy.family is not usual.family:
            names = ", ".join(option.name for option in policy.family.options) or "none"
            raise InputError(f"Say what to vary, as in --vary NAME=20..30. The parameters of {policy.head}: {names}.")
        return name, varied(policy, name, values, self.rules)

    def table(self) -> tuple[list[Policy], list[int]]:
        """The distinct policies at the experiment's one table, and which of them has each seat."""
        named, players = self.experiment.policies, self.players
        if self.experiment.field and len(named) < players:
            seats = [*named, *[self.experiment.field] * (players - len(named))]
        elif len(named) <= 1:
            seats = [named[0] if named else self.game.usual_policy] * players
        elif len(named) == players and not self.experiment.field:
            seats = list(named)
        else:
            raise InputError(
                f"{len(named)} policies{' and a field' * bool(self.experiment.field)} do not seat {players} players. "
                "Give one policy, or one for each player, or fewer and a --field for the other seats."
            )
        spellings = list(dict.fromkeys(seats))
        return [self.reader.read(spelling) for spelling in spellings], [spellings.index(seat) for seat in seats]

    def job(self, stage: str, tables: Sequence[Table], seating: Seating, **details: Any) -> Job:
        for rules, _ in tables:
            self.game.check_playable(rules, seating.players)
        details = {"seed": self.experiment.seed, "stop": seating.blocks_for(self.games)} | details
        return Job.of(self.game, stage, tables, seating, **details)

    def against(
        self,
        stage: str,
        policies: Sequence[Policy],
        players: int,
        field: Policy | None = None,
        rules: Rules | None = None,
        **details: Any,
    ) -> Job:
        """Each policy in one seat against the field, all on the same deals."""
        tables = [(rules or self.rules, [policy, field or self.field]) for policy in policies]
        return self.job(stage, tables, one_against_field(players), **details)

    def contest(
        self,
        stage: str,
        candidates: Sequence[Candidate],
        players: int,
        labels: dict[str, Any],
        **details: Any,
    ) -> Job:
        labels = labels | {"candidates": [candidate.stored() for candidate in candidates]}
        return self.against(stage, [each.policies[0] for each in candidates], players, labels=labels, **details)

    def field_alone(self, stage: str, players: int, rules: Rules | None = None, **details: Any) -> Job:
        return self.job(stage, [(rules or self.rules, [self.field])], one_table([0] * players), **details)
