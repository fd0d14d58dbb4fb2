"""Reads and checks an experiment, from keys or from a TOML file."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from cardsim.bots.reader import read_policy_list
from cardsim.core.fields import check_room, usual_players
from cardsim.core.game import Game, Rules, find_game
from cardsim.core.people import joined_by_people, people_path, read_people, told_of_people
from cardsim.errors import InputError, quoted
from cardsim.runs.experiment import FORMAT, PARAMETER_PREFIX, RULE_PREFIX, Experiment, names_house_rule
from cardsim.runs.options import POLICY_PER_SEAT, ExportingOptions, OwnFlag, SizesFlag, read_switch
from cardsim.runs.study import STUDIES, Study, find_study
from cardsim.text.files import is_file
from cardsim.text.options import Value
from cardsim.text.parsing import (
    DEFAULT_SEED,
    as_number,
    check_limits,
    decimal_hint,
    fold,
    read_count,
    read_keys,
    read_range,
    read_seed,
    read_settings,
)
from cardsim.text.toml import read_toml
from cardsim.text.wording import note

MAX_FILE_BYTES = 100_000
MIN_PRECISION = 1e-5
MAX_PRECISION = 0.5
DEFAULT_MAX_GAMES = 100_000_000

_ON_QUOTES = 'Text, ranges and counts with a letter need plain double quotes, as in games = "1M".'
_SYNONYMS = {"policy": "policies", "rule": "rules", "fields": "field", "limit": "limits"}

_LIST_OF_WHOLE_NUMBERS = re.compile(r"""(?<![\w.])(?P<name>[\w.]++)["']?\s*=\s*\[\s*(?P<numbers>[\d,]+)\s*\]""")

_Keys = Mapping[str, object]
_FindGame = Callable[[object], Game]  # by its name


def read_experiment(given: _Keys, folder: Path = Path(), find: _FindGame = find_game) -> Experiment:
    """Returns the experiment that some keys describe. A key that is None counts as not given.

    A file of people is looked for in `folder` first. Its people become fields, so that only a coach still needs it.
    """
    check_limits(given, "The study")
    keys = _fold_keys(given)
    _check_common_keys(keys)
    study = find_study(keys["study"])
    read_keys(keys, _keys_of(study), f"{study.name} study")

    game = find(keys["game"])
    rules = game.read_rules(keys.get("rules"), keys.get("preset"))
    ranges = _ranges_by_name(keys.get("vary", {}))
    vary = tuple((name, _read_values_to_try(typed, name)) for name, typed in ranges.items())
    if study.name == "sweep" and vary and all(names_house_rule(name, rules) for name, _ in vary):
        study = find_study("variants")

    policies = read_policy_list(keys.get("policies", ()))
    field = _read_field(keys["field"]) if "field" in keys else ()
    if "people" in keys:
        file = people_path(keys["people"])
        policies, field = _with_people(folder / file if is_file(folder / file) else file, game, study, policies, field)
    precision, max_games = _read_precision(keys)
    games = keys.get("games", study.flags["games"].default)
    return Experiment(
        study=study.name,
        game=game,
        players=_read_players(keys, game, study, len(policies), len(field)),
        rules=rules,
        seed=read_seed(keys.get("seed", DEFAULT_SEED)),
        games=None if precision else read_count(games, "The number of games"),
        precision=precision,
        max_games=max_games,
        policies=policies,
        field=field,
        keep_order=read_switch(keys.get("keep_order", False), "keep_order"),
        vary=vary,
        against=_read_against(keys["against"], game, rules) if keys.get("against") else {},
        own={flag: _read_own(keys, flag) for flag in study.flags.values() if isinstance(flag, OwnFlag)},
        typed_ranges={name: typed for name, typed in ranges.items() if isinstance(typed, str)},
    )


def _keys_of(study: Study) -> list[str]:
    return ["format", "study", "game", *(key for key in study.flags if key not in ExportingOptions.__annotations__)]


def _read_own(keys: _Keys, flag: OwnFlag[Any]) -> object:
    given = keys.get(flag.key, flag.default)
    return None if given is None else flag.read(given)


def _fold_keys(given: _Keys) -> _Keys:
    present = {key: value for key, value in given.items() if value is not None}
    keys: dict[str, object] = {}
    for typed_key, value in read_settings(present, "key").items():
        key = _SYNONYMS.get(typed_key, typed_key)
        if keys.get(key, value) is not value:
            raise InputError(f"The key {key!r} is given twice, in two spellings. Keep one.")
        keys[key] = value
    return keys


def _check_common_keys(keys: _Keys) -> None:
    if str(keys.get("format", FORMAT)).strip().lower() != FORMAT:
        raise InputError(
            f"This cardsim reads {FORMAT}, not {quoted(keys['format'])}. A later one needs a newer cardsim."
        )
    # A misspelt key is named before the one that it leaves missing.
    read_keys(keys, dict.fromkeys(key for study in STUDIES for key in _keys_of(study)), "study")
    if "study" not in keys or "game" not in keys:
        raise InputError(
            'Name the study and the game, as in study = "sweep" and game = "trettien". '
            f"Studies: {', '.join(study.name for study in STUDIES)}."
        )


