"""What a game must provide, and the registry of games.

A game is a package with a `GAME` and these modules, which are imported only when they are needed:

    view       `View`, and the moves: all that a policy imports
    policies   `BUILTINS`, a tuple of `cardsim.policy.Builtin`
    table      `new_table(rules, players)`: the hidden and the seen state of the lanes
    engine     `play_games(rules, batch, crew, memory)`: fills in a `Batch`, and returns a game that
               had an illegal move, or NO_FAULT
    match      `Match`, a `cardsim.match.Match`: one game, move by move
    advice     `imagine(...)`, a position from flags, and `Guesser`, as `cardsim.advice` uses it
    odds       `exact(rules, players)` and `dealt(rules, players, keys)`: what an opening hand is worth
    training   `practise(...)`, as `cardsim.experts` calls it
    starter    the file that `cardsim new-policy` copies
    chart      optional: how the parameters of its policy `chart` lie on a printed card
"""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from cardsim.errors import InputError, unknown_name
from cardsim.text.options import Option, Value, read_options
from cardsim.text.parsing import fold, read_settings, read_whole
from cardsim.text.wording import spell_value

REGISTRY = ("cardsim.games.trettien", "cardsim.games.hopp_i_havet")
NO_FAULT = -1
_PARTS = {
    "table": "engine.state",
    "engine": "engine.driver",
    "match": "play.match",
    "advice": "play.guesses",
    "training": "policies.expert_training",
    "chart": "policies.chart",
}

Rules = Mapping[str, Value]


class Batch(NamedTuple):
    """Games to play and how they went, as arrays with a row per game."""

    deals: Any  # the key of the game's deals
    luck: Any  # the key of its policies' random numbers
    seating: Any  # the entrant in each seat
    places: Any  # each seat's finishing place; all winners have 1
    counts: Any  # the game's counters


@dataclass(frozen=True)
class Rate:
    """A figure that explains the wins: one counter per game, or per another counter."""

    name: str
    counter: str
    per: str = "games"
    share: bool = False


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    title: str
    also_known_as: tuple[str, ...]
    package: str
    players: range
    summary: str
    house_rules: tuple[Option, ...]
    counters: tuple[str, ...]  # what the engine counts in each game: first its decisions, and one is "stalls"
    rates: tuple[Rate, ...]
    usual_policy: str
    usual_sweep: tuple[str, str]  # a policy, and what to vary in it
    presets: Mapping[str, Rules] = field(default_factory=dict)
    # Raises InputError where the rules cannot be played by so many.
    check: Callable[[Rules, int], None] = lambda rules, players: None

    def __reduce__(self) -> tuple[Any, ...]:
        return find_game, (self.name,)

    @property
    def ratios(self) -> list[Rate]:
        """The rates that set one counter against another."""
        return [rate for rate in self.rates if rate.per != "games"]

    def part(self, name: str) -> Any:
        module = _PARTS.get(name, name)
        if f"{self.package}.{module}" not in sys.modules and find_spec(f"{self.package}.{module}") is None:
            raise InputError(f"{self.title} has no {name}. See `cardsim games` for the other games.")
        return import_module(f"{self.package}.{module}")

    def read_players(self, given: object) -> int:
        return read_whole(given, f"The number of players in {self.title}", self.players[0], self.players[-1])

    def read_rules(self, given: object = None, preset: object = None) -> dict[str, Value]:
        """Every rule's value: as given, or else as in the preset, or else the default."""
        if preset is not None and fold(preset) not in self.presets:
            raise unknown_name(f"preset for {self.title}:", preset, self.presets)
        base = {} if preset is None else self.presets[fold(preset)]
        settings = {**base, **read_settings({} if given is None else given, "house rule")}
        return read_options(self.house_rules, settings, f"house rule for {self.title}:")

    def changed(self, rules: Rules) -> dict[str, Value]:
        """The rules that are not at their defaults."""
        return {rule.name: rules[rule.name] for rule in self.house_rules if rules[rule.name] != rule.default}

    def describe(self, rules: Rules) -> str:
        changes = [f"{name}={spell_value(value)}" for name, value in self.changed(rules).items()]
        return ", ".join(changes) or "default rules"


def all_games() -> list[Game]:
    return [import_module(package).GAME for package in REGISTRY]


def find_game(name: object) -> Game:
    for game in all_games():
        if fold(name) == fold(game.name):
            return game
    for game in all_games():
        # Not taken as the game itself: under another name it often has other rules.
        if fold(name).replace("_", "") in [fold(other).replace("_", "") for other in game.also_known_as]:
            raise InputError(f"That game is called {game.name!r} here. `cardsim rules {game.name}` shows its rules.")
    raise unknown_name("game", name, [game.name for game in all_games()])
