"""What the mover sees of a game from a file: as a view, as plain data, in words, and as PettingZoo's numbers."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from cardsim.compiled.classes import compiled_view
from cardsim.compiled.datatypes import Longs
from cardsim.compiled.jit import inline, kernel_for
from cardsim.compiled.state import layout_of
from cardsim.compiled.words import index, wide
from cardsim.core.cards import CARD_COUNT, NAMES, SUITS, SYMBOLS, cards_in_set, show
from cardsim.core.data import Columns, Encoding, Numbers, ViewData
from cardsim.core.view import MOST_LEGAL_MOVES, BaseMove, BaseView
from cardsim.errors import InputError, quoted
from cardsim.game_file.cards import NO_CARD
from cardsim.game_file.engine import FileRules, FileSeen, own_starts
from cardsim.game_file.state import EACH_SEAT, HIDDEN, Card, Cards, Field, KnownCards, Row, Suit
from cardsim.text.options import Option

_SUIT_LETTERS = str.maketrans(SYMBOLS, SUITS)
# A field may hold any number, so these are looked up with a default.
_CARD_NAMES = dict(enumerate(NAMES))
_SUIT_NAMES = dict(enumerate(SUITS))
_SUIT_SYMBOLS = dict(enumerate(SYMBOLS))
_TOO_MANY_MOVES = f"a position has more than {MOST_LEGAL_MOVES} legal moves"
_COLUMNS_OF_DECISIONS = ("game", "block", "decision", "policy", "move", "place", "win_share")
_LARGEST_NUMBER = 2.0**63


class Forms(NamedTuple):
    """The forms of one kind of field's value."""

    as_data: Callable[[Any], object]
    in_words: Callable[[Any], str]
    as_numbers: Callable[[Any], Sequence[float]]


def _marks(size: int, value: int) -> list[int]:
    return [int(place == value) for place in range(size)]


_SET_FORMS = Forms(
    lambda cards: [NAMES[card] for card in cards_in_set(cards)],
    lambda cards: show(cards_in_set(cards)) or "none",
    lambda cards: [cards >> card & 1 for card in range(CARD_COUNT)],
)
FORMS: dict[object, Forms] = {
    Cards: _SET_FORMS,
    KnownCards: _SET_FORMS,
    Card: Forms(
        lambda card: None if card == NO_CARD else _CARD_NAMES.get(card, card),
        lambda card: show([card]) if card in range(CARD_COUNT) else "none",
        partial(_marks, CARD_COUNT),
    ),
    Suit: Forms(
        _SUIT_NAMES.get,
        lambda suit: _SUIT_SYMBOLS.get(suit, "none"),
        partial(_marks, len(SUITS)),
    ),
    int: Forms(int, str, lambda number: [number]),
    float: Forms(float, "{:g}".format, lambda number: [number]),
    bool: Forms(bool, lambda truth: "yes" if truth else "no", lambda truth: [int(bool(truth))]),
}


class _Move(BaseMove):
    text: str

    def _spell(self) -> str:
        return self.text


class FileView(BaseView):
    """Each game's subclass has a member for each field that the mover sees."""

    __slots__ = ()
    _seen: FileSeen
    _fields: ClassVar[Sequence[Field]]
    _house_rules: ClassVar[Sequence[str]]  # among those
    _rules: ClassVar[FileRules]

    @property
    def players(self) -> int:
        return wide(self._seen.seats)

    @property
    def seat(self) -> int:
        return wide(self._seen.mover[self._lane]) + 1

    @property
    def _decision_number(self) -> int:
        return wide(self._seen.moves_made[self._lane])

    def _as_moves(self, numbers: list[int]) -> tuple[BaseMove, ...]:
        moves = tuple(map(_Move, numbers))
        for move, text in zip(moves, self._spell_moves(numbers), strict=True):
            move.text = text
        return moves

    def _spell_moves(self, numbers: list[int]) -> list[str]:
        return [self._rules.spell(self, number) for number in numbers]

    def _read_move(self, text: str) -> int:
        """Only a legal move is sure to have a spelling."""
        numbers = self._legal_numbers()
        spellings = self._spell_moves(numbers)
        if spellings.count(text) > 1:
            raise InputError(f"The game spells several legal moves as {quoted(text)}. Mend its function `spell`.")
        if text in spellings:
            return numbers[spellings.index(text)]
        for number, spelling in zip(numbers, spellings, strict=True):
            if comparable(text) == comparable(spelling):
                return number
        raise InputError(f"{quoted(text)} is no legal move here. The legal ones: {', '.join(spellings)}.")

    def _values(self, field: Field) -> list[int]:
        """Returns a field's one value, or each seat's from the mover's on."""
        member = getattr(self, field.name)
        return list(map(member, range(self.players))) if field.sight == EACH_SEAT else [member]

    def __repr__(self) -> str:
        parts = []
        for field in self._fields:
            if field.name not in self._house_rules:
                values = self._values(field)
                first_seat = -(self.seat - 1) % len(values)
                parts.append(field_in_words(field, values[first_seat:] + values[:first_seat]))
        return "; ".join(parts)


