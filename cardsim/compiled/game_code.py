"""Compiles the functions in a game's file. It refuses what would go otherwise in compiled code than in Python."""

import re
from pathlib import Path
from typing import Any, cast

from numba import njit, types
from numba.core import analysis, ir
from numba.core.compiler import run_frontend
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.extending import overload

from cardsim.compiled.bot_code import HelperPipeline, first_line_of
from cardsim.compiled.cache import PACKAGE_FOLDER
from cardsim.compiled.classes import overload_with
from cardsim.compiled.game_state import StateType
from cardsim.compiled.jit import Function
from cardsim.compiled.pipeline import InlinePipeline

# The compiler's words for the slips that are easily made, and ours.
_PLAIN_CAUSES = {
    r"Untyped global name '(print|names?)'": "{} works only in `spell`. `cardsim trace` shows how a game goes",
    r"NameError: name ('\w+')": "{} is not defined",
    r"Untyped global name ('\w+')": "{} is no number, list or function. A dictionary cannot be compiled",
    r"Unknown attribute ('\w+') of type \S*View": "a view has no {}",
    r"Unknown attribute ('\w+') of type State": "the state has no field {}",
    r"Cannot resolve setattr: \(State\w+\)\.(\w+) =": "the state has no field '{}'",
    r"Cannot cast .* to array": "a field with a value for each seat is set seat by seat",
    r"getitem\(BoundFunction": "a view gives a seat's value as in view.tricks(1), with round brackets",
    r"Invalid use of getiter": "a loop goes over a number. For a set of cards, write each_card(cards)",
    r">>> contains\(int": "`in` is used on a number. For a set of cards, write holds(cards, card)",
    r">>> len\(int": "`len` is used on a number. For a set of cards, write count(cards)",
    r">>> m(?:in|ax)\(.*key=|Cannot capture": "`key=` and `lambda` cannot be compiled. Write a loop",
    r"STORE_GLOBAL|setitem\(\w*Tuple|'append' of type \w*Tuple|lowering \S*View": "only the state may be changed",
    r"compiler re-entrant": "a function calls itself",
    r"No implementation of function Function\(<function (\w+)": "{} does not take those arguments",
}


class NotCompiledError(Exception):
    """The message names the cause and the line."""


class _CheckedPipeline(HelperPipeline):
    def _compile_bytecode(self) -> Any:
        """numba would wrap an error in that of each caller. One that is not its own goes straight through."""
        function = self.state.func_id
        if Path(function.filename).is_relative_to(PACKAGE_FOLDER):
            return super()._compile_bytecode()
        in_function = f"in the function on line {function.firstlineno}"
        try:
            _refuse_unset_variables(function.func)
            compiled = super()._compile_bytecode()
        except (NumbaError, NotImplementedError, UnsupportedBytecodeError) as error:
            where: Any = getattr(error, "loc", None)
            place = f"on line {where.line}" if where and where.filename == function.filename else in_function
            raise NotCompiledError(f"{place}, {_plain_cause(error)}") from None
        if isinstance(compiled.signature.return_type, types.Optional):
            raise NotCompiledError(f"{in_function}, one way through returns a value, and another returns none")
        self._refuse_lost_fractions()
        return compiled

    def _refuse_lost_fractions(self) -> None:
        kinds = self.state.typemap
        for step in self.state.calltypes:
            if isinstance(step, ir.SetAttr | ir.SetItem | ir.StaticSetItem):
                target = kinds[step.target.name]
                stored = target.places[step.attr].kind if isinstance(target, StateType) else getattr(target, "dtype", 0)
                if isinstance(stored, types.Integer) and isinstance(kinds[step.value.name], types.Float):
                    raise NotCompiledError(f"on line {step.loc.line}, a float is stored among whole numbers")


class _InlineCheckedPipeline(_CheckedPipeline, InlinePipeline):
    def _compile_core(self) -> Any:
        self.state.library.is_of_game_file = True
        return super()._compile_core()


def _refuse_unset_variables(function: Any) -> None:
    """Compiled code would read such a variable as 0."""
    blocks = run_frontend(function).blocks
    uses = analysis.compute_use_defs(blocks)
    # For each block: the variables that it, or some later one, reads before anything sets them.
    needed = {label: set(names) for label, names in uses.usemap.items()}
    for _ in blocks:
        for label, block in reversed(blocks.items()):
            for following in block.terminator.get_targets():
                needed[label] |= needed[following] - uses.defmap[label]
    if unset := sorted(name for name in needed[min(blocks)] if not name.startswith("$")):
        variable = unset[0].partition(".")[0]
        place = f"in the function on line {function.__code__.co_firstlineno}"
        raise NotCompiledError(f"{place}, '{variable}' may be read before it has a value. Give it one at the top")


def _plain_cause(error: Exception) -> str:
    for pattern, words in _PLAIN_CAUSES.items():
        if found := re.search(pattern, str(error)):
            return words.format(*found.groups())
    return f"the compiler says “{first_line_of(error)}”"


def checked_inline(function: Function, compiled_as: Function | None = None) -> Function:
    """Like `inline`, for a user's code. It checks every index, and may make lists."""
    options = {"_nrt": True, "boundscheck": True, "error_model": "python", "forceinline": True}
    register = overload(function, jit_options={**options, "pipeline_class": _InlineCheckedPipeline}, strict=False)
    register(overload_with(compiled_as or function))
    return function


def checked_bot(function: Function) -> Function:
    """Like `jit_for_bot`, for one of a game's own policies."""
    return cast(Function, njit(boundscheck=True, forceinline=True, pipeline_class=_CheckedPipeline)(function))
