"""Deals the cards. They depend on the game's key and the round's number, and on nothing else.

No deck is shuffled. Each card is drawn as a place among the cards that are left, and is then moved up past every
card that was drawn before it. That takes no memory lookups, so it runs in all lanes at once.
"""

from cardsim.compiled.datatypes import Byte, Bytes
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.lanes import each_lane, each_wide_lane
from cardsim.compiled.rng import child, draw_below, draw_from_fraction, random_fraction, start_and_step
from cardsim.compiled.words import byte, count_bits, index, nth_bit, wide, wrapping_sum
from cardsim.core.cards import CARD_COUNT
from cardsim.games.thirty_one.engine.rules import whole_deck
from cardsim.games.thirty_one.engine.state import LANES, MAX_PLAYERS
from cardsim.games.thirty_one.engine.three_cards import Cards, as_set, cards_in, put_cards
from cardsim.games.trettien.engine.state import Hidden, Seen

# One for each hand and one for the middle. An odd number keeps the lowest bits of two rounds' words unrelated.
_WORDS_PER_ROUND = (MAX_PLAYERS + 1) | 1


@kernel
def deal(hidden: Hidden, seen: Seen) -> None:
    """Fills `hidden.dealt` with the hands and the middle of each lane's round."""
    lowest_card = seen.house_rules.lowest_card
    for lane in each_wide_lane(LANES):
        key = hidden.deal_key[lane]
        rounds_played = seen.rounds_played[lane]
        hidden.start[lane], hidden.step[lane] = start_and_step(key, _WORDS_PER_ROUND * rounds_played)
        hidden.round_key[lane] = wrapping_sum(key, rounds_played)  # for new middles. `child` mixes it.
    for offset in range(seen.players + 1):
        cards = hidden.dealt[index(offset)]
        draws = hidden.draws[index(offset)]
        _draw_three(hidden, offset, lowest_card, draws)
        _move_past_each_other(draws, cards)
        for earlier in range(offset - 1, -1, -1):
            _move_past_earlier_draws(hidden.draws[index(earlier)], cards)


@inline
def _draw_three(hidden: Hidden, offset: int, lowest_card: Byte, draws: Bytes) -> None:
    """Draws three places, each among the cards that are left. Places count from the deck's lowest card."""
    cards_left = byte(CARD_COUNT - wide(lowest_card) - 3 * offset)
    for lane in each_lane(LANES):
        fraction = random_fraction(hidden.start[lane], hidden.step[lane], offset)
        first, fraction = draw_from_fraction(fraction, cards_left)
        second, fraction = draw_from_fraction(fraction, byte(cards_left - 1))
        third, _ = draw_from_fraction(fraction, byte(cards_left - 2))
        put_cards(draws, lane, (byte(lowest_card + first), byte(lowest_card + second), byte(lowest_card + third)))


@inline
def _past(place: Byte, draw: Byte) -> Byte:
    """Turns a place among the cards that a draw left into a place among those that there were before it."""
    return byte(place + (place >= draw))


@inline
def _move_past_each_other(draws: Bytes, cards: Bytes) -> None:
    for lane in each_lane(LANES):
        first, second, third = cards_in(draws, lane)
        put_cards(cards, lane, (first, _past(second, first), _past(_past(third, second), first)))


@inline
def _move_past_earlier_draws(draws: Bytes, cards: Bytes) -> None:
    for lane in each_lane(LANES):
        first, second, third = cards_in(draws, lane)
        cards[0, lane] = _past(_past(_past(cards[0, lane], third), second), first)
        cards[1, lane] = _past(_past(_past(cards[1, lane], third), second), first)
        cards[2, lane] = _past(_past(_past(cards[2, lane], third), second), first)


@inline
def stock_of(hidden: Hidden, seen: Seen, lane: int) -> int:
    """Returns the set of the cards that a new middle is dealt from: those in no hand, and not set aside."""
    cards = whole_deck(seen.house_rules) & ~wide(seen.set_aside[lane])
    for offset in range(seen.players):
        cards &= ~as_set(cards_in(hidden.hands[index(offset)], lane))
    return cards


@inline
def new_middle(hidden: Hidden, lane: int, stock: int) -> Cards:
    """Returns the latest of a round's new middles, in the order that it is dealt from this stock."""
    bits = child(hidden.round_key[lane], wide(hidden.new_middles[lane]))
    size = count_bits(stock)
    first, stock, bits = _draw_from(stock, size, bits)
    second, stock, bits = _draw_from(stock, size - 1, bits)
    third, _, _ = _draw_from(stock, size - 2, bits)
    return first, second, third


@inline
def _draw_from(stock: int, size: int, bits: int) -> tuple[int, int, int]:
    """Returns a card, the stock without it, and the random bits that are left."""
    place, bits = draw_below(bits, size)
    card = nth_bit(stock, place)
    return card, stock & ~(1 << card), bits
