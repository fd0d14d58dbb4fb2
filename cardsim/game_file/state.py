"""How a game's file declares its state. A state is one row of numbers, of 64 bits each."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeAlias, TypeVar, get_args, get_origin, get_type_hints

from cardsim.compiled.datatypes import Longs
from cardsim.compiled.game_state import Place
from cardsim.errors import InputError

T = TypeVar("T")

# What a field holds, if that is no plain `int`, `float` or `bool`.
Cards = Annotated[int, "cards"]  # the cards that lie in one place, such as a hand or a pile
KnownCards = Annotated[int, "known cards"]  # cards that lie elsewhere
Card = Annotated[int, "card"]
Suit = Annotated[int, "suit"]
_CONTENTS = (Cards, KnownCards, Card, Suit, int, float, bool)

# Who sees a field. One with none of these marks is the same for all seats, and everybody sees it.
OPEN = "open"
EACH_SEAT = "each seat"
OWN = "own"
HIDDEN = "hidden"
EachSeat = Annotated[list[T], EACH_SEAT]
Own = Annotated[list[T], OWN]
Hidden = Annotated[T, HIDDEN]
_SIGHTS = (OPEN, EACH_SEAT, OWN, HIDDEN)

View: TypeAlias = Any  # for annotations, since each game has its own members

_NUMBERS_IN_ONE_COPY = 8

# The log of the draws in one move or deal: how many a record gives, how many were made, and then their cards.
GIVEN, DRAWN, FIRST_CARD = range(3)
LOG_LENGTH = 1000


class BaseState:
    """A game's subclass declares its own fields as annotations."""

    players: Hidden[int]  # a view has its own `players`
    mover: Hidden[int]
    is_over: Hidden[bool]
    stock: Hidden[Cards]

    _key: Hidden[int]
    _draws: Hidden[int]  # the number of the next one in the key's stream
    _reshuffles: Hidden[int]  # once cards have been drawn
    _log: Hidden[int]  # its address, or 0 in a batch
    _seats_in: Hidden[int]  # a bit for each
    _shown: Hidden[EachSeat[KnownCards]]

    if TYPE_CHECKING:

        def __getattr__(self, house_rule: str) -> int: ...


class Field(NamedTuple):
    name: str
    sight: str
    content: object
    is_by_seat: bool = False

    @property
    def python_type(self) -> type:
        return self.content if isinstance(self.content, type) else int


def fields_of(declaration: type[BaseState], scope: dict[str, Any]) -> list[Field]:
    """`scope` has the names of the game's file."""
    try:
        hints = get_type_hints(declaration, scope, include_extras=True)
    except Exception as error:  # an annotation may be any text
        raise InputError(f"The fields of State cannot be read: {error}.") from None
    fields = []
    for name, hint in hints.items():
        if hasattr(declaration, name):
            raise InputError(f"The field {name} cannot have a value in the class. Set it in `deal`.")
        field = _read_field(name, hint)
        if field.content not in _CONTENTS:
            raise InputError(
                f"The field {name} must be Cards, KnownCards, a Card, a Suit, an int, a float or a bool, "
                "or else Own, EachSeat or Hidden of one of those."
            )
        fields.append(field)
    return fields


def _read_field(name: str, hint: Any) -> Field:
    """Python joins nested marks, so `Hidden[Card]` comes as `Annotated[int, "card", "hidden"]`."""
    content, *marks = get_args(hint) if get_origin(hint) is Annotated else [hint]
    sight = marks[-1] if marks and marks[-1] in _SIGHTS else OPEN
    if EACH_SEAT in marks or OWN in marks:
        [item] = get_args(content)
        return Field(name, sight, item, is_by_seat=True)
    own_marks = [mark for mark in marks if mark not in _SIGHTS]
    return Field(name, sight, Annotated[content, *own_marks] if own_marks else content)


class Row:
    """Lays a state's fields out. Those that everybody sees come first, so that they are copied in one go."""

    def __init__(self, fields: Sequence[Field], most_seats: int) -> None:
        self.fields = fields
        self.places: dict[str, Place] = {}
        self.length = 0
        self._add([field for field in fields if field.sight in (OPEN, EACH_SEAT)], most_seats)
        self.length += -self.length % _NUMBERS_IN_ONE_COPY
        self.public_length = self.length
        self._add([field for field in fields if field.sight in (OWN, HIDDEN)], most_seats)

    def _add(self, fields: Sequence[Field], most_seats: int) -> None:
        for field in sorted(fields, key=lambda field: field.is_by_seat):
            self.places[field.name] = Place(self.length, field.is_by_seat, field.python_type)
            self.length += most_seats if field.is_by_seat else 1

    def values(self, numbers: Longs) -> dict[str, Any]:
        """Returns each field's number, or its list by seat."""
        rows = {int: numbers.tolist(), float: numbers.view(float).tolist(), bool: (numbers != 0).tolist()}
        seats = numbers[self.places["players"].start]
        return {
            name: rows[kind][start : start + seats] if is_by_seat else rows[kind][start]
            for name, (start, is_by_seat, kind) in self.places.items()
        }
