"""How an engine calls a policy.

An engine plays many games side by side, one to a lane. It keeps what the movers may see in a record of its
own, and calls each policy once per turn, by address, to fill in the moves of that policy's lanes. So the
engine is compiled once for all policies, the call's cost is spread thin, and no policy is handed hidden cards.
"""

import ctypes
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    intrinsic,
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload_attribute,
    overload_method,
    register_model,
    type_callable,
)

from cardsim.compiled.jit import callback, inline
from cardsim.compiled.rng import child, uniform
from cardsim.compiled.words import (
    Array,
    Record,
    array_at,
    byte,
    index,
    lanes_holding,
    lowest_bit,
    pick_short,
    record_at,
    short,
    wide,
)

NOBODY = 255
# What a lane holds in place of a move when its bot raised, or returned something else.
FAULT = 0xFFFF
MEMORY_SLOTS = 64
SIGNATURE = types.void(types.int64, types.int64, types.int64)
_C_SIGNATURE = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)

ViewClass = TypeVar("ViewClass", bound=type["BaseView"])


def shared_fields(lanes: int) -> list[tuple[Any, ...]]:
    """What every game's record of the seen holds."""
    return [
        ("luck", "i8", lanes),  # the key of the policies' random stream, which is not the dealer's
        ("game", "i4", lanes),
        ("rolls", "u4", lanes),  # random numbers drawn for the move in hand
        ("move", "u2", lanes),
        ("entrant", "u1", lanes),  # whose policy is to move, or NOBODY
    ]


class BaseView:
    """What a seat sees as it is about to move. A view is good for that one move."""

    __slots__ = ("_lane", "_seen")
    _layout: np.dtype[Any]

    def __init__(self, seen: Record, lane: int) -> None:
        self._seen, self._lane = seen, lane

    @property
    def seat(self) -> int:
        raise NotImplementedError

    @property
    def _moment(self) -> int:
        """A number that no other decision of this game has."""
        raise NotImplementedError

    def _roll(self) -> int:
        """The next word of this decision's random stream."""
        rolls = self._seen.rolls[self._lane]
        self._seen.rolls[self._lane] = rolls + 1
        return child(self._seen.luck[self._lane], (self._moment << 24) + wide(rolls))

    def random(self) -> float:
        """A random number from 0 up to 1, from a stream that the seed fixes and the deals never touch."""
        return uniform(self._roll())

    @property
    def memory(self) -> Array:
        """64 numbers that are this seat's to keep notes in. Each game starts them at zero."""
        place = wide(self._seen.game[self._lane]) * wide(self._seen.seats) + self.seat - 1
        return array_at(wide(self._seen.memory) + 8 * MEMORY_SLOTS * place, MEMORY_SLOTS, np.float64)


