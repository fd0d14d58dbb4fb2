"""Stand-ins for records, for Python code that goes move by move.

A numpy record takes over a microsecond to give a field, and some 15 to be handed to a kernel. A stand-in has the same
bytes and the same fields, and does both many times faster. Kernels take it in place of the record.
"""

import ctypes
from functools import cache
from typing import Any, ClassVar

import numba
import numpy as np
from numba.extending import typeof_impl

from cardsim.compiled.datatypes import Address, Records
from cardsim.compiled.state import Layout, StateT


class _FastFields(ctypes.Union):
    """ctypes reads and writes the single values. The arrays are numpy's.

    It is a union with one structure in it, since numba would read a structure's whole format at every call.
    """

    record_layout: ClassVar[Layout]
    # The arrays rest on these bytes. If they rested on the stand-in itself, it would never be freed.
    raw_bytes: Any

    @property
    def data(self) -> object:
        """numba finds a record's bytes through this name."""
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return _from_bytes, (self.record_layout, bytes(self))


class _ArrayField:
    """Makes a field's array when it is first read. The stand-in keeps it from then on."""

    def __init__(self, name: str, kind: np.dtype[Any], offset: int) -> None:
        self._name = name
        self._shape = kind.shape
        self._element = kind.base
        self._offset = offset

    def __get__(self, fields: _FastFields, owner: type) -> object:
        array = np.ndarray(self._shape, self._element, fields.raw_bytes, self._offset)
        vars(fields)[self._name] = array
        return array


@cache
def _class_for(layout: Layout) -> type[_FastFields]:
    members: dict[str, object] = {"record_layout": layout}
    c_fields: list[tuple[str, Any]] = []
    for name, (kind, offset, *_) in (layout.fields or {}).items():
        if kind.shape:
            members[name] = _ArrayField(name, kind, offset)
            c_fields.append((f"_{name}", np.ctypeslib.as_ctypes_type(kind)))
        elif kind.names:
            c_fields.append((name, _class_for(kind)))
        else:
            c_fields.append((name, np.ctypeslib.as_ctypes_type(kind)))
    structure = type("Fields", (ctypes.Structure,), {"_fields_": c_fields})
    return type("FastFields", (_FastFields,), {**members, "_anonymous_": ["_all"], "_fields_": [("_all", structure)]})


@typeof_impl.register(_FastFields)  # type: ignore[untyped-decorator]
def _type_for_numba(fields: _FastFields, context: object) -> object:
    return numba.from_dtype(fields.record_layout)


def _on_bytes(kind: type[_FastFields], raw_bytes: Any) -> Any:
    fields = kind.from_buffer(raw_bytes)
    fields.raw_bytes = raw_bytes
    return fields


def _from_bytes(layout: Layout, content: bytes) -> Any:
    return _on_bytes(_class_for(layout), bytearray(content))


def fast_copy(state: StateT) -> StateT:
    """Returns a stand-in for a copy of a record, or for a copy of another stand-in."""
    original: Any = state
    kind = type(original) if isinstance(original, _FastFields) else _class_for(original.dtype)
    return _on_bytes(kind, bytearray(original))


def fast_fields_of_first(records: Records) -> Any:
    """Returns a stand-in for the first record of an array. It is no copy."""
    return _on_bytes(_class_for(records.dtype), records.view(np.uint8))


def fast_fields_at(address: Address, layout: Layout) -> Any:
    """Returns a stand-in for the record at an address. It must not be used once that record is freed."""
    return _on_bytes(_class_for(layout), (ctypes.c_char * layout.itemsize).from_address(address))
