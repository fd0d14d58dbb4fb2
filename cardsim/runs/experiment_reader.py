"""Reads and checks an experiment, from keys or from a TOML file."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path

from cardsim.bots.reader import read_policy_list
from cardsim.core.fields import check_room, usual_players
from cardsim.core.game import USUAL_PLAYERS, Game, Rules, find_game
from cardsim.errors import InputError, quoted
from cardsim.runs.experiment import (
    FORMAT,
    PARAMETER_PREFIX,
    RULE_PREFIX,
    Experiment,
    RangePairs,
    RulePairs,
    names_house_rule,
)
from cardsim.runs.study import TableSizes, find_study, study_names
from cardsim.text.bounds import read_bounds
from cardsim.text.decimal_commas import decimal_hint
from cardsim.text.files import read_text_file
from cardsim.text.limits import MAX_DEPTH, MAX_DIGITS, check_limits
from cardsim.text.log import note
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

MAX_FILE_BYTES = 100_000
MAX_SERIES_LENGTH = 100_000
MAX_SECONDS = 3600  # of a turn or a deal
MIN_PRECISION = 1e-5
MAX_PRECISION = 0.5
DEFAULT_MAX_GAMES = 100_000_000

_COMMON_KEYS = ("format", "study", "game", "players", "rules", "preset", "seed", "games")
_ALL_KEYS = tuple(dict.fromkeys([*_COMMON_KEYS, *(field.name for field in fields(Experiment))]))
_SYNONYMS = {"policy": "policies", "rule": "rules", "fields": "field", "limit": "limits"}

# A quoted text, or else a no-break space, which comes with text that was pasted from a web page.
# The closing quote may be missing, or else the search would start again at each escaped quote.
_TEXT_OR_NO_BREAK_SPACE = re.compile(r""""(?:[^"\\\n]|\\.)*"?|'[^'\n]*'|\N{NO-BREAK SPACE}""")
# TOML's reader takes memory by the square of a dotted key's length, so such a key must be refused before it is read.
_KEY_PAST_THE_DEPTH = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_DEPTH}}}""")
_LIST_OF_WHOLE_NUMBERS = re.compile(r"""(?<![\w.])(?P<name>[\w.]++)["']?\s*=\s*\[\s*(?P<numbers>[\d,]+)\s*\]""")

_Keys = Mapping[str, object]


def read_experiment_file(path: Path) -> Experiment:
    experiment, _ = read_file_with_typed_ranges(path)
    return experiment


def read_file_with_typed_ranges(path: Path) -> tuple[Experiment, dict[str, str]]:
    """Returns a file's experiment, and its ranges as they were typed. Lists such as [30,5] are among those."""
    text, keys = _read_toml(path)
    try:
        experiment = read_experiment(keys)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    lists = {fold(name).removeprefix("vary."): numbers for name, numbers in _LIST_OF_WHOLE_NUMBERS.findall(text)}
    return experiment, lists | typed_ranges(keys)


def typed_ranges(given: _Keys) -> dict[str, str]:
    """Returns each range to vary that was given as text, by its name."""
    ranges = _ranges_by_name(_fold_keys(given).get("vary", {}))
    return {name: typed for name, typed in ranges.items() if isinstance(typed, str)}


def _read_toml(path: Path) -> tuple[str, _Keys]:
    """Returns a file's text and its keys."""
    typed = read_text_file(path, MAX_FILE_BYTES)
    text = _TEXT_OR_NO_BREAK_SPACE.sub(lambda found: " " if found[0].isspace() else found[0], typed)
    too_deep = InputError(f"{path} is nested past the limit of {MAX_DEPTH} levels.")
    if _KEY_PAST_THE_DEPTH.search(text):
        raise too_deep
    try:
        return text, tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. "
            'Text, ranges and counts with a letter need plain double quotes, as in games = "1M". '
            "A decimal is written with a point, and true and false are lower case."
        ) from None
    except ValueError:
        raise InputError(f"{path} has a number that is past the limit of {MAX_DIGITS} digits.") from None


