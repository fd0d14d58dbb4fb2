"""Takes a function through numba's steps, from bytecode to LLVM code.

numba has some 25 steps, and most are for parts of Python that only users' code may use. Ours takes the few it needs.
"""

import gc
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from numba import _dynfunc, types
from numba.core import funcdesc, rewrites
from numba.core.compiler import Compiler, Flags
from numba.core.interpreter import Interpreter
from numba.core.ir_utils import build_definitions
from numba.core.registry import cpu_target
from numba.core.ssa import reconstruct_ssa
from numba.core.targetconfig import ConfigStack
from numba.core.typed_passes import NativeLowering, NoPythonBackend, NopythonTypeInference, PreLowerStripPhis

from cardsim.compiled.libraries import InlineLibrary, KernelLibrary
from cardsim.compiled.shortcuts import SHORT_TYPING, ShortLower

# numba compiles a function again for each caller whose settings differ. So all callers show the same ones.
_CALLERS_FLAGS = Flags()
_PLAIN_LOOPS = (types.RangeIteratorType, types.UniTupleIter)


class _Pipeline(Compiler):  # type: ignore[misc]
    def _compile_core(self) -> Any:
        state = self.state
        is_users_code = state.targetctx.enable_nrt or state.targetctx.enable_boundscheck
        if is_users_code:
            return super()._compile_core()

        state.typingctx = SHORT_TYPING
        state.targetctx = state.targetctx.subtarget(mangler=_short_symbol, get_abi_sizeof=_size_of)
        with ConfigStack().enter(_CALLERS_FLAGS):
            state.func_ir = Interpreter(state.func_id).interpret(state.bc)
            rewrites.rewrite_registry.apply("before-inference", state)
            state.func_ir = reconstruct_ssa(state.func_ir)
            state.func_ir._definitions = build_definitions(state.func_ir.blocks)
            NopythonTypeInference().run_pass(state)
            PreLowerStripPhis()._strip_phi_nodes(state.func_ir)
            state.library.may_unroll = any(isinstance(kind, _PLAIN_LOOPS) for kind in state.typemap.values())
            _ShortLowering().run_pass(state)
            NoPythonBackend().run_pass(state)
        return state.cr


class InlinePipeline(_Pipeline):
    """Compiles a function that only compiled code calls."""

    def _compile_bytecode(self) -> Any:
        state = self.state
        state.library = InlineLibrary(state.targetctx.codegen(), state.func_id.unique_name)
        state.flags.no_compile = True
        state.flags.no_cpython_wrapper = True
        state.flags.no_cfunc_wrapper = True
        compiled = super()._compile_bytecode()
        state.library.description = compiled.fndesc
        # numba files compiled code under its entry point for Python. This one leads nowhere, and is never called.
        function = state.func_id
        entry_point = _dynfunc.make_function(function.module, function.func_name, "", 0, compiled.environment, ())
        state.targetctx.insert_user_function(entry_point, compiled.fndesc, [compiled.library])
        return compiled._replace(entry_point=entry_point)


class KernelPipeline(_Pipeline):
    """Compiles a kernel or a C function."""

    def _compile_bytecode(self) -> Any:
        state = self.state
        function = state.func_id
        # Code from many processes meets in the cache, and numba's symbols are unique only within one process.
        function.func_qualname += f"_{uuid.uuid4().hex[:16]}"
        name = f"{function.modname}.{function.func_qualname}"
        state.library = KernelLibrary(state.targetctx.codegen(), name)
        # Compiling makes millions of objects that stay, and the collector would keep searching them.
        with without_garbage_collection():
            return _with_room_for_frames(super()._compile_bytecode)


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _with_room_for_frames(work: Callable[[], Any]) -> Any:
    """Python keeps its frames in blocks of 16 KB, and asks the system for one each time that a call crosses an edge.

    numba's deep calls do that all the time. This frame is so large that its block has room for all of them.
    """
    return work()


_with_room_for_frames.__code__ = _with_room_for_frames.__code__.replace(co_stacksize=70_000)


class _ShortLowering(NativeLowering):  # type: ignore[misc]
    lowering_class = ShortLower


def _short_symbol(name: str, argument_types: Any, *, abi_tags: Any = (), uid: int | None = None) -> str:
    """numba's own symbols spell out every field of each record. `uid` alone tells a process's functions apart."""
    return funcdesc.default_mangler(name, (), uid=uid)


@cache  # numba has LLVM parse a module for each answer
def _size_of(llvm_type: Any) -> int:
    return cpu_target.target_context.get_abi_sizeof(llvm_type)
