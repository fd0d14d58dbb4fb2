"""A move as a number, and as text. The lowest six bits name the card given up, and those above them the move's kind."""

from functools import cache, lru_cache
from typing import NamedTuple

from cardsim.compiled.classes import compiled_as_integer
from cardsim.compiled.datatypes import Byte, Short
from cardsim.compiled.jit import inline
from cardsim.compiled.words import byte, pick, pick_byte, short, wide
from cardsim.core import cards
from cardsim.core.card_reading import read_card_words
from cardsim.core.move_words import move_words, words_after
from cardsim.core.view import BaseMove
from cardsim.errors import InputError, quoted
from cardsim.text.sayings import Saying

CARD_BITS = 6
CARD_MASK = (1 << CARD_BITS) - 1

# The kinds of move. Those that start a turn come first.
KIND_NONE = 0
KIND_TAKE = 1
KIND_DRAW = 2
KIND_KNOCK = 3
KIND_DISCARD = 4


@compiled_as_integer
class Move(BaseMove):
    """A move of Scat. It is an integer that prints as records spell it."""

    __slots__ = ()

    @property
    def kind(self) -> str:
        """One of take, draw, discard and knock."""
        return _WORDS.get(decode(self).kind, "none")

    @property
    def give(self) -> int | None:
        """The card that a take or a discard gives up."""
        give = decode(self).give
        return None if give == NO_CARD else give

    def _spell(self) -> str:
        return spell_move(self) if is_move(self) else "no move"


# The moves that name no card.
NO_MOVE = KIND_NONE << CARD_BITS
DRAW = Move(KIND_DRAW << CARD_BITS)
KNOCK = Move(KIND_KNOCK << CARD_BITS)

# What those moves give up. No hand holds it.
NO_CARD = 255

_WORDS = {KIND_TAKE: "take", KIND_DRAW: "draw", KIND_KNOCK: "knock", KIND_DISCARD: "discard"}
_VERBS = ("TAKE", "GIVE", "DRAW", "KNOCK", "DISCARD")


@inline
def take(give: int) -> Move:
    """The move that takes the top discard, and gives up a card of the hand."""
    return Move(giving(KIND_TAKE, _cut_to_field(give)))


@inline
def discard(card: int) -> Move:
    """The move that follows a draw. It gives up the card drawn, or one of the hand."""
    return Move(giving(KIND_DISCARD, _cut_to_field(card)))


@inline
def giving(kind: int, card: int) -> Short:
    """Like `take` and `discard`, for a number that is known to be a card."""
    return short((short(kind) << CARD_BITS) | short(card))


@inline
def _cut_to_field(card: int) -> int:
    """A number that is no card must not pass for one, or spill into the kind."""
    return pick(0 <= wide(card) <= CARD_MASK, card, CARD_MASK)


class Action(NamedTuple):
    """A move taken apart into bytes. A loop over bytes runs twice as fast as one over whole moves."""

    kind: Byte
    give: Byte


@inline
def decode(move: Short) -> Action:
    """Takes a move apart. A number that is no move gets KIND_NONE."""
    kind = short(move >> CARD_BITS)
    names_card = (kind == KIND_TAKE) | (kind == KIND_DISCARD)
    is_well_formed = names_card | (move == DRAW) | (move == KNOCK)
    return Action(pick_byte(is_well_formed, kind, KIND_NONE), pick_byte(names_card, byte(move & CARD_MASK), NO_CARD))


def is_move(number: int) -> bool:
    """Tells whether a number is a move in some position."""
    return number in (DRAW, KNOCK) or decode(number).give < cards.CARD_COUNT


@cache
def spell_move(move: int) -> str:
    kind, give = decode(move)
    return _WORDS[kind] if give == NO_CARD else f"{_WORDS[kind]} {cards.spell([give])}"


def move_saying(move: int, top: int) -> Saying:
    """Returns a move as people say it. `read_move` reads that too."""
    kind, give = decode(move)
    if kind == KIND_TAKE:
        return Saying("take {take}, give {give}", take=cards.show([top]), give=cards.show([give]))
    return Saying(_WORDS[kind]) if give == NO_CARD else Saying("discard {card}", card=cards.show([give]))


@lru_cache(maxsize=4096)
def read_move(text: str) -> tuple[int, tuple[int, ...]]:
    """Returns the move, and the card that it takes or draws, if the text names that."""
    cards_after = {verb: read_card_words(after) for verb, after in words_after(move_words(text), _VERBS).items()}
    counts = {verb: sum(card != cards.UNSEEN for card in after) for verb, after in cards_after.items()}
    if all(len(after) <= 1 for after in cards_after.values()):
        if cards_after == {"KNOCK": []}:
            return KNOCK, ()
        if counts == {"DRAW": 0}:
            return DRAW, ()
        if counts == {"DRAW": 1}:
            return DRAW, tuple(cards_after["DRAW"])
        if counts == {"DISCARD": 1}:
            return discard(*cards_after["DISCARD"]), ()
        if counts == {"TAKE": 1}:
            return take(*cards_after["TAKE"]), ()
        if counts in ({"TAKE": 1, "GIVE": 1}, {"TAKE": 1, "DISCARD": 1}):
            return take(*cards_after.get("GIVE") or cards_after["DISCARD"]), tuple(cards_after["TAKE"])
    raise InputError(
        f"{quoted(text)} is not a move. Write draw, discard CARD, knock, "
        "or take GIVE, where GIVE is the card that you give for the top discard."
    )
