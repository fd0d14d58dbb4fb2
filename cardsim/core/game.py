"""A game's description, which is cheap to import. Its parts need numba, so each is loaded when it is asked for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from cardsim.errors import InputError, quoted, unknown_name
from cardsim.text.files import is_file
from cardsim.text.options import Option, Value, find_option, read_options
from cardsim.text.parsing import fold, read_settings, read_whole
from cardsim.text.wording import spell_value

# Each holds a game named GAME. This is the only place outside `cardsim/games` that names them.
GAME_MODULES = ["cardsim.games.trettien", "cardsim.games.hopp_i_havet", "cardsim.games.scat"]
_LOADER = "cardsim.game_file.loading"

# Every house rule's value, by name.
Rules = Mapping[str, Value]

PER_GAME = "games"
USUAL_PLAYERS = 4
MAIN_STREAM = "main"  # of a seed's deals


@dataclass(frozen=True)
class Rate:
    """A figure that explains the wins: one counter per game, or per another counter."""

    name: str
    counter: str
    per: str = PER_GAME
    is_share: bool = False
    words: str = ""  # what a report calls it, where the name says too little


class UsualSweep(NamedTuple):
    """What `cardsim sweep` tries when it is told nothing else."""

    policy: str
    parameter: str = ""  # empty where users must say what to vary
    values: str = ""  # a range, as users type it


class Caveat(NamedTuple):
    """A default that an answer about some policies rests on, and that users are apt to overlook."""

    policies: tuple[str, ...]
    parameter: str
    value: str
    text: str  # what it means, and how to try the other values
    brief: str = ""  # it follows "It assumes", in a headline or a chart's caption. Without it they give the setting.
    for_advice: str = ""  # stands in for the text where the answer tells how to play

    @property
    def setting(self) -> str:
        return f"{self.parameter}={self.value}"

    def applies_to(self, spellings: Iterable[str]) -> bool:
        """Tells whether some of these policies have the parameter, and all of those have this value."""
        values = set()
        for spelling in spellings:
            head, _, settings = spelling.partition(":")
            if fold(head) in self.policies:
                values.add(fold(read_settings(settings, "parameter").get(self.parameter, self.value)))
        return values == {self.value}


# For any game's expert, wherever it plays by other rules than the default ones.
_EXPERT_UNDER_HOUSE_RULES = Caveat(
    policies=("expert",),
    parameter="weights",
    value="shipped",
    text=(
        "The expert was trained on the default rules. If it wins less under other rules, that may only mean that it "
        "is unfit for them. It need not mean that skill counts less."
    ),
    brief="an expert that was trained on the default rules",
)
_CHECK_BY_MASTER = "To check, try the policy `master`, which has learnt the house rules."
_CHECK_BY_TRAINING = "To check, train an expert on your own rules."


class PositionFlag(NamedTuple):
    """A flag of `cardsim advise` that describes a position. Games that share a flag declare it alike."""

    name: str
    metavar: str
    help: str
    is_repeated: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    name: str  # as commands take it. For a game from a file it is the path, and the title is the file's name.
    title: str
    package: str  # that holds its parts
    file: Mapping[str, Any] = field(default_factory=dict)  # what a game's file says of itself, if it is from one
    players: range
    summary: Callable[[Rules], str]  # gives a paragraph that tells how it is played under some rules
    house_rules: tuple[Option, ...] = ()
    presets: Mapping[str, Rules] = field(default_factory=dict)
    # Raises InputError if so many players cannot play by some rules.
    check_playable: Callable[[Rules, int], None] = lambda rules, players: None

    also_known_as: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()  # too many to list, but whoever types one is pointed to this game
    known_by: str = ""  # what tells it from another game of the same name, such as "52 cards"

    # What the engine counts in each game, with the game's length first. Stored results rely on their order.
    counters: tuple[str, ...] = ("moves",)
    deal_counter: str | None = None  # None where a game has one deal
    players_go_out: bool = False  # before the end. Its driver then fills in `Batch.counts_at_first_out`.
    rates: tuple[Rate, ...] = ()

    policy_names: tuple[str, ...]  # for a shell's completion, which cannot wait for the policies themselves
    usual_policy: str
    trained_policies: tuple[str, ...] = ()  # those that are networks, the strongest last
    usual_sweep: UsualSweep
    caveats: tuple[Caveat, ...] = ()
    position_flags: tuple[PositionFlag, ...] = ()  # beyond --hand and --players
    example_position: str = ""  # as flags of `cardsim advise`

    # The parts that have been loaded. A game from a file comes with all of its own.
    parts: dict[str, Any] = field(default_factory=dict)

    def part(self, place: str, what: str = "engine") -> Any:
        """Returns what lies at a place in the game's package, as in "view:View". `what` names it, if it is lacking.

        Each contract in this package has the function that asks for its part, such as `view_of`.
        docs/architecture.md lists the places.
        """
        if place not in self.parts:
            if not self.has_module(place.partition(":")[0]):
                raise self.lacks(what)
            self.parts[place] = resolve_name(f"{self.package}.{place}")
        return self.parts[place]

    def lacks(self, what: str) -> InputError:
        whose = " Only a built-in game can have it." if self.file else ""
        return InputError(f"{self.title} has no {what}, and this needs that extra.{whose}")

    def has_module(self, name: str) -> bool:
        return find_spec(f"{self.package}.{name.partition('.')[0]}") is not None

    @property
    def version(self) -> str:
        """A hash of a game's file. The built-in games go by ENGINE_VERSION."""
        return self.file.get("version", "")

    @property
    def name_in_records(self) -> str:
        return self.title if self.file else self.name

    @property
    def skilled_policy(self) -> str:
        """The expert, or else the usual policy."""
        return self.trained_policies[0] if self.trained_policies else self.usual_policy

    @property
    def strongest_policy(self) -> str:
        return self.trained_policies[-1] if self.trained_policies else self.usual_policy

    @property
    def usual_players(self) -> int:
        return self.nearest_table(USUAL_PLAYERS)

    @property
    def length_counter(self) -> str:
        return self.counters[0]

    @property
    def ratios(self) -> list[Rate]:
        """The rates that set one counter against another."""
        return [rate for rate in self.rates if rate.per != PER_GAME]

    def nearest_table(self, players: int) -> int:
        """Returns the nearest number of players that the game allows."""
        return min(max(players, self.players[0]), self.players[-1])

    def read_players(self, given: object) -> int:
        return read_whole(given, f"The number of players in {self.title}", self.players[0], self.players[-1])

    def read_trained_policy(self, given: object) -> str:
        if not self.trained_policies:
            raise self.lacks("training")
        if fold(given) not in self.trained_policies:
            raise unknown_name(f"policy to train in {self.title}:", given, self.trained_policies)
        return fold(given)

    def read_rules(self, given: object = None, preset: object = None) -> dict[str, Value]:
        """Returns every rule's value: as given, or else as in the preset, or else the default."""
        settings: dict[str, object] = {}
        if preset is not None:
            if fold(preset) not in self.presets:
                raise unknown_name(f"preset for {self.title}:", preset, self.presets)
            settings.update(self.presets[fold(preset)])
        if given is not None:
            settings.update(read_settings(given, "house rule"))
        return read_options(self.house_rules, settings, f"house rule for {self.title}:")

    def read_table(self, players: object, rules: object, preset: object) -> tuple[dict[str, Value], int]:
        """Returns the house rules and the number of players, once it has checked that they go together."""
        house_rules = self.read_rules(rules, preset)
        player_count = self.read_players(self.usual_players if players is None else players)
        self.check_playable(house_rules, player_count)
        return house_rules, player_count

    def changed_rules(self, rules: Rules) -> dict[str, Value]:
        """Returns the rules that are not at their defaults."""
        return {rule.name: rules[rule.name] for rule in self.house_rules if rules[rule.name] != rule.default}

    def expert_caveats(self, rules: Rules, spellings: Iterable[str]) -> list[Caveat]:
        """Returns the caveat on the shipped expert if it is among these policies and the rules are changed."""
        has_expert = any(_EXPERT_UNDER_HOUSE_RULES.applies_to([spelling]) for spelling in spellings)
        if not has_expert or not self.changed_rules(rules):
            return []
        check = _CHECK_BY_MASTER if "master" in self.trained_policies else _CHECK_BY_TRAINING
        return [_EXPERT_UNDER_HOUSE_RULES._replace(text=f"{_EXPERT_UNDER_HOUSE_RULES.text} {check}")]

    def describe_rules(self, rules: Rules) -> str:
        """Returns the changed rules as users type them, or "default rules"."""
        changes = [f"{name}={spell_value(value)}" for name, value in self.changed_rules(rules).items()]
        return ", ".join(changes) or "default rules"

    def rules_in_words(self, rules: Rules) -> str:
        """Returns the changed rules in a player's words, or "default rules"."""
        changed = self.changed_rules(rules)
        changes = [rule.in_words(changed[rule.name]) for rule in self.house_rules if rule.name in changed]
        return ", ".join(changes) or "default rules"

    def house_rule(self, name: str) -> Option:
        return find_option(self.house_rules, name, f"house rule for {self.title}:")

    def figure_in_words(self, name: str) -> str:
        """Returns what a report calls a rate, or any other figure."""
        own_words = {rate.name: rate.words for rate in self.rates}
        return own_words.get(name) or name.replace("_", " ")

    def rule_flags(self, rules: Rules) -> list[str]:
        """Returns the words that give a command these rules."""
        changes = self.changed_rules(rules).items()
        return [word for name, value in changes for word in ("--rule", f"{name}={spell_value(value)}")]

    def state_rules(self, rules: Rules) -> str:
        """Returns a sentence that says which rules an answer is for."""
        if self.changed_rules(rules):
            return f"The house rules are: {self.rules_in_words(rules)}."
        return "The game is played by the default rules."

    def __eq__(self, other: object) -> bool:
        """A file is the same game by any path."""
        return isinstance(other, Game) and (self.title, self.version) == (other.title, other.version)

    def __hash__(self) -> int:
        return hash(self.title)

    def __reduce__(self) -> tuple[object, ...]:
        """A game travels to other processes by the name of its module, or else as the text of its file."""
        if self.file:
            return _game_from_text, (self.name, self.parts["source"], self.version)
        return _game_in, (self.package,)


