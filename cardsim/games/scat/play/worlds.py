"""Lays Scat's worlds out in the lanes. The cards that a world does not place make up the stock."""

from cardsim.compiled.bits import count_bits, lowest_bit, without_lowest_bit
from cardsim.compiled.datatypes import Bytes, Key, Longs
from cardsim.compiled.jit import inline
from cardsim.compiled.words import index, wide
from cardsim.games.scat.engine.state import UNKNOWN, Hidden, Seen
from cardsim.games.scat.engine.stock import draw_down_to
from cardsim.games.thirty_one.engine.house_rules import whole_deck
from cardsim.games.thirty_one.play.later_rounds import finish, play_on
from cardsim.games.thirty_one.play.reading import DRAWN_SHIFT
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

MOVES_IN_EPISODE = 7
MOVES_LATER = 60


@inline
def suppose(hidden: Hidden, seen: Seen, lane: int, holding: int) -> None:
    lay_hand(hidden, seen, lane, index(seen.position), holding & whole_deck(seen.house_rules))
    if seen.is_discarding:
        seen.drawn[lane] = holding >> DRAWN_SHIFT


@inline
def read_world(hidden: Hidden, seen: Seen, lane: int, world: Longs) -> None:
    read_hands(hidden, seen, lane, world, UNKNOWN)
    world[TABLE] = 1 << wide(seen.top[lane])
    world[GONE] = seen.buried[lane]
    world[COUNT] = seen.stock[lane]


@inline
def lay_world(hidden: Hidden, seen: Seen, lane: int, world: Longs, key: Key) -> None:
    held = lay_hands(hidden, seen, lane, world, key, UNKNOWN)
    seen.buried[lane] |= world[GONE]
    cards = whole_deck(seen.house_rules) & ~(held | world[GONE] | world[TABLE] | (1 << wide(seen.drawn[lane])))
    size = count_bits(cards)
    for slot in range(size):
        hidden.stock_cards[lane, slot] = lowest_bit(cards)
        cards = without_lowest_bit(cards)
    # Where a world knows nothing of the round's past, some of those cards lie in the discard pile.
    stock = min(size, world[COUNT])
    draw_down_to(hidden, lane, size, stock)
    seen.stock[lane] = stock


@inline
def deal_from_deck(hidden: Hidden, seen: Seen, lane: int, deck: Bytes) -> None:
    if seen.drawn[lane] != UNKNOWN:
        seen.drawn[lane] = deck[index(CARD_COUNT - 1 - wide(seen.stock[lane]))]
