"""Reads the policies that `Match.suggest` is asked about, each of them once."""

import weakref
from collections.abc import Hashable
from functools import cached_property
from pkgutil import resolve_name
from typing import Protocol, Self

from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game, Rules
from cardsim.core.policy import Policy
from cardsim.errors import InputError

# A bot can guess a match, and a match can ask a bot. Bots are built on matches, so this way round goes by name.
_READER = "cardsim.bots.reader:PolicyReader"


class _Reader(Protocol):
    def read_one(self, given: object) -> Policy: ...

    def close(self) -> None: ...


class PolicyCache:
    """A match shares one cache with its copies and guesses. Only a new match reads a bot's file again."""

    def __init__(self, game: Game, rules: Rules) -> None:
        self.game = game
        self.rules = rules
        self._policies: dict[Hashable, CompiledPolicies] = {}

    @cached_property
    def _reader(self) -> _Reader:
        reader: _Reader = resolve_name(_READER)(self.game)
        weakref.finalize(self, reader.close)
        return reader

    def read(self, policy: object) -> CompiledPolicies:
        """Returns a policy as the only entrant. It is given as text, or as a Python object."""
        key = _key_of(policy)
        if key not in self._policies:
            self._policies[key] = self._read_anew(policy)
        return self._policies[key]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[Game, Rules]]:
        """In another process it starts empty."""
        return type(self), (self.game, self.rules)

    def close(self) -> None:
        """Ends the programs among the policies. Any policy that is asked for later is read anew."""
        if reader := vars(self).pop("_reader", None):
            reader.close()
        self._policies.clear()

    def _read_anew(self, policy: object) -> CompiledPolicies:
        if isinstance(policy, list | tuple | dict):
            raise InputError("suggest takes one policy. Call it once for each.")
        policies = CompiledPolicies(self.game, self.rules, [self._reader.read_one(policy)])
        for bot in policies.bots:
            # To compile and check a bot takes seconds, and would save microseconds on single moves.
            bot.is_interpreted = True
        return policies


def _key_of(policy: object) -> Hashable:
    """Equal policies count as one, since each mention of a method makes a new object."""
    try:
        hash(policy)
    except TypeError:
        return id(policy)
    return policy
