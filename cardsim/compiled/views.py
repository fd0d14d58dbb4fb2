"""What every game shows its policies, and how one view class serves compiled code and plain Python alike."""

import inspect
from collections import ChainMap
from collections.abc import Callable
from types import FunctionType
from typing import Annotated, Any, ClassVar, TypeVar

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

from cardsim.compiled.datatypes import Address, Bytes, Doubles, Ints, Long, Longs, Shorts, Words
from cardsim.compiled.memory import array_at
from cardsim.compiled.rng import child, uniform
from cardsim.compiled.state import LANE, Layout, State
from cardsim.compiled.words import wide

NOBODY = 255
MEMORY_SLOTS = 64
_MEMORY_BYTES = MEMORY_SLOTS * np.dtype(np.float64).itemsize
# Each decision has this many numbers of its policy's random stream to itself.
DRAWS_PER_DECISION = 1 << 24

_INLINED = {"strict": False, "jit_options": {"forceinline": True}}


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
    """What a seat sees as it is about to move. A view is good for that one move."""

    __slots__ = ("_lane", "_seen")
    _layout: ClassVar[Layout]  # of the game's seen state

    def __init__(self, seen: BaseSeen, lane: int) -> None:
        self._seen = seen
        self._lane = lane

    @property
    def seat(self) -> int:
        """Your seat, from 1."""
        raise NotImplementedError

    @property
    def memory(self) -> Doubles:
        """64 numbers that are this seat's to keep notes in. Each game starts them at zero."""
        place = wide(self._seen.game[self._lane]) * wide(self._seen.seats) + self.seat - 1
        return array_at(wide(self._seen.memory) + _MEMORY_BYTES * place, MEMORY_SLOTS, np.float64)

    def random(self) -> float:
        """A random number from 0 up to 1, from a stream that the seed fixes and the deals never touch."""
        return uniform(self._random_bits())

    @property
    def _decision_number(self) -> int:
        """A number that no other decision of this game has."""
        raise NotImplementedError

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
        if isinstance(member, property):
            overload_attribute(numba_class, name, **_INLINED)(_overload_with(member.fget))
        elif isinstance(member, FunctionType) and not name.startswith("__"):
            overload_method(numba_class, name, **_INLINED)(_overload_with(member))
    return view_class


def _register_type(view_class: type[BaseView]) -> type:
    """Teaches numba a view as a pair of the seen state and a lane. Returns the class of its numba type."""
    numba_class = type(f"{view_class.__module__}.View", (types.Type,), {})
    numba_type = numba_class(name=numba_class.__name__)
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
