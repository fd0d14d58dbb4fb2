"""Lays Trettien's worlds out in the lanes."""

from cardsim.compiled.datatypes import Bytes, Key, Longs
from cardsim.compiled.jit import inline
from cardsim.compiled.words import index, wide
from cardsim.games.thirty_one.engine.three_cards import as_set, cards_in, put_cards
from cardsim.games.thirty_one.play.later_rounds import finish, play_on
from cardsim.games.thirty_one.play.worlds import (
    COUNT,
    GONE,
    TABLE,
    lay_hand,
    lay_hands,
    leave_lanes,
    new_endings,
    read_hands,
    start_states,
)
from cardsim.games.trettien.engine.dealing import new_middle, stock_of
from cardsim.games.trettien.engine.state import UNKNOWN, Hidden, Seen
from cardsim.text.cards import CARD_COUNT

__all__ = [
    "MOVES_IN_EPISODE",
    "MOVES_LATER",
    "deal_from_deck",
    "finish",
    "lay_world",
    "leave_lanes",
    "new_endings",
    "play_on",
    "read_world",
    "start_states",
    "suppose",
]

MOVES_IN_EPISODE = 3
MOVES_LATER = 14


@inline
def suppose(hidden: Hidden, seen: Seen, lane: int, holding: int) -> None:
    lay_hand(hidden, seen, lane, index(seen.position), holding)


@inline
def read_world(hidden: Hidden, seen: Seen, lane: int, world: Longs) -> None:
    read_hands(hidden, seen, lane, world, UNKNOWN)
    world[TABLE] = as_set(cards_in(seen.middle, lane)) & ~(1 << UNKNOWN)
    world[GONE] = seen.set_aside[lane]
    world[COUNT] = seen.passes[lane]


@inline
def lay_world(hidden: Hidden, seen: Seen, lane: int, world: Longs, key: Key) -> None:
    lay_hands(hidden, seen, lane, world, key, UNKNOWN)
    seen.set_aside[lane] = world[GONE]
    seen.passes[lane] = world[COUNT]
    if seen.is_dealers_choice:
        put_cards(hidden.dealt[index(seen.players)], lane, new_middle(hidden, lane, stock_of(hidden, seen, lane)))


@inline
def deal_from_deck(hidden: Hidden, seen: Seen, lane: int, deck: Bytes) -> None:
    """After a reshuffle the engine's own cards stay."""
    # The engine marks the lanes in which it has just dealt a new middle.
    if hidden.marked[lane] and hidden.is_playing[lane]:
        place = 3 * (seen.players + wide(hidden.new_middles[lane]))
        if place + 3 <= CARD_COUNT - wide(seen.house_rules.lowest_card):
            put_cards(seen.middle, lane, (deck[place], deck[place + 1], deck[place + 2]))
