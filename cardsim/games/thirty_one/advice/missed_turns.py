"""Finds rounds that lead to a typed position, whose earlier turns are not known.

A round follows from its shuffled deck, and from a key for the lots that are drawn in each turn. Each lane holds one
such round, and changes it by the Metropolis-Hastings algorithm. A step trades two cards of the deck, and has the models
play the round again. The chain is drawn towards the rounds that end as typed, and only those are kept.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Annotated, NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bytes, Doubles, Key, Longs
from cardsim.compiled.jit import inline, kernel, kernel_for
from cardsim.compiled.rng import below, child, child_key, draw_below, numpy_stream, uniform
from cardsim.compiled.state import LANE, State, copy_of, new_state, overwrite
from cardsim.compiled.words import count_bits, has_bit, index, nth_bit, wide
from cardsim.core.builtin import builtin_policy
from cardsim.core.calls import ask_policies
from cardsim.core.cards import CARD_COUNT, cards_in_set, set_of_cards
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Game
from cardsim.core.models import Model
from cardsim.core.view import NOBODY
from cardsim.games.thirty_one.advice.worlds import COLUMNS, COUNT, HANDS, TABLE, shared_worlds
from cardsim.games.thirty_one.engine.driver import AnyEngine
from cardsim.games.thirty_one.engine.state import LANES, SharedHidden, SharedSeen
from cardsim.games.thirty_one.match import SharedMatch

ANY_COUNT = -1
# A later turn is taken for an earlier one of the same player. By then the hands hardly change any more.
_MOST_TURNS = 64

# In moves of the usual policy: what a step costs in one lane, and each turn in it, beyond the policies' own cost.
_COST_OF_STEP = 14
_COST_OF_TURN = 1
# A chain needs many steps to forget its start. So the chains get more work than the reading of a record does.
_WORK_FACTOR = 2
_FEWEST_STEPS = 400
_MOST_LOOKS = 256

# The chance of a step that misses the position by one thing more. It is lowered until enough of the lanes fit.
_FIRST_LENIENCE = 0.05
_LENIENCE_FACTOR = 0.6
_BURN_IN_STAGES = 10
_ENOUGH_FITTING = 0.2
# How often a card that belongs somewhere is traded for one that lies there in its stead.
_AIMING = 0.8


class Target(NamedTuple):
    """Where the rounds must lead."""

    world: Longs  # it has only the cards that were typed, and ANY_COUNT unless that was typed too
    drawn: Sequence[int]  # the mover's draw in this turn, which therefore lay in the stock until now


class _Goal(NamedTuple):
    world: Longs
    cards: Longs  # each typed card
    columns: Longs  # where each of those belongs
    knocker: int
    turns: int
    tradable: int  # the set of all cards but the mover's draw. They come first in each deck.
    places_in_play: int
    straying: Doubles  # by offset
    straying_entrant: int


class _Chains(State):
    lanes = LANES

    decks: Annotated[Bytes, LANE, CARD_COUNT]
    turn_keys: Annotated[Longs, LANE, _MOST_TURNS + 1]
    worlds: Annotated[Longs, LANE, COLUMNS]
    misses: Annotated[Longs, LANE]

    # The step in hand.
    trial_worlds: Annotated[Longs, LANE, COLUMNS]
    traded: Annotated[Longs, LANE, 2]  # places in the deck
    aimed: Annotated[Longs, LANE]  # the number of the typed card that is traded, or -1
    rekeyed_turn: Annotated[Longs, LANE]
    old_key: Annotated[Longs, LANE]


class _Lanes(NamedTuple):
    """The engine's states: before the deal, and to play in."""

    start_hidden: SharedHidden
    start_seen: SharedSeen
    hidden: SharedHidden
    seen: SharedSeen
    calls: Longs
    memory: Doubles


def turns_missed(match: SharedMatch) -> int:
    """Returns the turns of a typed position's round so far. The dealer's choice counts as one."""
    turns = match.view.turn - 1
    players = match.view.players
    if turns > _MOST_TURNS:
        turns = _MOST_TURNS - (_MOST_TURNS - turns) % players
    return turns + bool(match.rules.get("dealer_choice"))


