"""Scat's views as plain data, for many lanes at once."""

from functools import cache

import numpy as np

from cardsim.compiled.datatypes import Longs
from cardsim.core.view_data import Columns, LazyColumns
from cardsim.games.scat.engine.moves import (
    CARD_BITS,
    CARD_MASK,
    KIND_DRAW,
    KIND_KNOCK,
    KIND_TAKE,
    discard,
    spell_move,
    take,
)
from cardsim.games.scat.engine.state import LOG_ROWS, UNKNOWN, Seen
from cardsim.games.scat.engine.turn_log import TURNS_KEPT
from cardsim.games.thirty_one.play import view_data as shared
from cardsim.text.cards import CARD_COUNT

_NAMES = shared.card_names(UNKNOWN)
_TAKES = np.array([spell_move(take(card)) for card in range(CARD_COUNT)], object)
_DISCARDS = np.array([spell_move(discard(card)) for card in range(CARD_COUNT)], object)


def plain_columns(seen: Seen, lanes: Longs) -> Columns:
    moves_by_card = _DISCARDS if seen.is_discarding else _TAKES
    return shared.plain_columns(seen, lanes, UNKNOWN) | {
        "top": _NAMES[seen.top[lanes]].tolist(),
        "drawn": _NAMES[seen.drawn[lanes]].tolist(),
        "must_discard": [seen.is_discarding] * len(lanes),
        "best_swap": moves_by_card[seen.best_give[lanes]].tolist(),
        "stock": seen.stock[lanes].tolist(),
        "buried": shared.names_in_sets(seen.buried[lanes]),
    }


def opponent_columns(seen: Seen, lanes: Longs) -> Columns:
    return shared.opponent_columns(seen, lanes, UNKNOWN)


def history_columns(seen: Seen, lanes: Longs) -> LazyColumns:
    counts = np.minimum(shared.turns(seen, lanes) - 1, TURNS_KEPT)
    backs = np.arange(1, counts.max() + 1)
    entries = seen.turn_log[(seen.turns_logged - backs) % LOG_ROWS].T[lanes]
    # What a turn discarded is the top discard of the turn after it.
    next_tops = np.column_stack([seen.top[lanes], entries & CARD_MASK])
    players = (-backs % seen.players).tolist()
    rows = zip(counts.tolist(), entries.tolist(), next_tops.tolist(), strict=True)
    return {"past_turns": (list(map(_turn_as_dict, players[:count], row, tops)) for count, row, tops in rows)}


@cache
def _turn_as_dict(player: int, entry: int, next_top: int) -> dict[str, object]:
    kind = entry >> CARD_BITS
    return {
        "player": player,
        "took": kind == KIND_TAKE,
        "drew": kind == KIND_DRAW,
        "knocked": kind == KIND_KNOCK,
        "top": _NAMES[entry & CARD_MASK],
        "discarded": _NAMES[next_top] if kind in (KIND_TAKE, KIND_DRAW) else None,
    }
