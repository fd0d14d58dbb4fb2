"""Lets the code in a game's file read and write a row of numbers by the names of its fields.

A record would not do, since a list by seat must be as long as there are seats, and one compiled game serves every
table size.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from numba import types
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, models, register_model

from cardsim.compiled.jit import I64
from cardsim.compiled.memory import emit_array

_NUMBER_BYTES = 8
_KINDS = {int: types.int64, float: types.float64, bool: types.boolean}


class Place(NamedTuple):
    """Where a field lies in the row. Each value takes one number, of which a bool uses the lowest byte."""

    start: int
    is_by_seat: bool
    python_type: type

    @property
    def kind(self) -> Any:
        return _KINDS[self.python_type]

    @property
    def field_type(self) -> Any:
        if not self.is_by_seat:
            return self.kind
        return types.Array(self.kind, 1, "A" if self.python_type is bool else "C")


class StateType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, places: Mapping[str, Place]) -> None:
        super().__init__(f"State_{name}")
        self.places = places


_MEMBERS = [("numbers", types.CPointer(types.int64)), ("seats", types.int64)]
register_model(StateType)(lambda manager, kind: models.StructModel(manager, kind, _MEMBERS))


@infer_getattr
class _FieldTypes(AttributeTemplate):  # type: ignore[misc]
    key = StateType

    def generic_resolve(self, state: StateType, name: str) -> Any:
        return state.places[name].field_type if name in state.places else None


def _emit_address(context: Any, builder: Any, state: Any, place: Place) -> Any:
    address = builder.gep(state.numbers, [I64(place.start)])
    return builder.bitcast(address, context.get_data_type(place.kind).as_pointer())


@lower_getattr_generic(StateType)  # type: ignore[untyped-decorator]
def _emit_read(context: Any, builder: Any, kind: StateType, value: Any, name: str) -> Any:
    state = context.make_helper(builder, kind, value)
    place = kind.places[name]
    address = _emit_address(context, builder, state, place)
    if place.is_by_seat:
        return emit_array(context, builder, place.field_type, address, state.seats, _NUMBER_BYTES)
    return context.unpack_value(builder, place.kind, address)


@lower_setattr_generic(StateType)  # type: ignore[untyped-decorator]
def _emit_write(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    kind, given = signature.args
    place = kind.places[name]
    address = _emit_address(context, builder, context.make_helper(builder, kind, values[0]), place)
    context.pack_value(builder, place.kind, context.cast(builder, values[1], given, place.kind), address)


def state_maker(name: str, places: Mapping[str, Place]) -> Callable[[Any, int], Any]:
    """Returns a compiled function that makes a state of a row of numbers and the number of seats."""
    kind = StateType(name, places)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        state = context.make_helper(builder, kind)
        state.numbers = context.make_array(signature.args[0])(context, builder, values[0]).data
        state.seats = values[1]
        return state._getvalue()

    return intrinsic(lambda context, row, seats: (kind(row, types.int64), emit))
