"""What to run, as plain and validated data. Flags, files and Python calls all become an `Experiment`."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar, cast

import tomli_w

from cardsim.core.game import Game, Rules
from cardsim.runs.options import POLICIES, Flag, OwnFlag
from cardsim.runs.study import find_study
from cardsim.text.options import Value
from cardsim.text.wording import command_line, spell_value

FORMAT = "cardsim-experiment/1"

# In front of a name to vary, these say which is meant where a bot's parameter is named as a house rule.
PARAMETER_PREFIX = "policy."
RULE_PREFIX = "rule."

# Each name to vary, with its values. They are pairs, since two sweeps differ if their names come in another order.
RangePairs = tuple[tuple[str, tuple[Value, ...]], ...]

ValueT = TypeVar("ValueT")

_NO_KEYS = ("own", "typed_ranges")


@dataclass(frozen=True)
class Experiment:
    """The fields are the options that the runner or several studies read. A study's other options are in `own`.

    A new option needs a default that changes nothing, since stored experiments lack it.
    """

    study: str
    game: Game
    players: tuple[int, ...]
    rules: Rules
    seed: int
    games: int | None  # None where `precision` decides
    precision: float | None
    max_games: int | None
    policies: tuple[str, ...]
    field: tuple[str, ...]  # as they were typed
    keep_order: bool
    vary: RangePairs
    against: Rules  # the whole of the other rule set, or empty
    own: Mapping[OwnFlag[Any], object]
    # The text of each range to vary, for the note on a comma that may be a decimal one. It is not stored.
    typed_ranges: Mapping[str, str] = dataclasses.field(compare=False)

    def value_of(self, flag: OwnFlag[ValueT]) -> ValueT:
        return cast(ValueT, self.own[flag])

    @property
    def resume_key(self) -> "Experiment":
        """What decides how its games go. A run can go on from a stored one that has the same."""
        deciding = {flag: value for flag, value in self.own.items() if not flag.only_judges}
        return replace(self, games=None, precision=None, max_games=None, own=deciding)

    @property
    def changed_by_against(self) -> Rules:
        return {name: value for name, value in self.against.items() if value != self.rules[name]}

    def is_surely_within(self, other: "Experiment") -> bool:
        """Tells whether it needs no more games than another run of the study. A precision may leave that open."""
        if self.precision and other.precision:
            return other.precision <= self.precision and (other.max_games or 0) >= (self.max_games or 0)
        return self.games is not None and other.games is not None and other.games >= self.games

    def with_size_of(self, other: "Experiment") -> "Experiment":
        return replace(self, games=other.games, precision=other.precision, max_games=other.max_games)

    def as_keys(self) -> dict[str, object]:
        """Returns the keys that `read_experiment` turns into this experiment again."""
        keys: dict[str, Any] = {"format": FORMAT}
        keys |= {field.name: getattr(self, field.name) for field in fields(self) if field.name not in _NO_KEYS}
        keys |= {flag.key: value for flag, value in self.own.items()}
        keys["game"] = self.game.name
        if len(self.field) == 1:
            keys["field"] = self.field[0]
        return {key: dict(value) if _is_pairs(value) else value for key, value in keys.items() if _is_given(value)}

    def as_toml(self) -> str:
        return tomli_w.dumps(self.as_keys())

    def as_command(self) -> str:
        """Returns the command line that runs this experiment."""
        flags = find_study(self.study).flags
        has_arguments = POLICIES in flags.values()
        values = {
            "policies": () if has_arguments else self.policies,
            "vary": [(name, _spell_range(tried)) for name, tried in self.vary],
            "rules": self.game.changed_rules(self.rules).items(),
            "against": self.changed_by_against.items(),
            "players": _spell_range(self.players),
            "field": self.field,
            "games": self.games,
            "precision": self.precision,
            "max_games": self.max_games,
            "keep_order": self.keep_order,
            **{flag.key: value for flag, value in self.own.items() if value != flag.default},
            "seed": self.seed,
        }
        words = [word for key, value in values.items() if _is_given(value) for word in _spell_flag(flags[key], value)]
        return command_line(self.study, [self.game.name, *(self.policies if has_arguments else ())], words)


def names_house_rule(varied: str, rules: Rules) -> bool:
    """Tells whether a name in --vary can be one of these house rules."""
    return varied.startswith(RULE_PREFIX) or varied in rules


def _is_given(value: object) -> bool:
    return bool(value) or (value == 0 and value is not False)


def _is_pairs(value: object) -> bool:
    return isinstance(value, tuple) and isinstance(value[0], tuple)


def _spell_flag(flag: Flag, value: Any) -> list[str]:
    if value is True:
        return [flag.name]
    words = []
    for item in value if flag.is_repeated else [value]:
        words += [flag.name, "=".join(map(spell_value, item)) if isinstance(item, tuple) else str(item)]
    return words


def _spell_range(values: Sequence[Value]) -> str:
    """Returns values as users type them. Three or more whole numbers in a row become `FIRST..LAST`."""
    stretches: list[list[Value]] = []
    for value in values:
        if stretches and _is_next_whole_number(stretches[-1][-1], value):
            stretches[-1].append(value)
        else:
            stretches.append([value])
    parts = [f"{each[0]}..{each[-1]}" if len(each) > 2 else ",".join(map(spell_value, each)) for each in stretches]
    return ",".join(parts)


def _is_next_whole_number(before: Value, value: Value) -> bool:
    return type(before) is int and type(value) is int and value == before + 1
