"""Turns a user's compiled bot into a policy that an engine can call by address. `calls` has the contract."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numba
from numba.core import ccallback
from numba.core.registry import cpu_target

from cardsim.compiled.addresses import POLICY_SIGNATURE, PlainArguments
from cardsim.compiled.cached_code import CachedCode
from cardsim.compiled.datatypes import Address, Short
from cardsim.compiled.jit import CFunction, inline
from cardsim.compiled.lanes import each_lane_of, lanes_where
from cardsim.compiled.libraries import KernelPipeline
from cardsim.compiled.simple_code import is_simple
from cardsim.compiled.state import state_at
from cardsim.compiled.words import byte, short
from cardsim.core.calls import FAULT, fill_template, set_own_move
from cardsim.core.policy import Decide
from cardsim.core.view import BaseSeen, BaseView

# The next three functions are templates, and `fill_template` binds these names.
_decide: Any = None
_View: Any = None
_LAYOUT: Any = None
_read_arguments: Any = None


def _decide_lane_by_lane(seen: BaseSeen, entrant: int, arguments_address: Address) -> None:
    arguments = _read_arguments(arguments_address)
    for lane in lanes_where(seen.entrant, entrant):
        seen.move[lane] = _move_or_fault(_decide(_View(seen, lane), *arguments))


def _decide_in_vectors(seen: BaseSeen, entrant: int, arguments_address: Address) -> None:
    """LLVM follows all of a simple bot's branches in all lanes, and keeps the right results."""
    arguments = _read_arguments(arguments_address)
    for lane in each_lane_of(seen.entrant):
        move = seen.move[lane]
        if seen.entrant[lane] == byte(entrant):
            move = _move_or_fault(_decide(_View(seen, lane), *arguments))
        seen.move[lane] = move


def _catch_exceptions(seen_address: Address, entrant: int, arguments_address: Address) -> None:
    """Runs one of the two loops above, which is what `_decide` stands for here.

    If the bot raises, that lane and its later ones are left holding FAULT.
    """
    seen: BaseSeen = state_at(seen_address, _LAYOUT)
    for lane in each_lane_of(seen.entrant):
        set_own_move(seen, entrant, lane, FAULT)
    try:  # noqa: SIM105 (numba has no `suppress`)
        _decide(seen, entrant, arguments_address)
    except Exception:
        pass


@inline
def _move_or_fault(number: int) -> Short:
    return short(number) if 0 <= number < FAULT else short(FAULT)


class _LoadedBot(NamedTuple):
    address: Address


def compile_bot(decide: Decide, view: type[BaseView], arguments: PlainArguments, digest: str | None) -> CFunction:
    """Compiles a bot for arguments of these types, or raises what numba raises.

    `digest` stands for all that the bot's code rests on. The code is cached under it, unless it is None.
    """
    cache = CachedCode(f"bot.{digest}") if digest else None
    # A bot may use any part of numba, and cached code does not load those parts by itself.
    cpu_target.target_context.refresh()
    if cache and (cached := cache.load_overload(POLICY_SIGNATURE, cpu_target.target_context)):
        return _LoadedBot(cached.library.get_pointer_to_function(cached.fndesc.llvm_cfunc_wrapper_name))

    loop = inline(fill_template(_loop_for(decide, view, arguments), "bot_lanes", decide, view, arguments))
    function = fill_template(_catch_exceptions, "bot", loop, view, arguments)
    types = (POLICY_SIGNATURE.args, POLICY_SIGNATURE.return_type)
    compiled: Any = ccallback.CFunc(function, types, locals={}, options={}, pipeline_class=KernelPipeline)
    if cache:
        compiled._cache = cache
    compiled.compile()
    return compiled


def _loop_for(decide: Any, view: type[BaseView], arguments: PlainArguments) -> Callable[[BaseSeen, int, Address], None]:
    argument_types = (view._numba_type, *map(numba.typeof, arguments))
    decide.compile(argument_types)
    return _decide_in_vectors if is_simple(decide.overloads[argument_types]) else _decide_lane_by_lane