def field_in_words(field: Field, values: Sequence[int]) -> str:
    by_seat = " by seat" if field.sight == EACH_SEAT else ""
    return f"{field.name.replace('_', ' ')}{by_seat}: {', '.join(map(FORMS[field.content].in_words, values))}"


def comparable(move: str) -> str:
    """A move may be typed in any letter case, and with its suits as symbols."""
    return " ".join(move.translate(_SUIT_LETTERS).lower().split())


def view_class(name: str, rules: FileRules, row: Row, seen: type[FileSeen], house_rules: Sequence[Option]) -> Any:
    is_legal = rules.is_legal
    move_count = rules.move_count

    @kernel_for(name)
    def list_legal_moves(seen: FileSeen, lane: int, moves: Longs) -> int:
        count = 0
        for move in range(move_count):
            if is_legal(View(seen, lane), move):
                if count == MOST_LEGAL_MOVES:
                    raise IndexError(_TOO_MANY_MOVES)
                moves[count] = move
                count += 1
        return count

    class View(FileView):
        __qualname__ = f"View_{name}"  # the cached code of bots is named after it
        __slots__ = ()
        _layout = layout_of(seen)
        _fields = tuple(field for field in row.fields if field.sight != HIDDEN)
        _house_rules = tuple(rule.name for rule in house_rules)
        _rules = rules

        def _list_legal_moves(self, moves: Longs) -> int:
            return list_legal_moves(self._seen, self._lane, moves)

    own_places = {name: row.public_length + number for number, name in enumerate(own_starts(row))}
    for field in View._fields:
        if hasattr(View, field.name) or field.name in _COLUMNS_OF_DECISIONS:
            raise InputError(f"The field or house rule {field.name} needs another name, since cardsim uses that one.")
        setattr(View, field.name, _reader(field, own_places.get(field.name, row.places[field.name].start)))
    return compiled_view(View)


def _reader(field: Field, start: int) -> object:
    """Returns a view's member for a field whose numbers lie from `start` on in `FileSeen.shown`."""

    from_bits = {int: wide, float: _float_from_bits, bool: _truth_from_bits}[field.python_type]

    def by_opponent(self: FileView, opponent: int) -> float:
        if not 0 <= opponent < self.players:
            raise IndexError("there is no such opponent: they count from 1 to view.players - 1")
        seat = self.seat - 1 + opponent
        if seat >= self.players:
            seat -= self.players
        return from_bits(self._seen.shown[self._lane, index(start + seat)])

    def single(self: FileView) -> float:
        return from_bits(self._seen.shown[self._lane, start])

    return by_opponent if field.sight == EACH_SEAT else property(single)


@inline
def _float_from_bits(bits: int) -> float:
    return float(np.int64(bits).view(np.float64))


@inline
def _truth_from_bits(bits: int) -> bool:
    return bool(bits)


def view_data(view: type[FileView]) -> ViewData:
    def columns(seen: FileSeen, lanes: Longs, by_opponent: bool) -> Columns:
        views = [view(seen, lane) for lane in lanes]
        fields = [field for field in view._fields if (field.sight == EACH_SEAT) == by_opponent]
        return {field.name: [_as_data(field, each._values(field)) for each in views] for field in fields}

    def plain_columns(seen: FileSeen, lanes: Longs) -> Columns:
        common = {"seat": (seen.mover[lanes] + 1).tolist(), "players": [seen.seats] * len(lanes)}
        return common | columns(seen, lanes, by_opponent=False)

    return ViewData(plain_columns, partial(columns, by_opponent=True))


def _as_data(field: Field, values: list[int]) -> object:
    data = list(map(FORMS[field.content].as_data, values))
    return data if field.sight == EACH_SEAT else data[0]


def encoding(view: type[FileView], most_seats: int) -> Encoding[FileView]:
    """An observation has the seat, the number of players, and then each field. An action is a move's number."""

    def part(field: Field) -> Numbers[FileView]:
        as_numbers = FORMS[field.content].as_numbers
        size = len(as_numbers(0)) * (most_seats if field.sight == EACH_SEAT else 1)
        return Numbers(field.name, size, lambda view: [n for value in view._values(field) for n in as_numbers(value)])

    table: Numbers[FileView] = Numbers("table", 2, lambda view: [view.seat, view.players])
    moves = range(view._rules.move_count)
    parts = [table, *map(part, view._fields)]
    return Encoding(parts, len(moves), lambda view: moves, span=(-_LARGEST_NUMBER, _LARGEST_NUMBER))
