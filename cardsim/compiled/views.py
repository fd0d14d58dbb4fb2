"""What every game shows its policies, and how one view class serves compiled code and plain Python alike."""

import inspect
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeVar

import numba
import numpy as np
from numba import types
from numba.extending import (
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload_attribute,
    overload_method,
    register_model,
    type_callable,
)

from cardsim.compiled.bot_memory import MEMORY_SLOTS, SLOTS_PER_SEAT
from cardsim.compiled.datatypes import Address, Bytes, Doubles, Ints, Long, Longs, Shorts, Words
from cardsim.compiled.llvm.pipelines import InlinePipeline
from cardsim.compiled.memory import array_at
from cardsim.compiled.moves import BaseMove
from cardsim.compiled.rng import child, uniform
from cardsim.compiled.state import LANE, Layout, State
from cardsim.compiled.words import wide
from cardsim.text.options import Value

if TYPE_CHECKING:
    from cardsim.bots.match import Match

NOBODY = 255
# More than any position of any game has.
MOST_LEGAL_MOVES = 128
_MEMORY_BYTES_PER_SEAT = SLOTS_PER_SEAT * np.dtype(np.float64).itemsize
# Each decision has this many numbers of its policy's random stream to itself.
DRAWS_PER_DECISION = 1 << 24

_INLINED = {"strict": False, "jit_options": {"forceinline": True, "pipeline_class": InlinePipeline}}
# A bot that uses one of these members cannot be compiled.
ONLY_IN_PLAIN_PYTHON = ("rules", "as_dict", "guess")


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

    # `cardsim.bots.plain_view` supplies the next three.

    @property
    def rules(self) -> Mapping[str, Value]:
        """Every house rule's value, by name."""
        raise NotImplementedError

    def as_dict(self) -> dict[str, Any]:
        """The view as plain data for JSON, with cards and moves as text."""
        raise NotImplementedError

    def guess(self, seed: int | None = None) -> "Match":
        """A match in this position, with the hidden cards dealt at random. Without a seed, each call gives another."""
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


ViewClass = TypeVar("ViewClass", bound=type[BaseView])


def compiled_view(view_class: ViewClass) -> ViewClass:
    """Lets compiled code make and read a view, through the same properties and methods that Python uses."""
    numba_class = _register_type(view_class)
    members = ChainMap(*(dict(vars(each)) for each in view_class.__mro__))
    for name, member in members.items():
        if name in ONLY_IN_PLAIN_PYTHON:
            continue
        if isinstance(member, property):
            overload_attribute(numba_class, name, **_INLINED)(_overload_with(member.fget))
        elif isinstance(member, FunctionType) and not name.startswith("__"):
            overload_method(numba_class, name, **_INLINED)(_overload_with(member))
    return view_class


def _register_type(view_class: type[BaseView]) -> type:
    """Teaches numba a view as a pair of the seen state and a lane. Returns the class of its numba type."""
    numba_class = type(f"{view_class.__module__}.View", (types.Type,), {})
    numba_type = numba_class(name=numba_class.__name__)
    view_class._numba_type = numba_type
    members = [("seen", numba.from_dtype(view_class._layout)), ("lane", types.uint64)]
    register_model(numba_class)(lambda manager, kind: models.StructModel(manager, kind, members))
    make_attribute_wrapper(numba_class, "seen", "_seen")
    make_attribute_wrapper(numba_class, "lane", "_lane")

    def emit_view(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        view = context.make_helper(builder, numba_type)
        view.seen = values[0]
        view.lane = context.cast(builder, values[1], signature.args[1], types.uint64)
        return view._getvalue()

    type_callable(view_class)(lambda context: lambda seen, lane: numba_type)
    lower_builtin(view_class, types.Record, types.Integer)(emit_view)
    return numba_class


def _overload_with(function: Any) -> Callable[..., Any]:
    """Returns a numba overload that answers every call with `function`."""

    def overload(*argument_types: Any, **named_types: Any) -> Any:
        return function

    overload.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    return overload
