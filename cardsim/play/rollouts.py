"""Plays a move out to the end of the game, once for each guess at the hidden cards, in any game.

What a guess is, and how it is laid out, is the game's own part. See `cardsim.core.guessing`.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from cardsim.bots.reader import PolicyReader
from cardsim.compiled.calls import ask_policies
from cardsim.compiled.datatypes import Bytes, Doubles, Key, Longs
from cardsim.compiled.jit import kernel_for
from cardsim.compiled.rng import child
from cardsim.compiled.state import State, copy_of, overwrite
from cardsim.compiled.views import BaseSeen
from cardsim.core.batch import NO_FAULT, Batch, new_batch, win_shares
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game
from cardsim.core.guessing import ROLLOUT_STREAM
from cardsim.core.match import EngineMatch
from cardsim.core.phrases import what_players_do
from cardsim.text.options import Value

# A batch fills the lanes this many times. That bounds the room that the bots' memory takes.
_FILLS_PER_BATCH = 64
# In place of a move: the mover's own policy makes the first move too.
POLICYS_MOVE = -1


class _Start(NamedTuple):
    """Where a batch of rollouts starts from."""

    hidden: State
    seen: BaseSeen
    move: int
    key: Key
    first_guess: int  # the number of the batch's first guess among all


_RolloutKernel = Callable[[_Start, State, BaseSeen, Batch, object, Longs], bool]


class Lookahead:
    """A position with a policy in every seat, from which moves are played out."""

    def __init__(self, match: EngineMatch, policies: CompiledPolicies, seating: Sequence[int], key: Key) -> None:
        """`seating` has each seat's entrant among the policies. The mover plays on as theirs."""
        assert match.to_move is not None
        self.match = match
        self.seat = match.to_move
        self.key = key
        self.guesser = match.game.load_guessing().new_guesser(match, policies, seating, key)
        self._policies = policies
        self._seating = seating
        self._start_hidden, self._start_seen = self.guesser.start_states()

    def win_shares(self, guesses: Bytes, move: int, key: Key, among_equals: bool = False) -> Doubles:
        """Returns every seat's part of the win, with a row per guess, after the mover makes `move`.

        The number of guesses must be a multiple of the game's lanes. With the same key, each guess gets the same
        random numbers under every move. For `among_equals`, see `Guesser.chances_among_equals`.
        """
        lanes = len(self._start_seen.entrant)
        if len(guesses) % lanes:
            # The kernel would write past the end of its arrays.
            raise ValueError(f"{len(guesses)} guesses are no multiple of {lanes} lanes.")
        batch_size = _FILLS_PER_BATCH * lanes
        shares = []
        for first_guess in range(0, len(guesses), batch_size):
            start = _Start(self._start_hidden, copy_of(self._start_seen), move, key, first_guess)
            shares.append(self._play_batch(start, guesses[first_guess : first_guess + batch_size], among_equals))
        return np.concatenate(shares)

    def _play_batch(self, start: _Start, guesses: Bytes, among_equals: bool) -> Doubles:
        match = self.match
        batch = new_batch(len(guesses), match.players, len(match.game.counters))
        batch.seating[:] = self._seating
        memory = self._policies.new_memory(len(guesses), match.players)
        start.seen.memory = memory.address

        hidden = copy_of(start.hidden)
        seen = copy_of(start.seen)
        rollouts = self.guesser.new_rollouts(guesses)
        if not _rollout_kernel(match.game)(start, hidden, seen, batch, rollouts, self._policies.calls):
            raise self._policies.look_into_fault(seen)
        if among_equals:
            return self.guesser.chances_among_equals(batch, rollouts, usual_table(match))
        if self.guesser.finish_games(hidden, seen, batch, rollouts) != NO_FAULT:
            raise self._policies.look_into_fault(seen)
        return win_shares(batch)


def describe_later_episodes(game: Game) -> list[str]:
    """Returns what rollouts `among_equals` assume. In a game of one deal they assume nothing."""
    if game.deal_counter is None:
        return []
    return [f"In the rounds after this one, all players {what_players_do(game, game.usual_policy)}."]


def usual_table(match: EngineMatch) -> CompiledPolicies:
    """Returns the game's usual policy, as the only entrant under a match's rules."""
    return _usual_table(match.game, tuple(match.rules.items()))


@lru_cache(maxsize=8)
def _usual_table(game: Game, rules: tuple[tuple[str, Value], ...]) -> CompiledPolicies:
    return CompiledPolicies(game, dict(rules), [PolicyReader(game).read(game.usual_policy)])


@cache
def _rollout_kernel(game: Game) -> _RolloutKernel:
    turns = game.load_turns()
    guessing = game.load_guessing()

    @kernel_for(game.name)
    def play_episodes(
        start: _Start, hidden: State, seen: BaseSeen, batch: Batch, rollouts: object, calls: Longs
    ) -> bool:
        """Plays the episode in hand to its end in every guess. Returns False at an illegal move."""
        lanes = len(seen.entrant)
        stream = child(start.key, ROLLOUT_STREAM)
        for first_game in range(0, len(batch.places), lanes):
            overwrite(hidden, start.hidden)
            overwrite(seen, start.seen)
            for lane in range(lanes):
                seen.game[lane] = first_game + lane
                seen.policy_key[lane] = child(stream, start.first_guess + first_game + lane)
            guessing.lay_guesses(hidden, seen, batch, rollouts)

            if start.move != POLICYS_MOVE:
                turns.open_turn(hidden, seen)
                for lane in range(lanes):
                    seen.move[lane] = start.move
                turns.play_moves(hidden, seen)  # it is legal whatever the hidden cards are
            while turns.any_playing(hidden):
                turns.open_turn(hidden, seen)
                ask_policies(seen, calls)
                if not turns.play_moves(hidden, seen):
                    return False
            guessing.leave_lanes(hidden, seen, batch, rollouts)
        return True

    return play_episodes
