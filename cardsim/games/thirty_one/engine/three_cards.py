"""Helpers for three cards, such as a hand. None of them branches."""

from cardsim.compiled.datatypes import Byte, Bytes
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, pick_byte, wide

Cards = tuple[Byte, Byte, Byte]


@inline
def face_down(unknown: int) -> Cards:
    """`unknown` is the number by which a game shows a card that is face down."""
    return byte(unknown), byte(unknown), byte(unknown)


@inline
def as_bytes(cards: Cards) -> Cards:
    """Narrows cards that a view has given as full integers."""
    return byte(cards[0]), byte(cards[1]), byte(cards[2])


@inline
def cards_in(rows: Bytes, lane: int) -> Cards:
    """Returns the cards that three rows hold in one lane."""
    return rows[0, lane], rows[1, lane], rows[2, lane]


@inline
def put_cards(rows: Bytes, lane: int, cards: Cards) -> None:
    rows[0, lane], rows[1, lane], rows[2, lane] = cards


@inline
def pick_cards(condition: int, if_true: Cards, if_false: Cards) -> Cards:
    return (
        pick_byte(condition, if_true[0], if_false[0]),
        pick_byte(condition, if_true[1], if_false[1]),
        pick_byte(condition, if_true[2], if_false[2]),
    )


@inline
def holds(cards: Cards, card: int) -> bool:
    return (cards[0] == card) | (cards[1] == card) | (cards[2] == card)


@inline
def replaced(cards: Cards, old: Byte, new: Byte) -> Cards:
    """Returns the cards with `new` in place of the first `old` among them, if there is one."""
    a, b, c = cards
    is_first = a == old
    is_second = (b == old) & (a != old)
    is_third = (c == old) & (a != old) & (b != old)
    return pick_byte(is_first, new, a), pick_byte(is_second, new, b), pick_byte(is_third, new, c)


@inline
def in_order(cards: Cards) -> Cards:
    """Returns the cards with the lowest first."""
    a, b, c = cards
    low = min(a, b)
    high = max(a, b)
    return min(low, c), max(low, min(high, c)), max(high, c)


@inline
def as_set(cards: Cards) -> int:
    """Returns the cards as a set, which has one bit for each card of the deck."""
    a, b, c = cards
    return (1 << wide(a)) | (1 << wide(b)) | (1 << wide(c))