def worlds_leading_to(match: SharedMatch, target: Target, models: Sequence[Model], work: int, key: Key) -> Longs:
    """Returns the worlds of the rounds that were found, chain after chain. There may be none.

    `models` goes by offset. A player who strays plays that turn at random.
    """
    distinct = list(dict.fromkeys(model.policy for model in models))
    policies = CompiledPolicies(match.game, match.rules, [*distinct, builtin_policy(match.game, "random")])
    memory = policies.new_memory(LANES, match.players)
    hidden, seen = match.engine.lanes_for(policies, match.players, memory.address)
    _seat_players(hidden, seen, match, [distinct.index(model.policy) for model in models])
    lanes = _Lanes(hidden, seen, copy_of(hidden), copy_of(seen), policies.calls, memory.slots)

    deck = [card for card in match.deck.cards if card not in target.drawn]
    goal = _goal_for(match, target, models, deck, straying_entrant=len(distinct))
    chains = _new_chains(deck, target.drawn, key)
    mean_cost = sum(model.alone.costs[0] for model in models) / len(models)
    # A policy that looks at every opponent takes longer at a larger table.
    step_cost = _COST_OF_STEP + goal.turns * (_COST_OF_TURN + mean_cost * (len(models) + 4) / 8)
    steps = max(int(_WORK_FACTOR * work / (LANES * step_cost)), _FEWEST_STEPS)

    def walk(step_count: int, lenience: float, stage: int) -> None:
        if not _walk_kernel(match.game, match.engine)(lanes, goal, chains, step_count, lenience, child_key(key, stage)):
            raise policies.look_into_fault(lanes.seen)

    lenience = _FIRST_LENIENCE
    for stage in range(_BURN_IN_STAGES):
        walk(steps // 3 // _BURN_IN_STAGES, lenience, stage)
        if np.mean(chains.misses == 0) < _ENOUGH_FITTING:
            lenience *= _LENIENCE_FACTOR

    # The chains are looked at after fixed numbers of steps. To look as soon as one fits would be biased.
    looks = min(steps // 8, _MOST_LOOKS)
    worlds = np.zeros((LANES, looks, COLUMNS), np.int64)
    fits = np.zeros((LANES, looks), bool)
    for look in range(looks):
        walk(2 * steps // 3 // looks, lenience, _BURN_IN_STAGES + look)
        worlds[:, look] = chains.worlds
        fits[:, look] = chains.misses == 0
    return worlds[fits]


def _seat_players(hidden: SharedHidden, seen: SharedSeen, match: SharedMatch, entrants: list[int]) -> None:
    seen.players = len(entrants)
    seen.keeps_track_records = False
    seen.game[:] = range(LANES)
    seen.seat[:] = match.seen.seat[:, :1]
    seen.losses_left[:] = match.seen.losses_left[:, :1]
    hidden.is_occupied[:] = True
    hidden.entrant[: len(entrants)] = np.array(entrants)[:, None]


def _goal_for(
    match: SharedMatch, target: Target, models: Sequence[Model], deck: list[int], straying_entrant: int
) -> _Goal:
    typed_columns = range(HANDS, TABLE + 1)
    typed = [(card, column) for column in typed_columns for card in cards_in_set(int(target.world[column]))]
    turns = turns_missed(match)
    return _Goal(
        world=target.world,
        cards=np.array([card for card, _ in typed]),
        columns=np.array([column for _, column in typed]),
        knocker=int(match.seen.knocker[0]),
        turns=turns,
        tradable=set_of_cards(deck),
        places_in_play=min(3 * len(models) + 3 + turns, len(deck)),
        straying=np.array([model.straying for model in models]),
        straying_entrant=straying_entrant,
    )


def _new_chains(deck: list[int], bottom_cards: Sequence[int], key: Key) -> _Chains:
    chains = new_state(_Chains)
    random = numpy_stream(key)
    for lane in range(LANES):
        chains.decks[lane, : len(deck) + len(bottom_cards)] = [*random.permutation(deck), *bottom_cards]
    chains.turn_keys[:] = random.randint(-(2**63), 2**63, size=chains.turn_keys.shape, dtype=np.int64)
    chains.misses[:] = CARD_COUNT + _MOST_TURNS  # so that the first step is always kept
    return chains


@cache
def _walk_kernel(game: Game, engine: AnyEngine) -> Callable[[_Lanes, _Goal, _Chains, int, float, Key], bool]:
    open_rounds = engine.open_rounds
    turns = engine.turns
    deal_from_deck = shared_worlds(game).deal_from_deck
    copy_world = shared_worlds(game).copy_world

    @kernel_for(game.name)
    def walk_chains(lanes: _Lanes, goal: _Goal, chains: _Chains, steps: int, lenience: float, key: Key) -> bool:
        """Returns False at an illegal move."""
        hidden = lanes.hidden
        seen = lanes.seen
        for step in range(steps):
            _propose(goal, chains, child(key, 2 * step))
            _deal_decks(lanes, chains)
            open_rounds(hidden, seen)
            for turn in range(goal.turns):
                mover = seen.offset
                while seen.offset == mover:
                    turns.open_turn(hidden, seen)
                    _draw_lots(hidden, seen, goal, chains, turn)
                    ask_policies(seen, lanes.calls)
                    if not turns.play_moves(hidden, seen):
                        return False
                    for lane in range(LANES):
                        deal_from_deck(hidden, seen, lane, chains.decks[lane])
            for lane in range(LANES):
                copy_world(hidden, seen, lane, chains.trial_worlds[lane])
            _keep_or_undo(hidden, seen, goal, chains, lenience, child(key, 2 * step + 1))
        return True

    return walk_chains


@kernel
def _propose(goal: _Goal, chains: _Chains, key: Key) -> None:
    """Trades two cards in each deck. Half the time, one of them is a typed card. Now and then a turn gets new lots."""
    for lane in range(LANES):
        lane_key = child(key, lane)
        deck = chains.decks[lane]
        first, bits = draw_below(child(lane_key, 0), goal.places_in_play)
        second, bits = draw_below(bits, count_bits(goal.tradable))
        aimed = below(bits, 2 * len(goal.cards))
        chains.aimed[lane] = aimed if aimed < len(goal.cards) else -1
        if aimed < len(goal.cards):
            first = _place_of(deck, goal.cards[aimed])
            in_its_stead = _cards_in_stead(goal, chains.worlds[lane], aimed)
            if in_its_stead and uniform(child(lane_key, 1)) < _AIMING:
                second = _place_of(deck, nth_bit(in_its_stead, below(child(lane_key, 2), count_bits(in_its_stead))))
        chains.traded[lane, 0] = first
        chains.traded[lane, 1] = second
        deck[first], deck[second] = deck[second], deck[first]

        turn = int(uniform(child(lane_key, 3)) * goal.turns)
        chains.rekeyed_turn[lane] = turn
        chains.old_key[lane] = chains.turn_keys[lane, turn]
        if below(child(lane_key, 4), 3) == 0:
            chains.turn_keys[lane, turn] = child(lane_key, 5)


@inline
def _place_of(deck: Bytes, card: int) -> int:
    place = 0
    while deck[place] != card:
        place += 1
    return place


@inline
def _cards_in_stead(goal: _Goal, world: Longs, aimed: int) -> int:
    """Returns the set of the wrong cards that lie where a typed card belongs, unless that card is there."""
    column = goal.columns[aimed]
    return 0 if has_bit(world[column], goal.cards[aimed]) else world[column] & ~goal.world[column] & goal.tradable


@inline
def _chance_of_trade(goal: _Goal, world: Longs, aimed: int, other_card: int) -> float:
    """Returns how likely `_propose` is to trade a typed card for this other one."""
    in_its_stead = _cards_in_stead(goal, world, aimed)
    at_random = 1 / count_bits(goal.tradable)
    if in_its_stead == 0:
        return at_random
    return _AIMING * has_bit(in_its_stead, other_card) / count_bits(in_its_stead) + (1 - _AIMING) * at_random


@kernel
def _deal_decks(lanes: _Lanes, chains: _Chains) -> None:
    overwrite(lanes.hidden, lanes.start_hidden)
    overwrite(lanes.seen, lanes.start_seen)
    for slot in range(len(lanes.memory)):
        lanes.memory[slot] = 0
    for row in range(lanes.seen.players + 1):
        for slot in range(3):
            for lane in range(LANES):
                lanes.hidden.dealt[index(row), slot, lane] = chains.decks[lane, index(3 * row + slot)]


@inline
def _draw_lots(hidden: SharedHidden, seen: SharedSeen, goal: _Goal, chains: _Chains, turn: int) -> None:
    straying = goal.straying[seen.offset]
    for lane in range(LANES):
        key = chains.turn_keys[lane, index(turn)]
        seen.policy_key[lane] = key
        hidden.round_key[lane] = key
        if uniform(key) < straying and seen.entrant[lane] != NOBODY:
            seen.entrant[lane] = goal.straying_entrant


@kernel
def _keep_or_undo(
    hidden: SharedHidden, seen: SharedSeen, goal: _Goal, chains: _Chains, lenience: float, key: Key
) -> None:
    for lane in range(LANES):
        deck = chains.decks[lane]
        world = chains.worlds[lane]
        trial_world = chains.trial_worlds[lane]
        first = chains.traded[lane, 0]
        second = chains.traded[lane, 1]
        misses = _count_misses(hidden, seen, goal, lane, trial_world)
        odds = lenience ** (misses - chains.misses[lane])
        aimed = chains.aimed[lane]
        if aimed >= 0:
            other_card = wide(deck[first])
            odds *= _chance_of_trade(goal, trial_world, aimed, other_card)
            odds /= _chance_of_trade(goal, world, aimed, other_card)

        if uniform(child(key, lane)) < odds:
            chains.misses[lane] = misses
            for column in range(COLUMNS):
                world[column] = trial_world[column]
        else:
            deck[first], deck[second] = deck[second], deck[first]
            chains.turn_keys[lane, chains.rekeyed_turn[lane]] = chains.old_key[lane]


@inline
def _count_misses(hidden: SharedHidden, seen: SharedSeen, goal: _Goal, lane: int, world: Longs) -> int:
    """Returns in how many things a lane differs from the typed position."""
    misses = wide(seen.knocker[lane] != goal.knocker)
    for typed in range(len(goal.cards)):
        misses += not has_bit(world[goal.columns[typed]], goal.cards[typed])
    if goal.world[COUNT] != ANY_COUNT:
        misses += abs(world[COUNT] - goal.world[COUNT])
    if not hidden.is_playing[lane]:
        misses += 1 + (goal.turns - wide(hidden.uncounted_turns[lane])) // seen.players
    return misses
