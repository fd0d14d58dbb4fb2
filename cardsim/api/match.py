"""`cardsim.Match`: one game that a user's program plays step by step."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Hashable, Mapping
from copy import deepcopy
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from cardsim.bots.reader import PolicyReader
from cardsim.compiled.fast_fields import fast_copy
from cardsim.core.belief import belief_of
from cardsim.core.bot_memory import MEMORY_SLOTS, BotMemory
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import MAIN_STREAM, Game, Rules, open_game
from cardsim.core.match import BaseMatch, GameKeys, match_class
from cardsim.core.playing import ask, tell_bot
from cardsim.core.python_view import python_view_class, read_move
from cardsim.core.records import LABEL_KEYS, open_record, optional_game, read_position
from cardsim.core.view import BaseView
from cardsim.errors import InputError
from cardsim.runs.options import File
from cardsim.text.parsing import DEFAULT_SEED, read_seed


class _Memory(NamedTuple):
    policy: object  # as the user gave it. Once it is read, it may hold compiled code or a process.
    memory: BotMemory


class Match:
    """One game, step by step. Seats count from 1, and moves are text, as records spell them."""

    def __init__(
        self,
        game: File,
        players: int | None = None,
        *,
        rules: Mapping[str, object] | None = None,
        preset: str | None = None,
        seed: int = DEFAULT_SEED,
    ) -> None:
        """Deals a game. Its cards are those of the first game that `trace` plays with the same seed."""
        found = open_game(game)
        house_rules, player_count = found.read_table(players, rules, preset)
        self._start(match_class(found)(house_rules, player_count, _first_keys(seed)))

    @classmethod
    def from_record(cls, record: Mapping[str, Any], *, seed: int = DEFAULT_SEED, game: File | None = None) -> Self:
        """Returns the game after a record's last move. The seed deals the cards that the record leaves unknown.

        A record of your own game needs its file as `game`.
        """
        return cls._following(record, optional_game(game), _first_keys(seed))

    @classmethod
    def _following(cls, record: object, game: Game | None, keys: GameKeys, policies: PolicyCache | None = None) -> Self:
        match, parts = open_record(record, game)
        match.set_keys(keys)
        match.go_on_from(parts)
        followed = cls._around(match, policies)
        followed._labels = {key: deepcopy(parts[key]) for key in LABEL_KEYS if key in parts}
        return followed

    @classmethod
    def from_position(cls, game: str, *, hand: str, seed: int = DEFAULT_SEED, **position: object) -> Self:
        """Returns a typed position, with seat 1 to move. It takes the same keywords for that as `cardsim.advise`.

        The seed deals the cards that seat 1 cannot see.
        """
        typed = cls._around(read_position(game, None, hand=hand, **position))
        return typed._redealt(_keys(seed, "position"))

    @classmethod
    def _around(cls, match: BaseMatch, policies: PolicyCache | None = None) -> Self:
        new = object.__new__(cls)
        new._start(match, policies)
        return new

    def _start(self, match: BaseMatch, policies: PolicyCache | None = None) -> None:
        self._match = match
        self._policies = policies or PolicyCache(match.game, match.rules)
        self._labels: dict[str, object] = {}  # what a record said beyond its game
        self._view_memory = np.zeros((match.players, MEMORY_SLOTS))  # each seat's `view().memory`
        self._memories: list[_Memory] = []  # of the policies that have suggested moves

    # The position

    @property
    def to_move(self) -> int | None:
        """The seat to move, or None once the game is over."""
        seat = self._dealt().to_move
        return None if seat is None else seat + 1

    def legal_moves(self) -> list[str]:
        """Returns every move that the seat to move may make. There are none once the game is over."""
        match = self._dealt()
        return [] if match.to_move is None else match.view._spell_moves(match.legal_moves())

    def view(self) -> Any:
        """Returns what a bot in the seat to move would be handed. It stays as it is when the game goes on."""
        match = self._in_play("there is no view")
        seen = fast_copy(match.seen)
        seen.random_draws[0] = 0
        return python_view_class(match.game)(seen, 0, self._policies, self._view_memory[match.to_move])

    def _dealt(self) -> BaseMatch:
        """Returns the game, after dealing any round that is due at the end of its record.

        `from_record` does not deal it, so that `record()` and `result()` at first agree with the record.
        """
        if not self._match.deals_for_itself:
            self._match.deal_on()
        return self._match

    def _in_play(self, what_is_lacking: str) -> BaseMatch:
        match = self._dealt()
        if match.to_move is None:
            raise InputError(f"The game is over, so {what_is_lacking}. Check `to_move` first.")
        return match

    # Playing

    def play(self, move: str | int) -> None:
        """Makes a move, given as text or as a bot returns it. An illegal one raises InputError, and changes nothing."""
        match = self._in_play("no move can be made")
        match.play(match.read_move(move) if isinstance(move, str) else read_move(move, match.view))
        for policy, memory in self._memories:
            for seat in memory.endings_told:
                tell_bot(match, self._policies.read(policy).policies[0], memory, seat)

    def suggest(self, policy: str | Callable[..., object]) -> str:
        """Returns the move that a policy would make, and does not make it. A bot keeps its memory from call to call."""
        match = self._in_play("there is no move to suggest")
        policies = self._policies.read(policy)
        memory = self._memory_of(policy, policies)
        if policies.listeners:
            tell_bot(match, policies.policies[0], memory, match.view.seat - 1)
        return match.spell_move(ask(match, policies, memory))

    def _memory_of(self, policy: object, policies: CompiledPolicies) -> BotMemory:
        """Returns a policy's memory in this match, which is new at its first suggestion."""
        for earlier in self._memories:
            if self._policies.read(earlier.policy) is policies:
                return earlier.memory
        memory = policies.new_memory(1, self._match.players)
        self._memories.append(_Memory(policy, memory))
        return memory

    # Other matches

    def copy(self) -> Self:
        """Returns the same game, with the same cards to come, to be played on by itself."""
        twin = self._around(self._match.copy(), self._policies)
        twin._labels = self._labels
        twin._view_memory[:] = self._view_memory
        twin._memories = [_Memory(policy, memory.copy()) for policy, memory in self._memories]
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: Mapping[int, object]) -> Self:
        """If a bot has been copied along with the match, the copy gets its notes."""
        twin = self.copy()
        twin._memories = [_Memory(memo.get(id(policy), policy), memory) for policy, memory in twin._memories]
        return twin

    def __getstate__(self) -> dict[str, object]:
        """A bot that has noted nothing is left out, since pickle cannot take every function."""
        return vars(self) | {"_memories": [each for each in self._memories if not each.memory.is_blank]}

    def guess(self, seed: int = DEFAULT_SEED) -> Self:
        """Returns a copy in which all that the seat to move has not seen is dealt anew, to agree with what it has seen.

        The bots' memory starts afresh there, since the other seats' notes may tell of their real cards.
        """
        self._in_play("there is nothing to guess")
        guess = self._redealt(_keys(seed, "guess"))
        guess._labels = self._labels
        guess._match.given_rounds = guess._match.finished_rounds
        return guess

    def _redealt(self, keys: GameKeys) -> Self:
        match = self._match
        if match.to_move is None:
            raise InputError("That deal ends the game at once, so there is no move to make.")
        belief = belief_of(match.game)
        if match.has_history:
            return self._around(belief.guess(match, keys), self._policies)
        return self._around(belief.match_from_view(match.rules, match.view, keys), self._policies)

    # The game so far

    def record(self) -> dict[str, Any]:
        """Returns the game so far with all its cards, as `trace` gives it."""
        if not self._match.has_history:
            raise InputError(
                "This match began in the middle of a game, from a view or a typed position, so it has no record. "
                "For one that has, use Match.from_record or match.guess."
            )
        return self._match.record() | deepcopy(self._labels)

    def result(self) -> dict[str, Any]:
        """Returns how the game stands, as `replay` gives it."""
        return self._match.result()

    def __str__(self) -> str:
        """The position as the seat to move sees it."""
        match = self._dealt()
        return match.describe_winners() if match.to_move is None else match.describe_position()

    def __repr__(self) -> str:
        match = self._match
        standing = "finished" if match.to_move is None else f"seat {match.to_move + 1} to move"
        return f"<cardsim.Match: {match.game.title}, {match.players} players, {standing}>"


