"""The policies that play one another, in the form that an engine calls."""

import threading
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TypeVar

import numpy as np

from cardsim.compiled.addresses import pack_arguments
from cardsim.compiled.datatypes import Address, Longs
from cardsim.compiled.jit import kernel
from cardsim.core.bot_memory import BotMemory
from cardsim.core.calls import FAULT, ask_policies, raise_waiting_error
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Arguments, BotFamily, Policy, plain_arguments
from cardsim.core.view import BaseSeen
from cardsim.errors import BotError

FAILS_ONLY_COMPILED = "its compiled code failed in a position where Python does not"

T = TypeVar("T")

# Threads share the families, and a family must be compiled only once.
_compile_lock = threading.RLock()


@kernel
def ask_for_moves(seen: BaseSeen, calls: Longs) -> None:
    """Lets Python call `ask_policies`."""
    ask_policies(seen, calls)


class CompiledPolicies:
    """Policies under one set of rules. A policy's place in `policies` is its number as an entrant.

    `calls` holds addresses, and this object keeps alive what they point to.
    """

    def __init__(
        self, game: Game, rules: Rules, policies: Iterable[Policy], stand_ins: Mapping[int, Address] | None = None
    ) -> None:
        """`stand_ins` has code that is called in place of some entrants' own. The caller keeps it alive."""
        self.game = game
        self.rules = rules
        self.policies = tuple(policies)
        self.bots = [policy.family for policy in self.policies if isinstance(policy.family, BotFamily)]
        self._entrants = [(policy.family, policy.arguments(rules)) for policy in self.policies]
        self._stand_ins = stand_ins or {}
        self._packed_arguments: list[Longs] = []
        self._calls_by_python_bots: dict[frozenset[BotFamily], Longs] = {}

    def __getstate__(self) -> dict[str, object]:
        # Addresses mean nothing in another process.
        return vars(self) | {"_packed_arguments": [], "_calls_by_python_bots": {}}

    # Calling them

    @property
    def calls(self) -> Longs:
        """A row per entrant, with the addresses of its code and of its arguments."""
        return self.compile()

    @property
    def python_calls(self) -> Longs:
        """The same, with every bot in plain Python."""
        return self._calls_with(frozenset(self.bots))

    def compile(self) -> Longs:
        """Compiles what is not compiled yet, and returns `calls`."""
        return self._calls_with(self._python_bots)

    @property
    def _python_bots(self) -> frozenset[BotFamily]:
        return frozenset(bot for bot in self.bots if bot.is_interpreted)

    def _calls_with(self, python_bots: frozenset[BotFamily]) -> Longs:
        with _compile_lock:
            if python_bots not in self._calls_by_python_bots:
                rows = [self._call_of(entrant, python_bots) for entrant in range(len(self._entrants))]
                self._calls_by_python_bots[python_bots] = np.array(rows, np.int64)
            return self._calls_by_python_bots[python_bots]

    def _call_of(self, entrant: int, python_bots: frozenset[BotFamily]) -> tuple[Address, Address]:
        family, arguments = self._entrants[entrant]
        plain = plain_arguments(arguments)
        packed = pack_arguments(plain)
        self._packed_arguments.append(packed)
        if entrant in self._stand_ins:
            return self._stand_ins[entrant], packed.ctypes.data
        if isinstance(family, BotFamily) and (family in python_bots or not family.compiles(self.game, plain)):
            return family.python_address(self.game, self.rules, plain), packed.ctypes.data
        return family.code_address(self.game, plain), packed.ctypes.data

    def arguments_of(self, entrant: int) -> Arguments:
        return self._entrants[entrant][1]

    def new_memory(self, games: int, seats: int) -> BotMemory:
        """Returns zeroed room for the bots' memory. Every bot gets it, since nothing can prove that one needs none."""
        return BotMemory(games if self.bots else 0, seats, is_likely_used=self.has_used_memory)

    # What they are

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
        """See `PolicyFamily.cost`. A bot's is known once it has been checked."""
        return [family.cost(arguments) for family, arguments in self._entrants]

    @property
    def are_all_vectorised(self) -> bool:
        """Code that stands in for a policy may read anything, and so never counts as vectorised."""
        return not self._stand_ins and all(family.is_vectorised(arguments) for family, arguments in self._entrants)

    @property
    def may_read_track_records(self) -> bool:
        """A bot in plain Python may, since it can ask any policy for a move."""
        return self.has_interpreted_bot or any(family.reads_track_records for family, _ in self._entrants)

    @property
    def has_searcher(self) -> bool:
        return any(policy.family.searches for policy in self.policies)

    @property
    def has_interpreted_bot(self) -> bool:
        """Whether a bot plays as plain Python. That is known once the bots have been checked."""
        return bool(self._python_bots)

    @cached_property
    def listeners(self) -> frozenset[int]:
        """The entrants that want to be told how each round and game ends. To find out, it starts any program."""
        bots = [bot for bot in self.bots if bot.wants_endings(self.game, self.rules)]
        return frozenset(entrant for entrant, policy in enumerate(self.policies) if policy.family in bots)

    @property
    def unrepeatable_bots(self) -> list[str]:
        """The bots that a check has found to be unrepeatable, as users know them."""
        unrepeatable = [bot for bot in self.bots if not bot.is_repeatable]
        return list(dict.fromkeys(policy.head for policy in self.policies if policy.family in unrepeatable))

    @property
    def has_used_memory(self) -> bool:
        return any(bot.has_used_memory for bot in self.bots)

    def usable_threads(self, threads: int) -> int:
        """A bot in plain Python gains nothing from threads, and may not be written for them."""
        return 1 if self.has_interpreted_bot else threads

    # When a bot goes wrong

    def retrying_in_python(self, play: Callable[[], T]) -> T:
        """Calls `play`. If that ends in a BotError that only compiled code has, it calls it again."""
        while True:
            python_bots = self._python_bots
            try:
                return play()
            except BotError:
                if self._python_bots == python_bots:
                    raise

    def look_into_fault(self, seen: BaseSeen) -> BotError:
        """Returns the error for the turn that an engine has stopped at, in games that have no record.

        A bot that fails there only when compiled goes over to plain Python, so that `retrying_in_python` tries again.
        """
        raise_waiting_error()
        failed_entrants = seen.entrant[seen.move == FAULT]
        failed = {policy.family for entrant, policy in enumerate(self.policies) if entrant in failed_entrants}
        if failed - self._python_bots:
            # Compiled code cannot say what it raised, so the turn is played again in Python.
            seen.random_draws[:] = 0
            ask_for_moves(seen, self.python_calls)
        for bot in self.bots:
            if bot in failed and bot.last_fault is None:
                bot.use_python(FAILS_ONLY_COMPILED)
        return self.fault_without_record()

    def fault_without_record(self) -> BotError:
        """Returns the error for a bot's fault in a game that cannot be played again and looked at."""
        raise_waiting_error()
        bots = {policy.head: policy.family for policy in self.policies if isinstance(policy.family, BotFamily)}
        faults = [f"{name} {bot.last_fault}" for name, bot in bots.items() if bot.last_fault]
        fault = faults[0] if faults else f"{' or '.join(bots or self.spellings)} made an illegal move."
        return BotError(
            f"The bot {fault}\nThat game cannot be played again, so there is no record of it. "
            "`cardsim simulate` gives one, if the bot keeps notes only in view.memory "
            "and takes chance only from view.random()."
        )
