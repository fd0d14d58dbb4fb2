"""Lets an engine call policies by address.

An engine plays many games side by side, one to a lane. On each turn it calls each policy once, and the policy
fills in the moves of its own lanes. So the engine is compiled once for all policies, and one call serves many
moves. A policy is handed the seen state only, and never a hidden card.

Every policy is a C function of three integers: the address of the seen state, the policy's number as an entrant,
and the address of its arguments.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from types import FunctionType
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from cardsim.compiled.datatypes import Address, Longs
from cardsim.compiled.jit import CFunction, c_function, inline
from cardsim.compiled.lane_loops import each_lane_of
from cardsim.compiled.lanes import lanes_where
from cardsim.compiled.lowering import I64
from cardsim.compiled.state import state_at
from cardsim.compiled.views import BaseSeen, BaseView
from cardsim.compiled.words import byte, pick_short

# What a lane holds in place of a move when its bot raised an exception, or returned something that is no move.
FAULT = 0xFFFF

POLICY_SIGNATURE = types.void(types.int64, types.int64, types.int64)
_ARGUMENT_BYTES = 8

Decide = Callable[..., int | None]  # see `Calling`
# What compiled code can be handed. An array goes by its address, and text goes only to plain Python.
PlainArguments = Sequence[bool | int | float | str]


class Calling(Enum):
    """How a built-in policy's function is called. Its own arguments always come last."""

    # With a view, in each of its own lanes. It returns the move.
    OWN_LANES = auto()
    # The same, but in all lanes, so that the loop is vectorised. The function must be short and pure. If all policies
    # are called so, an engine may skip what it keeps lane by lane. So the function must read none of that.
    ALL_LANES = auto()
    # Once a turn, with the seen state and its number as an entrant. It fills in the moves of its own lanes.
    ONCE = auto()


def _type_call(context: Any, code: Any, seen: Any, entrant: Any, arguments: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        code, seen, entrant, arguments = values
        function = builder.inttoptr(code, ir.FunctionType(ir.VoidType(), [I64, I64, I64]).as_pointer())
        builder.call(function, [builder.ptrtoint(seen, I64), entrant, arguments])

    return types.void(types.int64, seen, types.int64, types.int64), emit


_call = intrinsic(_type_call)


@inline
def ask_policies(seen: BaseSeen, calls: Longs) -> None:
    """Fills in every waiting lane's move. `calls` has a row per entrant: the addresses of its code and arguments."""
    for entrant in range(len(calls)):
        _call(calls[entrant, 0], seen, entrant, calls[entrant, 1])


@inline
def set_own_move(seen: BaseSeen, entrant: int, lane: int, move: int) -> None:
    """Fills in a lane's move if the lane is this entrant's. It does not branch."""
    seen.move[lane] = pick_short(seen.entrant[lane] == byte(entrant), move, seen.move[lane])


def pack_arguments(arguments: PlainArguments) -> Longs:
    """Returns a policy's arguments as eight bytes each."""
    numbers = [value for value in arguments if not isinstance(value, str)]
    packed = [np.float64(value).view(np.int64) if isinstance(value, float) else value for value in numbers]
    # One more, so that a policy without arguments has an address too.
    return np.array([*packed, 0], np.int64)


def _argument_reader(arguments: PlainArguments) -> Any:
    """Returns a compiled function that unpacks arguments of these types from an address."""
    tuple_type = types.Tuple([numba.typeof(argument) for argument in arguments])

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        unpacked = []
        for place, argument_type in enumerate(tuple_type):
            packed_type = types.float64 if argument_type == types.float64 else types.int64
            address = builder.add(values[0], I64(_ARGUMENT_BYTES * place))
            packed = builder.load(builder.inttoptr(address, context.get_value_type(packed_type).as_pointer()))
            unpacked.append(context.cast(builder, packed, packed_type, argument_type))
        return context.make_tuple(builder, tuple_type, unpacked)

    return intrinsic(lambda context, address: (tuple_type(types.int64), emit))


# The next three functions are templates. `fill_template` copies one with these four names bound.
# A closure over them would do the same, but numba could not cache it.
_decide: Any = None
_View: Any = None
_LAYOUT: Any = None
_read_arguments: Any = None


def _decide_in_all_lanes(seen_address: Address, entrant: int, arguments_address: Address) -> None:
    """Decides in all lanes, and keeps the moves of the entrant's own. For a short, pure policy this vectorises."""
    seen: BaseSeen = state_at(seen_address, _LAYOUT)
    arguments = _read_arguments(arguments_address)
    for lane in each_lane_of(seen.entrant):
        set_own_move(seen, entrant, lane, _decide(_View(seen, lane), *arguments))


def _decide_in_own_lanes(seen_address: Address, entrant: int, arguments_address: Address) -> None:
    """Decides in the entrant's lanes, one by one."""
    seen: BaseSeen = state_at(seen_address, _LAYOUT)
    arguments = _read_arguments(arguments_address)
    for lane in lanes_where(seen.entrant, entrant):
        seen.move[lane] = _decide(_View(seen, lane), *arguments)


def _decide_once(seen_address: Address, entrant: int, arguments_address: Address) -> None:
    """Leaves the loop over the lanes to the policy."""
    _decide(state_at(seen_address, _LAYOUT), entrant, *_read_arguments(arguments_address))


def fill_template(
    template: Callable[..., None],
    name: str,
    decide: Decide,
    view: type[BaseView],
    arguments: PlainArguments,
) -> FunctionType:
    """Returns a copy of a template under another name, for one policy and for arguments of these types."""
    bound = {"_decide": decide, "_View": view, "_LAYOUT": view._layout, "_read_arguments": _argument_reader(arguments)}
    assert isinstance(template, FunctionType)
    function = FunctionType(template.__code__, template.__globals__ | bound, name)
    function.__qualname__ = name  # which the cached code is named after
    return function


def compile_builtin(decide: Decide, view: type[BaseView], arguments: PlainArguments, calling: Calling) -> CFunction:
    """Compiles a built-in policy for arguments of these types, or loads it from the cache."""
    name = f"{decide.__module__}.{decide.__name__}".replace(".", "_")
    templates = {
        Calling.OWN_LANES: _decide_in_own_lanes,
        Calling.ALL_LANES: _decide_in_all_lanes,
        Calling.ONCE: _decide_once,
    }
    return c_function(POLICY_SIGNATURE, fill_template(templates[calling], name, decide, view, arguments))
