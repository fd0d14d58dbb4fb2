"""The batch driver: whole games in lockstep, grouped by the number of players still in.

The lanes play a circuit at a time, and after each one the lanes whose round is over are dealt the next. A game
stays in its lane until someone goes out, and is then parked until the lanes get to its new size.
Its deals depend on its key and round alone, so the order of play changes no result.
"""

import numpy as np

from cardsim.compiled.calls import ask_policies
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import lanes_holding, trade_rows
from cardsim.compiled.views import NOBODY
from cardsim.compiled.words import Array, Record, index, lowest_bit, pick_byte, wide
from cardsim.core.game import NO_FAULT, Batch, Rules
from cardsim.core.policy import Crew
from cardsim.games.trettien.engine.dealing import shuffle
from cardsim.games.trettien.engine.rules import any_illegal, look, make_moves, open_round, show_down
from cardsim.games.trettien.engine.state import BY_31, BY_KNOCK, COUNTERS, LANES, SEATS, new_table

# The columns of `Batch.counts`, as the game's `counters` name them.
TURNS, ROUNDS, BY_KNOCKS, BY_31S, STALLS, KNOCKS, KNOCKER_LOSSES = range(7)

# A game between rounds. Those still in are listed from the next opener on.
PARKED = np.dtype([("players", "u1"), ("seat", "u1", SEATS), ("chances", "u1", SEATS)])


def play_games(rules: Rules, batch: Batch, crew: Crew, memory: int) -> int:
    games, seats = batch.seating.shape
    hidden, seen = new_table(rules, seats)
    seen.memory = memory
    return play_parked(hidden, seen, batch, crew.calls, new_games(seen, games), np.empty(games + 1, np.int32))


def new_games(seen: Record, games: int) -> Array:
    fresh = np.array([(seen.seats, range(SEATS), seen.lives + seen.swimming)], PARKED)
    return np.tile(fresh.view(np.uint8), games).view(PARKED)


@kernel
def play_parked(hidden: Record, seen: Record, batch: Batch, calls: Array, parked: Array, queue: Array) -> int:
    """Plays parked games to their ends. Returns the first game found to have an illegal move, or NO_FAULT."""
    for players in range(seen.seats, 1, -1):
        seen.players, waiting, seated = players, 0, 0
        for game in range(len(parked)):
            queue[index(waiting)] = game
            waiting += parked[game].players == players
        while True:
            occupied = 0
            for start in range(0, LANES, 64):
                free = lanes_holding(hidden.occupied, start, 0)
                while free and seated < waiting:
                    seat_game(
                        hidden,
                        seen,
                        batch,
                        parked,
                        index(queue[index(seated)]),
                        index(start + lowest_bit(free)),
                    )
                    free &= free - 1
                    seated += 1
                occupied |= ~free
            if not occupied:
                break
            shuffle(hidden, seen)
            open_round(hidden, seen)
            for _ in range(players + seen.choosing):
                if not take_turn(hidden, seen, calls):
                    return _first_fault(hidden, seen)
            close_rounds(hidden, seen)
            for start in range(0, LANES, 64):
                shrunk = lanes_holding(hidden.occupied, start, 1) & ~lanes_holding(hidden.survivors, start, players)
                while shrunk:
                    park(hidden, seen, batch, parked, index(start + lowest_bit(shrunk)))
                    shrunk &= shrunk - 1
    return NO_FAULT


@kernel
def take_turn(hidden: Record, seen: Record, calls: Array) -> bool:
    """One move in every lane. False, with nothing moved, if any is illegal."""
    look(hidden, seen)
    ask_policies(seen, calls)
    if any_illegal(hidden, seen):
        return False
    make_moves(hidden, seen)
    return True


@inline
def _first_fault(hidden: Record, seen: Record) -> int:
    lane = 0
    while not hidden.illegal[lane]:
        lane += 1
    return wide(seen.game[lane])


@kernel
def close_rounds(hidden: Record, seen: Record) -> None:
    """Where a round has finished: takes the lives, counts it, and moves the opening on by one position."""
    show_down(hidden, seen)
    counts = hidden.counts
    for lane in range(LANES):
        over, ending = hidden.playing[lane] == 0, hidden.ending[lane]
        counts[TURNS, lane] += hidden.turns[lane]
        counts[BY_KNOCKS, lane] += over & (ending == BY_KNOCK)
        counts[BY_31S, lane] += over & (ending == BY_31)
        counts[KNOCKER_LOSSES, lane] += hidden.knocker_lost[lane]
        hidden.turns[lane] = 0
    for lane in range(LANES):
        over = hidden.playing[lane] == 0
        counts[KNOCKS, lane] += over & (seen.knocker[lane] != NOBODY)
        seen.round[lane] += over
    for lane in range(LANES):
        hidden.fresh[lane] = hidden.playing[lane] == 0
    for each in range(seen.players - 1):
        position, following = index(each), index(each + 1)
        trade_rows(seen.seat[position], seen.seat[following], hidden.fresh)
        trade_rows(seen.chances[position], seen.chances[following], hidden.fresh)
        trade_rows(hidden.entrant[position], hidden.entrant[following], hidden.fresh)


@inline
def seat_game(hidden: Record, seen: Record, batch: Batch, parked: Array, game: int, lane: int) -> None:
    hidden.occupied[lane], hidden.deals[lane] = True, batch.deals[game]
    seen.game[lane], seen.luck[lane], seen.round[lane] = game, batch.luck[game], batch.counts[game, ROUNDS]
    for counter in range(COUNTERS):
        hidden.counts[counter, lane] = batch.counts[game, counter]
    for each in range(seen.players):
        position = index(each)
        seat = seen.seat[position, lane] = parked[game].seat[position]
        seen.chances[position, lane] = parked[game].chances[position]
        hidden.entrant[position, lane] = batch.seating[game, seat]


@inline
def park(hidden: Record, seen: Record, batch: Batch, parked: Array, lane: int) -> None:
    """Takes a game out of its lane. Those who go out together share the best of their places."""
    game, survivors, kept = index(seen.game[lane]), hidden.survivors[lane], 0
    hidden.occupied[lane], parked[game].players = False, survivors
    for counter in range(COUNTERS):
        batch.counts[game, counter] = hidden.counts[counter, lane]
    batch.counts[game, ROUNDS] = seen.round[lane]
    batch.counts[game, STALLS] = seen.round[lane] - hidden.counts[BY_KNOCKS, lane] - hidden.counts[BY_31S, lane]
    for position in range(seen.players):
        seat, chances = seen.seat[index(position), lane], seen.chances[index(position), lane]
        parked[game].seat[index(kept)], parked[game].chances[index(kept)] = seat, chances
        batch.places[game, seat] = pick_byte(chances, 1, survivors + 1)
        kept += chances != 0
