"""Sums what it is worth to sit right after each entrant. docs/methods.md explains the figure."""

import numpy as np

from cardsim.compiled.datatypes import Ints
from cardsim.compiled.jit import kernel
from cardsim.compiled.words import index
from cardsim.core.batch import Batch
from cardsim.runs.jobs.wins import count_winners, share_among, sum_wins
from cardsim.runs.tally import ExactInts, exact


def count_wins_after(batch: Batch, games_per_block: int, entrants: int) -> Ints:
    """Returns the wins of the seats that come right after each entrant, with a row for each block."""
    wins_after = np.zeros((len(batch.places) // games_per_block, entrants), np.int32)
    _add_wins_after(batch, games_per_block, wins_after)
    return wins_after


@kernel
def _add_wins_after(batch: Batch, games_per_block: int, wins_after: Ints) -> None:
    games, players = batch.places.shape
    for game in range(games):
        share = share_among(count_winners(batch.places, game))
        entrant_before = batch.seating[game, players - 1]
        for seat in range(players):
            wins_after[index(game // games_per_block), entrant_before] += share * (batch.places[game, seat] == 1)
            entrant_before = batch.seating[game, seat]


def sum_neighbours(players: int, wins_by_cell: list[Ints], wins_after_by_cell: list[Ints]) -> dict[str, ExactInts]:
    """Returns a tally's `after` and `after_squares`. Each array has a row per block, and a column per entrant."""
    totals = []
    squares = []
    for wins, wins_after in zip(wins_by_cell, wins_after_by_cell, strict=True):
        sums = sum_wins(((players - 1) * wins_after + wins).T)
        totals.append(sums.wins.tolist())
        squares.append(sums.cross.diagonal().tolist())
    return {"after": exact(totals), "after_squares": exact(squares)}
