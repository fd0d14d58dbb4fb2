"""Turns a user's compiled bot into a policy that an engine can call by address. `calls` has the contract."""

import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numba
from numba import types
from numba.core import ccallback, ir
from numba.core.compiler import Compiler
from numba.core.registry import cpu_target

from cardsim.compiled.addresses import POLICY_SIGNATURE, PlainArguments
from cardsim.compiled.cached_code import CachedCode
from cardsim.compiled.datatypes import Address, Short
from cardsim.compiled.jit import CFunction, inline
from cardsim.compiled.lanes import each_lane_of, lanes_where
from cardsim.compiled.libraries import KernelPipeline
from cardsim.compiled.overloads import has_foreign_overloads
from cardsim.compiled.simple_code import is_simple
from cardsim.compiled.state import state_at
from cardsim.compiled.words import byte, short
from cardsim.core.calls import FAULT, fill_template, set_own_move
from cardsim.core.policy import Decide
from cardsim.core.view import BaseSeen, BaseView

_TEXT = (types.UnicodeType, types.StringLiteral)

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


def jit_for_bot(function: Decide, is_the_bot_itself: bool) -> Decide:
    """Has numba compile one of a bot's functions when it is needed. Checked indices make it fail where Python would."""
    return numba.njit(boundscheck=True, forceinline=is_the_bot_itself, pipeline_class=_BotPipeline)(function)


def compile_bot(decide: Decide, view: type[BaseView], arguments: PlainArguments, digest: str | None) -> CFunction:
    """Compiles a bot for arguments of these types, or raises what numba raises.

    `digest` stands for all that the bot's code rests on. The code is cached under it, unless it is None.
    """
    cache = CachedCode(f"bot.{digest}") if digest and not has_foreign_overloads() else None
    # A bot may use any part of numba, and cached code does not load those parts by itself.
    cpu_target.target_context.refresh()
    if cache and (cached := cache.load_overload(POLICY_SIGNATURE, cpu_target.target_context)):
        return _LoadedBot(cached.library.get_pointer_to_function(cached.fndesc.llvm_cfunc_wrapper_name))

    loop = inline(fill_template(_loop_for(decide, view, arguments), "bot_lanes", decide, view, arguments))
    function = fill_template(_catch_exceptions, "bot", loop, view, arguments)
    signature = (POLICY_SIGNATURE.args, POLICY_SIGNATURE.return_type)
    compiled: Any = ccallback.CFunc(function, signature, locals={}, options={}, pipeline_class=KernelPipeline)
    if cache:
        compiled._cache = cache
    compiled.compile()
    return compiled


def _loop_for(decide: Any, view: type[BaseView], arguments: PlainArguments) -> Callable[[BaseSeen, int, Address], None]:
    argument_types = (view._numba_type, *map(numba.typeof, arguments))
    decide.compile(argument_types)
    return _decide_in_vectors if is_simple(decide.overloads[argument_types]) else _decide_lane_by_lane


# In compiled code a move is only a number, and never equals its text. So code that takes it for a text is refused.


class MoveAsTextError(Exception):
    """The message names the line."""


class HelperPipeline(Compiler):  # type: ignore[misc]
    """For a function that the user compiles. It refuses to compare a number with a text, which is never meant."""

    def _compile_bytecode(self) -> Any:
        compiled = super()._compile_bytecode()
        # Code that numba runs through Python's objects has no types.
        for step, signature in (self.state.calltypes or {}).items():
            takes_number = isinstance(step, ir.Expr) and signature and _has(types.Integer, signature.args)
            if takes_number and self._uses_as_text(step, signature):
                raise MoveAsTextError(f"line {step.loc.line} uses a move as text, and compiled code has only numbers")
        return compiled

    def _uses_as_text(self, step: Any, signature: Any) -> bool:
        is_comparison = step.op == "binop" and step.fn in (operator.eq, operator.ne, operator.contains)
        return is_comparison and _has(_TEXT, signature.args)


class _BotPipeline(HelperPipeline):
    """For a function that can run as plain Python instead. It also refuses to turn a number into a text."""

    def _uses_as_text(self, step: Any, signature: Any) -> bool:
        makes_text = step.op == "call" and isinstance(signature.return_type, _TEXT) and not _has(_TEXT, signature.args)
        return makes_text or super()._uses_as_text(step, signature)


def _has(wanted: Any, kinds: Iterable[Any]) -> bool:
    """Tells whether any of these numba types is a wanted one, or holds one."""
    for kind in kinds:
        members = getattr(kind, "types", None) or ([kind.dtype] if hasattr(kind, "dtype") else [])
        if isinstance(kind, wanted) or _has(wanted, members):
            return True
    return False
