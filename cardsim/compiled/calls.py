"""How an engine calls a policy.

An engine plays many games side by side, one to a lane. It keeps what the movers may see in a record of its
own, and calls each policy once per turn, by address, to fill in the moves of that policy's lanes. So the
engine is compiled once for all policies, the call's cost is spread thin, and no policy is handed hidden cards.
"""

import ctypes
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import (
    intrinsic,
)

from cardsim.compiled.jit import callback, inline
from cardsim.compiled.lanes import lanes_holding
from cardsim.compiled.memory import array_at, record_at
from cardsim.compiled.views import BaseView, LiveFields
from cardsim.compiled.words import Array, Record, byte, index, lowest_bit, pick_short, short

# What a lane holds in place of a move when its bot raised, or returned something else.
FAULT = 0xFFFF
SIGNATURE = types.void(types.int64, types.int64, types.int64)
_C_SIGNATURE = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)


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
