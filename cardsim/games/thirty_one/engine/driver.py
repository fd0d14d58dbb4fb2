"""Plays a batch of whole games, and keeps all lanes busy.

It plays the games with the most players first. The lanes play a circuit or two, and then each lane whose
round is over is dealt the next. A game's deals depend on its key and round alone, so this order changes no result.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Protocol, TypeVar

import numpy as np

from cardsim.compiled.datatypes import Address, Byte, Bytes, Ints, Longs, Records
from cardsim.compiled.jit import inline, kernel, kernel_for
from cardsim.compiled.lanes import count_lanes, each_lane, first_lane_without, lanes_where
from cardsim.compiled.state import State, layout_of
from cardsim.compiled.words import byte, index, pick_byte, wide
from cardsim.core.batch import NO_FAULT, Batch, HiddenT_contra, SeenT_contra, Turns
from cardsim.core.calls import ask_policies
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Rules
from cardsim.games.thirty_one.engine.rounds import close_rounds
from cardsim.games.thirty_one.engine.rules import LEGAL, losses_left_with, place_of
from cardsim.games.thirty_one.engine.state import (
    COUNTERS,
    ENDED_BY_31,
    ENDED_BY_KNOCK,
    LANES,
    MAX_PLAYERS,
    ROUNDS,
    STALLS,
    TRACK_ENTRIES,
    SharedHidden,
    SharedSeen,
)

HiddenT = TypeVar("HiddenT", bound=SharedHidden)
SeenT = TypeVar("SeenT", bound=SharedSeen)


class CheckedTurns(Turns[HiddenT_contra, SeenT_contra], Protocol):
    """A game's module that plays its turns."""

    def check_moves(self, hidden: HiddenT_contra, seen: SeenT_contra) -> bool:
        """Tells whether all moves in `seen.move` are legal. Each lane's verdict is left in `hidden.verdict`."""


@dataclass(eq=False)
class Engine(Generic[HiddenT, SeenT]):
    """One game's own modules, with the shared driver compiled round them."""

    game_name: str
    empty_lanes: Callable[[Rules, int], tuple[HiddenT, SeenT]]
    # The next two spare the lanes that are in the middle of a round.
    deal: Callable[[HiddenT, SeenT], None]  # fills `hidden.dealt` with the cards of each lane's next round
    open_rounds: Callable[[HiddenT, SeenT], None]  # starts those rounds
    turns: CheckedTurns[HiddenT, SeenT]

    def __post_init__(self) -> None:
        self.play_first_lane = _first_lane_kernel(self)
        self._play_every_size = _driver_kernel(self)

    def play_games(self, rules: Rules, batch: Batch, policies: CompiledPolicies, memory: Address) -> int:
        """Plays every game of a batch. Returns NO_FAULT, or a game that had an illegal move."""
        games, seats = batch.seating.shape
        hidden, seen = self.lanes_for(policies, seats, memory)
        return self.play_parked_games(hidden, seen, batch, policies.calls, new_parked_games(seen, games))

    def lanes_for(self, policies: CompiledPolicies, seats: int, memory: Address) -> tuple[HiddenT, SeenT]:
        """Returns empty lanes that keep only what these policies may read."""
        hidden, seen = self.empty_lanes(policies.rules, seats)
        seen.memory = memory
        seen.keeps_log = not policies.are_all_vectorised
        seen.keeps_track_records &= policies.may_read_track_records
        return hidden, seen

    def play_parked_games(self, hidden: HiddenT, seen: SeenT, batch: Batch, calls: Longs, parked: Records) -> int:
        """Plays parked games to their ends, in lanes that are all free. Returns what `play_games` does."""
        queue = np.empty(len(parked) + 1, np.int32)
        return self._play_every_size(hidden, seen, batch, calls, parked, queue)


AnyEngine = Engine[Any, Any]


def _first_lane_kernel(engine: Engine[HiddenT, SeenT]) -> Callable[[HiddenT, SeenT, int], tuple[bool, bool]]:
    turns = engine.turns

    @kernel_for(engine.game_name)
    def play_first_lane(hidden: HiddenT, seen: SeenT, move: int) -> tuple[bool, bool]:
        """Makes a match's move and opens the next turn. Tells whether it was legal, and whether the round goes on."""
        seen.move[0] = move
        is_legal = turns.play_moves(hidden, seen)
        goes_on = hidden.is_playing[0] != 0
        if goes_on:
            turns.open_turn(hidden, seen)
        return is_legal, goes_on

    return play_first_lane


