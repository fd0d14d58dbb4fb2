"""Trettien's views as plain data and as numbers, and the odds of a dealt hand."""

from functools import cache

import numpy as np

from cardsim.compiled.datatypes import Longs
from cardsim.core.cards import CARD_COUNT, cards_in_set
from cardsim.core.data import Columns, Encoding, Marks, Numbers, ViewData
from cardsim.games.thirty_one import data as shared
from cardsim.games.thirty_one.data import card_sets, shared_parts
from cardsim.games.thirty_one.engine.state import MAX_PLAYERS
from cardsim.games.trettien.engine.driver import ENGINE
from cardsim.games.trettien.engine.moves import NO_CARD, NO_MOVE, SWAP_ALL, spell_move, swap_of_cards
from cardsim.games.trettien.engine.rules import UNKNOWN, may_pass
from cardsim.games.trettien.engine.state import Seen
from cardsim.games.trettien.engine.turns import CANDIDATES, candidate_move
from cardsim.games.trettien.view import View

# Views as plain data, for many lanes at once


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


VIEW_DATA = ViewData(plain_columns, opponent_columns)


# The observation and the actions, for PettingZoo


def _moves_by_action(view: View) -> list[int]:
    return [candidate_move(view._seen, view._lane, action) for action in range(CANDIDATES)]


ENCODING: Encoding[View] = Encoding(
    parts=[
        *shared_parts(UNKNOWN),
        card_sets("middle", 3, UNKNOWN, lambda view: [[card] for card in view.middle]),
        card_sets("left_behind", MAX_PLAYERS, UNKNOWN, lambda view: map(view.left_behind, range(view.players))),
        Marks("set_aside", CARD_COUNT, lambda view: cards_in_set(int(view._seen.set_aside[view._lane]))),
        Numbers("passes", 1, lambda view: [view.passes / view.players]),
        Numbers("must_choose", 1, lambda view: [view.must_choose]),
    ],
    actions=CANDIDATES,
    moves_by_action=_moves_by_action,
)


ODDS = shared.hand_odds(ENGINE)
