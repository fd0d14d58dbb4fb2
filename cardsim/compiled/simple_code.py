"""Tells whether a compiled function is simple enough to be run in many lanes at once."""

from graphlib import CycleError, TopologicalSorter
from typing import Any

# Longer code has so many branches that following all of them is slower than following one.
_MOST_INSTRUCTIONS = 200
_RESULT = "retptr"  # numba's name for the place that a function writes its result to
_VECTOR_FUNCTIONS = ("abs", "assume", "ctpop", "experimental.noalias", "fabs", "smax", "smin", "umax", "umin")
_UNFIT_OPCODES = {"alloca", "unreachable", "extractvalue", "insertvalue", "udiv", "sdiv", "urem", "srem"}


def is_simple(compiled: Any) -> bool:
    """A simple function is short and has no loop. It calls nothing, raises nothing, and writes only its result.

    `compiled` is numba's own result of compiling it.
    """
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