def _read_players(keys: _Keys, game: Game, study: Study, policy_count: int, field_count: int) -> tuple[int, ...]:
    flag = study.flags["players"]
    other_seats = policy_count if study.policies is POLICY_PER_SEAT else 1
    if isinstance(flag, SizesFlag) and flag.tries_all:
        usual = list(game.players)
    elif other_seats > 1 and field_count == 0:
        usual = [other_seats]
    else:
        usual = [game.usual_players]

    given = keys["players"] if "players" in keys else usual_players(game, field_count, other_seats, usual)
    sizes = {game.read_players(each) for each in read_range(given, "players")}
    if len(sizes) > 1 and not isinstance(flag, SizesFlag):
        raise InputError(
            f"{study.name} takes one number of players, not a list of {len(sizes)}. Run it for each, or use sweep."
        )
    check_room(game, min(sizes), field_count, other_seats)
    return tuple(sorted(sizes))


def _read_field(given: object) -> tuple[str, ...]:
    policies = read_policy_list(given)
    if not policies:
        raise InputError("The list of fields is empty. Name one or more policies, or leave it out.")
    # An empty text means the usual field.
    return () if policies == ("",) else policies


def _with_people(
    file: Path, game: Game, study: Study, policies: Sequence[str], field: Sequence[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    people = read_people(file, game)
    if "field" in study.flags:
        field = joined_by_people(people, field, policies)
    else:
        policies = joined_by_people(people, policies)
    return read_policy_list(told_of_people(policies, file)), read_policy_list(told_of_people(field, file))


def _ranges_by_name(given: object) -> dict[str, object]:
    ranges: dict[str, object] = {}
    for name, value in read_settings(given, "range to vary").items():
        # TOML reads `policy.lives = ...` as a table named policy.
        if f"{name}." in (PARAMETER_PREFIX, RULE_PREFIX) and isinstance(value, Mapping):
            ranges |= {f"{name}.{inner}": each for inner, each in read_settings(value, "range to vary").items()}
        else:
            ranges[name] = value
    return ranges


def _read_values_to_try(given: object, name: str) -> tuple[Value, ...]:
    values: list[Value] = []
    for typed in read_range(given, name):
        if (number := as_number(typed)) is not None:
            values.append(number)
        elif isinstance(typed, bool | str):
            values.append(typed)
        else:
            raise InputError(f"{quoted(typed)} is no value to try. Write a range like 20..30 or 21,24,30.5.")
    return tuple(dict.fromkeys(values))


def _read_against(given: object, game: Game, rules: Rules) -> Rules:
    """Returns the other rule set of a comparison: `rules` with presets or settings laid over it."""
    other_rules: dict[str, object] = dict(rules)
    typed: dict[str, object] = {}
    for item in given if isinstance(given, list | tuple) else [given]:
        if isinstance(item, str) and "=" not in item:
            other_rules.update(game.changed_rules(game.read_rules(preset=item)))
        else:
            settings = read_settings(item, "house rule")
            _note_overruled(typed, settings)
            typed |= settings
            other_rules |= settings
    return game.read_rules(other_rules)


def _note_overruled(earlier: _Keys, later: _Keys) -> None:
    for name, value in later.items():
        if name in earlier and fold(earlier[name]) != fold(value):
            note(
                f"Note: all --against make one rule set, so only {name}={value} is used. "
                f"For both, write --vary {name}={earlier[name]},{value}."
            )


def _read_precision(keys: _Keys) -> tuple[float | None, int | None]:
    """Returns the precision, and the most games that may be played to reach it."""
    if "precision" not in keys:
        if "max_games" in keys:
            raise InputError("max_games caps a run that has a precision. Add one, or give games instead.")
        return None, None
    if "games" in keys:
        raise InputError("Give games or precision, not both. max_games caps a run that has a precision.")
    precision = as_number(keys["precision"])
    if precision is None or not MIN_PRECISION <= precision <= MAX_PRECISION:
        raise InputError(
            f"The precision must be from {MIN_PRECISION:.5f} to {MAX_PRECISION}, such as 0.002, "
            f"not {quoted(keys['precision'])}.{decimal_hint(keys['precision'])}"
        )
    return float(precision), read_count(keys.get("max_games", DEFAULT_MAX_GAMES), "max_games")


# Files


def read_experiment_file(path: Path, find: _FindGame = find_game) -> Experiment:
    text, keys = read_toml(path, MAX_FILE_BYTES, _ON_QUOTES)
    try:
        experiment = read_experiment(keys, path.parent, find)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    # A list such as [30,5] may be a decimal too.
    lists = {fold(name).removeprefix("vary."): numbers for name, numbers in _LIST_OF_WHOLE_NUMBERS.findall(text)}
    return replace(experiment, typed_ranges={**lists, **experiment.typed_ranges})
