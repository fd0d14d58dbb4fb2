"""Trettien's views as plain data, for many lanes at once."""

from functools import cache

import numpy as np

from cardsim.compiled.datatypes import Longs
from cardsim.core.view_data import Columns, LazyColumns
from cardsim.games.thirty_one.play import view_data as shared
from cardsim.games.trettien.engine.moves import NO_CARD, NO_MOVE, SWAP_ALL, spell_move, swap_of_cards
from cardsim.games.trettien.engine.rules import may_pass
from cardsim.games.trettien.engine.state import UNKNOWN, Seen

_NAMES = shared.card_names(UNKNOWN)


def plain_columns(seen: Seen, lanes: Longs) -> Columns:
    columns = shared.plain_columns(seen, lanes, UNKNOWN)
    count = len(lanes)
    exchanges = zip(seen.best_give[lanes].tolist(), seen.best_take[lanes].tolist(), strict=True)
    house_rules = seen.house_rules
    columns |= {
        "middle": _NAMES[seen.middle.T[lanes]].tolist(),
        "best_swap": [_spell_exchange(give, take) for give, take in exchanges],
        "can_pass": [may_pass(knocker, house_rules) for knocker in seen.knocker[lanes].tolist()],
        "can_swap_and_knock": columns["can_knock"] if house_rules.knock_after_swap else [False] * count,
        "must_choose": [seen.is_dealers_choice] * count,
        "passes": seen.passes[lanes].tolist(),
        "set_aside": shared.names_in_sets(seen.set_aside[lanes]),
        "reshuffled": shared.names_in_sets(seen.reshuffled[lanes]),
    }
    if seen.is_dealers_choice:
        columns |= {"turn": [0] * count, "best_swap": [None] * count, "can_pass": [False] * count}
    return columns


@cache
def _spell_exchange(give: int, take: int) -> str:
    return spell_move(SWAP_ALL if give == NO_CARD else swap_of_cards(give, take))


def opponent_columns(seen: Seen, lanes: Longs) -> Columns:
    last_moves = shared.by_opponent(seen.last_move, seen, lanes)
    left_behind = np.sort(shared.by_opponent(seen.left_behind, seen, lanes))
    left_behind[last_moves == NO_MOVE] = UNKNOWN
    return shared.opponent_columns(seen, lanes, UNKNOWN) | {
        "last_move": [[None if move == NO_MOVE else spell_move(move) for move in row] for row in last_moves.tolist()],
        "left_behind": _NAMES[left_behind].tolist(),
    }


def history_columns(seen: Seen, lanes: Longs) -> LazyColumns:
    """A view has no moves but each player's latest."""
    return {}
