"""Deals the cards. They depend on the game's key and the round's number, and on nothing else.

No deck is shuffled. Each card is drawn as a place among the cards that are left, and is then moved up past every
card that was drawn before it. That takes no memory lookups, so it runs in all lanes at once.
"""

from cardsim.compiled.bits import count_bits, nth_bit
from cardsim.compiled.datatypes import Byte, Bytes, Longs
from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import child, draw_below
from cardsim.compiled.words import byte, index, wide
from cardsim.games.thirty_one.engine.house_rules import whole_deck
from cardsim.games.thirty_one.engine.state import LANES, MAX_PLAYERS
from cardsim.games.thirty_one.engine.three_cards import Cards, as_set, cards_in, put_cards
from cardsim.games.trettien.engine.state import Hidden, Seen
from cardsim.text.cards import CARD_COUNT


@kernel
def deal(hidden: Hidden, seen: Seen) -> None:
    """Fills `hidden.dealt` with the hands and the middle of each lane's round."""
    for lane in range(LANES):
        hidden.round_key[lane] = child(hidden.deal_key[lane], seen.rounds_played[lane])
    for position in range(seen.players + 1):
        cards = hidden.dealt[index(position)]
        draws = hidden.draws[index(position)]
        _draw_three(hidden.round_key, position, wide(seen.house_rules.lowest_card), draws)
        _move_past_each_other(draws, cards)
        for earlier in range(position - 1, -1, -1):
            _move_past_earlier_draws(hidden.draws[index(earlier)], cards)


@inline
def _draw_three(round_keys: Longs, position: int, lowest_card: int, draws: Bytes) -> None:
    cards_left = CARD_COUNT - lowest_card - 3 * position
    for lane in range(LANES):
        first, bits = draw_below(child(round_keys[lane], position), cards_left)
        second, bits = draw_below(bits, cards_left - 1)
        third, bits = draw_below(bits, cards_left - 2)
        draws[0, lane] = lowest_card + first
        draws[1, lane] = lowest_card + second
        draws[2, lane] = lowest_card + third


@inline
def _past(place: Byte, draw: Byte) -> Byte:
    """Turns a place among the cards that a draw left into a place among those that there were before it."""
    return byte(place + (place >= draw))


@inline
def _move_past_each_other(draws: Bytes, cards: Bytes) -> None:
    for lane in range(LANES):
        first, second, third = cards_in(draws, lane)
        put_cards(cards, lane, (first, _past(second, first), _past(_past(third, second), first)))


@inline
def _move_past_earlier_draws(draws: Bytes, cards: Bytes) -> None:
    for lane in range(LANES):
        first, second, third = cards_in(draws, lane)
        cards[0, lane] = _past(_past(_past(cards[0, lane], third), second), first)
        cards[1, lane] = _past(_past(_past(cards[1, lane], third), second), first)
        cards[2, lane] = _past(_past(_past(cards[2, lane], third), second), first)


@inline
def stock_of(hidden: Hidden, seen: Seen, lane: int) -> int:
    """Returns the set of the cards that a new middle is dealt from: those in no hand, and not set aside."""
    cards = whole_deck(seen.house_rules) & ~wide(seen.set_aside[lane])
    for position in range(seen.players):
        cards &= ~as_set(cards_in(hidden.hands[index(position)], lane))
    return cards


@inline
def deal_new_middle(hidden: Hidden, seen: Seen, lane: int, stock: int) -> None:
    hidden.new_middles[lane] += 1
    put_cards(seen.middle, lane, new_middle(hidden, lane, stock))


@inline
def new_middle(hidden: Hidden, lane: int, stock: int) -> Cards:
    """Returns the latest of a round's new middles, in the order that it is dealt from this stock."""
    # The round's sub-streams up to MAX_PLAYERS belong to the hands and the first middle.
    bits = child(hidden.round_key[lane], MAX_PLAYERS + wide(hidden.new_middles[lane]))
    first, stock, bits = _draw_from(stock, bits)
    second, stock, bits = _draw_from(stock, bits)
    third, _, _ = _draw_from(stock, bits)
    return first, second, third


@inline
def _draw_from(stock: int, bits: int) -> tuple[int, int, int]:
    """Returns a card, the stock without it, and the random bits that are left."""
    place, bits = draw_below(bits, count_bits(stock))
    card = nth_bit(stock, place)
    return card, stock & ~(1 << card), bits