def _game_in(module: str) -> Game:
    return import_module(module).GAME


def _game_from_text(path: str, source: str, version: str) -> Game:
    game: Game = resolve_name(f"{_LOADER}:game_in_source")(path, source)
    if game.version != version:
        raise InputError(f"{game.title} gives other rules in another process. Keep all its constants in the file.")
    return game


def is_game_file(name: object) -> bool:
    return isinstance(name, str | Path) and str(name).lower().endswith(".py")


def open_game(name: object, folder: Path = Path()) -> Game:
    """Like `find_game`, for a name that the user gives. It runs a game's file, and looks in `folder` first."""
    if not is_game_file(name):
        return find_game(name)
    beside = folder / str(name)
    return resolve_name(f"{_LOADER}:load_game")(beside if is_file(beside) else Path(str(name)))


def all_games() -> list[Game]:
    return list(map(_game_in, GAME_MODULES))


def find_game(name: object, opened: Game | None = None) -> Game:
    """Returns the game of that name, in any spelling. It never runs a file, so a game from one must be `opened`."""
    if is_game_file(name):
        if opened and opened.file:
            return opened
        raise InputError(
            f"{quoted(name)} is a game's file, which cardsim runs only where you name it: "
            "in `replay RECORD --game FILE`, in `play FILE --record RECORD`, or with game=FILE in Python. "
            "Such a game has no advice, reviews or app."
        )
    games = all_games()
    for game in games:
        if fold(name) == fold(game.name):
            return game
    # An everyday name is not taken as the game itself, since under that name it often has other rules.
    meant = [game for game in games if _run_together(name) in map(_run_together, game.also_known_as + game.other_names)]
    if len(meant) == 1:
        raise InputError(
            f"That game is called {meant[0].name!r} here. `cardsim rules {meant[0].name}` shows its rules."
        )
    if meant:
        differences = " ".join(f"Write {game.name} for the one with {game.known_by}." for game in meant)
        raise InputError(
            f"{quoted(name)} is the name of more than one game. {differences} `cardsim rules GAME` shows their rules."
        )
    error = unknown_name("game", name, [game.name for game in games])
    raise InputError(f"{error} Your own is a file, such as my_game.py.")


def _run_together(name: object) -> str:
    return fold(name).replace("_", "")
