"""The kernels on either side of an engine: laying blocks of games out, and adding them up."""

from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import below, child
from cardsim.compiled.words import index, wide
from cardsim.core.batch import Batch
from cardsim.runs.tally import EXACT_LENGTHS, LENGTH_BINS, WIN, Array

_SHARES = (0, *(WIN // winners for winners in range(1, 10)))


@inline
def _permute(order: Array, key: int, shuffled: bool) -> None:
    for item in range(len(order)):
        place = below(child(key, item), item + 1) if shuffled else item
        order[item] = order[index(place)]
        order[index(place)] = item


@kernel
def lay_out(
    batch: Batch,
    keys: Array,
    first: int,
    lineups: Array,
    rotations: int,
    mixing: tuple[bool, bool, int],
    order: Array,
    names: Array,
) -> None:
    """Fills in the keys and seats of the blocks from `first` on. `mixing` is (mixed, redrawn, blocks per draw)."""
    players, size = lineups.shape[1], len(lineups) * rotations
    for game in range(0, len(batch.deal_keys), size):
        block = first + game // size
        deals, luck = child(keys[0], block), child(keys[1], block)
        if game == 0 or mixing[0]:
            key = child(keys[2], block // mixing[2])
            _permute(order, child(key, 0), mixing[0])
            _permute(names, child(key, 1), mixing[1])
        for lineup in range(len(lineups)):
            start = game + lineup * rotations
            for turned in range(rotations):
                batch.deal_keys[index(start + turned)], batch.policy_keys[index(start + turned)] = deals, luck
            for chair in range(players):
                entrant = names[lineups[lineup, order[chair]]]
                for turned in range(rotations):
                    seat = chair - turned + (players if turned > chair else 0)
                    batch.seating[index(start + turned), index(seat)] = entrant


@inline
def _winners(places: Array, game: int) -> int:
    winners = 0
    for seat in range(places.shape[1]):
        winners += places[game, index(seat)] == 1
    return winners


@inline
def length_bin(length: int) -> int:
    if length < EXACT_LENGTHS:
        return wide(length)
    doublings = 0
    while length >> doublings >= 2 * EXACT_LENGTHS:
        doublings += 1
    return min(EXACT_LENGTHS + 32 * doublings + (length >> doublings + 4) - 32, LENGTH_BINS - 1)


@kernel
def add_up(
    batch: Batch,
    size: int,
    starts: tuple[int, ...],
    rates: Array,
    sums: Array,
    products: Array,
    lengths: Array,
    wins: Array,
) -> None:
    """Adds blocks of `size` games to a cell's sums, and writes each block's wins to a row of `wins`.

    The rows of `sums` are the totals, the squares, and room for one block. `starts` are those of `Columns`.
    """
    place_sums, place_counts, seat_wins, shared_wins, counts = starts
    players, totals, squares, block = batch.places.shape[1], sums[0], sums[1], sums[2]
    for row in range(len(wins)):
        for each in range(row * size, row * size + size):
            game = index(each)
            winners = _winners(batch.places, game)
            share = WIN if winners == 1 else _SHARES[winners]
            for seat in range(players):
                entrant, place = wide(batch.seating[game, index(seat)]), wide(batch.places[game, index(seat)])
                block[index(entrant)] += share * (place == 1)
                block[index(place_sums + entrant)] += place
                block[index(place_counts + entrant * players + place - 1)] += 1
                block[index(seat_wins + seat)] += share * (place == 1)
            block[index(shared_wins)] += winners > 1
            for counter in range(batch.counts.shape[1]):
                block[index(counts + counter)] += batch.counts[game, index(counter)]
            lengths[index(length_bin(batch.counts[game, 0]))] += 1
        for entrant in range(place_sums):
            wins[row, index(entrant)] = block[index(entrant)]
        for rate in range(len(rates)):
            products[rate] += block[index(counts + rates[rate, 0])] * block[index(counts + rates[rate, 1])]
        for column in range(len(block)):
            figure = block[column]
            totals[column] += figure
            squares[column] += figure * figure
            block[column] = 0


@kernel
def cross_products(wins: Array, sums: Array, cross: Array) -> None:
    """`wins` has a row per column and a column per block."""
    for a in range(len(wins)):
        total = 0
        for block in range(wins.shape[1]):
            total += wins[a, block]
        sums[a] = total
        for b in range(a + 1):
            total = 0
            for block in range(wins.shape[1]):
                total += wide(wins[a, block]) * wide(wins[b, block])
            cross[a, b] = cross[b, a] = total


@kernel
def score_series(batch: Batch, first: int, lengths: Array, points: Array, taken: Array) -> None:
    """Scores games `first` onwards of consecutive series, each played once from every opening seat.

    `points[opening, chair]` carries an unfinished series over. `taken[series, length, entrant]` gets the wins.
    """
    players, longest = batch.places.shape[1], lengths[-1]
    for block in range(len(batch.places) // players):
        series, played = divmod(first + block, longest)
        for opening in range(players):
            turned = (opening + played) % players
            game = index(block * players + turned)
            share = _SHARES[_winners(batch.places, game)]
            for seat in range(players):
                chair = seat + turned - (players if seat + turned >= players else 0)
                points[opening, chair] = (points[opening, chair] if played else 0) + share * (
                    batch.places[game, seat] == 1
                )
        for length in range(len(lengths)):
            if lengths[length] == played + 1:
                for opening in range(players):
                    _award(points[opening], batch.seating[block * players], taken[series, length])


@inline
def _award(points: Array, entrants: Array, taken: Array) -> None:
    top, leaders = 0, 0
    for chair in range(len(points)):
        top = max(top, points[chair])
    for chair in range(len(points)):
        leaders += points[chair] == top
    for chair in range(len(points)):
        taken[entrants[chair]] += _SHARES[leaders] * (points[chair] == top)
