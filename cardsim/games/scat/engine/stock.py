"""Takes cards from one lane's stock. They depend on the game's key and the round's number, and on nothing else.

Most rounds use few cards, so the stock is not shuffled beforehand. Each card is picked at random from those that
are left, which is one step of the Fisher-Yates shuffle.
"""

from cardsim.compiled.datatypes import Byte, Key
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane
from cardsim.compiled.words import byte, index, wide, word, word_product, word_shift_right
from cardsim.games.scat.engine.state import STOCK_SLOTS, Hidden

# The multipliers of Chris Wellons's hash lowbias32.
_FIRST_MIXER = 0x7FEB352D
_SECOND_MIXER = 0x846CA68B
# Few enough that a fraction times 64 fits a word. No card is then a millionth likelier than another.
_FRACTION_BITS = 26


@inline
def fill_stock(hidden: Hidden, lane: int) -> None:
    """Puts the whole deck in the stock."""
    for slot in each_lane(STOCK_SLOTS):
        hidden.stock_cards[lane, slot] = slot


@inline
def slot_to_draw(round_key: Key, size: Byte) -> Byte:
    """Returns the slot of the next card to be drawn from a stock of this size.

    It works on 32 bits, since the 64 of `cardsim.compiled.rng` are slow in a loop over all lanes.
    """
    odd_step = word(round_key >> 32) | 1
    bits = word(word(round_key) + word_product(odd_step, size))
    bits = word((bits ^ word_shift_right(bits, 16)) * _FIRST_MIXER)
    bits = word((bits ^ word_shift_right(bits, 15)) * _SECOND_MIXER)
    fraction = word_shift_right(bits ^ word_shift_right(bits, 16), 32 - _FRACTION_BITS)
    return byte(word_shift_right(fraction * size, _FRACTION_BITS))


@inline
def take_from_stock(hidden: Hidden, lane: int, slot: int, size: int) -> Byte:
    """Returns the card in a slot of a stock of this size. The last card takes its place."""
    card = hidden.stock_cards[lane, index(slot)]
    hidden.stock_cards[lane, index(slot)] = hidden.stock_cards[lane, index(wide(size) - 1)]
    return card


@kernel
def draw_down_to(hidden: Hidden, lane: int, size: int, smaller_size: int) -> None:
    """Draws from a stock until it has a smaller size. Each card is left in the slot that its draw freed."""
    for size_now in range(size, smaller_size, -1):
        slot = slot_to_draw(hidden.round_key[lane], byte(size_now))
        hidden.stock_cards[lane, size_now - 1] = take_from_stock(hidden, index(lane), slot, size_now)
