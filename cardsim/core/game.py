"""The contract of a game: its description, and a loader for each of its parts.

The description is cheap to import. The parts need numba, so each is loaded only when it is asked for.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from cardsim.errors import InputError, unknown_name
from cardsim.text.options import Option, Value, read_options
from cardsim.text.parsing import fold, read_settings, read_whole
from cardsim.text.wording import spell_value

if TYPE_CHECKING:
    from cardsim.compiled.views import BaseView
    from cardsim.core.belief import AnyBelieving
    from cardsim.core.builtin import Builtin
    from cardsim.core.coaching import AnyCoaching
    from cardsim.core.encoding import AnyEncoding
    from cardsim.core.match import EngineMatch
    from cardsim.core.parts import AnyTurns, Driver, Odds
    from cardsim.core.printed import ChartLayout, PageLayout
    from cardsim.core.training import Training
    from cardsim.core.view_data import AnyViewData
    from cardsim.core.worlds import AnyWorlds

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


class UsualSweep(NamedTuple):
    """What `cardsim sweep` tries when it is told nothing else."""

    policy: str
    parameter: str
    values: str  # a range, as users type it


class Caveat(NamedTuple):
    """A default that an answer about some policies rests on, and that users are apt to overlook."""

    policies: tuple[str, ...]
    parameter: str
    value: str
    text: str  # what it means, and how to try the other values
    brief: str = ""  # it follows "It assumes", in a headline or a chart's caption. Without it they give the setting.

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
_CHECK_BY_MASTER = "To check, try the policy master, which has learnt the house rules."
_CHECK_BY_TRAINING = "To check, train an expert on your own rules."


class PositionFlag(NamedTuple):
    """A flag of `cardsim advise` that describes a position. Games that share a flag declare it alike."""

    name: str
    metavar: str
    help: str
    is_repeated: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Game(ABC):
    """A game's package holds one instance of its own subclass, named GAME."""

    name: str
    title: str
    also_known_as: tuple[str, ...]
    other_names: tuple[str, ...] = ()  # too many to list, but whoever types one is pointed to this game
    known_by: str = ""  # what tells it from another game of the same name, such as "52 cards"
    package: str  # it also holds starter.py, the file that `cardsim new-policy` copies
    players: range
    summary: Callable[[Rules], str]  # gives a paragraph that tells how it is played under some rules
    house_rules: tuple[Option, ...]
    presets: Mapping[str, Rules] = field(default_factory=dict)
    counters: tuple[str, ...]  # what the engine counts in each game. Stored results rely on their order.
    length_counter: str  # the counter of decisions, which measures a game's length
    deal_counter: str | None = None  # None where a game has one deal
    players_go_out: bool = False  # before the end. Its driver then fills in `Batch.counts_at_first_out`.
    rates: tuple[Rate, ...]
    policy_names: tuple[str, ...] = ()  # those of `load_policies`, for a shell's completion, which cannot wait for it
    usual_policy: str
    casual_policy: str = "expert:level=2"  # how advice takes a player to play, if nothing is known of them
    usual_sweep: UsualSweep
    trained_policies: tuple[str, ...] = ("expert",)  # those that are networks, the strongest last
    caveats: tuple[Caveat, ...] = ()
    position_flags: tuple[PositionFlag, ...] = ()  # beyond --hand and --players
    example_position: str = ""  # as flags of `cardsim advise`

    # The parts that every game has.

    @abstractmethod
    def load_driver(self) -> Driver:
        """Returns the part that plays whole batches."""

    @abstractmethod
    def load_turns(self) -> AnyTurns:
        """Returns the part that plays one turn in every lane."""

    @abstractmethod
    def load_view(self) -> type[BaseView]:
        """Returns the class that shows a policy its position."""

    @abstractmethod
    def load_policies(self) -> Sequence[Builtin]:
        """Returns the built-in policies."""

    @abstractmethod
    def load_match(self) -> type[EngineMatch]:
        """Returns the class that plays one game move by move."""

    @abstractmethod
    def load_odds(self) -> Odds:
        """Returns the part that measures a dealt hand."""

    @abstractmethod
    def load_view_data(self) -> AnyViewData:
        """Returns the part that gives views as plain data."""

    @abstractmethod
    def load_encoding(self) -> AnyEncoding:
        """Returns the part that gives a view and its moves as PettingZoo's numbers."""

    # The optional parts.

    def load_belief(self) -> AnyBelieving:
        """Returns the part that reasons about the hidden cards."""
        raise self._lacks("guesses at its hidden cards")

    def load_worlds(self) -> AnyWorlds:
        """Returns the part that plays a belief's worlds out."""
        raise self._lacks("advice")

    def load_coaching(self) -> AnyCoaching:
        """Returns the part that tells moves apart, for hints, reviews and `exploit`. It needs the two before."""
        raise self._lacks("reviews")

    def load_training(self, policy: str) -> Training:
        """Returns the part that trains one of `trained_policies`."""
        raise self._lacks("training")

    def load_chart(self) -> ChartLayout:
        """Returns the layout of the card that `cardsim chart` prints."""
        raise self._lacks("chart")

    def load_page(self) -> PageLayout:
        """Returns the words and the layout of the page that `cardsim chart --page` prints."""
        raise self._lacks("page to print")

    def check_playable(self, rules: Rules, players: int) -> None:  # noqa: B027 (most games have nothing to check)
        """Raises InputError if so many players cannot play by these rules."""

    # What all games do alike.

    @property
    def everyday_names(self) -> tuple[str, ...]:
        return (*self.also_known_as, *self.other_names)

    @property
    def strongest_policy(self) -> str:
        return self.trained_policies[-1]

    @property
    def ratios(self) -> list[Rate]:
        """The rates that set one counter against another."""
        return [rate for rate in self.rates if rate.per != PER_GAME]

    def read_players(self, given: object) -> int:
        return read_whole(given, f"The number of players in {self.title}", self.players[0], self.players[-1])

    def read_trained_policy(self, given: object) -> str:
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

    def rules_to_store(self, rules: Rules) -> dict[str, Value]:
        """Returns the rules as files hold them. See `Option.is_later_addition`."""
        left_out = {rule.name for rule in self.house_rules if rule.is_later_addition} - set(self.changed_rules(rules))
        return {name: value for name, value in rules.items() if name not in left_out}

    def describe_rules(self, rules: Rules) -> str:
        """Returns the changed rules as users type them, or "default rules"."""
        changes = [f"{name}={spell_value(value)}" for name, value in self.changed_rules(rules).items()]
        return ", ".join(changes) or "default rules"

    def rule_flags(self, rules: Rules) -> list[str]:
        """Returns the words that give a command these rules."""
        changes = self.changed_rules(rules).items()
        return [word for name, value in changes for word in ("--rule", f"{name}={spell_value(value)}")]

    def state_rules(self, rules: Rules) -> str:
        """Returns a sentence that says which rules an answer is for."""
        if self.changed_rules(rules):
            return f"The house rules are {self.describe_rules(rules)}."
        return "The game is played by the default rules."

    def _lacks(self, part: str) -> InputError:
        return InputError(f"{self.title} has no {part}. See `cardsim games` for the other games.")

    def __reduce__(self) -> tuple[Callable[[str], Game], tuple[str]]:
        """A game travels to a cluster's workers by its name."""
        from cardsim.core.registry import find_game

        return find_game, (self.name,)
