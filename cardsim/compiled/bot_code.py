"""Users' code under numba: compiles and caches a bot, looks into its code, and checks its helpers' indices."""

import operator
import os
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from inspect import getclosurevars
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

import numba
from numba import types
from numba.core import ccallback, ir
from numba.core.compiler import Compiler
from numba.core.dispatcher import Dispatcher
from numba.core.registry import cpu_target
from numba.core.typing.templates import _OverloadFunctionTemplate, builtin_registry
from numba.experimental.jitclass._box import Box
from numba.experimental.jitclass.base import JitClassType
from numba.experimental.jitclass.boxing import _specialize_box
from numba.np.ufunc.dufunc import DUFunc
from numba.np.ufunc.gufunc import GUFunc

from cardsim.compiled.addresses import POLICY_SIGNATURE, PlainArguments
from cardsim.compiled.cache import PACKAGE_FOLDER
from cardsim.compiled.cached_code import CachedCode
from cardsim.compiled.datatypes import Address
from cardsim.compiled.jit import CFunction, Function
from cardsim.compiled.libraries import KernelPipeline

_TRUSTED_FOLDERS = (f"{Path(numba.__file__).parent}{os.sep}", f"{PACKAGE_FOLDER}{os.sep}")
_TEXT = (types.UnicodeType, types.StringLiteral)


class _LoadedBot(NamedTuple):
    address: Address


def jit_for_bot(function: Function, is_the_bot_itself: bool) -> Function:
    """Has numba compile one of a bot's functions when it is needed. Checked indices make it fail where Python would."""
    return numba.njit(boundscheck=True, forceinline=is_the_bot_itself, pipeline_class=_BotPipeline)(function)


def load_bot_code(digest: str | None) -> CFunction | None:
    """Returns the code that is cached under a digest, if there is any."""
    # A bot may use any part of numba, and cached code does not load those parts by itself.
    cpu_target.target_context.refresh()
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


# In compiled code a move is only a number, and never equals its text. So code that takes it for a text is refused.


class MoveAsTextError(Exception):
    """The message names the line."""


class _HelperPipeline(Compiler):  # type: ignore[misc]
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


class _BotPipeline(_HelperPipeline):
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


# Checking the indices of the functions that a user has compiled with numba.
#
# Each gets a copy that checks them. A bot can reach a function in any way, such as through a list or an attribute.
# So the function itself passes everything on to its copy, but only while the bot moves or is being compiled.


# How many moves are using each function's copy, by the function's id. Bots and threads may share a function.
_users: Counter[int] = Counter()
_users_lock = threading.RLock()


class _Redirect(NamedTuple):
    original: Any
    usual_class: type
    passing_class: type  # passes everything on to the copy


class CheckedCopies:
    """The copies for one bot."""

    def __init__(self, functions: Sequence[object], digest: str) -> None:
        """Each function comes after one that calls it.

        numba builds globals into the code. So `digest` stands for all that the functions reach.
        """
        self._redirects = _redirects_for(tuple(functions), digest)

    def in_use(self) -> AbstractContextManager[None]:
        # Most bots have no such function, and this is called for every turn.
        return _in_use(self._redirects) if self._redirects else nullcontext()


@contextmanager
def _in_use(redirects: Sequence[_Redirect]) -> Iterator[None]:
    with _users_lock:
        for each in redirects:
            _users[id(each.original)] += 1
            each.original.__class__ = each.passing_class
    try:
        yield
    finally:
        with _users_lock:
            for each in redirects:
                _users[id(each.original)] -= 1
                if _users[id(each.original)] == 0:
                    each.original.__class__ = each.usual_class


# What those functions are made of


def is_numba_function(value: object) -> bool:
    return isinstance(value, Dispatcher | DUFunc | GUFunc)


def is_numba_object(value: object) -> bool:
    """Tells whether a value is a compiled function, a jitclass or an instance of one."""
    return is_numba_function(value) or isinstance(value, JitClassType | Box)


def parts_of_numba_object(value: Any) -> list[Any]:
    """Returns what the code of such a value is made from. For a function, its Python comes first."""
    if is_numba_function(value):
        layout = value.gufunc_builder.signature if isinstance(value, GUFunc) else None
        settings = (_dispatcher_of(value).locals, _fixed_signatures(value), getattr(value, "identity", None), layout)
        return [_source_of(value), sorted(_checked_options(value).items()), repr(settings)]
    kind = value.class_type if isinstance(value, JitClassType) else value._numba_type_.class_type
    return [repr(kind.struct), *_functions_of_jitclass(value, kind)]


