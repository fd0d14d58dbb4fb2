"""Lays a batch out: gives each game its keys and its seats.

Deals are numbered within their stream. One deal is played by each lineup in each rotation, in that order.
"""

from typing import NamedTuple

import numpy as np

from cardsim.compiled.datatypes import Bytes, Key
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import below, child, root_key
from cardsim.compiled.words import index
from cardsim.core.batch import Batch, new_batch
from cardsim.core.game import Game
from cardsim.core.match import GameKeys
from cardsim.runs.plan import Plan


class _Layout(NamedTuple):
    """A plan's part in the layout, for compiled code."""

    deals_key: Key
    policies_key: Key
    seats_key: Key
    lineups: Bytes
    rotations: int
    is_mixed: bool
    is_redrawn: bool
    series_length: int  # the neighbours stay the same for so many deals


def lay_out_batch(game: Game, plan: Plan, first_deal: int, deals: int) -> Batch:
    """Returns the unplayed games of some deals."""
    seating = plan.seating
    keys = GameKeys.of_stream(plan.seed, plan.stream)
    layout = _Layout(
        deals_key=keys.deals,
        policies_key=keys.policies,
        seats_key=root_key(plan.seed, f"{plan.stream}/seats"),  # the games of a seed depend on this name
        lineups=np.array(seating.lineups, np.uint8),
        rotations=seating.rotations,
        is_mixed=seating.mixed,
        is_redrawn=seating.redrawn,
        series_length=plan.series_length,
    )
    batch = new_batch(deals * seating.games, plan.players, len(game.counters), notes_first_out=plan.pace is not None)
    _fill_in(batch, layout, first_deal, np.zeros(plan.players, np.uint8), np.zeros(seating.entrants, np.uint8))
    return batch


@kernel
def _fill_in(batch: Batch, layout: _Layout, first_deal: int, table_order: Bytes, entrant_order: Bytes) -> None:
    """The last two arguments are room for one deal's order round the table, and its order of the entrants."""
    lineups, players = layout.lineups.shape
    rotations = layout.rotations
    games_per_deal = lineups * rotations
    for offset in range(len(batch.deal_keys) // games_per_deal):
        deal = first_deal + offset
        deal_key = child(layout.deals_key, deal)
        policy_key = child(layout.policies_key, deal)
        if offset == 0 or layout.is_mixed:
            seats_key = child(layout.seats_key, deal // layout.series_length)
            _arrange(table_order, child(seats_key, 0), layout.is_mixed)
            _arrange(entrant_order, child(seats_key, 1), layout.is_redrawn)

        for lineup in range(lineups):
            first_game = offset * games_per_deal + lineup * rotations
            for rotation in range(rotations):
                batch.deal_keys[index(first_game + rotation)] = deal_key
                batch.policy_keys[index(first_game + rotation)] = policy_key
            for player in range(players):
                entrant = entrant_order[layout.lineups[lineup, table_order[player]]]
                for rotation in range(rotations):
                    batch.seating[index(first_game + rotation), seat_of(player, rotation, players)] = entrant


@inline
def seat_of(player: int, rotation: int, players: int) -> int:
    """Returns the seat of a player, who is known by their seat in rotation 0. Each rotation moves all down by one."""
    seat = player - rotation
    return index(seat + players if seat < 0 else seat)


@inline
def _arrange(order: Bytes, key: Key, is_shuffled: bool) -> None:
    """Fills an array with the numbers from 0, in order or shuffled."""
    for number in range(len(order)):
        place = below(child(key, number), number + 1) if is_shuffled else number
        order[number] = order[index(place)]
        order[index(place)] = number
