"""Typed records for compiled code.

A subclass of `State` declares a record's fields as annotations:

    class Seen(State):
        lanes = 128
        hand: Annotated[Bytes, 3, LANE]  # three rows, each with a byte per lane
        players: Long

mypy checks the fields against the class. At run time a state is a numpy record, and never an instance of the class.
"""

from functools import cache
from typing import Any, ClassVar, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from cardsim.compiled.datatypes import Address, Longs, Records
from cardsim.compiled.hints import record_at
from cardsim.compiled.jit import I8, I64, lowered
from cardsim.compiled.memory import CACHE_LINE, aligned_zeros, array_at

LANE = "lane"  # in a field's shape: the axis that has one element per lane

Layout = np.dtype[np.void]


class State:
    """The base of every record's declaration."""

    lanes: ClassVar[int]


StateT = TypeVar("StateT", bound=State)
_layouts: dict[type[State], Layout] = {}
_lane_axes: dict[Layout, dict[str, int]] = {}  # for each field that has one


class _Record(np.void):  # type: ignore[misc]
    """Gives Python a record's fields as attributes, as compiled code has them. `np.record` is ten times slower."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def _declared_fields(declaration: type[State]) -> dict[str, tuple[Any, list[Any]]]:
    """Returns each field's element type and shape."""
    fields: dict[str, tuple[Any, list[Any]]] = {}
    for name, hint in get_type_hints(declaration, include_extras=True).items():
        if get_origin(hint) is ClassVar:
            continue
        if hasattr(np.void, name):
            raise TypeError(f"{declaration.__name__}.{name} needs another name: numpy's records use that one.")
        if isinstance(hint, type) and issubclass(hint, State):
            fields[name] = (layout_of(hint), [])
        elif get_args(hint):
            _, element, *shape = get_args(hint)
            fields[name] = (element, shape)
        else:
            raise TypeError(f"{declaration.__name__}.{name} needs a type from cardsim.compiled.datatypes.")
    return fields


def _placing(element: Any, shape: tuple[int, ...]) -> int:
    """Arrays come first, so that each row of lanes starts on a cache line. Inner records are aligned next."""
    if shape:
        return 0
    return 1 if isinstance(element, np.dtype) else 2


def layout_of(declaration: type[State]) -> Layout:
    """Returns the numpy type of a declared record."""
    if declaration in _layouts:
        return _layouts[declaration]
    declared = _declared_fields(declaration)
    fields = [
        (name, element, tuple(declaration.lanes if size == LANE else size for size in shape))
        for name, (element, shape) in declared.items()
    ]
    fields.sort(key=lambda field: _placing(*field[1:]))
    layout = np.dtype((_Record, np.dtype(fields, align=True)))
    _layouts[declaration] = layout
    _lane_axes[layout] = {name: shape.index(LANE) for name, (_, shape) in declared.items() if LANE in shape}
    return layout


def new_states(declaration: type[State], *shape: int) -> Records:
    """Returns an array of zeroed records."""
    return aligned_zeros(shape, layout_of(declaration))


def new_state(declaration: type[StateT]) -> StateT:
    """Returns a zeroed record."""
    return cast(StateT, new_states(declaration, 1)[0])


def filled_state(declaration: type[StateT], **values: object) -> StateT:
    """Returns a record with these values. Every field must have one."""
    state = new_state(declaration)
    if mismatched := set(values) ^ set(layout_of(declaration).names or ()):
        raise TypeError(f"The fields of {declaration.__name__} and the given values differ in: {sorted(mismatched)}.")
    for name, value in values.items():
        setattr(state, name, value)
    return state


def copy_of(state: StateT) -> StateT:
    """Returns a new record with the same content."""
    record = cast(np.void, state)
    copies = aligned_zeros((1,), record.dtype)
    copies[0] = record
    return cast(StateT, copies[0])


def first_lane_in_all(state: StateT, layout: Layout) -> StateT:
    """Returns a copy of a record, or of a stand-in for one, in which every lane holds the game of lane 0."""
    copy = aligned_zeros((layout.itemsize,), np.uint8)
    np.frombuffer(cast(bytes, state), np.uint8).take(_bytes_of_first_lane(layout), out=copy, mode="wrap")
    return cast(StateT, copy.view(layout)[0])


@cache
def _bytes_of_first_lane(layout: Layout) -> Longs:
    """Returns, for each byte of a record, the one that stands in its place in lane 0."""
    places = np.arange(layout.itemsize)
    for name, axis in _lane_axes[layout].items():
        field, start = cast(Any, layout.fields)[name]
        by_element = places[start : start + field.itemsize].reshape(*field.shape, -1)
        by_element[:] = by_element.take([0], axis)
    return places


def move_to_first_lane(state: State, layout: Layout, lane: int) -> None:
    """Copies one lane's game to lane 0 of the same record."""
    for name, axis in _lane_axes[layout].items():
        by_lane = getattr(state, name).swapaxes(0, axis)
        by_lane[0] = by_lane[lane]


# Compiled code cannot allocate. The functions below give it records in other ways.


def _emit_stack_room(context: Any, builder: Any, record_type: Any) -> Any:
    with builder.goto_entry_block():
        room = builder.alloca(ir.ArrayType(I8, record_type.size))
    room.align = CACHE_LINE
    return builder.bitcast(room, context.get_value_type(record_type))


def _emit_copy(builder: Any, record_type: Any, source: Any, target: Any) -> None:
    cgutils.raw_memcpy(builder, target, source, I64(record_type.size), itemsize=1)


def _emit_state_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return record_at(builder, values[0], context.get_value_type(signature.return_type))


@lowered(lambda address, layout: layout.dtype, _emit_state_at)
def state_at(address: Address, layout: Layout) -> Any:
    """Returns the record that lies at an address."""
    return array_at(address, 1, layout)[0]


def _emit_scratch_state(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _emit_stack_room(context, builder, signature.return_type)


@lowered(lambda layout: layout.dtype, _emit_scratch_state)
def scratch_state(layout: Layout) -> Any:
    """Returns a record on the calling function's stack. It holds rubbish at first, and must not be returned."""
    return aligned_zeros((1,), layout)[0]


def _emit_local_copy(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    copy = _emit_stack_room(context, builder, signature.return_type)
    _emit_copy(builder, signature.return_type, values[0], copy)
    return copy


@lowered(lambda state: state, _emit_local_copy)
def local_copy(state: StateT) -> StateT:
    """Returns a copy of a small record on the stack. A loop over the lanes can read it and stay vectorised."""
    return copy_of(state)


def _emit_overwrite(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    _emit_copy(builder, signature.args[0], source=values[1], target=values[0])
    return context.get_dummy_value()


@lowered(lambda target, source: types.none if target == source else None, _emit_overwrite)
def overwrite(target: StateT, source: StateT) -> None:
    """Gives one record the content of another."""
    for name in cast(np.void, target).dtype.names or ():
        setattr(target, name, getattr(source, name))


@lowered(lambda state: types.int64, lambda context, builder, signature, values: builder.ptrtoint(values[0], I64))
def address_of(state: State) -> Address:
    """Undoes `state_at`. A tuple that holds a record cannot be returned, but one that holds its address can."""
    return np.frombuffer(cast(bytes, state), np.uint8).ctypes.data
