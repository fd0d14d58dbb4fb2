"""Scat's observation and actions, for PettingZoo."""

from collections.abc import Iterator

from cardsim.core.encoding import Encoding, Marks, Numbers
from cardsim.games.scat.engine.turn_log import TURNS_KEPT
from cardsim.games.scat.view import DRAW, KNOCK, UNKNOWN, View, discard, take
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS
from cardsim.games.thirty_one.play.encoding import sets_of_cards, shared_parts
from cardsim.text.cards import CARD_COUNT, cards_in_set

_ACTIONS = 9


def _discarded(view: View) -> Iterator[int]:
    discards: list[list[int]] = [[] for _ in range(view.players)]
    for back in range(1, min(view.turn - 1, TURNS_KEPT) + 1):
        turn = view.past_turn(back)
        discards[turn.player].append(turn.discarded)
    return sets_of_cards(discards, UNKNOWN)


def _buried(view: View) -> list[int]:
    return cards_in_set(int(view._seen.buried[view._lane]))


def _moves_by_action(view: View) -> list[int]:
    return [*map(take, view.hand), DRAW, KNOCK, *map(discard, view.hand), discard(view.drawn)]


ENCODING: Encoding[View] = Encoding(
    parts=[
        *shared_parts(UNKNOWN),
        Marks("top", CARD_COUNT, lambda view: [view.top]),
        Marks("drawn", CARD_COUNT, lambda view: [view.drawn] if view.must_discard else []),
        Marks("buried", CARD_COUNT, _buried),
        Marks("discarded", MAX_PLAYERS * CARD_COUNT, _discarded),
        Numbers("stock", 1, lambda view: [view.stock / CARD_COUNT]),
    ],
    actions=_ACTIONS,
    moves_by_action=_moves_by_action,
)