def compiled_view(view_class: ViewClass) -> ViewClass:
    """Lets compiled code make and read a view, through the very properties and methods that Python uses."""
    kind_class = type(f"{view_class.__module__}.View", (types.Type,), {})
    kind = kind_class(name=kind_class.__name__)
    members = [("seen", numba.from_dtype(view_class._layout)), ("lane", types.uint64)]
    register_model(kind_class)(lambda manager, kind: models.StructModel(manager, kind, members))
    make_attribute_wrapper(kind_class, "seen", "_seen")
    make_attribute_wrapper(kind_class, "lane", "_lane")
    type_callable(view_class)(lambda context: lambda seen, lane: kind)

    def construct(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        view = cgutils.create_struct_proxy(kind)(context, builder)
        view.seen, view.lane = values[0], context.cast(builder, values[1], signature.args[1], types.uint64)
        return view._getvalue()

    lower_builtin(view_class, types.Record, types.Integer)(construct)
    for name, member in (vars(BaseView) | vars(view_class)).items():
        if isinstance(member, property):
            overload_attribute(kind_class, name, **_INLINED)(_offering(member.fget))
        elif isinstance(member, FunctionType) and not name.startswith("__"):
            overload_method(kind_class, name, **_INLINED)(_offering(member))
    return view_class


_INLINED = {"strict": False, "jit_options": {"forceinline": True}}


def _offering(function: Any) -> Callable[..., Any]:
    def offer(*kinds: Any, **named: Any) -> Any:
        return function

    offer.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    return offer


def _call(context: Any, address: Any, seen: Any, entrant: Any, arguments: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> None:
        word = ir.IntType(64)
        function = builder.inttoptr(values[0], ir.FunctionType(ir.VoidType(), [word] * 3).as_pointer())
        builder.call(function, [builder.ptrtoint(values[1], word), values[2], values[3]])

    return types.void(types.int64, seen, types.int64, types.int64), emit


call = intrinsic(_call)


@inline
def ask_policies(seen: Record, calls: Array) -> None:
    """Fills in every waiting lane's move. `calls` holds, per entrant, the addresses of its code and arguments."""
    for entrant in range(len(calls)):
        call(calls[entrant, 0], seen, entrant, calls[entrant, 1])


def _reader(arguments: tuple[Any, ...]) -> Any:
    """A compiled function from an address to arguments of these types, which lie there eight bytes each."""
    kinds = types.Tuple([numba.typeof(argument) for argument in arguments])

    def typed(_: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, __: Any, values: Any) -> Any:
            loaded = []
            for place, kind in enumerate(kinds):
                stored = types.float64 if kind == types.float64 else types.int64
                slot = builder.add(values[0], ir.IntType(64)(8 * place))
                value = builder.load(builder.inttoptr(slot, context.get_value_type(stored).as_pointer()))
                loaded.append(context.cast(builder, value, stored, kind))
            return context.make_tuple(builder, kinds, loaded)

        return kinds(types.int64), emit

    return intrinsic(typed)


def pack_arguments(arguments: tuple[Any, ...]) -> Array:
    numbers = [value for value in arguments if not isinstance(value, str)]  # text goes only to plain Python
    words = [np.float64(value).view(np.int64) if isinstance(value, float) else value for value in numbers]
    return np.array([*words, 0], np.int64)


# The loops below are templates. `_filled` copies one with these names bound: unlike a closure, that is cached.
_decide: Any = None
_View: Any = None
_LAYOUT: Any = None
_read_arguments: Any = None


def _every_lane(address: int, entrant: int, packed: int) -> None:
    """For short, pure policies: decide in all lanes, which vectorises, and keep the moves that were wanted."""
    seen, arguments = record_at(address, _LAYOUT), _read_arguments(packed)
    for lane in range(len(seen.entrant)):
        move = _decide(_View(seen, lane), *arguments)
        seen.move[lane] = pick_short(seen.entrant[lane] == byte(entrant), move, seen.move[lane])


def _own_lanes(address: int, entrant: int, packed: int) -> None:
    seen, arguments = record_at(address, _LAYOUT), _read_arguments(packed)
    for start in range(0, len(seen.entrant), 64):
        waiting = lanes_holding(seen.entrant, start, entrant)
        while waiting:
            lane = index(start + lowest_bit(waiting))
            waiting &= waiting - 1
            move = _decide(_View(seen, lane), *arguments)
            seen.move[lane] = short(move) if 0 <= move < FAULT else FAULT


def _guarded(address: int, entrant: int, packed: int) -> None:
    """Runs a bot's loop. The lane in which it raises, and those after it, are left holding FAULT."""
    seen = record_at(address, _LAYOUT)
    for lane in range(len(seen.entrant)):
        seen.move[lane] = pick_short(seen.entrant[lane] == byte(entrant), FAULT, seen.move[lane])
    try:  # noqa: SIM105 (numba has no `suppress`)
        _decide(address, entrant, packed)
    except Exception:
        pass


def _filled(template: Any, name: str, decide: Any, view: type[BaseView], arguments: tuple[Any, ...]) -> Any:
    bound = {"_decide": decide, "_View": view, "_LAYOUT": view._layout, "_read_arguments": _reader(arguments)}
    loop = FunctionType(template.__code__, globals() | bound, name)
    loop.__qualname__ = name
    return loop


def compile_builtin(decide: Any, view: type[BaseView], arguments: tuple[Any, ...], pure: bool) -> Any:
    name = f"{decide.__module__}.{decide.__name__}".replace(".", "_")
    return callback(SIGNATURE, _filled(_every_lane if pure else _own_lanes, name, decide, view, arguments))


def compile_bot(decide: Any, view: type[BaseView], arguments: tuple[Any, ...]) -> Any:
    """Never cached, so never stale. Raises what numba raises if `decide` cannot be compiled."""
    loop = numba.njit(SIGNATURE)(_filled(_own_lanes, "bot_lanes", decide, view, arguments))
    return numba.cfunc(SIGNATURE)(_filled(_guarded, "bot", loop, view, arguments))


class LiveFields:
    """A record's fields as attributes for a plain Python view. numpy's own would take `round` for a method."""

    def __init__(self, record: Record) -> None:
        self._record = record

    def __getattr__(self, name: str) -> Any:
        field = self._record[name]
        if isinstance(field, np.ndarray):
            setattr(self, name, field)  # a window on the record, so it stays true
            return field
        return field if isinstance(field, np.bool_) else field.item()  # `~` negates only numpy's truths


def as_move(returned: object) -> int:
    is_whole = isinstance(returned, int | np.integer) and not isinstance(returned, bool)
    return int(returned) if is_whole and 0 <= returned < FAULT else FAULT  # type: ignore[call-overload,operator]


def interpret_bot(decide: Callable[[BaseView], object], view: type[BaseView]) -> Any:
    """A C function that calls back into Python, for a bot that cannot be compiled."""

    def run(address: int, entrant: int, packed: int) -> None:
        seen = LiveFields(array_at(address, 1, view._layout)[0])
        lanes = np.flatnonzero(seen.entrant == entrant)
        seen.move[lanes] = FAULT
        try:
            for lane in lanes.tolist():
                seen.move[lane] = as_move(decide(view(seen, lane)))
        except BaseException:  # Nothing can be raised through C. The engine stops at the FAULT.
            return

    return _C_SIGNATURE(run)
