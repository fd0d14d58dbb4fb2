"""A model of a player, which gives the probability of a move. It works for any policy, by asking it many times."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Doubles, Key, Longs
from cardsim.compiled.jit import kernel, kernel_for
from cardsim.compiled.rng import child, child_key, uniform
from cardsim.compiled.state import State
from cardsim.compiled.words import index
from cardsim.core.batch import turns_of
from cardsim.core.calls import ask_policies, raise_waiting_error
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game
from cardsim.core.match import BaseMatch
from cardsim.core.policy import Policy
from cardsim.core.view import NOBODY, BaseSeen
from cardsim.core.worlds import Players, worlds_of

# To lay a question out costs about as much as this many moves of the usual policy.
_COST_TO_ASK = 4
_FEWEST_QUESTIONS = 1024
_MOST_QUESTIONS_PER_HOLDING = 256


class Model(NamedTuple):
    """A player who follows a policy, but who may stray from it with any legal move."""

    alone: CompiledPolicies  # with the policy as the only entrant
    straying: float  # the chance of that, at each move
    is_believed: bool  # whether the user has said that this is how the player plays

    @property
    def policy(self) -> Policy:
        return self.alone.policies[0]


class MoveChances(NamedTuple):
    """The probability of one move with each of some holdings, in its two parts."""

    by_policy: Doubles
    by_straying: float

    @property
    def total(self) -> Doubles:
        return self.by_policy + self.by_straying


class _Questions(NamedTuple):
    holdings: Longs  # a question for each
    move: int
    key: Key


def chances_of_move(
    model: Model, match: BaseMatch, move: int, holdings: Longs, importance: Doubles, work: float, key: Key
) -> MoveChances:
    """Returns how likely the player to move is to make this move, with each holding.

    The questions that `work` pays for are shared out by importance. A holding that gets less than one is asked about
    by lot, and its answer then counts for more. So each chance is right on average, however few the questions.
    """
    by_straying = model.straying / len(match.legal_moves())
    if not model.policy.family.reveals_hand:
        return MoveChances(np.full(len(holdings), (1 - model.straying) / len(match.legal_moves())), by_straying)

    questions = max(work / (model.alone.costs[0] + _COST_TO_ASK), _FEWEST_QUESTIONS)
    per_importance = questions / importance.sum()
    room = np.empty(len(holdings), np.int64)
    asked = room[: _draw_lots(importance, per_importance, child_key(key, -1), room)]
    shares = per_importance * importance[asked]
    tries = np.minimum(np.maximum(shares.round(), 1), _MOST_QUESTIONS_PER_HOLDING).astype(np.int64)
    answers = agreement_with(model, match, move, holdings[asked].repeat(tries), key)
    agreement = np.add.reduceat(answers, tries.cumsum() - tries) / tries
    by_policy = np.zeros(len(holdings))
    by_policy[asked] = (1 - model.straying) * agreement / np.minimum(shares, 1)
    return MoveChances(by_policy, by_straying)


@kernel
def _draw_lots(importance: Doubles, per_importance: float, key: Key, asked: Longs) -> int:
    """Lists the holdings to ask about, and returns their number."""
    count = 0
    for row in range(len(importance)):
        asked[index(count)] = row
        count += uniform(child(key, row)) < per_importance * importance[index(row)]
    return count


def agreement_with(model: Model, match: BaseMatch, move: int, holdings: Longs, key: Key) -> Doubles:
    """Asks the policy once about each holding. Returns 1 for each that it answers with the move, and 0 for the rest."""
    questions = _Questions(holdings, int(move), key)
    hidden, seen = worlds_of(match.game).start_states(match, Players(model.alone, [0] * match.players))
    memory = model.alone.new_memory(len(seen.entrant), match.players)
    seen.memory = memory.address
    agreements = np.zeros(len(questions.holdings))
    _question_kernel(match.game)(hidden, seen, questions, model.alone.calls, memory.slots, agreements)
    raise_waiting_error()
    return agreements


@cache
def _question_kernel(game: Game) -> Callable[[State, BaseSeen, _Questions, Longs, Doubles, Doubles], None]:
    turns = turns_of(game)
    suppose = worlds_of(game).suppose

    @kernel_for(game.name)
    def ask_about_holdings(
        hidden: State, seen: BaseSeen, questions: _Questions, calls: Longs, memory: Doubles, agreements: Doubles
    ) -> None:
        lanes = len(seen.entrant)
        for first in range(0, len(agreements), lanes):
            for slot in range(len(memory)):
                memory[slot] = 0
            for lane in range(lanes):
                row = min(first + lane, len(agreements) - 1)
                seen.game[lane] = lane
                seen.policy_key[lane] = child(questions.key, row)
                suppose(hidden, seen, lane, questions.holdings[row])
            turns.open_turn(hidden, seen)
            for lane in range(len(agreements) - first, lanes):
                seen.entrant[lane] = NOBODY
            ask_policies(seen, calls)
            for lane in range(min(lanes, len(agreements) - first)):
                agreements[first + lane] = seen.move[lane] == questions.move

    return ask_about_holdings