def _functions_of_jitclass(value: Any, kind: Any) -> list[Any]:
    accessors = [accessor for both in kind.jit_props.values() for accessor in both.values()]
    functions = [*kind.jit_methods.values(), *kind.jit_static_methods.values(), *accessors]
    # Python reaches those through further compiled functions, which numba has made.
    entries = [value._ctor] if isinstance(value, JitClassType) else []
    for member in vars(_specialize_box(kind.instance_type)).values():
        if isinstance(member, property):
            entries += [member.fget, member.fset]
        elif isinstance(member, FunctionType):
            entries += getclosurevars(member).nonlocals.values()
    return [each for each in (*entries, *functions) if isinstance(each, Dispatcher)]


def _dispatcher_of(function: Any) -> Any:
    return function if isinstance(function, Dispatcher) else function._dispatcher


def _source_of(function: Any) -> Any:
    return _dispatcher_of(function).py_func


# Copying them


@lru_cache(maxsize=16)  # every new `Match` reads its bot anew, and compiling takes seconds
def _redirects_for(originals: tuple[Any, ...], digest: str) -> list[_Redirect]:
    copies = [_uncompiled_copy(original) for original in originals]
    signatures = [_fixed_signatures(original) for original in originals]
    redirects = [
        _Redirect(original, type(copy), _class_passing_to(copy))
        for original, copy in zip(originals, copies, strict=True)
    ]
    # A function must have its signatures before its callers are compiled.
    with _in_use(redirects):
        for copy, fixed in zip(reversed(copies), reversed(signatures), strict=True):
            if fixed:
                _compile_only_for(copy, fixed)
    return redirects


def _uncompiled_copy(original: Any) -> Any:
    source = _source_of(original)
    options = _checked_options(original)
    if isinstance(original, DUFunc):
        return _raising_in_callers(DUFunc(source, original.identity, targetoptions=options))
    if isinstance(original, GUFunc):
        builder = original.gufunc_builder
        copy = GUFunc(source, builder.signature, None, False, original.is_dynamic, options, builder.writable_args)
        return _raising_in_callers(copy)
    return original.__class__(source, original.locals, options, _HelperPipeline)


def _checked_options(function: Any) -> dict[str, Any]:
    return _dispatcher_of(function).targetoptions | {"boundscheck": True}


def _raising_in_callers(ufunc: Any) -> Any:
    """When compiled code calls a ufunc, numba drops any exception and goes on with a made-up result."""

    def call(kernel: Any, *values: Any) -> Any:
        inner = kernel.inner_sig
        outer = kernel.outer_sig
        arguments = list(map(kernel.cast, values, outer.args, inner.args))
        kernel.context.add_linking_libs([kernel.cres.library])
        result = kernel.context.call_internal(kernel.builder, kernel.cres.fndesc, inner, arguments)
        return kernel.cast(result, inner.return_type, outer.return_type)

    ufunc._lower_me.kernel.generate = call
    # Through this, numba takes the original for the copy.
    ufunc._numba_type_ = cpu_target.typing_context.resolve_value_type(ufunc)
    return ufunc


def _fixed_signatures(original: Any) -> list[Any]:
    """Returns the types that the user has declared, which are none for a function that takes any."""
    is_fixed = original._frozen if isinstance(original, DUFunc | GUFunc) else not original._can_compile
    return [each.signature for each in _dispatcher_of(original).overloads.values()] if is_fixed else []


def _compile_only_for(copy: Any, signatures: Sequence[Any]) -> None:
    for signature in signatures:
        if isinstance(copy, Dispatcher):
            copy.compile(signature)
        else:
            copy.add(signature)
    copy.disable_compile()
    if isinstance(copy, GUFunc):
        copy.build_ufunc()


def _class_passing_to(copy: Any) -> type:
    members = {
        "__call__": lambda _, *arguments, **keywords: copy(*arguments, **keywords),
        "__getattribute__": lambda _, name: getattr(copy, name),
    }
    return type(type(copy).__name__, (type(copy),), members)
