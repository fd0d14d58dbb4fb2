"""A move as a 16-bit number, and as text.

From the top, the bits are: 1 for a knock, 3 for the move's kind, 6 for the card given, and 6 for the card taken.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from cardsim.compiled.classes import compiled_as_integer
from cardsim.compiled.datatypes import Byte, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, pick_byte, short, wide
from cardsim.core import cards
from cardsim.core.card_reading import read_card_words
from cardsim.core.move_words import move_words, words_after
from cardsim.core.view import BaseMove
from cardsim.errors import InputError, quoted
from cardsim.text.sayings import Saying

_CARD_BITS = 6
_CARD_MASK = (1 << _CARD_BITS) - 1
_KIND_SHIFT = 2 * _CARD_BITS
_KIND_MASK = 0b111
_BOTH_CARDS_MASK = (1 << _KIND_SHIFT) - 1
_KNOCK_BIT = 1 << 15

# The kinds of move. A plain knock is of the same kind as a pass.
KIND_NONE = 0
KIND_PASS = 1
KIND_SWAP = 2
KIND_SWAP_ALL = 3
KIND_KEEP = 4
KIND_BLIND = 5

_KIND_NAMES = {KIND_PASS: "pass", KIND_SWAP: "swap", KIND_SWAP_ALL: "swap-all", KIND_KEEP: "keep", KIND_BLIND: "blind"}


@compiled_as_integer
class Move(BaseMove):
    """A move of Trettien. It is an integer that prints as records spell it."""

    __slots__ = ()

    @property
    def kind(self) -> str:
        """One of swap, swap-all, pass, knock, keep and blind. NO_MOVE has the kind none."""
        return "knock" if self == KNOCK else _KIND_NAMES.get(kind_of(self), "none")

    @property
    def give(self) -> int | None:
        """The card that a single swap gives."""
        return card_given(self) if kind_of(self) == KIND_SWAP else None

    @property
    def take(self) -> int | None:
        """The card that a single swap takes."""
        return card_taken(self) if kind_of(self) == KIND_SWAP else None

    @property
    def knocks(self) -> bool:
        """Whether it is a knock, alone or with an exchange."""
        return knocks(self)

    def _spell(self) -> str:
        return spell_move(self) if is_move(self) else "no move"


# The moves that name no card.
NO_MOVE = Move(KIND_NONE << _KIND_SHIFT)
PASS = Move(KIND_PASS << _KIND_SHIFT)
KNOCK = Move(PASS | _KNOCK_BIT)
SWAP_ALL = Move(KIND_SWAP_ALL << _KIND_SHIFT)
KEEP = Move(KIND_KEEP << _KIND_SHIFT)
BLIND = Move(KIND_BLIND << _KIND_SHIFT)

# What a move that is no single swap gives and takes. No hand or middle holds it.
NO_CARD = 255

_NAMES: dict[int, str] = {
    PASS: "pass",
    KNOCK: "knock",
    SWAP_ALL: "swap-all",
    SWAP_ALL | _KNOCK_BIT: "swap-all knock",
    KEEP: "keep",
    BLIND: "blind",
}
_AS_SAID: dict[int, str] = {
    PASS: "pass",
    KNOCK: "knock",
    SWAP_ALL: "swap all three",
    KEEP: "keep the cards",
    BLIND: "go blind",
}
_VERBS = ("SWAP", "ALL", "GIVE", "TAKE", "PASS", "KNOCK", "KEEP", "BLIND")
# The moves that need no card.
_MOVES_BY_VERBS: dict[tuple[str, ...], int] = {
    ("PASS",): PASS,
    ("KNOCK",): KNOCK,
    ("KEEP",): KEEP,
    ("BLIND",): BLIND,
    ("SWAP", "ALL"): SWAP_ALL,
    ("SWAP", "ALL", "KNOCK"): SWAP_ALL | _KNOCK_BIT,
}


@inline
def swap(give: int, take: int) -> Move:
    """The move that gives one card of the hand for one of the middle."""
    # A number that is no card must not spill into the other fields, and pass for another move.
    return Move(swap_of_cards(_cut_to_field(give), _cut_to_field(take)))


@inline
def swap_of_cards(give: int, take: int) -> Short:
    """Like `swap`, for numbers that are known to be cards."""
    return short((KIND_SWAP << _KIND_SHIFT) | (short(give) << _CARD_BITS) | short(take))


@inline
def _cut_to_field(card: int) -> int:
    return min(max(wide(card), 0), _CARD_MASK)


@inline
def and_knock(move: int) -> Move:
    """An exchange and a knock in one turn, where the house rule `knock_after_swap` allows it."""
    return Move(move | _KNOCK_BIT)


@inline
def kind_of(move: int) -> Byte:
    return byte((move >> _KIND_SHIFT) & _KIND_MASK)


@inline
def knocks(move: int) -> bool:
    return move >= _KNOCK_BIT


@inline
def card_given(move: int) -> Byte:
    return byte((move >> _CARD_BITS) & _CARD_MASK)


@inline
def card_taken(move: int) -> Byte:
    return byte(move & _CARD_MASK)


class Action(NamedTuple):
    """A move taken apart into bytes. A loop over bytes runs twice as fast as one over whole moves."""

    kind: Byte
    knocks: bool
    give: Byte
    take: Byte


@inline
def decode(move: Short) -> Action:
    """Takes a move apart. A number that names cards, but is no single swap, gets KIND_NONE."""
    is_swap = kind_of(move) == KIND_SWAP
    is_well_formed = is_swap | (short(move & _BOTH_CARDS_MASK) == 0)
    return Action(
        pick_byte(is_well_formed, kind_of(move), KIND_NONE),
        knocks(move),
        pick_byte(is_swap, card_given(move), NO_CARD),
        pick_byte(is_swap, card_taken(move), NO_CARD),
    )


def is_move(number: int) -> bool:
    """Tells whether a number is a move in some position."""
    names_two_cards = max(card_given(number), card_taken(number)) < cards.CARD_COUNT
    return number in _NAMES or (kind_of(number) == KIND_SWAP and names_two_cards)


@cache
def spell_move(move: int) -> str:
    if move in _NAMES:
        return _NAMES[move]
    text = f"swap {cards.spell([card_given(move), card_taken(move)])}"
    return f"{text} knock" if knocks(move) else text


def move_saying(move: int) -> Saying:
    """Returns a move as people say it. `read_move` reads that too."""
    if move in _AS_SAID:
        return Saying(_AS_SAID[move])
    if knocks(move):
        return Saying("{exchange} and knock", exchange=move_saying(move & ~_KNOCK_BIT))
    return Saying("give {give}, take {take}", give=cards.show([card_given(move)]), take=cards.show([card_taken(move)]))


@lru_cache(maxsize=4096)
def read_move(text: str) -> tuple[int, tuple[int, ...]]:
    """Returns the move, and the three cards that it lays down, if the text names those."""
    # These come in "go blind" and "swap all three". No Trettien deck has a three.
    words = [word for word in move_words(text) if word.plain not in ("GO", "THREE", "TRE")]
    cards_after = {verb: read_card_words(after) for verb, after in words_after(words, _VERBS).items()}
    named = [card for after in cards_after.values() for card in after]
    move = _MOVES_BY_VERBS.get(tuple(cards_after))
    if move is not None and cards.UNSEEN not in named:
        lays_hand_down = kind_of(move) in (KIND_SWAP_ALL, KIND_BLIND)
        if not named or (lays_hand_down and len(named) == 3):
            return move, tuple(named)

    also_knocks = cards_after.pop("KNOCK", None) == []
    counts = {verb: len(after) for verb, after in cards_after.items()}
    if counts in ({"SWAP": 2}, {"GIVE": 1, "TAKE": 1}) and len(named) == 2 and cards.UNSEEN not in named:
        exchange = swap(*cards_after.get("SWAP") or cards_after["GIVE"] + cards_after["TAKE"])
        return (and_knock(exchange) if also_knocks else exchange), ()
    raise InputError(f"{quoted(text)} is not a move. Write swap GIVE TAKE, swap-all, pass or knock.")
