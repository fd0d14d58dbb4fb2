"""Scat's views as plain data and as numbers, and the odds of a dealt hand."""

from functools import cache, partial

import numpy as np

from cardsim.compiled.datatypes import Longs
from cardsim.core.cards import CARD_COUNT, cards_in_set
from cardsim.core.data import Columns, Encoding, LazyColumns, Marks, Numbers, ViewData
from cardsim.games.scat.engine import moves
from cardsim.games.scat.engine.driver import ENGINE
from cardsim.games.scat.engine.moves import discard, spell_move, take
from cardsim.games.scat.engine.rules import UNKNOWN
from cardsim.games.scat.engine.state import LOG_ROWS, TURNS_KEPT, Seen
from cardsim.games.scat.view import DRAW, KNOCK, View
from cardsim.games.thirty_one import data as shared
from cardsim.games.thirty_one.data import card_sets, shared_parts
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS

# Views as plain data, for many lanes at once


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


def history_columns(seen: Seen, lanes: Longs) -> LazyColumns:
    counts = np.minimum(shared.turns(seen, lanes) - 1, TURNS_KEPT)
    backs = np.arange(1, counts.max() + 1)
    entries = seen.turn_log[(seen.turns_logged - backs) % LOG_ROWS].T[lanes]
    # What a turn discarded is the top discard of the turn after it.
    next_tops = np.column_stack([seen.top[lanes], entries & moves.CARD_MASK])
    players = (-backs % seen.players).tolist()
    rows = zip(counts.tolist(), entries.tolist(), next_tops.tolist(), strict=True)
    return {"past_turns": (list(map(_turn_as_dict, players[:count], row, tops)) for count, row, tops in rows)}


@cache
def _turn_as_dict(player: int, entry: int, next_top: int) -> dict[str, object]:
    kind = entry >> moves.CARD_BITS
    return {
        "player": player,
        "took": kind == moves.KIND_TAKE,
        "drew": kind == moves.KIND_DRAW,
        "knocked": kind == moves.KIND_KNOCK,
        "top": _NAMES[entry & moves.CARD_MASK],
        "discarded": _NAMES[next_top] if kind in (moves.KIND_TAKE, moves.KIND_DRAW) else None,
    }


VIEW_DATA = ViewData(plain_columns, partial(shared.opponent_columns, unknown=UNKNOWN), history_columns)


# The observation and the actions, for PettingZoo


_ACTIONS = 9


def _discarded(view: View) -> list[list[int]]:
    discards: list[list[int]] = [[] for _ in range(view.players)]
    for back in range(1, min(view.turn - 1, TURNS_KEPT) + 1):
        turn = view.past_turn(back)
        discards[turn.player].append(turn.discarded)
    return discards


def _moves_by_action(view: View) -> list[int]:
    return [*map(take, view.hand), DRAW, KNOCK, *map(discard, view.hand), discard(view.drawn)]


ENCODING: Encoding[View] = Encoding(
    parts=[
        *shared_parts(UNKNOWN),
        Marks("top", CARD_COUNT, lambda view: [view.top]),
        Marks("drawn", CARD_COUNT, lambda view: [view.drawn] if view.must_discard else []),
        Marks("buried", CARD_COUNT, lambda view: cards_in_set(int(view._seen.buried[view._lane]))),
        card_sets("discarded", MAX_PLAYERS, UNKNOWN, _discarded),
        Numbers("stock", 1, lambda view: [view.stock / CARD_COUNT]),
    ],
    actions=_ACTIONS,
    moves_by_action=_moves_by_action,
)


ODDS = shared.hand_odds(ENGINE)
