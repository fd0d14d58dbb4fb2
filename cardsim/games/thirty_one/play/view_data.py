"""The members that the views of Trettien and Scat share, as plain data for many lanes at once."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.compiled.datatypes import Bytes, Longs
from cardsim.compiled.views import NOBODY
from cardsim.core.view_data import Columns, names_by_count
from cardsim.games.thirty_one.engine.rules import LEGAL, losses_left_with
from cardsim.games.thirty_one.engine.state import SharedSeen
from cardsim.text.cards import CARD_COUNT, NAMES


@cache
def card_names(unknown: int) -> NDArray[np.object_]:
    """Returns each card's name by its number, and None for the game's number for a card that is face down."""
    names = np.array([*NAMES, None])
    names[unknown] = None
    return names


def names_in_sets(card_sets: Longs) -> list[list[str]]:
    return names_by_count((card_sets[:, None] >> np.arange(CARD_COUNT)) & 1, NAMES)


def by_opponent(field: NDArray[Any], seen: SharedSeen, lanes: Longs) -> NDArray[Any]:
    """Takes a field that goes by position first and by lane last. Returns it by lane, and then by opponent."""
    positions = (seen.position + np.arange(seen.players)) % seen.players
    values = field.take(positions, axis=0).take(lanes, axis=-1)
    return values.transpose(-1, *range(values.ndim - 1))


def turns(seen: SharedSeen, lanes: Longs) -> Longs:
    return seen.circuit[lanes].astype(np.int64) * seen.players + (seen.position + 1)


def plain_columns(seen: SharedSeen, lanes: Longs, unknown: int) -> Columns:
    knocked = seen.knocker[lanes] != NOBODY
    knocker = (seen.knocker[lanes].astype(int) - seen.position) % seen.players
    return {
        "seat": (seen.seat[seen.position, lanes] + 1).tolist(),
        "players": [seen.players] * len(lanes),
        "round": (seen.rounds_played[lanes] + 1).tolist(),
        "turn": turns(seen, lanes).tolist(),
        "circuit": (seen.circuit[lanes] + 1).tolist(),
        "lives": _lives(seen.losses_left[seen.position, lanes], seen).tolist(),
        "hand": card_names(unknown)[seen.hand.T[lanes]].tolist(),
        "value": (seen.value[lanes] / 2).tolist(),
        "best_value": (seen.best_value[lanes] / 2).tolist(),
        "can_knock": (seen.knock_verdict[lanes] == LEGAL).tolist(),
        "knocked": knocked.tolist(),
        "knocker": (knocker * knocked).tolist(),
    }


def opponent_columns(seen: SharedSeen, lanes: Longs, unknown: int) -> Columns:
    return {
        "seat_of": (by_opponent(seen.seat, seen, lanes) + 1).tolist(),
        "lives_of": _lives(by_opponent(seen.losses_left, seen, lanes), seen).tolist(),
        "known": card_names(unknown)[np.sort(by_opponent(seen.known, seen, lanes))].tolist(),
    }


def _lives(losses_left: Bytes, seen: SharedSeen) -> Bytes:
    return losses_left - losses_left_with(lives=0, rules=seen.house_rules)