def read_experiment(given: _Keys) -> Experiment:
    """Returns the experiment that some keys describe. A key that is None counts as not given."""
    check_limits(given, "The study")
    keys = _fold_keys(given)
    _check_common_keys(keys)
    name = fold(keys["study"])
    study = find_study(keys["study"])
    read_keys(keys, (*_COMMON_KEYS, *study.keys), f"{name} study")

    game = find_game(keys["game"])
    rules = game.read_rules(keys.get("rules"), keys.get("preset"))
    vary = _read_vary(keys.get("vary", {}))
    varies_only_house_rules = bool(vary) and all(names_house_rule(varied, rules) for varied, _ in vary)
    if study.study_for_house_rule and varies_only_house_rules:
        name = study.study_for_house_rule
        study = find_study(name)

    keys = {**study.defaults, **keys}
    policies = read_policy_list(keys.get("policies", ()))
    field = _read_field(keys["field"]) if "field" in keys else ()
    precision, max_games = _read_precision(keys)
    return Experiment(
        study=name,
        game=game.name,
        players=_read_players(keys, game, name, len(policies), len(field)),
        rules=tuple(rules.items()),
        seed=read_seed(keys.get("seed", DEFAULT_SEED)),
        games=None if precision else read_count(keys.get("games", study.default_games), "The number of games"),
        policies=policies,
        field=field,
        vary=vary,
        against=_read_against(keys["against"], game, rules) if keys.get("against") else (),
        precision=precision,
        max_games=max_games,
        length=read_count(keys["length"], "The length of a series", MAX_SERIES_LENGTH) if "length" in keys else None,
        keep_order=_read_switch(keys, "keep_order"),
        swaps=fold(keys["swaps"]) if "swaps" in keys else None,
        page=_read_switch(keys, "page"),
        rank_by=fold(keys["rank_by"]) if "rank_by" in keys else None,
        limits=_read_limits(keys.get("limits", {})),
        seconds_per_turn=_read_seconds(keys, "seconds_per_turn"),
        seconds_per_deal=_read_seconds(keys, "seconds_per_deal"),
    )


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
    read_keys(keys, _ALL_KEYS, "study")
    if "study" not in keys or "game" not in keys:
        raise InputError(
            'Name the study and the game, as in study = "sweep" and game = "trettien". '
            f"Studies: {', '.join(study_names())}."
        )


def _read_players(keys: _Keys, game: Game, study_name: str, policy_count: int, field_count: int) -> tuple[int, ...]:
    table_sizes = find_study(study_name).table_sizes
    policies_fill_the_table = policy_count > 1 and field_count == 0
    if table_sizes is TableSizes.ALL:
        usual = list(game.players)
    elif table_sizes is TableSizes.ONE_PER_POLICY and policies_fill_the_table:
        usual = [policy_count]
    else:
        usual = [USUAL_PLAYERS]

    other_seats = policy_count if table_sizes is TableSizes.ONE_PER_POLICY else 1
    given = keys["players"] if "players" in keys else usual_players(game, field_count, other_seats, usual)
    sizes = {game.read_players(each) for each in read_range(given, "players")}
    if len(sizes) > 1 and table_sizes not in (TableSizes.SEVERAL, TableSizes.ALL):
        raise InputError(
            f"{study_name} takes one number of players, not a list of {len(sizes)}. Run it for each, or use sweep."
        )
    check_room(game, min(sizes), field_count, other_seats)
    return tuple(sorted(sizes))


def _read_field(given: object) -> tuple[str, ...]:
    policies = read_policy_list(given)
    if not policies:
        raise InputError("The list of fields is empty. Name one or more policies, or leave it out.")
    # An empty text has always meant the usual field.
    return () if policies == ("",) else policies


def _ranges_by_name(given: object) -> dict[str, object]:
    ranges: dict[str, object] = {}
    for name, value in read_settings(given, "range to vary").items():
        # TOML reads `policy.lives = ...` as a table named policy.
        if f"{name}." in (PARAMETER_PREFIX, RULE_PREFIX) and isinstance(value, Mapping):
            ranges |= {f"{name}.{inner}": each for inner, each in read_settings(value, "range to vary").items()}
        else:
            ranges[name] = value
    return ranges


def _read_vary(given: object) -> RangePairs:
    pairs = []
    for name, typed_range in _ranges_by_name(given).items():
        values = [_read_value_to_try(value) for value in read_range(typed_range, name)]
        pairs.append((name, tuple(dict.fromkeys(values))))
    return tuple(pairs)


def _read_value_to_try(given: object) -> Value:
    number = as_number(given)
    if number is not None:
        return number
    if not isinstance(given, bool | str):
        raise InputError(f"{quoted(given)} is no value to try. Write a range like 20..30 or 21,24,30.5.")
    return given


def _read_against(given: object, game: Game, rules: Rules) -> RulePairs:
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
    return tuple(game.read_rules(other_rules).items())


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


def _read_switch(keys: _Keys, name: str) -> bool:
    return bool(Option(name, default=False, meaning="").read(keys.get(name, False)))


def _read_limits(given: object) -> tuple[tuple[str, str], ...]:
    return tuple((name, read_bounds(bounds, name).spelling) for name, bounds in read_settings(given, "limit").items())


def _read_seconds(keys: _Keys, name: str) -> float | None:
    if name not in keys:
        return None
    return float(Option(name, default=0, meaning="", span=(0, MAX_SECONDS), whole=False).read(keys[name]))
