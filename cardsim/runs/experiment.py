"""What to run, as plain and validated data. Flags, files and Python calls all become an `Experiment`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace

import tomli_w

from cardsim.core.game import Rules, find_game
from cardsim.runs.study import find_study
from cardsim.text.commands import command_line
from cardsim.text.options import Value
from cardsim.text.wording import spell_value

FORMAT = "cardsim-experiment/1"

# In front of a name to vary, these say which is meant where a bot's parameter is named as a house rule.
PARAMETER_PREFIX = "policy."
RULE_PREFIX = "rule."

# Mappings are held as pairs, so that an experiment can be hashed.
RulePairs = tuple[tuple[str, Value], ...]
RangePairs = tuple[tuple[str, tuple[Value, ...]], ...]

_MAPPINGS = ("rules", "vary", "against", "limits")
_SIZES = ("games", "precision", "max_games")
# These change how the games are judged, and not how they go. With other seconds, the jobs that sum them play again.
_JUDGING = ("rank_by", "limits", "seconds_per_turn", "seconds_per_deal")
# Any other field is one flag with one value, or a switch.
_SPELLED_APART = ("study", "game", "policies", "field", "players", "seed", *_MAPPINGS)


@dataclass(frozen=True)
class Experiment:
    """A new field needs a default that changes nothing, since stored experiments lack it."""

    study: str
    game: str
    players: tuple[int, ...]
    rules: RulePairs
    seed: int
    games: int | None  # None where `precision` decides

    # A study takes those of the rest that it lists in its `keys`.
    policies: tuple[str, ...] = ()
    field: tuple[str, ...] = ()  # one or more, as they were typed
    vary: RangePairs = ()
    against: RulePairs = ()
    precision: float | None = None
    max_games: int | None = None
    length: int | None = None
    keep_order: bool = False
    swaps: str | None = None
    page: bool = False
    rank_by: str | None = None
    limits: tuple[tuple[str, str], ...] = ()  # each figure with its bounds, as in 10..20
    seconds_per_turn: float | None = None
    seconds_per_deal: float | None = None

    @property
    def resume_key(self) -> dict[str, object]:
        """The keys that decide how its games go. A run can go on from a stored one that has the same."""
        return asdict(self) | dict.fromkeys([*_SIZES, *_JUDGING])

    def is_surely_within(self, other: "Experiment") -> bool:
        """Tells whether it needs no more games than another run of the study. A precision may leave that open."""
        if self.precision and other.precision:
            return other.precision <= self.precision and (other.max_games or 0) >= (self.max_games or 0)
        return self.games is not None and other.games is not None and other.games >= self.games

    def with_size_of(self, other: "Experiment") -> "Experiment":
        return replace(self, games=other.games, precision=other.precision, max_games=other.max_games)

    def as_keys(self) -> dict[str, object]:
        """Returns the keys that `read_experiment` turns into this experiment again."""
        keys = {"format": FORMAT, **asdict(self)}
        for name in _MAPPINGS:
            keys[name] = dict(getattr(self, name))
        keys |= self.rule_sets_to_store()
        if len(self.field) == 1:
            keys["field"] = self.field[0]
        return {name: value for name, value in keys.items() if value or _is_zero(value)}

    def rule_sets_to_store(self) -> dict[str, Rules]:
        """Returns `rules` and `against` as files hold them."""
        game = find_game(self.game)
        rules = game.rules_to_store(dict(self.rules))
        # `against` is read as changes to `rules`, so it must also name what only `rules` has changed.
        against = {name: value for name, value in self.against if name in rules}
        if self.against:
            against |= game.rules_to_store(dict(self.against))
        return {"rules": rules, "against": against}

    def as_toml(self) -> str:
        return tomli_w.dumps(self.as_keys())

    def as_command(self) -> str:
        """Returns the command line that runs this experiment."""
        if find_study(self.study).has_positional_policies:
            arguments = [self.game, *self.policies]
            words = []
        else:
            arguments = [self.game]
            words = [word for policy in self.policies for word in ("--policy", policy)]
        for name, values in self.vary:
            words += ["--vary", f"{name}={_spell_range(values)}"]

        rules = dict(self.rules)
        words += find_game(self.game).rule_flags(rules)
        for name, value in self.against:
            if value != rules[name]:
                words += ["--against", f"{name}={spell_value(value)}"]

        for name, bounds in self.limits:
            words += ["--limit", f"{name}={bounds}"]
        words += ["--players", _spell_range(self.players)]
        for policy in self.field:
            words += ["--field", policy]
        for field in fields(self):
            if field.name not in _SPELLED_APART:
                words += _spell_flag(field.name, getattr(self, field.name))
        return command_line(self.study, arguments, [*words, "--seed", self.seed])


def names_house_rule(varied: str, rules: Rules) -> bool:
    """Tells whether a name in --vary can be one of these house rules."""
    return varied.startswith(RULE_PREFIX) or varied in rules


def _is_zero(value: object) -> bool:
    return value == 0 and value is not False


def _spell_flag(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is None or value is False:
        return []
    return [flag] if value is True else [flag, str(value)]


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