def new_match(policies: PolicyCache, players: int, keys: GameKeys, record: object = None) -> Match:
    """Returns a game whose suggestions come from policies that have been read already. Any record must fit those."""
    if record is not None:
        return Match._following(record, policies.game, keys, policies)
    return Match._around(match_class(policies.game)(policies.rules, players, keys), policies)


def _first_keys(seed: int) -> GameKeys:
    return _keys(seed, MAIN_STREAM).of_deal(0)


def _keys(seed: int, stream: str) -> GameKeys:
    """Each way of dealing has a stream of its own. Otherwise a guess with a match's seed would be the truth."""
    return GameKeys.of_stream(read_seed(seed), stream)


class PolicyCache:
    """Reads the policies that `Match.suggest` is asked about, each of them once.

    A match shares one cache with its copies and guesses. Only a new match reads a bot's file again.
    """

    def __init__(self, game: Game, rules: Rules) -> None:
        self.game = game
        self.rules = rules
        self._policies: dict[Hashable, CompiledPolicies] = {}

    @cached_property
    def _reader(self) -> PolicyReader:
        reader = PolicyReader(self.game)
        weakref.finalize(self, reader.close)
        return reader

    def read(self, policy: object) -> CompiledPolicies:
        """Returns a policy as the only entrant. It is given as text, or as a Python object."""
        key = _key_of(policy)
        if key not in self._policies:
            self._policies[key] = self._read_anew(policy)
        return self._policies[key]

    def guess(self, view: BaseView, seed: int) -> Match:
        match = belief_of(self.game).match_from_view(self.rules, view, _keys(seed, "guess from view"))
        return Match._around(match, self)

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
