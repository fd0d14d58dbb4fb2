"""Declares a built-in policy, and speaks of one in words."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from string import Formatter
from typing import Any, NamedTuple, cast

from cardsim.compiled.datatypes import Address
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Arguments, Calling, Decide, Player, Policy, PolicyFamily
from cardsim.text.options import Option, Settings, Value
from cardsim.text.parsing import fold, read_settings
from cardsim.text.wording import capitalised, listed

_MOST_SETTINGS_TOLD = 3

_compiled: dict[tuple[Game, Decide], Any] = {}  # keeps the code alive


class Phrase(NamedTuple):
    """How a built-in policy plays, in a few words. A parameter's name in braces stands for its value."""

    verb: str  # it follows "players who" or "you", as in "knock at {knock}"
    noun: str  # as in "knocking at {knock}" or "the expert"

    def tells(self, parameter: str) -> bool:
        return any(name == parameter for _, name, _, _ in Formatter().parse(self.verb))


AT_RANDOM = Phrase("play at random", "playing at random")


class Form(NamedTuple):
    """The code that plays a policy."""

    decide: Decide  # an @inline function
    calling: Calling = Calling.OWN_LANES
    # About how many times slower than the game's usual policy it plays. Advice plays fewer games with a costly one.
    cost: int = 1


def _settings_as_floats(settings: Settings, rules: Rules) -> Arguments:
    return tuple(float(value) for value in settings.values())


@dataclass(eq=False)
class Builtin(PolicyFamily):
    """A built-in policy. Users know it by the name of its usual form's function, and are shown that docstring."""

    usual_form: Form
    options: tuple[Option, ...] = ()
    # Text among the arguments only picks the form, and is not passed to it.
    encode: Callable[[Settings, Rules], Arguments] = _settings_as_floats
    # The form for some arguments, where that is not the usual one. Each form is compiled only when it is needed.
    special_form: Callable[[Arguments], Form | None] = lambda arguments: None
    weights_digest: Callable[[Arguments], str] = lambda arguments: ""
    reveals_hand: bool = True
    reads_track_records: bool = False
    phrase: Phrase | None = None  # what sentences say in place of its spelling

    def __post_init__(self) -> None:
        self.name = self.usual_form.decide.__name__
        self.fingerprint = self.name

    @property
    def description(self) -> str:
        return inspect.getdoc(self.usual_form.decide) or ""

    def arguments(self, settings: Settings, rules: Rules) -> Arguments:
        return self.encode(settings, rules)

    def source_digest(self, arguments: Arguments) -> str:
        return self.weights_digest(arguments)

    def is_vectorised(self, arguments: Arguments) -> bool:
        return self._form(arguments).calling is Calling.ALL_LANES

    def cost(self, arguments: Arguments) -> int:
        return self._form(arguments).cost

    def code_address(self, game: Game, arguments: Sequence[Value]) -> Address:
        # These need numba, which a command's help does not wait for.
        from cardsim.core.calls import compile_builtin
        from cardsim.core.view import view_of

        form = self._form(tuple(arguments))
        if (game, form.decide) not in _compiled:
            numbers = [argument for argument in arguments if not isinstance(argument, str)]
            _compiled[game, form.decide] = compile_builtin(form.decide, view_of(game), numbers, form.calling)
        return _compiled[game, form.decide].address

    def _form(self, arguments: Arguments) -> Form:
        return self.special_form(arguments) or self.usual_form


def builtins_of(game: Game) -> Sequence[Builtin]:
    return game.part("policies:BUILTINS")


def builtin_policy(game: Game, spelling: str) -> Policy:
    """Returns the policy that a text such as "expert:level=2" spells. It must name a built-in one."""
    head, _, settings = spelling.strip().partition(":")
    [family] = [each for each in builtins_of(game) if each.name == fold(head)]
    return Policy(head, head, family).with_settings(read_settings(settings, "parameter"))


# Policies in words, for all that people read. Commands, JSON and CSV keep a policy's spelling.


def find_builtin(game: Game, spelling: str) -> Policy | None:
    """Returns None for a bot."""
    name = fold(spelling.partition(":")[0])
    return builtin_policy(game, spelling) if any(each.name == name for each in builtins_of(game)) else None


def what_players_do(game: Game, spelling: str) -> str:
    """Returns words to follow "players who" or "you", such as "knock at 25" or "play as the expert"."""
    phrase = _phrase_for(game, spelling)
    return phrase.verb if phrase else f"play as {spelling}"


def way_of_playing(game: Game, spelling: str) -> str:
    """Returns words such as "knocking at 25" or "the expert". A bot keeps its spelling."""
    phrase = _phrase_for(game, spelling)
    return phrase.noun if phrase else spelling


def mention(game: Game, player: Player, among: Sequence[Player] = (), opens_sentence: bool = False) -> str:
    """Returns what a sentence or a label calls a player: "Anna", "knocking at 25", or else the policy's spelling.

    It is the spelling too where the words would also fit another of the players in `among`.
    """
    noun = way_of_playing(game, player.policy)
    others = [other for other in among if other != player and not other.name]
    if player.name or noun == player.policy or any(way_of_playing(game, other.policy) == noun for other in others):
        return player.label
    return capitalised(noun) if opens_sentence else noun


@lru_cache(maxsize=1024)
def _phrase_for(game: Game, spelling: str) -> Phrase | None:
    """Returns a built-in policy's phrase with its values. It tells every parameter that is off its default."""
    policy = find_builtin(game, spelling)
    if policy is None:
        return None
    family = cast(Builtin, policy.family)
    phrase = family.phrase or Phrase(f"play as “{family.name}”", f"“{family.name}”")
    settings = policy.settings
    changed = [option for option in family.options if settings[option.name] != option.default]
    changes = [option.in_words(settings[option.name]) for option in changed if not phrase.tells(option.name)]
    if len(changes) > _MOST_SETTINGS_TOLD:
        changes = [f"{len(changes)} settings changed"]
    ending = f" with {listed(changes)}" if changes else ""
    return Phrase(phrase.verb.format_map(settings) + ending, phrase.noun.format_map(settings) + ending)
