"""The contract for entering a real game by taps. A game asks one question after another, and writes the record.

A *tap* is a card, a rank, a number, "seat 2", a pile or a button's label. An *entry* is the taps for one thing that
happened, such as a turn. Saved games keep their entries, so the taps of a released question must keep their meaning.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, NewType, Protocol, Self, TypeVar

from cardsim.core.game import Game, Rules
from cardsim.core.match import AFTER_MISSED, BaseMatch
from cardsim.errors import InputError
from cardsim.text.sayings import Saying

T = TypeVar("T")

# What an entry tells of. It keeps a hand from passing for the middle, once an earlier entry has changed.
Topic = Literal["hand", "table", "turn", "end", "other"]
Label = NewType("Label", str)

MISSED = Label("Missed")
KNOWN_CARD = Label("Known card")
DONE = Label("Done")
_YES = Label("Yes")
_NO = Label("No")


class Keys(NamedTuple):
    """What a question shows below the table. Any other tap is on the table itself."""

    pad: Sequence[Sequence[str]] = ()  # in rows
    buttons: Sequence[str] = ()


@dataclass
class Question:
    prompt: Saying
    pad: list[list[str | None]]  # None keeps the place of a key that is of no use just now
    buttons: list[str]
    asides: list[str]  # the buttons for telling of something else
    possible: list[str]
    picked: list[str]


class UnansweredError(Exception):
    """The taps have run out."""

    def __init__(self, question: Question) -> None:
        self.question = question


class Taps:
    """Answers a game's questions from a row of taps. It raises InputError at one that is not possible."""

    def __init__(self, taps: Iterable[str], topic: str | None = None) -> None:
        self.left = deque(taps)
        self.topic = topic
        self._asides: Mapping[str, bool] = {}
        self._may_turn_aside = False

    def are_about(self, topic: Topic) -> None:
        if self.topic not in (None, topic):
            raise InputError("That is not possible now.")
        self.topic = topic

    def aside(self, buttons: Mapping[Label, bool]) -> str | None:
        """Offers buttons beside the coming question, each with whether it is of use. Returns any that is tapped."""
        self._asides = {str(label): is_of_use for label, is_of_use in buttons.items()}
        self._may_turn_aside = True
        if not (self.left and self._asides.get(self.left[0])):
            return None
        self.are_about("other")
        self._may_turn_aside = False
        return self.left.popleft()

    def one(self, prompt: Saying, possible: Collection[str], keys: Keys, picked: Sequence[str] = ()) -> str:
        if not self.left:
            asides = [label for label, is_of_use in self._asides.items() if is_of_use and self._may_turn_aside]
            pad = [[key if key in possible or key in picked else None for key in row] for row in keys.pad]
            question = Question(prompt, pad, list(keys.buttons), list(self._asides), [*possible, *asides], list(picked))
            raise UnansweredError(question)
        if self.left[0] not in possible:
            raise InputError("That is not possible now.")
        self._may_turn_aside = False
        return self.left.popleft()

    def stop_at_game_over(self) -> None:
        """Always raises: it asks a question that no tap answers."""
        self.one(Saying("The game is over."), [], Keys())

    def button(self, prompt: Saying, labels: Sequence[str]) -> str:
        return self.one(prompt, labels, Keys(buttons=labels))

    def yes(self, prompt: Saying) -> bool:
        return self.button(prompt, [_YES, _NO]) == _YES

    def seat(self, prompt: Saying, seats: Iterable[int]) -> int:
        """Seats count from 0 here."""
        by_tap = {seat_tap(seat): seat for seat in seats}
        return by_tap[self.button(prompt, list(by_tap))]

    def seat_or_none(self, prompt: Saying, seats: Iterable[int], none: Label) -> int | None:
        by_tap = {seat_tap(seat): seat for seat in seats}
        return by_tap.get(self.button(prompt, [*by_tap, none]))

    def number(self, prompt: Saying, numbers: Iterable[int]) -> int:
        keys = [str(number) for number in numbers]
        return int(self.one(prompt, keys, Keys(in_rows(keys))))

    def several(
        self, prompt: Saying, count: int, possible: Callable[[list[str]], Collection[str]], keys: Keys
    ) -> list[str]:
        """`possible` is told what has been picked so far. A button ends it early, and comes last in the answer."""
        picked: list[str] = []
        while len(picked) < count and not set(picked) & set(keys.buttons):
            picked.append(self.one(prompt, [*possible(picked), *keys.buttons], keys, picked))
        return picked

    def choice(self, prompt: Saying, choices: Mapping[frozenset[str], T], keys: Keys) -> T:
        """Each choice has a set of taps, which may come in any order."""
        picked: list[str] = []
        while frozenset(picked) not in choices:
            possible = {tap for taps in choices if taps.issuperset(picked) for tap in taps}.difference(picked)
            picked.append(self.one(prompt, sorted(possible), keys, picked))
        return choices[frozenset(picked)]


def seat_tap(seat: int) -> str:
    return f"seat {seat + 1}"


def in_rows(keys: Sequence[str], length: int = 7) -> list[Sequence[str]]:
    return [keys[start : start + length] for start in range(0, len(keys), length)]


def joined_parts(parts: Sequence[Mapping[str, object]]) -> Mapping[str, object]:
    """Returns a round as a record has it. Each part but the first comes after some missed play."""
    first, *later = parts
    return {**first, AFTER_MISSED: later} if later else first


class Sheet(Protocol):
    """What one seat has entered of a game so far. It never changes."""

    @property
    def match(self) -> Any: ...

    @property
    def recorded(self) -> Mapping[str, object]:
        """The game's own keys of a record."""

    def after(self, taps: Taps) -> Self:
        """Returns the sheet with one more entry. It raises InputError if that cannot have happened."""

    @classmethod
    def blank(cls, match: Any, seat: int) -> Self:
        """Returns the sheet for a new match, before any entry."""

    @classmethod
    def positions(cls, rules: Rules, players: int, taps: Taps) -> Iterator[BaseMatch]:
        """Asks about a position of seat 1. It yields that once it is whole, and again after each added fact."""


def sheet_class(game: Game) -> type[Sheet]:
    return game.part("entering:SHEET", "way to enter a real game")
