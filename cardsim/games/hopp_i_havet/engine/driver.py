"""The batch driver: one ask in every lane at a time. A lane whose game ends starts the next one."""

from cardsim.compiled.calls import ask_policies
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import lanes_holding
from cardsim.compiled.words import Array, Record, index, lowest_bit, wide
from cardsim.core.game import NO_FAULT, Batch, Rules
from cardsim.core.policy import Crew
from cardsim.games.hopp_i_havet.engine.notes import seat_at
from cardsim.games.hopp_i_havet.engine.rules import any_illegal, deal, make_moves, open_turn, shuffle
from cardsim.games.hopp_i_havet.engine.state import PLAYING, new_table

# The first columns of `Batch.counts`, as the game's `counters` name them. The endings follow.
ASKS, HITS, BOOKS = range(3)


def play_games(rules: Rules, batch: Batch, crew: Crew, memory: int) -> int:
    hidden, seen = new_table(rules, batch.seating.shape[1], keeps_notes=not crew.is_plain)
    seen.memory = memory
    return play_on(hidden, seen, batch, crew.calls, 0, 0)


@kernel
def play_on(hidden: Record, seen: Record, batch: Batch, calls: Array, occupied: int, started: int) -> int:
    """Plays out the games in the `occupied` lanes, and the batch's games from number `started` on.

    Returns the first game found to have an illegal move, or NO_FAULT.
    """
    while occupied or started < len(batch.deals):
        while ~occupied and started < len(batch.deals):
            lane = lowest_bit(~occupied)
            take_seats(hidden, seen, batch, index(started), index(lane))
            deal(hidden, seen, index(lane))
            occupied, started = occupied | 1 << lane, started + 1
        open_turn(hidden, seen)
        ask_policies(seen, calls)
        if any_illegal(hidden, seen):
            return wide(seen.game[lowest_bit(~lanes_holding(hidden.illegal, 0, 0))])
        make_moves(hidden, seen)
        ended = occupied & ~lanes_holding(hidden.ending, 0, PLAYING)
        occupied &= ~ended
        while ended:
            count_game(hidden, seen, batch, index(lowest_bit(ended)))
            ended &= ended - 1
    return NO_FAULT


@inline
def take_seats(hidden: Record, seen: Record, batch: Batch, game: int, lane: int) -> None:
    seen.game[lane], seen.luck[lane] = game, batch.luck[game]
    for seat in range(seen.seats):
        hidden.entrant[index(seat), lane] = batch.seating[game, index(seat)]
    shuffle(hidden, lane, batch.deals[game])


@inline
def count_game(hidden: Record, seen: Record, batch: Batch, lane: int) -> None:
    game = index(seen.game[lane])
    counts = batch.counts[game]
    counts[ASKS], counts[HITS], counts[hidden.ending[lane]] = seen.asks[lane], hidden.hits[lane], 1
    for position in range(seen.seats):
        books, place = seen.books[index(position), lane], 1
        for other in range(seen.seats):
            place += seen.books[index(other), lane] > books
        counts[BOOKS] += books
        batch.places[game, seat_at(seen, lane, position)] = place
