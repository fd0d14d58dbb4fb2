"""numba's steps from bytecode to machine code, with our own libraries in place of its usual one."""

import uuid
from typing import Any

from numba import _dynfunc
from numba.core.compiler import Compiler

from cardsim.compiled.llvm.libraries import InlineLibrary, KernelLibrary


class InlinePipeline(Compiler):  # type: ignore[misc]
    """Compiles a function that only compiled code calls."""

    def _compile_bytecode(self) -> Any:
        state = self.state
        state.library = InlineLibrary(state.targetctx.codegen(), state.func_id.unique_name)
        state.flags.no_compile = True
        state.flags.no_cpython_wrapper = True
        state.flags.no_cfunc_wrapper = True
        compiled = super()._compile_bytecode()
        # numba files compiled code under its entry point for Python. This one leads nowhere, and is never called.
        function = state.func_id
        entry_point = _dynfunc.make_function(function.module, function.func_name, "", 0, compiled.environment, ())
        state.targetctx.insert_user_function(entry_point, compiled.fndesc, [compiled.library])
        return compiled._replace(entry_point=entry_point)


class KernelPipeline(Compiler):  # type: ignore[misc]
    """Compiles a kernel or a C function."""

    def _compile_bytecode(self) -> Any:
        state = self.state
        function = state.func_id
        # Code from many processes meets in the cache, and numba's symbols are unique only within one process.
        function.func_qualname += f"_{uuid.uuid4().hex[:16]}"
        name = f"{function.modname}.{function.func_qualname}"
        state.library = KernelLibrary(state.targetctx.codegen(), name)
        return super()._compile_bytecode()
