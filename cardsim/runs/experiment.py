"""What to run: plain, validated, hashable data, read alike from flags, files and Python."""

import json
import shlex
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from cardsim.core.game import Game
from cardsim.core.registry import find_game
from cardsim.errors import InputError, quoted, unknown_name
from cardsim.text.files import read_text_file
from cardsim.text.options import Option, Value
from cardsim.text.parsing import (
    DEFAULT_SEED,
    as_number,
    fold,
    read_count,
    read_keys,
    read_range,
    read_seed,
    read_settings,
)
from cardsim.text.wording import spell_value

FORMAT = "cardsim-experiment/1"
MAX_FILE_BYTES = 100_000
MAX_POLICIES = 64
MAX_SERIES = 100_000
MIN_PRECISION = 1e-5

_COMMON_KEYS = ("format", "study", "game", "players", "rules", "preset", "seed", "games")
# Each study's own keys, and the number of games that it plays if none is given.
STUDIES: dict[str, tuple[tuple[str, ...], int]] = {
    "simulate": (("policies", "field", "keep_order"), 100_000),
    "sweep": (("policies", "field", "vary"), 100_000),
    "compare": (("policies", "field", "precision", "max_games"), 200_000),
    "matrix": (("policies", "vary"), 100_000),
    "league": (("policies",), 200_000),
    "series": (("policies", "field", "length"), 1_000_000),
    "variants": (("policies", "field", "vary", "against"), 50_000),
    "tune": (("policies", "field", "vary"), 50_000),
    "chart": (("field",), 50_000),
    "odds": ((), 1_000_000),
}
_MANY_SIZES = ("sweep", "matrix", "variants")
_POSITIONAL_POLICIES = ("compare", "league")
_SYNONYMS = {"policy": "policies", "rule": "rules"}

Pairs = tuple[tuple[str, Value], ...]


@dataclass(frozen=True)
class Experiment:
    study: str
    game: str
    players: tuple[int, ...]
    rules: Pairs
    seed: int
    games: int | None
    policies: tuple[str, ...] = ()
    field: str | None = None
    vary: tuple[tuple[str, tuple[Any, ...]], ...] = ()
    against: Pairs = ()
    precision: float | None = None
    max_games: int | None = None
    length: int | None = None
    keep_order: bool = False

    @property
    def resume_key(self) -> dict[str, Any]:
        """All but how long it plays: what a run must share with a stored one to go on from it."""
        return asdict(self) | dict.fromkeys(("games", "precision", "max_games"))

    def as_keys(self) -> dict[str, Any]:
        """The keys that `read_experiment` turns into this experiment again."""
        keys = (
            {"format": FORMAT}
            | asdict(self)
            | {name: dict(getattr(self, name)) for name in ("rules", "vary", "against")}
        )
        return {key: value for key, value in keys.items() if key == "seed" or value}

    def as_toml(self) -> str:
        keys, spell = self.as_keys(), partial(json.dumps, ensure_ascii=False)
        lines = [f"{key} = {spell(value)}" for key, value in keys.items() if not isinstance(value, dict)]
        for name in ("vary", "rules", "against"):
            if name in keys:
                entries = (
                    f"{key if key.isascii() and key.isidentifier() else spell(key)} = {spell(value)}"
                    for key, value in keys[name].items()
                )
                lines += ["", f"[{name}]", *entries]
        return "\n".join(lines) + "\n"

    def as_command(self) -> str:
        rules = dict(self.rules)
        words = ["cardsim", self.study, self.game]
        flags = [("policy", policy) for policy in self.policies]
        if self.study in _POSITIONAL_POLICIES:
            words, flags = [*words, *self.policies], []
        flags += [("vary", f"{name}={_spell_range(values)}") for name, values in self.vary]
        flags += [
            ("rule", f"{name}={spell_value(value)}")
            for name, value in find_game(self.game).changed_rules(rules).items()
        ]
        flags += [("against", f"{name}={spell_value(value)}") for name, value in self.against if value != rules[name]]
        flags += [("players", _spell_range(self.players))]
        for name in ("field", "length", "games", "precision", "max_games", "seed"):
            if getattr(self, name) is not None:
                flags.append((name.replace("_", "-"), str(getattr(self, name))))
        words += [word for flag, value in flags for word in (f"--{flag}", value)]
        return shlex.join(words + ["--keep-order"] * self.keep_order)


def _spell_range(values: tuple[Any, ...]) -> str:
    runs: list[list[Any]] = []
    for value in values:
        if runs and type(value) is int and type(runs[-1][-1]) is int and value == runs[-1][-1] + 1:
            runs[-1].append(value)
        else:
            runs.append([value])
    return ",".join(f"{run[0]}..{run[-1]}" if len(run) > 2 else ",".join(map(spell_value, run)) for run in runs)


