"""Checks the indices of the functions that a user has compiled with numba.

Each gets a copy that checks them. A bot can reach a function in any way, such as through a list or an attribute.
So the function itself passes everything on to its copy, but only while the bot moves or is being compiled.
"""

import threading
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from inspect import getclosurevars
from types import FunctionType
from typing import Any

from numba.core.dispatcher import Dispatcher
from numba.core.registry import cpu_target
from numba.experimental.jitclass._box import Box
from numba.experimental.jitclass.base import JitClassType
from numba.experimental.jitclass.boxing import _specialize_box
from numba.np.ufunc.dufunc import DUFunc
from numba.np.ufunc.gufunc import GUFunc

from cardsim.compiled.bot_code import HelperPipeline

# How many moves are using each function's copy, by the function's id. Bots and threads may share a function.
_users: Counter[int] = Counter()
_users_lock = threading.RLock()


class CheckedCopies:
    """The copies for one bot. They are in use inside a `with` block."""

    def __init__(self, originals: Sequence[Any]) -> None:
        """Each function comes after one that calls it."""
        copies = [_uncompiled_copy(original) for original in originals]
        signatures = [_fixed_signatures(original) for original in originals]
        self._redirects = [
            (original, type(copy), _class_passing_to(copy)) for original, copy in zip(originals, copies, strict=True)
        ]
        # A function must have its signatures before its callers are compiled.
        with self:
            for copy, fixed in zip(reversed(copies), reversed(signatures), strict=True):
                if fixed:
                    _compile_only_for(copy, fixed)

    def __enter__(self) -> None:
        for original, _, passing_class in self._redirects:
            with _users_lock:
                _users[id(original)] += 1
                original.__class__ = passing_class

    def __exit__(self, *error: object) -> None:
        for original, usual_class, _ in self._redirects:
            with _users_lock:
                _users[id(original)] -= 1
                if _users[id(original)] == 0:
                    original.__class__ = usual_class


@lru_cache(maxsize=16)  # every new `Match` reads its bot anew, and compiling takes seconds
def checked_copies_of(functions: tuple[object, ...], digest: str) -> CheckedCopies:
    """numba builds globals into the code. So `digest` stands for all that the functions reach."""
    return CheckedCopies(functions)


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
        return [_dispatcher_of(value).py_func, sorted(_checked_options(value).items()), repr(settings)]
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


# Copying them


def _uncompiled_copy(original: Any) -> Any:
    source = _dispatcher_of(original).py_func
    options = _checked_options(original)
    if isinstance(original, DUFunc):
        return _raising_in_callers(DUFunc(source, original.identity, targetoptions=options))
    if isinstance(original, GUFunc):
        builder = original.gufunc_builder
        copy = GUFunc(source, builder.signature, None, False, original.is_dynamic, options, builder.writable_args)
        return _raising_in_callers(copy)
    return original.__class__(source, original.locals, options, HelperPipeline)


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
