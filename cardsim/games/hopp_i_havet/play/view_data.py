"""Hopp i havet's views as plain data, for many lanes at once. A card is known by its rank alone."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.compiled.datatypes import Longs, Words
from cardsim.core.view_data import Columns, LazyColumns, names_by_count
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK
from cardsim.games.hopp_i_havet.engine.notes import unpack_ask
from cardsim.games.hopp_i_havet.engine.state import HISTORY, Seen
from cardsim.text.cards import RANK_COUNT, RANKS


def _counts(hands: Words) -> Longs:
    """Returns how many cards of each rank some hands have, with a row for each hand."""
    return (hands.reshape(-1, 1) >> (2 * np.arange(RANK_COUNT))) & 0b11


def plain_columns(seen: Seen, lanes: Longs) -> Columns:
    book_size = seen.house_rules.book_size
    return {
        "seat": (seen.mover[lanes] + 1).tolist(),
        "players": [seen.seats] * len(lanes),
        "asks": seen.asks[lanes].tolist(),
        "sea": seen.sea[lanes].tolist(),
        "hand": names_by_count(_counts(seen.hand[lanes]), RANKS),
        "just_drawn": [None if rank == NO_RANK else RANKS[rank] for rank in seen.just_drawn[lanes].tolist()],
        "laid": names_by_count(book_size * _counts(seen.laid_books[lanes]), RANKS),
        "book_size": [book_size] * len(lanes),
        "open_hands": [seen.house_rules.open_hands] * len(lanes),
    }


def opponent_columns(seen: Seen, lanes: Longs) -> Columns:
    players = seen.seats

    def by_opponent(field: NDArray[Any]) -> NDArray[Any]:
        return field[:players].T[lanes]

    seats = (seen.mover[lanes, None] + np.arange(players)) % players
    known = names_by_count(_counts(by_opponent(seen.known)), RANKS)
    draws = by_opponent(seen.draws)
    draws_by_then = seen.last_had_none[lanes[:, None], seats, :RANK_COUNT].astype(int) - 1
    return {
        "seat_of": (seats + 1).tolist(),
        "cards": by_opponent(seen.card_count).tolist(),
        "books": by_opponent(seen.books).tolist(),
        "draws": draws.tolist(),
        "known": [known[start : start + players] for start in range(0, len(known), players)],
        "draws_since_none": np.where(draws_by_then < 0, -1, draws[:, :, None] - draws_by_then).tolist(),
    }


def history_columns(seen: Seen, lanes: Longs) -> LazyColumns:
    asks = seen.asks[lanes].astype(int)
    counts = np.minimum(asks, HISTORY)
    backs = np.arange(1, counts.max() + 1)
    entries = seen.history[lanes[:, None], (asks[:, None] - backs) % HISTORY]
    rows = zip(counts.tolist(), entries.tolist(), seen.mover[lanes].tolist(), strict=True)
    readers = [_ask_reader(seat, seen.seats) for seat in range(seen.seats)]
    return {"past_asks": (list(map(readers[seat], row[:count])) for count, row, seat in rows)}


@cache
def _ask_reader(own_seat: int, players: int) -> Callable[[int], dict[str, object]]:
    return cache(partial(_ask_as_dict, own_seat, players))


def _ask_as_dict(own_seat: int, players: int, entry: int) -> dict[str, object]:
    ask = unpack_ask(entry)
    return {
        "asker": (ask.asker_seat - own_seat) % players,
        "asked": (ask.asked_seat - own_seat) % players,
        "rank": RANKS[ask.rank],
        "got": ask.cards_got,
        "lucky": ask.was_lucky,
    }
