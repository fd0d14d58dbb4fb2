"""Finds how good a policy's hands tend to be, by playing trial rounds. Advice needs that where no move is known."""

from functools import cached_property

import numpy as np

from cardsim.compiled.datatypes import Doubles, Key
from cardsim.compiled.fast_fields import fast_copy
from cardsim.compiled.python_calls import raise_waiting_error
from cardsim.compiled.rng import child
from cardsim.compiled.views import NOBODY
from cardsim.core.compiled_policies import CompiledPolicies, ask_for_moves
from cardsim.games.thirty_one.engine.house_rules import ABOVE_ANY_VALUE
from cardsim.games.thirty_one.engine.rules import losses_left_with
from cardsim.games.thirty_one.engine.state import LANES, MAX_PLAYERS, SharedHidden, SharedSeen
from cardsim.games.thirty_one.play.match import SharedMatch

_TRIAL_FILLS = 200  # of the lanes, for a policy of cost 1
_FEWEST_TRIAL_FILLS = 4
_FEWEST_HANDS_TO_TRUST = 30
_SHARE_FOR_UNSEEN_VALUES = 0.002


class UsualHands:
    """The hands that the one policy in `field` holds after each of its first turns, at the table of `match`."""

    def __init__(self, match: SharedMatch, field: CompiledPolicies, turns_told_apart: int, key: Key) -> None:
        self._match = match
        self._field = field
        self._turns_told_apart = turns_told_apart
        self._key = key

    def frequency_of_values(self, position: int) -> Doubles:
        """Returns how often the policy holds each value, after as many turns as this position has had."""
        seen = self._match.seen
        turns_had = min(int(seen.circuit[0]) + int(position < seen.position), self._turns_told_apart)
        has_knocked = int(position == seen.knocker[0])
        counts_by_turns = self._trial_counts[has_knocked]
        counts = counts_by_turns[turns_had]
        if counts.sum() < _FEWEST_HANDS_TO_TRUST:
            # A knock that the field never makes so early is read as any of its knocks.
            counts = counts_by_turns[1:].sum(axis=0)
        if not counts.any():
            return np.ones(len(counts))
        return counts + _SHARE_FOR_UNSEEN_VALUES * counts.sum() / len(counts)

    @cached_property
    def _trial_counts(self) -> Doubles:
        """Counts of the policy's hands in trial rounds: by whether it has just knocked, by turns had, and by value."""
        hidden, seen = map(fast_copy, self._match.engine.empty_lanes(self._match.rules, self._match.players))
        hidden.is_occupied[:] = True
        seen.players = self._match.seen.players
        seen.game[:] = range(LANES)
        seen.seat[:] = np.arange(MAX_PLAYERS)[:, None]
        seen.losses_left[:] = losses_left_with(seen.house_rules.lives, seen.house_rules)

        counts = np.zeros((2, self._turns_told_apart + 1, ABOVE_ANY_VALUE))
        for fill in range(max(_TRIAL_FILLS // self._field.costs[0], _FEWEST_TRIAL_FILLS)):
            memory = self._field.new_memory(LANES, self._match.players)
            seen.memory = memory.address
            # The key is quartered, so that adding to it cannot overflow.
            keys = child(self._key, fill) // 4 + np.arange(LANES)
            hidden.deal_key[:] = keys
            seen.policy_key[:] = keys
            self._play_trial_rounds(hidden, seen, counts)
        return counts

    def _play_trial_rounds(self, hidden: SharedHidden, seen: SharedSeen, counts: Doubles) -> None:
        hidden.is_playing[:] = False
        self._match.engine.rounds.deal(hidden, seen)
        self._match.engine.rounds.open_rounds(hidden, seen)
        if seen.position != 0:
            self._play_trial_turn(hidden, seen)  # the dealer's choice
        for turns_had in range(1, self._turns_told_apart + 1):
            for position in range(seen.players):
                before_any_knock = (hidden.is_playing == 1) & (seen.knocker == NOBODY)
                self._play_trial_turn(hidden, seen)
                knocked = (seen.knocker[before_any_knock] == position).astype(int)
                values = hidden.values[position][before_any_knock]
                np.add.at(counts[:, turns_had], (knocked, values), 1)

    def _play_trial_turn(self, hidden: SharedHidden, seen: SharedSeen) -> None:
        turns = self._match.engine.turns
        mover = int(seen.position)
        while seen.position == mover:
            turns.open_turn(hidden, seen)
            ask_for_moves(seen, self._field.calls)
            raise_waiting_error()
            if not turns.play_moves(hidden, seen):
                raise self._field.look_into_fault(seen)
