"""Hopp i havet's views as plain data and as numbers, and the odds of a dealt hand."""

from collections.abc import Callable
from functools import cache
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.compiled.datatypes import Longs, Words
from cardsim.compiled.jit import kernel
from cardsim.compiled.state import new_state
from cardsim.compiled.words import count_bits, wide
from cardsim.core import cards
from cardsim.core.cards import CARD_COUNT, RANK_COUNT
from cardsim.core.data import Columns, Encoding, LazyColumns, Marks, Numbers, Odds, ViewData, names_by_count
from cardsim.core.game import Rules
from cardsim.games.hopp_i_havet import hand_size
from cardsim.games.hopp_i_havet.engine.dealing import shuffle
from cardsim.games.hopp_i_havet.engine.hands import NO_RANK, rank_of_card
from cardsim.games.hopp_i_havet.engine.state import ASKS_KEPT, LANES, MAX_PLAYERS, Hidden, Seen, unpack_ask
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, RANKS, View, ask

# Views as plain data, for many lanes at once. A card is known by its rank alone.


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
        "hand": names_by_count(_counts(seen.hand[lanes]), cards.RANKS),
        "just_drawn": [None if rank == NO_RANK else cards.RANKS[rank] for rank in seen.just_drawn[lanes].tolist()],
        "laid": names_by_count(book_size * _counts(seen.laid_books[lanes]), cards.RANKS),
        "book_size": [book_size] * len(lanes),
        "open_hands": [seen.house_rules.open_hands] * len(lanes),
    }


def opponent_columns(seen: Seen, lanes: Longs) -> Columns:
    players = seen.seats

    def by_opponent(field: NDArray[Any]) -> NDArray[Any]:
        return field[:players].T[lanes]

    seats = (seen.mover[lanes, None] + np.arange(players)) % players
    known = names_by_count(_counts(by_opponent(seen.known)), cards.RANKS)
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
    counts = np.minimum(asks, ASKS_KEPT)
    backs = np.arange(1, counts.max() + 1)
    entries = seen.ask_log[lanes[:, None], (asks[:, None] - backs) % ASKS_KEPT]
    rows = zip(counts.tolist(), entries.tolist(), seen.mover[lanes].tolist(), strict=True)
    players = seen.seats
    return {"past_asks": ([_ask_as_dict(seat, players, entry) for entry in row[:count]] for count, row, seat in rows)}


@cache
def _ask_as_dict(own_seat: int, players: int, entry: int) -> dict[str, object]:
    ask = unpack_ask(entry)
    return {
        "asker": (ask.asker_seat - own_seat) % players,
        "asked": (ask.asked_seat - own_seat) % players,
        "rank": cards.RANKS[ask.rank],
        "got": ask.cards_got,
        "lucky": ask.was_lucky,
    }


VIEW_DATA = ViewData(plain_columns, opponent_columns, history_columns)


# The observation and the actions, for PettingZoo. Ranks go from the two up, and players from the mover.


_SUITS = 4
_MOST_BOOKS = CARD_COUNT // 2
_ASKS = [ask(opponent, rank) for opponent in range(1, MAX_PLAYERS) for rank in RANKS]


def _by_rank(name: str, count: Callable[[View, int], int]) -> Numbers[View]:
    return Numbers(name, RANK_COUNT, lambda view: [count(view, rank) / _SUITS for rank in RANKS])


def _by_player(name: str, count: Callable[[View, int], int], most: int) -> Numbers[View]:
    return Numbers(name, MAX_PLAYERS, lambda view: [count(view, each) / most for each in range(view.players)])


def _by_player_and_rank(name: str, value: Callable[[View, int, int], float]) -> Numbers[View]:
    def values(view: View) -> list[float]:
        return [value(view, opponent, rank) for opponent in range(view.players) for rank in RANKS]

    return Numbers(name, MAX_PLAYERS * RANK_COUNT, values)


def _had_none(view: View, opponent: int, rank: int) -> float:
    draws = view.draws_since_none(opponent, rank)
    return 0 if draws < 0 else 1 / (1 + draws)


ENCODING: Encoding[View] = Encoding(
    parts=[
        _by_rank("hand", View.count),
        _by_rank("laid", View.laid),
        Marks("just_drawn", RANK_COUNT, lambda view: [view.just_drawn - LOWEST_RANK] if view.just_drawn else []),
        _by_player_and_rank("known", lambda view, opponent, rank: view.known(opponent, rank) / _SUITS),
        _by_player_and_rank("had_none", _had_none),
        Marks("players", MAX_PLAYERS, lambda view: range(view.players)),
        _by_player("cards", View.cards, CARD_COUNT),
        _by_player("books", View.books, _MOST_BOOKS),
        _by_player("draws", View.draws, CARD_COUNT),
        Numbers("sea", 1, lambda view: [view.sea / CARD_COUNT]),
    ],
    actions=len(_ASKS),
    moves_by_action=lambda view: _ASKS,
)


# How many ranks a dealt hand has, before any book is laid down: by counting, and as the engine deals


def count_hands(rules: Rules, players: int) -> dict[int, int]:
    """Returns how many hands have each number of ranks."""
    size = hand_size(rules, players)
    counts = {ranks: comb(RANK_COUNT, ranks) * _hands_with_all(ranks, size) for ranks in range(1, RANK_COUNT + 1)}
    return {ranks: hands for ranks, hands in counts.items() if hands > 0}


def _hands_with_all(ranks: int, size: int) -> int:
    """Returns how many hands hold each of so many given ranks, and no other. It counts by inclusion and exclusion."""
    return sum(
        (-1) ** missing * comb(ranks, missing) * comb(4 * (ranks - missing), size) for missing in range(ranks + 1)
    )


def dealt_kinds(rules: Rules, players: int, deal_keys: Longs) -> Longs:
    """Returns the number of ranks in the last player's hand, in each game."""
    size = hand_size(rules, players)
    kinds = np.zeros(len(deal_keys), np.int64)
    _count_ranks(new_state(Hidden), deal_keys, size * (players - 1), size * players, kinds)
    return kinds


@kernel
def _count_ranks(hidden: Hidden, deal_keys: Longs, start: int, stop: int, kinds: Longs) -> None:
    """Counts the ranks among the places from `start` up to `stop` of each game's deck, from its top."""
    for first_game in range(0, len(deal_keys), LANES):
        games = min(len(deal_keys) - first_game, LANES)
        for lane in range(games):
            hidden.deal_key[lane] = deal_keys[first_game + lane]
        shuffle(hidden)
        for lane in range(games):
            ranks = 0
            for place in range(start, stop):
                ranks |= 1 << wide(rank_of_card(hidden.deck[CARD_COUNT - place, lane]))
            kinds[first_game + lane] = count_bits(ranks)


ODDS = Odds("number of ranks in a hand", int, count_hands, dealt_kinds)
