"""What a player's moves say of how they play: their chance under any person, and under any other policy.

A move's chance depends on cards that were not seen. So it is averaged over *histories*, each of which is one way that
those cards may have lain. Most histories explain nothing. So a particle filter keeps those that fit a *pilot*, which is
a person who could make any move. Their weights undo that choice, as in importance sampling.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from cardsim.compiled.addresses import argument_reader
from cardsim.compiled.datatypes import Address, Doubles, Key, Longs, Records
from cardsim.compiled.jit import kernel_for
from cardsim.compiled.rng import child_key, uniform
from cardsim.compiled.state import State
from cardsim.compiled.words import index
from cardsim.core.batch import turns_of
from cardsim.core.belief import Stretch
from cardsim.core.builtin import builtin_policy
from cardsim.core.calls import ask_policies
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game
from cardsim.core.match import BaseMatch
from cardsim.core.models import Model, agreement_with
from cardsim.core.person import PERSON_NAME, BaseClues, person_of
from cardsim.core.view import MOST_LEGAL_MOVES, NOBODY, BaseSeen, view_of
from cardsim.core.worlds import Players, worlds_of

# No move is quite impossible, since a record may have a slip of the pen.
_LEAST_CHANCE = 1e-5
_QUESTIONS_PER_HOLDING = 4


class Evidence(NamedTuple):
    """The histories that were kept of a stretch."""

    holdings: Longs  # a row for each history, and a column for each move
    clues: Records  # the same
    log_weights: Doubles  # for each history


class _Step(NamedTuple):
    """The particles at one move."""

    holdings: Longs
    clues: Records
    fits: Doubles  # under the pilot
    survivors: Longs  # the places of those that go on to the move before


def usual_pilot(game: Game) -> Doubles:
    """Returns the mean of each trait among strangers."""
    return np.array([np.mean(trait.prior) for trait in person_of(game).traits])


def evidence_in(game: Game, stretch: Stretch, pilot: Doubles, kept: int, key: Key) -> Evidence:
    """Keeps at most so many of a stretch's histories."""
    states = stretch.last_states
    steps = []
    for place, (before, move) in reversed(list(enumerate(stretch.played))):
        back = stretch.step_back(place, states, child_key(key, 2 * place))
        clues = clues_of(before, move, back.holdings)
        fits = log_chances(game, clues, pilot[None])[0]
        weights = np.exp(fits) * (back.is_possible + _LEAST_CHANCE**2)
        survivors = draw_evenly(weights, len(states) if place else kept, child_key(key, 2 * place + 1))
        states = back.states[survivors]
        steps.append(_Step(back.holdings, clues, fits, survivors))
    return _histories_in(steps[::-1])


def _histories_in(steps: list[_Step]) -> Evidence:
    """Follows the survivors of the first move to their forebears at each later move."""
    particles, counts = np.unique(steps[0].survivors, return_counts=True)
    lineage = [particles]
    for step in steps[1:]:
        lineage.append(step.survivors[lineage[-1]])
    traced = list(zip(steps, lineage, strict=True))
    holdings = np.column_stack([step.holdings[places] for step, places in traced])
    clues = np.column_stack([step.clues.take(places) for step, places in traced])
    fits = np.sum([step.fits[places] for step, places in traced], axis=0)
    return Evidence(holdings, clues, np.log(counts) - fits)


def draw_evenly(weights: Doubles, count: int, key: Key) -> Longs:
    """Returns so many places, each about as often as its weight says. That is systematic resampling."""
    running = weights.cumsum()
    return running.searchsorted((np.arange(count) + uniform(key)) / count * running[-1], side="right")


def fit_of_persons(game: Game, evidence: Evidence, persons: Doubles) -> Doubles:
    """Returns each person's log-likelihood. A term that is the same for all policies is left out."""
    return _over_histories(log_chances(game, evidence.clues, persons).sum(axis=2), evidence)