def read_experiment(given: Mapping[str, Any]) -> Experiment:
    """Keys that are None are not given."""
    keys: dict[str, Any] = {}
    for key, value in read_settings({key: value for key, value in given.items() if value is not None}, "key").items():
        if keys.setdefault(_SYNONYMS.get(key, key), value) is not value:
            raise InputError(f"The key {_SYNONYMS.get(key, key)!r} is given twice, in two spellings. Keep one.")
    if str(keys.get("format", FORMAT)).strip().lower() != FORMAT:
        raise InputError(
            f"This cardsim reads {FORMAT}, not {quoted(keys['format'])}. A later one needs a newer cardsim."
        )
    read_keys(keys, {key: None for own, _ in STUDIES.values() for key in (*_COMMON_KEYS, *own)}, "study")
    if "study" not in keys or "game" not in keys:
        raise InputError(
            f'Name the study and the game, as in study = "sweep" and game = "trettien". Studies: {", ".join(STUDIES)}.'
        )
    if (study := fold(keys["study"])) not in STUDIES:
        raise unknown_name("study", keys["study"], STUDIES)
    read_keys(keys, (*_COMMON_KEYS, *STUDIES[study][0]), f"{study} study")

    game = find_game(keys["game"])
    rules, vary = game.read_rules(keys.get("rules"), keys.get("preset")), _read_vary(keys.get("vary", {}))
    if study == "sweep" and len(vary) == 1 and vary[0][0] in rules:
        study = "variants"
    policies = _read_policies(keys.get("policies", ()))
    precision, max_games = _read_precision(keys)
    return Experiment(
        study=study,
        game=game.name,
        players=_read_players(game, study, keys, len(policies)),
        rules=tuple(rules.items()),
        seed=read_seed(keys.get("seed", DEFAULT_SEED)),
        games=None if precision else read_count(keys.get("games", STUDIES[study][1]), "The number of games"),
        policies=policies,
        field=_read_field(keys["field"]) if "field" in keys else None,
        vary=vary,
        against=_read_against(game, rules, keys["against"]) if keys.get("against") else (),
        precision=precision,
        max_games=max_games,
        length=read_count(keys.get("length", 20), "The length of a series", MAX_SERIES) if study == "series" else None,
        keep_order=bool(Option("keep_order", False, "").read(keys.get("keep_order", False))),
    )


def read_experiment_file(path: Path) -> Experiment:
    try:
        keys = tomllib.loads(read_text_file(path, MAX_FILE_BYTES).replace("\N{NO-BREAK SPACE}", " "))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Text, ranges and counts with a letter need plain double quotes, "
            'as in games = "1M", and true and false are lower case.'
        ) from None
    try:
        return read_experiment(keys)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_players(game: Game, study: str, keys: dict[str, Any], policies: int) -> tuple[int, ...]:
    names_the_table = study in ("simulate", "series") and policies > 1 and "field" not in keys
    usual = game.players if study in ("sweep", "matrix") else [policies if names_the_table else 4]
    sizes = tuple(sorted({game.read_players(each) for each in read_range(keys.get("players", usual), "players")}))
    if len(sizes) > 1 and study not in _MANY_SIZES:
        raise InputError(f"{study} takes one number of players, not {len(sizes)}. Run it once for each, or use sweep.")
    return sizes


def _read_policies(given: object) -> tuple[str, ...]:
    policies = tuple(given) if isinstance(given, list | tuple) else (given,)
    if len(policies) > MAX_POLICIES:
        raise InputError(f"{len(policies)} policies are past the limit of {MAX_POLICIES}. Split the study.")
    for policy in policies:
        if not isinstance(policy, str):
            raise InputError(f"A policy is NAME, NAME:key=value or FILE.py:FUNCTION, not {quoted(policy)}.")
    return policies


def _read_field(given: object) -> str:
    if len(fields := _read_policies(given)) != 1:
        raise InputError(f"The field is one policy, not {len(fields)}. `cardsim matrix` tries several fields.")
    return fields[0]


def _read_vary(given: object) -> tuple[tuple[str, tuple[Any, ...]], ...]:
    def plain(value: Any) -> Any:
        if not isinstance(value, bool | str) and as_number(value) is None:
            raise InputError(f"{quoted(value)} is no value to try. Write a range like 20..30 or 21,24,30.5.")
        return value if as_number(value) is None else as_number(value)

    ranges = read_settings(given, "range to vary").items()
    return tuple((name, tuple(dict.fromkeys(map(plain, read_range(values, name))))) for name, values in ranges)


def _read_against(game: Game, rules: dict[str, Value], given: object) -> Pairs:
    """The other rule set of a comparison: `rules` with a preset, or some settings, laid over it."""
    items = [given] if isinstance(given, str | Mapping) else given
    other: dict[str, object] = dict(rules)
    for item in items if isinstance(items, list | tuple) else [items]:
        is_preset = isinstance(item, str) and "=" not in item
        other |= game.changed_rules(game.read_rules(preset=item)) if is_preset else read_settings(item, "house rule")
    return tuple(game.read_rules(other).items())


def _read_precision(keys: dict[str, Any]) -> tuple[float | None, int | None]:
    if "precision" not in keys:
        if "max_games" in keys:
            raise InputError("max_games caps a run that has a precision. Add one, or give games instead.")
        return None, None
    if "games" in keys:
        raise InputError("Give games or precision, not both. max_games caps a run that has a precision.")
    precision = as_number(keys["precision"])
    if precision is None or not MIN_PRECISION <= precision <= 0.5:
        raise InputError(
            f"The precision must be from {MIN_PRECISION:.5f} to 0.5, such as 0.002, not {quoted(keys['precision'])}."
        )
    return float(precision), read_count(keys.get("max_games", 100_000_000), "max_games")
