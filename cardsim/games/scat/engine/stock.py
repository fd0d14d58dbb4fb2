"""Takes cards from one lane's stock. They depend on the game's key and the round's number, and on nothing else.

Most rounds use few cards, so the stock is not shuffled beforehand. Each draw is one step of the Fisher-Yates shuffle.
"""

from cardsim.compiled.datatypes import Byte
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import below, child
from cardsim.compiled.words import index, wide
from cardsim.games.scat.engine.state import STOCK_SLOTS, Hidden


@inline
def fill_stock(hidden: Hidden, lane: int) -> None:
    """Puts the whole deck in the stock."""
    for slot in range(STOCK_SLOTS):
        hidden.stock[lane, slot] = slot


@inline
def take_from_stock(hidden: Hidden, lane: int, size: int) -> Byte:
    """Returns the top card of a stock of this size. The card is left in the slot right behind the remaining ones."""
    last = index(wide(size) - 1)
    picked = index(below(child(hidden.round_key[lane], size), size))
    card = hidden.stock[lane, picked]
    hidden.stock[lane, picked] = hidden.stock[lane, last]
    hidden.stock[lane, last] = card
    return card


@kernel
def take_down_to(hidden: Hidden, lane: int, size: int, smaller_size: int) -> None:
    """Takes cards from a stock until it has a smaller size."""
    for size_now in range(size, smaller_size, -1):
        take_from_stock(hidden, index(lane), size_now)