def fit_of_model(model: Model, stretch: Stretch, evidence: Evidence, key: Key) -> float:
    """Like `fit_of_persons`, for a policy that can only be asked."""
    questions = evidence.holdings.T.repeat(_QUESTIONS_PER_HOLDING, axis=1)
    answers = [
        agreement_with(model, before, move, holdings, child_key(key, number))
        for number, ((before, move), holdings) in enumerate(zip(stretch.played, questions, strict=True))
    ]
    agreement = np.reshape(answers, (len(answers), -1, _QUESTIONS_PER_HOLDING)).mean(axis=2).T
    chances = (1 - model.straying) * agreement + model.straying / evidence.clues["legal_moves"]
    return float(_over_histories(np.log(chances).sum(axis=1), evidence))


def _over_histories(fits: Doubles, evidence: Evidence) -> Doubles:
    weighted = fits + evidence.log_weights
    best = weighted.max(axis=-1, keepdims=True)
    return best[..., 0] + np.log(np.exp(weighted - best).sum(axis=-1))


def log_chances(game: Game, clues: Records, persons: Doubles) -> Doubles:
    """Returns an array like `clues` for each person. `persons` has a row of traits for each."""
    rows = np.ascontiguousarray(persons, np.float64)
    chances = np.empty((len(rows), clues.size))
    _chance_kernel(game)(clues.reshape(-1), rows.ctypes.data, rows.strides[0], chances)
    return np.log(chances + _LEAST_CHANCE).reshape(len(rows), *clues.shape)


@cache
def _chance_kernel(game: Game) -> Callable[[Records, Address, int, Doubles], None]:
    contract = person_of(game)
    values_class = contract.values_class
    chance = contract.chance
    read_values = argument_reader([0.0] * len(contract.traits))

    @kernel_for(game.name)
    def work_out_chances(clues: Records, persons: Address, bytes_per_person: int, chances: Doubles) -> None:
        for person in range(len(chances)):
            values = values_class(*read_values(persons + person * bytes_per_person))
            for row in range(len(clues)):
                of_move: BaseClues = clues[index(row)]
                by_slip = values.slips / of_move.legal_moves
                unskilled = (1 - values.slips) * chance(of_move, values) + by_slip
                by_skill = values.skill * (of_move.move == of_move.experts_move)
                chances[index(person), index(row)] = (1 - values.skill) * unskilled + by_skill

    return work_out_chances


def clues_of(match: BaseMatch, move: int, holdings: Longs) -> Records:
    """Returns the clues of a move, for the player to move with each of some holdings."""
    expert = _expert(match.game)
    hidden, seen = worlds_of(match.game).start_states(match, Players(expert, [0] * match.players))
    clues = np.zeros(len(holdings), person_of(match.game).clues)
    clues["move"] = move
    _notice_kernel(match.game)(hidden, seen, expert.calls, holdings, np.empty(MOST_LEGAL_MOVES, np.int64), clues)
    return clues


@cache
def _expert(game: Game) -> CompiledPolicies:
    """It is the same under any rules. As a person, it needs no code of its own."""
    return CompiledPolicies(game, game.read_rules(), [builtin_policy(game, f"{PERSON_NAME}:skill=1")])


@cache
def _notice_kernel(game: Game) -> Callable[[State, BaseSeen, Longs, Longs, Longs, Records], None]:
    turns = turns_of(game)
    suppose = worlds_of(game).suppose
    notice = person_of(game).notice
    view_class = view_of(game)

    @kernel_for(game.name)
    def notice_all(hidden: State, seen: BaseSeen, calls: Longs, holdings: Longs, room: Longs, clues: Records) -> None:
        lanes = len(seen.entrant)
        for first in range(0, len(holdings), lanes):
            count = min(lanes, len(holdings) - first)
            for lane in range(count):
                suppose(hidden, seen, lane, holdings[first + lane])
            turns.open_turn(hidden, seen)
            for lane in range(count, lanes):
                seen.entrant[lane] = NOBODY
            ask_policies(seen, calls)
            for lane in range(count):
                view = view_class(seen, index(lane))
                of_move: BaseClues = clues[first + lane]
                of_move.experts_move = seen.move[lane]
                of_move.legal_moves = view._list_legal_moves(room)
                notice(view, of_move)

    return notice_all
