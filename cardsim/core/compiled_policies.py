"""The policies that play one another, in the form that an engine calls."""

import threading
from collections.abc import Iterable

import numpy as np

from cardsim.compiled.calls import pack_arguments
from cardsim.compiled.datatypes import Doubles, Longs
from cardsim.compiled.views import MEMORY_SLOTS
from cardsim.core.game import Game, Rules
from cardsim.core.policy import ArrayArgument, BotFamily, Policy
from cardsim.errors import BotError

# Threads share the families, and a family must be compiled only once.
_compile_lock = threading.RLock()


class CompiledPolicies:
    """Policies under one set of rules. A policy's place in `policies` is its number as an entrant.

    `calls` holds addresses, and this object keeps alive what they point to.
    """

    def __init__(self, game: Game, rules: Rules, policies: Iterable[Policy]) -> None:
        self.game = game
        self.policies = tuple(policies)
        self.bots = [policy.family for policy in self.policies if isinstance(policy.family, BotFamily)]
        self._entrants = [(policy.family, policy.arguments(rules)) for policy in self.policies]
        self._calls: Longs | None = None
        self._packed_arguments: list[Longs] = []

    def __getstate__(self) -> dict[str, object]:
        # Addresses mean nothing in another process.
        return vars(self) | {"_calls": None, "_packed_arguments": []}

    @property
    def calls(self) -> Longs:
        """A row per entrant, with the addresses of its code and of its arguments."""
        return self.compile()

    def compile(self) -> Longs:
        """Compiles what is not compiled yet, and returns `calls`."""
        with _compile_lock:
            if self._calls is None:
                rows = []
                for family, arguments in self._entrants:
                    plain = [each.address if isinstance(each, ArrayArgument) else each for each in arguments]
                    packed = pack_arguments(plain)
                    self._packed_arguments.append(packed)
                    rows.append([family.code_address(self.game, plain), packed.ctypes.data])
                self._calls = np.array(rows, np.int64)
            return self._calls

    @property
    def spellings(self) -> list[str]:
        return [policy.spelling for policy in self.policies]

    @property
    def names(self) -> list[str]:
        """The players' names, or an empty list if none has one."""
        names = [policy.name for policy in self.policies]
        return names if any(names) else []

    @property
    def identities(self) -> list[str]:
        return [family.identity(arguments) for family, arguments in self._entrants]

    @property
    def source_digests(self) -> list[str]:
        return [family.source_digest(arguments) for family, arguments in self._entrants]

    @property
    def costs(self) -> list[int]:
        """See `PolicyFamily.cost`. A bot's is known after `compile`."""
        return [family.cost(arguments) for family, arguments in self._entrants]

    @property
    def are_all_vectorised(self) -> bool:
        return all(family.is_vectorised(arguments) for family, arguments in self._entrants)

    @property
    def has_interpreted_bot(self) -> bool:
        """Whether a bot plays as plain Python. That is known after `compile`."""
        return any(bot.is_interpreted for bot in self.bots)

    @property
    def uses_memory(self) -> bool:
        return any(bot.uses_memory for bot in self.bots)

    def new_memory(self, games: int, seats: int) -> Doubles:
        """Returns zeroed room for the bots' memory."""
        return np.zeros(games * seats * MEMORY_SLOTS if self.uses_memory else 0)

    def unrepeatable_fault(self) -> BotError:
        """Returns the error for an illegal move that cannot be played again and looked at."""
        suspects = [policy for policy in self.policies if policy.family in self.bots] or self.policies
        names = " or ".join(dict.fromkeys(policy.spelling for policy in suspects))
        raised = "".join(f" It raised {bot.last_error!r}." for bot in self.bots if bot.last_error)
        return BotError(
            f"The bot {names} raised an exception or made an illegal move, in a game that cannot be repeated.{raised} "
            "Try it with `cardsim simulate`, and keep its notes in view.memory and its chance in view.random()."
        )
