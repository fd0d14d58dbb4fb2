"""Says what LLVM does with each function that numba has translated.

Left to itself, numba optimises every function and turns it into machine code. It then does both again in each
caller. Here each is done once. An inline function stays LLVM code until a kernel takes it in, and a kernel calls
another by its symbol.
"""

import uuid
from typing import Any, NamedTuple, Self

from llvmlite import binding
from numba import _dynfunc, config
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from cardsim.compiled.hints import add_loop_hints, tell_sizes_of_records, unmark_addresses

_ENVIRONMENT_PREFIX = "_ZN08NumbaEnv"


class MachineCode(NamedTuple):
    """A kernel as the cache keeps it."""

    name: str  # which no other code has
    object_file: bytes
    callees: tuple["MachineCode", ...]  # the kernels that it calls


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def add_ir_module(self, module: Any) -> None:
        add_loop_hints(module)
        unmark_addresses(module)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """numba's own method also sets its passes up for each function that is only declared."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)


class InlineLibrary(_Library):
    """The LLVM code of a function that is pasted into its callers. It never becomes machine code of its own."""

    def _optimize_final_module(self) -> None:
        # The pipeline of level 0 only pastes in the functions that this one calls.
        builder = self._codegen._pass_builder(opt=0, loop_vectorize=False)
        builder.getModulePassManager().run(self._final_module, builder)

    def _finalize_final_module(self) -> None:
        for variable in self._final_module.global_variables:
            if variable.name.startswith(_ENVIRONMENT_PREFIX):
                variable.linkage = "linkonce_odr"  # so that LLVM drops it, since nothing uses it
        self._finalized = True


class KernelLibrary(_Library):
    """The machine code of a kernel or a C function."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.enable_object_caching()
        self._loaded_code: MachineCode | None = None

    @classmethod
    def load(cls, codegen: Any, code: MachineCode) -> Self:
        """Loads cached code, after the kernels that it calls. No code is loaded twice."""
        if code.name not in _loaded:
            for callee in code.callees:
                cls.load(codegen, callee)
            library = cls(codegen, code.name)
            library._loaded_code = code
            library._set_compiled_object(code.object_file)
            library._finalize_final_module()
        return _loaded[code.name]

    @property
    def machine_code(self) -> MachineCode:
        if self._loaded_code:
            return self._loaded_code
        callees = tuple(library.machine_code for library in _kernels_called_by(self))
        return MachineCode(self.name, self._get_compiled_object(), callees)

    @property
    def holds_addresses(self) -> bool:
        """Whether this code, or any that it calls, holds addresses that mean nothing in another process."""
        return self.has_dynamic_globals or any(library.holds_addresses for library in _kernels_called_by(self))

    def get_pointer_to_function(self, name: str) -> int:
        """numba's own method knows only the symbols of code that this process has compiled."""
        self._ensure_finalized()
        return self._codegen._engine.get_function_address(name)

    def add_ir_module(self, module: Any) -> None:
        tell_sizes_of_records(module)
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        """Only the loops that ask for it are vectorised. The others are short, and unrolling them would slow them."""
        _hide_linked_functions(self._final_module)
        tuning = binding.create_pipeline_tuning_options(speed_level=config.OPT)
        tuning.loop_vectorization = False
        tuning.loop_interleaving = False
        tuning.loop_unrolling = False
        builder = binding.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)

    def _finalize_final_module(self) -> None:
        super()._finalize_final_module()
        _loaded[self.name] = self

    def _get_module_for_linking(self) -> Any:
        """A caller gets none of the code, and so is left with a call by symbol."""
        return binding.parse_assembly(str(self._codegen._create_empty_module(self.name)))


_loaded: dict[str, Any] = {}


def loaded_kernels() -> list[KernelLibrary]:
    """Returns all that this process has compiled or loaded."""
    return list(_loaded.values())


def _hide_linked_functions(module: Any) -> None:
    """Has a kernel call its own copies of the functions that it took in, such as a bot's helpers.

    numba's symbols are unique only within one process. So two cached bots may have helpers of the same name.
    """
    for function in module.functions:
        if function.linkage == binding.Linkage.linkonce_odr:
            function.linkage = binding.Linkage.internal


def _kernels_called_by(caller: Any) -> list[KernelLibrary]:
    """Returns the kernels that a library calls, itself or through functions that are no kernels."""
    reached = dict.fromkeys(caller._linking_libraries)
    waiting = list(reached)
    while waiting:
        library = waiting.pop()
        if not isinstance(library, KernelLibrary):
            new = [each for each in library._linking_libraries if each not in reached]
            reached |= dict.fromkeys(new)
            waiting += new
    return [library for library in reached if isinstance(library, KernelLibrary)]


# numba's steps from bytecode to machine code, with these libraries in place of its usual one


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
