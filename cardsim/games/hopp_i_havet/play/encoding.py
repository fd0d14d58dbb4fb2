"""Hopp i havet's observation and actions, for PettingZoo. Ranks go from the two up, and players from the mover."""

from collections.abc import Callable

from cardsim.core.encoding import Encoding, Marks, Numbers
from cardsim.games.hopp_i_havet.engine.state import MAX_PLAYERS
from cardsim.games.hopp_i_havet.view import LOWEST_RANK, RANKS, View, ask
from cardsim.text.cards import CARD_COUNT, RANK_COUNT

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
