"""Compiles and caches users' bots, and looks into their compiled code."""

import operator
import os
import re
from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any, NamedTuple, cast

import numba
from numba import types
from numba.core import ccallback, ir
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import _OverloadFunctionTemplate, builtin_registry

from cardsim.compiled.addresses import POLICY_SIGNATURE, PlainArguments
from cardsim.compiled.cache import PACKAGE_FOLDER, CachedCode
from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import CFunction, Function
from cardsim.compiled.pipeline import KernelPipeline

_TRUSTED_FOLDERS = (f"{Path(numba.__file__).parent}{os.sep}", f"{PACKAGE_FOLDER}{os.sep}")
_LONGEST_CAUSE = 160
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_FAILED_STEP = re.compile(r"Failed in .*")
_UNKNOWN_NAME = re.compile(r"(Untyped global name|Unknown attribute) (?P<name>'\w+')")
_OUR_CODE = r".*cardsim[/\\](compiled|core|game_file)"
_PLACE_IN_USERS_FILE = re.compile(rf'File "(?P<file>(?!{_OUR_CODE})[^"]+)", line (?P<line>\d+)')
_TEXT = (types.UnicodeType, types.StringLiteral)


class _LoadedBot(NamedTuple):
    address: Address


def jit_for_bot(function: Function, is_the_bot_itself: bool) -> Function:
    """Has numba compile one of a bot's functions when it is needed. Checked indices make it fail where Python would."""
    return numba.njit(boundscheck=True, forceinline=is_the_bot_itself, pipeline_class=_BotPipeline)(function)


def between_compilations(function: Function) -> Function:
    """Marks a function that adds to what numba can compile. Only one thread may do that, or compile, at a time."""
    return cast(Function, global_compiler_lock(function))


@between_compilations
def load_all_of_numba() -> None:
    """A user's code may use any part of numba, and cached code does not load those parts by itself."""
    cpu_target.target_context.refresh()


def load_bot_code(digest: str | None) -> CFunction | None:
    """Returns the code that is cached under a digest, if there is any."""
    load_all_of_numba()
    cache = _cache_under(digest)
    cached = cache and cache.load_overload(POLICY_SIGNATURE, cpu_target.target_context)
    return _LoadedBot(cached.library.get_pointer_to_function(cached.fndesc.llvm_cfunc_wrapper_name)) if cached else None


def compile_bot_code(function: Callable[..., None], digest: str | None) -> CFunction:
    """Compiles the C function round a bot. Unlike ours, it may allocate."""
    signature = (POLICY_SIGNATURE.args, POLICY_SIGNATURE.return_type)
    compiled: Any = ccallback.CFunc(function, signature, locals={}, options={}, pipeline_class=KernelPipeline)
    if cache := _cache_under(digest):
        compiled._cache = cache
    compiled.compile()
    return compiled


def _cache_under(digest: str | None) -> CachedCode | None:
    return CachedCode(f"bot.{digest}") if digest and not _has_foreign_overloads() else None


def _has_foreign_overloads() -> bool:
    """Code other than numba's and ours may have taught numba how to compile any function."""
    overloads = [each for each in builtin_registry.functions if issubclass(each, _OverloadFunctionTemplate)]
    files = [overload._overload_func.__code__.co_filename for overload in overloads]
    return not all(file.startswith(_TRUSTED_FOLDERS) for file in files)


def first_line_of(error: Exception) -> str:
    """Returns the line of numba's long message that names the cause."""
    innermost = _FAILED_STEP.split(_COLOUR_CODE.sub("", str(error)))[-1]
    lines = [line.strip() for line in innermost.splitlines() if line.strip()]
    return lines[0][:_LONGEST_CAUSE].rstrip(".:") if lines else type(error).__name__


def cause_of(error: Exception) -> str:
    """Returns that line in plainer words, with the place in the user's file."""
    cause = first_line_of(error)
    place = _PLACE_IN_USERS_FILE.search(_COLOUR_CODE.sub("", str(error)))
    where = f" at line {place['line']} of {place['file']}" if place else ""
    if unknown := _UNKNOWN_NAME.match(cause):
        return f"numba does not know {unknown['name']}{where}"
    if " object at 0x" in cause:
        return f"it uses an object that numba cannot take{where}"
    return f"numba says “{cause}”{where}"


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


# Whether a bot can run in vectors


# Longer code has so many branches that following all of them is slower than following one.
_MOST_INSTRUCTIONS = 200
_RESULT = "retptr"  # numba's name for the place that a function writes its result to
_VECTOR_FUNCTIONS = ("abs", "assume", "ctpop", "experimental.noalias", "fabs", "smax", "smin", "umax", "umin")
_UNFIT_OPCODES = {"alloca", "unreachable", "extractvalue", "insertvalue", "udiv", "sdiv", "urem", "srem"}


def is_simple(function: Any, view_type: object, arguments: PlainArguments) -> bool:
    """Tells whether a bot can be run in many lanes at once.

    Such a one is short and has no loop. It calls nothing, raises nothing, and writes only its result.
    """
    argument_types = (view_type, *map(numba.typeof, arguments))
    function.compile(argument_types)
    compiled = function.overloads[argument_types]
    blocks = list(compiled.library.get_function(compiled.fndesc.llvm_func_name).blocks)
    instructions = [instruction for block in blocks for instruction in block.instructions]
    return len(instructions) <= _MOST_INSTRUCTIONS and all(map(_has_vector_form, instructions)) and not _loops(blocks)


def _has_vector_form(instruction: Any) -> bool:
    names = [operand.name for operand in instruction.operands]
    if instruction.opcode == "store":
        return names[-1] == _RESULT
    if instruction.opcode == "call":
        return names[-1].startswith(tuple(f"llvm.{name}" for name in _VECTOR_FUNCTIONS))
    return instruction.opcode not in _UNFIT_OPCODES and not instruction.type.is_vector


def _loops(blocks: list[Any]) -> bool:
    successors = {}
    for block in blocks:
        *_, ending = block.instructions
        successors[block] = [operand for operand in ending.operands if operand in blocks]
    try:
        TopologicalSorter(successors).prepare()
    except CycleError:
        return True
    return False
