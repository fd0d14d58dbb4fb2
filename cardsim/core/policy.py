"""Policies as users name them, and as an engine calls them."""

import inspect
import re
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from cardsim.compiled.calls import compile_builtin, pack_arguments
from cardsim.compiled.views import MEMORY_SLOTS
from cardsim.compiled.words import Array
from cardsim.core.game import Game, Rules
from cardsim.errors import BotError, InputError, unknown_name
from cardsim.text.options import Option, Value, find_option
from cardsim.text.parsing import fold, read_settings
from cardsim.text.wording import spell_value

Arguments = tuple[Any, ...]
_FILE_POLICY = re.compile(r"(?P<file>.+?\.py)(:(?P<function>[^:]*)(:(?P<settings>.*))?)?", re.IGNORECASE)
compile_lock = threading.RLock()


class Family(Protocol):
    """A way of playing, before its parameters are set: a built-in policy, or a user's bot."""

    @property
    def name(self) -> str: ...

    @property
    def options(self) -> tuple[Option, ...]: ...

    @property
    def cost(self) -> int:
        """Roughly how many times slower than the game's usual policy it plays."""

    @property
    def telling(self) -> bool:
        """Whether its moves say anything about its cards."""

    @property
    def uses_memory(self) -> bool: ...

    def arguments(self, settings: dict[str, Any], rules: Rules) -> Arguments:
        """What its code is called with. Settings that play alike give equal arguments."""

    @property
    def fingerprint(self) -> str:
        """Changes whenever its play may have."""

    def source_digest(self, arguments: Arguments) -> str:
        """Returns a hash of the code or weights that it reads from outside cardsim's code, or else no text."""

    def address(self, game: Game, arguments: Arguments) -> int:
        """The address of its compiled loop over the lanes."""

    def is_plain(self, arguments: Arguments) -> bool:
        """Whether it reads only what an engine keeps for every game anyway."""


def array_digest(array: Array) -> str:
    return sha256(array.tobytes()).hexdigest()[:16]


def _as_floats(settings: dict[str, Any], rules: Rules) -> Arguments:
    return tuple(float(value) for value in settings.values())


@dataclass(frozen=True, eq=False)
class Builtin:
    decide: Callable[..., int]
    options: tuple[Option, ...] = ()
    encode: Callable[[dict[str, Any], Rules], Arguments] = _as_floats
    # For some arguments, the same play as a function so short and pure that it can be run in all lanes at once.
    vectorised: Callable[[Arguments], Callable[..., int] | None] = lambda arguments: None
    source_digest: Callable[[Arguments], str] = lambda arguments: ""
    telling: bool = True
    cost: int = 1
    uses_memory = False

    @property
    def name(self) -> str:
        return self.decide.__name__

    @property
    def description(self) -> str:
        return inspect.getdoc(self.decide) or ""

    def arguments(self, settings: dict[str, Any], rules: Rules) -> Arguments:
        return self.encode(settings, rules)

    @property
    def fingerprint(self) -> str:
        return self.name

    def address(self, game: Game, arguments: Arguments) -> int:
        decide = self.vectorised(arguments) or self.decide
        with compile_lock:
            if decide not in _compiled:
                _compiled[decide] = compile_builtin(decide, game.part("view").View, arguments, self.is_plain(arguments))
            return _compiled[decide].address

    def is_plain(self, arguments: Arguments) -> bool:
        return self.vectorised(arguments) is not None


_compiled: dict[Callable[..., int], Any] = {}


@dataclass(frozen=True, eq=False)
class Policy:
    """A family with its parameters set. `spelling` is how the user wrote it."""

    spelling: str
    head: str  # the spelling without its parameters
    family: Family
    given: Mapping[str, Value] = field(default_factory=dict)

    @property
    def settings(self) -> dict[str, Value]:
        return {option.name: option.default for option in self.family.options} | dict(self.given)

    def option(self, name: str) -> Option:
        return find_option(self.family.options, name, f"parameter of {self.family.name}:")

    def varied(self, changes: Mapping[str, object]) -> "Policy":
        read = {self.option(name).name: self.option(name).read(value) for name, value in changes.items()}
        given = {**self.given, **read}
        settings = ",".join(f"{name}={spell_value(value)}" for name, value in given.items())
        return replace(self, spelling=f"{self.head}:{settings}" if given else self.head, given=given)

    def identity(self, rules: Rules) -> str:
        """Equal for policies that play alike under these rules, and for no others."""
        arguments = self.family.arguments(self.settings, rules)
        plain = [array_digest(each) if isinstance(each, np.ndarray) else each for each in arguments]
        return f"{self.family.fingerprint}{plain}"


