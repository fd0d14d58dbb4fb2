"""Plays a batch of whole games, and keeps all lanes busy.

It plays the games with the most players first. The lanes play one circuit at a time, and then each lane whose
round is over is dealt the next. A game's deals depend on its key and round alone, so this order changes no result.
"""

from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from cardsim.compiled.datatypes import Address, Ints, Longs, Records
from cardsim.compiled.jit import inline, kernel_for
from cardsim.compiled.lanes import count_lanes, each_lane, first_lane_without, lanes_where
from cardsim.compiled.words import byte, index, pick_byte, wide
from cardsim.core.batch import NO_FAULT, Batch
from cardsim.core.calls import ask_policies
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Rules
from cardsim.core.lanes import HiddenT_contra, SeenT_contra, Turns
from cardsim.games.thirty_one.engine.rounds import close_rounds, new_parked_games, park, unpark
from cardsim.games.thirty_one.engine.rules import LEGAL
from cardsim.games.thirty_one.engine.state import COUNTERS, LANES, SharedHidden, SharedSeen

HiddenT = TypeVar("HiddenT", bound=SharedHidden)
SeenT = TypeVar("SeenT", bound=SharedSeen)


class CheckedTurns(Turns[HiddenT_contra, SeenT_contra], Protocol):
    """A game's module that plays its turns. These are the three steps of `play_moves`."""

    def decode_moves(self, hidden: HiddenT_contra, seen: SeenT_contra) -> None:
        """Takes each lane's move apart."""

    def check_moves(self, hidden: HiddenT_contra, seen: SeenT_contra) -> bool:
        """Tells whether all decoded moves are legal. Each lane's verdict is left in `hidden.verdict`."""

    def make_moves(self, hidden: HiddenT_contra, seen: SeenT_contra) -> None:
        """Makes the moves that were found legal."""


class Engine(Generic[HiddenT, SeenT]):
    """One game's own modules, with the shared driver compiled round them."""

    def __init__(
        self,
        game_name: str,
        empty_lanes: Callable[[Rules, int], tuple[HiddenT, SeenT]],
        deal: Callable[[HiddenT, SeenT], None],
        open_rounds: Callable[[HiddenT, SeenT], None],
        turns: CheckedTurns[HiddenT, SeenT],
    ) -> None:
        """`deal` fills `hidden.dealt` with the cards of each lane's next round, and `open_rounds` starts those.

        Both spare the lanes that are in the middle of a round.
        """
        self.empty_lanes = empty_lanes
        self.deal = deal
        self.open_rounds = open_rounds
        self.turns = turns
        self.play_first_lane = _first_lane_kernel(game_name, turns)
        self._play_every_size = _driver_kernel(game_name, self)

    def play_games(self, rules: Rules, batch: Batch, policies: CompiledPolicies, memory: Address) -> int:
        """Plays every game of a batch. Returns NO_FAULT, or a game that had an illegal move."""
        games, seats = batch.seating.shape
        hidden, seen = self.lanes_for(policies, seats, memory)
        return self.play_parked_games(hidden, seen, batch, policies.calls, new_parked_games(seen, games))

    def lanes_for(self, policies: CompiledPolicies, seats: int, memory: Address) -> tuple[HiddenT, SeenT]:
        """Returns empty lanes that keep only what these policies may read."""
        hidden, seen = self.empty_lanes(policies.rules, seats)
        seen.memory = memory
        seen.keeps_notes = not policies.are_all_vectorised
        seen.keeps_track_records &= policies.may_read_track_records
        return hidden, seen

    def play_parked_games(self, hidden: HiddenT, seen: SeenT, batch: Batch, calls: Longs, parked: Records) -> int:
        """Plays parked games to their ends, in lanes that are all free. Returns what `play_games` does."""
        queue = np.empty(len(parked) + 1, np.int32)
        return self._play_every_size(hidden, seen, batch, calls, parked, queue)


AnyEngine = Engine[Any, Any]


def _first_lane_kernel(
    game_name: str, turns: Turns[HiddenT, SeenT]
) -> Callable[[HiddenT, SeenT, int], tuple[bool, bool]]:
    @kernel_for(game_name)
    def play_first_lane(hidden: HiddenT, seen: SeenT, move: int) -> tuple[bool, bool]:
        """Makes a match's move and opens the next turn. Tells whether it was legal, and whether the round goes on."""
        seen.move[0] = move
        is_legal = turns.play_moves(hidden, seen)
        goes_on = hidden.is_playing[0] != 0
        if goes_on:
            turns.open_turn(hidden, seen)
        return is_legal, goes_on

    return play_first_lane


def _driver_kernel(game_name: str, engine: AnyEngine) -> Callable[[HiddenT, SeenT, Batch, Longs, Records, Ints], int]:
    deal = engine.deal
    open_rounds = engine.open_rounds
    turns = engine.turns

    @kernel_for(game_name)
    def play_every_size(hidden: HiddenT, seen: SeenT, batch: Batch, calls: Longs, parked: Records, queue: Ints) -> int:
        for players in range(seen.seats, 1, -1):
            seen.players = players
            queued = _queue_games(parked, players, queue)
            started = 0
            while started < queued or count_lanes(hidden.is_occupied, True) > 0:
                started += _fill_free_lanes(hidden, seen, batch, parked, queue[started:queued])
                deal(hidden, seen)
                open_rounds(hidden, seen)
                while not hidden.is_circuit_over:
                    turns.open_turn(hidden, seen)
                    ask_policies(seen, calls)
                    if not turns.play_moves(hidden, seen):
                        return wide(seen.game[first_lane_without(hidden.verdict, LEGAL)])
                close_rounds(hidden, seen)
                _park_smaller_games(hidden, seen, batch, parked)
            if players == seen.seats:
                _note_first_out(batch)
        return NO_FAULT

    return play_every_size


@inline
def _queue_games(parked: Records, players: int, queue: Ints) -> int:
    """Lists the parked games that have so many players left, and returns their number."""
    queued = 0
    for game in range(len(parked)):
        # A game of another size is listed too, and then overwritten by the next. That spares a branch.
        queue[index(queued)] = game
        queued += parked[game].players == players
    return queued


@inline
def _fill_free_lanes(hidden: SharedHidden, seen: SharedSeen, batch: Batch, parked: Records, waiting: Ints) -> int:
    """Puts the first of the waiting games into the free lanes, and returns their number."""
    started = 0
    for lane in lanes_where(hidden.is_occupied, False):
        if started == len(waiting):
            break
        unpark(hidden, seen, batch, parked, index(waiting[index(started)]), lane)
        started += 1
    return started


@inline
def _park_smaller_games(hidden: SharedHidden, seen: SharedSeen, batch: Batch, parked: Records) -> None:
    """Parks each game in which someone has just gone out."""
    players = byte(seen.players)
    for lane in each_lane(LANES):
        hidden.marked[lane] = pick_byte(hidden.survivors[lane] < players, hidden.is_occupied[lane], False)
    for marked_lane in lanes_where(hidden.marked, True):
        park(hidden, seen, batch, parked, marked_lane)


@inline
def _note_first_out(batch: Batch) -> None:
    """Call it when every game has been played until someone went out, and no further."""
    for game in range(len(batch.counts_at_first_out)):
        for counter in range(COUNTERS):
            batch.counts_at_first_out[game, counter] = batch.counts[game, counter]
