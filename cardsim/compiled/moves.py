"""Moves as Python sees them: integers that print as text, and can be taken apart. Compiled code has plain integers."""

from typing import Any, TypeVar

from numba import types
from numba.core.imputils import lower_constant
from numba.core.typeconv import Conversion
from numba.core.typing.typeof import Purpose
from numba.extending import lower_builtin, models, register_model, type_callable, typeof_impl


class BaseMove(int):
    """A move. Each game has a subclass, which spells it and names its parts."""

    __slots__ = ()

    def __repr__(self) -> str:
        return self._spell()

    def __eq__(self, other: object) -> bool:
        """It equals its text too, since a `Match` lists its moves as texts."""
        return self._spell() == other if isinstance(other, str) else int.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return self._spell() != other if isinstance(other, str) else int.__ne__(self, other)

    __hash__ = int.__hash__

    def __format__(self, spec: str) -> str:
        """It is text, unless a format such as "d" asks for the number."""
        wants_number = spec.endswith(tuple("bcdeEfFgGnoxX%,_"))
        return format(int(self) if wants_number else self._spell(), spec)

    def _spell(self) -> str:
        raise NotImplementedError


MoveClass = TypeVar("MoveClass", bound=type[BaseMove])


def compiled_as_integer(move_class: MoveClass) -> MoveClass:
    """Lets compiled code call the class with a number. That gives the number itself."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.cast(builder, values[0], signature.args[0], types.int64)

    type_callable(move_class)(lambda context: lambda number: types.int64)
    lower_builtin(move_class, types.Integer)(emit)
    return move_class


class _MoveConstant(types.Integer):  # type: ignore[misc]
    """The type of a move that compiled code names, such as KNOCK. It becomes int64 wherever it is used.

    As an int64 from the start, it would be printed into the code, and "knock" is no number there.
    """

    def __init__(self) -> None:
        super().__init__("move", bitwidth=64, signed=True)

    def __unliteral__(self) -> Any:
        return types.int64

    def can_convert_to(self, context: Any, other: Any) -> Any:
        conversion = context.can_convert(types.int64, other)
        return conversion and max(conversion, Conversion.promote)

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if other == types.int64 else None

    def unify(self, context: Any, other: Any) -> Any:
        return context.unify_pairs(types.int64, other)


register_model(_MoveConstant)(models.IntegerModel)


@typeof_impl.register(BaseMove)  # type: ignore[untyped-decorator]
def _type_of_move(move: BaseMove, context: Any) -> Any:
    return _MoveConstant() if context.purpose == Purpose.constant else types.int64


@lower_constant(_MoveConstant)  # type: ignore[untyped-decorator]
def _move_as_number(context: Any, builder: Any, kind: Any, move: int) -> Any:
    return context.get_constant(types.int64, int(move))
