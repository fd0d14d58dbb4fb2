"""Makes a whole game out of its file."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any

from cardsim.bots.own_code import USERS_CODE
from cardsim.bots.sources import Sources
from cardsim.compiled.bot_code import between_compilations, load_all_of_numba
from cardsim.core.builtin import builtins_of
from cardsim.core.game import Game
from cardsim.errors import InputError, quoted
from cardsim.game_file.cards import ALL_CARDS
from cardsim.game_file.description import FilePolicy, described_game, option_as_data, random
from cardsim.game_file.engine import Engine, FileRules, seen_class
from cardsim.game_file.match import FileMatch
from cardsim.game_file.source import ready_for_compiler, run_file
from cardsim.game_file.state import OPEN, BaseState, Field, Row, fields_of
from cardsim.game_file.view import encoding, view_class, view_data
from cardsim.text.files import is_file, read_text_file
from cardsim.text.options import Option
from cardsim.text.parsing import fold

_MAX_FILE_BYTES = 1_000_000
_TABLE_SIZES = range(2, 11)
_MOVE_COUNTS = range(1, 10_001)
_FUNCTIONS = {
    "deal": ["state"],
    "is_legal": ["view", "move"],
    "step": ["state", "move"],
    "score": ["state", "seat"],
    "spell": ["view", "move"],
}


def load_game(path: Path) -> Game:
    if not is_file(path):
        raise InputError(f"There is no game file {quoted(str(path))}. `cardsim new-game FILE` writes one.")
    return game_in_source(str(path), read_text_file(path, _MAX_FILE_BYTES))


@between_compilations
@cache
def game_in_source(path: str, source: str) -> Game:
    """A game travels to other processes as these two texts."""
    file_name = Path(path).name
    try:
        return _game_of(run_file(file_name, source), path, source)
    except InputError as error:
        raise InputError(f"{file_name}: {error}") from None


def _game_of(module: ModuleType, path: str, source: str) -> Game:
    players = _defined(module, "PLAYERS", _is_table_sizes, "a range within 2 to 10, such as range(2, 5)")
    state = _defined(module, "State", _is_state, "a subclass of BaseState")
    house_rules = _read_options(getattr(module, "HOUSE_RULES", []), "HOUSE_RULES")
    policies = _read_policies(getattr(module, "POLICIES", {}))
    rules = _read_rules(module)
    fields = fields_of(state, vars(module))
    fields += [_field_for(rule, fields) for rule in house_rules]
    compiled_copies = ready_for_compiler(module)
    load_all_of_numba()

    # The second digest covers what the file's code takes from elsewhere.
    sources = Sources(USERS_CODE, tuple(rules), list(policies), repr(fields), players)
    version = sha256((source + sources.digest + sources.salt).encode()).hexdigest()[:16]
    description = {
        "name": Path(path).name,
        "version": version,
        "summary": _in_one_line(module.__doc__),
        "players": [players[0], players[-1]],
        "house_rules": list(map(option_as_data, house_rules)),
        "policies": [_policy_as_data(decide, options) for decide, options in policies.items()],
    }
    game = described_game(path, description)
    for policy, decide in zip(builtins_of(game), policies, strict=True):
        assert isinstance(policy, FilePolicy)
        policy.game = game
        policy.decide = compiled_copies.get(decide, decide)

    row = Row(fields, players[-1])
    seen = seen_class(row)
    view = view_class(version, rules._replace(spell=_checked(rules.spell)), row, seen, house_rules)
    engine = Engine(game, rules, row, seen, view)
    members = {"game": game, "engine": engine, "view_class": view, "empty_lanes": engine.empty_lanes}
    match: Any = type("Match", (FileMatch,), members)
    game.parts.update(
        {
            "source": source,
            "view:View": view,
            "engine.driver:play_games": match.play_games,
            "match:MATCH": match,
            "data:VIEW_DATA": view_data(view),
            "data:ENCODING": encoding(view, players[-1]),
        }
    )
    return game


def _defined(module: ModuleType, name: str, is_valid: Callable[[Any], bool], what: str) -> Any:
    if not (hasattr(module, name) and is_valid(getattr(module, name))):
        raise InputError(f"A game must define {name} as {what}. `cardsim new-game FILE` writes one that does.")
    return getattr(module, name)


def _is_table_sizes(sizes: object) -> bool:
    return isinstance(sizes, range) and sizes.step == 1 and bool(sizes) and all(n in _TABLE_SIZES for n in sizes)


def _is_state(state: object) -> bool:
    return isinstance(state, type) and issubclass(state, BaseState)


def _arguments_of(function: object) -> list[str]:
    return list(inspect.signature(function).parameters) if inspect.isfunction(function) else []


def _read_rules(module: ModuleType) -> FileRules:
    def function(name: str, arguments: list[str]) -> Any:
        what = f"a function of ({', '.join(arguments)})"
        return _defined(module, name, lambda given: len(_arguments_of(given)) == len(arguments), what)

    def whole_number(name: str, valid: range, what: str) -> int:
        return _defined(module, name, lambda given: type(given) is int and given in valid, what)

    return FileRules(
        deck=whole_number("DECK", range(1, ALL_CARDS + 1), "a set of cards, such as ALL_CARDS"),
        move_count=whole_number("MOVE_COUNT", _MOVE_COUNTS, f"a number from 1 to {_MOVE_COUNTS[-1]:,}"),
        **{name: function(name, arguments) for name, arguments in _FUNCTIONS.items()},
    )


def _checked(spell: Callable[[Any, int], str]) -> Callable[[Any, int], str]:
    def checked_spell(view: Any, move: int) -> str:
        try:
            text = spell(view, move)
        except Exception as error:
            raise InputError(f"To spell the move {move} raised {USERS_CODE.describe_error(error)}.") from None
        if not (isinstance(text, str) and text.strip() and text.isprintable()):
            raise InputError(f"`spell` must return a line of text, and for the move {move} it gave {quoted(text)}.")
        return text

    return checked_spell


def _read_options(options: object, whose: str) -> Sequence[Option]:
    if not isinstance(options, list | tuple) or not all(isinstance(option, Option) for option in options):
        raise InputError(f"{whose} must be a list of Options.")
    return list(map(_read_option, options))


def _read_option(option: Option) -> Option:
    if not str(option.name).isidentifier() or option.name != fold(option.name):
        raise InputError(f"The Option {quoted(option.name)} needs a name in lower case, such as hand_size.")
    has_two_ends = isinstance(option.span, list | tuple) and len(option.span) == 2
    has_lists = isinstance(option.choices, Sequence) and isinstance(option.tries, Sequence)
    if not (has_lists and (option.span is None or has_two_ends)):
        raise InputError(f"In the Option {option.name}, write span=(1, 9), choices=[1, 5] or tries=[1, 5].")
    values = (option.default, *option.choices, *option.tries, *(option.span or ()))
    if option.takes_any_text or not all(isinstance(value, int | float) for value in values):
        raise InputError(f"The Option {option.name} must be True or False, or a number with a span or choices.")
    for value in (option.default, *option.tries):
        option.read(value)
    return replace(option, choices=tuple(option.choices), tries=tuple(option.tries), meaning=str(option.meaning))


def _field_for(rule: Option, fields: Sequence[Field]) -> Field:
    if rule.takes_decimals:
        raise InputError(f"The house rule {rule.name} must be True or False, or a whole number.")
    if rule.name in [field.name for field in fields]:
        raise InputError(f"The house rule {rule.name} is a field by itself, so no other field may have its name.")
    return Field(rule.name, OPEN, bool if isinstance(rule.default, bool) else int)


def _read_policies(given: object) -> Mapping[Callable[..., int], Sequence[Option]]:
    if not isinstance(given, dict) or not all(map(inspect.isfunction, given)):
        raise InputError("POLICIES must be a dictionary that has a list of Options for each function.")
    policies = {decide: _read_options(options, f"POLICIES[{decide.__name__}]") for decide, options in given.items()}
    for decide, options in policies.items():
        name = decide.__name__
        if name == "random" or name != fold(name) or not name.isidentifier():
            raise InputError(f"The policy {name} needs a name in lower case, other than random.")
        names = [option.name for option in options]
        if _arguments_of(decide)[1:] != names:
            raise InputError(f"By its Options, the policy must be {name}({', '.join(['view', *names])}).")
    return policies | {random: []}


def _policy_as_data(decide: Callable[..., int], options: Sequence[Option]) -> dict[str, object]:
    parameters = list(map(option_as_data, options))
    return {"name": decide.__name__, "description": _in_one_line(decide.__doc__), "parameters": parameters}


def _in_one_line(docstring: str | None) -> str:
    return " ".join((docstring or "").split())
