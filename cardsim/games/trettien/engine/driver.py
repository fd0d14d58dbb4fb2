"""Plays a batch of whole games, and keeps all lanes busy.

It plays the games with the most players first. The lanes play one circuit at a time, and then each lane whose
round is over is dealt the next. A game's deals depend on its key and round alone, so this order changes no result.
"""

import numpy as np

from cardsim.compiled.calls import ask_policies
from cardsim.compiled.datatypes import Address, Ints, Longs, Records
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import count_lanes, first_lane_without, lanes_where
from cardsim.compiled.words import byte, index, pick_byte, wide
from cardsim.core.batch import NO_FAULT, Batch
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Rules
from cardsim.games.trettien.engine.dealing import deal
from cardsim.games.trettien.engine.parking import new_parked_games, park, unpark
from cardsim.games.trettien.engine.rounds import close_rounds, open_rounds
from cardsim.games.trettien.engine.rules import LEGAL
from cardsim.games.trettien.engine.state import LANES, Hidden, Seen, empty_lanes
from cardsim.games.trettien.engine.turns import open_turn, play_moves


def play_games(rules: Rules, batch: Batch, policies: CompiledPolicies, memory: Address) -> int:
    """Plays every game of a batch. Returns NO_FAULT, or a game that had an illegal move."""
    games, seats = batch.seating.shape
    hidden, seen = empty_lanes(rules, seats)
    seen.memory = memory
    return play_parked_games(hidden, seen, batch, policies.calls, new_parked_games(seen, games))


def play_parked_games(hidden: Hidden, seen: Seen, batch: Batch, calls: Longs, parked: Records) -> int:
    """Plays parked games to their ends, in lanes that are all free. Returns what `play_games` does."""
    queue = np.empty(len(parked) + 1, np.int32)
    return _play_every_size(hidden, seen, batch, calls, parked, queue)


@kernel
def _play_every_size(hidden: Hidden, seen: Seen, batch: Batch, calls: Longs, parked: Records, queue: Ints) -> int:
    for players in range(seen.seats, 1, -1):
        seen.players = players
        queued = _queue_games(parked, players, queue)
        started = 0
        while started < queued or count_lanes(hidden.is_occupied, True) > 0:
            for lane in lanes_where(hidden.is_occupied, False):
                if started == queued:
                    break
                unpark(hidden, seen, batch, parked, index(queue[index(started)]), lane)
                started += 1
            if not _play_circuit(hidden, seen, calls):
                return wide(seen.game[first_lane_without(hidden.verdict, LEGAL)])
            _park_smaller_games(hidden, seen, batch, parked)
    return NO_FAULT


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
def _play_circuit(hidden: Hidden, seen: Seen, calls: Longs) -> bool:
    """Opens the rounds that are due, gives everyone a turn, and closes those that end. False at an illegal move."""
    deal(hidden, seen)
    open_rounds(hidden, seen)
    turns = seen.players + 1 if seen.is_dealers_choice else seen.players
    for _ in range(turns):
        open_turn(hidden, seen)
        ask_policies(seen, calls)
        if not play_moves(hidden, seen):
            return False
    close_rounds(hidden, seen)
    return True


@inline
def _park_smaller_games(hidden: Hidden, seen: Seen, batch: Batch, parked: Records) -> None:
    """Parks each game in which someone has just gone out."""
    players = byte(seen.players)
    for lane in range(LANES):
        hidden.marked[lane] = pick_byte(hidden.survivors[lane] < players, hidden.is_occupied[lane], False)
    for marked_lane in lanes_where(hidden.marked, True):
        park(hidden, seen, batch, parked, marked_lane)
