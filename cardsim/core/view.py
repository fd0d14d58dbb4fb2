"""What every game shows its policies, and what they return. One view serves compiled code and plain Python alike."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar

import numpy as np

from cardsim.compiled.classes import is_printed_into_code
from cardsim.compiled.datatypes import Address, Bytes, Doubles, Ints, Long, Longs, Shorts, Words
from cardsim.compiled.memory import array_at
from cardsim.compiled.rng import child, uniform
from cardsim.compiled.state import LANE, Layout, State
from cardsim.compiled.words import wide
from cardsim.core.bot_memory import MEMORY_SLOTS, SLOTS_PER_SEAT
from cardsim.core.game import Game
from cardsim.text.options import Value

NOBODY = 255
# More than any position of any game has.
MOST_LEGAL_MOVES = 128
_MEMORY_BYTES_PER_SEAT = SLOTS_PER_SEAT * np.dtype(np.float64).itemsize
# Each decision has this many numbers of its policy's random stream to itself.
DRAWS_PER_DECISION = 1 << 24


class BaseMove(int):
    """A move in Python: an integer that prints as text. Each game has a subclass, which names its parts."""

    __slots__ = ()

    def __repr__(self) -> str:
        return self._spell()

    def __str__(self) -> str:
        """To compile a constant such as KNOCK, llvmlite prints it into the code. That caller needs the number."""
        return int.__repr__(self) if is_printed_into_code() else self._spell()

    def __eq__(self, other: object) -> bool:
        """It equals its text too, since a `Match` lists its moves as texts."""
        return self._spell() == other if isinstance(other, str) else int.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return self._spell() != other if isinstance(other, str) else int.__ne__(self, other)

    __hash__ = int.__hash__

    def __format__(self, spec: str) -> str:
        """It is text, unless a format such as "d" asks for the number."""
        wants_number = spec.endswith(tuple("bcdeEfFgGnoxX%,_"))
        return format(int(self) if wants_number else self._spell(), spec)

    def _spell(self) -> str:
        raise NotImplementedError


class BaseSeen(State):
    """The part of the seen state that all games have."""

    policy_key: Annotated[Longs, LANE]  # of the policies' random numbers, which the deals never use
    game: Annotated[Ints, LANE]  # its row in the batch
    random_draws: Annotated[Words, LANE]  # taken for the move in hand
    move: Annotated[Shorts, LANE]  # filled in by the policies
    entrant: Annotated[Bytes, LANE]  # the number of the policy that is to move, or NOBODY
    seats: Long  # the players at the start of a game
    memory: Address  # of the bots' memory


class BaseView:
    """What a seat sees as it is about to move."""

    __slots__ = ("_lane", "_seen")
    _layout: ClassVar[Layout]  # of the game's seen state
    _numba_type: ClassVar[object]

    def __init__(self, seen: BaseSeen, lane: int) -> None:
        self._seen = seen
        self._lane = lane

    @property
    def players(self) -> int:
        """How many are still in, you among them."""
        raise NotImplementedError

    @property
    def seat(self) -> int:
        """Your seat, from 1."""
        raise NotImplementedError

    @property
    def memory(self) -> Doubles:
        """64 numbers that are this seat's to keep notes in. Each game starts them at zero."""
        return array_at(wide(self._seen.memory) + _MEMORY_BYTES_PER_SEAT * self._place, MEMORY_SLOTS, np.float64)

    def random(self) -> float:
        """A random number from 0 up to 1, from a stream that the seed fixes and the deals never touch."""
        return uniform(self._random_bits())

    def legal_moves(self) -> Sequence[Any]:
        """Every move that is legal now: a tuple, or in compiled code an array."""
        return self._legal_array()  # type: ignore[return-value]

    # Only plain Python has the next three.

    @property
    def rules(self) -> Mapping[str, Value]:
        """Every house rule's value, by name."""
        raise NotImplementedError

    def as_dict(self) -> dict[str, Any]:
        """The view as plain data for JSON, with cards and moves as text."""
        raise NotImplementedError

    def guess(self, seed: int | None = None) -> Any:
        """A Match in this position, with the hidden cards dealt at random. Without a seed, each call gives another."""
        raise NotImplementedError

    # Each game supplies the next five.

    def _list_legal_moves(self, moves: Longs) -> int:
        """Writes the legal moves to the start of an array, and returns their number."""
        raise NotImplementedError

    def _as_moves(self, numbers: list[int]) -> tuple[BaseMove, ...]:
        """Returns some moves of this position, as plain Python hands them out."""
        raise NotImplementedError

    def _spell_moves(self, numbers: list[int]) -> list[str]:
        """Returns some moves of this position as records spell them."""
        raise NotImplementedError

    def _read_move(self, text: str) -> int:
        """Returns the move that a text spells, or raises InputError. The move need not be legal."""
        raise NotImplementedError

    @property
    def _decision_number(self) -> int:
        """A number that no other decision of this game has."""
        raise NotImplementedError

    def _legal_numbers(self) -> list[int]:
        """Like `legal_moves`, for our own Python code."""
        return self._legal_array().tolist()

    def _legal_array(self) -> Longs:
        moves = np.empty(MOST_LEGAL_MOVES, np.int64)
        count = self._list_legal_moves(moves)
        return moves[:count]

    @property
    def _place(self) -> int:
        """The seat's place in the bots' memory."""
        return wide(self._seen.game[self._lane]) * wide(self._seen.seats) + self.seat - 1

    def _random_bits(self) -> int:
        """Returns the next 64 bits of this decision's random stream."""
        draws = self._seen.random_draws[self._lane]
        self._seen.random_draws[self._lane] = draws + 1
        return child(self._seen.policy_key[self._lane], self._decision_number * DRAWS_PER_DECISION + wide(draws))


def view_of(game: Game) -> type[BaseView]:
    return game.part("view:View")
