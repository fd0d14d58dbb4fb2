"""Tells LLVM that every field of a record may be read at any time.

A loop that reads a field behind a branch can then be vectorised: it reads the field in all lanes,
and keeps what it needs.
Without these hints, a processor without AVX-512 would read it lane by lane.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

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
    blocks = [block for function in module.functions for block in function.blocks]
    for block in blocks:
        for instruction in block.instructions:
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
