"""Reads the opponents' choices of ask: on which decks would their policies have asked as they did?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiled.calls import ask_policies
from cardsim.compiled.datatypes import Bytes, Doubles, Key, Longs
from cardsim.compiled.jit import kernel
from cardsim.compiled.python_calls import raise_waiting_error
from cardsim.compiled.rng import child
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.games.hopp_i_havet.engine.state import LANES, Hidden, Seen
from cardsim.games.hopp_i_havet.engine.turns import open_turn
from cardsim.games.hopp_i_havet.play.laying import Rollouts, lay_decks, new_rollouts, start_states
from cardsim.games.hopp_i_havet.play.match import HoppIHavetMatch
from cardsim.games.hopp_i_havet.play.reading import DeckReading

_LATEST_ASKS_READ = 3
# A policy may draw lots, so it is asked several times about each deck: this many times, divided by its cost.
_TRIES_OF_A_FAST_POLICY = 32
# No deck is ruled out, since a few tries can miss an ask that the policy sometimes makes.
_LEAST_LIKELIHOOD = 0.01


class _Question(NamedTuple):
    move: int
    tries: int
    key: Key


def likelihood_of_asks(
    match: HoppIHavetMatch, policies: CompiledPolicies, seating: Sequence[int], decks: Bytes, key: Key
) -> Doubles:
    """Returns how well each deck explains the opponents' latest asks. The decks must fill the lanes evenly."""
    asks = [(earlier, move) for earlier, move in match.past_moves() if earlier.to_move != match.to_move]
    likelihood = np.ones(len(decks))
    for earlier, move in asks[-_LATEST_ASKS_READ:]:
        entrant = seating[earlier.view.seat - 1]
        if not policies.policies[entrant].family.reveals_hand:
            continue
        hidden, seen = start_states(earlier, policies, seating)
        memory = policies.new_memory(len(decks), match.players)
        seen.memory = memory.address
        question = _Question(move, max(_TRIES_OF_A_FAST_POLICY // policies.costs[entrant], 1), key)
        rollouts = new_rollouts(earlier, DeckReading(earlier), decks)
        agreements = np.zeros(len(decks))
        _count_agreements(hidden, seen, rollouts, policies.calls, question, agreements)
        raise_waiting_error()
        likelihood *= np.maximum(agreements / question.tries, _LEAST_LIKELIHOOD)
    return likelihood


@kernel
def _count_agreements(
    hidden: Hidden, seen: Seen, rollouts: Rollouts, calls: Longs, question: _Question, agreements: Doubles
) -> None:
    for first_deck in range(0, len(agreements), LANES):
        for lane in range(LANES):
            seen.game[lane] = first_deck + lane
        lay_decks(hidden, seen, rollouts)
        for attempt in range(question.tries):
            for lane in range(LANES):
                seen.policy_key[lane] = child(child(question.key, first_deck + lane), attempt)
            open_turn(hidden, seen)
            ask_policies(seen, calls)
            for lane in range(LANES):
                agreements[first_deck + lane] += seen.move[lane] == question.move
