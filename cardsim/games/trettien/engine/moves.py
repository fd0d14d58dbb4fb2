"""A move as a 16-bit number: a knock flag, its kind, the card given and the card taken."""

from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, wide
from cardsim.errors import InputError, quoted
from cardsim.text import cards

NO_MOVE = 0
PASS = 1 << 12
SWAP = 2 << 12
SWAP_ALL = 3 << 12
KEEP = 4 << 12
BLIND = 5 << 12
_KNOCKS = 1 << 15
KNOCK = PASS | _KNOCKS
_KIND = 7 << 12

_NAMES = {PASS: "pass", KNOCK: "knock", SWAP_ALL: "swap-all", KEEP: "keep", BLIND: "blind"}
_NAMES[SWAP_ALL | _KNOCKS] = "swap-all knock"
_BY_NAME = {name.upper().replace("-", " "): move for move, name in _NAMES.items()}


@inline
def swap(give: int, take: int) -> int:
    """The move that gives one card of the hand for one of the middle."""
    # A number that is no card must not spill into the other fields and pass for another move.
    return SWAP | min(max(wide(give), 0), 63) << 6 | min(max(wide(take), 0), 63)


@inline
def and_knock(move: int) -> int:
    """An exchange and a knock in one turn, where the house rule `knock_after_swap` allows it."""
    return move | _KNOCKS


@inline
def kind_of(move: int) -> int:
    """PASS (for a plain knock too), SWAP, SWAP_ALL, KEEP, BLIND or NO_MOVE."""
    return move & _KIND


@inline
def knocks(move: int) -> bool:
    return move >= _KNOCKS


@inline
def given(move: int) -> int:
    return byte(move >> 6 & 63)


@inline
def taken(move: int) -> int:
    return byte(move & 63)


def is_move(number: int) -> bool:
    return number in _NAMES or (kind_of(number) == SWAP and max(given(number), taken(number)) < 52)


def spell_move(move: int) -> str:
    if move in _NAMES:
        return _NAMES[move]
    return f"swap {cards.spell([given(move), taken(move)])}" + " knock" * knocks(move)


def read_move(text: str) -> int:
    words = cards.split_words(text.replace("-", " ").replace("_", " "))
    if " ".join(words) in _BY_NAME:
        return _BY_NAME[" ".join(words)]
    if words[:1] == ["SWAP"] and len(words) >= 3 and words[3:] in ([], ["KNOCK"]):
        move = swap(cards.read_card(words[1]), cards.read_card(words[2]))
        return and_knock(move) if words[3:] else move
    raise InputError(f"{quoted(text)} is not a move. Write swap GIVE TAKE, swap-all, pass or knock.")
