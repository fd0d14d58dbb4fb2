"""Says what LLVM does with each function that numba has translated.

Left to itself, numba optimises every function and turns it into machine code. It then does both again in each
caller. Here each is done once. An inline function stays LLVM code until a kernel takes it in, and a kernel calls
another by its symbol.
"""

from typing import Any, NamedTuple, Self

from llvmlite import binding, ir
from numba import config
from numba.core.codegen import JITCodeLibrary

from cardsim.compiled.hints import add_loop_hints, tell_sizes_of_records, unmark_addresses

_ENVIRONMENT_PREFIX = "_ZN08NumbaEnv"


class MachineCode(NamedTuple):
    """A kernel as the cache keeps it."""

    name: str  # which no other code has
    object_file: bytes
    callees: tuple["MachineCode", ...]  # the kernels that it calls


class _Library(JITCodeLibrary):  # type: ignore[misc]
    may_unroll = True  # False for code that is known to have no loop of a few steps

    def add_ir_module(self, module: Any) -> None:
        add_loop_hints(module)
        unmark_addresses(module)
        module.data_layout = self._codegen._data_layout
        parsed = binding.parse_assembly(str(module))
        if self.may_unroll:
            # A loop over lanes is vectorised only if no loop is left in it. Other optimising waits for the kernel.
            for function in _defined_in(parsed):
                builder = self._codegen._pass_builder()
                builder.getFunctionPassManager().run(function, builder)
        self._final_module.link_in(parsed)

    def _link_callees_into(self, module: Any) -> None:
        """Adds the code of all that this library calls, except kernels. Each function is added once."""
        callees = _reached_from(self)
        for library in callees:
            if isinstance(library, InlineLibrary):
                module.link_in(library._final_module, preserve=True)
        # These come last, since LLVM takes only those of their functions that are called by then.
        for library in callees:
            if not isinstance(library, _Library):
                module.link_in(library._get_module_for_linking(), preserve=True)


class InlineLibrary(_Library):
    """The LLVM code of a function that is pasted into its callers. It never becomes machine code of its own."""

    is_of_game_file = False  # its short loops are worth unrolling once it has been pasted in
    description: Any  # numba's own, with the function's symbol and types

    def add_ir_module(self, module: Any) -> None:
        for variable in module.global_values:
            if variable.name.startswith(_ENVIRONMENT_PREFIX):
                variable.linkage = "linkonce_odr"  # so that LLVM drops it, since nothing uses it
            elif isinstance(variable, ir.Function) and variable.blocks:
                variable.linkage = "weak_odr"  # a generator that is compiled twice has the same symbols both times
        super().add_ir_module(module)

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """Returns the function with all that it calls, for one of numba's own libraries, such as a bot's."""
        module = self._final_module.clone()
        self._link_callees_into(module)
        for function in _defined_in(module):
            function.linkage = binding.Linkage.linkonce_odr
        return module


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
        if module.name == "wrapper":
            # Python calls a kernel through this code. It is long, and optimising it gains nothing.
            for function in _defined_in(module):
                function.attributes.add("noinline")
                function.attributes.add("optnone")
        tell_sizes_of_records(module)
        super().add_ir_module(module)

    def finalize(self) -> None:
        module = self._final_module
        own_names = {function.name for function in _defined_in(module)}
        self._link_callees_into(module)
        # numba's symbols are unique only within one process. So two cached bots may have helpers of the same name.
        for function in _defined_in(module):
            if function.name not in own_names:
                function.linkage = binding.Linkage.internal
        module.verify()
        self._optimize_final_module()
        self._finalize_final_module()

    def _optimize_final_module(self) -> None:
        """Only the loops that ask for it are vectorised. The others are short, and unrolling them would slow them."""
        tuning = binding.create_pipeline_tuning_options(speed_level=config.OPT)
        tuning.loop_vectorization = False
        tuning.loop_interleaving = False
        tuning.loop_unrolling = any(getattr(callee, "is_of_game_file", False) for callee in _reached_from(self))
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


def _defined_in(module: Any) -> list[Any]:
    return [function for function in module.functions if not function.is_declaration]


def _reached_from(caller: Any) -> list[Any]:
    """Returns the libraries that one calls, itself or through functions that are no kernels."""
    reached = dict.fromkeys(caller._linking_libraries)
    waiting = list(reached)
    while waiting:
        library = waiting.pop()
        if not isinstance(library, KernelLibrary):
            new = [each for each in library._linking_libraries if each not in reached]
            reached |= dict.fromkeys(new)
            waiting += new
    return list(reached)


def _kernels_called_by(caller: Any) -> list[KernelLibrary]:
    return [library for library in _reached_from(caller) if isinstance(library, KernelLibrary)]
