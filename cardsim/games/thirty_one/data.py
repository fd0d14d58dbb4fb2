"""What Trettien and Scat share of their views as plain data and as numbers, and the odds of a dealt hand."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import combinations
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardsim.compiled.datatypes import Bytes, Longs
from cardsim.core.cards import CARD_COUNT, NAMES, cards_in_set
from cardsim.core.data import Columns, Marks, Numbers, Odds, names_by_count
from cardsim.core.game import Rules
from cardsim.core.view import NOBODY
from cardsim.games.thirty_one import MOST_LIVES
from cardsim.games.thirty_one.engine.driver import AnyEngine
from cardsim.games.thirty_one.engine.rules import LEGAL, hand_value, in_points, losses_left_with
from cardsim.games.thirty_one.engine.state import LANES, MAX_PLAYERS, SharedSeen
from cardsim.games.thirty_one.view import SharedView

ViewT = TypeVar("ViewT", bound=SharedView)

# Views as plain data, for many lanes at once


@cache
def card_names(unknown: int) -> NDArray[np.object_]:
    """Returns each card's name by its number, and None for the game's number for a card that is face down."""
    names = np.array([*NAMES, None])
    names[unknown] = None
    return names


def names_in_sets(card_sets: Longs) -> list[list[str]]:
    return names_by_count((card_sets[:, None] >> np.arange(CARD_COUNT)) & 1, NAMES)


def by_opponent(field: NDArray[Any], seen: SharedSeen, lanes: Longs) -> NDArray[Any]:
    """Takes a field that goes by offset first and by lane last. Returns it by lane, and then by opponent."""
    offsets = (seen.offset + np.arange(seen.players)) % seen.players
    values = field.take(offsets, axis=0).take(lanes, axis=-1)
    return values.transpose(-1, *range(values.ndim - 1))


def turns(seen: SharedSeen, lanes: Longs) -> Longs:
    return seen.circuit[lanes].astype(np.int64) * seen.players + (seen.offset + 1)


def plain_columns(seen: SharedSeen, lanes: Longs, unknown: int) -> Columns:
    knocked = seen.knocker[lanes] != NOBODY
    knocker = (seen.knocker[lanes].astype(int) - seen.offset) % seen.players
    return {
        "seat": (seen.seat[seen.offset, lanes] + 1).tolist(),
        "players": [seen.players] * len(lanes),
        "round": (seen.rounds_played[lanes] + 1).tolist(),
        "turn": turns(seen, lanes).tolist(),
        "circuit": (seen.circuit[lanes] + 1).tolist(),
        "lives": _lives(seen.losses_left[seen.offset, lanes], seen).tolist(),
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


# The observation and the actions, for PettingZoo. A set of cards takes 52 places, by the cards' numbers.


_HIGHEST_VALUE = 32
_LATEST_CIRCUIT = 20  # all later circuits look the same to an agent


def card_sets(name: str, count: int, unknown: int, sets_of: Callable[[ViewT], Iterable[Iterable[int]]]) -> Marks[ViewT]:
    """Returns the part that marks up to so many sets of cards, one set after another."""

    def places(view: ViewT) -> Iterator[int]:
        for number, cards in enumerate(sets_of(view)):
            yield from (number * CARD_COUNT + card for card in cards if card != unknown)

    return Marks(name, count * CARD_COUNT, places)


def shared_parts(unknown: int) -> list[Marks[SharedView] | Numbers[SharedView]]:
    return [
        card_sets("hand", 3, unknown, lambda view: [[card] for card in view.hand]),
        card_sets("known", MAX_PLAYERS, unknown, lambda view: map(view.known, range(view.players))),
        Marks("unseen", CARD_COUNT, lambda view: cards_in_set(view._unseen)),
        Marks("players", MAX_PLAYERS, lambda view: range(view.players)),
        Marks("knocker", MAX_PLAYERS, lambda view: [view.knocker] if view.knocked else []),
        Numbers("lives", MAX_PLAYERS, lambda view: [view.lives_of(each) / MOST_LIVES for each in range(view.players)]),
        Numbers("value", 1, lambda view: [view.value / _HIGHEST_VALUE]),
        Numbers("best_value", 1, lambda view: [view.best_value / _HIGHEST_VALUE]),
        Numbers("circuit", 1, lambda view: [min(view.circuit / _LATEST_CIRCUIT, 1)]),
    ]


# What a dealt hand is worth: by counting every hand, and as the engine deals. A hand's kind is its half points.


def hand_odds(engine: AnyEngine) -> Odds:
    return Odds("hand value", in_points, partial(_count_hands, engine), partial(_dealt_kinds, engine))


def _count_hands(engine: AnyEngine, rules: Rules, players: int) -> dict[int, int]:
    """Returns how many hands have each value."""
    _, seen = engine.empty_lanes(rules, players)
    house_rules = seen.house_rules
    hands = combinations(range(house_rules.lowest_card, CARD_COUNT), 3)
    counts = Counter(hand_value(a, b, c, house_rules) for a, b, c in hands)
    return dict(sorted(counts.items()))


def _dealt_kinds(engine: AnyEngine, rules: Rules, players: int, deal_keys: Longs) -> Longs:
    """Returns the value of the last player's first hand in each game."""
    hidden, seen = engine.empty_lanes(rules, players)
    hidden.is_occupied[:] = True
    values = np.zeros(len(deal_keys), np.int64)
    for start in range(0, len(deal_keys), LANES):
        keys = deal_keys[start : start + LANES]
        hidden.deal_key[: len(keys)] = keys
        hidden.is_playing[:] = False
        engine.deal(hidden, seen)
        engine.open_rounds(hidden, seen)
        values[start : start + LANES] = hidden.values[players - 1, : len(keys)]
    return values
