"""What a game's file does to its state: it deals from the stock, shows cards, and goes round the seats."""

from collections.abc import Iterator

import numpy as np

from cardsim.compiled.datatypes import Address, Key
from cardsim.compiled.game_code import checked_inline
from cardsim.compiled.jit import kernel
from cardsim.compiled.memory import array_at
from cardsim.compiled.rng import below, child, draw_below
from cardsim.compiled.words import count_bits, has_bit, lowest_bit, nth_bit, pick, without_lowest_bit
from cardsim.game_file.cards import ALL_CARDS
from cardsim.game_file.state import DRAWN, FIRST_CARD, GIVEN, LOG_LENGTH, BaseState, Card, Cards

_CARDS_PER_KEY = 4
_KEYS_PER_SHUFFLE = 1024

# The stock. All of a game's chance comes from it, so that a seed or a record can repeat the game.


@checked_inline
def take(state: BaseState, number: int) -> Cards:
    """Takes a set of so many random cards from the stock."""
    if state.stock & ~ALL_CARDS:
        raise ValueError("the stock is no set of cards")
    if number > count_bits(state.stock):
        raise IndexError("the stock has too few cards")
    left = state.stock
    bits = 0
    for taken in range(number):
        if taken % _CARDS_PER_KEY == 0:
            bits = child(state._key, state._draws)
            state._draws += 1
        place, bits = draw_below(bits, count_bits(left))
        left ^= 1 << nth_bit(left, place)
    cards = state.stock - left
    if state._log:
        cards = _logged(state._log, state.stock, cards, bits)
    state.stock -= cards
    return cards


@kernel
def _logged(log_address: Address, stock: Cards, drawn: Cards, key: Key) -> Cards:
    """Notes the cards of a draw for the record. A record that is being followed gives them, as far as it can."""
    log = array_at(log_address, LOG_LENGTH, np.int64)
    if FIRST_CARD + log[DRAWN] + count_bits(drawn) > LOG_LENGTH:
        raise IndexError("too many cards are drawn in one move")
    cards = 0
    for taken in range(count_bits(drawn)):
        place = FIRST_CARD + log[DRAWN]
        if log[DRAWN] >= log[GIVEN] or not has_bit(stock - cards, log[place]):
            spare = drawn & ~cards
            log[place] = nth_bit(spare, below(child(key, taken), count_bits(spare)))
        cards |= 1 << log[place]
        log[DRAWN] += 1
    return cards


@checked_inline
def draw(state: BaseState) -> Card:
    """Takes one random card from the stock."""
    return lowest_bit(take(state, 1))


@checked_inline
def shuffle_in(state: BaseState, cards: Cards) -> None:
    """Puts cards back in the stock. That counts as a new deal."""
    state.stock |= cards
    state._reshuffles += state._draws > 0
    # Two policies that are compared then meet the same new deal, however many cards they drew before.
    state._draws += _KEYS_PER_SHUFFLE - state._draws % _KEYS_PER_SHUFFLE


@checked_inline
def show(state: BaseState, seat: int, cards: Cards) -> None:
    """Has a seat show some cards to everybody. They stay where they lie."""
    state._shown[seat] |= cards


# Seats count from 0. One that is put out is skipped from then on.


@checked_inline
def _checked(state: BaseState, seat: int) -> int:
    if not 0 <= seat < state.players:
        raise IndexError("there is no such seat: they count from 0 to state.players - 1")
    return seat


@checked_inline
def put_out(state: BaseState, seat: int) -> None:
    state._seats_in &= ~(1 << _checked(state, seat))


@checked_inline
def still_in(state: BaseState) -> int:
    """Returns how many seats are still in."""
    return count_bits(state._seats_in)


@checked_inline
def seats_in(state: BaseState) -> Iterator[int]:
    """Yields the seats that are still in, lowest first."""
    seats = state._seats_in
    while seats:
        yield lowest_bit(seats)
        seats = without_lowest_bit(seats)


@checked_inline
def seat_after(state: BaseState, seat: int) -> int:
    """Returns the next seat that is still in."""
    if state._seats_in == 0:
        raise IndexError("every seat is out")
    later_seats = state._seats_in & -(2 << _checked(state, seat))
    return lowest_bit(pick(later_seats != 0, later_seats, state._seats_in))
