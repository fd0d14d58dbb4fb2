"""Compiles the functions in a game's file. Where Python would raise an error, they do too."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, cast

from numba import types
from numba.core import ir as steps
from numba.core.errors import TypingError
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, models, register_jitable, register_model

from cardsim.compiled.bot_code import HelperPipeline
from cardsim.compiled.jit import I64, Function
from cardsim.compiled.memory import emit_array
from cardsim.compiled.pipeline import InlinePipeline


class _GamePipeline(HelperPipeline, InlinePipeline):
    def _compile_bytecode(self) -> Any:
        """numba would round a fraction down to store it among whole numbers."""
        compiled = super()._compile_bytecode()
        kinds = self.state.typemap
        for step in self.state.calltypes:
            if isinstance(step, steps.SetAttr | steps.SetItem | steps.StaticSetItem):
                target = kinds[step.target.name]
                stored = target.places[step.attr].kind if isinstance(target, _State) else getattr(target, "dtype", None)
                if isinstance(stored, types.Integer) and isinstance(kinds[step.value.name], types.Float):
                    raise TypingError("a float is stored among whole numbers", step.loc)
        return compiled


def checked_inline(function: Function) -> Function:
    """Like `inline`, for a user's code. It checks every index, and may make lists."""
    options = {"_nrt": True, "boundscheck": True, "error_model": "python"}
    return cast(Function, register_jitable(forceinline=True, pipeline_class=_GamePipeline, **options)(function))


# A game's state is a row of numbers, which its code reads and writes by name. A record would not do, since a list by
# seat must be as long as there are seats, and one compiled game serves every table size.


class Place(NamedTuple):
    """Where a field lies in the row."""

    start: int
    is_by_seat: bool
    is_float: bool  # the row then holds its bits

    @property
    def kind(self) -> Any:
        return types.float64 if self.is_float else types.int64


class _State(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, places: Mapping[str, Place]) -> None:
        super().__init__(name)
        self.places = places


_MEMBERS = [("numbers", types.CPointer(types.int64)), ("seats", types.int64)]
register_model(_State)(lambda manager, kind: models.StructModel(manager, kind, _MEMBERS))


@infer_getattr
class _FieldTypes(AttributeTemplate):  # type: ignore[misc]
    key = _State

    def generic_resolve(self, state: _State, name: str) -> Any:
        if name not in state.places:
            return None
        place = state.places[name]
        return types.Array(place.kind, 1, "C") if place.is_by_seat else place.kind


def _emit_address(context: Any, builder: Any, state: Any, place: Place) -> Any:
    address = builder.gep(state.numbers, [I64(place.start)])
    return builder.bitcast(address, context.get_data_type(place.kind).as_pointer())


@lower_getattr_generic(_State)  # type: ignore[untyped-decorator]
def _emit_read(context: Any, builder: Any, kind: _State, value: Any, name: str) -> Any:
    state = context.make_helper(builder, kind, value)
    place = kind.places[name]
    address = _emit_address(context, builder, state, place)
    if place.is_by_seat:
        return emit_array(context, builder, types.Array(place.kind, 1, "C"), address, state.seats)
    return builder.load(address)


@lower_setattr_generic(_State)  # type: ignore[untyped-decorator]
def _emit_write(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    kind, given = signature.args
    place = kind.places[name]
    if place.is_by_seat:
        raise TypingError(f"{name} is set seat by seat, as in state.{name}[seat] = 0")
    state = context.make_helper(builder, kind, values[0])
    builder.store(context.cast(builder, values[1], given, place.kind), _emit_address(context, builder, state, place))


def state_maker(name: str, places: Mapping[str, Place]) -> Callable[[Any, int], Any]:
    """Returns a compiled function that makes a state of a row of numbers and the number of seats."""
    kind = _State(name, places)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        state = context.make_helper(builder, kind)
        state.numbers = context.make_array(signature.args[0])(context, builder, values[0]).data
        state.seats = values[1]
        return state._getvalue()

    return intrinsic(lambda context, row, seats: (kind(row, types.int64), emit))
