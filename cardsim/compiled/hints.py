"""Tells LLVM which loops run over lanes, and that records may be read at any time. It then vectorises well.

LLVM cannot know that the rows of a state never overlap. It would test that at run time, and keep a scalar copy of each
loop. It would also take few lanes a step, and unroll the loop until the engine no longer fits the processor's cache.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

# This metadata marks the instruction that stores a loop's next lane. It holds the number of lanes in one step.
LANE_COUNTER = "cardsim.lane_counter"
# This metadata marks each access to memory in such a loop.
LANE_ACCESS = "llvm.access.group"

_TRUE = ir.IntType(1)(1)
_REACHES_MEMORY = (ir.LoadInstr, ir.StoreInstr, ir.CallInstr)


def add_loop_hints(module: Any) -> None:
    """Adds the hints to every loop of `each_lane`, in a module that numba has just written."""
    counters = [each for each in _instructions_in(module) if LANE_COUNTER in each.metadata]
    for counter in counters:
        _add_hints(module, counter)


def _instructions_in(module: Any) -> list[Any]:
    return [each for function in module.functions for block in function.blocks for each in block.instructions]


def _add_hints(module: Any, counter: Any) -> None:
    start, body = _loop_with(counter.parent)
    accesses = _DistinctNode(module)
    for block in body:
        for instruction in block.instructions:
            if isinstance(instruction, _REACHES_MEMORY):
                instruction.set_metadata(LANE_ACCESS, accesses)

    [lanes_a_step] = counter.metadata[LANE_COUNTER].operands
    hints = [
        ["llvm.loop.parallel_accesses", accesses],
        ["llvm.loop.vectorize.enable", _TRUE],
        ["llvm.loop.vectorize.width", lanes_a_step],
        ["llvm.loop.unroll.disable"],
    ]
    all_hints = _DistinctNode(module)
    all_hints.operands = (all_hints, *map(module.add_metadata, hints))
    _add_latch(start, body, counter).set_metadata("llvm.loop", all_hints)


def _add_latch(start: Any, body: list[Any], counter: Any) -> Any:
    """Ends a loop with a block of its own that counts the lane. Returns that block's jump back to the start.

    The hints belong on that jump. LLVM would merge an empty block with the one before it, and could lose them.
    """
    latch = start.parent.append_basic_block("next_lane")
    next_lane, _ = counter.operands
    for instruction in (next_lane, counter):
        counter.parent.instructions.remove(instruction)
        latch.instructions.append(instruction)
    for block in body:
        block.terminator.replace_usage(start, latch)
    return ir.IRBuilder(latch).branch(start)


def _loop_with(header: Any) -> tuple[Any, list[Any]]:
    """Returns the block that each lane goes back to, and the blocks of the body. The loop must have no `break`."""
    ways_in = [block for block in header.parent.blocks if header in _successors_of(block)]
    # Python starts a long loop one instruction early, and numba makes a block of that instruction.
    start = ways_in[0] if len(ways_in) == 1 else header
    first, _ = _successors_of(header)
    body = [first]
    for block in body:
        body += [each for each in _successors_of(block) if each is not start and each not in body]
    return start, body


def _successors_of(block: Any) -> list[Any]:
    ending = block.terminator
    if isinstance(ending, ir.SwitchInstr):
        return [ending.default, *(target for _, target in ending.cases)]
    return [operand for operand in ending.operands if isinstance(operand, ir.Block)]


class _DistinctNode(ir.MDValue):  # type: ignore[misc]
    """Metadata that LLVM never merges with an equal node. llvmlite has no class for that."""

    def __init__(self, module: Any) -> None:
        super().__init__(module, [], name=str(len(module.metadata)))

    def descr(self, pieces: list[str]) -> None:
        pieces.append("distinct ")
        super().descr(pieces)

    __eq__ = object.__eq__
    __hash__ = object.__hash__


# A loop that reads a record's field behind a branch can read it in all lanes, and keep what it needs.
# Without the hints below, a processor without AVX-512 would read it lane by lane.

_BYTE = ir.IntType(8)
_ASSUME = ir.FunctionType(ir.VoidType(), [ir.IntType(1)])


def tell_sizes_of_records(module: Any) -> None:
    """Gives the size of each record that is an argument, in a kernel's module that numba has just written."""
    for function in module.functions:
        for argument in function.args:
            if size := _record_size(argument):
                argument.add_attribute("noundef")
                argument.attributes.dereferenceable = size


def unmark_addresses(module: Any) -> None:
    """Takes the mark `inbounds` off all addresses, since LLVM will not read ahead through one that has it."""
    for instruction in _instructions_in(module):
        if isinstance(instruction, ir.GEPInstr):
            instruction.inbounds = False


def record_at(builder: Any, address: Any, pointer_type: Any) -> Any:
    """Emits a pointer to the record at an address, with the promise that all of it may be read."""
    known_address = ir.Instruction(builder.block, address.type, "freeze", [address])
    builder._insert(known_address)
    pointer = builder.inttoptr(known_address, pointer_type)
    pointer.set_metadata("nofree", builder.module.add_metadata([]))
    builder._insert(_Readable(builder.block, pointer))
    return pointer


def _record_size(value: Any) -> int:
    """Returns the size of the record that a value points to, or 0. To LLVM a record is an array of bytes."""
    pointee = getattr(value.type, "pointee", None)
    return pointee.count if isinstance(pointee, ir.ArrayType) and pointee.element == _BYTE else 0


class _Readable(ir.Instruction):  # type: ignore[misc]
    """That promise as an instruction. llvmlite has no class for that."""

    def __init__(self, block: Any, record: Any) -> None:
        super().__init__(block, ir.VoidType(), "call", [record])
        cgutils.get_or_insert_function(block.module, _ASSUME, "llvm.assume")

    def descr(self, pieces: list[str]) -> None:
        [record] = self.operands
        promise = f'"dereferenceable"(ptr {record.get_reference()}, i64 {_record_size(record)})'
        pieces.append(f"call void @llvm.assume(i1 true) [{promise}]\n")
