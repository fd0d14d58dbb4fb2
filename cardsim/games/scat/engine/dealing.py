"""Deals and draws the cards. They depend on the game's key and the round's number, and on nothing else.

Most rounds use few cards, so the stock is not shuffled beforehand. Each card is picked at random from those that
are left, which is one step of the Fisher-Yates shuffle.
"""

from cardsim.compiled.datatypes import Byte, Key
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane, lanes_where
from cardsim.compiled.rng import below, child, draw_below
from cardsim.compiled.words import byte, index, pick_byte, wide, word, word_product, word_shift_right
from cardsim.core.cards import CARD_COUNT
from cardsim.games.scat.engine.state import STOCK_SLOTS, Hidden, Seen
from cardsim.games.thirty_one.engine.state import LANES

# The multipliers of Chris Wellons's hash lowbias32.
_FIRST_MIXER = 0x7FEB352D
_SECOND_MIXER = 0x846CA68B
# Few enough that a fraction times 64 fits a word. No card is then a millionth likelier than another.
_FRACTION_BITS = 26


@kernel
def deal(hidden: Hidden, seen: Seen) -> None:
    """Fills `hidden.dealt` with the hands and the first discard, in each lane that is due a new round."""
    for lane in each_lane(LANES):
        hidden.marked[lane] = pick_byte(hidden.is_playing[lane], False, hidden.is_occupied[lane])
    for marked_lane in lanes_where(hidden.marked, True):
        _deal_in_lane(hidden, seen, marked_lane)


@inline
def _deal_in_lane(hidden: Hidden, seen: Seen, lane: int) -> None:
    round_key = child(hidden.deal_key[lane], seen.rounds_played[lane])
    hidden.round_key[lane] = round_key
    seen.buried[lane] = 0
    for deck_card in each_lane(STOCK_SLOTS):
        hidden.stock_cards[lane, deck_card] = deck_card
    size = CARD_COUNT
    bits = 0
    for offset in range(seen.players):
        bits = child(round_key, offset)
        for card in range(3):
            slot, bits = draw_below(bits, size)
            hidden.dealt[index(offset), card, lane] = take_from_stock(hidden, lane, slot, size)
            size -= 1
    # The last hand's bits are good for one more card.
    hidden.dealt[index(seen.players), 0, lane] = take_from_stock(hidden, lane, below(bits, size), size)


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
