"""Where the cards come from. They depend on the game's key and the round's number, and on nothing else."""

from cardsim.compiled.jit import inline, kernel
from cardsim.compiled.rng import below, child
from cardsim.compiled.words import Array, Record, byte, count_bits, index, nth_bit, wide
from cardsim.games.trettien.engine.state import LANES, SEATS


@inline
def _past(place: int, draw: int) -> int:
    """Turns a place among the cards that a draw left into a place among those there were before it."""
    return byte(place + (place >= draw))


@inline
def _draw_three(keys: Array, position: int, lowest: int, draws: Array) -> None:
    left = 52 - lowest - 3 * position
    for lane in range(LANES):
        first, word = below(child(keys[lane], position), left)
        second, word = below(word, left - 1)
        third, word = below(word, left - 2)
        draws[0, lane], draws[1, lane], draws[2, lane] = first + lowest, second + lowest, third + lowest


@inline
def _step_past_each_other(draws: Array, cards: Array) -> None:
    for lane in range(LANES):
        first, second, third = draws[0, lane], draws[1, lane], draws[2, lane]
        cards[0, lane] = first
        cards[1, lane] = _past(second, first)
        cards[2, lane] = _past(_past(third, second), first)


@inline
def _step_past(draws: Array, cards: Array) -> None:
    for lane in range(LANES):
        first, second, third = draws[0, lane], draws[1, lane], draws[2, lane]
        cards[0, lane] = _past(_past(_past(cards[0, lane], third), second), first)
        cards[1, lane] = _past(_past(_past(cards[1, lane], third), second), first)
        cards[2, lane] = _past(_past(_past(cards[2, lane], third), second), first)


@kernel
def shuffle(hidden: Record, seen: Record) -> None:
    """Deals the hands and a middle. Each card is drawn as a place among those left, which needs no deck."""
    for lane in range(LANES):
        hidden.round_key[lane] = child(hidden.deals[lane], seen.round[lane])
    for position in range(seen.players + 1):
        cards, draws = hidden.dealt[index(position)], hidden.draws[index(position)]
        _draw_three(hidden.round_key, position, wide(seen.lowest_card), draws)
        _step_past_each_other(draws, cards)
        for earlier in range(position - 1, -1, -1):
            _step_past(hidden.draws[index(earlier)], cards)


@inline
def as_bits(a: int, b: int, c: int) -> int:
    return 1 << wide(a) | 1 << wide(b) | 1 << wide(c)


@inline
def whole_deck(seen: Record) -> int:
    return (1 << 52) - (1 << wide(seen.lowest_card))


@inline
def outside_hands(hidden: Record, seen: Record, lane: int) -> int:
    cards = whole_deck(seen)
    for position in range(wide(seen.players)):
        hand = hidden.cards[index(position)]
        cards &= ~as_bits(hand[0, lane], hand[1, lane], hand[2, lane])
    return cards


@inline
def draw_middle(hidden: Record, seen: Record, lane: int, stock: int) -> None:
    hidden.middles[lane] += 1
    word = child(hidden.round_key[lane], SEATS + wide(hidden.middles[lane]))
    for slot in range(3):
        place, word = below(word, count_bits(stock))
        card = nth_bit(stock, place)
        seen.middle[slot, lane] = card
        stock &= ~(1 << card)
