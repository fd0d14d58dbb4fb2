"""How a plain game declares its state, and works with its cards. Every value in a state is a whole number."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from cardsim.compiled.jit import checked_inline
from cardsim.compiled.rng import below, child
from cardsim.compiled.state import Layout
from cardsim.compiled.words import count_bits, has_bit, lowest_bit, nth_bit, without_lowest_bit
from cardsim.core.cards import CARD_COUNT, NAMES, cards_in_set

T = TypeVar("T")

# What a field holds, if that is no plain `int` or `bool`.
Card = Annotated[int, "card"]  # 4 * rank + suit, or NO_CARD
Cards = Annotated[int, "cards"]  # a set of cards. `|` joins two sets, and `&` gives what they share.

# Who sees a field. One with none of these marks is the same for all seats, and everybody sees it.
Own = Annotated[list[T], "own"]  # each seat has one, and sees only that
EachSeat = Annotated[list[T], "each seat"]  # each seat has one, and everybody sees them all
Hidden = Annotated[T, "hidden"]

NO_CARD = -1
DECK = (1 << CARD_COUNT) - 1
MOST_DRAWS_AT_ONCE = 128  # in the deal, or in one move


class BaseState:
    """A game's subclass declares its own fields as annotations. Each house rule is a field too. All start at 0."""

    players: Hidden[int]  # a view has its own `players`
    mover: Hidden[int]  # the seat to move, from 0
    is_over: Hidden[bool]
    stock: Hidden[Cards]  # what `draw` takes from

    # The library's own.
    _key: Hidden[int]
    _draws: Hidden[int]  # in the whole game
    _new_draws: Hidden[int]  # in the deal or move in hand
    _given_draws: Hidden[int]  # so many of those are settled beforehand, by a record
    _drawn: Hidden[list[Card]]  # their cards


@checked_inline
def just(card: Card) -> Cards:
    """Returns the set of one card."""
    return 1 << card


@checked_inline
def holds(cards: Cards, card: Card) -> bool:
    return card != NO_CARD and has_bit(cards, card)


@checked_inline
def count(cards: Cards) -> int:
    return count_bits(cards)


@checked_inline
def each_card(cards: Cards) -> Iterator[Card]:
    """Yields a set's cards, lowest first."""
    while cards:
        yield lowest_bit(cards)
        cards = without_lowest_bit(cards)


@checked_inline
def draw(state: BaseState) -> Card:
    """Takes a card from the stock at random. All of a game's chance comes from here, so that records can repeat it."""
    if state.stock == 0:
        raise ValueError("A card is drawn from an empty stock.")
    card = state._drawn[state._new_draws]
    if state._new_draws >= state._given_draws or not holds(state.stock, card):
        card = nth_bit(state.stock, below(child(state._key, state._draws), count(state.stock)))
    state._drawn[state._new_draws] = card
    state._new_draws += 1
    state._draws += 1
    state.stock &= ~just(card)
    return card


class Field(NamedTuple):
    name: str
    sight: str  # "own", "each seat", "hidden" or "open"
    content: object  # Card, Cards, int or bool
    is_list: bool = False

    def size(self, players: int) -> int:
        if not self.is_list:
            return 1
        return MOST_DRAWS_AT_ONCE if self.sight == "hidden" else players

    def as_data(self, value: int) -> object:
        """Returns one of its values as JSON has it."""
        if self.content == Cards:
            return [NAMES[card] for card in cards_in_set(int(value))]
        if self.content == Card:
            return None if value == NO_CARD else NAMES[value]
        return bool(value) if self.content is bool else int(value)


def fields_of(declaration: type[BaseState]) -> list[Field]:
    fields = []
    for name, hint in get_type_hints(declaration, include_extras=True).items():
        if hasattr(declaration, name):
            raise TypeError(f"{name} cannot have a value in the class. Every field starts at 0, so set it in the deal.")
        field = _read_field(name, hint)
        is_bare_list = field.is_list and field.sight in ("open", "hidden") and name != "_drawn"
        if is_bare_list or field.content not in (Card, Cards, int, bool):
            raise TypeError(f"{name} must be an int, a bool, a Card or Cards, or Own, EachSeat or Hidden of those.")
        fields.append(field)
    return fields


def _read_field(name: str, hint: Any) -> Field:
    """Python joins nested marks, so `Hidden[Card]` comes as `Annotated[int, "card", "hidden"]`."""
    content, *marks = get_args(hint) if get_origin(hint) is Annotated else [hint]
    sight = "open"
    if marks and marks[-1] in ("own", "each seat", "hidden"):
        sight = marks.pop()
    if get_origin(content) is list:
        [item] = get_args(content)
        return Field(name, sight, item, is_list=True)
    if marks:
        content = Card if marks == ["card"] else Cards
    return Field(name, sight, content)


def layout_for(fields: Sequence[Field], players: int) -> Layout:
    """Each table size has its own, so that a list by seat is exactly as long as there are seats."""
    return np.dtype([(field.name, np.int64, (field.size(players),) if field.is_list else ()) for field in fields])
