"""Compiles the functions in a game's file. Where Python would raise an error, they do too."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, cast

from numba import njit, types
from numba.core import ir as steps
from numba.core.errors import NumbaError
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, models, register_jitable, register_model

from cardsim.compiled.bot_code import HelperPipeline, first_line_of
from cardsim.compiled.cache import PACKAGE_FOLDER
from cardsim.compiled.jit import I64, Function
from cardsim.compiled.memory import emit_array
from cardsim.compiled.pipeline import InlinePipeline

# The compiler's words for the slips that are easily made, and ours.
_PLAIN_CAUSES = {
    r"(?:Untyped global name|NameError: name) ('\w+')": "{} is not defined, or is of a kind that cannot be compiled",
    r"Unknown attribute ('\w+') of type \S*View": "a view has no {}",
    r"Unknown attribute ('\w+')": "there is no field {}",
    r"Cannot resolve setattr: .*\.(\w+) =": "there is no field '{}' to set",
    r"Cannot cast .* to array": "a field with a value for each seat is set seat by seat",
    r"compiler re-entrant": "a function calls itself",
    r"Invalid use of \w+ with parameters": "a number is called as a function",
    r"getitem\(BoundFunction": "a view gives a seat's value as in view.tricks(1), with round brackets",
    r"setitem\(readonly": "a constant is changed, and only the state may be",
    r"No implementation of function Function\(<function (\w+)": "{} does not take those arguments",
}


class NotCompiledError(Exception):
    """The message names the cause and the line."""


class _CheckedPipeline(HelperPipeline):
    def _compile_bytecode(self) -> Any:
        """numba would wrap an error in that of each caller. One that is not its own goes straight through."""
        function = self.state.func_id
        try:
            compiled = super()._compile_bytecode()
            self._refuse_lost_fractions()
        except NumbaError as error:
            if Path(function.filename).is_relative_to(PACKAGE_FOLDER):
                raise
            where: Any = getattr(error, "loc", None)
            is_here = where and where.filename == function.filename
            place = f"on line {where.line}" if is_here else f"in the function on line {function.firstlineno}"
            raise NotCompiledError(f"{place}, {_plain_cause(error)}") from None
        return compiled

    def _refuse_lost_fractions(self) -> None:
        kinds = self.state.typemap
        for step in self.state.calltypes:
            if isinstance(step, steps.SetAttr | steps.SetItem | steps.StaticSetItem):
                target = kinds[step.target.name]
                stored = target.places[step.attr].kind if isinstance(target, _State) else getattr(target, "dtype", None)
                if isinstance(stored, types.Integer) and isinstance(kinds[step.value.name], types.Float):
                    raise NotCompiledError(f"on line {step.loc.line}, a float is stored among whole numbers")


class _GamePipeline(_CheckedPipeline, InlinePipeline):
    pass


def _plain_cause(error: Exception) -> str:
    for pattern, words in _PLAIN_CAUSES.items():
        if found := re.search(pattern, str(error)):
            return words.format(*found.groups())
    return f"the compiler says “{first_line_of(error)}”"


def checked_inline(function: Function) -> Function:
    """Like `inline`, for a user's code. It checks every index, and may make lists."""
    options = {"_nrt": True, "boundscheck": True, "error_model": "python"}
    return cast(Function, register_jitable(forceinline=True, pipeline_class=_GamePipeline, **options)(function))


def checked_bot(function: Function) -> Function:
    """Like `jit_for_bot`, for one of a game's own policies."""
    return njit(boundscheck=True, forceinline=True, pipeline_class=_CheckedPipeline)(function)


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
