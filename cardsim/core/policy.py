"""The contract of a policy: a family, which is a way of playing, with its parameters set."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from hashlib import sha256
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from cardsim.compiled.datatypes import Address, Bytes, Floats, Longs, SignedShorts
from cardsim.core.game import Game, Rules
from cardsim.text.options import Option, Settings, Value, find_option
from cardsim.text.wording import note, spell_value

if TYPE_CHECKING:
    from cardsim.core.bot_memory import BotMemory

# These name a Python bot's methods, and the keys of a program's lines.
ROUND_ENDED = "round_ended"
GAME_ENDED = "game_ended"

_COMPILED_BOT_COST = 4
_INTERPRETED_COST = 2000


Decide = Callable[..., Any]  # see `Calling`


class Calling(Enum):
    """How a built-in policy's function is called. Its own arguments always come last."""

    # With a view, in each of its own lanes. It returns the move.
    OWN_LANES = auto()
    # The same, but in all lanes, so that the loop is vectorised. The function must be short and pure. If all policies
    # are called so, an engine may skip what it keeps lane by lane. So the function must read none of that.
    ALL_LANES = auto()
    # Once a turn, with the seen state and its number as an entrant. It fills in the moves of its own lanes.
    ONCE = auto()


@dataclass(frozen=True, eq=False)
class ArrayArgument:
    """An array that a policy's code is handed by its address."""

    array: Bytes | SignedShorts | Floats | Longs
    known_as: str = ""  # its digest, where that is not the array's own

    @property
    def address(self) -> Address:
        return self.array.ctypes.data

    @cached_property
    def digest(self) -> str:
        return self.known_as or sha256(self.array.tobytes()).hexdigest()[:16]


# What a policy's code is called with, after the view.
Arguments = tuple[Value | ArrayArgument, ...]


def plain_arguments(arguments: Arguments) -> list[Value]:
    """Returns the arguments with an address in place of each array."""
    return [each.address if isinstance(each, ArrayArgument) else each for each in arguments]


class PolicyFamily(ABC):
    """A way of playing, before its parameters are set: a built-in policy, or a user's bot."""

    name: str
    options: tuple[Option, ...]
    fingerprint: str  # changes whenever its play may have
    reveals_hand: bool  # whether its moves say anything about its cards
    reads_track_records = False  # what earlier rounds have shown of each player, in a game that keeps that
    searches = False  # it then needs a whole match to move in, and no engine can call it by itself

    @abstractmethod
    def arguments(self, settings: Settings, rules: Rules) -> Arguments:
        """Returns what its code is called with. Settings that play alike give equal arguments."""

    @abstractmethod
    def source_digest(self, arguments: Arguments) -> str:
        """Returns a hash of the code or weights that it reads from outside cardsim's code, or else an empty text."""

    @abstractmethod
    def is_vectorised(self, arguments: Arguments) -> bool:
        """Tells whether it decides in all lanes at once. See `Calling.ALL_LANES`."""

    @abstractmethod
    def cost(self, arguments: Arguments) -> int:
        """Returns roughly how many times slower than the game's usual policy it plays."""

    @abstractmethod
    def code_address(self, game: Game, arguments: Sequence[Value]) -> Address:
        """Returns the address of its loop over the lanes, and compiles that if need be. Arrays come as addresses."""

    def seconds_per_seat(self, players: int) -> float:
        """Returns about how long it takes in one seat of one game, if it plays in Python."""
        return 0.0

    def failure(self, view: Any, arguments: Arguments) -> str:
        """Returns what a policy from a game's file raises in a position, in words that go on from its name."""
        return ""

    def identity(self, arguments: Arguments) -> str:
        """Returns a text that is equal for policies that play alike, and for no others."""
        plain = [each.digest if isinstance(each, ArrayArgument) else each for each in arguments]
        return f"{self.fingerprint}{plain}"


class Ending(NamedTuple):
    """How a round or a game has ended, as one seat is told."""

    name: str  # ROUND_ENDED or GAME_ENDED
    seat: int  # from 0
    place: int  # in the bots' memory
    facts: Mapping[str, object]


class EndingError(Exception):
    """A bot went wrong as it was told of an ending. The message goes on from the bot's name."""


