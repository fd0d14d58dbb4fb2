"""Plays a batch of whole games, one ask in every lane at a time. When all have ended, the lanes are filled anew."""

from cardsim.compiled.datatypes import Address, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane, first_lane_without
from cardsim.compiled.words import byte, index, wide
from cardsim.core.batch import NO_FAULT, Batch
from cardsim.core.calls import ask_policies
from cardsim.core.cards import CARD_COUNT
from cardsim.core.compiled_policies import CompiledPolicies
from cardsim.core.game import Rules
from cardsim.games.hopp_i_havet import GAME
from cardsim.games.hopp_i_havet.engine.dealing import deal, shuffle
from cardsim.games.hopp_i_havet.engine.rules import LEGAL, finishes_ahead
from cardsim.games.hopp_i_havet.engine.state import LANES, Hidden, Seen, empty_lanes, seat_at
from cardsim.games.hopp_i_havet.engine.turns import any_playing, open_turn, play_moves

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
    for first_game in range(0, len(batch.deal_keys), LANES):
        games = min(len(batch.deal_keys) - first_game, LANES)
        enter_lanes(hidden, seen, batch, first_game, games)
        shuffle(hidden)
        deal(hidden, seen, games)
        while any_playing(hidden):
            open_turn(hidden, seen)
            ask_policies(seen, calls)
            if not play_moves(hidden, seen):
                return wide(seen.game[first_lane_without(hidden.verdict, LEGAL)])
        leave_lanes(hidden, seen, batch, games)
    return NO_FAULT


@inline
def enter_lanes(hidden: Hidden, seen: Seen, batch: Batch, first_game: int, games: int) -> None:
    """Seats so many of the batch's games in the first lanes."""
    for each in range(games):
        lane = index(each)
        game = index(first_game + each)
        seen.game[lane] = game
        seen.policy_key[lane] = batch.policy_keys[game]
        hidden.deal_key[lane] = batch.deal_keys[game]
        for seat in range(seen.seats):
            hidden.entrant[index(seat), lane] = batch.seating[game, index(seat)]


@inline
def leave_lanes(hidden: Hidden, seen: Seen, batch: Batch, games: int) -> None:
    """Writes the counts and places of the finished games in so many lanes to the batch."""
    all_books = CARD_COUNT // seen.house_rules.book_size
    for each in range(games):
        lane = index(each)
        counts = batch.counts[index(seen.game[lane])]
        counts[_ASKS] = seen.asks[lane]
        counts[_HITS] = hidden.hits[lane]
        counts[_BOOKS] = all_books - hidden.books_to_lay[lane]
        counts[hidden.ending[lane]] = 1
    for offset in range(seen.seats):
        _find_places(hidden, seen, index(offset))
        for each in range(games):
            lane = index(each)
            batch.places[index(seen.game[lane]), hidden.seat[lane]] = hidden.place[lane]


@inline
def _find_places(hidden: Hidden, seen: Seen, offset: int) -> None:
    """Finds the seat of the player at an offset, and the place that they finish in."""
    for lane in each_lane(LANES):
        hidden.place[lane] = 1
        hidden.seat[lane] = seat_at(seen, lane, offset)
    for other in range(seen.seats):
        books = seen.books[index(other)]
        for lane in each_lane(LANES):
            hidden.place[lane] = byte(hidden.place[lane] + finishes_ahead(books[lane], seen.books[offset, lane]))
