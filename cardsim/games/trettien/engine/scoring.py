"""What a hand is worth, and the best that one exchange can make of it. Values are in half points."""

from functools import cache
from itertools import combinations_with_replacement, product

from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, pick_byte
from cardsim.core.game import Rules
from cardsim.text.cards import ACE, SEVEN, SIX, TEN

Cards = tuple[int, int, int]

THIRTY_ONE = 62
FIRE = 64


def triple_values(rules: Rules) -> tuple[int, int]:
    """What three of a kind is worth, and what three aces are."""
    triple = 0 if rules["three_of_a_kind"] == "none" else int(2 * float(rules["three_of_a_kind"]))
    return triple, FIRE if rules["three_aces"] == "fire" else triple


def lowest_card(rules: Rules) -> int:
    return 4 * (SIX if rules["deck"] == 36 else SEVEN)


def points(half_points: int) -> int | float:
    return int(half_points) / 2 if half_points % 2 else int(half_points) // 2


@inline
def card_value(card: int) -> int:
    rank = byte(card >> 2)
    return byte(2 * pick_byte(rank == ACE, 11, byte(min(rank, byte(TEN)) + 2)))


@inline
def same_suit(a: int, b: int) -> bool:
    return byte((a ^ b) & 3) == 0


@inline
def hand_value(a: int, b: int, c: int, triple: int, aces: int) -> int:
    first, second, third = card_value(a), card_value(b), card_value(c)
    with_first = byte(first + pick_byte(same_suit(a, b), second, 0) + pick_byte(same_suit(a, c), third, 0))
    with_second = byte(second + pick_byte(same_suit(b, c), third, 0))
    alike = byte((a ^ b) | (a ^ c)) < 4
    as_triple = pick_byte(alike, pick_byte(a >= 4 * ACE, aces, triple), 0)
    return max(max(with_first, with_second), max(third, as_triple))


@inline
def in_order(a: int, b: int, c: int) -> Cards:
    low, high = min(a, b), max(a, b)
    return min(low, c), max(low, min(high, c)), max(high, c)


@inline
def _better(best: Cards, value: int, give: int, take: int) -> Cards:
    wins = value > best[0]
    return max(value, best[0]), pick_byte(wins, give, best[1]), pick_byte(wins, take, best[2])


@inline
def _best_for(best: Cards, give: int, a: int, b: int, middle: Cards, triple: int, aces: int) -> Cards:
    best = _better(best, hand_value(a, b, middle[2], triple, aces), give, middle[2])
    best = _better(best, hand_value(a, b, middle[1], triple, aces), give, middle[1])
    return _better(best, hand_value(a, b, middle[0], triple, aces), give, middle[0])


@inline
def best_single_swap(hand: Cards, middle: Cards, triple: int, aces: int) -> Cards:
    """(value, give, take) for sorted cards. Among equals it gives the lowest card, then takes the highest."""
    best = (byte(0), byte(0), byte(0))
    best = _best_for(best, hand[0], hand[1], hand[2], middle, triple, aces)
    best = _best_for(best, hand[1], hand[0], hand[2], middle, triple, aces)
    return _best_for(best, hand[2], hand[0], hand[1], middle, triple, aces)


@cache
def attainable_values(lowest: int, triple: int, aces: int) -> tuple[int, ...]:
    """Every value that some hand has."""
    hands = (
        (4 * ranks[0], 4 * ranks[1] + suits[0], 4 * ranks[2] + suits[1])
        for ranks in combinations_with_replacement(range(lowest // 4, ACE + 1), 3)
        for suits in product(range(2), range(3))
    )
    return tuple(sorted({hand_value(*hand, triple, aces) for hand in hands if len(set(hand)) == 3}))
