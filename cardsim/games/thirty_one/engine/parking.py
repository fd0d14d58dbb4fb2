"""Moves games into lanes and out of them.

All lanes have the same number of players. So a game leaves its lane when someone goes out, and is parked until
the lanes play games of its new size.
"""

from typing import Annotated

import numpy as np

from cardsim.compiled.datatypes import Byte, Bytes, Records
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.state import State, layout_of
from cardsim.compiled.words import index
from cardsim.core.batch import Batch
from cardsim.games.thirty_one.engine import rules
from cardsim.games.thirty_one.engine.state import (
    COUNTERS,
    ENDED_BY_31,
    ENDED_BY_KNOCK,
    MAX_PLAYERS,
    ROUNDS,
    STALLS,
    TRACK_ENTRIES,
    SharedHidden,
    SharedSeen,
)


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
    first_game.losses_left[:] = rules.losses_left_with(seen.house_rules.lives, seen.house_rules)
    # numpy copies bytes much faster than records.
    return np.tile(one.view(np.uint8), games).view(one.dtype)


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
        position = index(each)
        seat = parked_game.seat[position]
        seen.seat[position, lane] = seat
        seen.losses_left[position, lane] = parked_game.losses_left[position]
        hidden.entrant[position, lane] = batch.seating[game, seat]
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
    for position in range(seen.players):
        seat = seen.seat[index(position), lane]
        losses_left = seen.losses_left[index(position), lane]
        batch.places[game, seat] = rules.place_of(losses_left, survivors)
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