class BotFamily(PolicyFamily):
    """A user's own way of playing. Unlike a built-in one, it can be slow, use `view.memory`, and go wrong.

    A bot is *interpreted* if the engine asks it through Python. So a program in another language is too.
    """

    is_program: ClassVar[bool] = False

    def __init__(self, name: str, can_leave_process: bool) -> None:
        self.name = name
        self.label = name  # in notes
        self.reveals_hand = True
        self.can_leave_process = can_leave_process  # whether worker processes may play it without being told to
        self.is_interpreted = False  # that is known once it has been checked
        self.has_file_open_for_writing = False
        self.unreadable = ""  # what it holds in which a change could not be seen, such as "an instance of a jitclass"
        self.python_reason = ""  # why a Python bot is interpreted
        self.has_used_memory = False  # in plain Python, as in its check. That proves nothing about its later moves.
        self.last_fault: str | None = None  # what went wrong when plain Python last gave no move: "returned None"
        self.users_modules: list[ModuleType] = []  # which workers need too
        # `cardsim.bots.checking` sets the rest.
        self.is_repeatable = True
        self.checked_tables: set[Hashable] = set()
        self.seconds_by_players: dict[int, float] = {}  # per seat and game in its trials, as it is interpreted

    def seconds_per_seat(self, players: int) -> float:
        """It goes by the trial games. At a table size that had none, it is the longest measured."""
        if not self.is_interpreted:
            return 0.0
        return self.seconds_by_players.get(players, max(self.seconds_by_players.values(), default=0.0))

    def source_digest(self, arguments: Arguments) -> str:
        return self.fingerprint

    def is_vectorised(self, arguments: Arguments) -> bool:
        return False

    def cost(self, arguments: Arguments) -> int:
        return _INTERPRETED_COST if self.is_interpreted else _COMPILED_BOT_COST

    def compiles(self, game: Game, arguments: Sequence[Value]) -> bool:
        """Tells whether `code_address` has code for these arguments. If it cannot have, the bot becomes interpreted."""
        return False

    @abstractmethod
    def python_address(self, game: Game, rules: Rules, arguments: Sequence[Value]) -> Address:
        """Like `code_address`, but of the bot as it is interpreted."""

    @abstractmethod
    def wants_endings(self, game: Game, rules: Rules) -> bool:
        """Tells whether it has asked to be told how each round and game ends. Such a bot is always interpreted."""

    @abstractmethod
    def tell(self, game: Game, rules: Rules, arguments: Sequence[Value], ending: Ending, memory: BotMemory) -> None:
        """Tells one of its seats of an ending. If the bot goes wrong, it raises EndingError."""

    def use_python(self, reason: str) -> None:
        """Has it play as plain Python from now on, and tells the user why."""
        if not self.is_interpreted:
            self.is_interpreted = True
            self.python_reason = reason
            note(f"The bot {self.label} runs as plain Python, since {reason}.")

    def ready_on_worker(self) -> None:
        """Raises InputError if it cannot play as itself in the process that it has been sent to."""

    def close(self) -> None:
        """Ends any processes that it has started."""


class Player(NamedTuple):
    """A policy as users know it."""

    name: str  # empty unless the user gave one
    policy: str  # as it was spelled

    @property
    def label(self) -> str:
        """The name, or else the policy."""
        return self.name or self.policy

    @property
    def in_full(self) -> str:
        """`NAME=POLICY`, or else the policy."""
        return f"{self.name}={self.policy}" if self.name else self.policy

    def describe_in_seat(self, seat: int) -> str:
        """Returns a clause such as "seat 2 plays expert" or "seat 2 is Anna (expert)". `seat` counts from 0."""
        who = f"is {self.name} ({self.policy})" if self.name else f"plays {self.policy}"
        return f"seat {seat + 1} {who}"


@dataclass(frozen=True, eq=False)
class Policy:
    """A family with its parameters set."""

    spelling: str  # as the user wrote it, without the player's name
    head: str  # the spelling without its parameters
    family: PolicyFamily
    given: Settings = field(default_factory=dict)
    name: str = ""  # of the player

    @property
    def player(self) -> Player:
        return Player(self.name, self.spelling)

    @property
    def settings(self) -> dict[str, Value]:
        """Every parameter's value: as given, or else its default."""
        defaults = {option.name: option.default for option in self.family.options}
        return defaults | dict(self.given)

    def option(self, name: str) -> Option:
        return find_option(self.family.options, name, f"parameter of {self.family.name}:")

    def with_settings(self, changes: Mapping[str, object]) -> Policy:
        """Returns this policy with some parameters changed, and spelled accordingly."""
        given = dict(self.given)
        for name, value in changes.items():
            option = self.option(name)
            given[option.name] = option.read(value)
        return self._with_given(given)

    def without(self, parameter: str) -> Policy:
        """Returns this policy with one parameter back at its default."""
        return self._with_given({name: value for name, value in self.given.items() if name != parameter})

    def _with_given(self, given: Settings) -> Policy:
        settings = ",".join(f"{name}={spell_value(value)}" for name, value in given.items())
        spelling = f"{self.head}:{settings}" if given else self.head
        return replace(self, spelling=spelling, given=given)

    def arguments(self, rules: Rules) -> Arguments:
        return self.family.arguments(self.settings, rules)

    def identity(self, rules: Rules) -> str:
        """Returns a text that is equal for policies that play alike under these rules, and for no others."""
        return self.family.identity(self.arguments(rules))