class PolicyReader:
    """Reads the policies of one study, loading each bot once so that all its seats play the same code."""

    def __init__(self, game: Game, folder: Path = Path()) -> None:
        self._game, self._folder = game, folder
        self._builtins: dict[str, Family] = {builtin.name: builtin for builtin in game.part("policies").BUILTINS}
        self._bots: dict[str, Family] = {}
        self._names: dict[int, str] = {}

    def name(self, given: object) -> object:
        """Makes a bot that is given as an object known, and returns the name that it goes by."""
        if isinstance(given, list | tuple):
            return [self.name(each) for each in given]
        if not callable(given):
            return given
        if id(given) not in self._names:
            bot = import_module("cardsim.bots.loading").from_object(given)
            names = (f"{bot.name}_{number}" if number > 1 else bot.name for number in count(1))
            self._names[id(given)] = next(name for name in names if name not in self._bots | self._builtins)
            self._bots[self._names[id(given)]] = bot
        return self._names[id(given)]

    def __call__(self, spelling: str) -> Policy:
        if named := _FILE_POLICY.fullmatch(spelling.strip()):
            if not named["function"]:
                raise InputError(f"Name the function too, as in {named['file']}:decide.")
            head, settings = f"{named['file']}:{named['function']}", named["settings"] or ""
            if head not in self._bots:
                loading = import_module("cardsim.bots.loading")
                beside = self._folder / named["file"]
                self._bots[head] = loading.from_file(
                    beside if beside.exists() else Path(named["file"]), named["function"]
                )
        else:
            head, _, settings = spelling.strip().partition(":")
        family = self._bots.get(head) or self._builtins.get(fold(head))
        if family is None:
            error = unknown_name(f"policy for {self._game.title}:", head, self._builtins)
            raise InputError(f"{error} Your own is written FILE.py:FUNCTION.")
        return replace(Policy(head, head, family).varied(read_settings(settings, "parameter")), spelling=spelling)


class Crew:
    """The policies at a table. `calls` holds addresses, and the crew keeps what they point to alive."""

    def __init__(self, game: Game, rules: Rules, policies: Iterable[Policy]) -> None:
        self.game, self.policies = game, tuple(policies)
        self._members = [(each.family, each.family.arguments(each.settings, rules)) for each in self.policies]
        self.is_plain = all(family.is_plain(arguments) for family, arguments in self._members)
        self.has_bots = not all(isinstance(family, Builtin) for family, _ in self._members)
        self.uses_memory = any(family.uses_memory for family, _ in self._members)
        self._linked: tuple[Array, list[Array]] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_linked": None}  # addresses mean nothing in another process

    @property
    def calls(self) -> Array:
        """Per entrant, the address of its code and of its arguments. Compiles what is not compiled yet."""
        with compile_lock:
            if self._linked is None:
                members = [(family, tuple(map(_by_address, arguments))) for family, arguments in self._members]
                packed = [pack_arguments(arguments) for _, arguments in members]
                code = [family.address(self.game, arguments) for family, arguments in members]
                self._linked = (
                    np.array([code, [each.ctypes.data for each in packed]], np.int64).T.copy(),
                    packed,
                )
            return self._linked[0]

    @property
    def source_digests(self) -> list[str]:
        return [family.source_digest(arguments) for family, arguments in self._members]

    @property
    def cost(self) -> int:
        return max(family.cost for family, _ in self._members)

    @property
    def interpreted(self) -> bool:
        """Whether a bot plays as plain Python. That is known once the crew is compiled."""
        return any(getattr(family, "why_slow", None) for family, _ in self._members)

    def unrepeatable_fault(self) -> BotError:
        """For an illegal move that cannot be played again and looked at."""
        bots = [policy for policy in self.policies if not isinstance(policy.family, Builtin)]
        names = " or ".join(dict.fromkeys(policy.spelling for policy in bots or self.policies))
        raised = "".join(f" It raised {error!r}." for bot in bots if (error := getattr(bot.family, "last_error", None)))
        return BotError(
            f"The bot {names} raised an exception or made an illegal move, in a game that cannot be repeated.{raised} "
            "Try it with `cardsim simulate`, and keep its notes in view.memory and its chance in view.random()."
        )

    def memory(self, games: int, seats: int) -> Array:
        """Zeroed room for the bots' notes."""
        return np.zeros(games * seats * MEMORY_SLOTS if self.uses_memory else 0)


def _by_address(argument: Any) -> Any:
    return argument.ctypes.data if isinstance(argument, np.ndarray) else argument
