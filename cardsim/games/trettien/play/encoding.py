"""Trettien's observation and actions, for PettingZoo."""

from collections.abc import Iterator

from cardsim.core.encoding import Encoding, Marks, Numbers
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS
from cardsim.games.thirty_one.play.encoding import sets_of_cards, shared_parts
from cardsim.games.trettien.engine.legal_moves import CANDIDATES, candidate_move
from cardsim.games.trettien.view import UNKNOWN, View
from cardsim.text.cards import CARD_COUNT, cards_in_set


def _middle(view: View) -> Iterator[int]:
    return sets_of_cards(([card] for card in view.middle), UNKNOWN)


def _left_behind(view: View) -> Iterator[int]:
    return sets_of_cards(map(view.left_behind, range(view.players)), UNKNOWN)


def _set_aside(view: View) -> list[int]:
    return cards_in_set(int(view._seen.set_aside[view._lane]))


def _moves_by_action(view: View) -> list[int]:
    return [candidate_move(view._seen, view._lane, action) for action in range(CANDIDATES)]


ENCODING: Encoding[View] = Encoding(
    parts=[
        *shared_parts(UNKNOWN),
        Marks("middle", 3 * CARD_COUNT, _middle),
        Marks("left_behind", MAX_PLAYERS * CARD_COUNT, _left_behind),
        Marks("set_aside", CARD_COUNT, _set_aside),
        Numbers("passes", 1, lambda view: [view.passes / view.players]),
        Numbers("must_choose", 1, lambda view: [view.must_choose]),
    ],
    actions=CANDIDATES,
    moves_by_action=_moves_by_action,
)
