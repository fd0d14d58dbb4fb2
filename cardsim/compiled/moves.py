"""Moves as Python sees them: integers that print as text, and can be taken apart. Compiled code has plain integers."""

from typing import Any, TypeVar

import numba.cpython.numbers  # noqa: F401 (numba's own form of an integer constant must come before ours)
from numba import types
from numba.core.imputils import lower_constant
from numba.extending import lower_builtin, type_callable


class BaseMove(int):
    """A move. Each game has a subclass, which spells it and names its parts."""

    __slots__ = ()

    def __repr__(self) -> str:
        return self._spell()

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


@lower_constant(types.Integer)  # type: ignore[untyped-decorator]
def _integer_constant(context: Any, builder: Any, kind: Any, value: int) -> Any:
    """Replaces numba's own form, which prints a constant into the code. For KNOCK that would be "knock"."""
    return context.get_value_type(kind)(int(value))
