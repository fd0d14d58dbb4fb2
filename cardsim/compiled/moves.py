"""Moves as Python sees them: integers that print as text, and can be taken apart. Compiled code has plain integers."""

import sys
from typing import Any, TypeVar

from numba import types
from numba.extending import lower_builtin, type_callable


class BaseMove(int):
    """A move. Each game has a subclass, which spells it and names its parts."""

    __slots__ = ()

    def __repr__(self) -> str:
        return self._spell()

    def __str__(self) -> str:
        """To compile a constant such as KNOCK, llvmlite prints it into the code. That caller needs the number."""
        is_for_llvm = sys._getframe(1).f_globals.get("__name__") == "llvmlite.ir.types"
        return int.__repr__(self) if is_for_llvm else self._spell()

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