def _driver_kernel(engine: Engine[HiddenT, SeenT]) -> Callable[[HiddenT, SeenT, Batch, Longs, Records, Ints], int]:
    deal = engine.deal
    open_rounds = engine.open_rounds
    turns = engine.turns

    @kernel_for(engine.game_name)
    def play_every_size(hidden: HiddenT, seen: SeenT, batch: Batch, calls: Longs, parked: Records, queue: Ints) -> int:
        # Dealing and settling cost more than the idle turns of a second circuit, if all policies are vectorised.
        circuits_per_deal = 1 if seen.keeps_log else 2
        for players in range(seen.seats, 1, -1):
            seen.players = players
            queued = _queue_games(parked, players, queue)
            started = 0
            while started < queued or count_lanes(hidden.is_occupied, True) > 0:
                started += _fill_free_lanes(hidden, seen, batch, parked, queue[started:queued])
                deal(hidden, seen)
                open_rounds(hidden, seen)
                while hidden.circuits_since_deal < circuits_per_deal:
                    turns.open_turn(hidden, seen)
                    ask_policies(seen, calls)
                    if not turns.play_moves(hidden, seen):
                        return wide(seen.game[first_lane_without(hidden.verdict, LEGAL)])
                close_rounds(hidden, seen)
                _park_smaller_games(hidden, seen, batch, parked)
            if players == seen.seats:
                _keep_counts_at_first_out(batch)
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
def _keep_counts_at_first_out(batch: Batch) -> None:
    """Call it when every game has been played until someone went out, and no further."""
    for game in range(len(batch.counts_at_first_out)):
        for counter in range(COUNTERS):
            batch.counts_at_first_out[game, counter] = batch.counts[game, counter]


# All lanes have the same number of players. So a game leaves its lane when someone goes out, and is parked until
# the lanes play games of its new size.


class ParkedGame(State):
    """A game between two rounds. The players who are still in are listed from the next opener on."""

    players: Byte
    seat: Annotated[Bytes, MAX_PLAYERS]
    losses_left: Annotated[Bytes, MAX_PLAYERS]
    track_record: Annotated[Bytes, MAX_PLAYERS, TRACK_ENTRIES]  # by seat


def new_parked_games(seen: SharedSeen, games: int) -> Records:
    """Returns so many games before their first round."""
    one = np.zeros(1, layout_of(ParkedGame))
    first_game: ParkedGame = one[0]
    first_game.players = seen.seats
    first_game.seat[:] = range(MAX_PLAYERS)
    first_game.losses_left[:] = losses_left_with(seen.house_rules.lives, seen.house_rules)
    # Python repeats bytes much faster than numpy repeats records.
    return np.frombuffer(bytearray(one) * games, one.dtype)


@inline
def unpark(hidden: SharedHidden, seen: SharedSeen, batch: Batch, parked: Records, game: int, lane: int) -> None:
    """Puts a parked game into a free lane."""
    parked_game: ParkedGame = parked[game]
    hidden.is_occupied[lane] = True
    hidden.deal_key[lane] = batch.deal_keys[game]
    seen.game[lane] = game
    seen.policy_key[lane] = batch.policy_keys[game]
    seen.rounds_played[lane] = batch.counts[game, ROUNDS]
    for counter in range(COUNTERS):
        hidden.counts[counter, lane] = batch.counts[game, counter]
    for each in range(seen.players):
        offset = index(each)
        seat = parked_game.seat[offset]
        seen.seat[offset, lane] = seat
        seen.losses_left[offset, lane] = parked_game.losses_left[offset]
        hidden.entrant[offset, lane] = batch.seating[game, seat]
    if seen.keeps_track_records:
        _unpark_track_records(hidden, seen, parked_game, lane)


@kernel
def _unpark_track_records(hidden: SharedHidden, seen: SharedSeen, parked_game: ParkedGame, lane: int) -> None:
    for seat in range(seen.seats):
        for entry in range(TRACK_ENTRIES):
            seen.track_record[seat, entry, lane] = parked_game.track_record[seat, entry]
            hidden.track_record[seat, entry, lane] = parked_game.track_record[seat, entry]


@inline
def park(hidden: SharedHidden, seen: SharedSeen, batch: Batch, parked: Records, lane: int) -> None:
    """Takes a game out of its lane after `close_rounds`, and writes its counts and places so far to the batch."""
    game = index(seen.game[lane])
    parked_game: ParkedGame = parked[game]
    survivors = hidden.survivors[lane]
    hidden.is_occupied[lane] = False
    parked_game.players = survivors

    for counter in range(COUNTERS):
        batch.counts[game, counter] = hidden.counts[counter, lane]
    rounds = seen.rounds_played[lane]
    batch.counts[game, ROUNDS] = rounds
    batch.counts[game, STALLS] = rounds - hidden.counts[ENDED_BY_KNOCK, lane] - hidden.counts[ENDED_BY_31, lane]

    listed = 0
    for offset in range(seen.players):
        seat = seen.seat[index(offset), lane]
        losses_left = seen.losses_left[index(offset), lane]
        batch.places[game, seat] = place_of(losses_left, survivors)
        # A player who is out is listed too, and then overwritten by the next. That spares a branch.
        parked_game.seat[index(listed)] = seat
        parked_game.losses_left[index(listed)] = losses_left
        listed += losses_left > 0
    if seen.keeps_track_records:
        _park_track_records(seen, parked_game, lane)


@kernel
def _park_track_records(seen: SharedSeen, parked_game: ParkedGame, lane: int) -> None:
    for seat in range(seen.seats):
        for entry in range(TRACK_ENTRIES):
            parked_game.track_record[seat, entry] = seen.track_record[seat, entry, lane]
