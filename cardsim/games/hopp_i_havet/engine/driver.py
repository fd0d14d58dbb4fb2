"""Plays a batch of whole games, one ask in every lane at a time. A lane whose game ends starts the next one."""

from cardsim.compiled.datatypes import Address, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import count_lanes, each_lane, first_lane_without, lanes_where
from cardsim.compiled.words import index, pick_byte, wide
from cardsim.core.batch import NO_FAULT, Batch
from cardsim.core.calls import ask_policies
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Rules
from cardsim.games.hopp_i_havet import GAME
from cardsim.games.hopp_i_havet.engine.dealing import deal, shuffle
from cardsim.games.hopp_i_havet.engine.rules import LEGAL, PLAYING, finishes_ahead
from cardsim.games.hopp_i_havet.engine.state import LANES, Hidden, Seen, empty_lanes, seat_at
from cardsim.games.hopp_i_havet.engine.turns import open_turn, play_moves

# Where these counters lie among a game's counts. `rules` has those of the endings.
_ASKS = GAME.counters.index("asks")
_HITS = GAME.counters.index("hits")
_BOOKS = GAME.counters.index("books")


def play_games(rules: Rules, batch: Batch, policies: CompiledPolicies, memory: Address) -> int:
    """Plays every game of a batch. Returns NO_FAULT, or a game that had an illegal move."""
    _, seats = batch.seating.shape
    hidden, seen = empty_lanes(rules, seats, keeps_log=not policies.are_all_vectorised)
    seen.memory = memory
    return _play_batch(hidden, seen, batch, policies.calls)


@kernel
def _play_batch(hidden: Hidden, seen: Seen, batch: Batch, calls: Longs) -> int:
    games = len(batch.deal_keys)
    started = 0
    while started < games or count_lanes(hidden.is_occupied, True) > 0:
        for lane in lanes_where(hidden.is_occupied, False):
            if started == games:
                break
            enter_lane(hidden, seen, batch, index(started), lane)
            deal(hidden, seen, lane)
            started += 1
        open_turn(hidden, seen)
        ask_policies(seen, calls)
        if not play_moves(hidden, seen):
            return wide(seen.game[first_lane_without(hidden.verdict, LEGAL)])
        _free_finished_lanes(hidden, seen, batch)
    return NO_FAULT


@inline
def enter_lane(hidden: Hidden, seen: Seen, batch: Batch, game: int, lane: int) -> None:
    """Seats one of the batch's games in a free lane, and shuffles its deck."""
    hidden.is_occupied[lane] = True
    seen.game[lane] = game
    seen.policy_key[lane] = batch.policy_keys[game]
    for seat in range(seen.seats):
        hidden.entrant[index(seat), lane] = batch.seating[game, index(seat)]
    shuffle(hidden, lane, batch.deal_keys[game])


@inline
def _free_finished_lanes(hidden: Hidden, seen: Seen, batch: Batch) -> None:
    for lane in each_lane(LANES):
        hidden.marked[lane] = pick_byte(hidden.ending[lane] != PLAYING, hidden.is_occupied[lane], False)
    for marked_lane in lanes_where(hidden.marked, True):
        leave_lane(hidden, seen, batch, marked_lane)


@inline
def leave_lane(hidden: Hidden, seen: Seen, batch: Batch, lane: int) -> None:
    """Takes a finished game out of its lane, and writes its counts and places to the batch."""
    hidden.is_occupied[lane] = False
    game = index(seen.game[lane])
    counts = batch.counts[game]
    counts[_ASKS] = seen.asks[lane]
    counts[_HITS] = hidden.hits[lane]
    counts[hidden.ending[lane]] = 1
    for offset in range(seen.seats):
        books = seen.books[index(offset), lane]
        counts[_BOOKS] += books
        place = 1
        for other in range(seen.seats):
            place += finishes_ahead(seen.books[index(other), lane], books)
        batch.places[game, seat_at(seen, lane, offset)] = place
